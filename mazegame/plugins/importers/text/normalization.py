"""Normalise text rows to a rectangular grid by removing margins, spacing and row numbers."""

import re
from itertools import zip_longest

import numpy as np

from mazegame.core.tile_map import MAX_COST, MazeError
from mazegame.formats import native_grid
from mazegame.formats.characters import (
    NUMERIC,
    CharacterGrid,
    build_character_grid,
    count_symbols,
    encode_symbol,
)
from mazegame.plugins.importers.text.endpoint_markers import MARKERS
from mazegame.plugins.importers.text.row_detection import RowBlock, dedent_rows, has_border

MIN_SPACED_SYMBOLS = 8  # with fewer symbols, all may be in even columns by chance
BLANK = ord(" ")


def normalise_block(block: RowBlock, is_cropped: bool) -> CharacterGrid:
    """Return the rows of `block` as a character grid, and record any assumptions on `block`."""
    rows = _remove_double_spacing(block)
    rows = (
        _normalise_table(rows, block)
        if block.is_delimited
        else _normalise_drawing(rows, block, is_cropped)
    )
    if any("\t" in row for row in rows):
        raise MazeError("a tab inside the maze has an ambiguous width: replace it with spaces")
    if not "".join(rows).strip():
        raise MazeError("no maze found: the rows are empty")
    rows = _remove_blank_lines(rows, block)
    if len(set(map(len, rows))) > 1 and " " not in "".join(rows):
        block.assumptions.append("that short rows end in floor")
        block.is_ragged = not block.is_delimited
    return (
        build_character_grid(rows)
        if block.is_delimited
        else _collapse_double_width(build_character_grid(rows), block)
    )


def _remove_double_spacing(block: RowBlock) -> list[str]:
    rows = [row for row in block.rows if row or not block.is_delimited]
    is_double = len(rows) > 2 and len(rows) % 2 and not any(row.strip() for row in rows[1::2])
    return rows[::2] if is_double else block.rows


def _normalise_drawing(rows: list[str], block: RowBlock, is_cropped: bool) -> list[str]:
    """Strip the margin, row numbers and spacing from undelimited `rows`.

    If spaces are floor and there is no border, the surrounding spaces may be floor and are kept.
    """
    nonblank_indices = [index for index, row in enumerate(rows) if row.strip()]
    trimmed = dedent_rows(rows[nonblank_indices[0] : nonblank_indices[-1] + 1])
    normalised = remove_tile_spacing(_strip_row_numbers(trimmed))
    unstripped_rows = block.unstripped_rows
    if (
        normalised is not trimmed
        or has_border(build_character_grid(normalised))
        or "\t" in "".join(unstripped_rows)
    ):
        return normalised
    if not unstripped_rows:
        return rows if is_cropped else normalised
    left_margin = min(len(row) - len(row.lstrip()) for row in unstripped_rows)
    right_margin = min(len(row) - len(row.rstrip()) for row in unstripped_rows)
    header_numbers = re.findall(r"\d+", " ".join(block.other_lines[:3]))
    if is_cropped or left_margin <= right_margin or str(len(unstripped_rows[0])) in header_numbers:
        return unstripped_rows
    block.indent = left_margin
    block.assumptions.append("that the leading spaces are an indent")
    return [row[left_margin:] for row in unstripped_rows]


def _normalise_table(rows: list[str], block: RowBlock) -> list[str]:
    """Strip row labels and empty outer cells from delimited `rows`.

    Empty outer cells are kept if they are the floor of a maze without a border.
    """
    unlabelled = _strip_label_column(rows)
    if unlabelled is not rows and len(rows) <= MAX_COST and NUMERIC.search("".join(unlabelled)):
        block.assumptions.append("that the first column only numbers the rows")
    rows = _remove_empty_columns(unlabelled)
    nonblank_indices = [index for index, row in enumerate(rows) if row.strip()]
    inner = rows[nonblank_indices[0] : nonblank_indices[-1] + 1] if nonblank_indices else []
    if not inner:
        return rows
    cropped = [dedented or row[:1] for dedented, row in zip(dedent_rows(inner), inner, strict=True)]
    nonempty_rows = [row for row in cropped if row.strip()]
    is_full = len(set(map(len, nonempty_rows))) == 1 and " " not in "".join(nonempty_rows)
    return cropped if is_full or has_border(build_character_grid(cropped)) else rows


