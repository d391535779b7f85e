"""The puzzle selection screen: the world map, one world's puzzles and the daily calendar."""

from datetime import date
from functools import partial
from math import ceil
from types import MappingProxyType

from pygame import Event, Rect

from mazegame.core.tile_map import WALL
from mazegame.plugins.games.puzzles.campaign import PuzzleEntry, World
from mazegame.plugins.games.puzzles.mode import PuzzlesMode
from mazegame.plugins.games.puzzles.scoring import OBJECTIVES
from mazegame.plugins.games.puzzles.ui.actions import PuzzleAction
from mazegame.plugins.games.puzzles.ui.daily_panel import DailyPanel
from mazegame.plugins.games.puzzles.ui.overlay import build_puzzle_overlays
from mazegame.plugins.games.puzzles.ui.world_map import WorldMap
from mazegame.ui.actions import create_action_button
from mazegame.ui.board.highlights import OutlineStyle, TileOutline, UserWallsOverlay
from mazegame.ui.board.scene import Overlay
from mazegame.ui.board.thumbnail import Thumbnail
from mazegame.ui.keys import ARROWS, Action, Command, Commands
from mazegame.ui.screens.base import Screen
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import Card, Clickable, create_star_rating
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import ALIGN_CENTRE, Label, Paragraph, create_heading
from mazegame.ui.widgets.layout import (
    Column,
    CustomPaint,
    FirstFit,
    GridLayout,
    Margins,
    Padded,
    Row,
    SizedBox,
    Widget,
    centre_horizontally,
    make_margins,
)
from mazegame.ui.widgets.text_field import read_clipboard
from mazegame.ui.widgets.theme import CONTROL_HEIGHT, FONT_SMALL, GAP, GAP_LARGE, GAP_SMALL, PADDING

PAGE_SIZE = 28  # cards; more are illegible in the smallest window
MAX_WIDTH = 1400
WIDE_LAYOUT_MIN_WIDTH = 1000
DAILY_WIDTH = 290
NARROW_DAILY_WIDTH = 236
MIN_THUMBNAIL_HEIGHT = 26
MAX_CARD_HEIGHT = 240
CARD_ASPECT_RATIO = 1.15  # width / height


