"""Parse thin-wall drawings: `+` or `o` posts connected by `-` and `|`, at any pitch."""

import re

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask, MazeError, check_map_size
from mazegame.formats.candidate import ParseCandidate
from mazegame.formats.characters import (
    CharacterGrid,
    count_symbols,
    format_floor_assumption,
    mask_symbols,
)
from mazegame.formats.decoding import TextSource
from mazegame.plugins.importers.text.character_grid import report_adjacent_mazes
from mazegame.plugins.importers.text.endpoint_markers import (
    check_surrounding_numbers,
    detect_markers,
)
from mazegame.plugins.importers.text.row_detection import dedent_rows

BOX_DRAWING = dict.fromkeys(range(0x2500, 0x2580), ord("+")) | str.maketrans("─━═│┃║", "---|||")
CONNECTED_POSTS = re.compile(r"[+o]-++[+o]")


def parse_ascii_walls(source: TextSource) -> list[ParseCandidate]:
    lines = _convert_to_ascii(source)
    post_row_indices = [
        index for index, line in enumerate(lines) if "-" in line and _is_post_row(line)
    ]
    if len(post_row_indices) < 2:
        return []
    above = lines[: post_row_indices[0]]
    below = lines[post_row_indices[-1] + 1 :]
    rows = lines[post_row_indices[0] : post_row_indices[-1] + 1]
    rows[0] = _move_marker_into_gap(rows[0], "".join(above[-1:]))
    rows[-1] = _move_marker_into_gap(rows[-1], "".join(below[:1]))
    rows = dedent_rows(rows)
    if "|" not in "".join(rows) or (len(post_row_indices) == 2 and _is_frame(rows)):
        return []
    if any(line.strip().startswith("|") for line in above[-1:] + below[:1]):
        raise MazeError("the drawing is incomplete: it must begin and end with a row of posts")
    post = "+" if "+" in rows[0] else "o"
    grid = _build_tile_characters(rows if any(rows[1::2]) else rows[::2], post)
    is_wall = mask_symbols(grid, "-|")
    is_wall[1::2, 1::2] = False
    is_wall[::2, ::2] |= grid[::2, ::2] == ord(post)
    return [
        build_marked_candidate(is_wall, np.where(is_wall, np.uint8(ord(" ")), grid), above + below)
    ]


def build_marked_candidate(
    is_wall: Mask, markers: CharacterGrid, prose: list[str]
) -> ParseCandidate:
    """Build a candidate from the mask `is_wall` and the non-wall characters in `markers`."""
    candidate = ParseCandidate((~is_wall).astype(np.uint8), symbols=markers)
    counts = count_symbols(markers)
    detect_markers(candidate, markers, counts, "")
    endpoint_symbols = {chr(markers[tile]) for tile in candidate.starts + candidate.goals}
    if unknown_symbols := [
        symbol for symbol in counts if symbol not in {" ", ".", *endpoint_symbols}
    ]:
        if is_wall[::2].all() and is_wall[:, ::2].all():
            raise MazeError("every cell has four walls, as in a table: separate tiles with commas")
        candidate.assumptions.append(format_floor_assumption(unknown_symbols))
    report_adjacent_mazes(candidate)
    check_surrounding_numbers(candidate, prose)
    return candidate


def _convert_to_ascii(source: TextSource) -> list[str]:
    """Return the lines of `source` with box-drawing characters and `=` converted to `+-|`."""
    lines = source.lines
    if not source.text.isascii() and re.search("[─━═]", source.text[:100_000]):
        lines = [line.translate(BOX_DRAWING) for line in lines]
    return [line.replace("=", "-") if "+=" in line else line for line in lines]


