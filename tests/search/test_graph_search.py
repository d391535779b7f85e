"""Searches and heuristic checks on named graphs."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import networkx as nx
import pytest

import mazegame
from mazegame import formats
from mazegame.api import create_trace
from mazegame.core.graph import GRAPH_RULES
from mazegame.core.level import Level
from mazegame.core.tile_map import Rules
from mazegame.search.graphs.heuristic_checks import check_heuristic
from mazegame.search.graphs.junctions import build_junction_graph
from mazegame.search.graphs.node_states import NodeStates
from mazegame.search.options import apply_options
from mazegame.search.space_factory import create_node_formatter
from mazegame.storage import directories
from tests.oracles import generate_random_case

MISLEADING_GRAPH = directories.BUILTIN_LEVELS / "graphs" / "misled.maze"
CANONICAL_EDGE_LIST = "S - A: 2\nA -> G: 4.5\nS - New York: 1\n"


def parse_graph_level(text):
    return formats.parse_level(text if isinstance(text, bytes) else text.encode(), "test")


def generate_random_graph(seed):
    """Generate a graph whose heuristic is admissible and often inconsistent."""
    rng = Random(seed)
    graph = nx.gnp_random_graph(rng.randint(2, 12), 0.35, seed, directed=True)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = rng.choice([0, 0.1, 0.2, 0.3, 1, 2, 5])
    remaining_costs = nx.shortest_path_length(graph, target=1, weight="weight")
    heuristic_values = {
        node: round(remaining_costs.get(node, 3) * rng.choice([0, 1]), 1) for node in graph
    }
    return graph, heuristic_values, remaining_costs


@pytest.mark.sample(every=6)
@pytest.mark.parametrize("seed", range(0, 200, 40))
def test_searches_agree_with_networkx(seed):
    for each in range(seed, seed + 40):
        graph, heuristic_values, remaining_costs = generate_random_graph(each)

        def solve_graph(name, graph=graph, **options):
            return mazegame.solve(graph, name, start=0, goals=[1], **options)

        for name in ("bfs", "dfs", "stack", "greedy", "iddfs", "bidirectional", "idastar", "ucs"):
            solution = solve_graph(name)
            assert solution.found == (0 in remaining_costs)
            assert all(graph.has_edge(*move) for move in pairwise(solution.path))
            if solution.found and name in ("bfs", "iddfs", "bidirectional"):
                assert solution.moves == nx.shortest_path_length(graph, 0, 1)
        for solution in (
            solve_graph("ucs"),
            solve_graph("idastar"),
            solve_graph("astar", estimates=heuristic_values, reopen=True),
        ):
            assert solution.cost == pytest.approx(remaining_costs.get(0))
            assert not solution.caveat
        without_reopening = solve_graph("astar", estimates=heuristic_values, reopen=False)
        assert without_reopening.caveat or without_reopening.cost == pytest.approx(
            remaining_costs.get(0)
        )
        in_order = list(nx.dfs_preorder_nodes(graph, 0, sort_neighbors=sorted))
        assert solve_graph("dfs").visits == in_order[: solve_graph("dfs").visited]


def test_reopening_search_is_readable_at_every_step():
    trace = create_trace(apply_options(mazegame.load(MISLEADING_GRAPH), None, reopen=True)).run()
    names = create_node_formatter(trace.space.graph, "")
    frontier = [
        "".join(names.format_node(e.node) for e in trace.get_live_entries(step))
        for step in range(trace.step_count)
    ]
    assert frontier == ["S", "BA", "CA", "AG", "CG", "G"]
    assert (trace.cost, trace.peak_frontier) == (
        7,
        2,
    )
    node = trace.space.graph.node_ids["C"]
    rows = [NodeStates(trace, step).build_cost_row(node) for step in (3, 4)]
    assert [(row.costs, names.format_node(row.parent)) for row in rows] == [
        ([4], "B"),
        ([4, 2], "A"),
    ]
    assert "cheaper path to C (g falls from 4 to 2)" in trace.create_commentary(
        names
    ).describe_step(4)


@pytest.mark.parametrize(
    ("heuristic_values", "verdict", "expected_causes"),
    [
        ({"S": 6, "A": 4.5, "New York": 6}, (True, True), ()),
        ({"S": 6, "A": 1}, (True, False), ("S", "A")),
        ({"A": 5}, (False, False), ("A",)),
    ],
)
def test_heuristics_are_checked_for_admissibility_and_consistency(
    heuristic_values, verdict, expected_causes
):
    judgement = check_heuristic(
        replace(parse_graph_level(CANONICAL_EDGE_LIST).graph, heuristic_values=heuristic_values)
    )
    assert (judgement[:2], judgement.counterexample) == (verdict, expected_causes)


@pytest.mark.parametrize("seed", range(0, 120, 30))
def test_maze_and_its_graph_have_equal_path_costs(seed):
    for each in range(seed, seed + 30):
        maze, rules = generate_random_case(each)[:2]
        if maze.start not in maze.goals:
            tiles = mazegame.solve(Level(maze, rules=Rules(rules.order, rules.diagonals)), "ucs")
            graph = mazegame.solve(
                Level(build_junction_graph(maze, rules), rules=GRAPH_RULES), "ucs"
            )
            assert graph.cost == pytest.approx(tiles.cost, abs=1e-4)
