"""Board overlays for a user program's variables, and for its path beside an optimal path."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from pygame import Rect, Vector2

from mazegame.app.search_state import SearchState
from mazegame.core.tile_map import Tile
from mazegame.plugins.debugger.debugger import Debugger
from mazegame.plugins.debugger.result_inspector import ResultInspector
from mazegame.plugins.runner.protocol import OverlayStyle, Variable
from mazegame.ui.board import labels, piece_sprites
from mazegame.ui.board.layer import BoardLayer
from mazegame.ui.board.scene import Overlay
from mazegame.ui.widgets import sprites
from mazegame.util.int_arrays import IntArray

MIN_MARKER_SIZE = 9  # interface units
NAME_FONT_SIZE = 12
NAME_SEPARATOR = " · "
PATH_WIDTH = 0.13  # fraction of the tile size
PATH_OFFSET = 0.17
SHADING_ALPHA = 130  # of 255


@dataclass(eq=False)
class NodeVariablesOverlay(Overlay):
    variables: list[Variable]

    def get_node_labels(self) -> dict[int, str]:
        names = defaultdict(list)
        for variable in self.variables:
            if variable.node:
                names[variable.node].append(variable.name)
        return {node: NAME_SEPARATOR.join(each)[:24] for node, each in names.items()}

    def draw_foreground(self, layer: BoardLayer) -> None:
        names = {layer.numbering.to_tile(n): text for n, text in self.get_node_labels().items()}
        theme = layer.theme
        side = max(layer.canvas.to_pixels(MIN_MARKER_SIZE), layer.tile_size)
        for tile in names:
            layer.blit_centred(piece_sprites.render_outline(side, theme.success, 0.06), tile)
        occupied_rects: list[Rect] = []
        for tile, text in names.items():
            # a lone name on an endpoint is redundant
            if tile not in layer.maze.endpoints or NAME_SEPARATOR in text:
                label = sprites.render_text(
                    text,
                    layer.canvas.to_pixels(NAME_FONT_SIZE),
                    theme.success,
                    True,
                )
                rect = label.get_rect(
                    midbottom=layer.get_tile_centre(tile) - Vector2(0, side / 2 - 2)
                )
                if rect.inflate(8, 0).collidelist(occupied_rects) >= 0:
                    rect.y += side + rect.h - 4  # below the tile, to avoid an overlap
                rect.clamp_ip(layer.surface.get_clip())
                occupied_rects.append(rect)
                sprites.draw_box(layer.surface, rect.inflate(8, 0), theme.background, 5, 0)
                layer.surface.blit(label, rect)


@dataclass(eq=False)
class CollectionOverlay(Overlay):
    display_kind: OverlayStyle
    items: list[tuple[int, Any]]

    def __post_init__(self) -> None:
        self.has_labels = self.display_kind is OverlayStyle.LABELS

    def draw_background(self, layer: BoardLayer) -> None:
        nodes = np.array([node for node, _ in self.items], np.int32)
        tiles = layer.numbering.to_tiles(nodes)
        is_shown = layer.compute_visible_mask(tiles) & (layer.maze.tiles[*tiles.T] > 0)
        values = [
            value for (_, value), is_visible in zip(self.items, is_shown, strict=True) if is_visible
        ]
        if not layer.uses_sprites:
            layer.draw_dots(tiles[is_shown], layer.theme.user_wall, 2)
        elif self.display_kind is OverlayStyle.SHADING:
            patch = sprites.render_rounded_rect(
                layer.tile_size, layer.tile_size, layer.tile_size // 5, layer.theme.user_wall
            )
            layer.blit_on_tiles(
                piece_sprites.copy_with_alpha(patch, SHADING_ALPHA), tiles[is_shown]
            )
        elif self.display_kind is OverlayStyle.ARROWS:
            labels.draw_arrows(layer, nodes[is_shown], np.array(values, np.int32))
        else:
            layer.labels_hidden = not labels.draw_numbers(layer, nodes[is_shown], values)


@dataclass(eq=False)
class PathComparisonOverlay(Overlay):
    user_path: list[Tile]  # may contain out-of-bounds tiles
    optimal_path: IntArray

    def draw_background(self, layer: BoardLayer) -> None:
        user_path = np.array(
            [tile for tile in self.user_path if layer.maze.is_in_bounds(tile)], np.int32
        )
        offset = Vector2(layer.tile_size * PATH_OFFSET)
        for tiles, colour, shift in (
            (layer.numbering.to_tiles(self.optimal_path), layer.theme.start, offset),
            (user_path.reshape(-1, 2), layer.theme.goal, -offset),
        ):
            layer.draw_polyline(np.arange(len(tiles)), tiles, colour, PATH_WIDTH, shift)


def get_overlays(searches: SearchState) -> list[Overlay]:
    debugger = searches.inspector
    assert isinstance(debugger, ResultInspector)
    overlays: list[Overlay] = []
    if searches.is_better_path_shown:
        overlays.append(
            PathComparisonOverlay(debugger.replay.execution.path or [], debugger.better_path)
        )
    if searches.panel.is_open and isinstance(debugger, Debugger) and debugger.snapshot:
        overlays.append(CollectionOverlay(*debugger.overlay_data))
        overlays.append(
            NodeVariablesOverlay(debugger.snapshot.variables if debugger.is_stepping else [])
        )
    return overlays
