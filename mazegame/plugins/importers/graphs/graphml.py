"""Read GraphML with networkx."""

import warnings
from copy import deepcopy
from xml.etree.ElementTree import Element

import networkx

from mazegame.core.graph import check_graph_size
from mazegame.core.tile_map import MazeError
from mazegame.formats.decoding import InputFile
from mazegame.formats.graph_candidate import GraphCandidate
from mazegame.plugins.importers.graphs.attributes import convert_networkx_graph
from mazegame.plugins.importers.libraries import convert_library_errors, parse_xml

NAMESPACE = "{http://graphml.graphdrawing.org/xmlns}"


def _normalise_graph(graph: Element) -> None:
    """Flatten `graph` and give it one direction: networkx rejects mixed edges and drops nesting."""
    for nested in graph.findall(f".//{NAMESPACE}graph"):
        for child in [each for each in nested if each.tag != f"{NAMESPACE}data"]:
            nested.remove(child)
            graph.append(child)
    default = "true" if graph.get("edgedefault") == "directed" else "false"
    edges = graph.findall(f"{NAMESPACE}edge")
    is_directed = [edge.attrib.pop("directed", default) in ("true", "1") for edge in edges]
    graph.set("edgedefault", "directed" if any(is_directed) else "undirected")
    for edge, is_arc in zip(edges, is_directed, strict=True) if any(is_directed) else ():
        if not is_arc:
            graph.append(reverse := deepcopy(edge))
            reverse.attrib.update(source=edge.attrib["target"], target=edge.attrib["source"])


def parse_graphml(file: InputFile) -> GraphCandidate:
    root = parse_xml(file.graph_text)
    for element in root.iter():  # hand-written files omit the namespace, or have an older one
        if "graphml.graphdrawing.org" in element.tag or "}" not in element.tag:
            element.tag = NAMESPACE + element.tag.rpartition("}")[2]
    graphs = root.findall(f"{NAMESPACE}graph")
    if len(graphs) != 1:
        raise MazeError(f"expected one <graph> element, got {len(graphs)}")
    check_graph_size(
        len(root.findall(f".//{NAMESPACE}node")), len(root.findall(f".//{NAMESPACE}edge")) // 2
    )
    with convert_library_errors(), warnings.catch_warnings(action="ignore"):
        _normalise_graph(graphs[0])
        # `networkx.parse_graphml` takes only text, which it would parse a second time.
        reader = networkx.GraphMLReader(force_multigraph=True)
        graph = reader.make_graph(graphs[0], *reader.find_graphml_keys(root))
    return convert_networkx_graph(graph, file.options)
