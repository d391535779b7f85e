"""Connecting a generated block of tiles to the map around it."""

from collections.abc import Iterable, Iterator

import numpy as np

from mazegame.core.tile_map import FLOOR, WALL, Mask, Tile, Tiles
from mazegame.editor.region import TileRegion
from mazegame.editor.shapes import rasterize_line


def _find_run_centres(line: Tiles) -> list[int]:
    """Return the middle index of each run of open tiles in `line`."""
    edges = np.flatnonzero(np.diff(line != WALL, prepend=False, append=False))
    return [int(index) for index in (edges[::2] + edges[1::2] - 1) // 2]


def _find_openings(tiles: Tiles, region: TileRegion) -> Iterator[Tile]:
    """Yield the adjacent edge tile of `region`, in local coordinates, for each opening."""
    top, left, height, width = region
    rows, columns = region.slices
    for outside, inside in ((top - 1, 0), (top + height, height - 1)):
        if 0 <= outside < tiles.shape[0]:
            yield from ((inside, index) for index in _find_run_centres(tiles[outside, columns]))
    for outside, inside in ((left - 1, 0), (left + width, width - 1)):
        if 0 <= outside < tiles.shape[1]:
            yield from ((index, inside) for index in _find_run_centres(tiles[rows, outside]))


def _find_nearest_tile(mask: Mask, tile: Tile) -> Tile:
    """Return a True tile of `mask` near `tile`, searching in a window that doubles in size."""
    for exponent in range(max(mask.shape).bit_length() + 1):
        radius = 2**exponent
        top, left = max(0, tile[0] - radius), max(0, tile[1] - radius)
        window = mask[top : tile[0] + radius + 1, left : tile[1] + radius + 1]
        if len(candidates := np.argwhere(window) + np.array([top, left])):
            row, column = candidates[np.abs(candidates - tile).sum(axis=1).argmin()].tolist()
            return row, column
    raise ValueError("mask has no True tile")


def connect_block(tiles: Tiles, region: TileRegion, block: Tiles, markers: Iterable[Tile]) -> Tiles:
    """Return `block` with a passage to each opening around `region` and each marker within it.

    The open tiles of `block` must be connected. Any path through `region` then still exists.
    """
    is_open = block != WALL
    connected = block.copy()
    enclosed = map(region.to_local, filter(region.contains, markers))
    for tile in (*_find_openings(tiles, region), *enclosed):
        connected[tuple(rasterize_line(tile, _find_nearest_tile(is_open, tile)).T)] = FLOOR
    return connected
