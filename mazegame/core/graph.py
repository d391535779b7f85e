"""An immutable weighted graph of named nodes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import MazeError, Rules
from mazegame.util.int_arrays import IntArray, pack_integers

MAX_NODES = 2000
MAX_EDGES = 20_000
MAX_COST_VALUE = 1_000_000  # for an edge cost or a heuristic value
DECIMAL_DIGITS = 6  # significant decimal places of a cost
MAX_NAME_LENGTH = 60
DIGITS = re.compile(r"(\d+)")
GRAPH_RULES = Rules("alphabetical", ties="name", reopen=True)

FloatArray = NDArray[np.float64]
Point = tuple[float, float]
"""An (x, y) position, with y increasing downwards."""


def get_graph_file_defaults(weight: float) -> Rules:
    """Return the rules that apply to the keys that a graph's level file or worksheet omits.

    Weighted worksheets from 2.0.0 omit `reopen` and print a rule without reopening, so it defaults
    to False if `weight` is above 1. Reopening cannot change the answer to any other worksheet.
    """
    return replace(GRAPH_RULES, reopen=weight <= 1)


class Edge(NamedTuple):
    source: str
    target: str
    cost: float = 1
    is_directed: bool = False

    @property
    def arcs(self) -> list[tuple[str, str]]:
        """The (source, target) pairs that the edge connects: one if directed, otherwise two."""
        forward = self.source, self.target
        return [forward] if self.is_directed else [forward, (self.target, self.source)]

    def __str__(self) -> str:
        return f"{self.source} {'->' if self.is_directed else '-'} {self.target}"


class EdgeComment(NamedTuple):
    """A comment line in a list of edges."""

    text: str
    endpoints: tuple[str, str] | None  # of the edge below it; None after the last edge


def _get_natural_sort_key(name: str) -> str:
    if name.isdecimal():
        return name.zfill(12)
    parts = DIGITS.split(name.casefold())
    for index in range(1, len(parts), 2):
        parts[index] = parts[index].zfill(12)
    return "".join(parts)


def sort_node_names(names: Iterable[str]) -> tuple[str, ...]:
    """Return `names` in case-insensitive natural order: B2 before B10, and a before B."""
    return tuple(sorted(sorted(names), key=_get_natural_sort_key))  # the first sort breaks ties


def format_decimal(value: float) -> str:
    """Format `value` with up to `DECIMAL_DIGITS` decimals and no trailing zeros."""
    return f"{value:.{DECIMAL_DIGITS}f}".rstrip("0").rstrip(".")


def check_cost_value(description: str, value: float) -> None:
    """Raise MazeError unless `value` is between 0 and `MAX_COST_VALUE`."""
    if value < 0:
        raise MazeError(f"{description} is negative: expected 0 or more, got {value}")
    if not value <= MAX_COST_VALUE:
        raise MazeError(f"{description} must be a number up to {MAX_COST_VALUE:,}, got {value}")


def check_graph_size(node_count: int, edge_count: int) -> None:
    if node_count > MAX_NODES or edge_count > MAX_EDGES:
        raise MazeError(
            f"a graph has at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges, "
            f"got {node_count:,} nodes and {edge_count:,} edges"
        )


class ArcTable(Sequence[Edge]):
    """Directed edges as parallel arrays. `Edge` objects are created only on demand.

    Creating an object for each edge would take several times as long as a search.
    """

    def __init__(
        self, nodes: tuple[str, ...], sources: IntArray, targets: IntArray, costs: FloatArray
    ) -> None:
        """Store arcs between `nodes`, which are sorted by name and have IDs from 1.

        No two arcs may have the same source and target.
        """
        self.nodes = nodes
        self.sources = sources
        self.targets = targets
        self.costs = costs

    @classmethod
    def from_rows(
        cls,
        nodes: tuple[str, ...],
        ids: Mapping[Any, int],
        rows: Mapping[Any, Any],
        costs: FloatArray,
    ) -> Self:
        """Create the table of `rows`, which maps a key of `ids` to a collection of its targets."""
        sources = pack_integers(map(ids.__getitem__, rows), len(rows))
        degrees = pack_integers(map(len, rows.values()), len(rows))
        targets = map(ids.__getitem__, chain.from_iterable(rows.values()))
        return cls(nodes, sources.repeat(degrees), pack_integers(targets, len(costs)), costs)

    def count_node_pairs(self) -> int:
        """Return the number of unordered pairs of nodes that an arc connects."""
        low, high = np.minimum(self.sources, self.targets), np.maximum(self.sources, self.targets)
        return int(np.count_nonzero(np.diff(np.sort(low * len(self.nodes) + high), prepend=0)))

    @cached_property
    def _edges(self) -> tuple[Edge, ...]:
        columns = (column.tolist() for column in (self.sources, self.targets, self.costs))
        return tuple(
            Edge(self.nodes[source - 1], self.nodes[target - 1], cost, True)
            for source, target, cost in zip(*columns, strict=True)
        )

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, index: Any) -> Any:
        return self._edges[index]

    def __iter__(self) -> Iterator[Edge]:
        return iter(self._edges)

    def __eq__(self, other: object) -> bool:
        return self._edges == other

    def __hash__(self) -> int:
        return hash(self._edges)

    def __repr__(self) -> str:
        return repr(self._edges)


def count_node_pairs(edges: Sequence[Edge]) -> int:
    """Return the number of unordered pairs of nodes that `edges` connect."""
    if isinstance(edges, ArcTable):
        return edges.count_node_pairs()
    return len({(a, b) if a < b else (b, a) for a, b, _, _ in edges})


def _count_distinct_edges(edges: Sequence[Edge]) -> int:
    """Return the edge count to compare with `MAX_EDGES`.

    Above that limit, two opposite edges count as one.
    """
    return len(edges) if len(edges) <= MAX_EDGES else count_node_pairs(edges)


@dataclass(frozen=True)
class Graph:
    """An immutable graph with a start, goals, and optional heuristic values and node positions."""

    nodes: tuple[str, ...]  # sorted by name; includes every endpoint of `edges`
    edges: Sequence[Edge]  # a tuple, or an `ArcTable` whose costs have been validated
    start: str
    goals: tuple[str, ...]
    heuristic_values: Mapping[str, float] = field(default_factory=dict, hash=False)
    positions: Mapping[str, Point] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        node_names = {*self.nodes}
        is_table_based = isinstance(self.edges, ArcTable) and self.edges.nodes == self.nodes
        if not is_table_based:
            node_names |= {edge.source for edge in self.edges}
            node_names |= {edge.target for edge in self.edges}
        check_graph_size(len(node_names), _count_distinct_edges(self.edges))
        if not is_table_based:
            object.__setattr__(self, "nodes", sort_node_names(map(str, node_names)))
        object.__setattr__(self, "goals", tuple(dict.fromkeys(self.goals)))
        if not self.goals:
            raise MazeError("the graph has no goal: at least one is required")
        roles = {"start": [self.start], "goal": self.goals, "estimate for": self.heuristic_values}
        for role, names in roles.items():
            if unknown := [name for name in names if name not in node_names]:
                raise MazeError(f"the {role} {unknown[0]!r} is not a node of the graph")
        for name, heuristic_value in self.heuristic_values.items():
            check_cost_value(f"the estimate for {name}", heuristic_value)
        if not is_table_based:
            _ = self.costs

    @cached_property
    def costs(self) -> dict[str, dict[str, float]]:
        """The edge cost from each node to each of its neighbours, in the order of `edges`."""
        costs: dict[str, dict[str, float]] = {name: {} for name in self.nodes}
        for edge in self.edges:
            if not 0 <= edge.cost <= MAX_COST_VALUE:
                check_cost_value(f"the cost of {edge}", edge.cost)
            for source, target in edge.arcs:
                if costs[source].setdefault(target, edge.cost) != edge.cost:
                    raise MazeError(
                        f"{edge} is given twice with different costs: "
                        f"{costs[source][target]} and {edge.cost}"
                    )
        return costs

    @cached_property
    def node_ids(self) -> dict[str, int]:
        """The ID of each node name. IDs start at 1 and follow the order of `nodes`."""
        return dict(zip(self.nodes, count(1)))

    @cached_property
    def arcs(self) -> ArcTable:
        """The contents of `costs`, by node ID."""
        if isinstance(self.edges, ArcTable) and self.edges.nodes == self.nodes:
            return self.edges
        costs = chain.from_iterable(map(dict.values, self.costs.values()))
        return ArcTable.from_rows(self.nodes, self.node_ids, self.costs, np.fromiter(costs, float))

    @cached_property
    def heuristic_array(self) -> FloatArray:
        """The heuristic value of each node ID, which is 0 if it has none."""
        values = np.zeros(len(self.nodes) + 1)
        ids = list(map(self.node_ids.__getitem__, self.heuristic_values))
        values[ids] = list(self.heuristic_values.values())
        return values

    def copy(self) -> Self:
        return self
