"""A scrollable grid of files and directories. Only visible files are loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from time import perf_counter

from pygame import Rect, Vector2

from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.formats import AmbiguousError, read_file
from mazegame.search.board_adapter import get_board_adapter
from mazegame.ui.board.level_overlays import get_level_overlays
from mazegame.ui.board.thumbnail import Thumbnail
from mazegame.ui.widgets.controls import create_icon, create_option_card
from mazegame.ui.widgets.input_router import RIGHT_BUTTON, CallbackDrag, Gui, Region, ScrollEvent
from mazegame.ui.widgets.label import ALIGN_CENTRE, Label, create_footnote
from mazegame.ui.widgets.layout import (
    Column,
    CustomPaint,
    GridLayout,
    Placeholder,
    Row,
    SizedBox,
    Widget,
    create_spacer,
    make_margins,
)
from mazegame.ui.widgets.theme import CONTROL_HEIGHT, FONT_SMALL, GAP, GAP_SMALL
from mazegame.util.jobs import Task, run_in_thread

CARD_WIDTH = 140
MIN_CARD_HEIGHT = 126
SCROLL_BAR_WIDTH = 10
DIRECTORY_ICON_SIZE = 52
CARD_GAP = 8
LOAD_BUDGET_SECONDS = 0.006  # time budget per frame


@dataclass(eq=False)
class FileCard:
    path: Path
    category: str = ""
    is_directory: bool = False
    title: str = ""
    detail: str = ""
    error_message: str = ""
    is_broken: bool = False  # a level file that cannot be read
    thumbnail: Thumbnail | None = None

    @property
    def needs_loading(self) -> bool:
        return not (self.is_directory or self.detail)

    @property
    def is_level(self) -> bool:
        """True for a .maze file, even a broken one, and for any file that loaded as a level."""
        is_native = self.path.suffix.lower() == ".maze"
        return not self.is_directory and (is_native or self.thumbnail is not None)

    @property
    def name(self) -> str:
        """The title of a built-in level or draft, or the file name of a user's file."""
        if self.title and self.category not in ("", "Yours"):
            return self.title
        return self.path.name.removesuffix(".maze") or str(self.path)  # a drive has no name

    def set_error(self, error: MazeError) -> None:
        if isinstance(error, AmbiguousError):
            message = error.cause
            self.detail = "Needs import options"
        else:
            message = str(error)
            self.is_broken = self.path.suffix.lower() == ".maze"
            self.detail = "Broken" if self.is_broken else "Cannot be opened"
        self.error_message = message.removeprefix(f"{self.path}: ")

    def matches(self, query: str) -> bool:
        search_text = f"{self.path.name} {self.title} {self.category}".casefold().replace("-", " ")
        return all(word in search_text for word in query.casefold().replace("-", " ").split())


def _read_preview(path: Path) -> tuple[Level, Thumbnail]:
    level = read_file(path)
    return level, Thumbnail(level.board, get_level_overlays(level))