class PuzzleMapScreen(Screen):
    gestures = MappingProxyType({"Click": "Play a puzzle", "Arrows, Enter": "Select a puzzle"})

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.mode = shell.application.get_mode(PuzzlesMode)
        self.campaign = self.mode.campaign
        self._progress = shell.application.user.progress
        # keyed by entry, with the walls that it was drawn for
        self._thumbnails: dict[PuzzleEntry, tuple[object, Thumbnail]] = {}
        self._selection: tuple[object, World] | None = None  # valid while that attempt is current
        self._requested_page = 0
        self._daily_panel = DailyPanel(shell)

    @property
    def selected_world(self) -> World:
        if self._selection and self._selection[0] is self.campaign.attempt:
            is_builtin = self._selection[1] in self.campaign.worlds
            return self._selection[1] if is_builtin else self.campaign.user_world
        attempt = self.campaign.attempt
        if attempt and not (attempt.day or self.campaign.current_world):
            return self.campaign.user_world
        return self.campaign.find_world(self.campaign.suggested_entry)

    @property
    def _page_count(self) -> int:
        return max(1, ceil(len(self.selected_world.entries) / PAGE_SIZE))

    @property
    def _page(self) -> int:
        return min(self._requested_page, self._page_count - 1)

    @property
    def _page_entries(self) -> list[PuzzleEntry]:
        return self.selected_world.entries[self._page * PAGE_SIZE :][:PAGE_SIZE]

    def _create_page_command(self, page: int) -> Command:
        def select_page() -> None:
            self._requested_page = page

        return Command(select_page, 0 <= page < self._page_count)

    @property
    def tint(self) -> str:
        return self.selected_world.colour

    def _get_thumbnail(self, entry: PuzzleEntry) -> Thumbnail:
        level = entry.level
        walls = list(filter(level.maze.is_open, self._progress.get_walls(entry.key)))
        if entry not in self._thumbnails or self._thumbnails[entry][0] != walls:
            wall_overlays: list[Overlay] = [UserWallsOverlay(walls)]
            if level.puzzle and OBJECTIVES[level.puzzle.objective].tile_value != WALL:
                wall_overlays = [TileOutline(tile, OutlineStyle.USER_MUD) for tile in walls]
            self._thumbnails[entry] = (
                walls,
                Thumbnail(level.maze, [*build_puzzle_overlays(level), *wall_overlays]),
            )
        return self._thumbnails[entry][1]

    def _select_world(self, world: World) -> None:
        self._selection = self.campaign.attempt, world
        self._requested_page = 0

    @property
    def heading(self) -> tuple[str, str]:
        return "Puzzles", "{} of {} stars".format(*self.campaign.count_stars(*self.campaign.worlds))

    def get_commands(self) -> Commands:
        application = self.application
        run_flow = self.shell.run_flow
        is_won = date.today().isoformat() in self._progress.daily_records
        commands: Commands = {
            PuzzleAction.DAILY: Command(
                lambda: run_flow(self.campaign.play_daily_puzzle(date.today())), active=not is_won
            ),
            PuzzleAction.NEW_PUZZLE: Command(lambda: run_flow(self.mode.create_puzzle())),
            Action.PASTE: Command(lambda: run_flow(application.paste_text(read_clipboard()))),
        }
        if self._page_count > 1:
            commands[PuzzleAction.NEWER_PUZZLES] = self._create_page_command(self._page - 1)
            commands[PuzzleAction.OLDER_PUZZLES] = self._create_page_command(self._page + 1)
        return commands

    def handle_key(self, shortcut: str, event: Event, is_repeat: bool) -> bool:
        entries = self._page_entries
        if shortcut not in (*ARROWS, "Tab", "Enter") or not entries:
            return False
        suggested = self.campaign.suggested_entry
        self.shell.gui.focused_name = (suggested if suggested in entries else entries[0]).key
        self.shell.gui.is_focus_visible = True
        return True

    def draw(self, gui: Gui, area: Rect) -> None:
        world = self.selected_world
        cards = [self._build_puzzle_card(gui, entry) for entry in self._page_entries]
        pager = self._build_pager(gui) if self._page_count > 1 else None
        boards = Column(
            Row(create_heading(world.name).with_stretch(), pager),
            Paragraph(world.description, gui.theme.muted_text),
            CustomPaint(partial(_draw_cards, cards)).with_stretch() if cards else None,
            gap=GAP_SMALL,
        )
        daily = SizedBox(
            self._daily_panel.build_widget(gui),
            DAILY_WIDTH if area.w > WIDE_LAYOUT_MIN_WIDTH else NARROW_DAILY_WIDTH,
        )
        below = Row(SizedBox(boards, 0).with_stretch(), daily, gap=PADDING)
        column = Column(
            WorldMap(gui, self.application, world, self._select_world),
            SizedBox(below, height=0).with_stretch(),
            gap=GAP_LARGE - 2,
        )
        margin = max(PADDING, (area.w - MAX_WIDTH) // 2)
        Padded(column, Margins(margin, 2, margin, GAP_LARGE - 2)).draw(gui, area)

    def _build_pager(self, gui: Gui) -> Widget:
        offset = self._page * PAGE_SIZE
        total = len(self.selected_world.entries)
        create_button = partial(create_action_button, gui, is_flat=True, size=CONTROL_HEIGHT - GAP)
        return Row(
            create_button(PuzzleAction.NEWER_PUZZLES, icon="back"),
            Label(f"{offset + 1:,} to {min(offset + PAGE_SIZE, total):,} of {total:,}"),
            create_button(PuzzleAction.OLDER_PUZZLES, icon="forward"),
        )

    def _play_entry(self, entry: PuzzleEntry) -> None:
        self.shell.run_flow(self.mode.open_level(entry.level, entry.path))

    def _build_puzzle_card(self, gui: Gui, entry: PuzzleEntry) -> Widget:
        theme = gui.theme
        is_assisted = self._progress.is_assisted(entry.key)
        name = entry.level.title or entry.path.stem
        title: Widget = Label(name, size=FONT_SMALL, align=ALIGN_CENTRE, can_truncate=True)
        if entry in self.campaign.entries:  # its world and position identify it
            title = FirstFit(Label(name, size=FONT_SMALL, align=ALIGN_CENTRE), Widget())
        content = Column(
            SizedBox(self._get_thumbnail(entry), height=MIN_THUMBNAIL_HEIGHT).with_stretch(),
            title.with_drop_order(),
            centre_horizontally(
                create_star_rating(gui, self.campaign.get_stars(entry), FONT_SMALL, is_assisted)
            ),
            gap=2,
        )
        border = theme.accent if entry is self.campaign.suggested_entry else None
        card = Card(
            content,
            theme.panel,
            make_margins(GAP - 1),
            GAP_LARGE,
            hover_colour=theme.control,
            border=border,
        )
        tooltip = f"{name}. {entry.level.hint}"
        if is_assisted:
            tooltip += "\nSilver stars: your best score used hints."
        return Clickable(card, entry.key, partial(self._play_entry, entry), tooltip)


def _draw_cards(cards: list[Widget], gui: Gui, rect: Rect) -> None:
    """Draw `cards` in `rect`, with the column count that makes them largest."""

    def compute_card_size(column_count: int) -> float:
        return min(
            rect.w / column_count / CARD_ASPECT_RATIO, rect.h / ceil(len(cards) / column_count)
        )

    column_count = max(range(4, 8), key=compute_card_size)
    rect.h = min(rect.h, MAX_CARD_HEIGHT * ceil(len(cards) / column_count))
    GridLayout(cards, column_count, gap=GAP + 2).draw(gui, rect)
