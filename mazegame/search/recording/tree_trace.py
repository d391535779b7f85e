"""The trace of a tree search, projected from the nodes of its tree onto the states of the board."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from mazegame.search.explanation import Commentary, FrontierCounts
from mazegame.search.recording.graph_trace import SearchTrace
from mazegame.search.space import NodeFormatter
from mazegame.search.trace import Trace, VisitTimes
from mazegame.search.trace_protocols import CostValues, FrontierEntry, SearchTree
from mazegame.search.tree_space import ROOT, TreeNodeFormatter, TreeSpace
from mazegame.util.int_arrays import IntArray, allocate_array, create_zero_array


class BestNode(NamedTuple):
    """A node that became the cheapest, or else the first, of its state in a round."""

    entry: int
    node: int
    cost: int


class TreeSearchTrace(Trace, SearchTree, CostValues):
    """Every `node` argument and result here is a state.

    A state may have many tree nodes. Its parent and costs at a step are those of the node being
    visited, or else of its best node so far. `parent` and `depth` are those of its first visit.
    """

    can_revisit = True
    caveat = ""
    is_incomplete = False
    resumable = None

    def __init__(self, nodes: SearchTrace, tree_space: TreeSpace) -> None:
        super().__init__(tree_space.state_space)
        self._nodes = nodes
        self._tree_space = tree_space
        self.algorithm = nodes.algorithm
        self.label = nodes.label
        self.title = nodes.title
        self.summary = nodes.summary
        self.prose_name = nodes.prose_name
        self.container = nodes.container
        self.key = nodes.key
        self.is_iterative = nodes.is_iterative
        self.depth_limit = nodes.depth_limit
        self.has_recursive_form = nodes.has_recursive_form
        self.optimality = nodes.optimality
        self.optimality_warning = nodes.optimality_warning
        self.max_steps = nodes.max_steps
        self.slice_steps = nodes.slice_steps // 2
        self.visits = allocate_array(self.max_steps)
        self.parent = create_zero_array(self.space.size)
        self.depth = create_zero_array(self.space.size)
        self._best_nodes: dict[int, list[BestNode]] = {}  # by state, in push order
        self._push_count = 0  # entries that `_best_nodes` covers
        self._round_entry = 0  # the root's entry in the latest round
        self._cached_times: tuple[range, VisitTimes] | None = None

    @property
    def node_trace(self) -> SearchTrace:
        return self._nodes

    @property
    def tree(self) -> SearchTree:
        return self

    @property
    def cost_values(self) -> CostValues | None:
        return self if self.key else None

    @property
    def abort_reason(self) -> str:
        return self._nodes.abort_reason

    @property
    def failure_message(self) -> str:
        return self._nodes.failure_message

    @property
    def peak_frontier(self) -> int:
        return self._nodes.peak_frontier

    def create_commentary(self, names: NodeFormatter, as_recursion: bool = False) -> Commentary:
        node_names = TreeNodeFormatter(self._tree_space, names)
        return self._nodes.create_commentary(node_names, as_recursion)

    # Running

    def advance(self, step_budget: int, blocking: bool = False) -> None:
        nodes = self._nodes
        nodes.advance(step_budget, blocking)
        self._index_visits(slice(self.step_count, nodes.step_count))
        self._index_pushes(nodes.get_frontier_counts(nodes.step_count).pushes)
        self.step_count = nodes.step_count
        self.outcome = nodes.outcome
        self.path = self._tree_space.get_states(nodes.path)
        self.is_done = nodes.is_done

    def _index_visits(self, steps: slice) -> None:
        tree = self._tree_space
        nodes = self._nodes.visits[steps]
        self.visits[steps] = tree.states[nodes]
        states, first_indices = np.unique(self.visits[steps], return_index=True)
        nodes = nodes[first_indices[self.parent[states] == 0]]
        self.parent[tree.states[nodes]] = tree.states[np.maximum(tree.parents[nodes], ROOT)]
        self.depth[tree.states[nodes]] = tree.depths[nodes]

    def _index_pushes(self, push_count: int) -> None:
        nodes = self._nodes.pushed_nodes[self._push_count : push_count]
        costs = self._nodes.costs[nodes] if self.key in ("g", "f") else np.zeros_like(nodes)
        states = self._tree_space.states[nodes]
        rows = zip(nodes.tolist(), states.tolist(), costs.tolist(), strict=True)
        for entry, (node, state, cost) in enumerate(rows, self._push_count):
            if node == ROOT:
                self._round_entry = entry
            history = self._best_nodes.setdefault(state, [])
            if not history or history[-1].entry < self._round_entry or cost < history[-1].cost:
                history.append(BestNode(entry, node, cost))
        self._push_count = push_count

    def get_visit_times(self, step: int) -> VisitTimes:
        steps = self._nodes.get_round_steps(step)
        if not self._cached_times or self._cached_times[0] != steps:
            self._cached_times = steps, self._compute_visit_times(steps)
        return self._cached_times[1]

    def _compute_visit_times(self, steps: range) -> VisitTimes:
        """Return the first steps at which each state is reached and visited in a round."""
        node_times = self._nodes.get_visit_times(steps.stop)
        first, last = (self.get_frontier_counts(step).pushes for step in (steps.start, steps.stop))
        pushed = self._nodes.pushed_nodes[first:last]
        reached = self._find_earliest_steps(pushed, node_times.reached)
        reached[self.space.start] = steps.start + 1
        visits = self._nodes.visits[steps.start : steps.stop]
        visited = self._find_earliest_steps(visits, node_times.visited)
        return VisitTimes(reached, visited, steps.start)

    def _find_earliest_steps(self, nodes: IntArray, node_steps: IntArray) -> IntArray:
        earliest = create_zero_array(self.space.size)
        states = self._tree_space.states[nodes]
        earliest[states] = steps = node_steps[nodes]
        np.minimum.at(earliest, states, steps)
        return earliest

    # The container

    def _project_entries(self, entries: list[FrontierEntry]) -> list[FrontierEntry]:
        return [entry._replace(node=self._tree_space.get_state(entry.node)) for entry in entries]

    def get_frontier_counts(self, step: int) -> FrontierCounts:
        return self._nodes.get_frontier_counts(step)

    def get_entries(
        self, step: int, limit: int, counts: FrontierCounts | None = None
    ) -> list[FrontierEntry]:
        return self._project_entries(self._nodes.get_entries(step, limit, counts))

    def get_pushed_entries(self, step: int) -> list[FrontierEntry]:
        return self._project_entries(self._nodes.get_pushed_entries(step))

    def get_frontier_size(self, step: int) -> int:
        return self.get_frontier_counts(step).size

    def get_frontier_nodes(self, step: int, limit: int) -> IntArray:
        nodes = self._nodes.get_container_nodes(step, self.get_frontier_size(step))
        states = self._tree_space.states.take(nodes)
        states.sort()  # `np.unique` hashes, which is several times slower
        return states[np.diff(states, prepend=0) > 0][:limit]

    # Parents and paths

    def _get_round_entries(self, step: int) -> range:
        """Return the numbers of the entries pushed in the round of `step`, up to `step`."""
        round_start = self._nodes.get_round_steps(step).start
        first_entry = self.get_frontier_counts(round_start).pushes if round_start else 0
        return range(first_entry, self.get_frontier_counts(step).pushes)

    def _list_best_nodes(self, state: int, entries: range) -> list[BestNode]:
        """Return the successive best nodes of `state` among `entries`."""
        history = self._best_nodes.get(state, [])
        first = bisect_left(history, (entries.start,))
        return history[first : bisect_left(history, (entries.stop,))]

    def _find_tree_node(self, state: int, step: int) -> int:
        if state == self.get_current_node(step):
            return self._nodes.get_current_node(step)
        history = self._list_best_nodes(state, self._get_round_entries(step))
        return history[-1].node if history else ROOT

    def get_parent_at(self, node: int, step: int) -> int:
        tree = self._tree_space
        return tree.get_state(tree.parents[self._find_tree_node(node, step)])

    def get_depth_at(self, node: int, step: int) -> int:
        return int(self._tree_space.depths[self._find_tree_node(node, step)])

    def get_parents_at(self, step: int) -> IntArray:
        """Return the parent of each state's best node, so that the result has no cycle."""
        tree = self._tree_space
        parents = create_zero_array(self.space.size)
        entries = self._get_round_entries(step)
        for state in self._best_nodes:
            if history := self._list_best_nodes(state, entries):
                parents[state] = tree.states[tree.parents[history[-1].node]]
        return parents

    def get_children(self, node: int, step: int) -> list[int]:
        children = self._nodes.get_children(self._find_tree_node(node, step), step)
        return list(map(self._tree_space.get_state, children))

    def get_path_at(self, step: int) -> IntArray:
        return self._tree_space.get_states(self._nodes.get_path_at(step))

    def get_path_to(self, node: int, cache_key: str = "current") -> IntArray:
        path = [node]
        while not self.is_root(path[-1]):
            path.append(int(self.parent[path[-1]]))
        return np.array(path[::-1], np.int32)

    def interpolate_path(self, path: IntArray) -> IntArray:
        return path

    # Keys

    def get_cost_values(self, node: int, step: int) -> dict[str, float]:
        return self._nodes.get_cost_values(self._find_tree_node(node, step), step)

    def get_visited_cost_values(self, nodes: IntArray, step: int) -> list[list[float]]:
        tree_nodes = np.array([self._find_tree_node(n, step) for n in nodes.tolist()], np.int32)
        return self._nodes.get_visited_cost_values(tree_nodes, step)

    def get_cost_history(self, node: int, step: int) -> list[float]:
        if self.key not in ("g", "f"):
            return []
        unit = self.space.get_cost_scale(self.algorithm.get_weight(self.space.rules))
        history = self._list_best_nodes(node, self._get_round_entries(step))
        return [best.cost / unit for best in history]
