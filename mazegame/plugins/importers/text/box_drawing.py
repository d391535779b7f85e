"""Parse thin-wall drawings without rows of posts: bars and underscores, or box characters."""

import re
import unicodedata
from itertools import groupby

import numpy as np

from mazegame.core.tile_map import FLOOR, WALL, Mask, Maze, Rules, Tiles, format_tile
from mazegame.formats.candidate import OptionKind, ParseCandidate
from mazegame.formats.characters import (
    CharacterGrid,
    build_character_grid,
    count_symbols,
    mask_symbols,
)
from mazegame.formats.decoding import TextSource
from mazegame.plugins.importers.text.ascii_walls import build_marked_candidate, compute_pitch
from mazegame.plugins.importers.text.cell_walls import build_tiles_from_walls
from mazegame.plugins.importers.text.row_detection import dedent_rows
from mazegame.search.algorithms.distances import compute_distances
from mazegame.util.jobs import run_to_completion

BOX_CHARACTERS = "".join(map(chr, range(0x2500, 0x2580)))


def _select_box_characters(*keywords: str) -> str:
    """Return the box-drawing characters whose Unicode name contains any of `keywords`."""
    return "".join(box for box in BOX_CHARACTERS if {*keywords} & {*unicodedata.name(box).split()})


RIGHT = _select_box_characters("RIGHT", "HORIZONTAL")
DOWN = _select_box_characters("DOWN", "VERTICAL")
LEFT = _select_box_characters("LEFT", "HORIZONTAL")
UP = _select_box_characters("UP", "VERTICAL")


def parse_box_drawing(source: TextSource) -> list[ParseCandidate]:
    head = source.text[:100_000]
    strokes = "|_" if "_" in head else "|-"
    if re.search(f"[{BOX_CHARACTERS}]", head):
        strokes = BOX_CHARACTERS
    elif "|" not in head:
        return []
    lines = source.lines
    run = _find_drawing_lines(lines, strokes)
    if len(run) < 3:
        return []
    grid = build_character_grid(dedent_rows(lines[run[0] : run[-1] + 1]))
    parsed = (
        _parse_box_characters(grid)
        if strokes == BOX_CHARACTERS
        else _parse_bar_drawing(grid, strokes[1])
    )
    if parsed is None:
        return []
    tiles, pitches = parsed
    markers = _extract_markers(grid, strokes, tiles, *pitches)
    candidate = build_marked_candidate(
        tiles == WALL, markers, lines[: run[0]] + lines[run[-1] + 1 :]
    )
    if strokes == "|_" and pitches == (1, 2) and (markers[1:-2] != ord(" ")).any():
        candidate.assumptions.append("that no wall is hidden under a marker")
        _report_hidden_walls(candidate)
    return [candidate]


def _report_hidden_walls(candidate: ParseCandidate) -> None:
    """Record an ambiguity if an underscore that an endpoint replaced would change the distance."""
    if len(candidate.starts) != 1 or len(candidate.goals) != 1:
        return
    start, goal = endpoints = candidate.starts + candidate.goals
    walled = candidate.tiles.copy()
    for row, column in endpoints:
        walled[row + 1 : row + 2, column] = WALL
    walled[start] = walled[goal] = FLOOR
    mazes = (Maze(tiles, start, (goal,)) for tiles in (candidate.tiles, walled))
    if len({int(run_to_completion(compute_distances(maze, Rules()))[goal]) for maze in mazes}) > 1:
        message = (
            f"the marker at {format_tile(start)} or "
            f"{format_tile(goal)} may hide an underscore that changes "
            "the path; restore it in the file, or confirm that there is none"
        )
        candidate.add_ambiguity(message, OptionKind.ENDPOINTS, start, goal)
        candidate.starts, candidate.goals = [], []


