"""The automatic layout of a graph runs in a thread, and loses no input meanwhile."""

import threading

import networkx
import pygame
import pytest

from mazegame.rendering import graph_layout

GRAPH = '+++\nformat = 4\nstart = "S"\ngoal = "G"\n+++\nS - A\nA - G\n'
POSITIONS = "[places]\nS = [10, 10]\nA = [50, 50]\nG = [90, 10]\n"


class LayoutSpy:
    """Records the threads that call `spring_layout`, and blocks them unless `can_run` is set."""

    def __init__(self):
        self.threads = set()
        self.can_run = threading.Event()
        self.can_run.set()
        self._spring_layout = networkx.spring_layout

    def __call__(self, graph, **options):
        self.threads.add(threading.current_thread())
        assert self.can_run.wait(timeout=5)
        return self._spring_layout(graph, **options | {"iterations": 1})


@pytest.fixture
def layout_spy(monkeypatch):
    monkeypatch.setattr(networkx, "spring_layout", spy := LayoutSpy())
    uncached = graph_layout._compute_best_layout.__wrapped__
    monkeypatch.setattr(graph_layout, "_compute_best_layout", uncached)
    return spy


def test_opening_a_graph_lays_it_out_in_a_thread(game, tmp_path, layout_spy):
    game.open_file(tmp_path / "graph.maze", GRAPH)
    assert layout_spy.threads
    assert threading.main_thread() not in layout_spy.threads


def test_layout_command_runs_in_a_thread(game, tmp_path, layout_spy):
    game.open_file(tmp_path / "graph.maze", GRAPH.replace("+++\nS", f"{POSITIONS}+++\nS"))
    assert not layout_spy.threads
    game.press_keys("f")
    assert not game.document.level.graph.positions
    assert layout_spy.threads
    assert threading.main_thread() not in layout_spy.threads


@pytest.mark.parametrize("closes_form", [False, True])
def test_text_typed_during_a_layout_is_applied(game, tmp_path, layout_spy, closes_form):
    game.open_file(tmp_path / "graph.maze", GRAPH)
    game.press_keys("t")
    layout_spy.can_run.clear()
    for text in ("A - B", "C"):
        game.post_event(pygame.TEXTINPUT, text=text)
        game.main_loop.run_frame(1 / 60)
    assert game.document.level.graph.nodes == ("A", "G", "S")
    layout_spy.can_run.set()
    if closes_form:
        game.press_keys("esc")
    else:
        game.run_frames(2)
    assert game.document.level.graph.nodes == ("A", "BC", "G", "S")
