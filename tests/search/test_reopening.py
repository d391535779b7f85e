"""A* and IDA* on graphs whose heuristics are admissible but inconsistent."""

import json
from dataclasses import replace
from itertools import pairwise
from random import Random

import networkx as nx
import pytest

import mazegame
from mazegame import formats
from mazegame.api import create_trace
from mazegame.cli import main
from mazegame.core.graph import GRAPH_RULES, Edge, Graph
from mazegame.core.level import Level
from mazegame.search.explain.presets import COURSES, get_course_dfs_name
from mazegame.search.explain.tree_layout import layout_tree
from mazegame.search.graphs.node_states import NodeStates
from mazegame.search.options import apply_options
from mazegame.search.space_factory import create_node_formatter

LEVEL_TEXT = """+++
format = 3
start = "S"
goals = ["G"]
estimates = { B = 3 }
+++
S -> A: 3
S -> B: 1
B -> A: 1
A -> G: 2
"""
ALGORITHM_NAMES = ["astar", "idastar"]
COURSE_NAMES = ["cs50", "cs188", "aima"]


def generate_case(seed):
    """Return a graph with a path from 0 to its last node, its level, and the cheapest cost."""
    rng = Random(seed)
    goal = rng.randint(4, 14)
    graph = nx.DiGraph(pairwise(range(goal + 1)))
    for node in range(goal):
        graph.add_edges_from((node, rng.randint(0, min(goal, node + 3))) for _ in range(3))
    for source, target in graph.edges:
        cost = rng.choice([0, 0.5, 1, 2, 3]) + (target - source) ** 2
        graph.edges[source, target]["weight"] = cost
    true_costs = nx.shortest_path_length(graph, target=goal, weight="weight")
    heuristic_values = {str(node): true_costs[node] * rng.choice([0, 0, 0.5, 1]) for node in graph}
    edges = tuple(Edge(str(a), str(b), cost, True) for a, b, cost in graph.edges(data="weight"))
    digraph = Graph((), edges, "0", (str(goal),), heuristic_values)
    return graph, Level(digraph, rules=GRAPH_RULES), true_costs[0]


@pytest.mark.sample(every=2)
@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_default_path_cost_matches_networkx(algorithm):
    suboptimal_count = 0
    for seed in range(300):
        graph, level, expected = generate_case(seed)
        solution = mazegame.solve(level, algorithm, duplicate_check="visited")
        assert solution.cost == expected, seed
        assert nx.path_weight(graph, list(map(int, solution.path)), "weight") == expected, seed
        assert solution.caveat == ""
        suboptimal_count += mazegame.solve(level, "astar", reopen=False).cost > expected
    assert suboptimal_count > 50  # the sample does exercise reopening


@pytest.mark.sample(every=2)
@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_each_step_shows_its_historical_path_and_g_value(algorithm):
    for seed in range(30):
        _, level, _ = generate_case(seed)
        trace = create_trace(apply_options(level, algorithm, duplicate_check="visited")).run()
        commentary = trace.create_commentary(create_node_formatter(level.board, ""))
        for step in range(1, trace.step_count + 1):
            node, route = trace.get_current_node(step), trace.get_path_at(step)
            assert route[0] == trace.space.start
            assert trace.get_cost_values(node, step)["g"] == trace.space.compute_path_cost(route), (
                seed,
                step,
            )
            assert NodeStates(trace, step).get_path_to(node) == route.tolist()
            assert trace.get_depth_at(node, step) == len(route) - 1
            assert trace.is_complete_path(trace.get_path_to(node))
            assert node in [placed.node for placed in layout_tree(trace, step, 6, 8)]
            assert commentary.get_main_line(step) in commentary.listing
            assert commentary.describe_step(step)