def _find_drawing_lines(lines: list[str], strokes: str) -> list[int]:
    """Return the indices of the longest run of `lines` that contain only `strokes`.

    Up to two markers per line are allowed.
    """
    deletion_table = dict.fromkeys(map(ord, strokes + " ."))

    def is_drawing_line(index: int) -> bool:
        marker_count = len(lines[index][:400].translate(deletion_table))
        return bool(lines[index]) and marker_count <= min(2, len(lines[index].strip()) // 3)

    runs = [
        list(run) for is_drawing, run in groupby(range(len(lines)), is_drawing_line) if is_drawing
    ]
    return max(runs, key=len, default=[])


def _extract_markers(
    grid: CharacterGrid, strokes: str, tiles: Tiles, row_pitch: int, column_pitch: int
) -> CharacterGrid:
    """Return an array shaped like `tiles` with each marker character of `grid` on its tile."""
    markers = np.full(tiles.shape, ord(" "), np.uint32)
    marker_symbols = "".join(c for c in count_symbols(grid) if c not in strokes + " .")
    for row, column in np.argwhere(mask_symbols(grid, marker_symbols)):
        tile = (
            _convert_offset_to_tile(row, row_pitch, strokes != "|_" or not row),
            _convert_offset_to_tile(column, column_pitch, True),
        )
        if tile[0] < len(tiles) and tile[1] < tiles.shape[1]:
            markers[tile] = grid[row, column]
    return markers


def _convert_offset_to_tile(offset: int, pitch: int, allow_grid_line: bool) -> int:
    """Convert the character `offset` on one axis to a tile index, for cells of size `pitch`.

    An underscore shares its line with the cell above it, so it is never on a grid line.
    """
    if allow_grid_line and offset % pitch == 0:
        return 2 * (offset // pitch)
    return 2 * ((offset - 1) // pitch) + 1


def _refine_pitch(pitch: int, horizontal_strokes: Mask, blanks: Mask) -> int:
    """Return the largest divisor of `pitch` at which no horizontal wall ends mid-cell.

    `pitch` may be too large, because a column can lack vertical bars by chance.
    """
    for column_pitch in (each for each in range(pitch, 1, -1) if pitch % each == 0):
        width = (horizontal_strokes.shape[1] - 1) // column_pitch * column_pitch
        cells = [
            part[:, :width].reshape(len(horizontal_strokes), -1, column_pitch)[..., 1:]
            for part in (horizontal_strokes, blanks)
        ]
        if not np.any(cells[0].any(axis=2) & cells[1].any(axis=2)):
            return column_pitch
    return pitch


def _parse_bar_drawing(grid: CharacterGrid, dash: str) -> tuple[Tiles, tuple[int, int]] | None:
    """Return the tiles and the (row, column) pitch of a drawing of `|` and `dash`, or None."""
    bars, horizontal_strokes = mask_symbols(grid, "|"), mask_symbols(grid, dash)
    row_pitch = compute_pitch(horizontal_strokes)
    column_pitch = _refine_pitch(compute_pitch(bars.T), horizontal_strokes, grid == ord(" "))
    is_tall = 1 < row_pitch < len(grid) - 1 and np.array_equal(
        bars[1::row_pitch], bars[row_pitch::row_pitch]
    )
    if dash == "_" and not (is_tall and column_pitch > 2):
        row_pitch = 1  # some lines have no horizontal wall by chance
    if (
        column_pitch < 2
        or row_pitch < (2 if dash == "-" else 1)
        or bars[0].any()
        or (grid.shape[1] - 1) % column_pitch
    ):
        return None
    min_cell_count = min(len(grid) // row_pitch, grid.shape[1] // column_pitch)
    if (len(grid) - 1) % row_pitch or min_cell_count < 2:
        return None
    horizontal_walls = (
        horizontal_strokes[::row_pitch, 1::column_pitch]
        | horizontal_strokes[::row_pitch, column_pitch - 1 :: column_pitch]
    )
    if dash == "_":  # a marker in the last row hides the border
        horizontal_walls[-1] |= grid[-1, 1::column_pitch] != ord(" ")
    vertical_walls = bars[1::row_pitch, ::column_pitch]
    return build_tiles_from_walls(horizontal_walls, vertical_walls), (row_pitch, column_pitch)


def _parse_box_characters(grid: CharacterGrid) -> tuple[Tiles, tuple[int, int]] | None:
    """Return the tiles and the (row, column) pitch of a box-character drawing, or None.

    Every line is a row of posts, and a wall lies where the arms of two posts meet.
    """
    symbols = count_symbols(grid)
    right, down, left, up = (
        mask_symbols(grid, "".join(c for c in symbols if c in arm))
        for arm in (RIGHT, DOWN, LEFT, UP)
    )
    column_pitch = compute_pitch((down | up | (left != right)).T)
    if (
        compute_pitch(right | (up != down)) != 1
        or not column_pitch
        or (grid.shape[1] - 1) % column_pitch
    ):
        return None
    horizontal_walls = right[:, :-1:column_pitch] & left[:, column_pitch::column_pitch]
    vertical_walls = (down[:-1] & up[1:])[:, ::column_pitch]
    return build_tiles_from_walls(horizontal_walls, vertical_walls), (1, column_pitch)
