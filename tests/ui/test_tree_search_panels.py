"""Tree search in the window: the rules dialog, the panels and the board."""

from collections import Counter

import pytest

from mazegame.ui.board.graph_painter import GraphPainter
from mazegame.ui.widgets.text_field import read_clipboard

EDGES = "S - A\nS - B\nA - B\nA - C\nC - G\n"


def open_search(game, tmp_path, keys, step, body=EDGES):
    endpoints = 'format = 4\nstart = "S"\ngoal = "G"\n' if body == EDGES else ""
    game.open_file(tmp_path / "level.maze", f"+++\n{endpoints}{keys}\n+++\n{body}")
    game.sandbox.searches.panel.open("code")
    game.sandbox.searches.mark_step(step)
    game.run_frames()


def test_dialog_sets_duplicate_check_and_depth_limit(game, tmp_path):
    open_search(game, tmp_path, 'algorithm = "dfs"', 0)
    game.press_keys("o")
    game.click_control("duplicate_check Path")
    game.click_control("Depth limit")
    game.type_text("2")
    game.click_control("CS188")
    assert "alphabetically" in " ".join(game.get_texts())
    game.click_control("Default")
    game.click_control("OK")
    game.press_keys("end ctrl+shift+t")
    assert read_clipboard() == "S A B C B A"
    assert "Cut off at depth 2" in game.get_texts()


def test_order_line_separates_rounds_and_is_copied_whole(game, tmp_path):
    open_search(game, tmp_path, 'algorithm = "iddfs"', 6)
    assert "Order: S; S A B; S A" in game.get_texts()
    game.click_control("copy_order")
    assert read_clipboard() == "S; S A B; S A B C B A; S A B C G"


def test_paths_tab_lists_the_frontier_in_pop_order(game, tmp_path):
    open_search(game, tmp_path, 'duplicate_check = "path"', 3)
    game.click_control("tab Paths")
    paths = [text for text in game.get_texts() if text.startswith("S →")]
    assert paths == ["S → A → B", "S → A → C", "S → B → A"]


def test_tree_shows_a_state_once_for_each_path(game, tmp_path):
    open_search(game, tmp_path, 'duplicate_check = "path"', 7)
    other_texts = Counter(game.get_texts())
    game.click_control("tab Tree")
    tree_texts = Counter(game.get_texts()) - other_texts
    assert [tree_texts[name] for name in "SABCG"] == [1, 2, 2, 2, 1]


def test_board_shows_repeated_visits(game, tmp_path, monkeypatch):
    open_search(game, tmp_path, 'duplicate_check = "none"', 12)
    labels = []
    monkeypatch.setattr(GraphPainter, "draw_label", lambda _, __, text, *rest: labels.append(text))
    game.get_texts()
    assert labels == ["×4", "×2", "×4"]  # A, B and S


def test_search_says_that_it_ignores_the_duplicate_check(game, tmp_path):
    open_search(game, tmp_path, 'algorithm = "bidirectional"\nduplicate_check = "none"', 1)
    assert "ignores the duplicate check" in " ".join(game.get_texts()).lower()


@pytest.mark.slow
@pytest.mark.parametrize("body", [EDGES, "S..\n.3.\n..T"])
@pytest.mark.parametrize("check", ["visited", "path", "none"])
@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "dijkstra", "astar", "greedy", "idastar"])
def test_every_view_draws_each_step(game, tmp_path, algorithm, check, body):
    keys = f'algorithm = "{algorithm}"\nduplicate_check = "{check}"\ndepth_limit = 3'
    open_search(game, tmp_path, keys, 0, body)
    searches = game.sandbox.searches
    for step in range(1, min(8, game.search.step_count) + 1):
        searches.controller.seek(step - 1)
        game.press_keys("right n")
        assert searches.step == step
        for tab in searches.panel.tabs.keys() - {"results"}:
            searches.panel.open(tab)
            game.get_texts()
        searches.panel.toggle_recursion()
        for _ in range(4):
            searches.step_line(-1)
            game.get_texts()
