"""Flows: generators that yield requests for user input and receive the responses.

The window handles each request with a dialog. Scripts handle them with `execute_flow`.
"""

from collections.abc import Callable, Generator
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from mazegame.core.tile_map import MazeError
from mazegame.util.jobs import Job, run_to_completion

T = TypeVar("T")


class Answer(Enum):
    SAVE = "Save"
    SAVE_AS = "Save as…"
    DISCARD = "Discard"
    OVERWRITE = "Overwrite"
    REPLACE = "Replace"
    RESTORE = "Restore"
    NOT_NOW = "Not now"
    RUN = "Run it"
    OPEN = "Open them"
    SHOW = "Show it"
    TRASH = "Move to trash"
    OK = "OK"
    CANCEL = "Cancel"


class CancelledError(Exception):
    """Raised in a flow when any of its requests is answered with `Answer.CANCEL`."""


class Prompt(NamedTuple):
    title: str
    message: str
    answers: tuple[Answer, ...]  # the last is the safe default


class SavePathRequest(NamedTuple):
    """A request for a path to save to."""

    title: str
    suggested_path: Path
    suffixes: tuple[str, ...] = ()  # the formats to choose from, if there is more than one


class PluginDialogRequest(NamedTuple):
    """A request that a plugin's own dialog answers."""

    target: str  # "module:class" of the dialog, which is called with (shell, state, reply)
    state: object


class JobRequest(NamedTuple):
    """A request to run `job`. The response is its result, or the exception that it raised."""

    title: str
    job: Job[Any]
    cancellable: bool = True


Request = Prompt | SavePathRequest | PluginDialogRequest | JobRequest
Flow = Generator[Request, Any, T]


def await_job(title: str, job: Job[T], cancellable: bool = True) -> Flow[T]:
    return cast(T, (yield JobRequest(title, job, cancellable)))


def resume_flow(flow: Flow[object], answer: object = None) -> Request | None:
    """Send `answer` to `flow`, and return its next request, or None if it has finished."""
    try:
        if answer is Answer.CANCEL:
            return flow.throw(CancelledError())
        return flow.throw(answer) if isinstance(answer, Exception) else flow.send(answer)
    except (StopIteration, CancelledError):
        return None


def execute_flow(flow: Flow[object], responder: Callable[[Request], object] | None = None) -> None:
    """Run `flow` to completion. If `responder` is None, every prompt is cancelled."""
    answer: object = None
    while request := resume_flow(flow, answer):
        if isinstance(request, JobRequest):
            try:
                answer = run_to_completion(request.job)
            except MazeError as error:
                answer = error
        else:
            answer = responder(request) if responder else Answer.CANCEL
