"""Parse and serialise the grid of a `.maze` file, which has one character per tile."""

from typing import Any

import numpy as np

from mazegame.core.tile_map import FLOOR, MAX_COST, MAX_GOALS, Maze, MazeError, Tiles
from mazegame.formats.candidate import ParseCandidate
from mazegame.formats.characters import CharacterGrid, list_masked_tiles, mask_symbols

SYMBOLS = b"#.23456789"  # by cost
ALPHABET = SYMBOLS.decode() + "STst"
_COST_TABLE = bytes(SYMBOLS.find(code) if code in SYMBOLS else FLOOR for code in range(256))
_SYMBOL_TABLE = SYMBOLS.ljust(256, b"?")
CHUNK_ROW_COUNT = 64


def has_invalid_characters(text: str) -> bool:
    """Return True if `text` contains a character other than a newline that is not in `ALPHABET`."""
    return bool(text.encode().translate(None, ALPHABET.encode() + b"\n"))


def _translate_rows(source: Tiles, table: bytes, target: Tiles) -> None:
    """Map `source` into `target` by `table`, in chunks so that a thread releases the GIL."""
    for top in range(0, len(source), CHUNK_ROW_COUNT):
        chunk = source[top : top + CHUNK_ROW_COUNT]
        translated = np.frombuffer(chunk.tobytes().translate(table), np.uint8)
        target[top : top + CHUNK_ROW_COUNT] = translated.reshape(chunk.shape)


def decode_costs(grid: CharacterGrid) -> Tiles:
    costs = np.empty(grid.shape, np.uint8)
    _translate_rows(grid.astype(np.uint8, copy=False), _COST_TABLE, costs)
    return costs


def build_candidate(grid: CharacterGrid) -> ParseCandidate:
    starts, goals = (
        list_masked_tiles(mask_symbols(grid, "Ss"), 2),
        list_masked_tiles(mask_symbols(grid, "Tt"), MAX_GOALS + 1),
    )
    return ParseCandidate(decode_costs(grid), starts, goals)


def parse_grid_rows(lines: list[str], first_line_number: int) -> list[str]:
    """Return the nonblank `lines`, stripped.

    Raise MazeError for an invalid or ragged row. Error messages number the lines from
    `first_line_number`.
    """
    rows: list[str] = []
    for line_number, line in enumerate(lines, first_line_number):
        row = line.strip()
        if has_invalid_characters(row):
            column, invalid_character = next(
                (index, c) for index, c in enumerate(row, 1) if c not in ALPHABET
            )
            raise MazeError(
                f"line {line_number}, column {column}: "
                f"{invalid_character!r} is not a tile (use # . 2-9 S T)"
            )
        if row and rows and len(row) != len(rows[0]):
            raise MazeError(
                f"line {line_number}: {len(row)} tiles, but the rows above have {len(rows[0])}"
            )
        if row:
            rows.append(row)
    if not rows:
        raise MazeError("there is no grid below the header")
    return rows


def apply_endpoint_costs(candidate: ParseCandidate, entries: list[Any]) -> None:
    """Apply the [row, column, cost] `entries` to the endpoints of `candidate`.

    S and T hide the cost of their tiles, so the header lists the costs other than 1.
    """
    for entry in entries:
        match entry:
            case [int(row), int(column), int(cost)] if FLOOR <= cost <= MAX_COST:
                if (row, column) in candidate.starts + candidate.goals:
                    candidate.tiles[row, column] = cost
            case _:
                raise MazeError(
                    "mud_under_ends must be a list of [row, column, cost from 1 to 9], "
                    f"got {entry!r:.40}"
                )


def encode_grid(maze: Maze) -> Tiles:
    """Return the characters of `maze` as a byte array, with a newline at the end of each row."""
    text = np.full((maze.row_count, maze.column_count + 1), ord("\n"), np.uint8)
    _translate_rows(maze.tiles, _SYMBOL_TABLE, text[:, :-1])
    for goal in maze.goals:
        text[goal] = ord("T")
    text[maze.start] = ord("S")
    return text


def format_block(tiles: Tiles) -> str:
    """Return `tiles` as lines of text, without a start or goals."""
    return "".join(row.tobytes().translate(_SYMBOL_TABLE).decode() + "\n" for row in tiles)


def parse_block(text: str) -> Tiles | None:
    """Return the tiles in `text`, reading S and T as floor, or None if it is not a bare grid."""
    try:
        rows = parse_grid_rows(text.splitlines(), 1)
    except (MazeError, UnicodeError):
        return None
    return decode_costs(np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1))


def list_endpoint_costs(maze: Maze) -> list[list[int]]:
    """Return [row, column, cost] for each endpoint of `maze` whose cost exceeds 1."""
    return [
        [*endpoint, int(maze.tiles[endpoint])]
        for endpoint in maze.endpoints
        if maze.tiles[endpoint] > FLOOR
    ]
