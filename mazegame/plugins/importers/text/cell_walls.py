"""Parse mazes that list the four walls of each cell: as hex bitmasks, table rows or objects."""

import re
from collections.abc import Sequence
from itertools import groupby, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask, MazeError, Tile, Tiles, check_map_size
from mazegame.formats.candidate import ParseCandidate
from mazegame.formats.characters import build_character_grid, encode_symbol
from mazegame.formats.decoding import TextSource
from mazegame.formats.endpoints import find_border_gaps
from mazegame.plugins.importers.text import delimited
from mazegame.plugins.importers.text.endpoint_markers import (
    check_surrounding_numbers,
    parse_declared_endpoints,
)

SIDES = {"n": "north top up", "e": "east right", "s": "south bottom down", "w": "west left"}
COLUMN_ALIASES = {name: side for side, names in SIDES.items() for name in (side, *names.split())}
COLUMN_ALIASES |= {"cell": "z", "row": "r", "y": "r", "column": "c", "col": "c", "x": "c"}
MAX_TABLE_ROWS = 300_000
HEX_DIGITS = "0123456789ABCDEFabcdef" + "".join(encode_symbol(str(n)) for n in range(10, 16))
HEX_VALUES = str.maketrans(
    HEX_DIGITS, "".join(map(chr, [*range(16), *range(10, 16), *range(10, 16)]))
)
COORDINATE_PAIR = re.compile(r"\W*(?:[a-z]+\W+)?(\d{1,9})\W+(\d{1,9})\W*", re.IGNORECASE)


def build_tiles_from_walls(horizontal_walls: Mask, vertical_walls: Mask) -> Tiles:
    """Return a tile array with one tile per cell, wall and post.

    `horizontal_walls` has one more row than the cell grid, and `vertical_walls` one more column.
    """
    shape = 2 * len(vertical_walls) + 1, 2 * horizontal_walls.shape[1] + 1
    check_map_size(*shape)
    tiles = np.zeros(shape, np.uint8)
    tiles[1::2, 1::2] = True
    tiles[::2, 1::2] = ~horizontal_walls
    tiles[1::2, ::2] = ~vertical_walls
    return tiles


def _convert_cell_to_tile(row: int, column: int) -> Tile:
    return 2 * row + 1, 2 * column + 1


def _build_bordered_tiles(north: Mask, east: Mask, south: Mask, west: Mask) -> Tiles | None:
    """Return the tiles, or None unless adjacent cells agree on shared walls and form a border."""
    if (east[:, :-1] != west[:, 1:]).any() or (south[:-1] != north[1:]).any():
        return None
    horizontal_walls = np.vstack([north, south[-1:]])
    vertical_walls = np.hstack([west, east[:, -1:]])
    for tiles in (
        build_tiles_from_walls(horizontal_walls, vertical_walls),
        build_tiles_from_walls(~horizontal_walls, ~vertical_walls),  # 1 may mean open
    ):
        if find_border_gaps(tiles > 0) is not None:
            return tiles
    return None


def _find_hex_rows(source: TextSource) -> dict[int, str]:
    """Return the largest block of hex digit rows in `source`, keyed by line index."""
    separator = delimited.detect_separator(source.lines)
    if not separator and re.search("[A-F] [A-F0-9] ", source.text[:999]):
        separator = " "

    def encode_line(line: str) -> str:
        return (delimited.encode_row(line, separator) if separator else line).strip()

    sample = "".join(map(encode_line, delimited.sample_lines(source.lines)))
    if len(set(sample.upper()) & set(HEX_DIGITS)) < 3:
        return {}
    lines = [(index, encode_line(line)) for index, line in enumerate(source.lines) if line.strip()]
    runs = groupby(lines, key=lambda line: 0 if line[1].strip(HEX_DIGITS) else len(line[1]))
    blocks = [dict(run) for width, run in runs if width > 1]
    return max(blocks, key=lambda block: sum(map(len, block.values())), default={})


def parse_hex_cells(source: TextSource) -> list[ParseCandidate]:
    """Parse `source` as one hex bitmask per cell, trying each assignment of bits to sides."""
    rows = _find_hex_rows(source)
    used_digits = set("".join(list(rows.values())[:50]).upper())
    if len(rows) < 2 or len(used_digits) < 3:
        return []
    digits = build_character_grid([row.translate(HEX_VALUES) for row in rows.values()])
    bits = [digits & bit > 0 for bit in (1, 2, 4, 8)]
    for order in permutations(bits) if all(map(np.any, bits)) else ():
        if (tiles := _build_bordered_tiles(*order)) is not None:
            above, below = source.lines[: min(rows)], source.lines[max(rows) + 1 :]
            return [_build_hex_candidate(tiles, above, below)]
    if len(used_digits) > 5 and len(used_digits & {*"ABCDEF"}) > 1:
        raise MazeError("the rows look like hex wall masks, but adjacent cells disagree on walls")
    return []


