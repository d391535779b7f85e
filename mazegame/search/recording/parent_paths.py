"""Reconstruct paths and depths from a parent table."""

from mazegame.util import jit
from mazegame.util.int_arrays import IntArray, allocate_array
from mazegame.util.jobs import Job


def compute_depths(tiles: memoryview, parent: memoryview, depth: memoryview) -> None:
    """Set the `depth` of each of `tiles`, in which parents must precede their children."""
    for tile in tiles:
        parent_tile = parent[tile]
        depth[tile] = 0 if parent_tile == tile else depth[parent_tile] + 1


def append_ancestors(parent: memoryview, path: memoryview, length: int, until: int) -> int:
    """Extend the first `length` items of `path` up to the root or to `until`. Return the length."""
    tile = path[length - 1]
    for index in range(length, until):
        parent_tile = parent[tile]
        if parent_tile == tile:
            return index
        path[index] = tile = parent_tile
    return until


def trace_path_to_root(
    parent: IntArray, tile: int, step_budget: int, compiled: bool
) -> Job[IntArray]:
    """Return the path from `tile` to its root, yielding every `step_budget` nodes."""
    path = allocate_array(len(parent))
    length = 1
    loop = jit.select_implementation(append_ancestors, compiled)
    path[0] = tile
    while True:
        length = loop(parent.data, path.data, length, min(len(path), length + step_budget))
        if parent[path[length - 1]] == path[length - 1]:
            return path[:length]
        yield 1.0


def write_ancestors(
    parent: memoryview,
    path: memoryview,
    tile: int,
    depth: int,
    known: tuple[int, int],
    step_budget: int,
) -> int:
    """Write `tile` and its ancestors into `path`, by depth. Return the least depth written."""
    known_from, known_to = known
    while depth >= 0 and step_budget > 0:
        if known_from <= depth < known_to and path[depth] == tile:
            depth = known_from  # the rest is shared with the previous path
            tile = path[depth]
        path[depth] = tile
        tile = parent[tile]
        depth -= 1
        step_budget -= 1
    return depth + 1


class PathCache:
    """An incrementally updated path from the start to a changing target.

    A path can have millions of tiles. Each call does bounded work and reuses the prefix that it
    shares with the previous path.
    """

    def __init__(self, parent: IntArray, depth: IntArray, compiled: bool) -> None:
        self._parent = parent
        self._depth = depth
        self._compiled = compiled
        self._tiles = allocate_array(len(parent))
        self._known = (0, 0)

    def get_path_to(self, tile: int, step_budget: int) -> IntArray:
        """Return the path to `tile`. Its prefix is missing if `step_budget` is exhausted."""
        depth = int(self._depth[tile])
        loop = jit.select_implementation(write_ancestors, self._compiled)
        first = loop(self._parent.data, self._tiles.data, tile, depth, self._known, step_budget)
        self._known = (first, depth + 1)
        return self._tiles[first : depth + 1]
