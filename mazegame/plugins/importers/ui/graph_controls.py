"""The part of the import dialog that shows a graph and sets its import options."""

from collections.abc import Callable, Mapping
from functools import partial

from pygame import Rect, Vector2

from mazegame.core.graph import MAX_NAME_LENGTH
from mazegame.plugins.importers.import_preview import ImportPreview
from mazegame.rendering.graph_layout import GraphLayout, get_graph_layout
from mazegame.ui.board.camera import Camera
from mazegame.ui.board.graph_view import GraphScene
from mazegame.ui.board.view import BoardView
from mazegame.ui.dialogs.menus import OptionList
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import DropDown, create_radio_group
from mazegame.ui.widgets.input_router import LEFT_BUTTON, Gui, Region
from mazegame.ui.widgets.label import Label, create_caption
from mazegame.ui.widgets.layout import Row, SizedBox, Widget
from mazegame.ui.widgets.text_field import TextField

NAME_FIELD_WIDTH = 100
LINE_FIELD_WIDTH = 56
MAX_LISTED_COLUMNS = 28
MAX_HEADING_LENGTH = 14


def create_option_list(
    shell: Shell,
    name: str,
    options: Mapping[str, str],
    selected: str,
    on_select: Callable[[str], object],
) -> DropDown:
    return DropDown(
        options.get(selected, selected)[:MAX_HEADING_LENGTH] or "none",
        lambda anchor: shell.open_dialog(OptionList(shell, anchor, options, selected, on_select)),
        name,
    )


class GraphControls:
    """The import dialog's graph controls. An empty field's placeholder is the effective value."""

    def __init__(self, shell: Shell, preview: ImportPreview) -> None:
        self._shell = shell
        self._preview = preview
        self._node_fields = [
            TextField(name, max_length=MAX_NAME_LENGTH) for name in ("Start", "Goal")
        ]
        self._line_fields = [TextField(name, max_length=7) for name in ("First line", "Last line")]
        self._node_texts = self._line_texts = ["", ""]
        self.camera = Camera()
        self.board = Rect()  # the graph, in pixels
        self.layout: GraphLayout | None = None
        self._view = BoardView()
        self.update_placeholders()

    def update_placeholders(self) -> None:
        """Show the values in use, and clear any typed text that they have replaced."""
        preview = self._preview
        graph = preview.graph and preview.graph.graph
        values = [
            *map(str, preview.selected_lines),
            *([graph.start, graph.goals[0]] if graph else []),
        ]
        for field, value in zip(self._line_fields + self._node_fields, values, strict=False):
            field.placeholder = value
            is_typing = preview.error_message or self._shell.gui.focused_name == field.name
            if field.text.strip() != value and not is_typing:
                field.set_text("")
        self._node_texts = [field.text.strip() for field in self._node_fields]
        self._line_texts = [field.text.strip() for field in self._line_fields]

    def apply_typed_values(self) -> None:
        preview = self._preview
        if (texts := [field.text.strip() for field in self._line_fields]) != self._line_texts:
            self._line_texts = texts
            first, last = (
                int(text) if text.isdecimal() else line_number
                for text, line_number in zip(texts, preview.selected_lines, strict=True)
            )
            preview.set_lines((first, last))
        if (texts := [field.text.strip() for field in self._node_fields]) != self._node_texts:
            (start, goal), (old_start, old_goal) = texts, self._node_texts
            self._node_texts = texts
            preview.set_node_endpoints(
                preview.options.start_name if start == old_start else start or None,
                preview.options.goal_names if goal == old_goal else tuple(filter(None, [goal])),
            )

    def build_line_fields(self, gui: Gui) -> Widget:
        first, last = (SizedBox(field, LINE_FIELD_WIDTH) for field in self._line_fields)
        colour = gui.theme.muted_text
        return Row(Label("Lines", colour), first, Label("to", colour), last)

    def build_rows(self, gui: Gui) -> list[list[Widget]]:
        """Return the rows of controls: the columns and the direction, then the endpoints."""
        preview = self._preview
        assert preview.graph
        labels: dict[bool | None, str] = {True: "One-way", False: "Two-way"}
        directions = {edge.is_directed for edge in preview.graph.graph.edges}
        direction = create_radio_group(
            "direction",
            labels,
            directions.pop() if len(directions) == 1 else None,
            lambda directed: preview.update_options(directed=directed),
        )
        endpoints: list[Widget] = [
            Row(Label(field.name, gui.theme.muted_text), SizedBox(field, NAME_FIELD_WIDTH))
            for field in self._node_fields
        ]
        hint = create_caption(gui, "Or click the start, and right-click the goal.")
        return [self._build_column_lists(gui), [direction, *endpoints, hint.with_drop_order()]]

    def _build_column_lists(self, gui: Gui) -> list[Widget]:
        preview = self._preview
        assert preview.graph
        candidate = preview.graph.candidate
        names = {name: name for name in candidate.column_names[:MAX_LISTED_COLUMNS]}
        selected = [*(preview.options.columns or candidate.columns), "", "", ""]
        lists: list[Widget] = []
        for index, label in enumerate(("From column", "To column", "Cost")):
            is_cost = index == 2
            if names and (is_cost or candidate.lines):  # only a table's endpoints can change
                options = names | {"": "none"} if is_cost else names
                on_select = partial(preview.set_column, index)
                control = create_option_list(
                    self._shell, label, options, selected[index], on_select
                )
                lists.append(Row(Label(label, gui.theme.muted_text), control))
        return lists

    def draw_graph(self, gui: Gui, rect: Rect) -> None:
        if not (selection := self._preview.graph):
            gui.draw_box(rect, gui.theme.background)
            return
        self.layout = get_graph_layout(selection.graph)
        self.board = gui.to_pixel_rect(rect)
        self._view.draw(gui, self.board, self.camera, GraphScene(self.layout))
        gui.add_region(Region("reading", rect, on_press=self._handle_press))

    def _handle_press(self, point: Vector2, button: int) -> None:
        assert self.layout
        options = self._preview.options
        if node_id := self.layout.to_index(self.camera.get_tile_at(point - self.board.topleft)):
            name = self.layout.graph.nodes[node_id - 1]
            if button == LEFT_BUTTON:
                self._preview.set_node_endpoints(name, options.goal_names)
            else:
                self._preview.set_node_endpoints(options.start_name, (name,))
