"""Graphs in the Sandbox."""

import pytest

import mazegame
from mazegame.plugins.debugger.ui.actions import DebuggerAction
from mazegame.rendering.graph_layout import get_graph_layout
from mazegame.storage import directories
from mazegame.ui.keys import Action
from tests.ui.test_text_layout import find_layout_errors

CHEAPER_PATH_GRAPH = directories.BUILTIN_LEVELS / "graphs" / "a-cheaper-way.maze"


def get_graph(game):
    return game.document.level.graph


def get_node_position(game, name):
    return get_graph_layout(get_graph(game)).to_tile(get_graph(game).node_ids[name])


@pytest.fixture
def blank_graph(game):
    game.press_keys("ctrl+n")
    game.click_control("New graph")
    return game


def test_a_graph_is_drawn_with_the_mouse_saved_and_undone(blank_graph):
    game = blank_graph
    game.press_keys("i")
    game.drag_tiles(get_node_position(game, "S"), (20, 60))
    game.type_text("2.5")
    game.press_keys("enter")
    game.drag_tiles(get_node_position(game, "A"), get_node_position(game, "G"))
    game.click_control("direction To G")
    game.click_control("OK")
    game.press_keys("w")
    game.drag_tiles(get_node_position(game, "A"), (30, 50))
    assert get_graph(game).costs == {"A": {"S": 2.5, "G": 1}, "G": {}, "S": {"A": 2.5}}
    assert get_node_position(game, "A") == (30, 50)
    assert game.search.run().cost == 3.5
    game.press_keys("ctrl+s enter")
    assert mazegame.load(game.document.path).graph == get_graph(game)
    game.drag_tiles(get_node_position(game, "A"), button=3)
    assert get_graph(game).nodes == ("G", "S")
    game.press_keys("ctrl+z")
    assert get_graph(game).nodes == ("A", "G", "S")


def test_drawing_tracks_the_text_and_an_invalid_line_loses_no_data(blank_graph):
    game = blank_graph
    game.press_keys("t")
    game.type_text("S - A: 2")
    game.press_keys("enter")
    game.type_text("A -> G: x")
    game.run_frames(2)
    assert any("line 2: the cost must be a number" in text for text in game.get_texts())
    game.press_keys("esc")
    assert game.dialog
    assert list(find_layout_errors(game)) == []
    game.press_keys("backspace")
    game.type_text("4")
    game.run_frames(2)
    game.click_control("Done")
    assert game.search.run().cost == 6
    game.press_keys("ctrl+z")
    assert not get_graph(game).edges


def test_maze_to_graph_conversion_is_one_undo_step_and_keeps_the_file(game, tmp_path):
    game.open_file(tmp_path / "a.maze", "S..\n#.#\n#.T")
    before = (tmp_path / "a.maze").read_bytes()
    game.press_keys("shift+g ctrl+s enter")
    assert game.search.run().cost == 4
    assert len(get_graph(game).nodes) == 4
    assert (tmp_path / "a.maze").read_bytes() == before
    game.press_keys("ctrl+z")
    assert game.rows == ["S..", "#.#", "#.T"]


def test_table_shows_an_improved_cost(game):
    game.open_file(CHEAPER_PATH_GRAPH)
    game.press_keys("p home" + " right" * 3)
    game.click_control("tab Table")
    row = next(rect.y for text, rect in game.get_text_rects() if text == "D" and rect.w > 60)
    assert [text for text, rect in game.get_text_rects() if rect.y == row] == ["D", "9", "6", "B"]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 540), (1280, 800)])
def test_every_action_runs_or_reports_an_error_and_text_fits(game, size):
    game.resize_window(size)
    game.open_file(CHEAPER_PATH_GRAPH)
    for keys in ("p a right right", "p", "p", "p", "c", "down", "c o", "esc z", "p", "esc t"):
        game.press_keys(keys)
        assert list(find_layout_errors(game)) == [], keys
    game.press_keys("esc")
    for action in set(game.main_loop.get_commands()) - {
        Action.QUIT,
        Action.FULL_SCREEN,
        DebuggerAction.NEW_SEARCH,
    }:
        game.open_file(CHEAPER_PATH_GRAPH)
        game.press_keys("1 f10")
        game.type_text(action.label.rstrip("…"))
        game.press_keys("enter esc esc")
    for name in game.sandbox.searches.algorithm_titles:
        game.open_file(CHEAPER_PATH_GRAPH)
        game.sandbox.searches.select_algorithm(name)
        game.press_keys("p right right down p end p")


def test_worksheets_can_be_made_while_a_graph_is_open(game, home):
    game.open_file(CHEAPER_PATH_GRAPH)
    game.press_keys("ctrl+p enter enter")
    assert list(home.rglob("sheets.html"))


def test_conventions_form_keeps_an_unedited_weight(game, tmp_path):
    text = "+++\nstart = 'S'\ngoal = 'G'\nweight = 1.41421356\n+++\nS - G\n"
    game.open_file(tmp_path / "weighted.maze", text)
    game.press_keys("O")
    game.click_control("OK")
    assert game.document.level.rules.weight == 1.41421356


def test_notifications_about_a_graph_do_not_mention_tiles_or_a_maze(blank_graph):
    blank_graph.press_keys("ctrl+c")
    assert "Copied the graph to the clipboard as text." in blank_graph.get_texts()
    blank_graph.press_keys("b c j")
    assert "They visit the same nodes in the same order throughout." in blank_graph.get_texts()
