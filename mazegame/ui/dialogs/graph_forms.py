"""Dialogs that edit a node, an edge, or a whole graph as text."""

from dataclasses import replace
from functools import partial
from math import inf
from time import perf_counter

from pygame import Rect

from mazegame.core.graph import MAX_NAME_LENGTH, Edge, Graph, format_decimal
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.editor import graph_operations
from mazegame.editor.graph_operations import GraphText
from mazegame.formats.edge_list import parse_number
from mazegame.formats.header import MAX_HEADER_LENGTH, MAX_LESSON_HEADER_LENGTH
from mazegame.rendering.graph_layout import get_graph_layout, precompute_graph
from mazegame.ui.dialogs.base import ButtonHandlers, Dialog
from mazegame.ui.keys import Action
from mazegame.ui.panels.side_panel import compute_panel_width
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import Button, create_form, create_radio_group
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import (
    Label,
    Paragraph,
    create_caption,
    create_heading,
    get_text_height,
)
from mazegame.ui.widgets.layout import (
    Column,
    GridLayout,
    Padded,
    Row,
    SizedBox,
    Widget,
    create_flexible_spacer,
    make_margins,
)
from mazegame.ui.widgets.text_field import TextArea, TextField
from mazegame.ui.widgets.theme import FONT_SMALL, GAP_LARGE, PADDING
from mazegame.util.jobs import Job, Task, run_in_thread

TEXT_WIDTH = 330
TOP_OFFSET = 92  # height of the top bar and toolbar
MAX_LABEL_LENGTH = 10
MAX_IMMEDIATE_LINE_COUNT = 500  # more edges take longer than a frame to parse and draw
DEBOUNCE_SECONDS = 0.5
UPDATE_WAIT_SECONDS = 0.006  # per frame; enough to update a small graph in the keystroke's frame


def _get_open_graph(shell: Shell) -> Graph:
    graph = shell.document.level.graph
    assert graph
    return graph


class NodeForm(Dialog):
    title = "Node"
    initial_focus = "Heuristic"
    preferred_width = 340

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(shell)
        self._graph = graph = get_graph_layout(_get_open_graph(shell)).pinned_graph
        self._old_name = name
        self._name = TextField("Name", name, max_length=MAX_NAME_LENGTH)
        self._heuristic = TextField(
            "Heuristic", format_decimal(graph.heuristic_values.get(name, 0)), max_length=14
        )
        self._roles = {"The start": name == graph.start, "A goal": name in graph.goals}

    def _toggle_role(self, role: str) -> None:
        self._roles[role] = not self._roles[role]

    def build_body(self, gui: Gui) -> Widget:
        roles = [
            Button(role, partial(self._toggle_role, role), is_active=is_active)
            for role, is_active in self._roles.items()
        ]
        return create_form(
            gui, ("Name", self._name), ("Heuristic", self._heuristic), ("Role", GridLayout(roles))
        )

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": self.close, "OK": self._submit}

    def _submit(self) -> None:
        name = self._name.text.strip()
        graph = graph_operations.rename_node(self._graph, self._old_name, name)
        if name == graph.start and not self._roles["The start"]:
            raise MazeError("To move the start, click the new start node.")
        heuristics = {
            **graph.heuristic_values,
            name: parse_number(self._heuristic.text or "0", "The heuristic value"),
        }
        goals = (
            (*graph.goals, name)
            if self._roles["A goal"]
            else tuple(g for g in graph.goals if g != name)
        )
        graph = replace(
            graph,
            start=name if self._roles["The start"] else graph.start,
            goals=goals,
            heuristic_values={
                each: h for each, h in heuristics.items() if h or each in graph.heuristic_values
            },
        )
        self.shell.document.update_level(board=graph)
        self.close()


class EdgeForm(Dialog):
    title = "Edge"
    initial_focus = "Cost"
    preferred_width = 400

    def __init__(self, shell: Shell, edge: Edge) -> None:
        super().__init__(shell)
        self._original_edge = edge
        self._cost = TextField("Cost", format_decimal(edge.cost), max_length=14)
        self._direction = "forward" if edge.is_directed else "both"

    def _set_direction(self, direction: str) -> None:
        self._direction = direction

    def build_body(self, gui: Gui) -> Widget:
        source, target = (
            name[:MAX_LABEL_LENGTH]
            for name in (self._original_edge.source, self._original_edge.target)
        )
        directions = {"both": "Both ways", "forward": f"To {target}", "backward": f"To {source} "}
        return create_form(
            gui,
            ("Cost", self._cost),
            (
                "Direction",
                create_radio_group("direction", directions, self._direction, self._set_direction),
            ),
        )

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": self.close, "OK": self._submit}

    def _submit(self) -> None:
        source, target, *_ = self._original_edge
        endpoints = (target, source) if self._direction == "backward" else (source, target)
        edge = Edge(
            *endpoints, parse_number(self._cost.text, "The cost"), self._direction != "both"
        )
        graph = graph_operations.add_edge(
            get_graph_layout(_get_open_graph(self.shell)).pinned_graph, edge, self._original_edge
        )
        self.shell.document.update_level(board=graph)
        self.close()


