"""The text of a large graph is applied after a pause in typing, and is never lost."""

import pytest

HEADER = '+++\nformat = 4\nstart = "n0"\ngoal = "n1"\n+++\n'


def type_edge(game, tmp_path, node_count):
    edges = "".join(f"n{a} - n{b}\n" for a in range(node_count) for b in range(a))
    game.open_file(tmp_path / "graph.maze", HEADER + edges)
    game.press_keys("t")
    game.type_text("n0 - added")


def test_small_graph_is_updated_without_a_pause(game, tmp_path):
    type_edge(game, tmp_path, 5)
    assert "added" in game.document.level.graph.nodes


def test_large_graph_is_updated_after_a_pause(game, tmp_path):
    type_edge(game, tmp_path, 33)
    for character in "_node":  # for longer than the main loop's interval for saving input
        game.advance_time(0.2)
        game.type_text(character)
    assert len(game.document.level.graph.nodes) == 33
    game.advance_time(0.7)
    game.run_frames()
    assert "added_node" in game.document.level.graph.nodes


@pytest.mark.parametrize("keys", ["esc", "ctrl+s", "ctrl+q"])
def test_closing_the_form_applies_pending_text(game, tmp_path, keys):
    type_edge(game, tmp_path, 33)
    game.press_keys(keys)
    assert "added" in game.document.level.graph.nodes


def test_shutdown_applies_pending_text(game, tmp_path):
    type_edge(game, tmp_path, 33)
    game.main_loop.close()
    assert "added" in game.document.level.graph.nodes
