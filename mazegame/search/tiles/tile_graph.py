"""The search problem for a tile map. A bitmask of legal moves gives each tile's neighbours."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from mazegame.core.tile_map import FLOOR, STRAIGHT_MOVES, Tile
from mazegame.search.problem import SearchProblem
from mazegame.search.tiles import heuristics
from mazegame.search.tiles.grid import Grid
from mazegame.search.tiles.heuristics import DIAGONAL_COST

Expander = Callable[[int], Sequence[int]]


@lru_cache(16)
def build_move_table(moves: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Return the subset of `moves` for each bitmask."""
    return [
        tuple(move for bit, move in enumerate(moves) if bits >> bit & 1)
        for bits in range(2 ** len(moves))
    ]


def _create_expander(moves: tuple[int, ...]) -> Expander:
    """Return a function that adds each of `moves` to a node. A loop would slow a search by 10%."""
    match moves:
        case (a, b):
            return lambda node: (node + a, node + b)
        case (a, b, c):
            return lambda node: (node + a, node + b, node + c)
        case (a, b, c, d):
            return lambda node: (node + a, node + b, node + c, node + d)
    return lambda node: [node + move for move in moves]


@lru_cache(16)
def _build_expanders(moves: tuple[int, ...], direction: int = 1) -> list[Expander]:
    """Return the expander for each bitmask of `moves`, in reverse order if `direction` is -1."""
    return [_create_expander(legal[::direction]) for legal in build_move_table(moves)]


class TileProblem(SearchProblem):
    """A tile map problem. Its tables are memoryviews, which index faster than numpy arrays."""

    def __init__(self, grid: Grid, weight: float = 1) -> None:
        super().__init__(grid.start, grid.goals)
        self._grid = grid
        self.width = grid.width
        self.tile_costs = grid.tile_costs.data
        self.goals = set(grid.goals)
        self.exits = grid.compute_exit_masks(grid.moves).data
        offsets = grid.get_move_offsets(grid.moves)
        self.moves = build_move_table(offsets)
        self._expanders = _build_expanders(offsets)
        self._reversed_expanders = _build_expanders(offsets, -1)
        self.straight_bits = 2 ** len(grid.rules.order) - 1
        self.first_facing = list(STRAIGHT_MOVES).index(grid.rules.order[0])
        self.measure = heuristics.create_metric(grid, weight)
        self.unit = self.measure.straight  # what a straight move on plain floor costs
        self.has_diagonals = grid.has_diagonals
        self.is_uniform = not grid.has_diagonals and bool(grid.tile_costs.max() == FLOOR)

    def is_goal(self, node: int) -> bool:
        return node in self.goals

    def neighbours(self, node: int) -> Sequence[int]:
        return self._expanders[self.exits[node]](node)

    def neighbours_reversed(self, node: int) -> Sequence[int]:
        return self._reversed_expanders[self.exits[node]](node)

    def get_predecessors(self, node: int) -> Sequence[int]:
        return self._backward_expanders[self.entrances[node]](node)

    @cached_property
    def backward_moves(self) -> list[Tile]:
        return [(-down, -right) for down, right in self._grid.moves]

    @cached_property
    def entrances(self) -> memoryview:
        return self._grid.compute_exit_masks(self.backward_moves).data

    @cached_property
    def _backward_expanders(self) -> list[Expander]:
        return _build_expanders(self._grid.get_move_offsets(self.backward_moves))

    def cost(self, node: int, neighbour: int) -> int:
        if self.is_uniform:
            return self.unit
        if (
            self.has_diagonals
            and abs(neighbour - node) != 1
            and abs(neighbour - node) != self.width
        ):
            return self.tile_costs[neighbour] * DIAGONAL_COST
        return self.tile_costs[neighbour] * self.unit

    @cached_property
    def estimates(self) -> memoryview:
        return heuristics.get_heuristic_table(self._grid, self.measure).data

    def estimate(self, node: int) -> int:
        return self.estimates[node]

    # For JPS and the wall follower

    def can_move(self, node: int, move: int) -> bool:
        return move in self.moves[self.exits[node]]

    def is_enclosed(self, node: int) -> bool:
        """Return True if `node` has no legal straight move."""
        return not self.exits[node] & self.straight_bits

    def get_ahead(self, node: int, facing: int) -> int:
        """Return the neighbour of `node` in `facing` (clockwise from left), or 0 if blocked."""
        move = (-1, -self.width, 1, self.width)[facing]
        return node + move if self.can_move(node, move) else 0

    def get_displacement(self, node: int, other: int) -> Tile:
        down = other // self.width - node // self.width
        right = other % self.width - node % self.width
        return down, right

    def get_direction(self, node: int, other: int) -> Tile:
        """Return the unit move from `node` towards `other`."""
        down, right = self.get_displacement(node, other)
        return max(-1, min(1, down)), max(-1, min(1, right))

    def get_jump_cost(self, node: int, other: int) -> int:
        """Return the cost of a straight or diagonal jump over floor from `node` to `other`."""
        down, right = self.get_displacement(node, other)
        return max(abs(down), abs(right)) * (DIAGONAL_COST if down and right else self.unit)
