"""The open level's search, or two compared searches, recomputed after every edit."""

from __future__ import annotations

from functools import partial
from math import inf
from typing import TYPE_CHECKING

from mazegame.app.trace_source import (
    EXTERNAL_ALGORITHM,
    BackgroundActivity,
    Inspector,
    SourceSlot,
    TraceSource,
)
from mazegame.app.user_state import SoundCue, UserState
from mazegame.app.view_options import LabelOptions, PanelState
from mazegame.core.tile_map import Rules
from mazegame.editor.document import Document
from mazegame.registry import LazyModule
from mazegame.search import ALGORITHMS
from mazegame.search.board_adapter import get_board_adapter
from mazegame.search.controller import SearchController
from mazegame.search.explain.line_stepper import LineStepper
from mazegame.search.explain.presets import CoursePreset, get_course_dfs_name
from mazegame.search.explanation import Commentary, LineEvent
from mazegame.search.graphs.graph_space import GraphSpace
from mazegame.search.graphs.heuristic_checks import HeuristicReport
from mazegame.search.space import NodeFormatter
from mazegame.search.space_factory import create_node_formatter, create_search_space
from mazegame.search.trace import Trace
from mazegame.storage.settings import get_next_option
from mazegame.util.int_arrays import IntArray, create_zero_array
from mazegame.util.jobs import Task

if TYPE_CHECKING:
    from mazegame.search import results
else:
    results = LazyModule("mazegame.search.results")


def _get_comparison_pair(name: str, builtin_name: str) -> list[str]:
    if name == EXTERNAL_ALGORITHM:
        return [EXTERNAL_ALGORITHM, builtin_name]
    return ["bfs", "dfs" if name == "bfs" else name]


