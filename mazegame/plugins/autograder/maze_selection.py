"""Adapt the suite's mazes to the preconditions that a program assumes."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from math import inf

from mazegame.core.tile_map import Maze
from mazegame.plugins.autograder import maze_suite
from mazegame.plugins.runner.calling_convention import CallingConvention
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.inference.maze_adaptation import (
    Assumption,
    adapt_maze,
    extract_preconditions,
    meets_preconditions,
)
from mazegame.plugins.runner.reference_solution import ReferenceSolution


@cache
def _get_oracle(
    index: int, assumptions: frozenset[Assumption], counts_mud: bool
) -> ReferenceSolution:
    maze = maze_suite.pad_to_assumptions(maze_suite.build_maze_suite()[index], assumptions)
    return ReferenceSolution(maze, counts_mud)


@lru_cache(8 * maze_suite.MAZE_COUNT)  # programs in a batch mostly need the same mazes
def _get_adapted_oracle(
    index: int,
    preconditions: CallingConvention,
    assumptions: frozenset[Assumption],
    counts_mud: bool,
) -> ReferenceSolution:
    return ReferenceSolution(
        adapt_maze(maze_suite.build_maze_suite()[index], preconditions, assumptions), counts_mud
    )


class MazeSelector:
    def __init__(
        self, fit: InferenceResult, counts_mud: bool, assumptions: frozenset[Assumption]
    ) -> None:
        self._convention = fit.convention
        self._allowed_assumptions = fit.allowed_assumptions
        self._example = fit.example_board
        self._counts_mud = counts_mud
        self._assumptions = assumptions

    @property
    def has_fixed_size(self) -> bool:
        return self._convention.size is not None

    def iter_oracles(self) -> Iterator[tuple[float, ReferenceSolution]]:
        """Yield (progress fraction, oracle) for each distinct maze, the file's example first."""
        seen = set()
        preconditions = extract_preconditions(self._convention)
        if (
            isinstance(example := self._example, Maze)
            and meets_preconditions(example, self._convention)
            and all(each.is_satisfied_by(example) for each in self._assumptions)
        ):
            yield 0.0, ReferenceSolution(example, self._counts_mud)
        for index in range(len(maze_suite.build_maze_suite())):
            fraction = index / maze_suite.MAZE_COUNT
            if self._convention.accepts_any_maze:
                oracle = _get_oracle(index, self._assumptions, self._counts_mud)
                if oracle.optimal_cost < inf or Assumption.SOLVABLE not in self._assumptions:
                    yield fraction, oracle
                continue
            oracle = _get_adapted_oracle(index, preconditions, self._assumptions, self._counts_mud)
            if (
                maze_key := (
                    oracle.maze.tiles.tobytes(),
                    oracle.maze.row_count,
                    oracle.maze.endpoints,
                )
            ) not in seen:
                seen.add(maze_key)
                yield fraction, oracle

    def iter_rare_fault_oracles(self) -> Iterator[ReferenceSolution]:
        for maze in maze_suite.build_rare_fault_cases() if self._counts_mud else ():
            padded = maze_suite.pad_to_assumptions(maze, self._assumptions)
            adapted = adapt_maze(padded, self._convention, self._assumptions)
            yield ReferenceSolution(adapted, self._counts_mud)

    def meets_preconditions(self, maze: Maze) -> bool:
        if self._convention.accepts_any_maze:
            return all(each.is_satisfied_by(maze) for each in self._assumptions)
        return adapt_maze(maze, self._convention, self._assumptions) == maze

    def iter_adapted_oracles(
        self, oracle: ReferenceSolution
    ) -> Iterator[tuple[tuple[Assumption, ...], ReferenceSolution]]:
        """Yield (assumptions, oracle) for `oracle`'s maze adapted to one more assumption, then two,
        and so on.
        """
        available = [
            each for each in Assumption if each in self._allowed_assumptions - self._assumptions
        ]
        unmet = [each for each in available if not each.is_satisfied_by(oracle.maze)]
        for count in range(1, len(unmet) + 1):
            for extra_assumptions in combinations(reversed(unmet), count):
                maze = adapt_maze(
                    oracle.maze, self._convention, self._assumptions.union(extra_assumptions)
                )
                yield extra_assumptions, ReferenceSolution(maze, self._counts_mud)

    def add_assumptions(self, extra_assumptions: tuple[Assumption, ...]) -> None:
        self._assumptions = self._assumptions.union(extra_assumptions)
