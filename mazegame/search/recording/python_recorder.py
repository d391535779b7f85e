"""Run a search in the Python interpreter, one slice at a time."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice, repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mazegame.search.algorithm import Container, Convention, TableKind, VisitGenerator
from mazegame.search.containers import Queue
from mazegame.search.depth_limit import DepthLimitedProblem
from mazegame.search.problem import Outcome, SearchProblem
from mazegame.search.recording.containers import (
    FrontierContainer,
    FrontierLog,
    RecordingPriorityQueue,
    RecordingStack,
    StateOrderedQueue,
    create_fast_container,
    create_recording_container,
)
from mazegame.search.recording.log import SearchLog
from mazegame.search.tiles.tile_graph import TileProblem
from mazegame.search.tree_space import TreeProblem, TreeSpace
from mazegame.util.int_arrays import IntArray, pack_integers
from mazegame.util.jobs import Job, Task, run_in_thread

LARGE_NODE_COUNT = 500 * 500  # from this node count, the problem is built on a worker thread
RESTORE_CHUNK_SIZE = 20_000  # entries restored in about a millisecond
HEAP_RESTORE_CHUNK_SIZE = 600


class StartedSearch(NamedTuple):
    visits: VisitGenerator
    graph: SearchProblem
    container: FrontierContainer


def _create_container(log: SearchLog) -> FrontierContainer:
    kind = log.algorithm.container
    ties = log.space.rules.ties
    if not log.has_frontier_log:
        return create_fast_container(kind, ties)
    frontier_log = FrontierLog(*(array.data for array in log.frontier_log))
    if kind is Container.PRIORITY_QUEUE and ties == "name" and isinstance(log.space, TreeSpace):
        return StateOrderedQueue(frontier_log, log.space.states.data)
    return create_recording_container(kind, ties, frontier_log)


def _stop_at_node_limit(visits: VisitGenerator, tree: TreeProblem) -> VisitGenerator:
    for node in visits:
        yield node
        if tree.is_full and not tree.is_goal(node):
            break
    return False


def start_search(log: SearchLog) -> StartedSearch:
    graph = unlimited = log.space.create_problem(log.weight)
    if (depth_limit := log.algorithm.get_depth_limit(log.space.rules)) is not None:
        graph = DepthLimitedProblem(unlimited, depth_limit)
    if log.algorithm.supports_convention(Convention.HEURISTIC):
        graph.estimate(graph.start)  # the first call may compute the whole table
    container = _create_container(log)
    tables = [table.data for table in log.build_table_arguments()]
    arguments = log.algorithm.build_arguments(graph, container, tables, log.space.rules)
    visits = log.algorithm.function(*arguments)
    if isinstance(unlimited, TreeProblem):
        visits = _stop_at_node_limit(visits, unlimited)
    return StartedSearch(visits, graph, container)


def _start_search_job(log: SearchLog) -> Job[StartedSearch]:
    started = (
        start_search(log)
        if log.space.state_space.size < LARGE_NODE_COUNT
        else (yield from run_in_thread(partial(start_search, log)))
    )
    if log.step_count:
        yield from _resume_search(log, started)
    return started


def _resume_search(log: SearchLog, started: StartedSearch) -> Job[None]:
    """Restore the frontier of `started` from `log`.

    The generator runs to its first yield, and the start's exits are cleared so that it pushes
    nothing and continues at the loop head.
    """
    visits, graph, container = started
    assert isinstance(graph, TileProblem)
    if TableKind.VISITED in log.algorithm.tables:
        log.get_table(TableKind.VISITED)[graph.start] = False
    next(visits)
    graph.exits[graph.start] = 0
    if isinstance(container, RecordingStack):
        container.new_nodes.clear()  # the start is already in the log
    chunk_size = (
        HEAP_RESTORE_CHUNK_SIZE
        if isinstance(container, RecordingPriorityQueue)
        else RESTORE_CHUNK_SIZE
    )
    for first in range(0, len(log.resume_entries), chunk_size):
        entries = log.resume_entries[first : first + chunk_size]
        nodes = log.frontier_log.nodes[entries]
        if isinstance(container, RecordingPriorityQueue):
            container.restore_entries(entries.tolist(), log.compute_heuristics(nodes).tolist())
        elif isinstance(container, RecordingStack):
            container.fromlist(nodes.tolist())
        else:
            container.extend(nodes.tolist())
        yield 0.0
    if isinstance(container, RecordingPriorityQueue):
        container.pops = int(log.pop_counts[log.step_count])
        container.reset_sequence(container.pops + len(container))


def _collect_columns(columns: list[Iterator[int]]) -> IntArray:
    """Advance `columns` in lockstep until the first ends, and return one array row for each."""
    values: list[int] = []
    deque(map(values.extend, zip(*columns, strict=False)), maxlen=0)
    return pack_integers(values, len(values)).reshape(-1, len(columns)).T


class InterpretedRecorder:
    def __init__(self, log: SearchLog) -> None:
        self._log = log
        self._start_task = Task(_start_search_job(log))
        self._visit_count = log.step_count  # visits that are in the log
        self._push_count = log.resume_push_count  # entries of a queue or a stack in the log

    def record_steps(self, step_budget: int, blocking: bool) -> None:
        log = self._log
        if not (started := self._poll_start(blocking)):
            return
        first = self._visit_count
        # A step is complete only when the next starts, so the first slice runs one more.
        requested_count = min(
            step_budget if first > log.step_count else step_budget + 1, log.max_steps + 1 - first
        )
        if log.records_frontier:
            self._record_with_frontier(islice(started.visits, requested_count), started.container)
        else:
            nodes = np.fromiter(islice(started.visits, requested_count), np.int32)
            self._visit_count += len(nodes)
            log.visits[first : self._visit_count] = nodes
        if self._visit_count - first < requested_count:
            self._record_outcome(started)
        elif self._visit_count > log.max_steps:
            log.set_outcome(log.max_steps, Outcome.GAVE_UP)
        else:
            log.step_count = self._visit_count - 1

    def stop(self) -> None:
        """Do nothing: this recorder writes only during `record_steps`."""

    def _poll_start(self, blocking: bool) -> StartedSearch | None:
        is_quick = blocking or self._log.space.state_space.size < LARGE_NODE_COUNT
        is_ready = self._start_task.run_until(np.inf if is_quick else 0, at_least_once=True)
        return self._start_task.result if is_ready else None

    def _record_outcome(self, started: StartedSearch) -> None:
        log = self._log
        graph = started.graph
        if log.records_frontier and log.algorithm.container:
            pops = self._count_pops(started.container)
            log.pop_counts[self._visit_count] = pops
            log.push_counts[self._visit_count] = pops + len(started.container)
        # A search that returns without an outcome has not proved that there is no path.
        log.set_outcome(
            self._visit_count, graph.outcome or Outcome.GAVE_UP, graph.last_node, graph.meeting_node
        )

    def _count_pops(self, container: FrontierContainer) -> int:
        if isinstance(container, RecordingStack):
            return self._push_count - len(container)
        if isinstance(container, RecordingPriorityQueue):
            return container.pops
        return self._visit_count  # each pop was a visit

    def _record_with_frontier(self, visits: Iterator[int], container: FrontierContainer) -> None:
        """Record `visits` with the size and pop count of `container` at each.

        Built-in iterators do the sampling, because a Python loop would double the search time.
        """
        log = self._log
        first = self._visit_count
        columns = [visits, map(len, repeat(container))]
        if isinstance(container, RecordingStack):
            nodes, sizes, pushed = _collect_columns(
                [*columns, map(len, repeat(container.new_nodes))]
            )
            popped = self._push_count + pushed - sizes
            self._log_pushes(container.new_nodes)
            container.new_nodes.clear()
        elif isinstance(container, RecordingPriorityQueue):
            pop_counts = map(attrgetter("pops"), repeat(container))
            nodes, sizes, popped = _collect_columns([*columns, pop_counts])
        else:
            nodes, sizes = _collect_columns(columns)
            popped = np.arange(first + 1, first + 1 + len(nodes))
        self._visit_count = visit_count = first + len(nodes)
        log.visits[first:visit_count] = nodes
        if log.algorithm.container:
            log.push_counts[first:visit_count] = sizes + popped
            log.pop_counts[first + 1 : visit_count + 1] = popped
        if isinstance(container, Queue):  # its log is the visits, followed by the queued nodes
            self._push_count = max(visit_count, self._push_count)
            new_count = visit_count + len(container) - self._push_count
            self._log_pushes(list(islice(reversed(container), new_count))[::-1])

    def _log_pushes(self, nodes: list[int]) -> None:
        first = self._push_count
        self._push_count += len(nodes)
        self._log.frontier_log.nodes[first : self._push_count] = pack_integers(nodes, len(nodes))
