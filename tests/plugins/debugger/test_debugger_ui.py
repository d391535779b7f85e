"""The debugger UI, running a user program."""

import os
import time
from math import inf

import pytest

from mazegame.app.prompts import Answer
from tests.plugins.runner.student_programs import (
    ADJACENCY_DICT_DIJKSTRA,
    BFS,
    GLOBALS,
    PROGRAMS_BY_ASSUMPTION,
    X_AND_Y,
)
from tests.ui.test_text_layout import find_layout_errors

OPEN_GRID = "S..#....\n.#.#.##.\n.#...#..\n.####..#\n........\n#.#.##.T"


def find_line_number(text, source=BFS):
    return next(index for index, line in enumerate(source.split("\n"), 1) if text in line)


def wait_until_idle(game):
    searches = game.sandbox.searches
    for _ in range(5000):
        game.run_frames(2)
        if game.controller.is_done and not game.sandbox.searches.is_busy:
            return game.run_frames(2)
        time.sleep(0.002)
    raise AssertionError(searches)


@pytest.fixture
def start_debugger(game, tmp_path):
    def drop_program(source=BFS, maze=OPEN_GRID):
        if maze:
            game.open_file(tmp_path / "a.maze", maze)
        game.open_file(tmp_path / "lab.py", source)
        game.click_control(Answer.RUN.value)
        wait_until_idle(game)
        game.press_keys("home")
        wait_until_idle(game)
        return game

    return drop_program


def get_variable_values(game):
    return {
        each.name: each.value_text for each in game.sandbox.searches.inspector.snapshot.variables
    }


def press_and_wait(game, keys):
    game.press_keys(keys)
    wait_until_idle(game)


def test_line_stepping_shows_variables_in_both_directions(start_debugger):
    game = start_debugger()
    seen = []
    for keys in ["down"] * 12 + ["up"] * 11:
        press_and_wait(game, keys)
        seen.append(
            (
                game.controller.step,
                game.sandbox.searches.current_line.number,
                get_variable_values(game),
            )
        )
    assert seen[:11] == seen[:11:-1]
    assert seen[0][:2] == (1, find_line_number("== end"))
    assert seen[0][2]["r, c"] == "0, 0"
    assert seen[3][1] == find_line_number("if free")
    assert seen[3][2]["nxt"] == "(-1, 0)"


@pytest.mark.slow
def test_debugger_stays_busy_until_the_line_search_finishes(start_debugger):
    game = start_debugger()
    debugger = game.sandbox.searches.inspector
    debugger.run_to_line(3)
    while debugger.is_busy:
        debugger.advance(inf)
    game.run_frames(2)
    assert "never executed" in game.main_loop.toast.text


@pytest.mark.slow
def test_click_runs_to_a_line_or_to_the_first_access_of_a_tile(start_debugger):
    game = start_debugger()
    game.sandbox.searches.inspector.run_to_line(3)
    wait_until_idle(game)
    assert "never executed" in game.main_loop.toast.text
    game.move_mouse(
        game.gui.to_pixel_rect(next(r.rect for r in game.gui.regions if r.name == "code")).center
    )
    game.scroll_wheel(0, -5)
    game.click_control(f"line {find_line_number('todo.append')}")
    wait_until_idle(game)
    assert game.sandbox.searches.current_line.number == find_line_number("todo.append")
    assert get_variable_values(game)["nxt"] == "(1, 0)"
    assert game.search.get_entries(1, 9, game.sandbox.searches.current_line.frontier_counts) == []
    game.drag_tiles((2, 3))
    wait_until_idle(game)
    assert game.sandbox.searches.current_line.number == find_line_number("nxt = ")
    assert get_variable_values(game)["r, c"] == "2, 2"
    assert not game.document.is_modified


@pytest.mark.slow
def test_parent_map_is_overlaid_on_the_board(start_debugger):
    game = start_debugger()
    press_and_wait(game, "right right")
    game.click_control("show prev")
    wait_until_idle(game)
    overlay_name, items = game.sandbox.searches.inspector.overlay_data
    tile = game.search.space.to_tile
    links = {tile(node): tile(parent) for node, parent in items if parent}
    assert (overlay_name, links) == ("arrows", {(1, 0): (0, 0), (0, 1): (0, 0), (2, 0): (1, 0)})


def test_exception_stops_at_its_line_with_variables_preserved(start_debugger):
    game = start_debugger(BFS.replace("r < len(grid)", "r <= len(grid)"))
    press_and_wait(game, "end")
    assert game.sandbox.searches.highlighted_line == find_line_number("return 0 <=")
    assert get_variable_values(game)["r, c"][0] == "6"
    assert any("IndexError" in text for text in game.get_texts())


@pytest.mark.slow
def test_expected_algorithm_is_selected_from_a_list_and_not_by_shortcuts(start_debugger):
    game = start_debugger(BFS.replace("popleft()", "pop()"), "S..\n...\nT..")
    assert {"solve", "DFS"} <= set(game.get_texts())
    assert not game.sandbox.searches.has_fault
    game.click_control("claim")
    game.click_control("bfs")
    game.press_keys("a")
    game.sandbox.searches.select_algorithm("own")
    wait_until_idle(game)
    assert game.sandbox.source_slot.source.user_program.expected_algorithm == "bfs"


