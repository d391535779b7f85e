import os
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest

import mazegame
from mazegame.core.tile_map import HEURISTICS, TIE_BREAKERS, Maze, Rules
from mazegame.search import ALGORITHMS
from mazegame.search.jit import allowlist
from mazegame.search.recording import frontier_history, log
from mazegame.search.recording.graph_trace import SearchTrace
from mazegame.search.recording.parent_paths import PathCache
from mazegame.search.tiles import heuristics
from mazegame.search.tiles.grid import Grid
from mazegame.search.tiles.tile_space import TileSpace
from mazegame.util import jit
from mazegame.util.jobs import run_to_completion
from tests import oracles
from tests.marks import parametrize_seeds
from tests.oracles import ROOT, generate_random_case, parse_level_text

STEP_ORACLES = {
    "bfs": partial(oracles.iter_mark_on_push_steps, is_lifo=False),
    "stack": partial(oracles.iter_mark_on_push_steps, is_lifo=True),
    "dfs": oracles.iter_dfs_steps,
    "dijkstra": partial(oracles.iter_best_first_steps, uses_cost=True, uses_heuristic=False),
    "astar": partial(oracles.iter_best_first_steps, uses_cost=True, uses_heuristic=True),
    "greedy": partial(oracles.iter_best_first_steps, uses_cost=False, uses_heuristic=True),
    "iddfs": oracles.iter_deepening_steps,
    "idastar": partial(oracles.iter_deepening_steps, uses_cost=True),
}
COMPLETE_ALGORITHMS = [name for name in ALGORITHMS if name != "follower"]


def generate_case(name, seed, max_size=9, conventions=False):
    maze, rules = generate_random_case(seed, max_size, terrain=name != "jps")
    if name == "jps":
        rules = Rules("".join(Random(seed).sample("LURD", 4)), diagonals=True)
    if conventions and name != "idastar":
        pick = Random(seed).choice
        heuristic, weight = pick(("", *HEURISTICS)), pick((1, 1, 0, 0.5, 1.5, 2, 1000))
        flags = pick((True, False)), pick((True, False))
        rules = Rules(rules.order, rules.diagonals, *flags, heuristic, weight, pick(TIE_BREAKERS))
    return maze, rules


def solve_maze(maze, rules, name):
    return mazegame.solve(mazegame.Level(maze, rules=rules), name)


def run_search(name, maze, rules):
    return SearchTrace(ALGORITHMS[name], TileSpace(maze, rules))


def to_tile_list(array):
    return list(map(tuple, array.tolist()))


@parametrize_seeds(300, quick_count=40)
@pytest.mark.parametrize("name", COMPLETE_ALGORITHMS)
def test_paths_are_valid_and_meet_optimality_guarantees(seeds, name):
    for seed in seeds:
        maze, rules = generate_case(name, seed)
        result, min_moves = (
            solve_maze(maze, rules, name),
            oracles.compute_shortest_distance(maze, rules),
        )
        path = to_tile_list(result.path)
        assert result.found == (min_moves is not None), seed
        if not result.found:
            assert (result.moves, result.cost, path) == (None, None, [])
            continue
        assert path[0] == maze.start
        assert path[-1] in maze.goals
        assert len(set(path)) == len(path)
        assert all(b in oracles.iter_neighbours(maze, rules, a) for a, b in pairwise(path)), seed
        cost = sum(oracles.compute_move_cost(maze, a, b) for a, b in pairwise(path))
        assert result.cost == pytest.approx(float(cost))
        if name in ("bfs", "bidirectional", "iddfs"):
            assert result.moves == min_moves, seed
        if name in ("dijkstra", "astar", "jps", "idastar"):
            assert result.cost == pytest.approx(
                oracles.compute_shortest_distance(maze, rules, "weight")
            ), seed


def test_dfs_visit_order_matches_recursive_dfs():
    for seed in range(400):
        maze, rules = generate_random_case(seed, max_size=12)
        result = solve_maze(maze, rules, "dfs")
        assert (
            to_tile_list(result.visits),
            to_tile_list(result.path),
        ) == oracles.run_recursive_dfs(maze, rules)


def test_distances_match_networkx():
    for seed in range(60):
        maze, rules = generate_random_case(seed, max_size=40)
        expected = np.full(maze.tiles.shape, -1)
        for tile, moves in nx.shortest_path_length(
            oracles.build_networkx_graph(maze, rules), maze.start
        ).items():
            expected[tile] = moves
        assert (solve_maze(maze, rules, "bfs").distances == expected).all()


