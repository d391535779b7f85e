"""Find costs, estimates, positions and endpoints among the attributes of nodes and edges."""

from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from mazegame.core.graph import Edge, check_graph_size
from mazegame.core.tile_map import MazeError
from mazegame.formats.candidate import Ambiguity, ImportOptions, OptionKind
from mazegame.formats.edge_list import COST_NAMES, is_number, parse_number
from mazegame.formats.graph_candidate import GraphCandidate
from mazegame.util.text import format_count

Attributes = Mapping[str, Any]

ESTIMATE_NAMES = ("estimate", "h", "heuristic", "estimates", "heuristics")
IDENTIFIER_NAMES = ("id", "key")
STANDARD_COST_NAMES = (*COST_NAMES, "value", "label")


class AttributedEdge(NamedTuple):
    source: str
    target: str
    attributes: Attributes
    is_directed: bool


def _lowercase_keys(attributes: Attributes) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in attributes.items() if value not in ("", None)}


def _has_conflicting_label(rows: list[dict[str, Any]], key: str) -> bool:
    return any(
        parse_number(str(row["label"]), "a label") != parse_number(str(row.get(key, 1)), "a cost")
        for row in rows
        if is_number(str(row.get("label")).strip())
    )


def _list_numeric_keys(rows: list[dict[str, Any]]) -> list[str]:
    keys: dict[str, None] = {}
    for row in rows:
        for key, value in row.items():
            if key not in keys and is_number(str(value).strip()):
                keys[key] = None
    return [key for key in keys if key not in IDENTIFIER_NAMES]


def _select_cost_attribute(
    candidate: GraphCandidate, rows: list[dict[str, Any]], options: ImportOptions
) -> str | None:
    """Return the key of `rows` that has the costs. Record any ambiguity in `candidate`."""
    numeric = _list_numeric_keys(rows)
    candidate.column_names = tuple(numeric)
    if options.columns:
        name = options.columns[2].lower() if options.columns[2:] else None
        if name and name not in numeric:
            raise MazeError(
                f"no edge has a numeric attribute {name!r}; "
                f"the numeric attributes are: {', '.join(numeric) or 'none'}"
            )
        return name
    standard = [key for key in STANDARD_COST_NAMES if key in numeric]
    alternatives = standard[:1] or numeric
    if "label" in standard[1:] and _has_conflicting_label(rows, standard[0]):
        alternatives.append("label")
    if alternatives != standard[:1]:
        candidate.ambiguities.append(
            Ambiguity(
                f"the costs may be the attribute {' or '.join(alternatives)}",
                OptionKind.COLUMNS,
                required_option=f"--columns source,target,{alternatives[0]} or other --columns",
            )
        )
    return next(iter(alternatives), None)


def _add_node(candidate: GraphCandidate, node: str, attributes: dict[str, Any]) -> None:
    candidate.nodes.append(node)
    candidate.labels[node] = str(attributes.get("label", attributes.get("name", ""))).strip()
    if key := next((key for key in ESTIMATE_NAMES if key in attributes), None):
        description = f"the estimate for {node}"
        candidate.heuristic_values[node] = parse_number(str(attributes[key]), description)
    point = attributes.get("graphics", attributes)  # GML nests the position
    with suppress(KeyError, TypeError, ValueError):
        x, y = float(point["x"]), float(point["y"])
        if isfinite(x + y):
            candidate.positions[node] = x, y
    roles = [key for key in ("start", "goal") if str(attributes.get(key)).lower() in ("true", "1")]
    if "start" in roles:
        if candidate.start:
            raise MazeError(f"both {candidate.start!r} and {node!r} are marked as the start")
        candidate.start = node
    if "goal" in roles:
        candidate.goals += (node,)


def _report_missing_costs(candidate: GraphCandidate, key: str, edges: list[AttributedEdge]) -> None:
    """Record an ambiguity for `edges`, which lack the cost attribute `key`."""
    source, target, *_ = edges[0]
    candidate.ambiguities.append(
        Ambiguity(
            f"the {key} is missing from {format_count(len(edges), 'edge')}, "
            f"such as {source} to {target}",
            OptionKind.COLUMNS,
            required_option=f"--columns source,target,{key} (a missing {key} is 1) "
            "or --columns source,target (every cost is 1)",
        )
    )


def build_candidate(
    nodes: Mapping[str, Attributes],
    edges: list[AttributedEdge],
    options: ImportOptions,
    defaulted_key: str | None = None,
) -> GraphCandidate:
    """Build the candidate. `defaulted_key` is an attribute that the format defaults to 1."""
    check_graph_size(len(nodes), len(edges) // 2)
    candidate = GraphCandidate([])
    for node, attributes in nodes.items():
        _add_node(candidate, node, _lowercase_keys(attributes))
    rows = [_lowercase_keys(edge.attributes) for edge in edges]
    key = _select_cost_attribute(candidate, rows, options)
    candidate.columns = ("source", "target", key) if key else ("source", "target")
    for (source, target, _, is_directed), row in zip(edges, rows, strict=True):
        text = str(row.get(key, 1)) if key else "1"
        cost = parse_number(text, f"the {key} of the edge from {source} to {target}")
        candidate.edges.append(Edge(source, target, cost, is_directed))
    if key and (missing := [edge for edge, row in zip(edges, rows, strict=True) if key not in row]):
        candidate.assumptions.append(f"a cost of 1 where an edge has no {key} ({len(missing):,})")
        if key != defaulted_key and not options.columns:
            _report_missing_costs(candidate, key, missing)
    return candidate


def apply_graph_attributes(candidate: GraphCandidate, attributes: Attributes) -> None:
    """Read the endpoints and the heuristic values from the graph-level `attributes`."""
    nodes = {*candidate.nodes, *(node for edge in candidate.edges for node in edge[:2])}
    for key, value in _lowercase_keys(attributes).items():
        if key == "start":
            candidate.start = str(value)
        elif key in ("goal", "goals"):
            is_list = isinstance(value, list | tuple) and str(value) not in nodes
            candidate.goals = tuple(map(str, value if is_list else [value]))
        elif key in ESTIMATE_NAMES and isinstance(value, dict):
            candidate.heuristic_values = {
                str(node): parse_number(str(h), f"the estimate for {node}")
                for node, h in value.items()
            }


def convert_networkx_graph(graph: Any, options: ImportOptions) -> GraphCandidate:
    """Convert a `graph` that networkx has read, applying GraphML's default attribute values."""
    node_default = graph.graph.get("node_default", {})
    edge_default = graph.graph.get("edge_default", {})
    candidate = build_candidate(
        {str(node): node_default | attributes for node, attributes in graph.nodes(data=True)},
        [
            AttributedEdge(str(source), str(target), edge_default | attributes, graph.is_directed())
            for source, target, attributes in graph.edges(data=True)
        ],
        options,
    )
    apply_graph_attributes(candidate, graph.graph)
    return candidate
