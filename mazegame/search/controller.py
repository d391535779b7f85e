"""A timeline that reruns its searches when the board changes, and advances them each frame."""

from collections.abc import Callable
from itertools import zip_longest
from math import inf
from time import perf_counter

from mazegame.core.level import Board, get_board_size, require_tile_maze
from mazegame.core.tile_map import Maze, Rules
from mazegame.search import ALGORITHMS
from mazegame.search.algorithm import Optimality
from mazegame.search.recording.search_run import SearchRun
from mazegame.search.recording.search_trace import create_search_trace
from mazegame.search.space_factory import create_search_space
from mazegame.search.timeline import Timeline
from mazegame.search.trace import Trace

SMALL_MAP_TILE_COUNT = 64 * 64
PREFETCH_SECONDS = 1.5  # how long to keep searching ahead after a pause
PREFETCH_EXTRA_SECONDS = 0.008  # extra time budget per frame during that period
SECONDS_PER_SLICE = 0.002  # a conservative estimate
MAX_MERGED_SLICES = 5

TraceFactory = Callable[[str, Board, Rules], Trace]


def create_builtin_trace(name: str, board: Board, rules: Rules) -> Trace:
    return create_search_trace(ALGORITHMS[name], create_search_space(board, rules))


class SearchController(Timeline):
    searches: list[Trace]

    def __init__(
        self,
        board: Board,
        rules: Rules,
        algorithms: list[str],
        create_trace: TraceFactory = create_builtin_trace,
    ) -> None:
        super().__init__([])
        self.algorithms = algorithms
        self._create_trace = create_trace
        self.set_board(board, rules)

    def set_board(self, board: Board, rules: Rules) -> None:
        """Search the edited `board` under `rules`, keeping the current playback step."""
        self.board = board
        self.rules = rules
        # A small map is searched from scratch within one frame, so it is not resumed.
        resumables = [] if self._is_small else [search.resumable for search in self.searches]
        resumed = [
            old.resume_after_edit(create_search_space(board, rules)) if old else None
            for old in resumables
        ]
        del resumables
        self.searches = []  # first, so that two large traces are never held at once
        pairs = zip_longest(self.algorithms, resumed)
        self.searches = [search or self._create_trace(name, board, rules) for name, search in pairs]
        self._reference_run: SearchRun | None = None
        self._is_reference_done = False
        self._reference_move_count: int | None = None
        self._prefetch_seconds = PREFETCH_SECONDS
        self._frame_count = 0

    @property
    def maze(self) -> Maze:
        return require_tile_maze(self.board)

    @property
    def _is_small(self) -> bool:
        return get_board_size(self.board) <= SMALL_MAP_TILE_COUNT

    def set_algorithms(self, algorithms: list[str]) -> None:
        if self.target_step == inf:
            self.is_playing = True  # playback had reached the end; the user had not paused it
        self.algorithms = algorithms
        self.searches = []
        self.set_board(self.board, self.rules)
        self.target_step = 0
        self._fractional_steps = 0.0

    def seek(self, step: float) -> None:
        super().seek(step)
        self._prefetch_seconds = PREFETCH_SECONDS

    @property
    def is_busy(self) -> bool:
        return not self.is_done or self._needs_reference_run

    @property
    def is_compiling(self) -> bool:
        return any(search.is_compiling for search in self.searches)

    @property
    def _needs_reference_run(self) -> bool:
        found = [s for s in self.searches if s.is_found or (s.is_done and s.is_incomplete)]
        return bool(found) and not self._is_reference_done and self.min_move_count is None

    @property
    def min_move_count(self) -> int | None:
        """The number of moves in a shortest path, or None if it is not known."""
        optimal_move_counts = (
            search.move_count
            for search in self.searches
            if search.is_found and search.optimality is Optimality.FEWEST_MOVES
        )
        return next(optimal_move_counts, self._reference_move_count)

    def _advance_reference_run(self, blocking: bool) -> None:
        run = self._reference_run or SearchRun(
            ALGORITHMS["bfs"], create_search_space(self.board, self.rules), is_reference=True
        )
        run.advance(4 * SMALL_MAP_TILE_COUNT if blocking else run.slice_steps)
        self._is_reference_done = run.is_done
        self._reference_move_count = run.move_count if run.is_found else None
        self._reference_run = None if run.is_done else run  # its arrays take up to 150 MB

    # Each frame

    def advance(self, seconds: float, deadline: float) -> bool:
        """Advance playback by `seconds` and search until `deadline`. Return True on any change."""
        changing = self.is_playing or self.is_busy
        self.tick(seconds)
        self._prefetch_seconds = (
            PREFETCH_SECONDS
            if self.is_playing or self.is_behind
            else self._prefetch_seconds - seconds
        )
        if self.is_behind or self._is_small or self.is_done:
            self.compute_until(deadline)
        elif not self.is_playing:  # search for a limited time to find the timeline's length
            self.compute_until(
                deadline + PREFETCH_EXTRA_SECONDS if self._prefetch_seconds > 0 else None
            )
        else:  # stay only slightly ahead of playback
            self._frame_count += 1
            if self.length - self.target_step < self.speed:
                self.compute_until(deadline)
            else:
                self.compute_until(0 if self._frame_count % 3 == 0 else None)
        return changing

    def finish_small_searches(self) -> None:
        """Complete a small map's searches, so that an edit's result shows in this frame."""
        if self._is_small:
            for search in self.searches:
                search.advance(4 * SMALL_MAP_TILE_COUNT)
            if self._needs_reference_run:
                self._advance_reference_run(blocking=True)

    def compute_until(self, deadline: float | None) -> None:
        """Search for at least one slice, until `deadline`. Do no search if `deadline` is None."""
        slice_count = 1
        while self.is_busy and deadline is not None:
            if running := [search for search in self.searches if not search.is_done]:
                last = min(running, key=lambda search: search.step_count)
                last.advance(slice_count * last.slice_steps)
            else:
                self._advance_reference_run(blocking=False)
            if (remaining := deadline - perf_counter()) <= 0:
                break
            if self.is_behind:  # each call has a fixed cost of about a tenth of a slice
                slice_count = max(1, int(min(MAX_MERGED_SLICES, remaining / SECONDS_PER_SLICE)))
        if self.is_playing and self.is_at_end:
            self.seek(inf)
