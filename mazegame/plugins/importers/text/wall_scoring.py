"""Score the evidence that a symbol is the wall."""

from functools import cached_property

import numpy as np

from mazegame.core.tile_map import WALL, MazeError, Rules
from mazegame.formats.candidate import ImportOptions, ParseCandidate
from mazegame.formats.candidate_selection import MIN_SCORE_LEAD, CandidateSelection
from mazegame.formats.characters import INFINITY, encode_symbol
from mazegame.formats.endpoints import find_border_gaps
from mazegame.search.algorithms.distances import compute_distances
from mazegame.util.jobs import run_to_completion

# The prior score of each symbol as a wall, by convention.
WALL_PRIORS = dict.fromkeys("#█■▓🧱⬛" + INFINITY, 6) | dict.fromkeys("Xx%", 3) | {"*": 2}
WALL_PRIORS |= dict.fromkeys("@Ww", 1) | dict.fromkeys("Oo-_", -1)
BORDER_SCORE = 4
OPEN_CORNERS_SCORE = 3
MAX_FLOOD_FILL_TILES = 150 * 150  # the largest tile count for which a flood fill is fast


class WallEvidence:
    """The features of a parse candidate that support its choice of wall symbol."""

    def __init__(self, candidate: ParseCandidate, has_margin: bool = False) -> None:
        self.candidate = candidate
        self.prior = WALL_PRIORS.get(encode_symbol(candidate.wall), 0)
        self._floor = candidate.tiles > WALL
        self._gaps = find_border_gaps(self._floor)
        self.has_border = has_margin or self._gaps is not None

    @cached_property
    def _connectivity(self) -> tuple[bool, bool]:
        """The pair (a goal is reachable, all floor is reachable); estimated for a large grid."""
        floor = self._floor
        if floor.size > MAX_FLOOD_FILL_TILES:
            # Unlike scattered obstacles, nearly every floor tile has a neighbour of its own kind.
            has_floor_neighbour = (
                floor[1:-1, :-2] | floor[1:-1, 2:] | floor[:-2, 1:-1] | floor[2:, 1:-1]
            )
            connected_count = (has_floor_neighbour & floor[1:-1, 1:-1]).sum()
            return connected_count > 0.95 * floor.sum() > floor.size / 4, False
        try:
            maze = CandidateSelection([self.candidate], ImportOptions()).build_level().maze
        except MazeError:
            return False, False
        reached = run_to_completion(compute_distances(maze, Rules())) >= 0
        return any(reached[goal] for goal in maze.goals), reached.sum() == floor.sum()

    @property
    def is_solvable(self) -> bool:
        return self._connectivity[0]

    @property
    def _has_maze_border(self) -> bool:
        """Whether the walls form a maze border.

        An open field with a few obstacles also has a uniform border, and is excluded.
        """
        if not self.has_border or np.count_nonzero(self._floor) < 3:
            return False
        if self._floor.mean() < 1 / 3 and self._gaps:
            return False  # it may be a field with one wall across it
        return self.candidate.wall not in "0Oo-_" or self.is_solvable

    @property
    def _is_open_field(self) -> bool:
        """Whether the floor is connected, covers most tiles and surrounds the endpoints."""
        endpoints = self.candidate.starts + self.candidate.goals
        padded = np.pad(self._floor, 1, "edge")
        sides = ((0, 1), (1, 0), (1, 2), (2, 1))
        neighbours = [
            padded[row + down, column + right] for row, column in endpoints for down, right in sides
        ]
        return bool(
            endpoints
            and np.mean(neighbours) > 0.5
            and self._floor.mean() > 0.5
            and self._connectivity[1]
        )

    @property
    def is_open_room(self) -> bool:
        return self.has_border and self._floor[1:-1, 1:-1].mean() > 0.5

    def compute_score(self, use_corners: bool) -> int:
        """Return the score of the wall symbol. Open corners count only if `use_corners` is True."""
        score = self.prior
        if self._has_maze_border:
            score += BORDER_SCORE
        if use_corners and self._floor[0, 0] and self._floor[-1, -1]:
            score += OPEN_CORNERS_SCORE
        return score + [self.is_solvable, self._is_open_field].count(True)


def score_candidates(alternatives: list[WallEvidence], options: ImportOptions) -> None:
    """Add the evidence score to the candidate of each of `alternatives`.

    A maze with no border and no markers is expected to run between opposite corners.
    """
    is_marked = options.endpoints or any(each.candidate.starts for each in alternatives)
    use_corners = not is_marked and not any(each.has_border for each in alternatives)
    for each in alternatives:
        each.candidate.score += each.compute_score(use_corners)
    best = max(alternatives, key=lambda each: each.candidate.score)
    # An unsolvable maze gets no border score, but must not lose to its inverse. Tie them.
    if not best.has_border and best.prior < MIN_SCORE_LEAD:
        for each in alternatives:
            if each.is_open_room:
                each.candidate.score = best.candidate.score