def test_ida_star_reports_the_limit_and_parent_of_each_iteration():
    level = apply_options(mazegame.parse(LEVEL_TEXT), "idastar", duplicate_check="visited")
    trace = create_trace(level).run()
    names = create_node_formatter(level.board, "")
    steps = range(1, trace.step_count + 1)
    sentences = [trace.create_commentary(names).describe_step(step) for step in steps]
    assert (
        "".join(names.format_node(trace.get_current_node(step)) for step in steps)
        == "S" + "SA" + "SABAG"
    )
    assert "limit 3." in sentences[1]
    assert "limit 4." in sentences[3]
    assert "cheaper path to A (g falls from 3 to 2)" in sentences[5]


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_a_level_file_and_a_mapping_get_the_cheapest_path(algorithm, tmp_path, capsys):
    (path := tmp_path / "graph.maze").write_text(LEVEL_TEXT)
    assert main(["solve", str(path), "--algorithm", algorithm, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cost"] == 4
    mapping = {"S": {"A": 3, "B": 1}, "B": {"A": 1}, "A": {"G": 2}}
    assert mazegame.solve(mapping, algorithm, start="S", goals=["G"], estimates={"B": 3}).cost == 4


@pytest.mark.parametrize("option", ["--no-reopen", *(f"--course={name}" for name in COURSE_NAMES)])
@pytest.mark.parametrize(("algorithm", "expected"), [("astar", 5), ("idastar", 4)])
def test_options_turn_reopening_off_for_a_star_only(option, algorithm, expected, tmp_path, capsys):
    (path := tmp_path / "graph.maze").write_text(LEVEL_TEXT)
    assert main(["solve", str(path), "--algorithm", algorithm, "--json", option]) == 0
    assert json.loads(capsys.readouterr().out)["cost"] == expected


def test_the_default_preset_restores_reopening():
    assert (
        COURSES["default"].apply_to_rules(COURSES["cs188"].apply_to_rules(GRAPH_RULES))
        == GRAPH_RULES
    )


def test_a_course_is_recognised_in_a_file_that_omits_reopen():
    assert get_course_dfs_name(replace(GRAPH_RULES, order="listed", ties="oldest")) == "stack"


@pytest.mark.parametrize("reopen", [False, True])
@pytest.mark.parametrize("weight", [0.5, 1, 2])
def test_reopen_survives_a_save(reopen, weight):
    level = apply_options(mazegame.parse(LEVEL_TEXT), "astar", reopen=reopen, weight=weight)
    assert formats.parse_level(formats.serialise_level(level), "saved").rules == level.rules


def test_a_star_finishes_when_reopening_takes_exponentially_many_steps():
    """Each of 12 detours saves more than all later ones together, and is expanded after them."""
    graph, heuristic_values = nx.DiGraph(), {}
    for index in range(12):
        saving = 2 ** (11 - index)
        graph.add_edge(f"n{index}", f"n{index + 1}", weight=saving)
        nx.add_path(graph, [f"n{index}", f"d{index}", f"n{index + 1}"], weight=0)
        heuristic_values[f"d{index}"] = 4 * saving
    graph.add_edge("n12", "G", weight=10_000)
    solution = mazegame.solve(graph, "astar", start="n0", goals=["G"], estimates=heuristic_values)
    assert solution.cost == 10_000
    assert solution.visited > 2**12


TEXTBOOK_A_STAR = """
import heapq

def search(maze):
    frontier, best, closed = [(0, 0, [maze.start])], {maze.start: 0}, set()
    while frontier:
        _, g, path = heapq.heappop(frontier)
        node = path[-1]
        if SKIP_CONDITION:
            continue
        closed.add(node)
        if maze.is_goal(node):
            return path
        for child in maze.neighbours(node):
            cost = g + maze.cost(node, child)
            if child not in best or cost < best[child]:
                best[child] = cost
                heapq.heappush(frontier, (cost + maze.estimate(child), cost, [*path, child]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("skip_condition", ["node in closed", "g > best[node]"])
def test_check_accepts_a_star_with_or_without_reopening(skip_condition, tmp_path):
    program = tmp_path / "astar.py"
    program.write_text(TEXTBOOK_A_STAR.replace("SKIP_CONDITION", skip_condition))
    assert main(["check", str(program), "--algorithm", "astar"]) == 0