def _build_hex_candidate(tiles: Tiles, above: list[str], below: list[str]) -> ParseCandidate:
    """Build a candidate from `tiles`, taking its endpoints from x,y pairs in `below`."""
    candidate = ParseCandidate(tiles, assumptions=["that each digit gives a cell's four walls"])
    pair_matches = [match for line in below if (match := COORDINATE_PAIR.fullmatch(line[:80]))]
    if len(pair_matches) == 2:
        start, goal = (
            _convert_cell_to_tile(int(match[2]), int(match[1])) for match in pair_matches
        )
        candidate.starts = [start]
        candidate.goals = [goal]
        candidate.assumptions.append("that the two pairs below are the entry and the exit, as x,y")
    check_surrounding_numbers(candidate, above if candidate.starts else above + below)
    return candidate


def parse_cell_objects(rows: list[Any], prose: Sequence[str]) -> list[ParseCandidate]:
    """Parse `rows` of objects such as {"north": true, ...}. Return [] for any other structure."""
    try:
        cells = [[_normalise_side_keys(cell.get("walls", cell)) for cell in row] for row in rows]
        sides = [np.array([[cell[side] for cell in row] for row in cells], bool) for side in SIDES]
    except (AttributeError, KeyError, ValueError):
        return []
    candidate = ParseCandidate(_build_consistent_tiles(sides))
    declared = parse_declared_endpoints(prose)
    if declared.is_labelled and declared.starts and declared.goals:
        candidate.starts = [_convert_cell_to_tile(*cell) for cell in declared.starts]
        candidate.goals = [_convert_cell_to_tile(*cell) for cell in declared.goals]
    check_surrounding_numbers(candidate, prose)
    return [candidate]


def _normalise_side_keys(cell: dict[Any, Any]) -> dict[str | None, bool]:
    return {COLUMN_ALIASES.get(str(key).lower()): bool(value) for key, value in cell.items()}


def parse_wall_table(source: TextSource) -> list[ParseCandidate]:
    """Parse a table with one row per cell: its position, and 0 or 1 for each of N, E, S and W."""
    for index, line in enumerate(source.text[:2000].lower().split("\n")):
        separator = max(delimited.SEPARATORS, key=lambda c: (c != " " and c in line, line.count(c)))
        names = [
            COLUMN_ALIASES.get(name.strip(), "") for name in delimited.split_cells(line, separator)
        ]
        if sorted(filter(None, names)) in ([*"enswz"], [*"cenrsw"]):
            columns = [names.index(name) for name in ("rc" if "r" in names else "z") + "nesw"]
            table = _parse_table_rows(source.text.split("\n"), index + 1, separator, columns)
            return [ParseCandidate(_build_tiles_from_table(table))]
    return []


def _parse_table_rows(
    lines: list[str], first_index: int, separator: str, columns: list[int]
) -> NDArray[np.int64]:
    """Return an array of (row, column, north, east, south, west) for the cells in `lines`."""
    if len(lines) > MAX_TABLE_ROWS:
        raise MazeError(f"the table has {len(lines):,} rows; the limit is {MAX_TABLE_ROWS:,}")
    table = []
    for number, line in enumerate(lines[first_index:], first_index + 1):
        row = delimited.split_cells(line, separator)
        if len(row) > max(columns) and any(
            map(str.isdigit, "".join(row[index] for index in columns))
        ):
            *position, north, east, south, west = (row[index] for index in columns)
            sides = "".join(map(encode_symbol, (north, east, south, west)))
            coordinates = re.findall(r"(?<![.\d])\d{1,9}", " ".join(position))
            if len(coordinates) != 2 or sides.strip("01"):
                raise MazeError(
                    f"line {number}: expected a cell position and 0 or 1 for each side, "
                    f"got {', '.join(row)[:40]!r}"
                )
            table.append([*map(int, coordinates), *map(int, sides)])
    if not table:
        raise MazeError("the wall table has a header row but no cells")
    return np.array(table, np.int64)


def _build_tiles_from_table(table: NDArray[np.int64]) -> Tiles:
    positions = table[:, :2] - table[:, :2].min(axis=0)
    rows, columns = map(int, positions.max(axis=0) + 1)
    check_map_size(rows, columns)
    sides = np.full((4, rows, columns), -1, np.int8)
    sides[:, positions[:, 0], positions[:, 1]] = table[:, 2:].T
    if len(table) != rows * columns or sides.min() < 0:
        raise MazeError(
            f"the table must list each of its {rows}x{columns} cells once, got {len(table):,} rows"
        )
    return _build_consistent_tiles(list(sides > 0))


def _build_consistent_tiles(sides: list[Mask]) -> Tiles:
    """Build tiles from `sides`, trying both axis orders and both directions of y.

    Raise MazeError if no orientation is consistent.
    """
    for y_step in (1, -1):
        for oriented_sides in (sides, [side.T for side in sides]):
            tiles = _build_bordered_tiles(*(side[::y_step] for side in oriented_sides))
            if tiles is not None:
                return tiles
    raise MazeError("neighbouring cells disagree on the wall between them")
