"""The arrays recorded while a built-in search runs. Only `recording` and `jit` read them."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mazegame.search.algorithm import Algorithm, Container, TableKind
from mazegame.search.problem import Outcome
from mazegame.search.recording.containers import FrontierLog
from mazegame.search.space import SearchSpace
from mazegame.search.tree_space import MAX_TREE_STEPS, TreeSpace
from mazegame.util.int_arrays import IntArray, allocate_array, create_zero_array

STEP_LIMIT = 2_000_000  # for iterative and reopening searches
REOPENING_ENTRY_LIMIT = 16_000_000


def _get_step_limit(algorithm: Algorithm, space: SearchSpace, reopens: bool) -> int:
    """With an inconsistent heuristic, the step count can be exponential in the node count."""
    if isinstance(space, TreeSpace):
        return MAX_TREE_STEPS
    if algorithm.is_iterative:
        return STEP_LIMIT if reopens else min(STEP_LIMIT, space.size**2)
    if reopens:
        steps = max(10 * space.size, REOPENING_ENTRY_LIMIT // space.max_degree)
        return max(space.size, min(STEP_LIMIT, steps))
    if algorithm.container is Container.NONE:
        return 5 * space.size  # a tile from each side, after one walk straight across the map
    return space.size


class SearchLog:
    def __init__(
        self, algorithm: Algorithm, space: SearchSpace, records_frontier: bool, is_replayed: bool
    ) -> None:
        self.algorithm = algorithm
        self.space = space
        self.records_frontier = records_frontier
        # Without stale entries, the frontier size needs no frontier log.
        self.has_frontier_log = is_replayed or (records_frontier and algorithm.has_stale_entries)
        self.has_frontier_log |= isinstance(space, TreeSpace) and bool(algorithm.key)
        self.weight = algorithm.get_weight(space.rules)
        self.tolerates_inconsistency = algorithm.should_reopen(
            space.rules
        ) or algorithm.should_reparent(space.rules)
        # If True, a visited node's parent and g can change during this search.
        self.reopens = self.tolerates_inconsistency and space.can_improve_visited_nodes(self.weight)
        self.unit = space.get_cost_scale(self.weight)
        self.max_steps = _get_step_limit(algorithm, space, self.reopens)
        self.step_count = 0  # completed steps only
        self.outcome = Outcome.RUNNING
        self.last_node = 0
        self.meeting_node = 0
        self.visits = allocate_array(max(self.max_steps, space.size) + 2)  # also a queue's log
        # Cumulative push and pop counts after each step, if `records_frontier`.
        self.push_counts = create_zero_array(self.max_steps + 2 if records_frontier else 1)
        self.pop_counts = create_zero_array(len(self.push_counts))
        self.tables = [
            np.zeros(space.size, self._get_table_dtype(kind)) for kind in algorithm.tables
        ]
        self.frontier_log = self._allocate_frontier_log()
        self.resume_entries = create_zero_array(0)  # the frontier to resume from, oldest first

    def _get_table_dtype(self, kind: TableKind) -> DTypeLike:
        if kind in (TableKind.VISITED, TableKind.SIDES):
            return np.uint8
        is_wide = self.unit > 1 or isinstance(self.space, TreeSpace)  # a path may repeat edges
        return np.int64 if kind is TableKind.COSTS and is_wide else np.int32

    def _allocate_frontier_log(self) -> FrontierLog:
        no_keys = np.zeros(0, np.int64)
        if self.algorithm.container in (Container.QUEUE, Container.NONE):
            return FrontierLog(self.visits, no_keys, create_zero_array(0))
        # No search pushes a node twice along one link, in either direction, in one round.
        entries = self.space.max_edge_count + 16
        if self.algorithm.is_iterative:
            entries += self.max_steps
        elif self.reopens:
            entries += self.max_steps * self.space.max_degree
        if self.algorithm.container is Container.STACK:
            return FrontierLog(allocate_array(entries), no_keys, create_zero_array(0))
        return FrontierLog(
            allocate_array(entries), np.empty(entries, np.int64), allocate_array(entries)
        )

    @property
    def resume_push_count(self) -> int:
        """The number of entries already logged when a recorder starts at `step_count`."""
        return int(self.push_counts[self.step_count]) if self.step_count else 0

    def get_table(self, kind: TableKind) -> NDArray[Any]:
        return self.tables[self.algorithm.tables.index(kind)]

    def compute_heuristics(self, nodes: IntArray) -> NDArray[Any]:
        """Return the h that is pushed with each of `nodes`, or zeros unless the key is f."""
        if self.algorithm.key != "f":
            return np.zeros(len(nodes), np.int64)
        return self.space.compute_heuristics(nodes, self.weight)

    def build_table_arguments(self) -> list[NDArray[Any]]:
        return [*self.tables, *(prepare(self.space) for prepare in self.algorithm.table_builders)]

    def set_outcome(
        self, steps: int, outcome: Outcome, last_node: int = 0, meeting_node: int = 0
    ) -> None:
        self.step_count = steps
        self.last_node = last_node
        self.meeting_node = meeting_node
        self.outcome = outcome


class Recorder(Protocol):
    def record_steps(self, step_budget: int, blocking: bool) -> None:
        """Log about `step_budget` more steps. Unless `blocking`, return within about 1 ms."""

    def stop(self) -> None:
        """Stop writing to the log, so that it can be rewound."""
