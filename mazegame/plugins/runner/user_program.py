"""A user's file that produces a trace: a Python program or a list of visits."""

from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path

from mazegame.core.level import Board, get_board_size, require_tile_maze
from mazegame.core.tile_map import Maze, MazeError, Rules, Tile, format_tile
from mazegame.plugins.grading.documents import read_stream
from mazegame.plugins.grading.parsing.notation import iter_tile_notations
from mazegame.plugins.grading.parsing.parser import parse_answer
from mazegame.plugins.runner.calling_convention import CallingConvention
from mazegame.plugins.runner.client import ExecutionRecord, Program, ProgramRunner
from mazegame.plugins.runner.failures import Failure, FailureKind
from mazegame.plugins.runner.inference.inferrer import ConventionInferrer, InferenceResult
from mazegame.plugins.runner.inference.maze_adaptation import meets_preconditions, simplify_maze
from mazegame.plugins.runner.inference.overrides import CallOverrides, describe_assumptions
from mazegame.plugins.runner.program_trace import ProgramTrace, compute_visit_limit
from mazegame.plugins.runner.protocol import DebugRequest, ExecutionMode, RunLimits
from mazegame.plugins.runner.source import read_source, read_source_notes
from mazegame.search.explanation import Listing
from mazegame.search.space_factory import create_search_space
from mazegame.search.tiles.tile_index import TileIndexer
from mazegame.search.tiles.tile_labels import TileFormatter
from mazegame.storage.overwrite_policy import get_file_version
from mazegame.util.jobs import Job, Task, run_in_thread

STARTER_TEMPLATE = '''\
"""My search. mazegame runs it again each time that this file is saved."""


def search(maze):
    """Return the tiles from the start to a goal, or None if there is no path.

    maze.start             a tile, which is (row, column)
    maze.is_goal(tile)
    maze.neighbours(tile)  the tiles one move away; asking for them counts as a visit
    maze.cost(tile, near)  and maze.estimate(tile), for Dijkstra and A*
    """
    # This always moves to the first unvisited neighbour, so it gets stuck. Improve it!
    path = [maze.start]
    while not maze.is_goal(path[-1]):
        unvisited = [tile for tile in maze.neighbours(path[-1]) if tile not in path]
        if not unvisited:
            return None
        path.append(unvisited[0])
    return path
'''


class TraceProducer(ABC):
    """A user's search: a Python file, a list of visits or a command."""

    path: Path
    title: str
    note = ""  # remarks from parsing the file

    @abstractmethod
    def has_changed(self) -> bool:
        """Return True if the source files changed since the last call."""

    @abstractmethod
    def create_trace(self, board: Board, rules: Rules, algorithm: str) -> ProgramTrace: ...

    def close(self) -> None:  # noqa: B027 (a list of visits holds nothing)
        """Terminate any worker process."""


class UserSearchFile(TraceProducer):
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            reason = "this is not a file" if path.exists() else "there is no such file"
            raise MazeError(f"{path}: {reason}")
        self.path = path.absolute()
        self.title = path.name
        self._file_version = get_file_version(path)

    def has_changed(self) -> bool:
        """Return True if the file changed since the last call.

        A missing file counts as unchanged, since an editor may remove it briefly while saving.
        """
        before = self._file_version
        self._file_version = get_file_version(self.path) or before
        return before != self._file_version


class UserProgram(UserSearchFile):
    def __init__(self, program: Program) -> None:
        super().__init__(program.path)
        CallOverrides(program.overrides)  # raises MazeError for an invalid override
        self.program = program._replace(path=self.path)
        self.note = " ".join(read_source_notes(self.path))
        self.reloads_on_save = False  # if True, a spare worker is kept ready
        self._runner = ProgramRunner(self.program)
        self._listing: Listing | None = None
        self._inference_task: Task[InferenceResult] | None = None
        self._previous_convention: CallingConvention | None = None
        self._preferred_algorithm = (
            ""  # the algorithm by which a function is picked, if none is named
        )

    def has_changed(self) -> bool:
        if is_changed := super().has_changed():
            self._listing = None
            self._previous_convention = (
                self.inference_result.convention
                if self.inference_result
                else self._previous_convention
            )
            self._inference_task = None
            self._runner.restart()  # so that the files that it imports are read again too
        return is_changed

    @property
    def listing(self) -> Listing:
        if self._listing is None:
            try:
                text = read_source(self.path)
            except (OSError, SyntaxError, ValueError):
                text = ""  # the worker reports the error
            self._listing = dict(enumerate(text.rstrip().split("\n"), 1))
        return self._listing

    @property
    def inference_result(self) -> InferenceResult | None:
        """The inferred calling convention, or None until inference has finished."""
        return (
            self._inference_task.result
            if self._inference_task and self._inference_task.is_done
            else None
        )

    def create_trace(self, board: Board, rules: Rules, algorithm: str) -> ProgramTrace:
        self._preferred_algorithm = self._preferred_algorithm or (
            "dfs" if algorithm == "stack" else algorithm
        )
        return ProgramTrace(
            self.path.name, self.listing, board, rules, partial(self._record_execution, rules=rules)
        )

    def _record_execution(
        self, execution: ExecutionRecord, board: Board, rules: Rules
    ) -> Job[ExecutionRecord]:
        inference_task = self._inference_task or Task(
            ConventionInferrer(
                self._runner, self._preferred_algorithm, self._previous_convention
            ).infer_convention()
        )
        self._inference_task = inference_task
        while not inference_task.run_until(0, at_least_once=True):
            yield 0.0
        convention = inference_task.result.convention
        execution.failure = inference_task.result.failure
        execution.failure = execution.failure or check_board_supported(board, convention)
        execution.done = bool(execution.failure)
        if not execution.done:
            simplified_board = _simplify_board(board, convention)
            yield from self._runner.run(
                execution,
                simplified_board,
                rules,
                convention,
                _compute_limits(board),
                ExecutionMode.TRACE,
            )
            execution.goal = (
                create_search_space(simplified_board, rules).goals[0] if execution.is_found else 0
            )
        if self.reloads_on_save:
            self._runner.spawn_spare_worker()
        return execution

    def run_debug_request(
        self, replay: ProgramTrace, board: Board, rules: Rules, debug_request: DebugRequest
    ) -> Job[ExecutionRecord]:
        """Rerun the program as it ran for the finished `replay`, to answer `debug_request`."""
        convention = replay.execution.convention
        limits = _compute_limits(board)._replace(cpu_seconds=3 * _compute_limits(board).cpu_seconds)
        simplified_board = _simplify_board(board, convention)
        return self._runner.run(
            ExecutionRecord(),
            simplified_board,
            rules,
            convention,
            limits,
            ExecutionMode.DEBUG,
            debug_request=debug_request,
        )

    def close(self) -> None:
        self._runner.close()