@parametrize_seeds(250, quick_count=40)
@pytest.mark.parametrize("name", STEP_ORACLES)
def test_visit_order_matches_the_oracle_under_every_convention(seeds, name):
    for seed in seeds:
        maze, rules = generate_case(name, seed, conventions=True)
        expected = [tile for tile, _ in STEP_ORACLES[name](maze, rules)]
        result = solve_maze(maze, rules, name)
        assert to_tile_list(result.visits) == expected, (seed, rules)
        assert result.found == (oracles.compute_shortest_distance(maze, rules) is not None)
        if name in ("astar", "dijkstra") and result.found and not result.caveat:
            assert result.cost == pytest.approx(
                oracles.compute_shortest_distance(maze, rules, "weight")
            ), seed


@pytest.mark.sample(every=3)
@pytest.mark.parametrize("name", STEP_ORACLES)
def test_steps_support_random_access(name, monkeypatch):
    monkeypatch.setattr(frontier_history, "MIN_SNAPSHOT_INTERVAL", 4)
    for seed in range(50):
        maze, rules = generate_case(name, seed, 7, conventions=seed % 2)
        search = run_search(name, maze, rules)
        while not search.is_done:
            search.advance(3)
        steps, grid = list(STEP_ORACLES[name](maze, rules)), search.space
        assert search.step_count == len(steps), seed
        for step in np.random.default_rng(seed).permutation(len(steps))[:60] + 1:
            tile, frontier = steps[step - 1]
            entries = search.get_entries(step, 999)
            assert grid.to_tile(search.get_current_node(step)) == tile
            assert [grid.to_tile(e.node) for e in entries] == [t for t, _ in frontier], (seed, step)
            assert search.get_entries(step, 2) == entries[:2]
            assert search.get_frontier_counts(step).size == len(frontier)
            live = {
                e.node: parent
                for e, (_, parent) in zip(entries, frontier, strict=True)
                if not e.is_stale
            }
            assert {n: grid.to_tile(search.get_parent_at(n, step)) for n in live} == live
            reached = (n for n in range(grid.size) if search.is_reached(n, step))
            assert [n for n in reached if not search.is_visited(n, step)] == sorted(live), seed
            assert set(search.get_frontier_nodes(step, 999).tolist()) == set(live)
            route = to_tile_list(grid.to_tiles(search.get_path_to(search.get_current_node(step))))
            assert (route[0], route[-1]) == (maze.start, tile)
            assert all(b in oracles.iter_neighbours(maze, rules, a) for a, b in pairwise(route))


def test_jump_points_match_the_recursive_oracle():
    for seed in range(200):
        maze, rules = generate_case("jps", seed, 14)
        assert to_tile_list(solve_maze(maze, rules, "jps").visits) == oracles.find_jump_points(
            maze, rules
        ), seed


def test_jump_point_search_reports_its_preconditions():
    with pytest.raises(mazegame.MazeError, match="diagonals"):
        mazegame.solve(parse_level_text("S.T"), "jps")
    with pytest.raises(mazegame.MazeError, match="mud"):
        mazegame.solve(parse_level_text("S5T"), "jps", diagonals=True)


def test_wall_follower_uses_the_left_hand_rule():
    walk = mazegame.solve(parse_level_text("#.#\nS..\n#.T"), "follower", order="RDLU")
    assert to_tile_list(walk.visits) == [(1, 0), (1, 1), (1, 2), (2, 2)]
    for seed in range(30):
        perfect = mazegame.generate((11, 15), "wilson", seed=seed)
        walk = mazegame.solve(perfect, "follower")
        assert to_tile_list(walk.path) == to_tile_list(mazegame.solve(perfect).path)
        directions = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(to_tile_list(walk.visits))]
        for (row, column), (down, right), turn in list(
            zip(walk.visits[1:], directions, directions[1:], strict=False)
        )[15:]:
            assert (turn == (-right, down)) == bool(perfect.tiles[row - right, column + down])


@pytest.mark.parametrize("text", ["S....\n.....\n..T..\n.....\n.....", "S.#T\n..#."])
def test_wall_follower_stops_on_a_cycle(text):
    walk = mazegame.solve(parse_level_text(text), "follower")
    assert walk.gave_up
    assert not walk.found
    assert walk.different_tiles < walk.visited


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_heuristic_handles_multiple_goals(heuristic):
    goals = [tuple(goal) for goal in np.random.default_rng(1).integers(0, 19, (12, 2)).tolist()]
    maze, rules = Maze(np.ones((19, 40), np.uint8), (0, 0), goals), Rules(heuristic=heuristic)
    grid = Grid(maze, rules)
    measure = heuristics.create_metric(grid, 1)
    table = grid.unflatten(heuristics.get_heuristic_table(grid, measure)) / measure.straight
    for tile in np.ndindex(19, 40):
        assert table[tile] == pytest.approx(
            float(oracles.compute_heuristic(maze, rules, tile)), abs=1e-5
        )


