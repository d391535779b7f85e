"""The Run screen: keyboard movement, the race and the comparison with DFS and BFS."""

from collections import deque
from datetime import date
from functools import partial
from math import inf
from time import perf_counter
from types import MappingProxyType

from pygame import Event, Rect, Vector2

from mazegame.app.application import Application
from mazegame.plugins.games.run.ladder import LADDER_STAGES
from mazegame.plugins.games.run.mode import RunMode
from mazegame.plugins.games.run.race import OPPONENTS
from mazegame.plugins.games.run.ui.actions import RunAction
from mazegame.plugins.games.run.ui.interpolation import MOVE_SECONDS, MovementInterpolator
from mazegame.plugins.games.run.ui.ladder import (
    FINISH_MEDAL_SIZE,
    draw_medal,
)
from mazegame.plugins.games.run.ui.overlay import (
    FogOverlay,
    OffscreenMarkersOverlay,
    OpponentGlowOverlay,
    RunnerOverlay,
    TrailOverlay,
    VisitedDotsOverlay,
)
from mazegame.plugins.games.run.ui.race_panels import RacePanels, is_success
from mazegame.search.controller import SearchController
from mazegame.search.tiles.tile_index import TileIndexer
from mazegame.storage.settings import get_next_option
from mazegame.ui.board.colours import MIN_SPRITE_SIZE
from mazegame.ui.board.scene import Overlay, TileScene
from mazegame.ui.board.search_overlay import SearchOverlay
from mazegame.ui.effects import draw_confetti
from mazegame.ui.keys import MOVEMENT_KEYS, Command, Commands
from mazegame.ui.panels.boards import Caption, create_captions
from mazegame.ui.screens.base import Screen
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import Label
from mazegame.ui.widgets.layout import (
    Placeholder,
)
from mazegame.util.text import format_count

REPEAT_DELAY = 0.17  # long enough that a tap moves exactly one tile
VISIBLE_ROW_COUNT = 11  # viewport height
ARRIVAL_SECONDS = 1.5  # delay between reaching the goal and the review
# cycled through by stage
TINTS = ("#62b57f", "#86a596", "#9a7be0", "#b9a08c", "#3fb0b5", "#7c86e8")


