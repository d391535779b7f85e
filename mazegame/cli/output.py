"""Exit statuses, messages and progress reports, shared by the subcommands."""

import sys
from time import monotonic
from typing import TypeVar

from mazegame.util.jobs import Job, run_to_completion

EXIT_SUCCESS = 0  # exit statuses, for every command
EXIT_BAD_INPUT = 2

T = TypeVar("T")


def escape_unprintable(text: str) -> str:
    """Escape control characters in `text`, which a terminal would otherwise interpret."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def print_line(line: str) -> None:
    """Print `line` with control characters escaped. Use it for any user-supplied text."""
    print(escape_unprintable(line), flush=True)


def print_warning(line: str) -> None:
    print(f"mazegame: {escape_unprintable(line)}", file=sys.stderr)


def run_with_progress(job: Job[T], label: str) -> T:
    """Run `job` and return its result, printing `label` and its progress to standard error.

    Progress overwrites one line on a terminal, and is printed less often otherwise.
    """
    label = escape_unprintable(label)
    is_terminal = sys.stderr.isatty()
    next_report_time = monotonic() + (0.5 if is_terminal else 2)
    has_reported = False

    def report_progress(fraction: float) -> None:
        nonlocal next_report_time, has_reported
        if monotonic() >= next_report_time:
            next_report_time = monotonic() + (0.1 if is_terminal else 5)
            has_reported = True
            print(
                f"{label} {fraction:4.0%}",
                end="\r" if is_terminal else "\n",
                file=sys.stderr,
                flush=True,
            )

    try:
        return run_to_completion(job, report_progress)
    finally:
        if has_reported and is_terminal:
            print(" " * (len(label) + 5), end="\r", file=sys.stderr)
