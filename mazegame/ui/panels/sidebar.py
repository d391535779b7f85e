"""The Sandbox's side panel: the current algorithm, its frontier and the step explanation."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from mazegame.app.search_state import SearchState
from mazegame.registry import load_target
from mazegame.search.explanation import LineEvent
from mazegame.search.space import NodeFormatter
from mazegame.search.trace_protocols import FrontierEntry
from mazegame.ui.actions import create_action_button, create_action_link
from mazegame.ui.keys import Action
from mazegame.ui.panels.code import CodeView, ScrollState, create_step_description
from mazegame.ui.panels.cost_table import CostTable
from mazegame.ui.panels.expansion_order import ExpansionOrderView
from mazegame.ui.panels.frontier import FrontierModel, FrontierPanel, create_frontier_model
from mazegame.ui.panels.frontier_paths import FrontierPathsView
from mazegame.ui.panels.queue_animation import QueueAnimation
from mazegame.ui.panels.results import ResultsTable
from mazegame.ui.panels.transport import get_throttled_redraw_key
from mazegame.ui.panels.tree import SearchTreeView
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import Tab
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import Paragraph, create_caption, create_heading, get_text_height
from mazegame.ui.widgets.layout import (
    Column,
    FirstFit,
    LiveWidget,
    Row,
    SizedBox,
    SizeHint,
    Widget,
    create_flexible_spacer,
)
from mazegame.ui.widgets.theme import (
    CONTROL_HEIGHT,
    FONT_BODY,
    FONT_SMALL,
    GAP,
    GAP_LARGE,
    GAP_SMALL,
    Colour,
)

if TYPE_CHECKING:
    from mazegame.app.generation_playback import GenerationPlayback

TAB_HEIGHT = SizeHint(300, 64)
DESCRIPTION_HEIGHT = SizeHint(get_text_height(4), get_text_height(3, FONT_SMALL))
SMALL_BUTTON = CONTROL_HEIGHT - GAP_SMALL
MAX_WIDELY_SPACED_TABS = 4
TALL_WINDOW_HEIGHT = 700  # minimum window height for the full-size description font


class Sidebar:
    def __init__(
        self,
        shell: Shell,
        searches: SearchState,
        animation: QueueAnimation,
        scrolls: dict[str, ScrollState],
        hovered_node: int,
    ) -> None:
        self._shell = shell
        self._gui = gui = shell.gui
        self._searches = searches
        self._scrolls = scrolls
        self._animation = animation
        self._hovered_node = hovered_node
        self._state = partial(get_throttled_redraw_key, gui, searches.controller)
        self._frontiers: dict[int, FrontierPanel] = {}  # by side
        self._tree: SearchTreeView | None = None
        self._highlighted_line_cache = (object(), 0)  # (state, cached line number)

    @property
    def entry_rects(self) -> dict[FrontierEntry, Rect]:
        """The rectangle of each drawn frontier entry of the selected search."""
        frontier = self._frontiers.get(self._searches.selected_index)
        return frontier.entries_widget.entry_rects if frontier else {}

    @property
    def hovered(self) -> int:
        """The hovered node in the frontier view or the tree, or 0."""
        for frontier in self._frontiers.values():
            for entry, rect in frontier.entries_widget.entry_rects.items():
                if self._gui.is_hovered(rect):
                    return entry.node
        return self._tree.hovered if self._tree else 0

    def build_widget(self) -> Widget:
        gui = self._gui
        searches = self._searches
        trace = searches.selected_trace
        links = [
            create_action_link(gui, Action.RULES, text)
            for text in searches.commentary.convention_descriptions
        ]
        return Column(
            create_heading(trace.title),
            create_caption(gui, trace.summary).with_drop_order(1),
            FirstFit(*links) if links else None,
            None if searches.is_comparing else self.create_live_frontier(0, gui.theme.panel),
            self._build_expansion_order(),
            self._build_tabs(),
            *self._build_explanation(),
            self._build_heuristic_check(),
            gap=self._gap,
        )

    def _build_expansion_order(self) -> Widget:
        searches = self._searches
        order = self._create_live_widget(
            lambda: ExpansionOrderView(searches.selected_trace, searches.step, searches.naming)
        )
        button = create_action_button(self._gui, Action.COPY_ORDER, "Copy", size=SMALL_BUTTON)
        return Row(order.with_stretch(), button).with_drop_order(1)

    def _build_heuristic_check(self) -> Widget | None:
        if not (heuristic_check := self._searches.heuristic_report):
            return None
        colour = (
            self._gui.theme.user_wall
            if heuristic_check.counterexample
            else self._gui.theme.muted_text
        )
        return Paragraph(heuristic_check.message, colour, (FONT_SMALL,))

    def create_live_frontier(self, side: int, background: Colour) -> Widget | None:
        if not self._searches.controller.searches[side].container:
            return None
        return LiveWidget(partial(self._build_frontier, side), self._state, background)

    def _create_live_widget(
        self, build_child: Callable[[], Widget], state: Callable[[], object] | None = None
    ) -> LiveWidget:
        return LiveWidget(build_child, state or self._state, self._gui.theme.panel)

    def _build_frontier(self, side: int) -> Widget:
        def is_hidden(entry: FrontierEntry) -> bool:
            return side == self._searches.selected_index and self._animation.is_animating(
                self._gui, entry
            )

        frontier_model = create_frontier_model(self._searches, side)
        self._frontiers[side] = FrontierPanel(
            self._gui, frontier_model, FONT_SMALL, self._hovered_node, is_hidden
        )
        return self._frontiers[side]

    def _build_tabs(self) -> Widget:
        searches = self._searches
        tip = "Next tab  (P)"
        tabs = [
            Tab(
                label,
                partial(searches.panel.open, tab),
                f"tab {label}",
                tab == searches.panel.tab,
                tip,
            )
            for tab, label in searches.panel.tabs.items()
        ]
        return Row(
            Row(*tabs, gap=GAP_LARGE if len(tabs) <= MAX_WIDELY_SPACED_TABS else GAP),
            create_flexible_spacer(),
            *self._build_tab_buttons(),
            gap=GAP_SMALL,
        )

    def _build_tab_buttons(self) -> list[Widget]:
        searches = self._searches
        button = partial(create_action_button, self._gui, size=SMALL_BUTTON)
        buttons: list[Widget] = []
        if searches.panel.tab == "tree":
            buttons.append(button(Action.LARGE_TREE, "Large"))
        if searches.panel.tab == "code" and searches.selected_trace.has_recursive_form:
            buttons.append(button(Action.RECURSIVE, icon="recursion"))
        if searches.panel.tab == "code" and searches.current_line:
            buttons.append(button(Action.PREVIOUS_LINE, icon="above"))
        if searches.panel.tab == "code" and searches.commentary.has_lines:
            buttons.append(button(Action.NEXT_LINE, icon="below"))
        return buttons

    def _build_explanation(self) -> list[Widget]:
        tab = self._create_live_widget(
            self._build_tab_content,
            self._get_highlighted_line if self._searches.panel.tab == "code" else None,
        )
        description = SizedBox(
            self._create_live_widget(self._build_description), height=DESCRIPTION_HEIGHT
        )
        if self._searches.panel.tab == "code":
            return [tab, description.with_stretch()]
        return [SizedBox(tab, height=TAB_HEIGHT).with_stretch(), description]

    def _get_highlighted_line(self) -> int:
        """Return the highlighted line number, which is the code view's redraw key."""
        if self._highlighted_line_cache[0] != (state := self._state()):
            self._highlighted_line_cache = state, self._searches.highlighted_line
        return self._highlighted_line_cache[1]

    def _build_tab_content(self) -> Widget:
        searches = self._searches
        background = self._gui.theme.background
        if searches.panel.tab == "table":
            return CostTable(
                searches.selected_trace, searches.step, searches.naming, self._scrolls["table"]
            )
        if searches.panel.tab == "paths":
            frontier_model = create_frontier_model(searches, searches.selected_index)
            return FrontierPathsView(frontier_model, self._scrolls["paths"])
        if searches.panel.tab == "results":
            return ResultsTable(*searches.get_results(), searches.selected_trace.label)
        if searches.panel.tab == "tree" and not self._gui.commands[Action.LARGE_TREE].active:
            self._tree = SearchTreeView(
                searches.selected_trace,
                searches.step,
                searches.naming,
                background,
                self._hovered_node,
            )
            return self._tree
        return self._create_code_view(FONT_BODY)

    def _create_code_view(self, font_size: int) -> CodeView:
        searches = self._searches
        background = self._gui.theme.background
        code = CodeView(
            searches.commentary, searches.step, background, font_size, self._get_highlighted_line()
        )
        code.scroll = self._scrolls["code"]
        return code

    def _build_description(self) -> Widget:
        return self._describe_step(self._searches.current_line)

    def _describe_step(self, line: LineEvent | None) -> Widget:
        searches = self._searches
        return create_step_description(
            self._gui, searches.commentary, searches.step, self._font_sizes, line
        )

    @property
    def _font_sizes(self) -> tuple[int, ...]:
        return (FONT_BODY, FONT_SMALL) if self._gui.area.h >= TALL_WINDOW_HEIGHT else (FONT_SMALL,)

    @property
    def _gap(self) -> int:
        return GAP + 2 if self._gui.area.h >= TALL_WINDOW_HEIGHT else GAP_SMALL


