"""The status text under the Sandbox's board: result or progress, hovered tile and hint."""

from typing import TYPE_CHECKING, NamedTuple

from mazegame.app.sandbox import SandboxState
from mazegame.app.search_state import SearchState
from mazegame.core.tile_map import Tile
from mazegame.registry import LazyModule
from mazegame.search.board_adapter import get_board_adapter
from mazegame.ui.board.search_overlay import SearchOverlay
from mazegame.ui.panels.status_text import describe_node, format_outcome
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import Label, Paragraph
from mazegame.ui.widgets.layout import Column, Widget, create_flexible_spacer
from mazegame.ui.widgets.theme import FONT_BODY, FONT_SMALL, Colour
from mazegame.util.text import format_sentence

if TYPE_CHECKING:
    from mazegame.search import results
else:
    results = LazyModule("mazegame.search.results")

BETTER_PATH_MESSAGE = "The green path is optimal."
ZOOM_IN_MESSAGE = "Zoom in to see the labels."
PLAYBACK_MESSAGE = "Space pauses generation. Enter starts the search."


class StatusLine(NamedTuple):
    text: str
    colour: Colour
    detail: str = ""  # replaces the hint


def _get_status(gui: Gui, sandbox: SandboxState, labels_hidden: bool) -> StatusLine:
    theme = gui.theme
    controller = sandbox.searches.controller
    if playback := sandbox.generation_playback:
        timeline = playback.timeline
        narration = playback.generation_trace.create_commentary(sandbox.searches.naming)
        shows_narration = timeline.is_slow and not sandbox.searches.panel.is_open
        return StatusLine(
            "",
            theme.muted_text,
            narration.describe_step(timeline.step) if shows_narration else PLAYBACK_MESSAGE,
        )
    if controller.is_compiling:
        return StatusLine("Loading the compiled search…", theme.muted_text)
    if controller.is_behind and not controller.length:
        return StatusLine(f"Running {sandbox.searches.selected_trace.label}…", theme.muted_text)
    if controller.is_behind:
        return StatusLine(f"Catching up: {controller.length:,} steps…", theme.muted_text)
    status = StatusLine("", theme.muted_text)
    if controller.is_at_end:
        status = _get_final_status(gui, sandbox.searches)
    elif sandbox.searches.has_fault and sandbox.searches.marked_step == controller.step:
        status = StatusLine("The error occurs here.", theme.error)
    return status._replace(detail=status.detail or ZOOM_IN_MESSAGE) if labels_hidden else status


def _get_final_status(gui: Gui, searches: SearchState) -> StatusLine:
    controller = searches.controller
    if searches.is_comparing:
        return StatusLine(
            "Both searches have finished.",
            gui.theme.text,
            results.compare_results(*map(results.RunStatistics.from_run, controller.searches)),
        )
    trace = searches.selected_trace
    if trace.unsupported_reason:
        return StatusLine(
            trace.failure_message, gui.theme.error, format_sentence(trace.unsupported_reason)
        )
    colour = gui.theme.success if trace.is_found and not searches.has_fault else gui.theme.error
    if len(searches.better_path) and searches.marked_step is None:
        return StatusLine(
            format_outcome(trace, controller.min_move_count),
            colour,
            trace.abort_reason or BETTER_PATH_MESSAGE,
        )
    return StatusLine(
        format_outcome(trace, controller.min_move_count),
        colour,
        "" if searches.marked_step else trace.caveat,
    )


def describe_tile(searches: SearchState, search: SearchOverlay, tile: Tile) -> str:
    adapter = get_board_adapter(searches.controller.board)
    if not (node := adapter.numbering.to_index(tile)):
        return ""
    tile_details = [searches.naming.format_node(node), *adapter.describe_terrain(tile)]
    return " · ".join(tile_details + describe_node(node, search.trace, search.step))


def create_status_widget(
    gui: Gui, sandbox: SandboxState, tile_details: str, labels_hidden: bool, align: float
) -> Widget:
    """Return the status widget. `tile_details` describes the hovered tile and replaces the hint."""
    status = _get_status(gui, sandbox, labels_hidden)
    is_emphasised = tile_details or status.detail or sandbox.searches.marked_step
    colour = gui.theme.text if is_emphasised else gui.theme.muted_text
    text = tile_details or status.detail or sandbox.hint
    hint = Paragraph(text, colour, (FONT_BODY, FONT_SMALL), align=align, can_truncate=True)
    title = Label(status.text, status.colour, bold=True, align=align, can_truncate=True)
    return Column(
        create_flexible_spacer(),
        title if status.text else None,
        hint,
        create_flexible_spacer(),
        gap=0,
    )
