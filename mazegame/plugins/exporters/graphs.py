"""Write a graph as DOT or GraphML, with the attributes that the importers read back."""

import io
import re
from typing import TYPE_CHECKING

from mazegame.core.graph import Graph, format_decimal
from mazegame.core.tile_map import MazeError
from mazegame.formats.export_request import ExportRequest
from mazegame.registry import LazyModule
from mazegame.util.jobs import Job, run_in_thread

if TYPE_CHECKING:
    import networkx
else:
    networkx = LazyModule("networkx")

XML_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _get_node_attributes(graph: Graph, node: str) -> dict[str, float | bool]:
    attributes: dict[str, float | bool] = {}
    if node == graph.start:
        attributes["start"] = True
    if node in graph.goals:
        attributes["goal"] = True
    if node in graph.heuristic_values:
        attributes["h"] = float(graph.heuristic_values[node])
    if node in graph.positions:
        attributes["x"], attributes["y"] = map(float, graph.positions[node])
    return attributes


def _quote_dot_id(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _format_dot_node(graph: Graph, node: str) -> str:
    values = _get_node_attributes(graph, node)
    attributes = []
    if "start" in values:
        attributes.append("start=true, style=bold")
    if "goal" in values:
        attributes.append("goal=true, peripheries=2")
    if "h" in values:
        attributes.append('h={0}, xlabel="h={0}"'.format(format_decimal(values["h"])))
    if "x" in values:  # Graphviz's y increases upwards
        attributes.append(f'pos="{format_decimal(values["x"])},{format_decimal(0 - values["y"])}"')
    return _quote_dot_id(node) + (f" [{', '.join(attributes)}]" if attributes else "")


def _serialise_dot(graph: Graph) -> bytes:
    is_directed = any(edge.is_directed for edge in graph.edges)
    keyword, operator = ("digraph", "->") if is_directed else ("graph", "--")
    statements = [_format_dot_node(graph, node) for node in graph.nodes]
    quoted = {node: _quote_dot_id(node) for node in graph.nodes}
    for edge in graph.edges:
        direction = ", dir=both" if is_directed and not edge.is_directed else ""
        statements.append(
            f"{quoted[edge.source]} {operator} {quoted[edge.target]} "
            f"[label={format_decimal(edge.cost)}{direction}]"
        )
    return "".join([f"{keyword} {{\n", *(f"  {line};\n" for line in statements), "}\n"]).encode()


def write_dot(request: ExportRequest) -> Job[bytes]:
    """Serialise the graph as DOT. Costs are labels, as `weight` affects Graphviz's layout."""
    graph = request.level.graph
    assert graph
    return run_in_thread(lambda: _serialise_dot(graph))


def _serialise_graphml(graph: Graph) -> bytes:
    is_directed = any(edge.is_directed for edge in graph.edges)
    output_graph = networkx.DiGraph() if is_directed else networkx.Graph()
    output_graph.add_nodes_from((node, _get_node_attributes(graph, node)) for node in graph.nodes)
    output_graph.add_weighted_edges_from(
        (*arc, float(edge.cost)) for edge in graph.edges for arc in edge.arcs
    )
    stream = io.BytesIO()
    networkx.write_graphml_xml(output_graph, stream)
    return stream.getvalue()


def write_graphml(request: ExportRequest) -> Job[bytes]:
    """Serialise the graph as GraphML.

    In a mixed graph, an undirected edge becomes two arcs, because networkx rejects mixed files.
    """
    graph = request.level.graph
    assert graph
    if node := next(filter(XML_FORBIDDEN_CHARACTER.search, graph.nodes), None):
        raise MazeError(f"the node name {node!r} has a control character, which XML cannot store")
    return run_in_thread(lambda: _serialise_graphml(graph))