@pytest.mark.slow
def test_suboptimal_path_is_shown_as_a_failure(start_debugger):
    game = start_debugger(
        BFS.replace("popleft()", "pop()").replace("solve", "bfs"), "S...\n.##.\n.T.."
    )
    press_and_wait(game, "end")
    assert game.search.move_count == 7
    assert len(game.sandbox.searches.better_path) == 4
    assert game.count_pixels(game.gui.theme.path) == 0
    assert "The green path is optimal." in game.get_texts()


@pytest.mark.slow
def test_saving_the_program_reruns_it_at_the_same_step(start_debugger, tmp_path):
    game = start_debugger()
    press_and_wait(game, "right right right")
    (tmp_path / "lab.py").write_text(
        BFS.replace("(-1, 0), (1, 0), (0, -1), (0, 1)", "(0, 1), (1, 0), (0, -1), (-1, 0)")
    )
    os.utime(tmp_path / "lab.py", (1, 1))
    wait_until_idle(game)
    assert (game.controller.step, get_variable_values(game)["r, c"]) == (3, "1, 0")


@pytest.mark.slow
def test_calling_convention_can_be_changed(start_debugger):
    game = start_debugger()
    game.click_control("change")
    game.click_control("pick tile-order")
    game.click_control("x,y")
    game.click_control("OK")
    wait_until_idle(game)
    assert game.sandbox.source_slot.source.user_program.inference.convention.is_xy
    assert game.sandbox.source_slot.source.user_program.program.overrides == (
        ("tile-order", "x,y"),
    )


@pytest.mark.slow
def test_maze_is_adapted_to_fixed_endpoints_unless_it_is_the_users_maze(start_debugger):
    source = PROGRAMS_BY_ASSUMPTION["the goal is at the bottom right"]
    game = start_debugger(source, maze=None)
    assert game.search.is_found
    assert game.document.level.goals == ((18, 28),)
    game = start_debugger(source, "S.T\n...")
    assert game.document.level.goals == ((0, 2),)
    game.click_control("Adapt the maze")
    wait_until_idle(game)
    assert game.search.is_found


@pytest.mark.sample(every=4)
@pytest.mark.parametrize("size", [(800, 540), (1280, 800)])
@pytest.mark.parametrize("source", [BFS, GLOBALS], ids=["queue", "calls"])
def test_debugger_text_fits_the_window(start_debugger, size, source):
    game = start_debugger(source)
    game.resize_window(size)
    for keys in ("right right", "down down", "p", "p", "c"):
        press_and_wait(game, keys)
        relevant_errors = [
            layout_error
            for layout_error in find_layout_errors(game)
            if "(row, column)" not in layout_error
        ]
        assert relevant_errors == [], keys
    game.click_control("change")
    assert list(find_layout_errors(game)) == []


@pytest.mark.slow
def test_graph_counterexample_is_shown_and_can_be_stepped(start_debugger):
    game = start_debugger(ADJACENCY_DICT_DIJKSTRA.replace(" or cost + weight < best[near]", ""))
    game.click_control("check it")
    wait_until_idle(game)
    game.click_control("not-shortest")
    wait_until_idle(game)
    assert game.document.level.graph
    assert game.sandbox.searches.has_fault
    press_and_wait(game, "home right down")
    assert get_variable_values(game)["best"].startswith("'S': 0")
    assert game.sandbox.searches.current_line


@pytest.mark.slow
def test_xy_program_is_described_in_xy_coordinates(start_debugger):
    game = start_debugger(X_AND_Y)
    press_and_wait(game, "right right")
    assert get_variable_values(game)["x, y"] == "1, 0"
    assert any("visited (1, 0)" in w for w in game.get_texts())


@pytest.mark.slow
def test_debugger_stays_busy_between_a_stale_request_and_the_next(start_debugger):
    game = start_debugger()
    debugger = game.sandbox.searches.inspector
    game.controller.seek(2)
    debugger.advance(0)
    game.controller.seek(3)
    debugger.advance(inf)
    assert debugger.is_busy == (debugger.snapshot is None)
    debugger.advance(inf)
    assert debugger.snapshot
    assert not debugger.is_busy


@pytest.mark.slow
def test_own_example_is_the_first_maze(start_debugger):
    game = start_debugger(f"{BFS}\nsolve([[0, 0, 1], [1, 0, 0]], (0, 0), (1, 2))", maze="")
    assert game.sandbox.document.level.maze.tiles.tolist() == [[1, 1, 0], [0, 1, 1]]


@pytest.mark.slow
@pytest.mark.usefixtures("small_maze_suite")
def test_confirming_the_call_turns_unusable_into_faulty(start_debugger):
    game = start_debugger(BFS.replace("    return None", "        return None"))
    user_program = game.sandbox.searches.source.user_program
    game.click_control("check it")
    wait_until_idle(game)
    assert user_program.report.verdict == "unusable"
    game.click_control("Confirm the call")
    wait_until_idle(game)
    assert user_program.report.verdict == "faulty"
