"""Graph layout, on a canvas whose grid units the camera treats as tiles."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazegame.core.graph import Graph, Point
from mazegame.core.tile_map import Tile
from mazegame.registry import LazyModule
from mazegame.rendering.edge_curves import (
    LOOP_DIRECTIONS,
    ComplexPoints,
    EdgeLine,
    build_curve,
    build_edge_line,
    build_self_loop,
    compute_curvatures,
    compute_segment_distances,
)

if TYPE_CHECKING:
    import networkx
else:
    networkx = LazyModule("networkx")


# Lengths in canvas units.
MIN_CANVAS_SIZE = np.array([120, 84])  # width and height
MARGIN = 10
MAX_NODE_RADIUS = 4.4
MAX_CANVAS_SIDE = 2000
NEW_NODE_GAP = 24  # the preferred distance from a new node to any other

MAX_SPRING_LAYOUT_NODES = 300  # a larger graph uses the layered layout
MAX_RETRY_NODES = 30
LAYOUT_ATTEMPTS = 12

Points = NDArray[np.float64]


def _compute_canvas_size(node_count: int) -> NDArray[Any]:
    return np.asarray(np.ceil(MIN_CANVAS_SIZE * max(1, sqrt(node_count / 24))))


def _scale_to_canvas(points: Points, canvas_size: NDArray[Any], keep_aspect_ratio: bool) -> Points:
    points = points - points.min(axis=0)
    span = points.max(axis=0)
    scale = (canvas_size - 2 * MARGIN) / np.maximum(span, 1e-9)
    scale = scale.min() if keep_aspect_ratio else scale
    return np.asarray(np.rint(points * scale + (canvas_size - span * scale) / 2))


def _compute_layered_layout(graph: Any, start: int) -> Points:
    """Return positions in BFS layers from `start`, each ordered by parent as in a tree."""

    layers = list(networkx.bfs_layers(graph, start))
    if unreachable := sorted(set(graph) - {node for layer in layers for node in layer}):
        max_layer_size = max(ceil(sqrt(len(unreachable))), *map(len, layers))
        layers += [
            unreachable[index : index + max_layer_size]
            for index in range(0, len(unreachable), max_layer_size)
        ]
    points = np.zeros((len(graph), 2))
    column_count = max(12, ceil(2 * sqrt(len(graph))))  # a long chain wraps onto further rows
    for depth, layer in enumerate(layers):
        band, column = divmod(depth, column_count)
        points[layer, 0] = column_count - 1 - column if band % 2 else column
        points[layer, 1] = band + (np.arange(len(layer)) + 0.5) / len(layer)
    return points


def _rotate_start_to_left(points: Points, start: int) -> Points:
    """Rotate `points` so that their centroid is to the right of node `start`."""
    to_centroid = points.mean(axis=0) - points[start]
    x, y = to_centroid / np.hypot(*to_centroid) if to_centroid.any() else (1, 0)
    return np.asarray(points @ np.array([[x, -y], [y, x]]))


def _compute_layout_penalty(points: Points, pairs: NDArray[np.intp], start: int) -> float:
    """Score edge crossings, nodes on edges, crowded nodes and nodes left of `start`."""
    start_point, end_point = points[pairs[:, 0]], points[pairs[:, 1]]
    vectors = end_point - start_point
    offsets = points[None] - start_point[:, None]
    sides = np.sign(vectors[:, None, 0] * offsets[..., 1] - vectors[:, None, 1] * offsets[..., 0])
    straddles = sides[:, pairs[:, 0]] * sides[:, pairs[:, 1]] < 0
    fraction = (offsets @ vectors[..., None])[..., 0] / np.maximum((vectors**2).sum(axis=1), 1)[
        :, None
    ]
    distances = np.linalg.norm(offsets - fraction[..., None] * vectors[:, None], axis=2)
    on_edges = np.count_nonzero((fraction > 0.01) & (fraction < 0.99) & (distances < 8))
    crowded = np.count_nonzero(np.linalg.norm(points[None] - points[:, None], axis=2) < 18)
    left_of_start_count = np.count_nonzero(points[:, 0] < points[start, 0])
    return float(
        np.count_nonzero(straddles & straddles.T)
        + 4 * on_edges
        + 2 * crowded
        + 9 * left_of_start_count
    )


@lru_cache(8)
def _compute_best_layout(node_count: int, pairs: tuple[tuple[int, int], ...], start: int) -> Points:
    """Return the layered or spring layout with the lowest penalty."""

    graph = networkx.Graph()
    graph.add_nodes_from(range(node_count))
    graph.add_edges_from(pairs)
    canvas_size = _compute_canvas_size(node_count)
    layers = _compute_layered_layout(graph, start)
    layouts = [_scale_to_canvas(layers, canvas_size, keep_aspect_ratio=False)]
    if (
        node_count > MAX_SPRING_LAYOUT_NODES
        or not pairs
        or len(pairs) > 4 * MAX_SPRING_LAYOUT_NODES
    ):
        return layouts[0]
    for seed in range(LAYOUT_ATTEMPTS if node_count <= MAX_RETRY_NODES else 1):
        initial_positions = dict(enumerate(layouts[0] / canvas_size)) if seed == 0 else None
        spring_positions = networkx.spring_layout(
            graph, pos=initial_positions, iterations=120, seed=seed
        )
        points = _rotate_start_to_left(
            np.array([spring_positions[node] for node in range(node_count)]), start
        )
        layouts.append(_scale_to_canvas(points, canvas_size, keep_aspect_ratio=False))
    return min(layouts, key=lambda points: _compute_layout_penalty(points, np.array(pairs), start))


def _compute_node_positions(graph: Graph) -> Points:
    if len(graph.positions) < len(graph.nodes):
        node_ids = graph.node_ids
        endpoint_pairs = (
            (node_ids[edge.source] - 1, node_ids[edge.target] - 1) for edge in graph.edges
        )
        pairs = tuple((source, target) for source, target in endpoint_pairs if source != target)
        return _compute_best_layout(len(node_ids), pairs, node_ids[graph.start] - 1)
    points = np.array([graph.positions[name] for name in graph.nodes], float)
    span = np.ptp(points, axis=0).max()
    fits_canvas = points.min() >= MARGIN / 2 and points.max() <= MAX_CANVAS_SIDE
    if fits_canvas and (span >= MARGIN or len(points) == 1):
        return points
    return _scale_to_canvas(points, _compute_canvas_size(len(points)), keep_aspect_ratio=True)


def position_new_nodes(graph: Graph, positions: Mapping[str, Point]) -> Graph:
    """Keep `positions`, and put each other node at the free point nearest to its neighbours."""
    points = {name: complex(*positions[name]) for name in graph.nodes if name in positions}
    if not points:
        return graph
    neighbours: dict[str, list[str]] = {name: [] for name in graph.nodes}
    for edge in graph.edges:
        neighbours[edge.source].append(edge.target)
        neighbours[edge.target].append(edge.source)
    extent = np.max(list(positions.values()), axis=0) + MARGIN
    width, height = np.maximum(_compute_canvas_size(len(graph.nodes)), extent)
    xs, ys = (np.arange(MARGIN, side - MARGIN + 1, MARGIN) for side in (width, height))
    candidates = (xs[:, None] + 1j * ys).ravel()
    distances = np.full(len(candidates), float(NEW_NODE_GAP))
    for point in points.values():
        distances = np.minimum(distances, abs(candidates - point))
    for name in [name for name in graph.nodes if name not in points]:
        anchors = [points[other] for other in neighbours[name] if other in points]
        target = np.mean(anchors or [complex(width, height) / 2])
        free = candidates[distances == distances.max()]
        points[name] = complex(free[abs(free - target).argmin()])
        distances = np.minimum(distances, abs(candidates - points[name]))
    return replace(graph, positions={name: (z.real, z.imag) for name, z in points.items()})


class GraphLayout:
    """The geometry of a graph. It converts between node IDs and tiles, as a maze's indexer does."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        points = _compute_node_positions(graph)
        self.points = np.vstack([points[:1], points])  # (x, y), indexed by node ID
        self.column_count, self.row_count = (
            np.maximum(MIN_CANVAS_SIZE, points.max(axis=0) + MARGIN).astype(int).tolist()
        )
        sample = points[:: 1 + len(points) // 200]
        distances = np.sort(np.linalg.norm(sample[:, None] - points[None], axis=2), axis=1)[:, 1:2]
        typical_distance = float(np.quantile(distances, 0.25)) if distances.size else MARGIN * 9
        self.radius = max(
            0.4,
            min(0.3 * typical_distance, MAX_NODE_RADIUS * self.column_count / MIN_CANVAS_SIZE[0]),
        )
        node_ids = graph.node_ids
        pairs = [(node_ids[edge.source], node_ids[edge.target]) for edge in graph.edges]
        self.pairs = np.array(pairs, np.intp).reshape(-1, 2)

    @cached_property
    def _complex_points(self) -> ComplexPoints:
        return np.asarray(self.points @ (1, 1j))

    @cached_property
    def curvatures(self) -> dict[tuple[int, int], float]:
        """The curvature of each (source, target) edge that would otherwise cross a third node."""
        return compute_curvatures(self._complex_points, self.pairs, self.radius)

    @cached_property
    def directed_edges(self) -> set[tuple[int, int]]:
        pairs = zip(self.pairs.tolist(), self.graph.edges, strict=True)
        return {(node, neighbour) for (node, neighbour), edge in pairs if edge.is_directed}

    @cached_property
    def _loop_directions(self) -> dict[int, complex]:
        """For each node with a self-loop, the direction that is furthest from its other edges."""
        directions = {}
        sources, targets = self.pairs.T
        for node in sources[sources == targets].tolist():
            neighbours = np.concatenate([targets[sources == node], sources[targets == node]])
            offsets = self._complex_points[neighbours] - self._complex_points[node]
            angles = abs(np.angle(offsets[offsets != 0, None] / LOOP_DIRECTIONS))
            directions[node] = complex(LOOP_DIRECTIONS[angles.min(axis=0, initial=np.pi).argmax()])
        return directions

    def build_line(
        self, node: int, neighbour: int, start: complex, end: complex, radius: float
    ) -> EdgeLine:
        """Return the line from `node` at `start` to `neighbour` at `end`, for node `radius`."""
        if node == neighbour:
            return build_self_loop(start, self._loop_directions[node], radius)
        has_opposite_edge = {(node, neighbour), (neighbour, node)} <= self.directed_edges
        return build_edge_line(
            start, end, self.curvatures.get((node, neighbour), 0), radius, has_opposite_edge
        )

    def to_tile(self, node: int) -> Tile:
        x, y = self.points[node]
        return int(y), int(x)

    def to_index(self, tile: Tile) -> int:
        """Return the ID of the node at `tile`, or 0 if there is none."""
        distances = np.linalg.norm(self.points[1:] - tile[::-1], axis=1)
        return int(distances.argmin()) + 1 if distances.min() <= max(1, self.radius * 1.2) else 0

    def find_edge_at(self, tile: Tile) -> int | None:
        """Return the index of the edge at `tile`, or None.

        Each edge is offset to its right, which separates two opposite edges.
        """
        if not len(self.pairs):
            return None
        starts, end_points = self._complex_points[self.pairs.T]
        lateral_offsets = (end_points - starts) * 0.1j / np.maximum(abs(end_points - starts), 1e-9)
        point = np.array([complex(*tile[::-1])])
        distances = compute_segment_distances(
            starts + lateral_offsets, end_points + lateral_offsets, point
        )[:, 0]
        for index, (node, neighbour) in enumerate(self.pairs.tolist()):
            if node == neighbour:
                curve = np.array(
                    self.build_line(
                        node, node, starts[index], end_points[index], self.radius
                    ).points
                )
            elif curvature := self.curvatures.get((node, neighbour)):
                curve = (
                    build_curve(starts[index], end_points[index], curvature)
                    + lateral_offsets[index]
                )
            else:
                continue
            distances[index] = compute_segment_distances(curve[:-1], curve[1:], point).min()
        return int(distances.argmin()) if distances.min() <= max(1, self.radius * 0.7) else None

    def clamp_position(self, tile: Tile) -> Point:
        """Return the valid node position that is nearest to `tile`."""
        x, y = np.clip(
            tile[::-1], MARGIN // 2, (self.column_count - MARGIN, self.row_count - MARGIN)
        ).tolist()
        return x, y

    @property
    def pinned_graph(self) -> Graph:
        """The graph with explicit node positions, so that an edit moves no other node."""
        positions = zip(self.graph.nodes, self.points[1:].tolist(), strict=True)
        return replace(self.graph, positions={name: (x, y) for name, (x, y) in positions})


_LAYOUT_CACHE: deque[GraphLayout] = deque(maxlen=4)  # the open graph, and those that may replace it


def get_graph_layout(graph: Graph) -> GraphLayout:
    """Return the layout of `graph`. Recent results are cached, since every frame needs one."""
    for layout in tuple(_LAYOUT_CACHE):  # a copy, because another thread may append
        if layout.graph is graph:
            return layout
    _LAYOUT_CACHE.append(layout := GraphLayout(graph))
    return layout


def precompute_graph(graph: Graph) -> None:
    """Fill the caches that the first frame of `graph` reads. Call this in a thread."""
    layout = get_graph_layout(graph)
    _ = layout.curvatures, layout.directed_edges, graph.arcs
