"""The dialog base class: a card with a title and a button row, over a dimmed screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pygame import Rect

from mazegame.core.tile_map import MazeError
from mazegame.editor.metadata_edit import MetadataEdit
from mazegame.ui.keys import Action
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import Button
from mazegame.ui.widgets.input_router import Gui, Region
from mazegame.ui.widgets.label import Paragraph, create_heading, get_text_height
from mazegame.ui.widgets.layout import Column, Padded, Row, SizedBox, Widget, make_margins
from mazegame.ui.widgets.theme import (
    CONTROL_HEIGHT,
    FONT_SMALL,
    GAP,
    GAP_LARGE,
    GAP_SMALL,
    PANEL_RADIUS,
)
from mazegame.util.text import capitalise_first

MARGIN = 20
MIN_BUTTON_WIDTH = 76

ButtonHandlers = Mapping[str, Callable[[], object] | None]
ReplyCallback = Callable[[Any], object]


class Dialog(ABC):
    title = ""
    initial_focus = ""
    docked_width = 0
    blocks_quit = False
    has_default = True  # Enter presses the last button, and not the one with the focus
    dims_background = True
    preferred_width = 480  # preferred body width; limited by the content and the window

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.error = ""

    @abstractmethod
    def build_body(self, gui: Gui) -> Widget: ...

    def get_buttons(self) -> ButtonHandlers:
        """Return the buttons by label, left to right. The last is the default for Enter."""
        return {"Close": self.close}

    def update(self, seconds: float) -> bool:
        """Advance by `seconds`. Return True if a redraw is needed."""
        return False

    def save_pending_input(self) -> None:  # noqa: B027 (optional hook)
        """Persist pending text input.

        Called periodically and when the dialog closes.
        """

    def handle_shutdown(self) -> None:
        """Persist all input, because the main loop is exiting with this dialog open."""
        self.save_pending_input()

    def close(self) -> None:
        self.save_pending_input()
        self.error = ""
        if self in self.shell.dialogs:
            self.shell.dialogs.remove(self)
            self.shell.gui.end_press()
            self.shell.gui.focused_name = (
                self.shell.dialogs[-1].initial_focus if self.shell.dialogs else ""
            )

    def cancel(self) -> None:
        self.close()

    def call_with_error_display(self, callback: Callable[[], object]) -> None:
        """Call `callback`, and show any `MazeError` in the dialog without losing its input."""
        was_open = self in self.shell.dialogs
        try:
            self.error = ""
            callback()
        except MazeError as error:
            if was_open and self not in self.shell.dialogs:
                raise
            self.error = str(error)

    def handle_key(self, shortcut: str) -> None:
        self.shell.gui.is_focus_visible |= not self.has_default
        if shortcut == "Esc":
            self.cancel()
        elif shortcut in Action.QUIT.keys:
            self.shell.quit()
        elif not self.shell.gui.handle_key(shortcut) and shortcut == "Enter":
            for default in list(self.get_buttons().values())[-1:]:
                if default:
                    self.call_with_error_display(default)

    def draw_card(self, gui: Gui, rect: Rect, closes_on_outside_click: bool) -> None:
        if closes_on_outside_click:
            gui.add_region(Region("outside", gui.area, on_press=lambda *_: self.close()))
        gui.draw_box(rect, gui.theme.panel, PANEL_RADIUS)
        gui.draw_box(rect, gui.theme.control_hover, PANEL_RADIUS, line_width=1)
        gui.add_region(Region("card", rect))

    def draw(self, gui: Gui) -> None:
        buttons = self.get_buttons()
        close_button = Button(
            "", self.close, "Close", icon="cross", is_flat=True, size=CONTROL_HEIGHT - GAP_SMALL
        )
        column = Column(
            Row(create_heading(self.title).with_stretch(), None if buttons else close_button),
            self.build_body(gui).with_stretch(),
            self._build_footer(gui, buttons) if buttons else None,
            gap=GAP_LARGE + 2,
        )
        card = Padded(column, make_margins(MARGIN))
        max_rect = gui.area.inflate(-2 * GAP_LARGE, -2 * GAP_LARGE)
        width = min(
            max_rect.w, max(self.preferred_width + 2 * MARGIN, card.measure_width(gui).minimum)
        )
        rect = Rect(0, 0, width, min(max_rect.h, card.measure_height(gui, width).preferred))
        rect.center = gui.area.center
        self.draw_card(gui, rect, closes_on_outside_click=set(buttons) <= {"Close"})
        card.draw(gui, rect)

    def _build_footer(self, gui: Gui, buttons: ButtonHandlers) -> Widget:
        error = Paragraph(
            capitalise_first(self.error), gui.theme.error, (FONT_SMALL,), can_truncate=True
        )
        error.fills_row_height = False
        row = Row(error.with_stretch(), gap=GAP + 2)
        for label, click in buttons.items():
            is_default = self.has_default and label == list(buttons)[-1]
            button = Button(
                label, click and partial(self.call_with_error_display, click), is_active=is_default
            )
            if is_default or label == "Cancel":
                button.tooltip = f"{label}  (Enter)" if is_default else f"{label}  (Esc)"
            row.children.append(
                SizedBox(button, max(MIN_BUTTON_WIDTH, button.measure_width(gui).preferred))
            )
        return SizedBox(row, height=max(CONTROL_HEIGHT, get_text_height(2, FONT_SMALL)))


class LevelTextDialog(Dialog):
    """A dialog that edits the open level's text fields. Only Cancel reverts the edits."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.text_edit = MetadataEdit(shell.document)

    def handle_shutdown(self) -> None:
        """Persist all input, because the main loop is exiting with this dialog open."""
        self.save_pending_input()

    def close(self) -> None:
        super().close()
        self.text_edit.commit()

    def cancel(self) -> None:
        super().close()
        self.text_edit.cancel()
