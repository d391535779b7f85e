"""Presentation mode: the Sandbox's board, frontier and code in a large font."""

from functools import partial
from time import perf_counter
from types import MappingProxyType

from pygame import Rect

from mazegame.app.search_state import SearchState
from mazegame.storage.settings import get_next_option
from mazegame.ui.dialogs.blank_screen import BlankScreen
from mazegame.ui.keys import Action, Command, Commands
from mazegame.ui.panels.boards import create_captions
from mazegame.ui.panels.code import CodeView, create_step_description
from mazegame.ui.panels.frontier import FrontierPanel, create_frontier_model
from mazegame.ui.panels.scenes import create_scenes, create_search_overlays
from mazegame.ui.panels.side_panel import SCREEN_MARGINS
from mazegame.ui.panels.transport import create_transport_bar
from mazegame.ui.panels.tree import SearchTreeView
from mazegame.ui.screens.base import Screen
from mazegame.ui.screens.level_commands import export_level
from mazegame.ui.screens.search_commands import create_search_commands
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import HintArea
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import get_text_height
from mazegame.ui.widgets.layout import (
    Column,
    GridLayout,
    Padded,
    Placeholder,
    Row,
    SizedBox,
    Widget,
)
from mazegame.ui.widgets.theme import FONT_BODY, PADDING

SIDE_VIEWS = "code", "tree", "none"
MAX_FONT_SIZE = 24
CODE_COLUMNS = 27  # panel width as a multiple of the font size


class PresentationScreen(Screen):
    gestures = MappingProxyType({"Wheel": "Zoom"})
    help_actions = (
        *(Action.NEXT_PAGE, Action.PREVIOUS_PAGE, Action.PLAY, Action.NEXT_LINE),
        *(Action.BLANK, Action.EXPORT_SLIDE),
        *(Action.NEXT_ALGORITHM, Action.COMPARE, Action.LABELS, Action.NEXT_VIEW, Action.LEAVE),
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        # By `is_comparing`. Two boards need the whole width for their labels to be legible.
        self._side_views = {False: "code", True: "none"}

    @property
    def _side_view(self) -> str:
        return self._side_views[self._searches.is_comparing]

    @property
    def is_presenting(self) -> bool:
        return True

    @property
    def _searches(self) -> SearchState:
        return self.shell.sandbox.searches

    @property
    def heading(self) -> tuple[str, str]:
        searches = self._searches
        titles = " vs ".join(trace.title for trace in searches.controller.searches)
        return titles, f"step {searches.controller.step:,}"

    @property
    def main_actions(self) -> tuple[Action, Action]:
        return Action.LEAVE, Action.NEXT_VIEW

    def get_commands(self) -> Commands:
        sandbox = self.shell.sandbox
        controller = self._searches.controller
        commands = create_search_commands(self.shell)
        del commands[Action.BFS]  # its key blanks the screen
        return commands | {
            Action.BLANK: Command(lambda: self.shell.open_dialog(BlankScreen(self.shell))),
            Action.EXPORT_SLIDE: Command(
                lambda: self.shell.run_flow(export_level(self.shell, ".png", is_slide=True))
            ),
            **self.boards.pointer.get_commands(),
            Action.NEXT_PAGE: Command(
                partial(self._step_by, 1),
                not controller.is_at_end or bool(sandbox.searches.current_line),
            ),
            Action.PREVIOUS_PAGE: Command(partial(self._step_by, -1)),
            Action.NEXT_VIEW: Command(self._cycle_side_view),
            Action.LEAVE: Command(sandbox.toggle_presentation),
        }

    def _cycle_side_view(self) -> None:
        self._side_views[self._searches.is_comparing] = get_next_option(SIDE_VIEWS, self._side_view)

    def _step_by(self, direction: int) -> None:
        """Move in `direction` by a line if line stepping is active, otherwise by a step."""
        searches = self._searches
        if searches.current_line:
            searches.step_line(direction)
        else:
            searches.controller.step_by(direction)

    def update(self, seconds: float) -> bool:
        return self.shell.sandbox.advance(seconds, perf_counter() + 0.006)

    def draw(self, gui: Gui, area: Rect) -> None:
        searches = self._searches
        controller = searches.controller
        font_size = max(FONT_BODY, min(MAX_FONT_SIZE, area.w // 48, area.h // 30))
        boards = Placeholder()
        frontiers = [
            FrontierPanel(gui, create_frontier_model(searches, index), font_size)
            for index, trace in enumerate(controller.searches)
            if trace.container
        ]
        middle: Widget = Column(
            boards.with_stretch(), GridLayout(frontiers, gap=PADDING) if frontiers else None
        )
        if side_panel := self._build_side_panel(gui, font_size):
            left = Column(boards, *([] if searches.is_comparing else frontiers))
            right = Column(side_panel.with_stretch(), *(frontiers if searches.is_comparing else []))
            width = min(font_size * CODE_COLUMNS, area.w // 2)
            middle = Row(SizedBox(left, 0).with_stretch(), SizedBox(right, width), gap=PADDING)
        description = create_step_description(
            gui, searches.commentary, searches.step, (font_size,), searches.current_line
        )
        column = Column(
            SizedBox(middle, height=0).with_stretch(),
            HintArea(SizedBox(description, height=get_text_height(2, font_size))),
            create_transport_bar(gui, controller),
        )
        Padded(column, SCREEN_MARGINS).draw(gui, area)
        self.boards.has_rulers = True
        self.boards.reset_if_changed((searches, searches.is_comparing))
        hovered = self.boards.layout_boards(boards.rect, len(controller.searches), controller.board)
        revision = searches, self.shell.document.revision
        captions = create_captions(create_search_overlays(searches), font_size)
        self.boards.draw(partial(create_scenes, searches, hovered), revision, captions)

    def _build_side_panel(self, gui: Gui, font_size: int) -> Widget | None:
        searches = self._searches
        if self._side_view == "none":
            return None
        if self._side_view == "tree" and searches.selected_trace.tree is not None:
            return SearchTreeView(
                searches.selected_trace, searches.step, searches.naming, gui.theme.panel
            )
        return CodeView(
            searches.commentary,
            searches.step,
            gui.theme.panel,
            font_size,
            searches.highlighted_line,
        )