class SearchState:
    def __init__(
        self,
        document: Document,
        user: UserState,
        slot: SourceSlot,
        is_comparing: bool = False,
        is_external: bool = False,
    ) -> None:
        self._document = document
        self._user = user
        self.source_slot = slot
        selected = EXTERNAL_ALGORITHM if is_external else document.algorithm
        names = _get_comparison_pair(selected, document.algorithm) if is_comparing else [selected]
        self.selected_index = names.index(selected)  # the target of keys and panels
        self.marked_step: int | None = None  # the step highlighted on the timeline
        self._controller = SearchController(
            document.level.board, document.level.rules, names, partial(slot.create_trace, document)
        )
        self._controller.speed = document.level.speed or self._default_speed
        self._synced_revisions = document.revision, slot.revision
        self._results: tuple[list[results.RunStatistics], Task[None]] | None = None
        self._stepper = LineStepper()
        self._inspector: Inspector | None = None
        self._naming_cache: tuple[object, NodeFormatter] | None = None

    @property
    def source(self) -> TraceSource | None:
        return self.source_slot.source

    @property
    def _default_speed(self) -> float:
        if speed := get_board_adapter(self._document.level.board).default_speed:
            return speed
        return max(1, self._user.settings["speed"] or inf)

    @property
    def algorithm_titles(self) -> dict[str, str]:
        """The title of each available algorithm, by name."""
        titles = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
        titles["dijkstra"] += ", or uniform cost"
        return titles | ({EXTERNAL_ALGORITHM: self.source.title} if self.source else {})

    @property
    def algorithm(self) -> str:
        return self._controller.algorithms[self.selected_index]

    @property
    def controller(self) -> SearchController:
        revisions = self._document.revision, self.source_slot.revision
        if self._synced_revisions != revisions:
            self._synced_revisions = revisions
            self._results = None
            self.marked_step = None
            self._controller.set_board(self._document.level.board, self._document.level.rules)
            self._controller.finish_small_searches()
        return self._controller

    @property
    def selected_trace(self) -> Trace:
        return self.controller.searches[self.selected_index]

    @property
    def other_algorithm(self) -> str:
        """The algorithm of the unselected board, or "" outside a comparison."""
        return self._controller.algorithms[1 - self.selected_index] if self.is_comparing else ""

    @property
    def is_comparing(self) -> bool:
        return len(self._controller.algorithms) > 1

    def get_results(self) -> tuple[list[results.RunStatistics], Task[None]]:
        """Return the result rows computed so far, and the task that appends the rest."""
        controller = self.controller
        if not self._results:
            rows: list[results.RunStatistics] = []
            traces = dict(zip(controller.algorithms, controller.searches, strict=True))
            external_trace = traces.get(EXTERNAL_ALGORITHM)
            if self.source and not external_trace:
                external_trace = self.source_slot.create_trace(
                    self._document, EXTERNAL_ALGORITHM, controller.board, controller.rules
                )
            space = create_search_space(controller.board, controller.rules)
            self._results = rows, Task(results.collect_results(space, rows, external_trace))
        return self._results

    @property
    def panel(self) -> PanelState:
        return PanelState(
            self._user.settings,
            has_tree=self.selected_trace.tree is not None,
            has_paths=self.selected_trace.is_tree_search,
            has_cost_table=get_board_adapter(self._document.level.board).has_cost_table,
            extra_tabs=self.inspector.tabs if self.inspector else {},
        )

    @property
    def labels(self) -> LabelOptions:
        return LabelOptions(self._user.settings, self.controller.searches, self.selected_trace)

    @property
    def naming(self) -> NodeFormatter:
        """The node naming, in the selected source's coordinate style if it has one."""
        source = self.source if self.algorithm == EXTERNAL_ALGORITHM else None
        style = (source and source.coordinate_style) or self._user.settings["names"]
        key = self._document.revision, style
        if not self._naming_cache or self._naming_cache[0] != key:
            self._naming_cache = key, create_node_formatter(self._document.level.board, style)
        return self._naming_cache[1]

    def is_recursive(self, trace: Trace) -> bool:
        return bool(self._user.settings["recursive"] and trace.has_recursive_form)

    @property
    def commentary(self) -> Commentary:
        return self.selected_trace.create_commentary(
            self.naming, self.is_recursive(self.selected_trace)
        )

    @property
    def step(self) -> int:
        """The current step of the selected trace."""
        return self.controller.get_step_of(self.selected_trace)

    @property
    def inspector(self) -> Inspector | None:
        """The inspector of the selected trace, if its source has one."""
        trace = self.selected_trace
        if not (self.source and self.algorithm == EXTERNAL_ALGORITHM):
            return None
        self._inspector = self.source.get_inspector(trace, self._controller, self._inspector)
        return self._inspector

    @property
    def better_path(self) -> IntArray:
        """An optimal path if the inspected trace's path is not optimal, else empty."""
        return self.inspector.better_path if self.inspector else create_zero_array(0)

    @property
    def is_better_path_shown(self) -> bool:
        is_at_result = self.marked_step is not None or self.step == self.selected_trace.step_count
        return is_at_result and bool(len(self.better_path))

    @property
    def heuristic_report(self) -> HeuristicReport | None:
        """The admissibility and consistency of a graph's heuristic, if the search uses it."""
        space = self.selected_trace.space
        return (
            space.get_heuristic_report()
            if isinstance(space, GraphSpace) and self.selected_trace.key in ("h", "f")
            else None
        )

    @property
    def has_fault(self) -> bool:
        return bool(
            len(self.better_path) or (self.marked_step is not None and not self.is_comparing)
        )

    @property
    def current_line(self) -> LineEvent | None:
        """The line of code that has been stepped to, if any."""
        if self.inspector:
            return self.inspector.line
        if not self._stepper.has_moved:  # avoids loading the algorithm's source before it is needed
            return None
        return self._stepper.get_current_line(self.controller, self.selected_trace, self.commentary)

    @property
    def highlighted_line(self) -> int:
        line = self.current_line
        return line.number if line else self.commentary.get_main_line(self.step)

    def step_line(self, direction: int) -> None:
        if unsupported_reason := self.commentary.get_line_stepping_error(self.step):
            self._user.notify(unsupported_reason)
            return
        self.panel.open("code")
        if self.inspector:
            self.inspector.step_line(direction)
        else:
            self._stepper.step_line(
                self.controller, self.selected_trace, self.commentary, direction
            )

    def set_rules(self, rules: Rules, course: CoursePreset | None = None) -> None:
        self._document.update_level(rules=rules)
        if course and self.algorithm != EXTERNAL_ALGORITHM:
            name = course.resolve_algorithm(self._document.algorithm, rules)
            if name != self._document.algorithm:
                self.select_algorithm(name)

    def select_course_algorithm(self, name: str) -> None:
        """Select the algorithm `name`, resolving "dfs" to the variant of the level's course."""
        self.select_algorithm(
            get_course_dfs_name(self._document.level.rules) if name == "dfs" else name
        )

    def select_algorithm(self, name: str) -> None:
        names = list(self.controller.algorithms)
        if name == EXTERNAL_ALGORITHM and name in names:  # it can run on only one board
            self.selected_index = names.index(EXTERNAL_ALGORITHM)
        names[self.selected_index] = name
        if self.source:  # the results may hold its previous trace
            self._results = None
        self._store_algorithm(name)
        self.controller.set_algorithms(names)

    def _store_algorithm(self, name: str) -> None:
        """Store `name` in the document, unless it is the external algorithm."""
        if name != EXTERNAL_ALGORITHM:
            self._document.algorithm = name
        self.marked_step = None

    def select_next_algorithm(self) -> None:
        candidates = [
            name
            for name in self.algorithm_titles
            if name == self.algorithm
            or name != EXTERNAL_ALGORITHM
            or name not in self.controller.algorithms
        ]
        self.select_algorithm(get_next_option(candidates, self.algorithm))

    def select_other_board(self) -> None:
        self.selected_index = 1 - self.selected_index
        self._store_algorithm(self.algorithm)

    def toggle_comparison(self) -> None:
        controller = self.controller
        current = self.algorithm
        paused_at = 0 if controller.is_playing or controller.is_at_end else controller.step
        if self.source:  # the results may hold its previous trace
            self._results = None
        baseline = (self.source and self.source.baseline_algorithm) or self._document.algorithm
        controller.set_algorithms(
            [current] if self.is_comparing else _get_comparison_pair(current, baseline)
        )
        controller.target_step = paused_at
        self.marked_step = None
        controller.finish_small_searches()
        self.selected_index = controller.algorithms.index(current)

    def mark_step(self, step: int) -> None:
        self.controller.seek(step)
        self.controller.finish_small_searches()
        self.marked_step = step

    def change_speed(self, faster: bool) -> None:
        controller = self.controller
        controller.change_speed(faster)
        level = self._document.level
        # A speed that comes from the level or its board is not stored as a preference.
        if level.speed is None and get_board_adapter(level.board).default_speed is None:
            self._user.settings.set(speed=controller.speed if controller.speed < inf else 0)

    @property
    def _is_computing_results(self) -> bool:
        return (
            self.panel.is_open and self.panel.tab == "results" and not self.get_results()[1].is_done
        )

    @property
    def is_busy(self) -> bool:
        """True while the display depends on an unfinished computation."""
        return (
            self.controller.is_behind
            or any(activity.is_busy for activity in self._activities)
            or (self._is_computing_results and not self.controller.is_playing)
        )

    @property
    def _activities(self) -> list[BackgroundActivity]:
        return [activity for activity in (self.source, self.inspector) if activity]

    @property
    def redraw_key(self) -> object:
        table = self._results
        rows = table and (len(table[0]), int(table[1].progress * 100))
        return rows, self.source_slot.revision, [activity.state for activity in self._activities]

    def advance(self, seconds: float, deadline: float) -> bool:
        """Play for `seconds` and search ahead until `deadline`. Return True if the step changed."""
        controller = self.controller
        was_playing = controller.is_playing
        step = controller.step
        controller.advance(seconds, deadline)
        if self.inspector and self.panel.is_open:
            self.inspector.advance(deadline)
        if self._is_computing_results:
            self.get_results()[1].run_until(deadline, at_least_once=True)
        if was_playing and controller.is_at_end and self.selected_trace.is_found:
            self._user.play_cue(SoundCue.GOAL)
        return controller.step != step
