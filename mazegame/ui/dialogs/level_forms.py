"""Dialogs that create, resize or generate a level, or edit its title and hint."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from mazegame.core.tile_map import MAX_SIDE, MazeError
from mazegame.editor.operations import check_editable_size, resize_map
from mazegame.registry import LazyModule
from mazegame.ui.dialogs.base import ButtonHandlers, Dialog, LevelTextDialog
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import (
    Button,
    Slider,
    add_caption,
    create_form,
    create_radio_group,
)
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import ALIGN_RIGHT, Label, create_caption
from mazegame.ui.widgets.layout import GridLayout, Row, SizedBox, Widget
from mazegame.ui.widgets.text_field import TextField
from mazegame.ui.widgets.theme import GAP_LARGE, GAP_SMALL

if TYPE_CHECKING:
    from mazegame import generators
else:
    generators = LazyModule("mazegame.generators")

ANCHOR_NAMES = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)
ANCHORS = dict(zip(ANCHOR_NAMES, product((0, 0.5, 1), repeat=2), strict=True))
METHOD_COLUMN_COUNT = 4
ENDPOINT_OPTIONS = {False: "Inside the maze", True: "In the border"}
PLAYBACK_TOOLTIP = "A maze of up to 201 × 201 can be watched, paused and rewound"
PLAYBACK_OPTIONS = {True: "Watch it", False: "Skip it"}


def parse_integer(field: TextField) -> int:
    if not field.text.strip().isdecimal():
        raise MazeError(f"{field.name} must be a whole number, got {field.text!r}.")
    return int(field.text)


class SizeForm(Dialog):
    initial_focus = "Rows"

    def __init__(
        self,
        shell: Shell,
        title: str,
        submit_label: str,
        shape: tuple[int, ...],
        on_submit: Callable[[int, int], object],
        max_side: int = MAX_SIDE,
    ) -> None:
        super().__init__(shell)
        self.title = title
        self._submit_label = submit_label
        self._on_submit = on_submit
        self._max_side = max_side
        self.set_size(shape)

    def set_size(self, shape: tuple[int, ...]) -> None:
        self._rows = TextField("Rows", str(shape[0]), max_length=5)
        self._columns = TextField("Columns", str(shape[1]), max_length=5)

    def build_size_row(self, gui: Gui) -> tuple[str, Widget]:
        limit_label = create_caption(gui, f"up to {self._max_side:,}", ALIGN_RIGHT).with_stretch()
        rows = Row(self._rows, Label("rows"))
        return "Size", Row(rows, Row(self._columns, Label("columns")), limit_label, gap=GAP_LARGE)

    def build_body(self, gui: Gui) -> Widget:
        return create_form(gui, self.build_size_row(gui))

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": self.close, self._submit_label: self.submit}

    def submit(self) -> None:
        rows, columns = parse_integer(self._rows), parse_integer(self._columns)
        self.validate_size(rows, columns)
        self.close()
        self._on_submit(rows, columns)

    def validate_size(self, rows: int, columns: int) -> None:
        check_editable_size(rows, columns)
        if max(rows, columns) > self._max_side:
            raise MazeError(
                f"A side has at most {self._max_side:,} tiles, got {max(rows, columns):,}."
            )


class ResizeForm(SizeForm):
    def __init__(self, shell: Shell, max_side: int = MAX_SIDE) -> None:
        def resize(rows: int, columns: int) -> None:
            vertical, horizontal = ANCHORS[self._anchor_name]
            resize_map(shell.document, rows, columns, (vertical, horizontal))

        shape = shell.document.level.tiles.shape
        super().__init__(shell, "Resize", "Resize", shape, resize, max_side)
        self._anchor_name = ANCHOR_NAMES[0]

    def _set_anchor(self, name: str) -> None:
        self._anchor_name = name

    def build_body(self, gui: Gui) -> Widget:
        buttons = [
            Button(
                name.capitalize(), partial(self._set_anchor, name), name, name == self._anchor_name
            )
            for name in ANCHORS
        ]
        grid = GridLayout(buttons, 3, GAP_SMALL)
        anchor = add_caption(gui, grid, "This part of the map stays where it is.")
        return create_form(gui, self.build_size_row(gui), ("Anchor", anchor))


class NewLevelForm(SizeForm):
    def __init__(self, shell: Shell) -> None:
        def create_level(rows: int, columns: int) -> None:
            shell.run_flow(shell.sandbox.create_maze(rows, columns))

        super().__init__(shell, "New level", "Create", (15, 25), create_level)

    def get_buttons(self) -> ButtonHandlers:
        return {"New graph": self._create_graph, **super().get_buttons()}

    def _create_graph(self) -> None:
        self.close()
        self.shell.run_flow(self.shell.sandbox.create_graph())


class GenerateForm(SizeForm):
    """The maze generator dialog. One instance is reused, so it retains its values."""

    initial_focus = ""
    preferred_width = 500

    def __init__(self, shell: Shell) -> None:
        def generate_maze(rows: int, columns: int) -> None:
            sandbox = shell.sandbox
            has_gaps = self.gaps and not sandbox.toolbox.selection
            job = generators.generate_maze(
                rows, columns, self.method, self._get_seed(), self.braid, has_gaps
            )
            shell.run_flow(
                sandbox.generate_in_selection(job)
                if sandbox.toolbox.selection
                else sandbox.generate_maze(job, self.watch)
            )

        super().__init__(shell, "Generate a maze", "Generate", (21, 31), generate_maze)
        self.method = generators.DEFAULT_METHOD
        self.braid = 0.0
        self.gaps = False
        self.watch = True
        self._seed = TextField("Seed", placeholder="random", max_length=18)

    def open(self) -> None:
        """Open the dialog with the size of the selection, or else of the map."""
        level = self.shell.document.level
        selection = self.shell.sandbox.toolbox.selection
        self.title = "Generate in the selection" if selection else "Generate a maze"
        if selection:
            generators.check_generation_parameters(*selection.region.shape, self.method, 0, 0)
            self.set_size(selection.region.shape)
        elif not level.graph:
            self.set_size(tuple(max(generators.MIN_SIDE, side) for side in level.tiles.shape))
        self.shell.open_dialog(self)

    def _get_seed(self) -> int:
        return (
            parse_integer(self._seed)
            if self._seed.text.strip()
            else generators.create_random_seed()
        )

    def validate_size(self, rows: int, columns: int) -> None:
        generators.check_generation_parameters(
            rows, columns, self.method, self._get_seed(), self.braid
        )

    def build_body(self, gui: Gui) -> Widget:
        methods = [
            Button(
                method.label,
                partial(self._set_method, name),
                is_active=name == self.method,
                tooltip=method.summary,
            )
            for name, method in generators.METHODS.items()
        ]
        summary = generators.METHODS[self.method].summary
        slider = Slider(
            "Loops", self.braid, self._set_braid, "The percentage of dead ends to remove"
        )
        percentage_label = SizedBox(
            Label(f"{self.braid:.0%}", align=ALIGN_RIGHT), gui.measure_text("100%")
        )
        method_row = "Method", add_caption(gui, GridLayout(methods, METHOD_COLUMN_COUNT), summary)
        option_rows = ("Seed", self._seed), ("Loops", Row(slider.with_stretch(), percentage_label))
        if self.shell.sandbox.toolbox.selection:
            return create_form(gui, method_row, *option_rows)
        return create_form(
            gui,
            method_row,
            self.build_size_row(gui),
            *option_rows,
            (
                "Endpoints",
                create_radio_group("endpoints", ENDPOINT_OPTIONS, self.gaps, self._set_gaps),
            ),
            (
                "Animation",
                create_radio_group(
                    "watch", PLAYBACK_OPTIONS, self.watch, self._set_watch, PLAYBACK_TOOLTIP
                ),
            ),
        )

    def _set_method(self, method: str) -> None:
        self.method = method

    def _set_gaps(self, gaps: bool) -> None:
        self.gaps = gaps

    def _set_watch(self, watch: bool) -> None:
        self.watch = watch

    def _set_braid(self, fraction: float) -> None:
        self.braid = round(fraction * 20) / 20


class DetailsForm(LevelTextDialog):
    title = "Title and hint"
    initial_focus = "Title"
    preferred_width = 640

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        document = shell.document
        self._title = TextField("Title", document.level.title)
        self._hint = TextField("Hint", document.level.hint, "shown under the board")

    def build_body(self, gui: Gui) -> Widget:
        return create_form(gui, ("Title", self._title), ("Hint", self._hint))

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": self.cancel, "OK": self.close}

    def save_pending_input(self) -> None:
        self.text_edit.update_fields(title=self._title.text, hint=self._hint.text)
