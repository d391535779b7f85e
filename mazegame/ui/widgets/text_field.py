"""Single-line and multi-line text fields, and clipboard access."""

from bisect import bisect_right

import pygame
from pygame import Rect, Vector2

from mazegame.core.tile_map import MazeError
from mazegame.editor.text_buffer import TextBuffer
from mazegame.formats.header import MAX_HEADER_LENGTH
from mazegame.ui.keys import Action
from mazegame.ui.widgets import sprites
from mazegame.ui.widgets.canvas import get_line_height
from mazegame.ui.widgets.input_router import CallbackDrag, Gui, Region
from mazegame.ui.widgets.label import get_text_height
from mazegame.ui.widgets.layout import SizeHint, Widget, make_fixed_hint
from mazegame.ui.widgets.theme import CONTROL_HEIGHT, FONT_BODY

SHORT_FIELD_LENGTH = 20  # in characters; a click selects all the text of a short, numeric field
MIN_VISIBLE_CHARACTERS = 6
MAX_ROW_LENGTH = 400
INSET = 9


def read_clipboard() -> str:
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeError):
        return ""


def write_clipboard(text: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except (pygame.error, ValueError) as error:
        raise MazeError(f"Could not copy to the clipboard: {error}") from error


class TextField(Widget):
    """A single-line text field.

    Unlike other widgets it has state, so its dialog keeps it between frames.
    """

    fills_row_height = False

    def __init__(
        self, name: str, text: str = "", placeholder: str = "", max_length: int = MAX_HEADER_LENGTH
    ) -> None:
        self.name = name
        self.placeholder = placeholder
        self._buffer = TextBuffer(text, max_length)
        self._scroll_index = 0  # index of the first visible character
        self.select_all()

    @property
    def text(self) -> str:
        return self._buffer.state.text

    @property
    def _cursor(self) -> int:
        return self._buffer.state.cursor

    def select_all(self) -> None:
        self._buffer.select_range(0, len(self.text))

    def set_text(self, text: str) -> None:
        """Replace the contents with `text` and select it, so that typing overwrites it."""
        self.select_all()
        self._buffer.insert_text(text)
        self.select_all()

    def insert_text(self, text: str) -> None:
        self._buffer.insert_text(text)

    def _get_cursor_targets(self, extend_selection: bool) -> dict[str, int]:
        """Return the cursor index that each navigation key would move to."""
        selection = self._buffer.selection
        collapses = self._buffer.selected_text and not extend_selection
        return {
            "Left": selection.start if collapses else self._cursor - 1,
            "Right": selection.stop if collapses else self._cursor + 1,
            "Home": 0,
            "Ctrl+Left": 0,
            "End": len(self.text),
            "Ctrl+Right": len(self.text),
        }

    def _sanitize_pasted_text(self, pasted: str) -> str:
        return sprites.replace_unprintable(pasted.strip("\r\n"))

    def handle_key(self, key: str) -> bool:
        buffer = self._buffer
        base_key = key.replace("Shift+", "")
        targets = self._get_cursor_targets(extend_selection=base_key != key)
        if base_key in targets:
            buffer.move_cursor(targets[base_key], extend_selection=base_key != key)
        elif base_key in ("Backspace", "Delete"):
            if not buffer.selected_text:
                buffer.move_cursor(
                    targets["Left" if base_key == "Backspace" else "Right"], extend_selection=True
                )
            buffer.insert_text("")
        elif key in Action.UNDO.keys:
            buffer.undo()
        elif key in Action.REDO.keys:
            buffer.redo()
        elif key == "Ctrl+A":
            self.select_all()
        elif key == "Ctrl+V":
            buffer.insert_text(self._sanitize_pasted_text(read_clipboard()))
        elif key in ("Ctrl+C", "Ctrl+X") and buffer.selected_text:
            write_clipboard(buffer.selected_text)
            if key == "Ctrl+X":
                buffer.insert_text("")
        else:
            return key == "Space"
        return True

    def measure_width(self, gui: Gui) -> SizeHint:
        return make_fixed_hint(
            gui.measure_text("0" * min(MIN_VISIBLE_CHARACTERS, self._buffer.max_length)) + 2 * INSET
        )

    def measure_height(self, gui: Gui, width: int) -> SizeHint:
        return make_fixed_hint(CONTROL_HEIGHT)

    def draw(self, gui: Gui, rect: Rect) -> None:
        theme = gui.theme
        focused = gui.focused_name == self.name and not gui.is_input_blocked
        gui.draw_box(rect, theme.background)
        gui.draw_box(
            rect, theme.accent if focused else theme.control_hover, line_width=2 if focused else 1
        )
        inside = gui.to_pixel_rect(
            rect.inflate(-2 * INSET, get_line_height(FONT_BODY) - CONTROL_HEIGHT)
        )
        size = gui.to_pixels(FONT_BODY)
        rows = self._layout_visible_rows(gui, inside, focused)
        gui.surface.set_clip(inside)
        for span, box in rows:
            self._draw_row(gui, span, box, focused)
        gui.surface.set_clip(None)

        def find_index_at(point: Vector2) -> int:
            span, box = min(rows, key=lambda row: abs(row[1].centery - point.y))
            return self._find_nearest_index(span, point.x - box.x, size)

        def handle_press(point: Vector2, button: int) -> CallbackDrag | None:
            if not focused and self._buffer.max_length <= SHORT_FIELD_LENGTH:
                self.select_all()
                return None
            self._buffer.move_cursor(find_index_at(point))
            return CallbackDrag(
                lambda point: self._buffer.move_cursor(find_index_at(point), extend_selection=True)
            )

        gui.add_region(
            Region(
                self.name,
                rect,
                on_press=handle_press,
                on_key=self.handle_key,
                on_text=self.insert_text,
            )
        )

    def _layout_visible_rows(
        self, gui: Gui, inside: Rect, focused: bool
    ) -> list[tuple[range, Rect]]:
        """Return the character range and the pixel rectangle of each visible row."""
        self._scroll_index = max(min(self._scroll_index, self._cursor - 4), self._cursor - 200, 0)
        if not focused:
            self._scroll_index = 0
        while (
            focused
            and self._measure_range(self._scroll_index, self._cursor, gui.to_pixels(FONT_BODY))
            >= inside.w
        ):
            self._scroll_index += 1
        return [
            (
                range(self._scroll_index, min(len(self.text), self._scroll_index + MAX_ROW_LENGTH)),
                inside,
            )
        ]

    def _get_display_text(self, start: int, stop: int) -> str:
        return self.text[start:stop].replace("\n", "¶")

    def _measure_range(self, start: int, stop: int, size: int) -> int:
        return sprites.measure_text_width(self._get_display_text(start, stop), size)

    def _find_nearest_index(self, span: range, x: float, size: int) -> int:
        indices = range(span.start, span.stop + 1)
        return min(indices, key=lambda index: abs(self._measure_range(span.start, index, size) - x))

    def _draw_row(self, gui: Gui, span: range, box: Rect, focused: bool) -> None:
        theme = gui.theme
        size = gui.to_pixels(FONT_BODY)

        def get_cursor_x(index: int) -> int:
            return box.x + self._measure_range(
                span.start, max(span.start, min(span.stop, index)), size
            )

        if focused:
            left = get_cursor_x(self._buffer.selection.start)
            right = get_cursor_x(self._buffer.selection.stop)
            gui.surface.fill(theme.highlight, (left, box.y, right - left, box.h))
            if span.start <= self._cursor <= span.stop:
                gui.surface.fill(
                    theme.text, (get_cursor_x(self._cursor), box.y, max(1, gui.to_pixels(1)), box.h)
                )
        visible = self._get_display_text(span.start, span.stop) if self.text else self.placeholder
        image = sprites.render_text(visible, size, theme.text if self.text else theme.muted_text)
        gui.surface.blit(image, image.get_rect(midleft=box.midleft))


class TextArea(TextField):
    """A multi-line text field that wraps its text and scrolls to keep the cursor visible."""

    def __init__(self, name: str, text: str, placeholder: str, max_length: int) -> None:
        super().__init__(name, text, placeholder, max_length)
        self._buffer.move_cursor(len(text))  # deselect, so that typing appends
        self._rows = [range(len(text))]
        self._top_row = 0
        self._size = FONT_BODY
        self._layout_key: tuple[int, int] | None = None  # the width and the font size
        self._wrapped_text: str | None = None
        self._rows_by_line: dict[str, list[range]] = {}

    def measure_height(self, gui: Gui, width: int) -> SizeHint:
        return SizeHint(CONTROL_HEIGHT + get_text_height(4), CONTROL_HEIGHT + get_text_height(2))

    def _sanitize_pasted_text(self, pasted: str) -> str:
        return "\n".join(map(sprites.replace_unprintable, pasted.splitlines()))

    @property
    def _cursor_row(self) -> int:
        return bisect_right(self._rows, self._cursor, key=lambda row: row.start) - 1

    def _get_cursor_targets(self, extend_selection: bool) -> dict[str, int]:
        row_index = self._cursor_row
        row = self._rows[row_index]
        x = self._measure_range(row.start, self._cursor, self._size)
        above = self._rows[max(0, row_index - 1)]
        below = self._rows[min(len(self._rows) - 1, row_index + 1)]
        return super()._get_cursor_targets(extend_selection) | {
            "Home": row.start,
            "End": row.stop,
            "Up": self._find_nearest_index(above, x, self._size),
            "Down": self._find_nearest_index(below, x, self._size),
        }

    def handle_key(self, key: str) -> bool:
        if key in ("Enter", "Shift+Enter"):
            self.insert_text("\n")
            return True
        return super().handle_key(key)

    def _layout_visible_rows(
        self, gui: Gui, inside: Rect, focused: bool
    ) -> list[tuple[range, Rect]]:
        self._size = gui.to_pixels(FONT_BODY)
        self._update_rows(inside.w - 2)
        height = gui.to_pixels(get_line_height(FONT_BODY))
        visible_row_count = max(1, inside.h // height)
        self._top_row = min(self._top_row, max(0, len(self._rows) - visible_row_count))
        if focused:
            self._top_row = min(
                self._cursor_row, max(self._top_row, self._cursor_row - visible_row_count + 1)
            )
        visible = self._rows[self._top_row : self._top_row + visible_row_count]
        return [
            (span, Rect(inside.x, inside.y + row_index * height, inside.w, height))
            for row_index, span in enumerate(visible)
        ]

    def _update_rows(self, width: int) -> None:
        """Wrap the text. Measuring is slow, so only the lines that changed are measured again."""
        if self._layout_key != (width, self._size):
            self._layout_key = width, self._size
            self._rows_by_line = {}
        elif self._wrapped_text == self.text:
            return
        self._wrapped_text = self.text
        lines = self.text.split("\n")
        cached = self._rows_by_line
        self._rows_by_line = {
            line: cached.get(line) or _wrap_line(line, width, self._size) for line in set(lines)
        }
        self._rows = []
        offset = 0
        for line in lines:
            for row in self._rows_by_line[line]:
                self._rows.append(range(offset + row.start, offset + row.stop))
            offset += len(line) + 1


def _count_fitting_characters(text: str, width: int, size: int) -> int:
    is_short = text.isascii() and len(text) * size <= width  # no ASCII glyph is an em wide
    if is_short or sprites.measure_text_width(text, size) <= width:
        return len(text)
    lengths = range(1, len(text) + 1)
    return max(
        1, bisect_right(lengths, width, key=lambda n: sprites.measure_text_width(text[:n], size))
    )


def _wrap_line(line: str, width: int, size: int) -> list[range]:
    """Return the index range of each row. The space at which a row breaks belongs to no row."""
    rows: list[range] = []
    start = 0
    while True:
        stop = start + _count_fitting_characters(line[start : start + MAX_ROW_LENGTH], width, size)
        if stop == len(line):
            return [*rows, range(start, stop)]
        space = line.rfind(" ", start, stop + 1)
        rows.append(range(start, space if space > start else stop))
        start = space + 1 if space > start else stop