def select_sidebar(searches: SearchState) -> type[Sidebar]:
    """Return the trace provider's sidebar if the trace has an inspector, else the default."""
    return load_target(searches.source_slot.provider.sidebar) if searches.inspector else Sidebar


def create_generation_panel(gui: Gui, playback: GenerationPlayback, names: NodeFormatter) -> Widget:
    trace = playback.generation_trace
    narration = trace.create_commentary(names)
    timeline = playback.timeline

    def create_live_widget(build_child: Callable[[], Widget]) -> LiveWidget:
        return LiveWidget(
            build_child, partial(get_throttled_redraw_key, gui, timeline), gui.theme.panel
        )

    def build_stack() -> Widget:
        return FrontierPanel(gui, FrontierModel(trace, timeline.step, names))

    description = create_live_widget(
        lambda: create_step_description(gui, narration, timeline.step, (FONT_BODY, FONT_SMALL))
    )
    return Column(
        create_heading(trace.title),
        create_caption(gui, trace.summary),
        create_live_widget(build_stack) if trace.container else None,
        create_live_widget(
            lambda: CodeView(narration, timeline.step, gui.theme.background, FONT_BODY)
        ),
        SizedBox(description, height=DESCRIPTION_HEIGHT),
        gap=GAP_LARGE,
    )
