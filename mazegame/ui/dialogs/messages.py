"""Message, confirmation and progress dialogs."""

from collections.abc import Sequence
from functools import partial
from time import perf_counter

from pygame import Rect

from mazegame.app.prompts import Answer, JobRequest
from mazegame.core.tile_map import MazeError
from mazegame.ui.dialogs.base import ButtonHandlers, Dialog, ReplyCallback
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import create_progress_bar, draw_progress_bar
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import Paragraph
from mazegame.ui.widgets.layout import CustomPaint, SizedBox, Widget
from mazegame.ui.widgets.theme import GAP
from mazegame.util.jobs import Task

INDICATOR_WIDTH = 60
SHOW_DELAY = 0.15  # seconds before the progress dialog appears
TIME_SLICE_SECONDS = 0.016  # time budget per frame


class MessageDialog(Dialog):
    preferred_width = 460

    def __init__(
        self,
        shell: Shell,
        title: str,
        message: str,
        answers: Sequence[Answer] = (),
        reply: ReplyCallback = id,
    ) -> None:
        super().__init__(shell)
        self.title = title
        self.message = message
        self._answers = answers
        self._reply = reply
        # OK marks a notice, not a question
        self.blocks_quit = bool(answers) and Answer.OK not in answers

    def build_body(self, gui: Gui) -> Widget:
        return Paragraph(self.message, can_truncate=True)

    def get_buttons(self) -> ButtonHandlers:
        answers = {answer.value: partial(self.submit_answer, answer) for answer in self._answers}
        return answers or {"OK": self.close}

    def cancel(self) -> None:
        self.submit_answer(Answer.CANCEL)

    def submit_answer(self, answer: object) -> None:
        self.close()
        self._reply(answer)


class ProgressDialog(Dialog):
    """Runs a task in time slices, and appears only after `SHOW_DELAY`."""

    preferred_width = 360

    def __init__(self, shell: Shell, request: JobRequest, reply: ReplyCallback) -> None:
        super().__init__(shell)
        self.title = request.title
        self._task = Task(request.job)
        self._reply = reply
        self.blocks_quit = not request.cancellable
        self._start_time = shell.gui.now

    def run_time_slice(self) -> bool:
        """Run the task in the slice that a frame's jobs share. Return True if it has finished."""
        gui = self.shell.gui
        gui.job_deadline = gui.job_deadline or perf_counter() + TIME_SLICE_SECONDS
        try:
            if not self._task.run_until(gui.job_deadline):
                return False
            result = self._task.result
        except (MazeError, MemoryError) as error:
            result = error
        self.close()
        self._reply(result)
        return True

    def update(self, seconds: float) -> bool:
        self.run_time_slice()
        return True

    def cancel(self) -> None:
        if not self.blocks_quit:
            self.close()

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": None if self.blocks_quit else self.close}

    def draw(self, gui: Gui) -> None:
        if gui.now - self._start_time > SHOW_DELAY:
            super().draw(gui)

    def build_body(self, gui: Gui) -> Widget:
        if self._task.progress:
            return create_progress_bar(self._task.progress, GAP + 2)
        return SizedBox(CustomPaint(_draw_indeterminate_bar), height=GAP + 2)


def _draw_indeterminate_bar(gui: Gui, rect: Rect) -> None:
    """Draw an indeterminate progress bar in `rect`."""
    draw_progress_bar(gui, rect, 0)
    left = rect.x + abs(gui.now % 2 - 1) * (rect.w - INDICATOR_WIDTH)
    gui.draw_box(Rect(left, rect.y, INDICATOR_WIDTH, rect.h), gui.theme.accent)
