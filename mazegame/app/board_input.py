"""Mouse press handling for the boards of the Sandbox and the puzzle editor."""

from collections.abc import Callable

from mazegame.app.prompts import Flow, await_job
from mazegame.app.sandbox import SandboxState
from mazegame.app.user_state import SoundCue
from mazegame.core.graph import Edge
from mazegame.core.tile_map import WALL, MazeError, Tile
from mazegame.editor.graph_tools import GraphDrag
from mazegame.editor.tools import Stroke
from mazegame.search.board_adapter import get_board_adapter


def press_tile(
    sandbox: SandboxState,
    tile: Tile,
    right_button: bool,
    open_editor: Callable[[str | Edge], None],
    run_flow: Callable[[Flow[object]], None],
) -> Stroke | GraphDrag | None:
    """Handle a press on `tile`, and return the drag that it starts, if any.

    `open_editor` is called with a graph's node or edge to edit, and `run_flow` with a slow edit.
    """
    if sandbox.stop_generation_playback():
        return None
    document = sandbox.document
    inspector = None if right_button else sandbox.searches.inspector
    if inspector and inspector.handle_click(
        get_board_adapter(document.level.board).numbering.to_index(tile)
    ):
        return None
    if not document.level.graph:
        return apply_brush(sandbox, tile, right_button, run_flow)
    try:
        return sandbox.graph_tools.handle_press(document, tile, right_button, open_editor)
    except MazeError as error:
        sandbox.user.report_placement(str(error))
        return None


def apply_brush(
    sandbox: SandboxState,
    tile: Tile,
    right_button: bool,
    run_flow: Callable[[Flow[object]], None],
    edits_pieces: bool = False,
) -> Stroke | None:
    """Apply the brush at `tile`, and return the stroke that it starts, if any."""
    try:
        edit = sandbox.toolbox.handle_press(sandbox.document, tile, right_button, edits_pieces)
    except MazeError as error:
        sandbox.user.report_placement(str(error))
        return None
    if isinstance(edit, Stroke | None):
        sandbox.user.play_cue(SoundCue.WALL if edit and edit.value == WALL else SoundCue.ERASE)
        return edit
    run_flow(await_job("Filling", edit))
    return None
