"""Parse tables whose cells are delimited by commas, semicolons, tabs or spaces."""

import csv
import re
from collections import Counter
from itertools import filterfalse

from mazegame.core.tile_map import MazeError
from mazegame.formats.characters import NON_TILE, NUMERIC, encode_symbol

SEPARATORS = ",;\t "
LETTERS = re.compile(r"[^\W\d_]{3,}")
ENDPOINT_LINE = re.compile(r" *(?:start|goal|end|exit)\W+\d+\W+\d+\W*$", re.IGNORECASE)
MARKDOWN_RULE = re.compile(r" *\|(?: *:?-{3,}:? *\|){2,}")
BRACKETED = re.compile(r"\s*\[+([^\[\]]++)\]+,?")
ARROW = r"(?:<?[-=]+>|<[-=]+|[→←])"
LABEL = re.compile(rf"^ *[A-Za-z]{{2,}} *{ARROW} | {ARROW} *[A-Za-z]{{2}}[A-Za-z ]*$")
SAMPLE_SIZE = 40_000  # characters; sufficient to detect the layout


def sample_lines(lines: list[str]) -> list[str]:
    """Return evenly spaced nonblank `lines` that total about `SAMPLE_SIZE` characters at most."""
    nonblank_lines = [line for line in lines if line.strip()]
    return nonblank_lines[:: 1 + sum(map(len, nonblank_lines)) // SAMPLE_SIZE]


def has_prose(line: str, tiles: str = "") -> bool:
    """Return True if `line` has a run of 3 or more distinct letters that are not in `tiles`."""
    return any(len(set(word) - set(tiles)) >= 3 for word in LETTERS.findall(line[:400]))


def strip_decorations(lines: list[str]) -> list[str]:
    """Strip brackets, arrow labels and Markdown table syntax from `lines`."""
    if len([line for line in lines if "|" in line and MARKDOWN_RULE.fullmatch(line)]) == 1:
        return [
            "" if MARKDOWN_RULE.fullmatch(line) else _convert_markdown_row(line) for line in lines
        ]
    bracketed = [BRACKETED.fullmatch(line) for line in lines]
    if len(list(filter(None, bracketed))) > 1:
        return [match[1] if match else line for match, line in zip(bracketed, lines, strict=True)]
    return [_strip_arrow_label(line) for line in lines]


def _strip_arrow_label(line: str) -> str:
    if len(line) > 400 or not ("-" in line or "=" in line or not line.isascii()):
        return line
    return LABEL.sub(lambda label: " " * len(label[0]), line).rstrip()


def _convert_markdown_row(line: str) -> str:
    first, *row = line.split("|")
    return ",".join(map(str.strip, row[:-1])) if row and not first.strip() else line


def split_cells(line: str, separator: str) -> list[str]:
    if separator == " " or '"' not in line:
        return line.split(separator.strip(" ") or None)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def encode_row(line: str, separator: str) -> str:
    """Split `line` at `separator` and return one symbol per cell."""
    for delimiter in (separator, separator + " "):  # fast path for machine-generated rows
        tiles = line[:: len(delimiter) + 1]
        if (
            line.count(delimiter) == len(tiles) - 1
            and delimiter.join(tiles) == line
            and separator not in tiles
        ):
            return tiles
    return "".join(map(encode_symbol, split_cells(line, separator))) if line else ""


def detect_separator(lines: list[str]) -> str | None:
    """Return the cell separator of `lines`, or None if they are not delimited."""
    sampled_lines = sample_lines(lines)
    return next(
        (separator for separator in SEPARATORS if _is_tile_separator(separator, sampled_lines)),
        None,
    )


def _is_tile_separator(separator: str, lines: list[str]) -> bool:
    """Return True if splitting `lines` at `separator` turns most of the text into tiles."""
    rows = {index: encode_row(line, separator) for index, line in enumerate(lines)}
    rows = {index: row for index, row in rows.items() if len(row) > 1 and _is_mostly_tiles(row)}
    if separator == " ":
        rows = _filter_numeric_rows(rows, lines)
    tiles = "".join(rows.values()).replace(" ", "").replace(NON_TILE, "")
    others = [line.strip(separator + " ") for index, line in enumerate(lines) if index not in rows]
    grid_lines = [line for line in others if len(set(line)) > 1 or line[:1] in tiles]
    undelimited_count = len("".join(filterfalse(has_prose, grid_lines)))
    # Size lines are long relative to a small numeric matrix, so their weight is halved.
    is_matrix = len(rows) > 1 and all(map(NUMERIC.search, rows.values()))
    return len(tiles) > (undelimited_count / 2 if is_matrix else undelimited_count)


def _is_mostly_tiles(row: str) -> bool:
    return row.count(NON_TILE) <= (len(row) - row.count(" ")) / 2 and NON_TILE * 3 not in row


def _filter_numeric_rows(rows: dict[int, str], lines: list[str]) -> dict[int, str]:
    """Return the numeric `rows` of the most common width.

    A space may be a floor tile, so it counts as a separator only in such rows.
    """
    rows = {
        index: row
        for index, row in rows.items()
        if 2 * len("".join(NUMERIC.findall(row))) > len(row)
    }
    widths = Counter(len(row) for row in rows.values() for _ in row)
    rows = {index: row for index, row in rows.items() if len(row) == widths.most_common(1)[0][0]}
    longest = max((len(lines[index].strip()) for index in rows), default=0)
    is_border_row = (line.isdigit() and len(line) >= longest for line in map(str.strip, lines))
    return {} if any(is_border_row) else rows


def parse_table(lines: list[str], separator: str) -> tuple[list[str], list[str]]:
    """Return `lines` with one symbol per cell, and the assumptions made.

    A line of prose becomes a single `NON_TILE`.
    """
    rows = [
        NON_TILE if ENDPOINT_LINE.match(line) else encode_row(line, separator) for line in lines
    ]
    rows = [row if NON_TILE not in row or _is_maze_row(row) else NON_TILE for row in rows]
    assumptions = []
    while (column := _find_comment_column(rows)) is not None:
        rows = [row if row == NON_TILE else row[:column] + row[column + 1 :] for row in rows]
        assumptions = ["that a column of text is not part of the maze"]
    rows = [
        _classify_row(row, lines[index], index + 1, separator) for index, row in enumerate(rows)
    ]
    if all(NUMERIC.fullmatch(row.rstrip()) for row in sample_lines(rows) if row != NON_TILE):
        rows = [row.rstrip() or row for row in rows]  # some programs end rows with a separator
    return rows, assumptions


def _classify_row(row: str, line: str, line_number: int, separator: str) -> str:
    """Return `row`, or `NON_TILE` if it is prose.

    Raise MazeError for an invalid cell among tiles.
    """
    if NON_TILE not in row:
        return row
    if not _is_mostly_tiles(row) or row.count(NON_TILE) * 2 >= len(row.replace(" ", "")):
        return NON_TILE
    invalid_cell = next(
        cell for cell in split_cells(line, separator) if encode_symbol(cell) == NON_TILE
    )
    raise MazeError(
        f"line {line_number}: {invalid_cell.strip()[:20]!r} is not a tile: "
        "expected one character or a number"
    )


def _is_maze_row(row: str) -> bool:
    """Return True if `row` is a maze row, possibly with a comment, and not a title or a heading."""
    symbols = row.replace(" ", "")
    return symbols.count(NON_TILE) <= len(symbols) / 2 or (len(symbols) == 1 and row[0] != NON_TILE)


def _find_comment_column(rows: list[str]) -> int | None:
    """Return the index of an outermost column that is at least half text, or None."""
    rows = [row for row in rows if row != NON_TILE and row.strip()]
    if not any(NON_TILE in row for row in rows):
        return None
    first = min(len(row) - len(row.lstrip()) for row in rows)
    for column in (max(len(row.rstrip()) for row in rows) - 1, first):
        symbols = "".join(row[column : column + 1] for row in rows).replace(" ", "")
        if 2 * symbols.count(NON_TILE) >= len(symbols):
            return column
    return None
