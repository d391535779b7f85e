"""Read node-link data, edge lists and adjacency lists, as JSON or as Python literals."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mazegame.core.graph import MAX_NAME_LENGTH, Edge, check_graph_size
from mazegame.core.tile_map import MazeError
from mazegame.formats.candidate import Ambiguity, ImportOptions, OptionKind
from mazegame.formats.decoding import MAX_GRAPH_BYTES, InputFile, TextSource
from mazegame.formats.graph_candidate import GraphCandidate
from mazegame.plugins.importers.graphs.attributes import (
    AttributedEdge,
    apply_graph_attributes,
    build_candidate,
    convert_networkx_graph,
)
from mazegame.registry import LazyModule

if TYPE_CHECKING:
    import networkx

    from mazegame.plugins.importers import libraries
    from mazegame.plugins.importers.text import literals
else:
    libraries = LazyModule("mazegame.plugins.importers.libraries")
    literals = LazyModule("mazegame.plugins.importers.text.literals")
    networkx = LazyModule("networkx")

EDGE_LIST_KEYS = ("links", "edges")
ENDPOINT_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"), ("u", "v"))
NEIGHBOUR_KEYS = ("to", "target", "node", "id", "name")
SEQUENCE_TYPES = list, tuple, set
ENDPOINT_ASSIGNMENT = re.compile(r"(?im)^[ \t]*((?:start|goal)[\w, ]{0,40}=.{1,200})$")

Record = dict[Any, Any]


def _get_edge_records(data: Record) -> list[Record]:
    """Return the edges of node-link `data` with the keys source and target, or else []."""
    items: list[Any] = next(
        (data[key] for key in EDGE_LIST_KEYS if isinstance(data.get(key), list)), []
    )
    records: list[Record] = []
    for item in items:
        if isinstance(item, list | tuple) and len(item) in (2, 3):
            item = dict(zip(("source", "target", "weight"), item, strict=False))
        fields = dict(item.get("data", item)) if isinstance(item, dict) else {}  # as in Cytoscape
        for source_key, target_key in ENDPOINT_KEYS:
            if source_key in fields and target_key in fields:
                fields.update(source=fields.pop(source_key), target=fields.pop(target_key))
                records.append(fields)
                break
        else:
            if records:
                raise MazeError(f"edge {len(records) + 1} has no source and target: {item!r:.40}")
            return []
    return records


def _get_node_records(nodes: Any) -> list[Record]:
    if isinstance(nodes, dict):
        return [
            (each if isinstance(each, dict) else {}) | {"id": key} for key, each in nodes.items()
        ]
    return [each.get("data", each) if isinstance(each, dict) else {"id": each} for each in nodes]


def _uses_node_indices(nodes: list[Record], edges: list[Record]) -> bool:
    """Return True if `edges` refer to `nodes` by their index in the list, as D3 allows."""
    identifiers = {str(node.get("id")) for node in nodes}
    return all(
        type(edge["source"]) is int and str(edge["source"]) not in identifiers for edge in edges
    )


def _read_node_link(data: Record, edges: list[Record], options: ImportOptions) -> GraphCandidate:
    nodes = _get_node_records(data.get("nodes", []))
    check_graph_size(len(nodes), len(edges) // 2)
    if _uses_node_indices(nodes, edges):
        nodes = [
            {"label": node.get("id")} | node | {"id": index} for index, node in enumerate(nodes)
        ]
    for node in nodes:
        node["id"] = str(node["id"] if "id" in node else node["name"])
    for edge in edges:
        edge.update(source=str(edge["source"]), target=str(edge["target"]), key=None)
    # Every edge keeps its direction until the options are applied.
    normalised = {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}
    candidate = convert_networkx_graph(networkx.node_link_graph(normalised, edges="edges"), options)
    is_directed = data.get("directed", False if "links" in data else None)  # networkx's default
    candidate.edges = [Edge(a, b, cost, bool(is_directed)) for a, b, cost, _ in candidate.edges]
    candidate.is_direction_known = is_directed is not None
    return candidate


def _iter_neighbours(neighbours: Any, has_tuple_nodes: bool) -> Iterator[tuple[Any, Record]]:
    """Yield each of one node's `neighbours`, with the attributes of its edge."""
    if isinstance(neighbours, dict):
        for neighbour, value in neighbours.items():
            yield neighbour, value if isinstance(value, dict) else {"weight": value}
        return
    for item in sorted(neighbours, key=str) if isinstance(neighbours, set) else neighbours:
        if isinstance(item, dict):
            key = next((key for key in NEIGHBOUR_KEYS if key in item), None)
            if key is None:
                yield from _iter_neighbours(item, has_tuple_nodes)
            else:
                yield item[key], {name: value for name, value in item.items() if name != key}
        elif _is_weighted_pair(item, has_tuple_nodes):
            yield item[0], {"weight": item[1]}
        else:
            yield item, {}


def _is_weighted_pair(item: Any, has_tuple_nodes: bool) -> bool:
    is_pair = isinstance(item, list | tuple) and len(item) == 2
    return is_pair and isinstance(item[0], tuple) == has_tuple_nodes