class CardGrid:
    def __init__(self, on_choose: Callable[[FileCard], object]) -> None:
        self.selected_index = 0
        self.on_context_menu: Callable[[FileCard, Vector2], object] | None = None
        self._on_choose = on_choose
        self._top_row = 0.0
        self._column_count = self._row_count = 1
        self._visible_cards: list[FileCard] = []
        self._current_load: tuple[FileCard, Task[tuple[Level, Thumbnail]]] | None = None

    def reset_scroll(self) -> None:
        self.selected_index = 0
        self._top_row = 0

    def get_selected_card(self, cards: list[FileCard]) -> FileCard:
        return cards[min(self.selected_index, len(cards) - 1)]

    def select_index(self, index: int) -> None:
        """Select the card at `index`, and scroll it into view."""
        self.selected_index = index
        row = index // self._column_count
        self._top_row = min(row, max(self._top_row, row - self._row_count + 1))

    def handle_key(self, shortcut: str, count: int) -> bool:
        page = self._column_count * self._row_count
        moves = {"Left": -1, "Right": 1, "Up": -self._column_count, "Down": self._column_count}
        if move := (moves | {"PageUp": -page, "PageDown": page}).get(shortcut):
            self.select_index(max(0, min(count - 1, self.selected_index + move)))
        return bool(move)

    def load_visible_cards(self) -> bool:
        """Load visible cards for up to `LOAD_BUDGET_SECONDS`. Return True if any was pending."""
        deadline = perf_counter() + LOAD_BUDGET_SECONDS
        busy = False
        while perf_counter() < deadline:
            if self._current_load is None:
                if (
                    card := next((card for card in self._visible_cards if card.needs_loading), None)
                ) is None:
                    return busy
                self._current_load = card, Task(run_in_thread(partial(_read_preview, card.path)))
            (card, task) = self._current_load
            busy = True
            try:
                if not task.run_until(deadline):
                    break
                level, card.thumbnail = task.result
                card.title = level.title
                card.detail = get_board_adapter(level.board).describe_size()
            except MazeError as error:
                card.set_error(error)
            self._current_load = None
        return True

    def draw(self, gui: Gui, rect: Rect, cards: list[FileCard], empty: str) -> None:
        grid_area = Placeholder()
        track = Placeholder()
        Row(grid_area.with_stretch(), SizedBox(track, SCROLL_BAR_WIDTH), gap=CARD_GAP).draw(
            gui, rect
        )
        self._column_count = max(1, (grid_area.rect.w + CARD_GAP) // (CARD_WIDTH + CARD_GAP))
        self._row_count = max(1, (grid_area.rect.h + CARD_GAP) // (MIN_CARD_HEIGHT + CARD_GAP))
        rows = ceil(len(cards) / self._column_count)
        self._top_row = max(0, min(rows - self._row_count, self._top_row))
        gui.add_region(
            Region(
                "cards",
                grid_area.rect,
                on_scroll=self._handle_scroll,
                on_key=partial(self._handle_focused_key, cards),
            )
        )
        if not cards:
            gui.draw_text(empty, grid_area.rect, gui.theme.muted_text, align=ALIGN_CENTRE)
        if rows > self._row_count:
            self._draw_scroll_bar(gui, track.rect, rows)
        first = round(self._top_row) * self._column_count
        capacity = self._column_count * self._row_count
        self._set_visible_cards(cards[first : first + capacity])
        cells = [
            self._build_card(gui, card, index == self.selected_index)
            for index, card in enumerate(self._visible_cards, first)
        ]
        cells += [Widget() for _ in range(capacity - len(cells))]
        GridLayout(cells, self._column_count, CARD_GAP).draw(gui, grid_area.rect)

    def _set_visible_cards(self, cards: list[FileCard]) -> None:
        for card in set(self._visible_cards) - set(cards):
            if card.thumbnail and card.thumbnail.is_heavy:  # reloaded when it is next visible
                card.thumbnail = None
                card.detail = ""
        self._visible_cards = cards

    def _handle_focused_key(self, cards: list[FileCard], shortcut: str) -> bool:
        if shortcut == "Enter" and cards:
            self._on_choose(self.get_selected_card(cards))
            return True
        return self.handle_key(shortcut, len(cards))

    def _handle_scroll(self, _: Vector2, scroll: ScrollEvent) -> None:
        self._top_row -= scroll.notches.y

    def _draw_scroll_bar(self, gui: Gui, track: Rect, rows: int) -> None:
        thumb = Rect(
            track.topleft, (track.w, max(CONTROL_HEIGHT, track.h * self._row_count // rows))
        )
        thumb.y += round((track.h - thumb.h) * self._top_row / (rows - self._row_count))
        gui.draw_box(track, gui.theme.background)
        gui.draw_box(thumb, gui.theme.disabled)

        def handle_drag(point: Vector2) -> None:
            self._top_row = (point.y / gui.scale - track.y) / track.h * rows - self._row_count / 2

        gui.add_region(
            Region(
                "scroll bar",
                track.inflate(CARD_GAP, 0),
                on_press=lambda *_: CallbackDrag(handle_drag),
            )
        )

    def _build_card(self, gui: Gui, card: FileCard, is_selected: bool) -> Widget:
        theme = gui.theme
        picture: Widget = card.thumbnail or create_footnote(gui, card.error_message)
        if card.is_directory:
            picture = create_icon("folder", theme.accent, DIRECTORY_ICON_SIZE)
        detail = " · ".join(filter(None, [card.category, card.detail]))
        content = Column(
            SizedBox(picture, height=0).with_stretch(),
            create_spacer(GAP_SMALL),
            Label(card.name, size=FONT_SMALL, bold=True),
            Label(detail, theme.error if card.is_broken else theme.muted_text, FONT_SMALL),
            gap=0,
        )
        tooltip = "\n".join(filter(None, [card.title, card.path.name, card.error_message]))
        box = create_option_card(gui, content, is_selected, make_margins(GAP))

        def handle_press(point: Vector2, button: int) -> None:
            if button == RIGHT_BUTTON and self.on_context_menu:
                self.on_context_menu(card, point / gui.scale)

        def draw_card(gui: Gui, rect: Rect) -> None:
            box.draw(gui, rect)
            on_click = partial(self._on_choose, card)
            name = f"card {card.path}"
            gui.add_region(
                Region(name, rect, on_click, handle_press, tooltip=tooltip, skips_focus=True)
            )

        return CustomPaint(draw_card)
