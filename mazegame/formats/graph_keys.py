"""Parse and serialise the TOML keys of a graph, in a level header or a lesson page."""

from collections.abc import Iterable
from sys import float_info
from typing import Any

from mazegame.core.graph import Edge, Graph, Point
from mazegame.core.tile_map import MazeError
from mazegame.formats import edge_list
from mazegame.formats.header import pop_value

MAX_COORDINATE = float_info.max / 2  # a TOML integer may be too large for a float


def list_node_names(edges: Iterable[Edge]) -> list[str]:
    """Return the distinct node names in `edges`, in order of first appearance."""
    return list(dict.fromkeys(name for edge in edges for name in (edge.source, edge.target)))


def pop_heuristic_values(keys: dict[str, Any]) -> dict[str, float]:
    entries = pop_value(keys, "estimates", dict, {}).items()
    return {
        name: edge_list.parse_number(str(value), f"the estimate for {name}")
        for name, value in entries
    }


def pop_positions(keys: dict[str, Any], node_names: set[str]) -> dict[str, Point]:
    """Pop the `places` table from `keys`, and return the position of each node in it.

    Raise MazeError for a malformed position or a name that is not in `node_names`.
    """
    positions = {}
    for name, position in pop_value(keys, "places", dict, {}).items():
        match position:
            case [int() | float() as x, int() | float() as y] if name in node_names and all(
                abs(value) < MAX_COORDINATE for value in position
            ):
                positions[name] = x, y
            case _:
                raise MazeError(
                    f"places: expected a node name and [x, y], got {name!r} = {position!r:.40}"
                )
    return positions


def build_graph_keys(graph: Graph) -> dict[str, Any]:
    """Return the TOML keys of `graph`, excluding its edges and node positions."""
    for name in graph.nodes:
        edge_list.validate_node_name(name)
    keys = {
        "start": graph.start,
        "goals": graph.goals,
        "nodes": sorted({*graph.nodes} - {*list_node_names(graph.edges)}),
        "estimates": {
            name: int(h) if h == int(h) else h for name, h in graph.heuristic_values.items()
        },
    }
    return {name: value for name, value in keys.items() if value}
