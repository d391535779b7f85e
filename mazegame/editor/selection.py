"""A rectangular selection and its operations. Each operation is one undo step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mazegame.core.tile_map import FLOOR, MazeError, Tile, Tiles
from mazegame.editor import operations, shapes
from mazegame.editor.block_connection import connect_block
from mazegame.editor.brush import Symmetry
from mazegame.editor.floating_layer import FloatingLayer, list_markers
from mazegame.editor.history import History
from mazegame.editor.region import TileRegion
from mazegame.editor.tools import Stroke


class Selection:
    """A selected region. The tiles beneath it are preserved until it is deselected."""

    def __init__(
        self, history: History, region: TileRegion | None = None, symmetry: Symmetry = Symmetry.OFF
    ) -> None:
        self.history = history
        self._symmetry = symmetry
        self._region = region
        self._layer: FloatingLayer | None = None
        self._is_floating = False
        self._edit_before_paste: object = None
        self._revision = history.revision
        # The region at each history position, so that it follows undo and redo.
        self._regions: dict[object, TileRegion | None] = {history.position: region}

    def _sync_with_history(self) -> None:
        if self._revision != self.history.revision:
            self._revision = self.history.revision
            self._region = self._regions.get(self.history.position)
            self._layer = None
            self._is_floating = False

    @property
    def is_active(self) -> bool:
        """False after an unrelated edit, or an undo to before the selection was made."""
        self._sync_with_history()
        return self._region is not None

    @property
    def is_floating(self) -> bool:
        """True for an uncommitted paste. All of its moves form one undo step."""
        self._sync_with_history()
        return self._is_floating and self.history.last_committed_edit is self._edit_before_paste

    @property
    def region(self) -> TileRegion:
        self._sync_with_history()
        assert self._region
        return self._region

    @property
    def layer(self) -> FloatingLayer:
        region = self.region
        self._layer = self._layer or FloatingLayer.from_region(
            self.history.level, region, self._symmetry
        )
        return self._layer

    def set_symmetry(self, symmetry: Symmetry) -> None:
        """Mirror a floating paste and all later operations by `symmetry`."""
        self._symmetry = symmetry
        if self.is_floating:
            self.show_layer(self.layer)
        else:
            self._layer = None  # its background was cleared with the previous symmetry

    def show_layer(self, layer: FloatingLayer) -> None:
        """Replace the pending undo step with `layer`, so that the search sees it at once."""
        level = layer.compose_level(self._symmetry)
        if discarded_edit := self.history.roll_back():
            self._regions.pop(discarded_edit, None)
        self.history.overwrite_board(level.maze, level.puzzle)
        self._layer = layer
        self._record_region(layer.region.clip(level.tiles.shape))

    def _record_region(self, region: TileRegion) -> None:
        self._region = self._regions[self.history.position] = region
        self._revision = self.history.revision

    def end_step(self) -> None:
        if not self.is_floating:
            self.history.commit()

    def _apply_layer(self, layer: FloatingLayer) -> None:
        self.show_layer(layer)
        self.end_step()

    def place(self) -> None:
        """Commit a floating paste."""
        if self.is_floating:
            self.history.commit()
            self._is_floating = False

    def paste(self, block: Tiles, corner: Tile) -> None:
        """Float `block` with its top left at `corner`, or as near as it fits."""
        layer = FloatingLayer.from_block(self.history.level, block, corner).fit_in_map()
        self._sync_with_history()
        self.history.commit()
        self.show_layer(layer)
        self._is_floating = True
        self._edit_before_paste = self.history.last_committed_edit

    def duplicate(self) -> None:
        """Float a copy to the right of the selection, or below it if it does not fit there."""
        top, left, height, width = self.region
        fits_right = left + 2 * width <= self.history.level.maze.column_count
        self.paste(self.copy_tiles(), (top, left + width) if fits_right else (top + height, left))

    def copy_tiles(self) -> Tiles:
        return self.history.level.tiles[self.region.slices].copy()

    def move_by(self, rows: int, columns: int) -> None:
        top, left = self.layer.corner
        self._apply_layer(self.layer.move_to((top + rows, left + columns)))

    def flip(self, axis: int) -> None:
        """Flip top to bottom if `axis` is 0, or left to right if it is 1."""
        self._apply_layer(self.layer.flip(axis))

    def rotate(self) -> None:
        """Rotate clockwise. If the whole map is selected, its shape rotates too."""
        height, width = self.region.shape
        if (height, width) == self.history.level.tiles.shape:
            self.place()
            operations.rotate_map(self.history)
            self._layer = None
            self._record_region(TileRegion(0, 0, width, height))
        else:
            self._apply_layer(self.layer.rotate())

    def delete(self) -> None:
        """Discard a floating paste, or else clear the region except for its start and goals."""
        region = self.region
        if self.is_floating:
            self.history.roll_back()
            return
        level = self.history.level
        maze = level.maze.copy()
        self._symmetry.write_block(maze.tiles, region, FLOOR)
        puzzle = level.puzzle and level.puzzle.remove_blocked_pieces(
            level.maze.with_walls(list(filter(region.contains, level.puzzle.occupied_tiles)))
        )
        self.history.overwrite_board(maze, puzzle)
        self.history.commit()
        self._layer = None
        self._record_region(region)

    def fill_with_maze(self, block: Tiles) -> None:
        """Fill the region with the generated `block`, connected to the adjacent open tiles."""
        self.place()
        level = self.history.level
        markers = self._symmetry.mirror_tiles(np.array(list_markers(level)), level.tiles.shape)
        connected = connect_block(level.tiles, self.region, block, map(tuple, markers.tolist()))
        layer = FloatingLayer.from_region(level, self.region, self._symmetry)
        self._apply_layer(replace(layer, block=connected))


class MarqueeDrag(Stroke):
    """A drag that defines a new selection. A click without movement selects nothing."""

    needs_end_point = True

    def __init__(
        self, history: History, tile: Tile, on_select: Callable[[TileRegion], None]
    ) -> None:
        super().__init__(history, tile)
        self._on_select = on_select

    def finish(self) -> None:
        super().finish()
        if self.last_tile != self.start_tile:
            self._on_select(self.region)

    @property
    def region(self) -> TileRegion:
        return TileRegion.from_corners(self.start_tile, self.last_tile)

    def move(self, tile: Tile) -> None:
        self.last_tile = shapes.clamp_tile(tile, self.history.level.tiles.shape)

    def move_along_axis(self, tile: Tile) -> None:
        self.move(tile)


class SelectionDrag(Stroke):
    """A drag that moves a selection. Where markers would collide, it keeps its last position."""

    needs_end_point = True

    def __init__(self, selection: Selection, tile: Tile) -> None:
        super().__init__(selection.history, tile)
        self._selection = selection
        self._start_layer = selection.layer

    @property
    def size(self) -> tuple[int, int]:
        return self._start_layer.region.shape

    def move(self, tile: Tile) -> None:
        if tile == self.last_tile:
            return
        self.last_tile = tile
        row, column = self._start_layer.region.to_local(self.start_tile)
        with suppress(MazeError):
            self._selection.show_layer(self._start_layer.move_to((tile[0] - row, tile[1] - column)))

    def finish(self) -> None:
        self._selection.end_step()
        self.is_finished = True

    def cancel(self) -> None:
        self.move(self.start_tile)
        if not self._selection.is_floating:
            self.history.roll_back()  # with symmetry, even the start position overwrites tiles
        self.finish()
