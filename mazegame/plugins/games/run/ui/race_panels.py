"""The rows around Run's board: the status, the race options and the message bar."""

from datetime import date

from pygame import Rect

from mazegame.core.tile_map import STRAIGHT_MOVES
from mazegame.plugins.games.run.race import OPPONENTS, Race
from mazegame.plugins.games.run.ui.actions import RunAction
from mazegame.plugins.games.run.ui.ladder import (
    build_medal_times,
    build_stage_selector,
    format_time,
)
from mazegame.plugins.games.ui import hud
from mazegame.ui.actions import create_action_button
from mazegame.ui.dialogs.menus import OptionList, open_algorithm_list
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import DropDown, create_radio_group
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import ALIGN_RIGHT, Label, create_caption
from mazegame.ui.widgets.layout import (
    NoShrink,
    Padded,
    Placeholder,
    Row,
    SizedBox,
    Widget,
    create_flexible_spacer,
    make_margins,
)
from mazegame.ui.widgets.theme import FONT_HEADING, GAP_LARGE, GAP_SMALL
from mazegame.util.text import format_count

SPEED_LABELS = {2: "Slow", 4: "Normal", 8: "Fast", 16: "Fastest"}  # steps per second
RACE_TYPES = "Ladder", "Daily", "Free run"


def is_success(race: Race) -> bool:
    """Return True if the finished `race` is celebrated. A daily race cannot be lost."""
    return bool(race.daily) or not race.is_lost


class RacePanels:
    def __init__(self, shell: Shell, race: Race) -> None:
        self._shell = shell
        self._race = race
        self._settings = shell.application.user.settings

    def build_layout(self, gui: Gui, boards: Placeholder) -> Widget:
        return hud.build_game_layout(
            self._build_status_row(gui),
            boards,
            self._build_options_row(gui),
            self._build_message_bar(gui),
        )

    def _build_status_row(self, gui: Gui) -> Widget:
        race = self._race
        moves = Label(
            format_count(race.runner.move_count, "move"),
            size=FONT_HEADING,
            bold=True,
            align=ALIGN_RIGHT,
        )
        opponent_label = create_caption(
            gui,
            f"{race.opponent_controller.searches[0].label} "
            f"has visited {race.opponent_controller.step:,}",
            ALIGN_RIGHT,
        )
        clock = hud.build_counter_label(
            gui, f"{race.elapsed_ms / 1000:.1f}", gui.theme.path_text, "000"
        )
        right: Widget = Widget()
        if race.stage:
            right = build_medal_times(gui, race.stage, race.records[race.stage], race.elapsed_ms)
        elif race.daily and race.daily.points:
            points = Label(f"{race.daily.points} points", size=FONT_HEADING, bold=True)
            right = hud.build_centred_column(points, create_caption(gui, "today, of 1,000"))
        elif race.daily:
            par = Label(
                f"Par {race.daily.stage.shortest_path_length}", size=FONT_HEADING, bold=True
            )
            right = hud.build_centred_column(par, create_caption(gui, "moves on the shortest path"))
        return hud.build_status_row(hud.build_centred_column(moves, opponent_label), clock, right)

    def _format_result(self) -> str:
        race = self._race
        if race.daily:
            return f"{race.points} points" if race.is_scored else f"{race.points} (practice)"
        if race.medal:
            record = ", new record" if race.is_record else ""
            return f"{race.medal.name.title()} in {format_time(race.elapsed_ms)}{record}"
        return f"{race.opponent_controller.searches[0].label} won" if race.is_lost else "You won"

    def _get_status_message(self) -> str:
        race = self._race
        opponent_search = race.opponent_controller.searches[0]
        if race.is_assisted:
            return "Assisted: fog was turned off."
        if race.daily and race.is_scored:
            return "Only your first attempt counts. Fewer moves matter more than speed."
        if race.daily:
            return "You have seen today's maze, so this run is practice."
        if len(race.runner.rules.order) < len(STRAIGHT_MOVES):
            return f"This level allows only these moves: {race.runner.rules}."
        if not race.runner.move_count:
            return "Walk to the flag with the arrow keys or WASD."
        if race.is_lost:
            return f"{opponent_search.label} has found the flag. Can you?"
        if race.opponent_controller.is_at_end:
            return (
                f"{opponent_search.label} "
                f"{'found no path' if opponent_search.container else 'gave up'}."
            )
        return f"The blue glow is {opponent_search.label}. Reach the flag before it does."

    def _build_message_bar(self, gui: Gui) -> Widget:
        race = self._race
        retry_button = create_action_button(gui, RunAction.RETRY, shows_shortcut=True)
        if not race.review_controller:
            fog = create_action_button(
                gui, RunAction.FOG, "Turn off fog" if race.has_fog else "", shows_shortcut=True
            )
            return hud.build_message_bar(gui, None, self._get_status_message(), retry_button, fog)
        colour = gui.theme.success if is_success(race) else gui.theme.error
        shortest = race.review_controller.min_move_count
        message = f"Shortest path: {shortest:,}. {race.similarity_text}" if shortest else ""
        next_button = (
            create_action_button(gui, RunAction.NEXT_MAZE)
            if race.medal and race.get_adjacent_stage(1)
            else None
        )
        return hud.build_message_bar(
            gui,
            hud.build_headline(self._format_result(), colour),
            message,
            retry_button,
            next_button,
        )

    def _build_options_row(self, gui: Gui) -> Widget:
        race = self._race
        race_type = "Ladder" if race.stage else "Daily" if race.daily else "Free run"
        type_selector = create_radio_group(
            "run", {label: label for label in RACE_TYPES}, race_type, self._select_race_type
        )
        options = create_flexible_spacer()
        if race.stage:
            options = SizedBox(build_stage_selector(gui, race), 0).with_stretch()
        elif not race.daily:
            options = self._build_free_run_options(gui).with_stretch()
        return Padded(
            Row(NoShrink(type_selector), options, gap=GAP_LARGE), make_margins(0, GAP_SMALL)
        )

    def _select_race_type(self, race_type: str) -> None:
        race = self._race
        if race_type == "Daily" and not race.daily:
            race.start_daily_race(date.today())
        elif race_type == "Ladder" and not race.stage:
            race.start_stage(race.get_adjacent_stage(1))
        elif race_type == "Free run" and race.timed_stage:
            race.start_random_maze()

    def _open_opponent_menu(self, anchor: Rect) -> None:
        open_algorithm_list(
            self._shell, anchor, self._race.opponent, self._race.restart_race, OPPONENTS
        )

    def _open_speed_menu(self, anchor: Rect) -> None:
        speed_labels = {
            str(speed): f"{name}: {speed} steps per second" for speed, name in SPEED_LABELS.items()
        }
        selected = f"{self._settings['pace']:g}"
        self._shell.open_dialog(
            OptionList(
                self._shell,
                anchor,
                speed_labels,
                selected,
                lambda speed: self._settings.set(pace=int(speed)),
            )
        )

    def _build_free_run_options(self, gui: Gui) -> Widget:
        tooltip = "Choose an opponent and restart  (Tab)"
        return Row(
            create_flexible_spacer(),
            DropDown(
                self._race.opponent_controller.searches[0].label,
                self._open_opponent_menu,
                "opponent",
                tooltip=tooltip,
            ),
            DropDown(
                SPEED_LABELS.get(self._settings["pace"], "Speed"), self._open_speed_menu, "pace"
            ),
            create_action_button(gui, RunAction.NEW_GAME, "New maze"),
            create_action_button(gui, RunAction.OPEN_LEVEL),
        )
