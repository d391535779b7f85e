"""The state of one attempt at a puzzle: walls, score, hints and undo history."""

from datetime import date
from math import inf
from typing import NamedTuple

from mazegame.app.prompts import Answer, Flow, Prompt
from mazegame.app.user_state import STAR_CUES, SoundCue, UserState
from mazegame.core.level import MECHANICS, Level
from mazegame.core.tile_map import FLOOR, WALL, Maze, MazeError, Tile
from mazegame.plugins.games.puzzles.par_solver import check_playable
from mazegame.plugins.games.puzzles.route_animation import RouteAnimation
from mazegame.plugins.games.puzzles.scoring import PuzzleScorer, compute_puzzle_key
from mazegame.plugins.games.puzzles.stars import count_earned_stars, get_star_thresholds
from mazegame.search.controller import SearchController
from mazegame.util.jobs import run_to_completion

STEPS_PER_SECOND = 15  # search steps per second
HINT_WARNING = (
    "A hint turns this puzzle's stars silver. To earn gold, clear the board and match your score "
    "without one."
)
GOAL_BLOCKED_MESSAGE = "That would cut off the goal."
NO_SOLUTION_MESSAGE = "This puzzle has no stored solution, so there are no hints."
MECHANIC_DESCRIPTIONS = {
    "checkpoints": "The walker visits the checkpoints in order.",
    "trapdoors": "It can't see trapdoors, which drop it at the matching ring.",
    "paved": "You can't build on paving.",
    "walkers": "Every walker's moves count.",
}


class MovePreview(NamedTuple):
    """The score change and routes that would result from toggling a tile."""

    gain: int
    routes: list[list[list[Tile]]]


