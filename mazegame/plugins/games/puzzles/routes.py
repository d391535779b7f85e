"""Walker routes for the Detour objective. Each leg is a separate BFS."""

from collections import deque
from typing import NamedTuple

from mazegame.core.level import Puzzle
from mazegame.core.tile_map import Maze, Rules
from mazegame.search.algorithms import bfs
from mazegame.search.containers import Queue
from mazegame.search.problem import Outcome
from mazegame.search.tiles.tile_space import TileSpace


class RoutingResult(NamedTuple):
    legs: list[list[list[int]]]  # per walker; a leg after a trapdoor starts at its exit
    planned_tiles: set[int]  # tiles of every planned path, including parts that a trapdoor skips
    is_complete: bool
    visit_count: int

    @property
    def move_count(self) -> int:
        return sum(len(leg) - 1 for legs in self.legs for leg in legs)


class RoutePlanner:
    def __init__(self, maze: Maze, rules: Rules, puzzle: Puzzle) -> None:
        self.grid = grid = TileSpace(maze, rules)
        self._problem = grid.create_problem()
        self._starts = [grid.to_index(tile) for tile in (maze.start, *puzzle.walkers)]
        self._trapdoors = {
            grid.to_index(entrance): grid.to_index(exit_tile)
            for entrance, exit_tile in puzzle.trapdoors
        }
        self._goal_sets = [{grid.to_index(tile)} for tile in puzzle.checkpoints] + [set(grid.goals)]

    def compute_routes(self) -> RoutingResult:
        """Compute every walker's route on the grid's current tile costs."""
        self._problem.exits = self.grid.compute_exit_masks(self.grid.moves).data
        routes: list[list[list[int]]] = []
        planned_tiles: set[int] = set()
        visit_count = 0
        for tile in self._starts:
            legs: list[list[int]] = []
            routes.append(legs)
            active_trapdoors = dict(self._trapdoors)
            goal_sets = deque(self._goal_sets)
            while goal_sets:
                path, steps = self._find_path(tile, goal_sets[0])
                visit_count += steps
                if not path:
                    return RoutingResult(routes, planned_tiles, False, visit_count)
                planned_tiles.update(path)
                if trapdoor := next(
                    (trapdoor for trapdoor in path[1:] if trapdoor in active_trapdoors), 0
                ):
                    legs.append(path[: path.index(trapdoor) + 1])
                    tile = active_trapdoors.pop(trapdoor)
                else:
                    legs.append(path)
                    tile = path[-1]
                    goal_sets.popleft()
        return RoutingResult(routes, planned_tiles, True, visit_count)

    def _find_path(self, start: int, goals: set[int]) -> tuple[list[int], int]:
        """Return the path from `start` to `goals` (empty if none) and the visit count."""
        problem = self._problem
        problem.start = start
        problem.goals = goals
        came_from = memoryview(bytearray(4 * self.grid.size)).cast("i")
        visit_count = len(list(bfs.breadth_first_search(problem, Queue(), came_from, True)))
        if problem.outcome is not Outcome.FOUND:
            return [], visit_count
        path = [problem.last_node]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        return path[::-1], visit_count
