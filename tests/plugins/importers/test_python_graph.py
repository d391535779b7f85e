"""Bulk conversion of mappings and networkx graphs must match conversion edge by edge."""

from dataclasses import replace
from decimal import Decimal
from math import inf, nan
from random import Random

import networkx
import numpy as np
import pytest

import mazegame
from mazegame.core.graph import GRAPH_RULES, MAX_EDGES, Edge, Graph
from mazegame.core.tile_map import MazeError
from mazegame.search.graphs.graph_space import GraphSpace


def generate_mapping(seed):
    """Return a mapping with self-loops, and with nodes that appear only as neighbours."""
    random = Random(seed)
    nodes = [10, 9, "b10", "B2", "a", (0, 1), 2, "c"]
    return {
        node: {other: random.choice([0, 1, 2.5]) for other in random.sample(nodes, 3)}
        for node in random.sample(nodes, 6)
    }


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("order", ["listed", "alphabetical"])
def test_mapping_matches_the_same_edges_as_pairs(seed, order):
    mapping = generate_mapping(seed)
    start, *_, goal = sorted(mapping, key=lambda node: isinstance(node, tuple))
    pairs = {node: list(row.items()) for node, row in mapping.items()}
    for algorithm in ("dfs", "dijkstra", "bidirectional"):
        actual, expected = (
            mazegame.solve(graph, algorithm, start=start, goals=[goal], order=order)
            for graph in (mapping, pairs)
        )
        assert actual.visits == expected.visits
        assert actual.cost == expected.cost
        assert actual.level == expected.level
        assert hash(actual.level.graph) == hash(expected.level.graph)


@pytest.mark.parametrize(
    "cost", [-1, nan, inf, 10**7, "3", None, Decimal(2), np.complex128(2 + 3j), np.array(2.0)]
)
def test_invalid_cost_is_rejected_on_an_edge_that_is_never_reached(cost):
    mapping = {"S": {"G": 1}, "X": {"Y": cost, "G": 2}}
    graph = networkx.DiGraph([("S", "G", {"weight": 1}), ("X", "Y", {"weight": cost})])
    for board in (mapping, graph):
        with pytest.raises(MazeError, match=r"X (->|to) Y"):
            mazegame.solve(board, start="S", goals=["G"])


@pytest.mark.parametrize("number_type", [int, float, np.float32, np.int64])
def test_astar_cost_matches_networkx_for_each_number_type(number_type):
    graph, random = networkx.grid_2d_graph(6, 6), Random(1)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = number_type(random.randint(1, 9))
    estimates = {node: 10 - sum(node) for node in graph}
    solution = mazegame.solve(graph, "astar", start=(0, 0), goals=[(5, 5)], estimates=estimates)
    assert solution.cost == networkx.dijkstra_path_length(graph, (0, 0), (5, 5))
    assert solution.caveat == ""


def test_solution_is_independent_of_later_changes_to_the_mapping():
    mapping = {"S": {"G": 1}, "X": {"G": 2}}
    solution = mazegame.solve(mapping, start="S", goals=["G"])
    mapping["X"]["G"] = 7
    assert solution.level.graph.edges == (Edge("S", "G", 1, True), Edge("X", "G", 2, True))


def test_added_node_renumbers_a_converted_graph():
    level = mazegame.solve({"S": {"G": 4}}, start="S", goals=["G"]).level
    board = replace(level.graph, nodes=(*level.graph.nodes, "A"))
    assert mazegame.solve(replace(level, board=board)).path == ["S", "G"]


def test_opposite_edges_count_once_towards_the_limit():
    pairs = [(a, b) for a in range(201) for b in range(a)]
    graph = networkx.Graph(pairs[:MAX_EDGES])
    assert mazegame.solve(graph, start=0, goals=[1]).moves == 1
    with pytest.raises(MazeError, match="20,001 edges"):
        mazegame.solve(networkx.DiGraph(pairs[: MAX_EDGES + 1]), start=1, goals=[0])


def test_max_degree_excludes_self_loops():
    edges = (Edge("S", "S"), Edge("S", "G"))
    assert GraphSpace(Graph((), edges, "S", ("G",)), GRAPH_RULES).max_degree == 1