class GraphTextForm(Dialog):
    """A side panel that updates the graph on each keystroke, as one undo step.

    The text is parsed and laid out in a thread, one version at a time.
    Above `MAX_IMMEDIATE_LINE_COUNT` lines, the update is debounced by `DEBOUNCE_SECONDS`.
    Lines that do not parse are stored in the level's comments and restored when the form reopens.
    """

    initial_focus = "Edges"
    dims_background = False
    docked_width = TEXT_WIDTH + 2 * PADDING

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._original_graph = _get_open_graph(shell)
        level = shell.document.level
        self._applied = self._last_valid_text = GraphText.from_level(level)
        text = self._applied.with_unparsed_lines(level.comments)
        self._start = TextField("Start", text.start, max_length=MAX_NAME_LENGTH)
        self._goals = TextField("Goals", text.goals)
        self._edges = TextArea("Edges", text.edges, "S - A: 2", MAX_LESSON_HEADER_LENGTH)
        self._heuristics = TextArea("Heuristics", text.estimates, "A = 7", MAX_HEADER_LENGTH)
        self._parse_error = ""
        self._previous_text = text
        self._idle_seconds = 0.0
        self._update_task: Task[None] | None = None

    @property
    def is_updating(self) -> bool:
        return self._update_task is not None

    def _get_text(self) -> GraphText:
        return GraphText(
            self._start.text, self._goals.text, self._edges.text, self._heuristics.text
        )

    def update(self, seconds: float) -> bool:
        text = self._get_text()
        self._idle_seconds = self._idle_seconds + seconds if text == self._previous_text else 0
        self._previous_text = text
        is_typing = self._idle_seconds < DEBOUNCE_SECONDS
        if not is_typing or text.edges.count("\n") <= MAX_IMMEDIATE_LINE_COUNT:
            self._start_update()
        return self._advance_update(perf_counter() + UPDATE_WAIT_SECONDS)

    def handle_shutdown(self) -> None:
        self._apply_text()

    def _start_update(self) -> None:
        if not self._update_task and (text := self._get_text()) != self._applied:
            self._applied = text
            self._update_task = Task(self._update_level(text))

    def _advance_update(self, deadline: float) -> bool:
        """Wait for the running update until `deadline`. Return True if one has finished."""
        if not (self._update_task and self._update_task.run_until(deadline, at_least_once=True)):
            return False
        self._update_task = None
        return True

    def _apply_text(self) -> None:
        """Block until the level matches the text fields."""
        self._advance_update(inf)
        self._start_update()
        self._advance_update(inf)

    def _update_level(self, text: GraphText) -> Job[None]:
        level = self.shell.document.level
        try:
            level = yield from run_in_thread(partial(self._build_level, text, level))
        except MazeError as error:
            self._parse_error = str(error)
            self._set_level(level, text.build_unparsed_comments(self._last_valid_text))
        else:
            self._last_valid_text = text
            self._parse_error = ""
            self._set_level(level, ())
            _ = self.shell.sandbox.searches.controller  # restarts the search
            yield 1.0  # if that was slow, the graph is drawn in the next frame

    def _build_level(self, text: GraphText, level: Level) -> Level:
        level = text.apply_to_level(level, self._original_graph)
        assert level.graph
        precompute_graph(level.graph)
        return level

    def _set_level(self, level: Level, unparsed_comments: tuple[str, ...]) -> None:
        comments = (*graph_operations.remove_unparsed_comments(level.comments), *unparsed_comments)
        self.shell.document.set_level(replace(level, comments=comments))

    def handle_key(self, shortcut: str) -> None:
        if shortcut in Action.SAVE.keys:
            self.close()
            self.shell.run_flow(self.shell.sandbox.save_document())
        else:
            super().handle_key(shortcut)

    def cancel(self) -> None:
        """Close the form. If the text does not parse, require a second Esc to discard it."""
        self._apply_text()
        if self._parse_error and not self.error:
            self.error = "Press Esc again to discard the invalid text."
        else:
            self._set_level(self.shell.document.level, ())
            super().cancel()

    def close(self) -> None:
        self._apply_text()
        self.shell.document.commit()
        super().close()

    def build_body(self, gui: Gui) -> Widget:
        message = (
            f"{self._parse_error}. {self.error}"
            if self._parse_error
            else "A - B: 2 is undirected; A -> B: 2 is directed."
        )
        colour = gui.theme.error if self._parse_error else gui.theme.muted_text
        endpoints = Row(
            Label("Start"),
            SizedBox(self._start, 0).with_stretch(),
            Label("Goals"),
            SizedBox(self._goals, 0).with_stretch(),
        )
        edges = Column(create_caption(gui, "Edges"), self._edges.with_stretch(), gap=2)
        heuristics = Column(
            create_caption(gui, "Heuristics"), self._heuristics.with_stretch(), gap=2
        )
        done = Button("Done", None if self._parse_error else self.cancel, is_active=True)
        return Column(
            Row(create_heading("Edit as text"), create_flexible_spacer(), done),
            endpoints,
            Row(
                SizedBox(edges, 0).with_stretch(1.6), SizedBox(heuristics, 0).with_stretch()
            ).with_stretch(),
            SizedBox(
                Paragraph(message, colour, (FONT_SMALL,), can_truncate=True),
                height=get_text_height(3, FONT_SMALL),
            ),
        )

    def draw(self, gui: Gui) -> None:
        sandbox = self.shell.sandbox
        panel_width = (
            compute_panel_width(gui, sandbox.user.settings["panel"])
            * sandbox.searches.panel.is_open
        )
        rect = Rect(0, 0, max(panel_width, self.docked_width), gui.area.h - TOP_OFFSET - GAP_LARGE)
        rect.topright = gui.area.w - GAP_LARGE, TOP_OFFSET
        self.draw_card(gui, rect, closes_on_outside_click=True)
        Padded(self.build_body(gui), make_margins(PADDING)).draw(gui, rect)
