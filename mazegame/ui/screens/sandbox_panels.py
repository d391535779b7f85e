"""The Sandbox's views of a search besides the boards: the sidebar, frontiers and search tree."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from pygame import Rect, Vector2

from mazegame.core.tile_map import Tile
from mazegame.search.board_adapter import get_board_adapter
from mazegame.ui.panels.boards import BoardGroup
from mazegame.ui.panels.code import ScrollState
from mazegame.ui.panels.frontier import create_frontier_model
from mazegame.ui.panels.queue_animation import QueueAnimation
from mazegame.ui.panels.sidebar import select_sidebar
from mazegame.ui.panels.transport import get_throttled_redraw_key
from mazegame.ui.panels.tree import SearchTreeView
from mazegame.ui.screens.sandbox_layout import SandboxSlots
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.layout import (
    LiveWidget,
    Widget,
)
from mazegame.ui.widgets.theme import GAP_SMALL

FRONTIER_HEIGHT = 64


class SandboxPanels:
    def __init__(self, shell: Shell, boards: BoardGroup) -> None:
        self._shell = shell
        self._sandbox = shell.sandbox
        self._boards = boards
        self._animation = QueueAnimation()
        self._scrolls: dict[str, ScrollState] = defaultdict(ScrollState)

    @property
    def height_below_boards(self) -> int:
        """The height to reserve under each board for its frontier."""
        return FRONTIER_HEIGHT + GAP_SMALL if self._has_frontiers_below else 0

    @property
    def _has_frontiers_below(self) -> bool:
        searches = self._sandbox.searches
        return (
            searches.is_comparing
            and searches.panel.is_open
            and not self._sandbox.generation_playback
        )

    def draw(
        self,
        gui: Gui,
        slots: SandboxSlots,
        hovered: Tile | None,
        draw_boards: Callable[[Tile | None], None],
    ) -> None:
        """Draw the panels, then the boards, then the entry that is moving between them.

        `draw_boards` receives the tile of the node that is hovered in a panel.
        """
        searches = self._sandbox.searches
        frontier_model = create_frontier_model(searches, searches.selected_index)
        self._animation.record_step(
            gui, frontier_model, searches.controller.is_slow and searches.panel.is_open
        )
        numbering = get_board_adapter(searches.controller.board).numbering
        node = numbering.to_index(hovered) if hovered else 0
        sidebar = select_sidebar(searches)(
            self._shell, searches, self._animation, self._scrolls, node
        )
        if searches.panel.is_open:
            sidebar.build_widget().draw(gui, slots.sidebar.rect)
        for index, board in enumerate(self._boards.rects if self._has_frontiers_below else ()):
            rect = Rect(board.x, board.bottom + GAP_SMALL, board.w, FRONTIER_HEIGHT)
            (sidebar.create_live_frontier(index, gui.theme.background) or Widget()).draw(gui, rect)
        hovered_node = sidebar.hovered
        if slots.tree.rect:
            hovered_node = self._draw_tree(gui, slots.tree.rect, node) or hovered_node
        draw_boards(numbering.to_tile(hovered_node) if hovered_node else None)
        self._animation.draw(gui, frontier_model, sidebar.entry_rects, self._get_node_position)

    def _get_node_position(self, node: int) -> Vector2:
        searches = self._sandbox.searches
        return self._boards.get_tile_position(
            get_board_adapter(searches.controller.board).numbering.to_tile(node),
            searches.selected_index,
        )

    def _draw_tree(self, gui: Gui, rect: Rect, hovered: int) -> int:
        """Draw the search tree in `rect`. Return the hovered node, or 0."""
        searches = self._sandbox.searches

        def build_tree() -> SearchTreeView:
            return SearchTreeView(
                searches.selected_trace, searches.step, searches.naming, gui.theme.panel, hovered
            )

        live = LiveWidget(
            build_tree,
            partial(get_throttled_redraw_key, gui, searches.controller),
            gui.theme.background,
        )
        live.draw(gui, rect)
        return live.child.hovered if isinstance(live.child, SearchTreeView) else 0
