"""Quizzes, editable exam answers, and presentation mode in Learn and in the Sandbox."""

from unittest.mock import patch

import pygame
import pytest
from PIL import Image

from mazegame.app.user_state import UserState
from mazegame.core.graph import Graph
from mazegame.core.tile_map import Maze, MazeError
from mazegame.plugins.course.mode import LearnMode
from mazegame.plugins.course.practice import PRACTICE_ALGORITHMS, PracticeAttempt, QuizAttempt
from mazegame.ui import export
from mazegame.ui.board.graph_painter import GraphPainter
from mazegame.ui.panels import frontier
from mazegame.ui.panels.code import create_step_description
from mazegame.util.jobs import run_to_completion
from tests.oracles import parse_level_text

GRAPH = "+++\nformat = 4\nstart = 'S'\ngoals = ['G']\n{}\n+++\nS - A\nS - B\nA - B\nA - C\nC - G: 7"
NEXT_VISIT_LESSON = "+++\n[[page]]\nstep = 1\nask = 'next'\n+++\n.S.T"


def get_attempt(game):
    return game.application.get_mode(LearnMode).course_state.attempt


def test_practice_asks_about_mazes_and_graphs():
    practice = PracticeAttempt(UserState(), seed=1)
    board_types = set()
    for _ in range(8):
        board_types.add(type(practice.current_page.page.board))
        practice.advance_page()
    assert board_types == {Maze, Graph}


def test_quiz_asks_for_the_trace_of_the_open_level(game, tmp_path):
    game.open_file(tmp_path / "a.maze", GRAPH.format("duplicate_check = 'path'"))
    game.press_keys("shift+q")
    page = get_attempt(game).current_page
    run_to_completion(page.run_pending_task())
    for name in "SABBCAG":
        page.question.click_node(page.page.board.node_ids[name])
    assert page.question.is_answered
    assert page.question.mistake_count == 0


@pytest.mark.sample(every=5)
@pytest.mark.parametrize("algorithm", PRACTICE_ALGORITHMS)
@pytest.mark.parametrize(
    "text", [GRAPH.format(""), GRAPH.format("duplicate_check = 'path'"), "S.3.\n.#..\n...T", "S#T"]
)
def test_every_quiz_question_can_be_answered(algorithm, text):
    quiz = QuizAttempt(UserState(), parse_level_text(text), algorithm, seed=1)
    for _ in range(8):
        run_to_completion(quiz.current_page.run_pending_task())
        while not quiz.current_page.question.is_answered:
            quiz.current_page.question.reveal_answer()
        quiz.advance_page()
    assert quiz.streak == 8


def test_quiz_refuses_a_level_that_is_too_large():
    level = parse_level_text("\n".join(["S" + "." * 68 + "T", *["." * 70] * 69]))
    with pytest.raises(MazeError, match=r"too large for a quiz.*4,096 tiles"):
        QuizAttempt(UserState(), level, "bfs")


@pytest.mark.slow
def test_typed_exam_answer_survives_leaving_its_page(game):
    game.press_keys("5 x")
    exam = get_attempt(game)
    exam.go_to_page(5)
    game.move_mouse((0, 0))
    game.type_text("12")
    game.type_text("n")
    game.press_keys("n pageup")
    assert game.main_loop.screen.card.fields["g"].text == "12"
    assert exam.draft.field_texts["g"] == "12"


def test_queue_highlights_its_next_entry_only_after_the_answer(game, tmp_path):
    def list_highlights():
        with patch.object(frontier, "draw_entry") as draw_entry:
            game.main_loop.draw()
        return [call.args[4] for call in draw_entry.mock_calls]

    game.open_file(tmp_path / "a.maze", NEXT_VISIT_LESSON)
    assert list_highlights() == [False, False]
    game.press_keys("h")
    assert list_highlights() == [True]


@pytest.mark.slow
def test_z_presents_a_lesson_and_escape_returns_to_it(game):
    game.press_keys("5 enter z pagedown")
    assert game.gui.scale > 1.4
    assert "Sandbox" not in game.get_texts()
    game.press_keys("esc")
    assert game.gui.scale == 1
    assert get_attempt(game).page_index == 1


@pytest.mark.sample(every=2)
@pytest.mark.parametrize("keys", ["z", "5 enter z"])
def test_b_blanks_the_presentation_until_the_next_key(game, keys):
    game.press_keys(keys)
    texts = game.get_texts()
    game.press_keys("b")
    assert not pygame.surfarray.array3d(game.gui.surface).any()
    game.press_keys("pagedown")
    assert game.get_texts() == texts


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["z", "5 enter z"])
def test_slide_is_exported_without_leaving_the_presentation(game, home, keys):
    game.press_keys(f"{keys} ctrl+shift+p enter")
    (path,) = (home / "exports").glob("*.png")
    with Image.open(path) as image:
        assert image.size == (1920, 1080)
    assert game.main_loop.screen.is_presenting


def test_presented_comparison_shows_both_titles(game):
    game.press_keys("c z")
    assert "Breadth-first search vs Depth-first search" in game.get_texts()


def test_presented_edge_cost_is_at_least_a_thirtieth_of_the_window_height(game, tmp_path):
    game.open_file(tmp_path / "a.maze", GRAPH.format(""))
    game.press_keys("z")
    with patch.object(GraphPainter, "draw_label") as draw_label:
        game.main_loop.draw()
    (size,) = (call.args[4] for call in draw_label.mock_calls if call.args[1] == "7")
    assert size >= 800 / 30


@pytest.mark.slow
@pytest.mark.parametrize("is_answered", [False, True])
def test_slide_hides_the_frontier_until_the_question_is_answered(game, tmp_path, is_answered):
    game.open_file(tmp_path / "a.maze", "+++\n[[page]]\nstep = 1\nask = 'joins'\n+++\nS..T")
    with (
        patch.object(export, "FrontierPanel", wraps=export.FrontierPanel) as frontier_panel,
        patch.object(export, "create_step_description", wraps=create_step_description) as describe,
    ):
        game.press_keys("h " * is_answered + "ctrl+shift+p enter")
    assert (frontier_panel.called, describe.called) == (is_answered, is_answered)
