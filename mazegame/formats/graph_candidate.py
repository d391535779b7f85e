"""What a graph reader found, and the rules that make a level of it, whatever its format."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, isclose

from mazegame.core.graph import (
    GRAPH_RULES,
    MAX_NAME_LENGTH,
    Edge,
    Graph,
    Point,
    check_graph_size,
    count_node_pairs,
)
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.formats.candidate import Ambiguity, ImportOptions, OptionKind
from mazegame.formats.edge_list import SPACED_ARROW, validate_node_name
from mazegame.formats.errors import AmbiguousError
from mazegame.formats.graph_keys import list_node_names
from mazegame.util.text import format_count, format_list

DEFAULT_START_NAMES = ("s", "start")
DEFAULT_GOAL_NAMES = ("g", "goal", "t")
MAX_LISTED_NODES = 5


@dataclass(eq=False)
class GraphCandidate:
    """A graph as parsed from a file. Every field refers to nodes by their IDs in the file."""

    edges: list[Edge]
    nodes: list[str] = field(default_factory=list)  # may omit the endpoints of `edges`
    start: str | None = None
    goals: tuple[str, ...] = ()
    heuristic_values: dict[str, float] = field(default_factory=dict)
    positions: dict[str, Point] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # the names, if every node has its own
    is_direction_known: bool = True
    ambiguities: list[Ambiguity] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    column_names: tuple[str, ...] = ()  # the values that the option `columns` can take
    columns: tuple[str, ...] = ()  # the source, target and cost columns that were read
    lines: tuple[int, int] | None = None  # the first and last lines of a table
    graph_count: int = 1  # in the file
    format_name: str = ""


def _normalise_name(name: str) -> str:
    """Return `name` with an underscore for each delimiter that a level file reserves."""
    name = SPACED_ARROW.sub("_", re.sub(r"\s+", " ", name).strip()).replace(":", "_")
    validate_node_name(name)
    return name


def _merge_parallel_edges(edges: list[Edge]) -> tuple[Edge, ...]:
    """Return `edges` with only the cheapest for each direction between two nodes."""
    if count_node_pairs(edges) == len(edges):
        return tuple(edges)
    costs: dict[tuple[str, str], float] = {}
    for edge in edges:
        for arc in edge.arcs:
            costs[arc] = min(edge.cost, costs.get(arc, inf))
    merged = []
    for edge in edges:
        arcs = [arc for arc in edge.arcs if costs.get(arc) == edge.cost]
        if arcs:
            merged.append(edge if arcs == edge.arcs else Edge(*arcs[0], edge.cost, True))
        for arc in arcs:
            costs.pop(arc, None)
    return tuple(merged)


def _compute_distance(graph: Graph, uses_costs: bool) -> float:
    """Return the lowest cost, or the fewest moves, from the start of `graph` to a goal."""
    frontier = [(0.0, graph.start)]
    explored = set()
    while frontier:
        distance, node = heapq.heappop(frontier)
        if node in graph.goals:
            return distance
        if node not in explored:
            explored.add(node)
            for neighbour, cost in graph.costs[node].items():
                heapq.heappush(frontier, (distance + (cost if uses_costs else 1), neighbour))
    return inf


def describe_graph(graph: Graph) -> str:
    """Return text such as "20 nodes, 23 two-way edges". Opposite equal edges count as one."""
    costs = graph.costs
    loop_count = sum(node in row for node, row in costs.items())
    two_way_arc_count = sum(
        costs[b].get(a) == cost for a, row in costs.items() for b, cost in row.items()
    )
    counts = {
        "two-way edge": (two_way_arc_count - loop_count) // 2,
        "one-way edge": sum(map(len, costs.values())) - two_way_arc_count,
        "self-loop": loop_count,
        "estimate": len(graph.heuristic_values),
    }
    parts = [format_count(count, noun) for noun, count in counts.items() if count]
    if set(graph.arcs.costs.tolist()) == {1}:
        parts.append("every cost 1")
    return ", ".join([format_count(len(graph.nodes), "node"), *parts])


class GraphSelection:
    """A graph under the import options, and its unresolved ambiguities."""

    def __init__(self, candidate: GraphCandidate, options: ImportOptions) -> None:
        self.candidate = candidate
        self.options = options
        identifiers = list(dict.fromkeys([*candidate.nodes, *list_node_names(candidate.edges)]))
        if not identifiers:
            raise MazeError("the graph has no nodes")
        check_graph_size(len(identifiers), len(candidate.edges) // 2)
        labels = {node: candidate.labels.get(node, "") for node in identifiers}
        are_names = all(0 < len(label) <= MAX_NAME_LENGTH for label in labels.values())
        if not are_names or len(set(labels.values())) < len(labels):
            labels = {node: node for node in identifiers}
        # A declared node also has a position in its file, which can replace a long identifier.
        self._numbered_names = {
            node: f"node {number}"
            for number, node in enumerate(candidate.labels, 1)
            if len(labels[node]) > MAX_NAME_LENGTH
        }
        labels |= self._numbered_names
        self._names = {node: _normalise_name(label) for node, label in labels.items()}
        if len(set(self._names.values())) < len(identifiers):
            [(duplicate, _)] = Counter(self._names.values()).most_common(1)
            raise MazeError(
                "two node names differ only in spaces, colons or arrows: "
                f"both become {duplicate!r}, so rename one"
            )
        self.start, self.goals = self._find_endpoints()

    def _find_endpoints(self) -> tuple[str | None, tuple[str, ...]]:
        """Return the endpoints from the options, or else the file, or else conventional names."""
        names = self._names
        option_names = names | {name: name for name in names.values()}
        lowercase = {name.lower(): name for name in reversed(names.values())}
        starts = [lowercase[name] for name in DEFAULT_START_NAMES if name in lowercase]
        # Without an S, a G or a T is only a letter of the alphabet.
        goal_names = DEFAULT_GOAL_NAMES if starts else ("goal",)
        goals = [lowercase[name] for name in goal_names if name in lowercase][:1]
        if name := self.options.start_name:
            starts = [option_names.get(name, name)]
        elif name := self.candidate.start:
            starts = [names.get(name, name)]
        if self.options.goal_names:
            goals = [option_names.get(name, name) for name in self.options.goal_names]
        elif self.candidate.goals:
            goals = [names.get(name, name) for name in self.candidate.goals]
        return next(iter(starts), None), tuple(goals)

    @cached_property
    def is_directed(self) -> bool | None:
        """The direction that is applied to every edge, or None if each keeps its own."""
        if self.options.directed is not None or self.candidate.is_direction_known:
            return self.options.directed
        pairs = {(edge.source, edge.target) for edge in self.candidate.edges}
        return any((target, source) in pairs for source, target in pairs if source != target)

    def _build_graph(self, is_directed: bool | None) -> Graph:
        """Build the graph. Missing endpoints default to the first and last nodes."""
        candidate, names = self.candidate, self._names
        nodes = tuple(names.values())
        edges = [
            Edge(names[source], names[target], cost, is_arc if is_directed is None else is_directed)
            for source, target, cost, is_arc in candidate.edges
        ]
        positions = candidate.positions if candidate.positions.keys() == names.keys() else {}
        return Graph(
            nodes,
            _merge_parallel_edges(edges),
            self.start or nodes[0],
            self.goals or nodes[-1:],
            {names.get(node, node): h for node, h in candidate.heuristic_values.items()},
            {names[node]: position for node, position in positions.items()},
        )

    @cached_property
    def graph(self) -> Graph:
        return self._build_graph(self.is_directed)

    def _does_direction_matter(self) -> bool:
        if self.candidate.is_direction_known or self.options.directed is not None:
            return False
        other = self._build_graph(not self.is_directed)
        return not all(
            isclose(_compute_distance(self.graph, uses_costs), _compute_distance(other, uses_costs))
            for uses_costs in (True, False)
        )

    @cached_property
    def ambiguities(self) -> list[Ambiguity]:
        ambiguities = list(self.candidate.ambiguities)
        if missing := [
            role for role, node in (("start", self.start), ("goal", self.goals)) if not node
        ]:
            nodes = self.graph.nodes
            listed = ", ".join(nodes[:MAX_LISTED_NODES]) + (", …" * (len(nodes) > MAX_LISTED_NODES))
            ambiguities.append(
                Ambiguity(
                    f"the file marks no {' or '.join(missing)} among its nodes ({listed})",
                    OptionKind.ENDPOINTS,
                    required_option=format_list([f"--{role} NODE" for role in missing]),
                )
            )
        if (not missing or self.options.is_confirmed) and self._does_direction_matter():
            ambiguities.append(
                Ambiguity(
                    "the file does not say whether its edges are one-way, and the answers differ",
                    OptionKind.DIRECTION,
                    required_option="--directed or --undirected",
                )
            )
        return ambiguities

    def resolve_level(self) -> Level:
        """Return the level. Raise AmbiguousError if it needs more options."""
        level = self.build_level()
        if not self.options.is_confirmed and self.ambiguities:
            causes = "; ".join(ambiguity.message for ambiguity in self.ambiguities)
            raise AmbiguousError(
                f"read as {self.candidate.format_name} ({describe_graph(self.graph)}): {causes}",
                format_list([ambiguity.required_option for ambiguity in self.ambiguities]),
            )
        return level

    def _iter_assumptions(self) -> Iterable[str]:
        yield from self.candidate.assumptions
        if self._numbered_names:
            listed = format_list(list(self._numbered_names.values())[:MAX_LISTED_NODES])
            yield f"numbers for the IDs of over {MAX_NAME_LENGTH} characters, as in {listed}"
        costs, names = self.graph.costs, self._names
        if any(costs[names[a]][names[b]] != cost for a, b, cost, _ in self.candidate.edges):
            yield "that only the cheapest of parallel edges is needed"

    def build_level(self) -> Level:
        """Return the level, ignoring any ambiguities."""
        graph = self.graph
        summary = f"Read as {self.candidate.format_name}: {describe_graph(graph)}"
        if self.start and self.goals:
            summary += f", from {graph.start} to {' or '.join(graph.goals[:MAX_LISTED_NODES])}"
        level = Level(graph, rules=GRAPH_RULES, is_imported=True, import_summary=f"{summary}.")
        assumptions = "; ".join(self._iter_assumptions())
        return replace(level, assumed=f"Assumed {assumptions}.") if assumptions else level
