"""Graph edits, as pure functions that return a new graph."""

import re
from dataclasses import replace
from typing import NamedTuple

from mazegame.core.graph import Edge, Graph, Point, format_decimal
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.formats.edge_list import (
    enumerate_lines,
    is_comment,
    parse_number,
    read_comments,
    read_edges,
    validate_node_name,
    write_edges,
)
from mazegame.formats.graph_keys import list_node_names
from mazegame.rendering.graph_layout import GraphLayout, position_new_nodes
from mazegame.search.graphs.junctions import iter_unused_names

BLANK_GRAPH = Graph(("S", "G"), (), "S", ("G",), positions={"S": (14, 42), "G": (106, 42)})
UNPARSED_PREFIXES = {"edges": "# Unread edge: ", "estimates": "# Unread estimate: "}
HEURISTIC_COMMENT_PREFIX = "# Estimates: "  # of a comment that was typed among the heuristic values
HEURISTIC_PATTERN = re.compile(r"\s*(?:h\((.+)\)|(.+?))\s*[:=\s]\s*([^\s:=]+)\s*")


def add_node(graph: Graph, position: Point) -> tuple[Graph, str]:
    """Return `graph` with a new node at `position`, and the name of that node."""
    name = next(iter_unused_names(set(graph.nodes)))
    nodes = (*graph.nodes, name)
    return replace(graph, nodes=nodes, positions={**graph.positions, name: position}), name


def move_node(graph: Graph, name: str, position: Point) -> Graph:
    return replace(graph, positions={**graph.positions, name: position})


def remove_node(graph: Graph, name: str) -> Graph:
    if name == graph.start or graph.goals == (name,):
        raise MazeError(
            f"Cannot delete {name}: it is the start or the only goal. Reassign it first."
        )
    return Graph(
        tuple(each for each in graph.nodes if each != name),
        tuple(edge for edge in graph.edges if name not in edge[:2]),
        graph.start,
        tuple(goal for goal in graph.goals if goal != name),
        {each: h for each, h in graph.heuristic_values.items() if each != name},
        {each: position for each, position in graph.positions.items() if each != name},
    )


def rename_node(graph: Graph, old_name: str, new_name: str) -> Graph:
    validate_node_name(new_name)
    if new_name != old_name and new_name in graph.nodes:
        raise MazeError(f"A node named {new_name} already exists.")

    def map_name(name: str) -> str:
        return new_name if name == old_name else name

    return Graph(
        tuple(map(map_name, graph.nodes)),
        tuple(
            edge._replace(source=map_name(edge.source), target=map_name(edge.target))
            for edge in graph.edges
        ),
        map_name(graph.start),
        tuple(map(map_name, graph.goals)),
        {map_name(name): h for name, h in graph.heuristic_values.items()},
        {map_name(name): position for name, position in graph.positions.items()},
    )


def add_edge(graph: Graph, edge: Edge, replaced_edge: Edge | None = None) -> Graph:
    """Return `graph` with `edge` added, or substituted for `replaced_edge`.

    `edge` overrides any edge in the same direction. The opposite direction of an overridden
    undirected edge is kept as a directed edge.
    """
    edges: list[Edge] = []
    for existing_edge in graph.edges:
        remaining_arcs = [arc for arc in existing_edge.arcs if arc not in edge.arcs]
        if existing_edge == replaced_edge:
            edges.append(edge)
        elif remaining_arcs == existing_edge.arcs:
            edges.append(existing_edge)
        elif remaining_arcs:
            edges.append(Edge(*remaining_arcs[0], existing_edge.cost, is_directed=True))
    return replace(graph, edges=tuple(edges if edge in edges else [*edges, edge]))


def remove_edge(graph: Graph, edge: Edge) -> Graph:
    return replace(graph, edges=tuple(each for each in graph.edges if each != edge))


def remove_unparsed_comments(comments: tuple[str, ...]) -> tuple[str, ...]:
    """Return `comments` without those that store unparsed edges or heuristic values."""
    return tuple(
        each for each in comments if not each.startswith(tuple(UNPARSED_PREFIXES.values()))
    )


