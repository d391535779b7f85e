"""The state of a displayed page: its searches, text and question.

A page can require millions of steps, so every search runs as a job. A small job completes in the
constructor, and a larger one continues in `advance`.
"""

from collections.abc import Callable, Mapping
from math import inf

from mazegame.app.user_state import SoundCue
from mazegame.core.level import LessonPage
from mazegame.core.tile_map import MazeError, Tile
from mazegame.plugins.course import questions
from mazegame.plugins.course.graph_questions import AdmissibilityQuestion, CostTableQuestion
from mazegame.plugins.course.placeholders import PlaceholderResolver
from mazegame.plugins.course.questions import Question, QuestionContext
from mazegame.plugins.course.walls_question import WallsQuestion
from mazegame.search.board_adapter import get_board_adapter
from mazegame.search.controller import SearchController
from mazegame.search.space_factory import create_node_formatter
from mazegame.util.jobs import Job, Task

SPEED = 4
SYNCHRONOUS_SLICE_COUNT = 12  # of about a millisecond each
QUESTION_TYPES: dict[str, type[Question]] = {
    "next": questions.NextVisitQuestion,
    "visits": questions.VisitSequenceQuestion,
    "joins": questions.PushedNodesQuestion,
    "order": questions.FrontierOrderQuestion,
    "figures": questions.CostValuesQuestion,
    "why": questions.MultipleChoiceQuestion,
    "walls": WallsQuestion,
    "table": CostTableQuestion,
    "estimate": AdmissibilityQuestion,
}


def format_question_error(error: MazeError) -> str:
    return f"This question cannot be asked here: {error}."


class PageSession:
    def __init__(
        self, page: LessonPage, names: str = "", cue: Callable[[SoundCue], object] = id
    ) -> None:
        self.page = page
        self.names = create_node_formatter(page.board, names)
        algorithms = [page.algorithm, page.compare] if page.compare else [page.algorithm]
        self.controller = SearchController(page.board, page.rules, algorithms)
        self.controller.speed = SPEED
        self.controller.seek(0)
        self.context = QuestionContext(page, self.controller, self.names)
        self.placeholders = PlaceholderResolver(page, self.names)
        self.question: Question | None = None
        self.error_message = ""  # why its question cannot be asked
        self.is_ready = False  # its searches have run, and its question has been set
        self._play_cue = cue
        self._task: Task[None]
        self._start_task(self._prepare_page())

    def _prepare_page(self) -> Job[None]:
        for search in self.controller.searches:
            yield from search.run_in_slices()
        self.controller.seek(self.page.step if self.page.step >= 0 else inf)
        search = self.controller.searches[0]
        self.placeholders.record_page_values(search, self.controller.get_step_of(search))
        yield from self.placeholders.compute_values(self.page.text)
        if self.page.ask:
            try:
                question = QUESTION_TYPES[self.page.ask](self.context)
                yield from question.pending_job or ()
                self.question = question
            except MazeError as error:
                self.error_message = format_question_error(error)
        self.is_ready = True

    def _start_task(self, job: Job[None]) -> None:
        self._task = Task(job)
        for _ in range(SYNCHRONOUS_SLICE_COUNT):
            if not self._task.is_done:
                self._task.advance()

    @property
    def is_busy(self) -> bool:
        return not self._task.is_done

    def run_pending_task(self) -> Job[None]:
        """Run the pending task to completion, yielding its progress."""
        while self.is_busy:
            self._task.advance()
            yield self._task.progress

    def advance(self, seconds: float, deadline: float) -> bool:
        """Advance the pending task until `deadline`, or playback by `seconds`.

        Return True on a change.
        """
        if self.is_busy:
            return self._task.run_until(deadline, at_least_once=True)
        return self.controller.advance(seconds, deadline)

    @property
    def text(self) -> str:
        return self.placeholders.substitute_placeholders(self.page.text)

    def preview_text(self, text: str) -> str:
        """Return `text` with the available placeholder values, and start computing the others."""
        if not self.is_busy and self.placeholders.find_missing_algorithms(text):
            self._start_task(self.placeholders.compute_values(text))
        return self.placeholders.substitute_placeholders(text)

    @property
    def unanswered_question(self) -> Question | None:
        return self.question if self.question and not self.question.is_answered else None

    @property
    def is_recursive(self) -> bool:
        return self.page.panel == "recursion" and self.controller.searches[0].has_recursive_form

    @property
    def is_done(self) -> bool:
        return self.is_ready and not self.unanswered_question

    @property
    def was_revealed(self) -> bool:
        return bool(self.question and self.question.was_revealed)

    def _start_answer(self, action: Callable[[Question], None]) -> None:
        if question := self.unanswered_question:
            self._start_task(self._process_answer(question, action))

    def _process_answer(self, question: Question, action: Callable[[Question], None]) -> Job[None]:
        mistakes = question.mistake_count
        question.pending_job = None
        action(question)
        yield from question.pending_job or ()
        if question.mistake_count > mistakes:
            self._play_cue(SoundCue.REJECTED)
        else:
            self._play_cue(SoundCue.STAR if question.is_answered else SoundCue.WALL)

    def click_tile(self, tile: Tile) -> None:
        if node := get_board_adapter(self.controller.board).numbering.to_index(tile):
            self._start_answer(lambda question: question.click_node(node))

    def choose_option(self, option_index: int) -> None:
        self._start_answer(lambda question: question.choose_option(option_index))

    def submit_fields(self, field_texts: Mapping[str, str]) -> None:
        self._start_answer(lambda question: question.submit_fields(field_texts))

    def reveal_answer(self) -> None:
        if (question := self.unanswered_question) and not self.is_busy:
            question.mistake_count += 1
            question.was_revealed = True
            self._start_answer(lambda question: question.reveal_answer())
