from math import inf
from unittest.mock import patch

import pytest

import mazegame
from mazegame.formats import ImportOptions
from mazegame.plugins.course.lessons import Lesson, LessonAttempt
from mazegame.plugins.course.mode import LearnMode
from mazegame.search.board_adapter import get_board_adapter
from mazegame.search.options import apply_options
from mazegame.search.recording.search_run import SearchRun
from mazegame.storage import directories
from mazegame.ui.launch import create_main_loop
from mazegame.ui.widgets.canvas import Canvas
from mazegame.util.jobs import run_to_completion
from tests.oracles import parse_level_text


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 540), (1280, 800)])
def test_presenter_remote_completes_the_course_without_truncated_text(game, size):
    game.main_loop.settings.set(reduced_motion=True)
    game.resize_window(size)
    game.press_keys("5 enter")
    truncated, course_state = set(), game.application.get_mode(LearnMode).course_state
    while isinstance(parse_candidate := course_state.attempt, LessonAttempt):
        while parse_candidate.current_page.is_busy:
            game.run_frames()
        if question := parse_candidate.current_page.unanswered_question:
            if question.options:
                game.press_keys("b")
            elif not question.fields:
                board = parse_candidate.current_page.page.board
                game.drag_tiles(
                    get_board_adapter(board).numbering.to_tile(question.trace.space.start)
                )  # an incorrect answer
            truncated |= set(game.gui.truncated_texts)
            while not question.is_answered:
                course_state.reveal_or_advance()
                game.main_loop.screen.update(0)
            game.main_loop.draw()
        truncated |= set(game.gui.truncated_texts)
        game.press_keys("pagedown")
    assert not truncated
    assert (
        course_state.count_completed_pages(course_state.lessons[0]) == 3
    )  # pages without a question


def test_frontier_is_shown_after_a_question_is_answered(game):
    game.press_keys("5 enter n n n")
    assert "Queue" not in game.get_texts()
    game.press_keys("h h h")
    assert "Queue" in game.get_texts()


def test_exam_is_taken_scored_and_reviewed(game):
    game.resize_window((800, 540))
    game.press_keys("5 x")
    exam = game.application.get_mode(LearnMode).course_state.attempt
    board = exam.current_page.page.board
    game.drag_tiles(board.start)
    assert "Click again to deselect" in game.get_texts()
    assert "Not (" not in " ".join(game.get_texts())
    game.press_keys("n " * 10)
    assert "not answered 9" in game.main_loop.toast.text
    game.press_keys("n " * 9)
    assert "0 of 10 right" in game.get_texts()
    game.press_keys("enter")
    assert "Red was yours, and green is right" in game.get_texts()
    assert not game.gui.truncated_texts


def test_digits_typed_in_an_answer_do_not_switch_mode(game, tmp_path):
    page = "[[page]]\nalgorithm = 'astar'\nstep = 1\nask = 'figures'"
    game.open_file(tmp_path / "a.maze", f"+++\n{page}\n+++\nS3.T")
    for digit in "32":
        game.press_keys(digit)
        game.type_text(digit)
        game.press_keys("enter")
    assert game.application.get_mode(
        LearnMode
    ).course_state.attempt.current_page.question.is_answered


def test_unanswered_question_blocks_stepping(game, tmp_path):
    game.open_file(tmp_path / "a.maze", "+++\n[[page]]\nstep = 1\nask = 'next'\n+++\nS..T")
    game.press_keys("right end space enter")
    assert (
        game.application.get_mode(LearnMode).course_state.attempt.current_page.controller.step == 1
    )
    game.drag_tiles((0, 1))
    game.press_keys("home")
    assert (
        game.application.get_mode(LearnMode).course_state.attempt.current_page.controller.step == 0
    )


def test_typed_page_text_persists_however_the_dialog_closes(game):
    game.press_keys("space ctrl+l")
    game.click_control("Add page")
    game.type_text("First")
    game.press_keys("esc")
    assert [page.title for page in game.document.level.pages] == ["First"]


def test_presenter_steps_with_a_remote(game):
    game.press_keys("z pagedown pagedown pagedown pageup")
    assert game.controller.step == 2
    assert "Queue" in game.get_texts()
    game.press_keys("esc")
    assert "Generate" in game.get_texts()


def test_worksheets_are_generated_from_the_ui(game, home):
    game.press_keys("ctrl+p")
    game.type_text("3")
    game.press_keys("enter enter")
    assert sorted(path.name for path in (home / "exports" / "Worksheets").iterdir())[4:] == [
        "03.html",
        "03.maze",
        "key.html",
        "sheets.html",
    ]


@pytest.mark.parametrize(("algorithm", "mode"), [(None, "learn"), ("dfs", "sandbox")])
def test_search_options_open_a_lesson_in_the_sandbox(algorithm, mode):
    lesson = directories.BUILTIN_LEVELS / "lessons" / "03-breadth-first-search.maze"
    app = create_main_loop(lesson, ImportOptions(), lambda level: apply_options(level, algorithm))
    while app.dialogs:  # under load, parsing continues behind a progress bar
        app.run_frame(1 / 60)
    app.window.destroy()
    app.close()
    assert app.application.mode.name == mode


