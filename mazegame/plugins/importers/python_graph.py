"""Convert an adjacency mapping or a networkx graph to a level."""

import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np

from mazegame.core.graph import (
    GRAPH_RULES,
    MAX_COST_VALUE,
    MAX_EDGES,
    MAX_NODES,
    ArcTable,
    Edge,
    FloatArray,
    Graph,
    check_graph_size,
    sort_node_names,
)
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.core.validation import convert_goals, convert_number, make_argument_error

MAPPING_TYPES = dict, Mapping  # isinstance is much faster for dict, so it comes first


def _select_cost_attribute(graph: Any, name: str) -> dict[Any, dict[Any, Any]]:
    """Return the adjacency of the networkx `graph`, with the attribute `name` as each cost."""
    if isinstance(graph, Mapping):
        raise make_argument_error("weight", name, "a number unless maze is a networkx graph")
    check_graph_size(len(graph), graph.number_of_edges() // 2)
    adjacent: dict[Any, dict[Any, Any]] = {node: {} for node in graph}
    for node, neighbours in graph.adjacency():
        for neighbour, value in neighbours.items():
            description = f"the {name!r} of the edge from {node} to {neighbour}"
            edges = value.values() if graph.is_multigraph() else [value]
            if any(name not in edge for edge in edges):
                raise MazeError(f"{description} is missing")
            adjacent[node][neighbour] = min(
                convert_number(edge[name], description) for edge in edges
            )
    return adjacent


def _get_edge_cost(attributes: Mapping[Any, Any]) -> Any:
    """Return an edge's weight. Of a multigraph's parallel edges, return the lowest."""
    for value in attributes.values():
        if not isinstance(value, MAPPING_TYPES):
            return attributes.get("weight", attributes.get("cost", 1))
    # A multigraph maps the key of each parallel edge to that edge's attributes.
    costs = (edge.get("weight", edge.get("cost", 1)) for edge in attributes.values())
    return min((convert_number(cost, "the weight of a parallel edge") for cost in costs), default=1)


def _iter_neighbours(adjacency: Any, nodes_are_pairs: bool) -> Iterator[tuple[Any, Any]]:
    """Yield (neighbour, cost) for each entry of one node's `adjacency`. networkx stores an
    attribute dictionary for each edge, and a plain mapping stores the cost.
    """
    if isinstance(adjacency, Mapping):
        for neighbour, attributes in adjacency.items():
            yield (
                neighbour,
                _get_edge_cost(attributes) if isinstance(attributes, MAPPING_TYPES) else attributes,
            )
    elif isinstance(adjacency, Iterable) and not isinstance(adjacency, str):
        for each in adjacency:
            is_pair = isinstance(each, tuple | list) and len(each) == 2
            if is_pair and (isinstance(each[0], tuple) or not nodes_are_pairs):
                yield each[0], each[1]
            else:
                yield tuple(each) if isinstance(each, list) else each, 1
    else:
        raise MazeError(
            f"a node's neighbours must be a mapping or a list, not {str(adjacency)[:20]!r}"
        )


def _convert_each_edge(
    graph: Any, cost_attribute: str | None, are_pairs: bool
) -> tuple[tuple[Edge, ...], dict[str, Any]]:
    """Return the edges of `graph` and its nodes by name. Raise MazeError for an invalid entry."""
    if cost_attribute is not None:
        graph = _select_cost_attribute(graph, cost_attribute)
    adjacent = graph if isinstance(graph, Mapping) else dict(graph.adjacency())
    check_graph_size(len(adjacent), 0)
    names = {node: str(node) for node in adjacent}
    edges = []
    for node, adjacency in adjacent.items():
        for neighbour, cost in _iter_neighbours(adjacency, are_pairs):
            if type(cost) not in (int, float):
                convert_number(cost, f"the cost from {node} to {neighbour}")
            try:
                if neighbour not in names:
                    names[neighbour] = str(neighbour)
            except TypeError as error:
                raise make_argument_error(
                    f"a neighbour of {node}", neighbour, "hashable"
                ) from error
            edges.append(Edge(names[node], names[neighbour], float(cost), True))
        check_graph_size(len(names), len(edges) // 2)
    keys = {name: node for node, name in names.items()}
    if len(keys) < len(names):
        duplicate = next(name for node, name in names.items() if keys[name] != node)
        raise MazeError(f"two nodes have the same name, {duplicate!r}: str(node) must be unique")
    return tuple(edges), keys


def _get_plain_rows(adjacent: Mapping[Any, Any]) -> Mapping[Any, dict[Any, Any]] | None:
    """Return the rows of `adjacent` as dictionaries, if all are that or lists of distinct names."""
    rows = adjacent.values()
    row_types = set(map(type, rows))
    if not row_types <= {dict, list, tuple, set} or sum(map(len, rows)) > 2 * MAX_EDGES:
        return None
    if row_types == {dict}:
        return adjacent
    if dict in row_types or not set(map(type, chain.from_iterable(rows))) <= {str, int}:
        return None
    unit_rows = {node: dict.fromkeys(row, 1) for node, row in adjacent.items()}
    return unit_rows if sum(map(len, unit_rows.values())) == sum(map(len, rows)) else None


def _get_plain_costs(
    rows: Iterable[dict[Any, Any]], cost_attribute: str | None
) -> FloatArray | None:
    """Return the costs in `rows`, if all are valid numbers and are stored in the same way."""
    values = list(chain.from_iterable(map(dict.values, rows)))
    if values and type(values[0]) is dict:
        if cost_attribute is None and not values[0] and values.count({}) == len(values):
            return np.ones(len(values))
        get_cost = itemgetter("weight" if cost_attribute is None else cost_attribute)
        try:
            values = list(map(get_cost, values))
        except (LookupError, TypeError):
            return None
    elif cost_attribute is not None:
        return None
    # `struct` alone would accept anything with `__float__`, such as a complex number.
    if not all(issubclass(value_type, Real) for value_type in set(map(type, values))):
        return None
    try:
        costs = np.frombuffer(struct.pack(f"{len(values)}d", *values))
    except struct.error:  # an integer too large for a float
        return None
    return costs if ((costs >= 0) & (costs <= MAX_COST_VALUE)).all() else None


def _convert_in_bulk(
    graph: Any, cost_attribute: str | None
) -> tuple[ArcTable, dict[str, Any]] | None:
    """Return the result of `_convert_each_edge`, with no Python loop over the edges.

    Return None unless `graph` is valid and stores all of its edges in one plain form.
    """
    is_mapping = isinstance(graph, Mapping)
    adjacent = graph if is_mapping else dict(graph.adjacency())
    if len(adjacent) > MAX_NODES or (is_mapping and cost_attribute is not None):
        return None
    rows = _get_plain_rows(adjacent)
    if rows is None or (costs := _get_plain_costs(rows.values(), cost_attribute)) is None:
        return None
    try:
        return _number_nodes(rows, rows, costs)
    except KeyError:  # a node appears only as a neighbour
        return _number_nodes(dict.fromkeys(chain(rows, *rows.values())), rows, costs)


def _number_nodes(
    nodes: Collection[Any], rows: Mapping[Any, Any], costs: FloatArray
) -> tuple[ArcTable, dict[str, Any]] | None:
    """Return the table of `rows`, and `nodes` by name. Return None if names clash or overflow."""
    keys = dict(zip(map(str, nodes), nodes, strict=True))
    if not len(nodes) == len(keys) <= MAX_NODES:
        return None
    names = sort_node_names(keys)
    ids = dict(zip(map(keys.__getitem__, names), count(1)))
    return ArcTable.from_rows(names, ids, rows, costs), keys


def convert_graph(
    graph: Any, start: Any, goals: Iterable[Any] | None, cost_attribute: str | None = None
) -> tuple[Level, dict[str, Any]]:
    """Convert `graph` to a level. Also return a mapping from node names to the original nodes."""
    if start is None or goals is None:
        raise MazeError("a graph needs start= and goals=")
    goal_names = tuple(map(str, convert_goals(goals, MAX_NODES)))
    if converted := _convert_in_bulk(graph, cost_attribute):
        table, keys = converted
        result = Graph(table.nodes, table, str(start), goal_names)
    else:
        edges, keys = _convert_each_edge(graph, cost_attribute, isinstance(start, tuple))
        result = Graph(tuple(keys), edges, str(start), goal_names)
    return Level(result, rules=GRAPH_RULES), keys
