"""The tile map problem for numba: a named tuple of arrays with registered methods."""

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from mazegame.search.algorithm import Convention
from mazegame.search.problem import Outcome
from mazegame.search.recording.log import SearchLog
from mazegame.search.tiles.heuristics import DistanceMetric, apply_weight, compute_distance
from mazegame.search.tiles.tile_graph import TileProblem, build_move_table
from mazegame.search.tiles.tile_space import TileSpace
from mazegame.util import jit
from mazegame.util.int_arrays import IntArray
from mazegame.util.jit import assume_non_negative

FOUND = int(Outcome.FOUND)
NO_PATH = int(Outcome.NO_PATH)
GAVE_UP = int(Outcome.GAVE_UP)

# Indices into the first axis of the offset table, whose second axis is a tile's bitmask of moves.
FORWARD, REVERSED, BACKWARD = range(3)
MASK_COUNT = 256
ROW_LENGTH = 9  # the number of moves, and then up to eight offsets

_methods: dict[str, dict[type, Callable[..., Any]]] = {}


class CompiledProblem(NamedTuple):
    """The compiled counterpart of `TileProblem`."""

    start: int
    endpoints: Any
    only_goal: int  # or 0
    goal_mask: Any  # empty if there is only one goal
    tile_costs: Any
    width: int
    exits: Any
    entrances: Any
    offsets: Any  # see `_build_offset_table`
    straight_bits: int
    first_facing: int
    unit: int
    is_uniform: bool
    has_diagonals: bool
    measure: DistanceMetric
    estimates: Any
    ending: Any  # the outcome, the last node and the meeting node


@lru_cache(16)
def _build_offset_table(moves: tuple[int, ...]) -> IntArray:
    """Return the flattened table of the legal subset of `moves`, by direction and bitmask."""
    table = np.zeros((3, MASK_COUNT, ROW_LENGTH), np.int32)
    for mask, legal in enumerate(build_move_table(moves)):
        table[:, mask, 0] = len(legal)
        table[:, mask, 1 : 1 + len(legal)] = legal, legal[::-1], [-move for move in legal]
    return table.ravel()


def create_compiled_problem(log: SearchLog, ending: Any) -> CompiledProblem:
    """Create the compiled problem for `log`, with only the tables that its algorithm needs."""
    tile_map = log.space
    assert isinstance(tile_map, TileSpace)
    graph = tile_map.create_problem(log.weight)
    has_one_goal = len(tile_map.goals) == 1  # then computing h is faster than a lookup
    needs_table = log.algorithm.supports_convention(Convention.HEURISTIC) and not has_one_goal
    return CompiledProblem(
        graph.start,
        np.array(graph.endpoints),
        tile_map.goals[0] if has_one_goal else 0,
        np.zeros(0, bool) if has_one_goal else tile_map.compute_goal_mask(),
        tile_map.tile_costs,
        graph.width,
        np.asarray(graph.exits),
        np.asarray(graph.entrances if log.algorithm.is_bidirectional else graph.exits),
        _build_offset_table(tile_map.get_move_offsets(tile_map.moves)),
        graph.straight_bits,
        graph.first_facing,
        graph.unit,
        graph.is_uniform,
        graph.has_diagonals,
        graph.measure,
        np.asarray(graph.estimates) if needs_table else np.zeros(0, np.int64),
        ending,
    )


def register_methods(kind: type, methods: Iterable[Callable[..., Any]]) -> None:
    """Register `methods` with numba for the named tuple class `kind` only."""
    for method in methods:
        name = method.__name__
        if name not in _methods:
            overload_method(types.BaseNamedTuple, name, jit_options=jit.JITABLE_OPTIONS)(
                _create_dispatcher(method)
            )
        _methods.setdefault(name, {})[kind] = method


def _create_dispatcher(method: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(method)(lambda self, *_, **__: _methods[method.__name__].get(self.instance_class))


# A nested generator makes a compiled search up to twice as slow. Instead, the recorder rewrites
# each loop over neighbours as a loop over slots of the offset table.


def get_slots(self: CompiledProblem, direction: int, mask: int) -> Any:
    row = (direction * MASK_COUNT + types.int64(mask)) * ROW_LENGTH
    return range(row + 1, row + 1 + self.offsets[assume_non_negative(row)])


def get_neighbour_slots(self: Any, tile: int) -> Any:
    return self.get_slots(FORWARD, self.exits[tile])


def get_reversed_slots(self: Any, tile: int) -> Any:
    return self.get_slots(REVERSED, self.exits[tile])


def get_predecessor_slots(self: Any, tile: int) -> Any:
    return self.get_slots(BACKWARD, self.entrances[tile])


def get_neighbour(self: CompiledProblem, tile: int, slot: int) -> Any:
    return assume_non_negative(tile + self.offsets[assume_non_negative(slot)])


def can_move(self: Any, tile: int, move: int) -> bool:
    for slot in self.get_neighbour_slots(tile):
        if self.get_neighbour(tile, slot) == tile + move:
            return True
    return False


def is_goal(self: CompiledProblem, tile: int) -> Any:
    return tile == self.only_goal if self.only_goal else self.goal_mask[tile]


def estimate(self: CompiledProblem, tile: int) -> Any:
    if not self.only_goal:
        return self.estimates[tile]
    goal = types.uint32(self.only_goal)
    width = types.uint32(self.width)
    row = types.int64(types.uint32(tile) // width)
    goal_row = types.int64(goal // width)
    columns = abs(tile - goal - (row - goal_row) * self.width)
    rows = abs(row - goal_row)
    measure = self.measure
    if measure.diagonal_extra == 1 and measure.weight == 1:  # unweighted Manhattan: integers only
        return rows + columns
    return apply_weight(compute_distance(rows, columns, measure), measure)


def found(self: CompiledProblem, goal: int) -> bool:
    self.ending[0] = FOUND
    self.ending[1] = goal
    return True


def join_paths(self: Any, tile: int, other: int) -> Any:
    self.ending[2] = other
    return self.found(tile)


def no_path(self: CompiledProblem) -> bool:
    self.ending[0] = NO_PATH
    return False


def give_up(self: CompiledProblem) -> bool:
    self.ending[0] = GAVE_UP
    return False


SHARED_METHOD_NAMES = (
    "cost",
    "is_enclosed",
    "get_ahead",
    "get_displacement",
    "get_direction",
    "get_jump_cost",
)
register_methods(CompiledProblem, (getattr(TileProblem, name) for name in SHARED_METHOD_NAMES))
register_methods(
    CompiledProblem,
    (get_slots, get_neighbour_slots, get_reversed_slots, get_predecessor_slots, get_neighbour),
)
register_methods(
    CompiledProblem, (is_goal, estimate, can_move, found, join_paths, no_path, give_up)
)
