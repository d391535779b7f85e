"""The search counters. Each has a colour swatch, so they double as the legend."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mazegame.ui.board.search_overlay import SearchOverlay
from mazegame.ui.panels.frontier import CALL_STACK, FrontierModel
from mazegame.ui.panels.legend import create_swatch
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import Label
from mazegame.ui.widgets.layout import Row, SizedBox, Widget
from mazegame.ui.widgets.theme import FONT_HEADING, PADDING, Colour

if TYPE_CHECKING:
    from mazegame.app.generation_playback import GenerationPlayback

FONT_SIZE = FONT_HEADING + 2


def _build_counter(
    gui: Gui, kind: str, number: int | None, label: str, colour: Colour, max_value: int
) -> Widget:
    """Return a counter wide enough for `max_value`, so that the layout does not shift."""
    value_label = None if number is None else Label(f"{number:,}", colour, FONT_SIZE, bold=True)
    row = Row(create_swatch(gui, kind), value_label, Label(label, gui.theme.muted_text))
    widest = Label(
        f"{max(max_value, number or 0):,}".replace("1", "0"), colour, FONT_SIZE, bold=True
    )
    return SizedBox(row, Row(create_swatch(gui, kind), widest, Label(label)).measure_width(gui))


def create_search_counters(
    gui: Gui, search: SearchOverlay, frontier_model: FrontierModel
) -> Widget:
    theme = gui.theme
    trace = search.trace
    max_value = trace.space.size
    visits = "visits" if trace.can_revisit else "visited"
    counts = [
        _build_counter(
            gui, "visited", frontier_model.step, visits, theme.visited_text, trace.max_steps
        )
    ]
    if frontier_model.kind:
        label = "calls" if frontier_model.kind == CALL_STACK else "frontier"
        counts.append(
            _build_counter(
                gui,
                "frontier",
                frontier_model.node_count,
                label,
                theme.frontier_text,
                max_value // 4,
            )
        )
    moves = trace.move_count if search.is_solved else None
    counts.append(
        _build_counter(
            gui,
            "path",
            moves,
            "path" if moves is None else "moves",
            theme.path_text,
            max_value // 4,
        )
    )
    return Row(*counts, gap=PADDING - 6)


def create_generation_counters(gui: Gui, playback: GenerationPlayback) -> Widget:
    trace = playback.generation_trace
    name = Label(trace.label, bold=True)
    labels = {"backtracker": "on the stack", "prim": "frontier", "wilson": "in the walk"}
    if trace.method not in labels:
        return Row(name)
    kind, colour = (
        ("path", gui.theme.path_text) if trace.container else ("frontier", gui.theme.frontier_text)
    )
    size = trace.get_frontier_size(playback.timeline.step)
    return Row(
        name,
        _build_counter(gui, kind, size, labels[trace.method], colour, trace.space.size // 4),
        gap=PADDING,
    )
