"""The search space and problem of a `Graph`. Node IDs follow alphabetical order of names."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mazegame.core.graph import DECIMAL_DIGITS, ArcTable, Graph
from mazegame.core.tile_map import Rules
from mazegame.search.graphs.heuristic_checks import HeuristicReport, check_heuristic
from mazegame.search.problem import SearchProblem
from mazegame.search.space import SearchSpace
from mazegame.util.int_arrays import IntArray

Cost = TypeVar("Cost", int, float)


class AdjacencyList(dict[int, dict[int, Cost]]):
    """The cost to each neighbour of a node ID. A row is built on first use."""

    def __init__(self, offsets: NDArray[np.intp], targets: IntArray, costs: NDArray[Any]) -> None:
        """The arcs of node n are those from `offsets[n]` up to `offsets[n + 1]`."""
        self._arrays: tuple[list[int], memoryview, Any] = offsets.tolist(), targets.data, costs.data

    def __missing__(self, node: int) -> dict[int, Any]:
        offsets, targets, costs = self._arrays
        span = slice(offsets[node], offsets[node + 1])
        self[node] = row = dict(zip(targets[span], costs[span]))  # noqa: B905 (a keyword is slow)
        return row


class GraphProblem(SearchProblem):
    def __init__(self, space: "GraphSpace", weight: float) -> None:
        super().__init__(space.start, space.goals)
        self._space = space
        self._weight = weight
        self._costs = AdjacencyList[int](space.offsets, space.targets, space.scale_costs(weight))
        self._goals = set(space.goals)

    def is_goal(self, node: int) -> bool:
        return node in self._goals

    def neighbours(self, node: int) -> Iterable[int]:
        return self._costs[node].keys()

    def neighbours_reversed(self, node: int) -> Iterable[int]:
        return reversed(self._costs[node])

    def get_predecessors(self, node: int) -> Iterable[int]:
        return self._space.predecessors[node]

    def cost(self, node: int, neighbour: int) -> int:
        return self._costs[node][neighbour]

    @cached_property
    def _heuristic_values(self) -> memoryview:
        return self._space.compute_heuristics(np.arange(self._space.size), self._weight).data

    def estimate(self, node: int) -> int:
        return self._heuristic_values[node]


def _order_arcs(arcs: ArcTable, is_by_name: bool) -> NDArray[np.int64]:
    """Return the indices of `arcs` by source and then in neighbour order, without self-loops."""
    keys = arcs.sources.astype(np.int64) * (len(arcs.nodes) + 1)
    if is_by_name:
        keys += arcs.targets
    # Sorting keys with the index packed into them is several times faster than a stable argsort.
    indexed_keys = keys << 32 | np.arange(len(arcs))
    return np.asarray(np.sort(indexed_keys[arcs.sources != arcs.targets]) & 0xFFFFFFFF)


class GraphSpace(SearchSpace):
    noun = "node"

    def __init__(self, graph: Graph, rules: Rules) -> None:
        ids, arcs = graph.node_ids, graph.arcs
        self.graph = graph
        self.rules = rules
        self.size = len(ids) + 1
        self.start = ids[graph.start]
        self.goals = [ids[goal] for goal in graph.goals]
        order = _order_arcs(arcs, is_by_name=rules.order != "listed")
        self._sources = arcs.sources[order]
        self._arc_costs = arcs.costs[order]
        self.targets = arcs.targets[order]
        self.offsets = self._sources.searchsorted(np.arange(self.size + 1, dtype=np.int32))
        self.costs = AdjacencyList[float](self.offsets, self.targets, self._arc_costs)
        self.max_edge_count = len(arcs) + self.size
        self.max_degree = int((self.offsets[1:] - self.offsets[:-1]).max())
        self._heuristic_values = graph.heuristic_array
        self._cost_scales: dict[float, int] = {}  # by weight
        self._heuristic_reports: dict[float, HeuristicReport] = {}

    @cached_property
    def predecessors(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in range(self.size)]
        for node in range(1, self.size):
            for neighbour in self.costs[node]:
                sources[neighbour].append(node)
        return sources

    def create_problem(self, weight: float = 1) -> GraphProblem:
        return GraphProblem(self, weight)

    def get_cost_scale(self, weight: float) -> int:
        if weight not in self._cost_scales:
            self._cost_scales[weight] = self._find_min_cost_scale(weight)
        return self._cost_scales[weight]

    def _find_min_cost_scale(self, weight: float) -> int:
        """Return the least power of 10 that makes all costs integers, so 0.1 + 0.2 equals 0.3."""
        values = np.concatenate([self.graph.arcs.costs, self._heuristic_values * weight])
        units = (10**decimals for decimals in range(DECIMAL_DIGITS))
        exact_scales = (
            each for each in units if np.abs(values * each - np.rint(values * each)).max() <= 1e-7
        )
        return int(next(exact_scales, 10**DECIMAL_DIGITS))

    def scale_costs(self, weight: float) -> NDArray[np.int64]:
        """Return the integer cost of the arc to each of `targets`, in a problem with `weight`."""
        return np.asarray(np.rint(self._arc_costs * self.get_cost_scale(weight)), np.int64)

    def compute_heuristics(self, nodes: IntArray | NDArray[np.intp], weight: float) -> NDArray[Any]:
        return np.asarray(
            np.rint(self._heuristic_values[nodes] * weight * self.get_cost_scale(weight)), np.int64
        )

    def get_heuristic_report(self, weight: float = 1) -> HeuristicReport:
        if weight not in self._heuristic_reports:
            self._heuristic_reports[weight] = check_heuristic(self.graph, weight)
        return self._heuristic_reports[weight]

    def can_overestimate(self, weight: float) -> bool:
        return not self.get_heuristic_report(weight).is_admissible

    def is_inconsistent(self, weight: float) -> bool:
        return not self.get_heuristic_report(weight).is_consistent

    def can_improve_visited_nodes(self, weight: float) -> bool:
        """Return True if the heuristic is inconsistent on the search's rounded integer costs."""
        if not self._heuristic_values.any():
            return False
        h = self.compute_heuristics(np.arange(self.size), weight)
        return bool((h[self._sources] > self.scale_costs(weight) + h[self.targets]).any())

    def compute_path_cost(self, path: IntArray) -> float:
        total = round(sum(self.costs[a][b] for a, b in pairwise(path.tolist())), DECIMAL_DIGITS)
        return int(total) if total == int(total) else total

    def get_adjacent_nodes(self, node: int) -> list[int]:
        return list(dict.fromkeys([*self.costs[node], *self.predecessors[node]]))


class GraphNodeFormatter:
    def __init__(self, graph: Graph) -> None:
        self._names = ("", *graph.nodes)
        self.widest_name = max(self._names, key=len)[:12]

    def format_node(self, node: int) -> str:
        return self._names[node]

    format_compact = format_node
