"""Rendering of a graph's nodes and edges, coloured by search state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from mazegame.core.graph import format_decimal
from mazegame.core.tile_map import Tile
from mazegame.rendering.graph_layout import GraphLayout
from mazegame.search.explain.tree_layout import format_cost_sum
from mazegame.search.graphs.node_states import NodeStates
from mazegame.ui.board import piece_sprites
from mazegame.ui.board.camera import Camera
from mazegame.ui.board.graph_painter import GraphPainter, to_vector
from mazegame.ui.board.highlights import OutlineStyle
from mazegame.ui.board.search_overlay import SearchOverlay
from mazegame.ui.widgets import sprites
from mazegame.ui.widgets.canvas import Canvas
from mazegame.ui.widgets.theme import Colour, Theme, blend_colours

TRANSITION_SECONDS = 1.4


@dataclass(eq=False)
class GraphTransition:
    """The maze-to-graph transition, with a snapshot of the maze."""

    snapshot: Surface
    origins: NDArray[np.float64]  # node positions in the snapshot, in pixels
    start_time: float


@dataclass(eq=False)
class GraphScene:
    layout: GraphLayout
    search: SearchOverlay | None = None
    hovered_node: int = 0
    heuristic_violations: Sequence[
        int
    ] = ()  # a node, or an edge's endpoints, where the heuristic is invalid
    better_path: Sequence[int] = ()  # a cheaper path than the user's program returned
    dragged_edge: tuple[Tile, Tile] | None = None
    transition: GraphTransition | None = None
    hides_keys: bool = False  # hidden when a question asks for them
    outlines: Sequence[tuple[int, OutlineStyle]] = ()
    picked_nodes: Sequence[int] = ()  # nodes selected as an answer, numbered in order
    shows_visit_order: bool = False
    node_labels: Mapping[int, str] = field(default_factory=dict)  # such as variable names


class GraphView:
    def __init__(self) -> None:
        self._key: object = None
        self._background = Surface((1, 1))
        self._painter: GraphPainter | None = None

    def draw(self, canvas: Canvas, view: Rect, camera: Camera, scene: GraphScene) -> None:
        layout = scene.layout
        camera.update_viewport(view.size, (layout.row_count, layout.column_count), canvas.scale)
        progress = (
            canvas.get_animation_progress(scene.transition.start_time, TRANSITION_SECONDS)
            if scene.transition
            else 1
        )
        style = canvas.theme, canvas.is_presenting
        key = layout, view.size, camera.tile_size, tuple(camera.origin), style, progress
        if key != self._key or not self._painter:
            self._key = key
            self._painter = self._render_background(canvas, view, camera, scene, progress)
        surface = canvas.surface.subsurface(view.clip(canvas.surface.get_rect()))
        surface.blit(self._background)
        _GraphFrame(self._painter, surface, scene).draw()
        if scene.dragged_edge:
            first, last = (camera.get_tile_centre(*tile) for tile in scene.dragged_edge)
            pygame.draw.aaline(surface, canvas.theme.accent, first, last, canvas.to_pixels(3))
        if scene.transition and progress < 0.6:
            scene.transition.snapshot.set_alpha(round(255 * (1 - progress / 0.6)))
            surface.blit(scene.transition.snapshot)

    def _render_background(
        self, canvas: Canvas, view: Rect, camera: Camera, scene: GraphScene, progress: float
    ) -> GraphPainter:
        """Render the background and edges, which change only with the graph or the view."""
        layout = scene.layout
        points = (layout.points + 0.5) * camera.tile_size + tuple(camera.origin)
        if scene.transition and progress < 1:  # nodes move after the maze has faded out
            move_progress = max(0, progress - 0.6) / 0.4
            points = scene.transition.origins + (
                points - scene.transition.origins
            ) * move_progress * move_progress * (3 - 2 * move_progress)
        self._background = background = Surface(view.size, 0, canvas.surface)
        painter = GraphPainter(
            canvas, layout, points, layout.radius * camera.tile_size, background.get_rect()
        )
        theme = canvas.theme
        background.fill(theme.background)
        sprites.draw_box(background, background.get_rect(), theme.floor, canvas.to_pixels(14), 0)
        colour = blend_colours(theme.floor, theme.wall, 0.6 if painter.is_antialiased else 0.25)
        sources, targets = layout.pairs[painter.edges].T.tolist()
        painter.draw_edges(background, zip(sources, targets, strict=True), colour, 0.1)
        return painter


class _GraphFrame:
    """Draws the nodes and search state of one frame."""

    def __init__(self, painter: GraphPainter, surface: Surface, scene: GraphScene) -> None:
        self._painter = painter
        self._theme: Theme = painter.theme
        self._surface = surface
        self._scene = scene
        self._graph = scene.layout.graph
        search = (
            scene.search if scene.search and not scene.search.trace.unsupported_reason else None
        )
        self._search = search
        self._node_states = (
            NodeStates(search.trace, search.step, search.pending_nodes) if search else None
        )
        self._path: list[int] = []
        if search and self._node_states and search.step:
            self._path = (
                search.trace.path.tolist()
                if search.is_solved
                else self._node_states.get_current_path()
            )

    def draw(self) -> None:
        painter = self._painter
        theme = self._theme
        if self._node_states:
            parents = self._node_states.parents
            children = np.flatnonzero((parents > 0) & painter.is_in_view)
            pairs = np.column_stack([parents[children], children]).tolist()
            painter.draw_edges(self._surface, pairs, theme.visited_new, 0.17)
        path_edges = dict.fromkeys(pairwise(self._path))  # a path may loop
        path_colour = theme.goal if self._scene.better_path else theme.path
        painter.draw_edges(self._surface, path_edges, path_colour, 0.22)
        painter.draw_edges(self._surface, pairwise(self._scene.better_path), theme.start, 0.12)
        violations = pairwise(self._scene.heuristic_violations)
        painter.draw_edges(self._surface, violations, theme.user_wall, 0.07)
        if painter.is_antialiased and painter.shows_names:
            self._draw_edge_costs()
        self._draw_nodes()
        for node, label in self._scene.node_labels.items():
            direction = -1 if painter.is_label_below(node) else 1  # opposite to the node's costs
            offset = Vector2(0, direction * (1.5 * painter.radius + 0.7 * painter.font_size))
            painter.draw_label(self._surface, label, painter.points[node] + offset, theme.success)

    def _draw_edge_costs(self) -> None:
        painter = self._painter
        edges = self._graph.edges
        if all(edge.cost == 1 for edge in edges):
            return
        for index in painter.edges:
            node, neighbour = painter.layout.pairs[index].tolist()
            line = painter.get_edge_line(node, neighbour)
            position = to_vector(line.get_label_position(edges[index].is_directed))
            if node == neighbour or abs(line.points[-1] - line.points[0]) > painter.font_size * 1.3:
                painter.draw_label(
                    self._surface,
                    format_decimal(round(edges[index].cost, 4)),
                    position,
                    self._theme.text,
                    painter.cost_font_size,
                )

    def _draw_nodes(self) -> None:
        painter = self._painter
        theme = self._theme
        node_states = self._node_states
        empty_mask = np.zeros_like(painter.is_in_view)
        in_frontier = node_states.is_in_frontier if node_states else empty_mask
        is_visited = node_states.is_visited & ~in_frontier if node_states else empty_mask
        plain = theme.control_hover if painter.shows_names else theme.wall
        groups = [
            (~in_frontier & ~is_visited, plain, theme.text),
            (is_visited, theme.visited_new, theme.tile_text),
            (in_frontier, theme.frontier, theme.on_frontier),
        ]
        for mask, fill, _ in groups:
            painter.blit_on_nodes(
                self._surface,
                painter.render_disc(fill),
                np.flatnonzero(mask & painter.is_in_view).tolist(),
            )
        self._draw_rings()
        for mask, _, text_colour in groups if painter.shows_names else ():
            for node in np.flatnonzero(mask & painter.is_in_view).tolist():
                self._draw_node_labels(node, text_colour)
        self._draw_badges()
        if self._search and self._search.shows_visit_counts and painter.shows_names:
            self._draw_visit_counts(self._search.trace.count_visits(self._search.step))

    def _draw_visit_counts(self, counts: NDArray[np.intp]) -> None:
        painter = self._painter
        for node in np.flatnonzero((counts > 1) & painter.is_in_view).tolist():
            text = f"×{counts[node]:,}"
            half_width = sprites.measure_text_width(text, painter.font_size) / 2
            corner = painter.points[node] + Vector2(
                1.25 * painter.radius + half_width, -0.9 * painter.radius
            )
            painter.draw_label(self._surface, text, corner, self._theme.text)

    def _draw_badges(self) -> None:
        painter = self._painter
        numbered = self._scene.picked_nodes
        if self._search and self._scene.shows_visit_order and not numbered:
            numbered = self._search.trace.visits[: self._search.step].tolist()
        for number, node in enumerate(numbered, 1):
            badge = piece_sprites.render_badge(
                painter.badge_size, str(number), self._theme.accent, self._theme.on_accent
            )
            corner = painter.points[node] + Vector2(-0.9, -0.8) * painter.radius
            self._surface.blit(badge, badge.get_rect(center=corner))

    def _draw_rings(self) -> None:
        painter = self._painter
        theme = self._theme
        node_ids = self._graph.node_ids
        line = max(2, round(painter.radius * 0.14))
        search = self._search
        is_running = search and search.step and not search.is_ended
        violations = self._scene.heuristic_violations
        rings = [
            ([node_ids[self._graph.start]], theme.start, line // 2),
            ([node_ids[goal] for goal in self._graph.goals], theme.goal, line // 2),
            (self._path[-1:] if is_running else [], theme.text, 2 * line),
            (violations if len(violations) == 1 else [], theme.user_wall, 3 * line),
            (
                [self._scene.hovered_node] if self._scene.hovered_node else [],
                theme.accent,
                2 * line,
            ),
            (list(self._scene.node_labels), theme.success, 3 * line),
        ]
        for node, style in self._scene.outlines:
            rings.append(([node], getattr(theme, style.value[0]), 2 * line))
        for nodes, colour, extra_radius in rings:
            painter.blit_on_nodes(
                self._surface, painter.render_disc(colour, extra_radius, line), nodes
            )

    def _draw_node_labels(self, node: int, text_colour: Colour) -> None:
        """Draw the name and costs of `node`. A long name goes outside, with its initial inside."""
        painter = self._painter
        name = sprites.replace_unprintable(self._graph.nodes[node - 1])
        largest = round(painter.radius * (0.9 if painter.shows_costs else 1.2))
        sizes = range(largest, min(painter.font_size, painter.radius) - 1, -1)
        fitting = (
            s for s in sizes if sprites.measure_text_width(name, s, True) <= 1.8 * painter.radius
        )
        size = next(fitting, 0)
        inside = sprites.render_text(
            name if size else name[0], size or painter.radius, text_colour, True
        )
        painter.blit_on_nodes(self._surface, inside, [node] if size or painter.shows_costs else [])
        lines = [line for line in ("" if size else name, self._format_node_costs(node)) if line]
        if not (lines and painter.shows_costs):
            return
        direction = 1 if painter.is_label_below(node) else -1
        small = round(max(painter.font_size * 0.9, painter.cost_font_size * 0.65))
        for index, line in enumerate(lines):
            position = painter.points[node] + Vector2(
                0, direction * (painter.radius * 1.3 + small * (0.6 + 1.2 * index))
            )
            painter.draw_label(self._surface, line, position, self._theme.muted_text, small)

    def _format_node_costs(self, node: int) -> str:
        search = self._search
        heuristic_values = self._graph.heuristic_values
        is_reached = self._node_states and self._node_states.is_reached[node]
        values = search.trace.cost_values if search else None
        if search and values and is_reached and not self._scene.hides_keys:
            return format_cost_sum(values.get_cost_values(node, search.step))
        name = self._graph.nodes[node - 1]
        uses_h = not search or search.trace.key in ("h", "f")
        return (
            f"h {format_decimal(heuristic_values.get(name, 0))}"
            if heuristic_values and uses_h
            else ""
        )
