"""Drawing primitives for a graph's nodes, edges and labels."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from mazegame.rendering.edge_curves import EdgeLine
from mazegame.rendering.graph_layout import GraphLayout
from mazegame.ui.widgets import sprites
from mazegame.ui.widgets.canvas import Canvas
from mazegame.ui.widgets.theme import Colour

MAX_ANTIALIASED_EDGES = 600  # maximum visible edges for antialiasing, arrowheads and cost labels
MIN_RADIUS_FOR_NAMES = 7  # a node's radius, in interface units
MIN_RADIUS_FOR_COSTS = 11
MAX_NODE_RADIUS = 44
MIN_BADGE_SIZE = 15
MAX_PRESENTED_COST_SIZE = 32
PRESENTED_COST_RATIO = 1.4  # font size of an edge's cost, as a multiple of the node radius


def to_vector(position: complex) -> Vector2:
    return Vector2(position.real, position.imag)


class GraphPainter:
    """Drawing primitives for one graph at one zoom level."""

    def __init__(
        self,
        canvas: Canvas,
        layout: GraphLayout,
        points: NDArray[np.float64],
        radius: float,
        view: Rect,
    ) -> None:
        self.theme = canvas.theme
        self.layout = layout
        self.radius = max(2, round(min(radius, canvas.to_pixels(MAX_NODE_RADIUS))))
        self.points = [Vector2(each) for each in points.tolist()]
        bounds = view.inflate(4 * self.radius, 4 * self.radius)
        is_within = (points >= bounds.topleft) & (points <= bounds.bottomright)
        self.is_in_view: NDArray[np.bool_] = is_within[:, 0] & is_within[:, 1]
        self.is_in_view[0] = False
        sources, targets = points.take(layout.pairs.T, axis=0)
        is_visible = (np.maximum(sources, targets) >= view.topleft) & (
            np.minimum(sources, targets) <= view.bottomright
        )
        self.edges: list[int] = np.flatnonzero(is_visible[:, 0] & is_visible[:, 1]).tolist()
        self.shows_names = self.radius >= MIN_RADIUS_FOR_NAMES * canvas.scale
        self.shows_costs = self.radius >= MIN_RADIUS_FOR_COSTS * canvas.scale
        self.is_antialiased = len(self.edges) <= MAX_ANTIALIASED_EDGES
        self.font_size = max(
            canvas.to_pixels(10), min(canvas.to_pixels(19), round(self.radius * 0.62))
        )
        self.cost_font_size = self.font_size
        if canvas.is_presenting:
            enlarged_size = min(
                round(self.radius * PRESENTED_COST_RATIO), canvas.to_pixels(MAX_PRESENTED_COST_SIZE)
            )
            self.cost_font_size = max(self.font_size, enlarged_size)
        self.badge_size = max(self.font_size + 2, canvas.to_pixels(MIN_BADGE_SIZE))
        self._lines: dict[tuple[int, int], EdgeLine] = {}

    def get_edge_line(self, node: int, neighbour: int) -> EdgeLine:
        if (node, neighbour) not in self._lines:
            first, last = complex(*self.points[node]), complex(*self.points[neighbour])
            self._lines[node, neighbour] = self.layout.build_line(
                node, neighbour, first, last, self.radius * 0.95
            )
        return self._lines[node, neighbour]

    def draw_edges(
        self, surface: Surface, pairs: Iterable[Sequence[int]], colour: Colour, weight: float
    ) -> None:
        """Draw each (node, neighbour) of `pairs`, with a width of `weight` node radii."""
        width = max(1, round(self.radius * weight))
        pixel_value, plain_width, points = surface.map_rgb(colour), min(width, 2), self.points
        for node, neighbour in pairs:
            if self.is_antialiased or node == neighbour:
                self._draw_antialiased_edge(surface, node, neighbour, colour, width)
            else:
                pygame.draw.line(surface, pixel_value, points[node], points[neighbour], plain_width)

    def _draw_antialiased_edge(
        self, surface: Surface, node: int, neighbour: int, colour: Colour, width: int
    ) -> None:
        directed_edges = self.layout.directed_edges
        if (node, neighbour) not in directed_edges and (neighbour, node) in directed_edges:
            node, neighbour = neighbour, node  # a backward search traverses the edge in reverse
        points, direction = self.get_edge_line(node, neighbour)
        if (node, neighbour) in directed_edges:
            tip = points[-1]
            arrow = direction * max(6, self.radius * 0.55)
            head = [to_vector(tip - arrow * corner) for corner in (0, 1 + 0.5j, 1 - 0.5j)]
            pygame.draw.polygon(surface, colour, head)
            pygame.draw.aalines(surface, colour, True, head)
            shaft = [position for position in points[1:] if abs(position - tip) > abs(arrow)]
            points = [points[0], *shaft, tip - arrow + direction]
        for first, last in pairwise(points):
            pygame.draw.aaline(surface, colour, to_vector(first), to_vector(last), width)
        for joint in points[1:-1] if width > 2 else ():
            pygame.draw.aacircle(surface, colour, to_vector(joint), (width - 1) / 2)

    def draw_label(
        self, surface: Surface, text: str, centre: Vector2, colour: Colour, size: int = 0
    ) -> None:
        """Draw `text` at `centre` on an opaque background that hides any edges."""
        image = sprites.render_text(
            sprites.replace_unprintable(text), size or self.font_size, colour
        )
        position = image.get_rect(center=centre).clamp(surface.get_clip())
        sprites.draw_box(surface, position.inflate(6, -2), self.theme.floor, 4, 0)
        surface.blit(image, position)

    def render_disc(self, colour: Colour, extra_radius: int = 0, line: int = 0) -> Surface:
        side = 2 * (self.radius + extra_radius)
        return sprites.render_rounded_rect(side, side, side // 2, colour, line)

    def blit_on_nodes(self, surface: Surface, image: Surface, nodes: Sequence[int]) -> None:
        half = Vector2(image.size) / 2
        surface.fblits([(image, self.points[node] - half) for node in nodes])

    def is_label_below(self, node: int) -> bool:
        """Return True if the edges of `node` leave more space for a label below than above."""
        pairs = self.layout.pairs
        neighbours = np.concatenate([pairs[pairs[:, 0] == node, 1], pairs[pairs[:, 1] == node, 0]])
        directions = (
            self.points[neighbour] - self.points[node] for neighbour in neighbours.tolist()[:12]
        )
        slopes = [direction.normalize().y for direction in directions if direction]
        return max(slopes, default=0) <= -min(slopes, default=0)