@pytest.mark.parametrize(
    ("options", "expects_warning"),
    [
        ({}, False),
        ({"weight": 1.5}, True),
        ({"weight": 9, "heuristic": "zero"}, False),
        ({"diagonals": True, "heuristic": "manhattan"}, True),
        ({"diagonals": True, "heuristic": "euclidean"}, False),
    ],
)
def test_inadmissible_heuristic_is_reported(options, expects_warning):
    assert (
        bool(mazegame.solve(parse_level_text("S.\n.T"), "astar", **options).caveat)
        == expects_warning
    )


def test_conventions_are_saved_and_a_conflicting_legacy_key_is_preserved(tmp_path):
    rules = Rules("UDLR", False, True, True, "zero", 2.5, "newest")
    mazegame.save(replace(parse_level_text("S.T"), rules=rules), tmp_path / "a.maze")
    assert mazegame.load(tmp_path / "a.maze").rules == rules
    old = parse_level_text("+++\nweight = 'a tenth of the mark'\n+++\nS.T")
    assert (old.rules, old.extras) == (Rules(), {"weight": "a tenth of the mark"})
    assert "weight must be a number" in old.assumed


def load_lesson_level(name):
    """Return the level of the lesson page called `name`."""
    lessons = map(mazegame.load, (ROOT / "levels" / "lessons").iterdir())
    page = next(page for each in lessons for page in each.pages if page.title == name)
    return mazegame.Level(page.board, algorithm=page.algorithm, rules=page.rules)


def test_worked_examples_give_the_expected_results():
    order = [(0, 2), (0, 1), (1, 2), (2, 2), (2, 1), (2, 0)]
    assert to_tile_list(mazegame.solve(load_lesson_level("Depth first")).visits) == order
    assert mazegame.solve(load_lesson_level("Near before far")).distances.tolist() == [
        [-1, 1, 0],
        [-1, -1, 1],
        [4, 3, 2],
    ]
    assert to_tile_list(mazegame.solve(load_lesson_level("No choice at all")).path) == [
        (0, 0),
        (0, 1),
        (1, 1),
        (2, 1),
        (2, 2),
    ]
    loops = mazegame.solve(load_lesson_level("The long way"))
    assert loops.moves > oracles.compute_shortest_distance(loops.level.maze, Rules())
    assert len(set(to_tile_list(loops.visits))) == loops.visited
    shortest = mazegame.solve(load_lesson_level("A new order"))
    assert (shortest.moves, shortest.visited) == (5, 8)
    exits = mazegame.solve(load_lesson_level("No going back"))
    assert (to_tile_list(exits.path), exits.visited) == ([(0, 0), (0, 1), (1, 1), (2, 1)], 9)
    exhausted_solution = mazegame.solve(load_lesson_level("Running dry"))
    assert not exhausted_solution.found
    assert exhausted_solution.visited == (exhausted_solution.distances >= 0).sum()


def test_later_lesson_examples_give_the_expected_results():
    solve = mazegame.solve
    assert (
        solve(load_lesson_level("Short is not cheap")).cost
        < solve(load_lesson_level("Short is not cheap"), "bfs").cost
    )
    assert (
        solve(load_lesson_level("A sense of direction")).visited
        < solve(load_lesson_level("A sense of direction"), "dijkstra").visited / 2
    )
    assert (
        solve(load_lesson_level("All compass")).moves
        > solve(load_lesson_level("All compass"), "astar").moves
    )
    assert (
        solve(load_lesson_level("From both ends")).visited
        < solve(load_lesson_level("From both ends"), "bfs").visited / 2
    )
    assert (
        solve(load_lesson_level("DFS on a lead")).moves
        < solve(load_lesson_level("DFS on a lead"), "dfs").moves
    )
    lessons = [mazegame.load(path) for path in (ROOT / "levels" / "lessons").iterdir()]
    assert all(each.hint and each.speed == 2 for each in lessons)
    assert {each.algorithm for each in lessons} <= set(ALGORITHMS)


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if name != "jps"])
def test_boundary_cases_and_degenerate_maps_are_handled(name):
    assert not mazegame.solve(parse_level_text("S#T"), name, diagonals=True).found
    assert not mazegame.solve(parse_level_text("S\n#\nT"), name).found
    # rows are contiguous in the flat array
    assert not mazegame.solve(parse_level_text(".#S\nT#."), name).found
    assert not mazegame.solve(parse_level_text("S#\n#T"), name, diagonals=True).found
    assert mazegame.solve(parse_level_text("S..T"), name).moves == 3
    assert mazegame.solve(parse_level_text("S\n.\nT"), name).moves == 2
    start_at_goal = mazegame.solve(
        parse_level_text("S..T"), name, start=(0, 1), goals=[(0, 1), (0, 3)]
    )
    assert (start_at_goal.moves, start_at_goal.visited, to_tile_list(start_at_goal.path)) == (
        0,
        1,
        [(0, 1)],
    )


