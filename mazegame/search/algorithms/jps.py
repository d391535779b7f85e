"""Jump point search: A* that skips along straight lines and stops only where a path may turn.

On a uniform-cost grid most cheapest paths are permutations of the same moves. JPS keeps only those
that move diagonally first, so a jump stops only at a goal or beside a forced neighbour.
"""

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import FLOOR, MOVE_NAMES
from mazegame.search.algorithm import (
    Algorithm,
    Container,
    Convention,
    Optimality,
    Table,
    TableKind,
    VisitGenerator,
)
from mazegame.search.containers import PriorityQueue
from mazegame.search.space import SearchSpace
from mazegame.search.tiles.grid import Grid
from mazegame.search.tiles.tile_graph import TileProblem
from mazegame.util import jit

RunLengths = NDArray[np.int16]


def jump_point_search(
    maze: TileProblem,
    frontier: PriorityQueue,
    parent: Table,
    cost: Table,
    visited: Table,
    runs: RunLengths,
) -> VisitGenerator:
    h = maze.estimate(maze.start)
    frontier.push(maze.start, h, h)
    parent[maze.start] = maze.start
    while frontier:
        node = frontier.pop()
        if visited[node]:
            continue  # a stale entry
        visited[node] = True
        yield node
        if maze.is_goal(node):
            return maze.found(node)
        for adjacent in maze.neighbours(node):
            if is_detour(maze, parent[node], node, adjacent):
                continue
            neighbour = find_jump_point(maze, runs, node, adjacent)
            if neighbour and not visited[neighbour]:
                g = cost[node] + maze.get_jump_cost(node, neighbour)
                if not parent[neighbour] or g < cost[neighbour]:
                    parent[neighbour], cost[neighbour] = node, g
                    h = maze.estimate(neighbour)
                    frontier.push(neighbour, g + h, h)
    return maze.no_path()


@jit.mark_jitable
def is_detour(maze: TileProblem, parent: int, node: int, adjacent: int) -> bool:
    """Return True if `parent` can reach `adjacent` as cheaply without passing through `node`."""
    down, right = maze.get_direction(parent, node)
    to_down, to_right = maze.get_direction(node, adjacent)
    if down * to_down < 0 or right * to_right < 0:
        return True
    if bool(down) == bool(right):  # the start or a diagonal move: no pruning
        return False
    side_offset = to_down * maze.width if right else to_right
    return side_offset != 0 and maze.tile_costs[node - down * maze.width - right + side_offset] != 0


@jit.mark_jitable
def find_jump_point(maze: TileProblem, runs: RunLengths, node: int, adjacent: int) -> int:
    """Return the next jump point from `node` through `adjacent`, or 0 if a wall comes first."""
    down, right = maze.get_direction(node, adjacent)
    vertical = 2 + down  # the rows of `runs` go left, up, right, down
    horizontal = 1 + right
    if not (down and right):
        length = int(runs[vertical if down else horizontal, node])
        return node + length * (adjacent - node) if length else 0
    move = adjacent - node
    while maze.can_move(node, move):
        node += move
        if maze.is_goal(node) or runs[vertical, node] or runs[horizontal, node]:
            return node
    return 0


def compute_run_lengths(grid: Grid) -> RunLengths:
    """Return the distance to the next jump point, by direction and tile; 0 if there is none."""
    floor = (grid.tile_costs > 0).reshape(-1, grid.width)
    goals = grid.compute_goal_mask().reshape(-1, grid.width)
    runs = np.zeros((4, *floor.shape), np.int16)
    for facing in range(4):  # rotate the map so that every scan goes left
        passable, stops = np.rot90(floor, facing).copy(), np.rot90(goals, facing).copy()
        wall_ends = passable[:, :-1] & ~passable[:, 1:]
        stops[1:-1, :-1] |= passable[1:-1, :-1] & (wall_ends[:-2] | wall_ends[2:])
        column = np.arange(passable.shape[1], dtype=np.int16)
        stop = np.maximum.accumulate(np.where(stops, column, 0), axis=1)[:, :-1]
        wall = np.maximum.accumulate(np.where(passable, 0, column), axis=1)[:, :-1]
        np.rot90(runs[facing], facing)[:, 1:] = np.where(stop > wall, column[1:] - stop, 0)
    return runs.reshape(4, -1)


def get_unsupported_reason(space: SearchSpace) -> str:
    """Return the reason that JPS cannot search `space`, or "" if it can."""
    if not isinstance(space, Grid):
        return "jump point search needs tiles, and this is a graph"
    if len(space.moves) < len(MOVE_NAMES):
        return "jump point search needs diagonals, and all four directions"
    return "jump point search needs a maze with no mud" if space.tile_costs.max() > FLOOR else ""


ALGORITHM = Algorithm(
    jump_point_search,
    label="JPS",
    title="Jump point search",
    summary="A* that skips along straight lines.",
    rule="Pop the jump point with the lowest f = g + {weight}h, jumping diagonally first. "
    "Push a frontier {noun} again if a cheaper path to it is found. Skip an entry whose"
    " {noun} is visited.",
    container=Container.PRIORITY_QUEUE,
    tables=(TableKind.PARENTS, TableKind.COSTS, TableKind.VISITED),
    conventions=(Convention.HEURISTIC, Convention.WEIGHT, Convention.TIES),
    optimality=Optimality.CHEAPEST,
    key="f",
    has_jumps=True,
    table_builders=(compute_run_lengths,),
    get_unsupported_reason=get_unsupported_reason,
)
