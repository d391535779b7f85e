"""Represent each tile as one character, whether the file has a letter, 255, 1.0 or true."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask, Tile, check_map_size

CharacterGrid = NDArray[np.uint8] | NDArray[np.uint32]

NON_TILE = "\0"  # sentinel for a cell that is not a tile
INFINITY = "∞"
MUD_DIGITS = "23456789"
NUMBER = re.compile(r"[+-]?(?:inf(?:inity)?|(?!0\d)\d+(?:[.,]\d*)?(?:e[+-]?\d+)?)")
# Multi-digit numbers are mapped to the Unicode Private Use Area.
MIN_NUMBER, MAX_NUMBER, PRIVATE_ZERO = -1, 6000, 0xE001
NUMERIC = re.compile(
    f"[0-9{INFINITY}{chr(PRIVATE_ZERO + MIN_NUMBER)}-{chr(PRIVATE_ZERO + MAX_NUMBER)}]+"
)


@lru_cache(256)
def encode_symbol(cell: str) -> str:
    """Return the one-character symbol for the text `cell`, or `NON_TILE` if it is not a tile."""
    cell = cell.strip()
    if len(cell) <= 1:
        return cell or " "
    text = {"true": "1", "false": "0"}.get(cell.lower(), cell.lower())
    if len(text) > 40 or not NUMBER.fullmatch(text):
        return NON_TILE
    value = float(text.replace(",", "."))
    if value == np.inf:
        return INFINITY
    if not (MIN_NUMBER <= value <= MAX_NUMBER and value.is_integer()):
        return NON_TILE
    return str(int(value)) if 0 <= value <= 9 else chr(PRIVATE_ZERO + int(value))


def decode_symbol(symbol: str) -> str:
    """Return the original cell text of `symbol`. This is the inverse of `encode_symbol`."""
    is_private = MIN_NUMBER <= (number := ord(symbol) - PRIVATE_ZERO) <= MAX_NUMBER
    return str(number) if is_private else symbol.replace(INFINITY, "inf")


def format_floor_assumption(symbols: Sequence[str]) -> str:
    """Format the assumption that the unrecognised `symbols` are floor."""
    verb = "is" if len(symbols) == 1 else "are"
    return f"that {' '.join(map(decode_symbol, symbols[:8]))} {verb} floor"


def build_character_grid(rows: Sequence[str]) -> CharacterGrid:
    """Return `rows` as an array of code points. Short rows are padded with spaces."""
    width = max(map(len, rows), default=0)
    check_map_size(len(rows), width)
    encoding, dtype = (
        ("ascii", np.uint8) if all(map(str.isascii, rows)) else ("utf-32-le", np.uint32)
    )
    grid = np.empty((len(rows), width), dtype)
    for index, row in enumerate(rows):  # one call for all rows would hold the GIL for a frame
        grid[index] = np.frombuffer(row.ljust(width).encode(encoding), dtype)
    return grid


def count_symbols(grid: CharacterGrid) -> dict[str, int]:
    """Return the count of each character in `grid`, most frequent first."""
    size = int(grid.max()) + 1
    counts = np.zeros(size, np.int64)
    for top in range(0, len(grid), 64):  # in chunks, because bincount casts its input to int64
        counts += np.bincount(grid[top : top + 64].ravel(), minlength=size)
    codes = sorted(np.flatnonzero(counts), key=lambda code: -counts[code])
    return {chr(code): int(counts[code]) for code in codes}


def mask_symbols(grid: CharacterGrid, symbols: str) -> Mask:
    """Return a mask of the elements of `grid` that are in `symbols`."""
    found = np.zeros(grid.shape, bool)
    for character in symbols:
        found |= grid == ord(character)
    return found


def list_masked_tiles(mask: Mask, limit: int) -> list[Tile]:
    """Return the first `limit` True positions of `mask`, in row-major order."""
    return [divmod(int(index), mask.shape[1]) for index in np.flatnonzero(mask)[:limit]]
