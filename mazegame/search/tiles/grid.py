"""A maze as a flat array of tile costs, with its movement rules."""

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask, Maze, Rules, Tile, Tiles
from mazegame.search.tiles.tile_index import TileIndexer

CHUNK_SIZE = 1 << 18  # tiles that fit in the processor's cache


class Grid(TileIndexer):
    """A flat copy of a maze, so that the maze can be edited while a search runs."""

    def __init__(self, maze: Maze, rules: Rules) -> None:
        super().__init__(maze)
        self.rules = rules
        self.tile_costs = np.zeros(self.size, np.uint8)  # the cost of entering each tile
        self.unflatten(self.tile_costs)[:] = maze.tiles
        self.start = self.to_index(maze.start)
        self.goals = [self.to_index(goal) for goal in maze.goals]
        self.moves = rules.moves
        self.has_diagonals = len(self.moves) > len(rules.order)
        self.heuristic_tables: dict[object, NDArray[np.int64]] = {}

    def clear_goals(self) -> None:
        """Remove all goals, so that a search visits every reachable tile."""
        self.goals = []

    def compute_goal_mask(self) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[self.goals] = True
        return mask

    def get_move_offsets(self, moves: list[Tile]) -> tuple[int, ...]:
        """Return the flat index offset of each of `moves`."""
        return tuple(down * self.width + right for down, right in moves)

    def compute_exit_masks(self, moves: list[Tile]) -> Tiles:
        """Return a bitmask of the legal `moves` for each tile.

        A move must end on a passable tile, and a diagonal must pass between two passable tiles.
        """
        edge = self.width + 1
        exits = np.empty(self.size, np.uint8)
        exits[:edge] = exits[-edge:] = 0
        for first in range(edge, self.size - edge, CHUNK_SIZE):
            chunk = exits[first : min(first + CHUNK_SIZE, self.size - edge)]
            floor = (self.tile_costs[first - edge : first + len(chunk) + edge] > 0).view(np.uint8)
            for index, (down, right) in enumerate(reversed(moves)):
                legal = floor[edge + down * self.width + right :][: len(chunk)]
                if down and right:
                    legal = legal & floor[edge + down * self.width :][: len(chunk)]
                    legal &= floor[edge + right :][: len(chunk)]
                if index:
                    chunk += chunk  # shift left by one bit
                    chunk += legal
                else:  # reading a new page before writing it would cause two page faults
                    chunk[:] = legal
        return exits
