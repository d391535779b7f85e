"""The scenes and captions of the Sandbox's boards."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import Surface

from mazegame.app.prompts import Flow
from mazegame.core.level import Board
from mazegame.core.tile_map import Tile
from mazegame.registry import LazyModule
from mazegame.ui.board.graph_view import GraphTransition
from mazegame.ui.board.scene import TileScene
from mazegame.ui.board.view import AnyScene, BoardView
from mazegame.ui.panels.boards import BoardGroup, Caption
from mazegame.ui.panels.scenes import create_scenes, create_search_overlays
from mazegame.ui.panels.status_text import format_counts
from mazegame.ui.panels.toolbar import open_search_picker
from mazegame.ui.screens.tile_editor import TileEditor
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.canvas import Canvas
from mazegame.ui.widgets.controls import DropDown
from mazegame.ui.widgets.input_router import Gui

if TYPE_CHECKING:
    from mazegame.ui.board import generation_overlay
else:
    generation_overlay = LazyModule("mazegame.ui.board.generation_overlay")

CATCH_UP_REDRAW_RATE = 12  # board redraws per second; low, to leave time for the search


class SandboxBoards:
    def __init__(self, shell: Shell, boards: BoardGroup, editor: TileEditor) -> None:
        self._shell = shell
        self._sandbox = shell.sandbox
        self._boards = boards
        self._editor = editor
        self._transition: tuple[Board, GraphTransition] | None = None

    def convert_to_graph(self) -> Flow[None]:
        """Convert the maze to a graph, with an animated transition from its tiles."""
        gui = self._shell.gui
        camera = self._boards.pointer.camera
        snapshot = Surface(gui.to_pixel_rect(self._boards.rects[0]).size, 0, gui.surface)
        snapshot.fill(gui.theme.floor)
        canvas = Canvas(snapshot, gui.theme, gui.scale)
        BoardView().draw(
            canvas, snapshot.get_rect(), camera, TileScene(self._sandbox.document.level.maze)
        )
        tile_size, corner = camera.tile_size, tuple(camera.origin)
        yield from self._sandbox.convert_to_graph()
        if graph := self._sandbox.document.level.graph:
            positions = np.array([graph.positions[name] for name in (graph.start, *graph.nodes)])
            self._transition = (
                graph,
                GraphTransition(snapshot, (positions + 0.5) * tile_size + corner, gui.now),
            )

    def draw(self, gui: Gui, hovered: Tile | None, highlighted: Tile | None) -> None:
        sandbox = self._sandbox
        revision = (
            sandbox.document,
            gui.now if sandbox.generation_playback else sandbox.document.revision,
        )
        captions = [self._build_caption(index) for index in range(len(self._boards.rects))]
        self._boards.draw(
            partial(self._create_scenes, hovered, highlighted),
            revision,
            captions,
            self._get_board_redraw_key,
        )

    def _get_board_redraw_key(self) -> object:
        timeline = self._sandbox.timeline
        if timeline.is_behind:
            return (int(self._shell.gui.now * CATCH_UP_REDRAW_RATE),)
        inspector = self._sandbox.searches.inspector
        return timeline.step, inspector and inspector.state

    def _create_scenes(self, hovered: Tile | None, highlighted: Tile | None) -> Sequence[AnyScene]:
        sandbox = self._sandbox
        if playback := sandbox.generation_playback:
            maze = playback.generation_trace.get_maze_at(playback.timeline.step)
            return [TileScene(maze, [generation_overlay.GenerationOverlay(playback)])]
        board = sandbox.document.level.board
        transition = (
            self._transition[1] if self._transition and self._transition[0] is board else None
        )
        create_previews = partial(self._editor.create_overlays, hovered)
        dragged_edge = sandbox.graph_tools.edge_preview
        return create_scenes(
            sandbox.searches, hovered or highlighted, create_previews, dragged_edge, transition
        )

    def _build_caption(self, index: int) -> Caption:
        searches = self._sandbox.searches
        label = searches.controller.searches[index].label
        if index == searches.selected_index:
            tooltip = "Change this board's algorithm  (Tab)"
            name = DropDown(
                label,
                partial(open_search_picker, self._shell),
                f"side {index}",
                is_active=True,
                tooltip=tooltip,
            )
        else:
            tooltip = "Select this board  (V)"
            name = DropDown(
                label, lambda _: searches.select_other_board(), f"side {index}", tooltip=tooltip
            )
        return Caption(name, lambda: format_counts(create_search_overlays(searches)[index]))