def _build_tile_characters(rows: list[str], post: str) -> NDArray[np.uint8]:
    """Reduce `rows` to an array with one character per post, wall and cell."""
    text = "\n".join(rows)
    for block in filter(text.__contains__, ("#", "█", "▓", "■", "XX")):
        raise MazeError(f"the drawing has both thin walls and {block}: use one kind of wall")
    post_row_indices = [
        index
        for index, row in enumerate(rows)
        if row[:1] == post or "+" in row or _is_post_row(row)
    ]
    width = max(len(rows[index]) for index in post_row_indices)
    check_map_size(2 * len(post_row_indices) - 1, max(1, 2 * rows[0].count(post) - 1))
    encoded = b"".join(row.ljust(width).encode("ascii", "replace")[:width] for row in rows)
    drawing = np.frombuffer(encoded, np.uint8).reshape(len(rows), width)
    row_pitch = int(np.gcd.reduce(post_row_indices))
    column_pitch = compute_pitch((drawing[post_row_indices] == ord(post)).T)
    _validate_spacing(drawing, row_pitch, column_pitch)
    return _collapse_rows(_collapse_rows(drawing, row_pitch).T, column_pitch).T


def compute_pitch(strokes: Mask) -> int:
    """Return the greatest common divisor of the indices of the nonempty rows of `strokes`."""
    return int(np.gcd.reduce(np.flatnonzero(strokes.any(axis=1))))


def _validate_spacing(drawing: NDArray[np.uint8], row_pitch: int, column_pitch: int) -> None:
    if min(row_pitch, column_pitch) < 2 or (drawing.shape[1] - 1) % column_pitch:
        raise MazeError(
            "the posts of this drawing are not evenly spaced: "
            "each + must be the same distance, at least 2 characters, from the next"
        )
    if compute_pitch((drawing == ord("|")).T) % column_pitch:
        raise MazeError(
            "a '|' in the drawing is not aligned with the posts: "
            f"expected one only every {column_pitch} columns"
        )
    if _has_partial_wall(drawing[:, ::column_pitch], row_pitch, "|") or _has_partial_wall(
        drawing[::row_pitch].T, column_pitch, "-"
    ):
        raise MazeError("a wall of the drawing stops between posts: end each wall with a +")


def _move_marker_into_gap(border_row: str, outer_line: str) -> str:
    """Return `border_row` with a marker from `outer_line` moved into the adjacent gap."""
    marker = outer_line.strip()
    index = len(outer_line) - 1
    is_at_gap = (
        len(marker) == 1 and marker in "SETGFAB" and border_row.find("+") < index < len(border_row)
    )
    return (
        border_row[:index] + marker + border_row[index + 1 :]
        if is_at_gap and border_row[index] == " "
        else border_row
    )


def _is_post_row(line: str) -> bool:
    """Return True if `line` consists of posts and dashes, with at most two markers."""
    marker_count = len(line) - sum(line.count(c) for c in "+o- \t")
    return marker_count <= 2 and "|" not in line and bool(CONNECTED_POSTS.search(line))


def _is_frame(rows: list[str]) -> bool:
    """Return True if `rows` are only a frame around text or around a character grid."""
    inside = "".join(row[1:-1] for row in rows[1:-1])
    return "+" not in inside and bool(re.search(r"[A-Za-z]{3}|#", inside))


def _has_partial_wall(lines: NDArray[np.uint8], pitch: int, stroke: str) -> bool:
    """Return True if a wall of `stroke` starts at one post and does not reach the next."""
    wall_tips = lines[1::pitch], lines[pitch - 1 :: pitch]
    return any(
        ((one == ord(stroke)) & (other == ord(" "))).any()
        for one, other in (wall_tips, wall_tips[::-1])
    )


def _collapse_rows(drawing: NDArray[np.uint8], pitch: int) -> NDArray[np.uint8]:
    """Keep each row of posts, and merge the rows between two of them into one.

    Any other character takes precedence over a space.
    """
    collapsed = np.empty((2 * (len(drawing) // pitch) + 1, drawing.shape[1]), np.uint8)
    collapsed[::2] = drawing[::pitch]
    collapsed[1::2] = np.maximum.reduce([drawing[line::pitch] for line in range(1, pitch)])
    return collapsed
