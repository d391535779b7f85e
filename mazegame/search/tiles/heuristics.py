"""Distance heuristics from a tile to the nearest goal, ignoring walls and mud."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazegame.search.tiles.grid import Grid
from mazegame.util import jit

# Costs are counted in these whole numbers, in the ratio 1 : √2 to twelve digits. Sums of floats
# would differ with the order of the moves, and rounding would then break ties instead of our rule.
STRAIGHT_COST = 470_832
DIAGONAL_COST = 665_857
MAX_DIRECT_GOAL_ROWS = 4


class DistanceMetric(NamedTuple):
    straight: int  # the length of one move, and so the unit of every cost
    diagonal_extra: int  # the cost of a diagonal move minus that of a straight move
    is_euclidean: bool
    weight: float


def get_heuristic_name(grid: Grid) -> str:
    return grid.rules.heuristic or ("octile" if grid.has_diagonals else "manhattan")


def create_metric(grid: Grid, weight: float) -> DistanceMetric:
    heuristic = get_heuristic_name(grid)
    is_integral = not grid.has_diagonals and heuristic not in ("octile", "euclidean")
    unit = 1 if is_integral and weight == int(weight) else STRAIGHT_COST
    diagonal_extra = {"manhattan": unit, "octile": DIAGONAL_COST - STRAIGHT_COST}.get(heuristic, 0)
    return DistanceMetric(
        unit, diagonal_extra, heuristic == "euclidean", 0.0 if heuristic == "zero" else weight
    )


def can_overestimate(grid: Grid, weight: float) -> bool:
    """Return True if the heuristic of `grid`, times `weight`, is inadmissible.

    All are exact along a row, and only Manhattan distance overestimates a diagonal.
    """
    heuristic = get_heuristic_name(grid)
    max_ratio = 2**0.5 if heuristic == "manhattan" and grid.has_diagonals else 1
    return heuristic != "zero" and weight * max_ratio > 1


@jit.mark_jitable
def compute_distance(rows: Any, columns: Any, metric: DistanceMetric) -> Any:
    """Return the distance across `rows` and `columns` (scalars or arrays) under `metric`."""
    if metric.is_euclidean:
        return np.sqrt(rows * rows + columns * columns) * metric.straight
    return (
        1.0 * np.maximum(rows, columns) * metric.straight
        + np.minimum(rows, columns) * metric.diagonal_extra
    )


@jit.mark_jitable
def apply_weight(lengths: Any, metric: DistanceMetric) -> Any:
    return np.int64(np.rint(lengths * metric.weight))


def get_heuristic_table(grid: Grid, metric: DistanceMetric) -> NDArray[np.int64]:
    """Return the heuristic value of every tile under `metric`, cached on `grid`."""
    if metric not in grid.heuristic_tables:
        grid.heuristic_tables[metric] = _compute_heuristic_table(grid, metric)
    return grid.heuristic_tables[metric]


def _compute_heuristic_table(grid: Grid, metric: DistanceMetric) -> NDArray[np.int64]:
    """Compute h for every tile of `grid`. A distance transform handles many goals at once."""
    height = grid.size // grid.width
    goal_rows, goal_columns = np.divmod(grid.goals, grid.width)
    estimates = np.empty((height, grid.width), np.int64)
    if len(set(goal_rows.tolist())) > MAX_DIRECT_GOAL_ROWS and not metric.is_euclidean:
        estimates[:] = apply_weight(_compute_distance_transform(grid, metric), metric)
        return estimates.ravel()
    rows, columns = np.arange(height, dtype=float)[:, None], np.arange(grid.width, dtype=float)
    gaps = {  # from each column, to the nearest goal in each row that has any
        row: np.abs(columns - goal_columns[goal_rows == row, None]).min(axis=0)
        for row in set(goal_rows.tolist())
    }
    for top in range(0, height, 32):  # in bands that fit in the processor's cache
        band = rows[top : top + 32]
        nearest = np.full((len(band), grid.width), np.inf)
        for row, gap in gaps.items():
            np.minimum(nearest, compute_distance(np.abs(band - row), gap, metric), out=nearest)
        estimates[top : top + 32] = apply_weight(nearest, metric)
    return estimates.ravel()


def _compute_distance_transform(grid: Grid, metric: DistanceMetric) -> NDArray[np.float64]:
    """Return each tile's distance to the nearest goal, by a two-pass distance transform."""
    lengths = np.where(grid.compute_goal_mask(), 0, np.inf).reshape(-1, grid.width)
    along = np.arange(grid.width) * float(metric.straight)
    for rows in (lengths, lengths[::-1]):
        for above, row in pairwise(rows):
            diagonal = above + (metric.straight + metric.diagonal_extra)
            np.minimum(row, above + metric.straight, out=row)
            np.minimum(row[1:], diagonal[:-1], out=row[1:])
            np.minimum(row[:-1], diagonal[1:], out=row[:-1])
            for scan_line in (row, row[::-1]):
                scan_line[:] = np.minimum.accumulate(scan_line - along) + along
    return lengths