class RunScreen(Screen):
    gestures = MappingProxyType({})

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.race = shell.application.get_mode(RunMode).race
        self._panels = RacePanels(shell, self.race)
        self._queued_moves: deque[str] = deque(maxlen=4)
        self._held_scancode = 0  # scancode of the last movement key pressed
        self._stepped_at = self._tapped_at = -inf
        self._interpolator = MovementInterpolator(self.race.runner.route)
        self._arrived_at = inf

    @property
    def tint(self) -> str:
        return TINTS[LADDER_STAGES.index(self.race.stage) % len(TINTS)] if self.race.stage else ""

    @property
    def heading(self) -> tuple[str, str]:
        return "Run", self.race.timed_stage.title if self.race.timed_stage else "you are the search"

    def get_commands(self) -> Commands:
        race = self.race
        next_stage = self.race.get_adjacent_stage(1)
        previous_stage = self.race.get_adjacent_stage(-1)
        next_opponent = get_next_option(OPPONENTS, race.opponent)
        return {
            RunAction.WALK: Command(bool, is_in_menu=False),
            RunAction.NEW_GAME: Command(
                race.start_random_maze, active=race.runner.is_at_goal and not race.timed_stage
            ),
            RunAction.NEXT_MAZE: Command(
                partial(race.start_stage, next_stage), bool(next_stage), bool(race.medal)
            ),
            RunAction.PREVIOUS_MAZE: Command(
                partial(race.start_stage, previous_stage), bool(previous_stage)
            ),
            RunAction.RETRY: Command(race.restart_race),
            RunAction.OPEN_LEVEL: Command(self.application.get_mode(RunMode).start_sandbox_race),
            RunAction.FOG: Command(race.toggle_fog),
            RunAction.OPPONENT: Command(
                partial(race.restart_race, next_opponent), not race.timed_stage
            ),
            RunAction.DAILY_RUN: Command(lambda: race.start_daily_race(date.today())),
        }

    def handle_key(self, shortcut: str, event: Event, is_repeat: bool) -> bool:
        if (scancode := event.scancode) not in MOVEMENT_KEYS or shortcut.startswith("Ctrl"):
            return False
        if not is_repeat:
            self._queued_moves.append(MOVEMENT_KEYS[scancode])
            self._held_scancode = scancode
            self._tapped_at = self.shell.gui.now
        return True

    def update(self, seconds: float) -> bool:
        now = self.shell.gui.now
        is_repeating = (
            self._held_scancode in self.shell.held_keys and now - self._tapped_at >= REPEAT_DELAY
        )
        # Queued taps are drained faster.
        move_interval = MOVE_SECONDS / (1 + len(self._queued_moves) // 2)
        if (self._queued_moves or is_repeating) and now - self._stepped_at >= move_interval:
            moved = self.race.try_move(
                self._queued_moves.popleft()
                if self._queued_moves
                else MOVEMENT_KEYS[self._held_scancode]
            )
            self._stepped_at = now if moved else self._stepped_at
        changed = self.race.advance(seconds, perf_counter() + 0.004)
        return self._interpolator.advance(seconds, self.shell.gui.reduced_motion) or changed

    def draw(self, gui: Gui, area: Rect) -> None:
        race = self.race
        if self._interpolator.route is not race.runner.route:
            self._interpolator = MovementInterpolator(race.runner.route)
            self._arrived_at = inf
            self._queued_moves.clear()
        if race.review_controller:
            self._arrived_at = min(self._arrived_at, gui.now)
        boards = Placeholder()
        self._panels.build_layout(gui, boards).draw(gui, area)
        fraction = (
            gui.get_animation_progress(self._arrived_at, ARRIVAL_SECONDS)
            if race.review_controller
            else 0
        )
        self.boards.reset_if_changed((race.runner, fraction == 1))
        if race.review_controller and fraction == 1:
            self._draw_review(boards.rect, race.review_controller)
        else:
            self._draw_race(gui, boards.rect)
        if race.medal and fraction < 1:
            size = FINISH_MEDAL_SIZE * min(1, 0.2 + round(5 * fraction, 1))
            draw_medal(gui, boards.rect, race.medal, race.is_assisted, size)
        if race.review_controller and is_success(race):
            draw_confetti(gui, boards.rect, self._arrived_at)

    def _draw_review(self, rect: Rect, review: SearchController) -> None:
        runner = self.race.runner
        searches = SearchOverlay.from_controller(review)
        runner_overlays = [
            TrailOverlay(runner.visited_mask, runner.route),
            RunnerOverlay(Vector2(runner.position), mood=self._mood, route=runner.route),
        ]
        scenes = [
            TileScene(runner.maze, runner_overlays),
            *(TileScene(runner.maze, [search]) for search in searches),
        ]
        message = f"{runner.visited_count:,} visited, {format_count(runner.move_count, 'move')}"
        captions = [Caption(Label("You", bold=True), lambda: message), *create_captions(searches)]
        self.boards.layout_boards(rect, len(scenes), runner.maze, column_count=len(scenes))
        self.boards.draw(lambda: scenes, runner, captions)

    @property
    def _mood(self) -> str:
        if not self.race.review_controller:
            return ""
        return "glad" if is_success(self.race) else "sad"

    def _draw_race(self, gui: Gui, rect: Rect) -> None:
        race = self.race
        runner = race.runner
        self.boards.layout_boards(rect, 1, runner.maze)
        camera = self.boards.pointer.camera
        camera.zoom_to(max(MIN_SPRITE_SIZE * 2, camera.view[1] // VISIBLE_ROW_COUNT))
        camera.centre_on(*self._interpolator.camera_focus)
        position = self._interpolator.position
        opponent_search = race.opponent_controller.searches[0]
        overlays: list[Overlay] = [VisitedDotsOverlay(runner.visited_mask)]
        if race.has_fog:
            overlays.append(FogOverlay(runner.seen_mask, position))
        overlays.append(OpponentGlowOverlay(opponent_search, race.opponent_controller.step))
        if race.ghost and runner.move_count:
            overlays.append(
                RunnerOverlay(Vector2(race.ghost.get_position(race.elapsed_ms)), is_ghost=True)
            )
        direction = (
            runner.position[0] - runner.previous_position[0],
            runner.position[1] - runner.previous_position[1],
        )
        gaze = (0, 0) if self._mood else direction
        overlays.append(RunnerOverlay(position, gaze, self._mood, route=runner.route))
        opponent_tile = TileIndexer(runner.maze).to_tile(
            opponent_search.get_current_node(race.opponent_controller.step)
        )
        overlays.append(
            OffscreenMarkersOverlay(opponent_tile if race.opponent_controller.step else None)
        )
        self.boards.draw(lambda: [TileScene(runner.maze, overlays)], runner)


def select_screen(application: Application) -> type[Screen]:
    return RunScreen