class PuzzleAttempt:
    def __init__(
        self,
        level: Level,
        user: UserState,
        day: date | None = None,
        star_thresholds: list[int] | None = None,
    ) -> None:
        """Restore the best stored walls. `star_thresholds` is computed if it is None.

        Raise `MazeError` if `level` is too large or unsolvable, or if its par needs no walls.
        """
        assert level.puzzle
        assert level.puzzle.par is not None
        check_playable(level.maze, level.puzzle)
        self.level = level
        self.par = level.puzzle.par
        self.day = day
        self._scorer = PuzzleScorer(level)
        self.puzzle = self._scorer.puzzle
        self.objective = self._scorer.objective
        baseline_score = self._scorer.score_walls([])
        if baseline_score is None:
            raise MazeError("no goal is reachable from the start, so the puzzle has no score")
        if self.objective.sign * (self.par - baseline_score) <= 0:
            raise MazeError(
                f"par must beat the score with no walls ({baseline_score}), got {self.par}"
            )
        self.baseline_score = baseline_score
        self.star_thresholds = star_thresholds or run_to_completion(get_star_thresholds(level))
        self.key = compute_puzzle_key(level)
        self._user = user
        self.revealed_walls: list[Tile] = []
        self.redo_stack: list[list[Tile]] = []
        self.route_animation: RouteAnimation | None = None
        self._has_assisted_walls = user.progress.is_assisted(self.key)
        self.walls = self._load_best_walls()
        self.undo_stack: list[list[Tile]] = [[]] if self.walls else []
        self.score = self._scorer.score_walls(self.walls) or 0
        self.routes = self._scorer.routes
        self.controller = SearchController(
            self.maze, level.rules.movement, list(self.objective.algorithms)
        )
        self.controller.speed = STEPS_PER_SECOND
        if self.stars > user.progress.get_stars(self.key):  # earlier releases had higher thresholds
            self._record_progress()

    @property
    def maze(self) -> Maze:
        return self._scorer.build_maze(self.walls)

    @property
    def caption(self) -> str:
        return self.level.hint or " ".join(
            MECHANIC_DESCRIPTIONS[m] for m in MECHANICS if getattr(self.puzzle, m)
        )

    @property
    def remaining_wall_count(self) -> int:
        return self.puzzle.walls - len(self.walls)

    @property
    def stars(self) -> int:
        return count_earned_stars(self.score, self.star_thresholds, self.objective.sign)

    @property
    def displayed_score(self) -> int:
        """The score to display, which counts up during the route animation."""
        is_counting = self.route_animation and not self.route_animation.is_finished
        return self.route_animation.score if self.route_animation and is_counting else self.score

    @property
    def _par_fraction(self) -> float:
        """The score's position between the baseline (0) and par (1)."""
        return (self.score - self.baseline_score) / (self.par - self.baseline_score)

    @property
    def is_better_than_par(self) -> bool:
        return self.objective.sign * (self.score - self.par) > 0

    @property
    def best_score(self) -> int | None:
        return self._user.progress.get_score(self.key)

    @property
    def is_best_assisted(self) -> bool:
        return self._user.progress.is_assisted(self.key)

    @property
    def is_assisted(self) -> bool:
        return self._has_assisted_walls or self._user.progress.has_used_hint(self.key)

    @property
    def has_silver_stars(self) -> bool:
        """True if the map would show silver stars with these walls as the best result."""
        is_matched_in_gold = self.best_score == self.score and not self.is_best_assisted
        return self.is_assisted and not is_matched_in_gold

    def format_result(self, streak: int) -> str:
        """Return a spoiler-free result to share: the stars and `streak`, but no walls or score."""
        stars = self._user.progress.get_stars(self.key)
        row_of_stars = "".join("★" if index < stars else "☆" for index in range(3))
        parts = [f"mazegame {self.level.title} {row_of_stars}"]
        if self.is_best_assisted:
            parts.append("with hints")
        if self.day and streak > 1:
            parts.append(f"{streak} days in a row")
        return ", ".join(parts)

    def preview_toggle(self, tile: Tile) -> MovePreview | None:
        """Return the effect of toggling `tile`, or None if that is not allowed."""
        walls = [wall for wall in self.walls if wall != tile]
        if tile not in self.walls:
            walls.append(tile)
        if (tile not in self.walls and self.get_placement_error(tile)) or (
            score := self._scorer.score_walls(walls)
        ) is None:
            return None
        return MovePreview(score - self.score, self._scorer.routes)

    def toggle_animation(self) -> None:
        """Start the route animation, or cancel it if it is running."""
        if self.route_animation and not self.route_animation.is_finished:
            self.route_animation = None
        else:
            counts_mud = self.objective.tile_value != WALL
            self.route_animation = RouteAnimation(self.routes, self.maze, counts_mud, self._user)

    def advance(self, seconds: float, deadline: float) -> bool:
        """Advance the animation by `seconds`. Return True if anything changed."""
        if self.objective.counts_visits:
            return self.controller.advance(seconds, deadline)
        if not self.route_animation or self.route_animation.is_finished:
            return False
        self.route_animation.advance(seconds)
        return True

    def clear_walls(self) -> None:
        """Remove all walls. If hints were used, also reset the hints and the undo history."""
        self.commit_walls([])
        if self.is_assisted:
            self.undo_stack = []
            self.revealed_walls = []
            self._has_assisted_walls = False
            self._user.progress.record_hint(self.key, False)

    def get_placement_error(self, tile: Tile) -> str:
        """Return the reason that a wall cannot be placed on `tile`, or "" if it can."""
        maze = self.level.maze
        if tile in maze.endpoints:
            return "You can't build on the start or a goal."
        if not maze.is_open(tile):
            return "You can't change the level's walls."
        if maze.tiles[tile] != FLOOR:
            return "You can only build on empty floor."
        if tile in self.puzzle.occupied_tiles:
            return (
                "You can't build on paving."
                if tile in self.puzzle.paved
                else "That tile is occupied."
            )
        if not self.remaining_wall_count:
            return "No walls left. Click one of yours to remove it."
        return GOAL_BLOCKED_MESSAGE if self._scorer.score_walls([*self.walls, tile]) is None else ""

    def toggle_wall(self, tile: Tile) -> str:
        """Place or remove the wall on `tile`. Return an error message, or ""."""
        if tile in self.walls:
            if not self.preview_toggle(tile):
                return self._user.report_placement(
                    "Without that wall, a trapdoor would strand the walker."
                )
            self.commit_walls([wall for wall in self.walls if wall != tile])
            return self._user.report_placement("", SoundCue.ERASE)
        if not (error_message := self.get_placement_error(tile)):
            self.commit_walls([*self.walls, tile])
        return self._user.report_placement(error_message, pitch=self._par_fraction)

    def _is_buildable(self, tile: Tile) -> bool:
        return (
            self.level.maze.is_in_bounds(tile)
            and self._scorer.grid.to_index(tile) in self._scorer.buildable_tiles
        )

    def move_wall(self, wall: Tile, tile: Tile, is_new_undo_step: bool) -> bool:
        """Move `wall` to `tile` and return True, or return False if that is not allowed.

        `is_new_undo_step` is True only for the first move, so that a drag is one undo step.
        """
        walls = [tile if placed_wall == wall else placed_wall for placed_wall in self.walls]
        if (
            not self._is_buildable(tile)
            or tile in self.walls
            or self._scorer.score_walls(walls) is None
        ):
            return False
        if is_new_undo_step:
            self.commit_walls(walls)
        else:
            self._set_walls(walls)
        self._user.report_placement("", pitch=self._par_fraction)
        return True

    @property
    def _hidden_walls(self) -> list[Tile]:
        """The solution's walls that are neither revealed nor placed."""
        return [
            w for w in self.puzzle.solution if w not in self.revealed_walls and w not in self.walls
        ]

    def confirm_hint(self) -> Flow[None]:
        """Ask the user to accept silver stars, then mark the attempt as assisted."""
        yield Prompt("Use a hint?", HINT_WARNING, (Answer.CANCEL, Answer.SHOW))
        self._mark_assisted()

    def _mark_assisted(self) -> None:
        self._has_assisted_walls = True
        self._user.progress.record_hint(self.key, True)

    def request_hint(self) -> Flow[None]:
        if self._hidden_walls and not self.is_assisted:
            yield from self.confirm_hint()
        self.reveal_hint()

    def reveal_hint(self) -> None:
        """Reveal one more wall of the solution."""
        hidden = self._hidden_walls
        self.revealed_walls += hidden[:1]
        if hidden:
            self._mark_assisted()
        hint_message = "The star marks a wall from a solution."
        no_hint_message = "No more hints." if self.puzzle.solution else NO_SOLUTION_MESSAGE
        self._user.notify(hint_message if hidden else no_hint_message)

    def undo(self) -> None:
        if self.undo_stack:
            self.redo_stack.append(self.walls)
            self._set_walls(self.undo_stack.pop())

    def redo(self) -> None:
        if self.redo_stack:
            self.undo_stack.append(self.walls)
            self._set_walls(self.redo_stack.pop())

    def commit_walls(self, walls: list[Tile]) -> None:
        """Replace the placed walls with `walls` as one undo step."""
        self.undo_stack.append(self.walls)
        self.redo_stack.clear()
        self._set_walls(walls)

    def restore_best_walls(self) -> None:
        self._has_assisted_walls |= self.is_best_assisted
        self.commit_walls(self._load_best_walls())

    def _load_best_walls(self) -> list[Tile]:
        """Return the stored best walls, without invalid ones: the file may have been edited."""
        stored = dict.fromkeys(self._user.progress.get_walls(self.key))
        walls = list(filter(self._is_buildable, stored))[: self.puzzle.walls]
        while self._scorer.score_walls(walls) is None:
            walls.pop()
        return walls

    def _set_walls(self, walls: list[Tile]) -> None:
        stars = self.stars
        self.walls = walls
        self.score = self._scorer.score_walls(walls) or 0
        self.routes = self._scorer.routes
        self.route_animation = None
        self.controller.set_board(self.maze, self.level.rules.movement)
        self.controller.seek(inf)
        self.controller.finish_small_searches()
        if self.stars > stars:
            self._user.play_cue(STAR_CUES[self.stars - 1])
            if self.stars == len(STAR_CUES) and not self._user.settings["reduced_motion"]:
                self._play_victory_animation()
        self._record_progress()

    def _play_victory_animation(self) -> None:
        if self.objective.counts_visits:
            self.controller.restart()
        else:
            self.toggle_animation()

    def _record_progress(self) -> None:
        sign = self.objective.sign
        if sign * (self.score - self.baseline_score) > 0:
            progress = self._user.progress
            progress.record_puzzle(
                self.key, self.stars, self.score, self.walls, sign, self.is_assisted
            )
            if self.day and self.stars:
                progress.record_daily(
                    self.day.isoformat(),
                    self.stars,
                    self.day == date.today(),
                    self.is_best_assisted,
                )
