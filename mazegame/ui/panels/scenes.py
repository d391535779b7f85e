"""Scene construction for the Sandbox's boards."""

from collections.abc import Callable, Sequence

from mazegame.app.search_state import SearchState
from mazegame.core.tile_map import Tile
from mazegame.registry import load_target
from mazegame.search.board_adapter import get_board_adapter
from mazegame.ui.board.graph_view import GraphTransition
from mazegame.ui.board.scene import Overlay
from mazegame.ui.board.search_overlay import SearchOverlay
from mazegame.ui.board.view import AnyScene
from mazegame.ui.board.view_adapter import SceneOptions, get_view_adapter


def _get_inspector_overlays(searches: SearchState) -> list[Overlay]:
    return (
        load_target(searches.source_slot.provider.overlays)(searches) if searches.inspector else []
    )


def create_search_overlays(searches: SearchState) -> list[SearchOverlay]:
    overlays = SearchOverlay.from_controller(searches.controller)
    for overlay in overlays:
        overlay.is_recursive = searches.is_recursive(overlay.trace)
    overlays[searches.selected_index].is_faulty = searches.has_fault
    if searches.is_better_path_shown:
        overlays[searches.selected_index].shows_path = False
    if line := searches.current_line:
        overlays[searches.selected_index].rewind_to_line(line)
    return overlays


def create_scenes(
    searches: SearchState,
    hovered: Tile | None,
    create_previews: Callable[[], Sequence[Overlay]] = tuple,
    dragged_edge: tuple[Tile, Tile] | None = None,
    transition: GraphTransition | None = None,
) -> Sequence[AnyScene]:
    """Return one scene for each search. The last three parameters show an edit in progress."""
    board = searches.controller.board
    label_kind = get_board_adapter(board).get_label_kind(searches.labels.kind)
    is_panel_open = searches.panel.is_open
    inspector_overlays = _get_inspector_overlays(searches)
    scenes = []
    for side, search in enumerate(create_search_overlays(searches)):
        options = SceneOptions(
            search,
            searches.naming,
            label_kind,
            hovered,
            shows_hovered_path=is_panel_open,
            create_overlays=create_previews,
            dragged_edge=dragged_edge,
            transition=transition,
        )
        if searches.marked_step and search.step == searches.marked_step:
            options.fault_node = search.trace.get_current_node(search.step)
        if side == searches.selected_index:
            options.create_overlays = lambda: [*create_previews(), *inspector_overlays]
            options.node_labels = {
                node: label
                for overlay in inspector_overlays
                for node, label in overlay.get_node_labels().items()
            }
            if line := searches.current_line:
                options.inspected_node = line.neighbour
            if searches.is_better_path_shown:
                options.better_path = searches.better_path
            if is_panel_open and (heuristic_check := searches.heuristic_report):
                options.heuristic_violations = heuristic_check.counterexample
        scenes.append(get_view_adapter(board).create_scene(options))
    return scenes