def _compute_limits(board: Board) -> RunLimits:
    return RunLimits(compute_visit_limit(get_board_size(board)), 2 + get_board_size(board) / 20_000)


def _simplify_board(board: Board, convention: CallingConvention) -> Board:
    return simplify_maze(board, convention) if isinstance(board, Maze) else board


def check_board_supported(board: Board, convention: CallingConvention) -> Failure | None:
    if not isinstance(board, Maze):
        return (
            None
            if convention.accepts_graph
            else Failure(FailureKind.UNSUPPORTED_BOARD, "it requires a grid maze, not a graph")
        )
    message = describe_assumptions(convention)
    return (
        None
        if meets_preconditions(board, convention)
        else Failure(FailureKind.UNSUPPORTED_BOARD, message)
    )


class VisitListFile(UserSearchFile):
    def __init__(self, path: Path, names: str) -> None:
        super().__init__(path)
        self._names = names

    def create_trace(self, board: Board, rules: Rules, algorithm: str) -> ProgramTrace:
        limit = compute_visit_limit(get_board_size(board))

        def load_execution(execution: ExecutionRecord, board: Board) -> Job[ExecutionRecord]:
            try:
                yield from self._load_visits(execution, require_tile_maze(board), limit)
            except MazeError as error:
                execution.failure = Failure(FailureKind.UNUSABLE, str(error))
            except OSError as error:
                execution.failure = Failure(FailureKind.UNUSABLE, str(error.strerror or error))
            execution.done = True
            return execution

        return ProgramTrace(self.path.name, {}, board, rules, load_execution)

    def _read_text(self) -> str:
        with self.path.open("rb") as stream:
            return read_stream(stream, self.path.name)

    def _load_visits(self, execution: ExecutionRecord, maze: Maze, limit: int) -> Job[None]:
        notations = iter_tile_notations(maze, TileFormatter(maze, self._names))
        answer = yield from run_in_thread(lambda: parse_answer(self._read_text(), notations))
        if not answer.visits:
            raise MazeError(next(iter(answer.errors), "no tiles found: write each as row,column"))
        skipped_notes = [f"Skipped: {line}." for line in answer.errors[:1]]
        self.note = " ".join([*answer.notes, *skipped_notes])
        tiles = [*answer.visits, answer.goal] if answer.goal else answer.visits
        path = _normalise_path(answer.path.locations if answer.path else [], maze)
        numbering = TileIndexer(maze)
        goals = set(maze.goals)
        for count, tile in enumerate(tiles, 1):
            if isinstance(tile, str):
                raise MazeError(f"visit {count:,}, {tile[:50]!r}, is not a tile")
            if reason := maze.describe_obstacle(tile):
                raise MazeError(f"visit {count:,}, {format_tile(tile)}, is {reason}")
            if count > limit:
                raise MazeError(f"it exceeds the limit of {limit:,} visits for this maze")
            execution.visits.append(numbering.to_index(tile))
            if tile in goals and not execution.goal:
                execution.goal = execution.visits[-1]
            if count % 1000 == 0:
                yield 0.0
        execution.path = path
        if not (execution.goal or path):
            execution.failure = Failure(
                FailureKind.INCOMPLETE_VISITS, "its visits end without reaching a goal"
            )


def _normalise_path(path: list[Tile], maze: Maze) -> list[Tile] | None:
    """Return `path` ordered from the start to a goal, or None if it does not connect them."""
    if path[-1:] == [maze.start]:
        path = path[::-1]
    return path if path[:1] == [maze.start] and path[-1] in maze.goals else None