def _list_adjacency_edges(data: Record) -> list[AttributedEdge]:
    """Return the edges if `data` maps nodes to neighbours, a third of which are keys, else []."""
    if not all(isinstance(value, (dict, *SEQUENCE_TYPES)) for value in data.values()):
        return []
    entries = [
        (node, neighbour, attributes)
        for node, neighbours in data.items()
        for neighbour, attributes in _iter_neighbours(neighbours, isinstance(node, tuple))
    ]
    nodes = set(map(str, data))
    # The rows of a maze are long lists, which are slow to format and cannot be node names.
    known_count = sum(
        not (isinstance(neighbour, list) and len(neighbour) > MAX_NAME_LENGTH)
        and str(neighbour) in nodes
        for _, neighbour, _ in entries
    )
    if 3 * known_count < len(entries):
        return []
    return [AttributedEdge(str(a), str(b), attributes, True) for a, b, attributes in entries]


def _may_have_costs_first(data: Record) -> bool:
    """Return True if the pairs' second items are all keys of `data`, but their first are not."""
    nodes = set(map(str, data))
    items = (item for value in data.values() if not isinstance(value, dict) for item in value)
    pairs = [item for item in items if _is_weighted_pair(item, has_tuple_nodes=False)]
    are_nodes = [all(str(pair[index]) in nodes for pair in pairs) for index in (0, 1)]
    return are_nodes == [False, True]


def _iter_graphs(data: Record, options: ImportOptions) -> Iterator[GraphCandidate]:
    """Yield each graph in `data`, with the endpoints and heuristic values of sibling keys."""
    if records := _get_edge_records(data):
        found = [_read_node_link(data, records, options)]
    elif edges := _list_adjacency_edges(data):
        candidate = build_candidate({str(node): {} for node in data}, edges, options)
        if not options.columns and _may_have_costs_first(data):
            cause = "the pairs may be (cost, node), but only (node, cost) can be read"
            option = "--columns source,target,weight if they are (node, cost)"
            candidate.ambiguities.append(Ambiguity(cause, OptionKind.COLUMNS, (), option))
        yield candidate
        return
    else:
        inner = (value for value in data.values() if isinstance(value, dict))
        found = [candidate for value in inner for candidate in _iter_graphs(value, options)]
    for candidate in found:
        if isinstance(data.get("graph"), dict):
            apply_graph_attributes(candidate, data["graph"])
        apply_graph_attributes(candidate, data)
        yield candidate


def _read_literals(source: TextSource) -> Record:
    """Return the literals of `source` by the names of their variables. A bare list is `edges`."""
    values: Record = {}
    for name, value, begin, _ in literals.list_literals(source):
        if value == ():  # the arguments of a call, as in `start = time()`
            continue
        is_records = isinstance(value, list) and value and isinstance(value[0], dict)
        key = name or ("edges" if is_records else begin)
        values[begin if key in values else key] = value
    return values


def _iter_assigned_names(text: str) -> Iterator[tuple[str, str]]:
    """Yield (variable, node name) for lines such as `start = "A"` and `start, goal = 1, 5`."""
    for line in ENDPOINT_ASSIGNMENT.findall(text):
        with suppress(SyntaxError, ValueError):
            match ast.parse(line).body:
                case [ast.Assign([ast.Tuple(targets)], ast.Tuple(values))]:
                    pairs = list(zip(targets, values, strict=True))
                case [ast.Assign([target], value)]:
                    pairs = [(target, value)]
                case _:
                    continue
            for pair in pairs:
                match pair:
                    case ast.Name(variable), ast.Constant(str() | int() as name):
                        yield re.sub(r"_?(node|state|vertex)$", "", variable.lower()), str(name)


def _apply_assigned_endpoints(candidate: GraphCandidate, text: str, options: ImportOptions) -> None:
    """Set the endpoints that `text` assigns. Record an ambiguity if one has several values."""
    assignments = dict.fromkeys(_iter_assigned_names(text))
    for role, option in (("start", options.start_name), ("goal", options.goal_names)):
        names = [name for variable, name in assignments if variable == role]
        if names and not option:
            apply_graph_attributes(candidate, {role: names[0]})
            if names[1:]:
                cause = f"{role} is assigned both {names[0]!r} and {names[1]!r}"
                ambiguity = Ambiguity(cause, OptionKind.ENDPOINTS, (), f"--{role} NODE")
                candidate.ambiguities.append(ambiguity)


def parse_json_graph(file: InputFile) -> GraphCandidate | None:
    options = file.options
    may_be_graph = re.search(r"\{\s*[\"'\w(#]|edges\s*=", file.head) and not options.expects_grid
    if not (options.format or (may_be_graph and len(file.data) <= MAX_GRAPH_BYTES)):
        return None
    values = _read_literals(file.graph_source)
    with libraries.convert_library_errors():
        candidates = list(_iter_graphs(values, options))
    if not candidates:
        if options.format:
            raise MazeError('expected "nodes" and "edges", or the neighbours of each node')
        return None
    if not 1 <= (number := options.pick or 1) <= len(candidates):
        raise MazeError(f"cannot pick graph {number}: the file has {len(candidates)}")
    if len(candidates) > 1 and not options.pick:
        cause = f"the file contains {len(candidates)} graphs"
        candidates[0].ambiguities.append(Ambiguity(cause, OptionKind.PICK, (), "--pick N"))
    _apply_assigned_endpoints(candidates[number - 1], file.graph_source.text, options)
    candidates[number - 1].graph_count = len(candidates)
    return candidates[number - 1]
