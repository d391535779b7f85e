"""The Sandbox screen: plays a search and edits its maze."""

from collections.abc import Sequence
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING

from pygame import Event, Rect

from mazegame.app.board_input import press_tile
from mazegame.core.graph import Edge
from mazegame.core.tile_map import Tile
from mazegame.registry import (
    CommandProvider,
    LazyModule,
    TraceProvider,
    get_extensions,
    load_target,
)
from mazegame.ui.board.pointer import TileDrag
from mazegame.ui.keys import Action, BaseAction, Command, Commands
from mazegame.ui.panels.sidebar import create_generation_panel
from mazegame.ui.panels.status_area import StatusArea
from mazegame.ui.screens.base import Screen
from mazegame.ui.screens.sandbox_boards import SandboxBoards
from mazegame.ui.screens.sandbox_layout import draw_layout
from mazegame.ui.screens.sandbox_panels import SandboxPanels
from mazegame.ui.screens.search_commands import create_search_commands
from mazegame.ui.screens.tile_editor import TileEditor
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.input_router import Gui

if TYPE_CHECKING:
    from mazegame.ui.dialogs import graph_forms
else:
    graph_forms = LazyModule("mazegame.ui.dialogs.graph_forms")

# Time budgets per frame in seconds, for drawing plus searching
NORMAL_FRAME_BUDGET = 0.003
CATCH_UP_FRAME_BUDGET = 0.0155
PAGE_KEY_STEPS = {"PageDown": 1, "PageUp": -1}


class SandboxScreen(Screen):
    gestures = MappingProxyType(
        {
            "Drag": "Draw walls, or move the start or the goal",
            "Right drag": "Erase",
            "Wheel": "Zoom",
        }
    )
    help_actions = (
        *(Action.BFS, Action.DFS, Action.PLAY, Action.FORWARD, Action.BACK),
        *(Action.GENERATE, Action.EXPLAIN, Action.UNDO, Action.SAVE),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.sandbox = shell.sandbox
        self.shows_large_tree = False
        self._status_area = StatusArea(shell, self.boards)
        self._editor = TileEditor(shell, self.boards)
        self._sandbox_boards = SandboxBoards(shell, self.boards, self._editor)
        self._panels = SandboxPanels(shell, self.boards)

    @property
    def heading(self) -> tuple[str, str]:
        document = self.sandbox.document
        if document.is_modified:
            return document.title, "edited"
        return document.title, "draft" if document.is_draft else ""

    def get_commands(self) -> Commands:
        shell = self.shell
        searches = self.sandbox.searches
        return {
            **create_search_commands(shell),
            **self._editor.create_commands(),
            **self._get_plugin_commands(),
            **self.boards.pointer.get_commands(),
            Action.EXPLAIN: Command(searches.panel.select_next_tab, active=searches.panel.is_open),
            Action.LARGE_TREE: Command(self._toggle_large_tree, active=self.shows_large_tree),
            Action.PRESENT: Command(self.sandbox.toggle_presentation),
            Action.TO_GRAPH: Command(
                lambda: shell.run_flow(self._sandbox_boards.convert_to_graph()),
                not self.sandbox.document.level.graph,
            ),
        }

    def _get_plugin_commands(self) -> Commands:
        commands: Commands = {}
        for provider in get_extensions(CommandProvider):
            commands |= load_target(provider.target)(self.shell)
        for trace_provider in get_extensions(TraceProvider):
            commands |= load_target(trace_provider.commands)(self.shell)
        return commands

    def _open_element_form(self, element: str | Edge) -> None:
        self.shell.open_dialog(
            graph_forms.NodeForm(self.shell, element)
            if isinstance(element, str)
            else graph_forms.EdgeForm(self.shell, element)
        )

    def _toggle_large_tree(self) -> None:
        self.shows_large_tree = not self.shows_large_tree

    def handle_tile_press(self, tile: Tile, right_button: bool) -> TileDrag | None:
        return press_tile(
            self.sandbox, tile, right_button, self._open_element_form, self.shell.run_flow
        )

    def handle_key(self, shortcut: str, event: Event, is_repeat: bool) -> bool:
        if direction := PAGE_KEY_STEPS.get(shortcut):
            self.sandbox.timeline.step_by(direction)
            return True
        return self._editor.handle_key(shortcut, is_repeat)

    def update(self, seconds: float) -> bool:
        gui = self.shell.gui
        timeline = self.sandbox.timeline
        budget = CATCH_UP_FRAME_BUDGET if self.sandbox.searches.is_busy else NORMAL_FRAME_BUDGET
        is_changed = self.sandbox.advance(seconds, gui.frame_start_time + budget - gui.draw_seconds)
        # An animated entry crosses the whole window, so a slow step needs a full redraw.
        return is_changed and timeline.is_slow and not timeline.is_behind

    @property
    def redraw_key(self) -> object:
        searches = self.sandbox.searches
        timeline = self.sandbox.timeline
        controller = searches.controller
        progress = timeline.is_done, timeline.is_at_end, timeline.is_behind, controller.is_compiling
        motion = timeline, timeline.is_playing, timeline.target_step > 0
        return searches, progress, motion, controller.min_move_count, searches.redraw_key

    @property
    def main_actions(self) -> Sequence[BaseAction]:
        visibility: dict[BaseAction, object] = {
            Action.DIFFERENCE: self.sandbox.searches.is_comparing,
            **{action: each.is_suggested for action, each in self._get_plugin_commands().items()},
            Action.START_SEARCH: self.sandbox.generation_playback,
        }
        return [
            *(action for action, is_visible in visibility.items() if is_visible),
            *(Action.UNDO, Action.REDO, Action.OPEN, Action.SAVE),
        ]

    def draw(self, gui: Gui, area: Rect) -> None:
        """Lay out everything, then draw the panels, then the boards.

        The order matters because each highlights the node that is hovered in the others.
        """
        searches = self.sandbox.searches
        slots = draw_layout(self.shell, area, self._status_area, self.shows_large_tree)
        self.boards.has_rulers = searches.panel.is_open
        self.boards.reset_if_changed((searches, searches.is_comparing))
        hovered = self.boards.layout_boards(
            self._editor.reserve_bar_area(slots.boards.rect),
            len(self.sandbox.timeline.searches),
            searches.controller.board,
            self._panels.height_below_boards,
        )
        if playback := self.sandbox.generation_playback:
            if searches.panel.is_open:
                create_generation_panel(gui, playback, searches.naming).draw(
                    gui, slots.sidebar.rect
                )
            self._draw_boards(slots.notes.rect, None, None)
        else:
            self._panels.draw(
                gui, slots, hovered, partial(self._draw_boards, slots.notes.rect, hovered)
            )
            self._status_area.draw_position(gui, hovered)
            self._editor.draw_selection_bar(gui)

    def _draw_boards(
        self, notes_area: Rect, hovered: Tile | None, highlighted: Tile | None
    ) -> None:
        gui = self.shell.gui
        self._sandbox_boards.draw(gui, hovered, highlighted)
        described_tile = (hovered or highlighted) if self.sandbox.searches.panel.is_open else None
        self._status_area.draw_notes(gui, notes_area, described_tile)
