"""The trace of a built-in search, with random access to every step.

The step of each event is recorded, so the board, frontier and search tree can be reconstructed for
any step without rerunning the search.
"""

from __future__ import annotations

from copy import copy
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazegame.registry import LazyModule
from mazegame.search.algorithm import Algorithm, Container, TableKind
from mazegame.search.explanation import Commentary, FrontierCounts
from mazegame.search.problem import Outcome
from mazegame.search.recording import rewinding
from mazegame.search.recording.frontier_history import FrontierIndex
from mazegame.search.recording.log import SearchLog
from mazegame.search.recording.parent_paths import PathCache, compute_depths
from mazegame.search.recording.search_run import SearchRun
from mazegame.search.recording.visit_times import RoundVisitTimeIndex, VisitTimeIndex
from mazegame.search.space import NodeFormatter, SearchSpace
from mazegame.search.tiles.tile_space import TileSpace
from mazegame.search.trace import Resumable, Trace, VisitTimes
from mazegame.search.trace_protocols import CostValues, FrontierEntry, SearchTree
from mazegame.util import jit
from mazegame.util.int_arrays import IntArray, create_zero_array
from mazegame.util.jobs import Job, Task

if TYPE_CHECKING:
    from mazegame.search.explain import builtin, narration
else:
    builtin = LazyModule("mazegame.search.explain.builtin")
    narration = LazyModule("mazegame.search.explain.narration")


def _rewind_log(log: SearchLog, visit_times: VisitTimes, frontier: FrontierIndex) -> Job[None]:
    yield from rewinding.clear_later_nodes(log, visit_times)
    log.resume_entries = yield from frontier.discard_later_pops()
    if log.algorithm.has_stale_entries:
        yield from rewinding.restore_frontier_parents(log, visit_times, log.resume_entries)