def _copy_positions(graph: Graph, previous: Graph) -> Graph:
    """Copy the node positions of `previous` to `graph`, and position any new nodes."""
    if set(graph.nodes) <= previous.positions.keys():
        return replace(graph, positions={name: previous.positions[name] for name in graph.nodes})
    if len(previous.positions) < len(previous.nodes) or previous.positions == BLANK_GRAPH.positions:
        return graph  # no node was positioned by hand, so the layout stays automatic
    return position_new_nodes(graph, GraphLayout(previous).pinned_graph.positions)


class GraphText(NamedTuple):
    """The editable text fields that define a graph."""

    start: str
    goals: str
    edges: str
    estimates: str

    @classmethod
    def from_level(cls, level: Level) -> "GraphText":
        graph = level.graph
        assert graph
        lines = [
            f"# {comment.removeprefix(HEURISTIC_COMMENT_PREFIX)}\n"
            for comment in level.comments
            if comment.startswith(HEURISTIC_COMMENT_PREFIX)
        ]
        lines += [f"{name} = {format_decimal(h)}\n" for name, h in graph.heuristic_values.items()]
        edges = write_edges(graph.edges, level.edge_comments)
        return cls(graph.start, ", ".join(graph.goals), edges, "".join(lines))

    def apply_to_level(self, level: Level, previous: Graph) -> Level:
        """Return `level` with this text's graph and comments. Raise MazeError if it is invalid."""
        comments = [
            each for each in level.comments if not each.startswith(HEURISTIC_COMMENT_PREFIX)
        ]
        for line in filter(is_comment, map(str.strip, self.estimates.split("\n"))):
            comments.append(HEURISTIC_COMMENT_PREFIX + line.removeprefix("# "))
        return replace(
            level,
            board=self.parse_graph(previous),
            comments=tuple(comments),
            edge_comments=read_comments(self.edges.split("\n")),
        )

    def build_unparsed_comments(self, parsed_text: "GraphText") -> tuple[str, ...]:
        """Return the lines that are missing from `parsed_text`, as level comments."""
        comments = []
        for part, prefix in UNPARSED_PREFIXES.items():
            parsed_lines = set(getattr(parsed_text, part).splitlines())
            for line in getattr(self, part).splitlines():
                if line.strip() and line not in parsed_lines:
                    comments.append(prefix + " ".join(line.split()))
        return tuple(comments)

    def with_unparsed_lines(self, comments: tuple[str, ...]) -> "GraphText":
        """Return a copy with the unparsed lines stored in `comments` appended to their fields."""
        text = self._asdict()
        for part, prefix in UNPARSED_PREFIXES.items():
            unparsed_lines = (
                each.removeprefix(prefix) for each in comments if each.startswith(prefix)
            )
            text[part] += "".join(f"{line}\n" for line in unparsed_lines)
        return GraphText(**text)

    def parse_graph(self, previous: Graph) -> Graph:
        """Parse the text into a graph, keeping the positions and isolated nodes of `previous`."""
        start = self.start.strip()
        goals_text = self.goals.strip()
        goals = (
            [goals_text]
            if goals_text in previous.nodes
            else [each.strip() for each in goals_text.split(",")]
        )
        for name in (start, *goals):
            validate_node_name(name)
        connected_nodes = set(list_node_names(previous.edges))
        isolated_nodes = set(previous.nodes) - connected_nodes - {previous.start, *previous.goals}
        edges = read_edges(enumerate_lines(self.edges.split("\n")))
        nodes = {start, *goals, *isolated_nodes, *list_node_names(edges)}
        graph = Graph(tuple(nodes), edges, start, tuple(goals), self._parse_heuristic_values(nodes))
        return _copy_positions(graph, previous)

    def _parse_heuristic_values(self, nodes: set[str]) -> dict[str, float]:
        parts: list[str] = []
        for _, line in enumerate_lines(self.estimates.split("\n")):
            # A node name may contain a comma.
            is_single_entry = line.rpartition("=")[0].strip() in nodes
            parts += [line] if is_single_entry else re.split(r";|,(?!\d)", line)
        heuristic_values = {}
        for part in filter(str.strip, parts):
            if not (match := HEURISTIC_PATTERN.fullmatch(part)):
                raise MazeError(
                    f"invalid heuristic value {part.strip()[:20]!r}: expected the form A = 7"
                )
            name = match[1] or match[2]
            heuristic_values[name] = parse_number(match[3], f"the estimate for {name}")
        return heuristic_values
