"""A program in any language, as the producer of a trace."""

import os
from pathlib import Path
from time import monotonic, sleep

from mazegame.core.level import Board, get_board_size, require_tile_maze
from mazegame.core.tile_map import Rules
from mazegame.plugins.runner.client import ExecutionRecord, Program
from mazegame.plugins.runner.command_runner import CommandRunner
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.inference.maze_adaptation import simplify_maze
from mazegame.plugins.runner.program_trace import (
    ProgramCommentary,
    ProgramTrace,
    compute_visit_limit,
)
from mazegame.plugins.runner.user_program import TraceProducer, check_board_supported
from mazegame.search.explanation import Commentary
from mazegame.search.space import NodeFormatter
from mazegame.search.tiles.tile_index import TileIndexer
from mazegame.storage.overwrite_policy import FileVersion, get_file_version
from mazegame.util.jobs import Job, Task

DEBOUNCE_SECONDS = 0.05  # so that dragging the pencil does not start a process for every tile


class CommandCommentary(ProgramCommentary):
    @property
    def placeholder_text(self) -> str:
        return (
            "These visits come from your program's output. It runs again whenever you edit the "
            "maze, or save a file that its command names."
        )

    def get_line_stepping_error(self, step: int) -> str:
        return "Only a Python function can be stepped by line."


class CommandTrace(ProgramTrace):
    no_visits_message = "It printed no `visit ROW COLUMN` lines, so only its path is shown."

    def create_commentary(self, names: NodeFormatter, as_recursion: bool = False) -> Commentary:
        return CommandCommentary(self, {}, names)


class CommandProgram(TraceProducer):
    """Runs `program.command` in the directory `program.path`, and rebuilds it after a save."""

    def __init__(self, program: Program) -> None:
        assert program.command
        self.program = program
        self.path = program.path
        self.command = program.command
        self.title = " ".join(Path(each).name for each in self.command.run)
        self._runner = CommandRunner(program)
        self._build_task = Task(self._build())
        self._file_versions: dict[Path, FileVersion] = {}

    def _build(self) -> Job[InferenceResult]:
        failure = yield from self._runner.build()
        # Recorded after the build, so that its own output does not count as a change.
        paths = (self.path / each for each in (*self.command.build, *self.command.run))
        self._file_versions = {
            path: get_file_version(path)
            for path in paths
            if os.path.isfile(path)  # noqa: PTH113 (this one never raises)
        }
        return InferenceResult(self._runner.contract.convention, [], failure)

    @property
    def build_result(self) -> InferenceResult | None:
        """The declared convention and any build failure, or None until the build has finished."""
        return self._build_task.result if self._build_task.is_done else None

    def has_changed(self) -> bool:
        is_changed = any(
            (get_file_version(path) or version) != version
            for path, version in self._file_versions.items()
        )
        if is_changed:
            self._file_versions = {}
            self._build_task = Task(self._build())
        return is_changed

    def create_trace(self, board: Board, rules: Rules, algorithm: str) -> ProgramTrace:
        return CommandTrace(self.title, {}, board, rules, self._record_execution)

    def _record_execution(self, execution: ExecutionRecord, board: Board) -> Job[ExecutionRecord]:
        start_time = monotonic() + DEBOUNCE_SECONDS
        while not self._build_task.run_until(0, at_least_once=True):
            yield 0.0
        build_result = self._build_task.result
        execution.convention = convention = build_result.convention
        execution.failure = build_result.failure or check_board_supported(board, convention)
        if execution.failure:
            execution.printed[0] = execution.failure.message  # a build error may be long
            execution.done = True
            return execution
        while monotonic() < start_time:
            sleep(0.001)
            yield 0.0
        maze = simplify_maze(require_tile_maze(board), convention)
        yield from self._runner.run(execution, maze, compute_visit_limit(get_board_size(board)))
        if execution.is_found:
            execution.goal = TileIndexer(maze).to_index(maze.goals[0])
        if execution.stderr:
            step = len(execution.visits)
            execution.printed[step] = execution.printed.get(step, "") + execution.stderr
        return execution

    def close(self) -> None:
        self._runner.close()