class SearchTrace(SearchRun, Trace, SearchTree, CostValues, Resumable):
    is_replayed = True
    caveat = ""
    is_incomplete = False

    def __init__(self, algorithm: Algorithm, space: SearchSpace) -> None:
        super().__init__(algorithm, space, records_frontier=True)
        self.summary = algorithm.format_summary(space.noun)
        self.prose_name = algorithm.prose_name or algorithm.label
        self.container = algorithm.container
        self.key = algorithm.key
        self.is_iterative = algorithm.is_iterative
        self.depth_limit = algorithm.get_depth_limit(space.rules)
        self.has_recursive_form = algorithm.recursive is not None
        self.sides = self._log.get_table(TableKind.SIDES) if algorithm.is_bidirectional else None
        self.depth = create_zero_array(space.size)
        self._visit_times = (
            RoundVisitTimeIndex(self._log) if algorithm.is_iterative else VisitTimeIndex(self._log)
        )
        self._frontier = FrontierIndex(self._log)
        self._path_caches: dict[str, PathCache] = {}
        self._rewind_task: Task[None] | None = None

    @property
    def tree(self) -> SearchTree:
        return self

    @property
    def cost_values(self) -> CostValues | None:
        return self if self.key else None

    @property
    def resumable(self) -> Resumable | None:
        has_limit = self.depth_limit is not None
        return self if self.algorithm.can_resume and not (self._log.reopens or has_limit) else None

    def resume_after_edit(self, space: SearchSpace) -> SearchTrace | None:
        old = self.space
        if not (self.resumable and isinstance(old, TileSpace) and isinstance(space, TileSpace)):
            return None
        if (changed := rewinding.find_changed_tiles(old, space)) is None:
            return None
        steps = min(
            self.step_count,
            rewinding.count_unaffected_steps(
                old, changed, self.get_visit_times(0), self.step_count
            ),
        )
        if not steps:
            return None
        if self._recorder:
            self._recorder.stop()
        space.heuristic_tables = old.heuristic_tables
        search = copy(self)
        search.space = space
        search._log = copy(self._log)
        search._log.space = space
        if steps < self.step_count or self.outcome is Outcome.RUNNING:
            search._rewind_to_step(steps)
        return search

    def _rewind_to_step(self, steps: int) -> None:
        log = self._log
        log.set_outcome(steps, Outcome.RUNNING)
        self.step_count = steps
        self.outcome = Outcome.RUNNING
        self.is_done = False
        self.path = create_zero_array(0)
        for cached_name in ("cost", "distinct_node_count", "peak_frontier"):
            vars(self).pop(cached_name, None)
        self._path_task = None
        self._recorder = None
        self._path_caches = {}
        self._visit_times.rewind(log)
        self._frontier.rewind(log, self.get_frontier_counts(steps))
        self._rewind_task = Task(_rewind_log(log, self.get_visit_times(steps), self._frontier))

    def _advance_search(self, work: int, blocking: bool) -> None:
        if not self._rewind_task:
            super()._advance_search(work, blocking)
        elif self._rewind_task.run_until(inf if blocking else 0, at_least_once=True):
            self._rewind_task = None
            self._create_recorder(compiled=self.is_compiled)

    def _sync_with_log(self, work: int) -> None:
        first = self.step_count
        last = min(self._log.step_count, first + work)
        if first < last:
            self._visit_times.index_steps(first, last)
            loop = jit.select_implementation(compute_depths, self.is_compiled)
            loop(self.visits[first:last].data, self.parent.data, self.depth.data)
            self.step_count = last
            self._frontier.index_until(last, self.get_frontier_counts(last))

    def get_visit_times(self, step: int) -> VisitTimes:
        return self._visit_times.get_visit_times(step)

    def create_commentary(self, names: NodeFormatter, as_recursion: bool = False) -> Commentary:
        return builtin.BuiltinCommentary(
            self, self.algorithm, self._get_step_details, names, as_recursion
        )

    @property
    def failure_message(self) -> str:
        if self.unsupported_reason:
            return "Cannot search this maze"
        if self.is_cut_off:
            return f"Cut off at depth {self.depth_limit:,}"
        return self.abort_reason.capitalize() if self.is_aborted else "No path"

    def get_round_steps(self, step: int) -> range:
        """Return the steps of the round that contains `step`, from the step before it starts."""
        return self._visit_times.get_round_steps(step)

    # The container

    @property
    def pushed_nodes(self) -> IntArray:
        """The node of each entry, by entry number."""
        nodes: IntArray = self._log.frontier_log.nodes
        return nodes

    def get_frontier_counts(self, step: int) -> FrontierCounts:
        if not self.step_count:
            return FrontierCounts(0, 0)
        return FrontierCounts(int(self._log.push_counts[step]), int(self._log.pop_counts[step]))

    def get_entries(
        self, step: int, limit: int, counts: FrontierCounts | None = None
    ) -> list[FrontierEntry]:
        numbers = self._frontier.get_entries_in_pop_order(
            counts or self.get_frontier_counts(step), limit, self._compute_heuristics
        )
        nodes = self._log.frontier_log.nodes[numbers]
        entries = []
        ahead = set()
        for number, node in zip(numbers.tolist(), nodes.tolist(), strict=True):
            is_expanded = self.is_visited(node, step) and not self.can_revisit
            entries.append(
                FrontierEntry(
                    number, node, self._get_entry_key(number), is_expanded or node in ahead
                )
            )
            ahead.add(node)
        return entries

    def _get_entry_key(self, entry: int) -> float | None:
        keys = self._log.frontier_log.keys
        return keys[entry] / self._log.unit if len(keys) else None

    def _get_pushed_range(self, step: int) -> range:
        """Return the range of entry numbers that `step` pushed."""
        first = self.get_frontier_counts(step - 1).pushes if step else 0
        if self.is_iterative and step > 1 and self.get_current_node(step) == self.space.start:
            first += 1  # the start itself, which begins a round
        return range(first, self.get_frontier_counts(step).pushes)

    def get_pushed_entries(self, step: int) -> list[FrontierEntry]:
        nodes = self._log.frontier_log.nodes
        return [
            FrontierEntry(at, int(nodes[at]), self._get_entry_key(at), False)
            for at in self._get_pushed_range(step)
        ]

    def get_frontier_size(self, step: int) -> int:
        if not (self.step_count and self.algorithm.has_stale_entries):
            return self.get_frontier_counts(step).size
        return (
            self.get_frontier_counts(step).pushes - self._visit_times.get_repush_count(step) - step
        )

    def get_container_nodes(self, step: int, limit: int) -> IntArray:
        """Return the nodes of up to `limit` entries after `step`, including stale ones."""
        return self.pushed_nodes.take(
            self._frontier.get_entries(self.get_frontier_counts(step), limit)
        )

    def get_frontier_nodes(self, step: int, limit: int) -> IntArray:
        nodes = self.get_container_nodes(step, limit)
        _, visited, since = self.get_visit_times(step)
        return nodes[(visited[nodes] <= since) | (visited[nodes] > step)]

    def _find_newest_entry(self, node: int, step: int) -> int:
        """Return the number of the newest entry for the frontier `node` after `step`."""
        nodes = self._log.frontier_log.nodes
        if self.algorithm.has_jumps:  # any node may have added it
            now = self.get_frontier_counts(step)
            entries = self._frontier.get_entries(now, now.size)
            return int(entries[nodes[entries] == node].max(initial=0))
        visited = self.get_visit_times(step).visited
        steps = (
            visited[neighbour]
            for neighbour in self.space.get_adjacent_nodes(node)
            if self.is_visited(neighbour, step)
        )
        return max(
            (e for at in steps for e in self._get_pushed_range(at) if nodes[e] == node), default=0
        )

    # The tree

    def get_parent_at(self, node: int, step: int) -> int:
        may_change = self.algorithm.has_stale_entries and not self.is_visited(node, step)
        if self.is_root(node) or not may_change:
            return super().get_parent_at(node, step)
        entry = np.int32(self._find_newest_entry(node, step))  # an int would copy the counts
        return self.get_current_node(
            int(np.searchsorted(self._log.push_counts[: step + 1], entry, "right"))
        )

    def _find_entry_parents(self, entries: IntArray | NDArray[np.intp], step: int) -> IntArray:
        """Return the node whose expansion pushed each of `entries`, or 0 for a root."""
        steps = np.searchsorted(self._log.push_counts[: step + 1], entries, "right")
        return np.where(steps > 0, self.visits[np.maximum(steps - 1, 0)], 0).astype(np.int32)

    def get_parents_at(self, step: int) -> IntArray:
        if not self.algorithm.has_stale_entries:
            return self.parent
        return self._find_newest_parents(step)

    def _find_newest_parents(self, step: int) -> IntArray:
        """Return, for each node, the node that pushed its newest entry up to `step`."""
        nodes = self._log.frontier_log.nodes[: self.get_frontier_counts(step).pushes]
        newest = create_zero_array(self.space.size)
        np.maximum.at(newest, nodes, np.arange(len(nodes), dtype=np.int32))
        return self._find_entry_parents(newest, step)

    def get_cost_history(self, node: int, step: int) -> list[float]:
        if self.key not in ("g", "f") or self.container is not Container.PRIORITY_QUEUE:
            return []
        pushes = self.get_frontier_counts(step).pushes
        keys = self._log.frontier_log.keys[:pushes][self._log.frontier_log.nodes[:pushes] == node]
        h = self._compute_heuristics(np.array([node]))[0] if self.key == "f" else 0
        costs: list[float] = ((keys - h) / self._log.unit).tolist()
        return costs

    def get_children(self, node: int, step: int) -> list[int]:
        if not self.is_visited(node, step):
            return []
        visited = self.get_visit_times(step).visited
        if self.container:
            nodes = [entry.node for entry in self.get_pushed_entries(visited[node])]
        else:
            nodes = self.space.get_adjacent_nodes(node)
        nodes = [
            n for n in nodes if self.is_reached(n, step) and self.get_parent_at(n, step) == node
        ]
        if self.container is Container.STACK:
            nodes.reverse()
        return sorted(nodes, key=lambda n: visited[n] if self.is_visited(n, step) else inf)

    def get_path_at(self, step: int) -> IntArray:
        return self.get_path_to(self.get_current_node(step))

    def get_path_to(self, node: int, cache_key: str = "current") -> IntArray:
        if cache_key not in self._path_caches:
            self._path_caches[cache_key] = PathCache(self.parent, self.depth, self.is_compiled)
        return self._path_caches[cache_key].get_path_to(node, 4 * self.slice_steps)

    def interpolate_path(self, path: IntArray) -> IntArray:
        return self.space.interpolate_path(path) if self.algorithm.has_jumps else path

    # Keys

    def _compute_heuristics(self, nodes: IntArray) -> NDArray[Any]:
        return self.space.compute_heuristics(nodes, self._log.weight)

    def _get_path_cost(self, node: int, step: int, h: int) -> int:
        """Return the g of `node` after `step`, in the graph's units."""
        if (self.is_visited(node, step) and not self._log.reopens) or self.is_iterative:
            return int(self.costs[node])
        return int(self._log.frontier_log.keys[self._find_newest_entry(node, step)]) - h

    def _get_entry_costs(self, entries: slice) -> NDArray[Any]:
        """Return the g with which each of a stack's `entries` was pushed."""
        return np.asarray(self.costs[self._log.frontier_log.nodes[entries]])

    def get_cost_values(self, node: int, step: int) -> dict[str, float]:
        if not (self.key and self.step_count):
            return {}
        unit = self._log.unit
        h = 0 if self.key == "g" else int(self._compute_heuristics(np.array([node]))[0])
        if self.key == "h":
            return {"h": h / unit}
        g = self._get_path_cost(node, step, h)
        if self.key == "g":
            return {"g": g / unit}
        weighted_h = "h" if self._log.weight == 1 else f"{self._log.weight:g}h"
        return {"g": g / unit, weighted_h: h / unit, "f": (g + h) / unit}

    def get_visited_cost_values(self, nodes: IntArray, step: int) -> list[list[float]]:
        if not (self.key and len(nodes)):
            return [[] for _ in nodes]
        if self.key == "g":
            columns = [self.costs[nodes]]
        elif self.key == "h":
            columns = [self._compute_heuristics(nodes)]
        else:
            columns = [self.costs[nodes], self._compute_heuristics(nodes)]
            columns.append(columns[0] + columns[1])
        values: list[list[float]] = (np.stack(columns, axis=1) / self._log.unit).tolist()
        return values

    # Step details for the narration

    def _get_step_details(self, step: int) -> narration.StepDetails:
        is_found = self.get_outcome_at(step) is Outcome.FOUND
        return narration.StepDetails(
            stale_pop_count=self._count_stale_pops(step),
            goal=self._log.last_node if is_found else 0,
            meeting_node=self._log.meeting_node if is_found else 0,
            limit=self.get_new_round_limit(step),
            repeats_last_round=self._is_repeat_of_last_round(step),
        )

    def _count_stale_pops(self, step: int) -> int:
        """Return the number of stale entries that `step` popped before its node."""
        if not self.algorithm.has_stale_entries:
            return 0
        counts = map(self.get_frontier_counts, (step - 1, step))
        popped = self._log.frontier_log.nodes[self._frontier.get_popped_entries(*counts)]
        return int((popped == self.get_current_node(step)).argmax())

    def get_new_round_limit(self, step: int) -> float | None:
        """Return the depth or f limit of the round that `step` starts, or None.

        An f limit is the highest f in the round, so it is known only after the round ends.
        """
        if not (self.is_iterative and self.get_current_node(step) == self.space.start):
            return None
        if not self.key:
            return self._visit_times.get_round_index(step)
        steps = self._visit_times.get_round_steps(step)
        if steps.stop == self.step_count and self.outcome in (Outcome.RUNNING, Outcome.GAVE_UP):
            return None
        entries = slice(
            self.get_frontier_counts(steps.start).pushes,
            self.get_frontier_counts(steps.stop).pushes,
        )
        nodes = np.append(self._log.frontier_log.nodes[entries], self.space.start)
        costs = np.append(self._get_entry_costs(entries), 0)
        return float((costs + self._compute_heuristics(nodes)).max()) / self._log.unit

    def _is_repeat_of_last_round(self, step: int) -> bool:
        """Return True if the last node that `step` pushed was visited in the previous round."""
        if not (self.is_iterative and (added := self.get_pushed_entries(step))):
            return False
        since = self.get_visit_times(step).round_start
        return added[-1].node in self.visits[self._visit_times.get_round_steps(since).start : since]