def test_dfs_has_no_recursion_limit():
    assert mazegame.solve(np.ones((301, 301)), "dfs").moves == 301 * 301 - 1


def test_iterative_deepening_is_polynomial_on_an_open_grid_and_stops_at_its_limit(monkeypatch):
    open_grid = np.ones((20, 20))
    assert mazegame.solve(open_grid, "iddfs").visited <= 39 * 400
    monkeypatch.setattr(log, "STEP_LIMIT", 500)
    result = mazegame.solve(open_grid, "iddfs")
    assert (result.found, result.gave_up, result.visited) == (False, True, 500)


def test_long_path_is_built_incrementally_over_several_calls():
    search = run_search(
        "dfs", Maze(np.ones((41, 41), np.uint8), (0, 0), ((40, 40),)), Rules()
    ).run()
    route = PathCache(search.parent, search.depth, False)
    for step in (1500, 700, 1681):
        while len(part := route.get_path_to(search.get_current_node(step), 100)) < step:
            assert not search.is_complete_path(part)
        assert part.tolist() == search.visits[:step].tolist()


@pytest.mark.skipif(
    not jit.is_numba_installed() and not os.environ.get("NO_SKIPS"), reason="needs numba"
)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_compiled_and_interpreted_traces_are_identical(name, monkeypatch):
    assert allowlist.TESTED[name] == allowlist.compute_fingerprint(ALGORITHMS[name]), (
        "write it into allowlist.py"
    )
    for seed in range(30):
        case, traces = generate_case(name, seed, 40 if seed else 150, conventions=True), []
        for mode in "01":
            monkeypatch.setenv("MAZEGAME_FAST", mode)
            search = run_to_completion(run_search(name, *case).run_in_slices())
            is_by_name = search.space.rules.ties == "name" and search.algorithm.supports_convention(
                "ties"
            )
            assert search.is_compiled == (mode == "1" and not is_by_name)
            steps = range(0, search.step_count + 1, 1 + search.step_count // 20)
            written = search.visits[: search.step_count], search.path, search.parent, search.depth
            entries = [
                (search.get_frontier_counts(step), search.get_entries(step, 30)) for step in steps
            ]
            traces.append(([array.tolist() for array in written], entries, search.outcome))
        assert traces[0] == traces[1]


@pytest.mark.skipif(
    not jit.is_numba_installed() and not os.environ.get("NO_SKIPS"), reason="needs numba"
)
def test_compiled_trace_is_readable_while_its_thread_runs(monkeypatch):
    maze = mazegame.generate((301, 301), "scatter", seed=1).maze
    monkeypatch.setenv("MAZEGAME_FAST", "0")
    expected = solve_maze(maze, Rules(), "dijkstra")
    monkeypatch.setenv("MAZEGAME_FAST", "1")
    search = run_search("dijkstra", maze, Rules())
    while not search.is_done:
        search.advance(5000)
        if step := search.step_count:
            assert search.space.to_tile(search.get_current_node(step)) == tuple(
                expected.visits[step - 1]
            )
    assert (search.step_count, search.move_count) == (expected.visited, expected.moves)


def test_first_of_two_equal_cost_paths_is_kept():
    open_grid = Maze(np.ones((2, 2), np.uint8), (0, 0), ((1, 1),))
    assert to_tile_list(solve_maze(open_grid, Rules(), "dijkstra").path) == [(0, 0), (0, 1), (1, 1)]


def test_bidirectional_search_stops_when_either_frontier_is_empty():
    assert mazegame.solve(parse_level_text("S.......#T"), "bidirectional").visited == 2