def test_page_can_be_created_previewed_recaptured_saved_and_listed(game, home):
    game.press_keys("home right right ctrl+l")
    game.click_control("Add page")
    game.press_keys("tab")
    game.type_text("{visits} of {vists}")
    game.press_keys("enter")
    game.click_control("ask What is next")
    assert "{vists} will not be filled in." in game.get_texts()
    assert f"{game.search.run().step_count} of {{vists}}" in game.get_texts()
    game.click_control("Try it")
    assert "Queue" not in game.get_texts()  # it would reveal the answer
    game.press_keys("esc")
    game.click_control("Load")
    game.press_keys("right ctrl+l")
    game.click_control("Update")
    game.press_keys("esc ctrl+s enter 5 5")
    (page,) = mazegame.load(home / "exports" / "My two rooms.maze").pages
    assert (page.step, page.ask, page.text) == (3, "next", "{visits} of {vists}\n")
    assert "My two rooms" in game.get_texts()


@pytest.mark.parametrize("keys", ["a c", "d k"])
def test_slide_uses_the_algorithm_shown_in_the_window(game, keys):
    game.press_keys(f"{keys} home pagedown pagedown pagedown")
    sentence = game.sandbox.searches.commentary.describe_step(3)
    with patch.object(
        Canvas, "draw_paragraph", autospec=True, side_effect=Canvas.draw_paragraph
    ) as drawn:
        game.press_keys("ctrl+shift+p enter")
    slides = [call.args[1] for call in drawn.mock_calls if call.args[0] is not game.gui]
    assert slides == [sentence]


def test_practice_uses_course_conventions_and_states_the_tie_break(game):
    game.resize_window((800, 540))
    game.press_keys("5 p")
    practice = game.application.get_mode(LearnMode).course_state.attempt
    practice.select_algorithm("dfs")
    practice.select_course("cs50")
    assert practice.current_page.page.algorithm == "stack"
    practice.select_algorithm("astar")
    practice.select_course("default")
    for _ in range(12):
        game.press_keys("n")
        is_graph = practice.current_page.page.rules.is_for_graph
        winner = "the first in the alphabet" if is_graph else "the lowest h, then the oldest"
        assert winner in practice.current_page.text
        assert not game.gui.truncated_texts


def test_typing_continues_after_a_click_and_can_be_undone(game):
    game.press_keys("home right right ctrl+l")
    game.click_control("Add page")
    game.press_keys("enter")
    for piece in ("One paragraph. ", "Two"):
        game.type_text(piece * 9)
        game.click_control("ask What is next")
    game.press_keys("ctrl+a")
    game.type_text("x")
    game.press_keys("ctrl+z up end enter esc")
    text = game.document.level.pages[0].text
    assert text.replace("\n", "") == "One paragraph. " * 9 + "Two" * 9
    assert 0 < text.index("\n") < len(text) - 27


EMPTY_GRID = "\n".join(["S" + "." * 63, *["." * 64] * 62, "." * 63 + "T"])


@pytest.mark.parametrize(
    ("page", "keys"),
    [
        ("algorithm = 'greedy'\nask = 'walls'", "h"),
        ("text = '{iddfs.visits} {idastar.nothing}'", ""),
        ("algorithm = 'iddfs'\nstep = 'end'", ""),
    ],
)
def test_page_searches_do_not_block_a_frame(game, tmp_path, page, keys):
    slices, original = [], SearchRun.advance

    def advance(run, work, blocking=False):
        slices.append(work)
        assert work <= run.slice_steps
        original(run, work, blocking)

    with (
        patch.object(SearchRun, "advance", advance),
        patch("mazegame.util.jobs.perf_counter", lambda: inf),
    ):
        game.application.get_mode(LearnMode).course_state.open_lesson(
            Lesson(tmp_path, parse_level_text(f"+++\n[[page]]\n{page}\n+++\n{EMPTY_GRID}"))
        )
        game.application.select_mode("learn")
        open_page = game.application.get_mode(LearnMode).course_state.attempt.current_page
        run_to_completion(open_page.run_pending_task()) if keys else None
        slices.clear()
        game.press_keys(keys)
        game.run_frames(3)
    assert open_page.is_busy
    assert 0 < len(slices) < 40
    assert "Searching…" in game.get_texts()


@pytest.mark.parametrize(
    ("keys", "expected_message"), [("b", "wherever the walls"), ("d", "no walls were found")]
)
def test_the_editor_refuses_a_walls_question_with_no_answer(game, tmp_path, keys, expected_message):
    game.open_file(tmp_path / "a.maze", "S...T")
    game.press_keys(f"{keys} ctrl+l")
    game.click_control("Add page")
    game.click_control("ask Make it lose")
    assert expected_message in " ".join(game.get_texts())
    assert game.document.level.pages[0].ask == ""


def test_label_legend_changes_when_priorities_replace_the_visit_order(game):
    game.press_keys("5 x")
    exam = game.application.get_mode(LearnMode).course_state.attempt
    exam.go_to_page(5)  # asks for g and h of A* on a grid
    game.press_keys("tab")
    assert "visit order." in " ".join(game.get_texts())
    exam.submit_exam()
    exam.current_page.reveal_answer()
    game.press_keys("tab")
    texts = " ".join(game.get_texts())
    assert "priorities." in texts
    assert "visit order." not in texts