def _strip_label_column(rows: list[str]) -> list[str]:
    nonempty_rows = [row for row in rows if row]
    for first_label in (0, 1) if len(nonempty_rows) > 2 else ():
        labels = [
            encode_symbol(str(number))
            for number in range(first_label, first_label + len(nonempty_rows))
        ]
        is_descending = all(map(str.startswith, nonempty_rows, labels[::-1]))
        is_ascending = all(map(str.startswith, nonempty_rows, labels))
        if is_ascending or (
            is_descending and not any(NUMERIC.search(row, 1) for row in nonempty_rows)
        ):
            return [row[1:] for row in rows]
    return rows


def _remove_empty_columns(rows: list[str]) -> list[str]:
    """Remove the empty columns from `rows` if they form a numeric matrix."""
    nonempty_rows = [row for row in rows if row]
    if not nonempty_rows or " " not in nonempty_rows[0].strip():
        return rows
    columns = ["".join(column) for column in zip_longest(*nonempty_rows, fillvalue=" ")]
    columns = [column for column in columns if column.strip()]
    if NUMERIC.fullmatch("".join(columns)):
        return list(map("".join, zip(*columns, strict=True)))
    return rows


def remove_tile_spacing(rows: list[str]) -> list[str]:
    """Remove the one or two spaces after each tile, if every tile in `rows` has them."""
    for pitch, is_large_enough in ((2, max(map(len, rows)) > 2), (3, len(rows) > 2)):
        tiles = [row[::pitch] for row in rows]
        symbols = "".join(tiles).replace(" ", "")
        is_coincidence = len(symbols) < min(MIN_SPACED_SYMBOLS, len(rows) * max(map(len, tiles)))
        if is_large_enough and not is_coincidence and symbols == "".join(rows).replace(" ", ""):
            return tiles
    return rows


def _strip_row_numbers(rows: list[str]) -> list[str]:
    """Strip row numbers from `rows`.

    In a numeric matrix, only ascending numbers on the left can be distinguished from tiles.
    """
    for first_label in (0, 1) if len(rows) > 2 else ():
        labels = [str(number) for number in range(first_label, first_label + len(rows))]
        if all(map(str.startswith, map(str.lstrip, rows), labels)):
            return dedent_rows(list(map(_strip_row_label, rows, labels)))
        for order in (labels, labels[::-1]):
            rest = rows
            if all(map(str.startswith, map(str.lstrip, rest), order)):
                rest = list(map(_strip_row_label, rest, order))
            if all(row.endswith(" " + label) for row, label in zip(rest, order, strict=True)):
                rest = list(map(str.removesuffix, rest, order))
            if rest is not rows and re.fullmatch(r"\D+", "".join(rest).strip()):
                return dedent_rows(rest)
    return rows


def _strip_row_label(row: str, label: str) -> str:
    rest = re.sub(r"^[:.)] ", "  ", row.lstrip().removeprefix(label))
    return rest.rjust(len(row))


def _remove_blank_lines(rows: list[str], block: RowBlock) -> list[str]:
    """Remove the blank lines from `rows`, unless spaces are the floor symbol."""
    nonblank_rows = [row for row in rows if row.strip()]
    if len(nonblank_rows) == len(rows):
        return rows
    symbols = set("".join(nonblank_rows))
    kept = nonblank_rows
    if " " in symbols or len(set(map(len, nonblank_rows))) > 1 or len(symbols - set(MARKERS)) < 2:
        kept = [row for row in rows if row or not block.is_delimited]
    if len(kept) < len(rows):
        block.assumptions.append("that a blank line is not a row")
    return kept


def _collapse_double_width(grid: CharacterGrid, block: RowBlock) -> CharacterGrid:
    """Return `grid` with one character per tile if it clearly has two, and otherwise unchanged."""
    symbols = "".join(count_symbols(grid[:200]))
    wall = symbols.strip(" .")[:1]
    if (
        grid.shape[1] < 6
        or not wall
        or not symbols.strip(native_grid.ALPHABET)
        or symbols.isdigit()
    ):
        return grid
    padded = np.pad(grid.astype(np.uint32), ((0, 0), (0, grid.shape[1] % 2)), constant_values=BLANK)
    left = padded[:, ::2]
    right = padded[:, 1::2]
    if wall in "[]":
        wall = "#"
        left[left == ord("[")] = right[right == ord("]")] = ord(wall)
    is_wall = left == ord(wall)
    if (is_wall != (right == ord(wall))).any() or (is_wall[:, 1:] != is_wall[:, :-1]).sum() < 4:
        return grid
    if len(grid) % 2 == 0 and (is_wall[::2] == is_wall[1::2]).all():
        return grid  # the rows are doubled too, so the corridors are two tiles wide
    block.assumptions.append("that each tile is two characters wide")
    return np.where((left == BLANK) | (left == ord(".")) & (right != BLANK), right, left)
