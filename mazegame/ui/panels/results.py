"""The table that compares every algorithm's results on the current maze."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import Rect

from mazegame.ui.widgets.controls import Card, create_progress_bar
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import ALIGN_LEFT, ALIGN_RIGHT, Label, create_footnote
from mazegame.ui.widgets.layout import (
    Column,
    FirstFit,
    Padded,
    Row,
    SizedBox,
    SizeHint,
    Widget,
    align_columns,
    make_margins,
)
from mazegame.ui.widgets.theme import FONT_SMALL, GAP_SMALL, Colour
from mazegame.util.jobs import Task
from mazegame.util.text import format_number

if TYPE_CHECKING:
    from mazegame.search.results import RunStatistics

HEADINGS = ("Visits", "Peak", "Moves", "Cost", "Best")
NOTE = "Peak is the largest frontier. Best means the path is optimal."
ROW_HEIGHT = SizeHint(21, 15)


def _format_compact(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:.1f}M"
    if value >= 1000:
        return f"{value / 1e3:.0f}k"
    return format_number(round(value) if value >= 100 else value)


def _format_cells(
    result: RunStatistics, results: list[RunStatistics], format_value: Callable[[float], str]
) -> list[str]:
    peak = format_value(result.peak_frontier) if result.peak_frontier else "–"
    cells = [result.label, format_value(result.visited), peak]
    if result.moves is None or result.cost is None:
        outcome = "cutoff" if result.is_cut_off else "none"
        return [*cells, "gave up" if result.gave_up else outcome, "–", "–"]
    best = "yes" if result.has_lowest_cost(results) else "no"
    return [*cells, format_value(result.moves), format_value(result.cost), best]


class ResultsTable(Widget):
    def __init__(self, results: list[RunStatistics], task: Task[None], current: str) -> None:
        self._results = results
        self._task = task
        self._current = current

    def draw(self, gui: Gui, rect: Rect) -> None:
        below: Widget = create_footnote(gui, NOTE).with_drop_order()
        available = rect.h
        if not self._task.is_done:
            below = create_progress_bar(self._task.progress, GAP_SMALL)
            available -= 2 * GAP_SMALL
        visible = self._select_visible_results(
            max_count=max(2, available // ROW_HEIGHT.minimum) - 1
        )
        table = FirstFit(
            self._build_table(gui, visible, format_number),
            self._build_table(gui, visible, _format_compact),
        )
        Column(
            SizedBox(table, height=self._measure_table_height(visible)), below, gap=GAP_SMALL
        ).draw(gui, rect)

    def _measure_table_height(self, visible: list[RunStatistics]) -> SizeHint:
        rows = len(visible) + 1
        return SizeHint(rows * ROW_HEIGHT.preferred, rows * ROW_HEIGHT.minimum)

    def _select_visible_results(self, max_count: int) -> list[RunStatistics]:
        labels = [result.label for result in self._results]
        index = labels.index(self._current) if self._current in labels else 0
        first = max(0, min(len(labels) - max_count, index - max_count // 2))
        return self._results[first : first + max_count]

    def _build_table(
        self, gui: Gui, visible: list[RunStatistics], format_value: Callable[[float], str]
    ) -> Widget:
        count = len(self._results)
        corner = f"{len(visible)} of {count}" if len(visible) < count else ""
        rows = [_create_labels(gui, [corner, *HEADINGS], gui.theme.muted_text)]
        rows += [
            _create_labels(gui, _format_cells(result, self._results, format_value), None)
            for result in visible
        ]
        lines: list[Widget] = []
        for result, cells in zip([None, *visible], align_columns(gui, rows), strict=True):
            row = Row(cells[0], *(cell.with_stretch() for cell in cells[1:]), gap=GAP_SMALL - 1)
            line = Padded(row, make_margins(GAP_SMALL, 0))
            if result and result.label == self._current:
                line = Card(row, gui.theme.highlight, make_margins(GAP_SMALL, 0), radius=GAP_SMALL)
            lines.append(SizedBox(line, height=0).with_stretch())
        return Column(*lines, gap=0)


def _create_labels(gui: Gui, cells: list[str], colour: Colour | None) -> list[Widget]:
    return [
        Label(
            cell,
            gui.theme.success if cell == "yes" else colour,
            FONT_SMALL,
            align=ALIGN_RIGHT if column else ALIGN_LEFT,
        )
        for column, cell in enumerate(cells)
    ]
