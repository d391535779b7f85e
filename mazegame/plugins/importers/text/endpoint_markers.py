"""Detect the start and the goals in text, from markers in the grid or coordinates around it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mazegame.core.tile_map import MAX_GOALS, MazeError, Tile, format_tile
from mazegame.formats.candidate import OptionKind, ParseCandidate
from mazegame.formats.characters import (
    CharacterGrid,
    decode_symbol,
    list_masked_tiles,
    mask_symbols,
)

# Each pair is (start markers, matching goal markers).
MARKER_PAIRS = (("Ss", "TtEeGgFf"), ("Aa", "Bb"), ("→←↑↓><^v", "@"), ("Pp", "."), ("Pp", "TtEeGg"))
MARKERS = "".join(start + goals for start, goals in MARKER_PAIRS).replace(".", "")
DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+(?:.\d\d:[\d:]+)?")
START_KEYWORDS = "start|begin|entrance|entry|enter|source|src"
GOAL_KEYWORDS = "goal|end|exit|leave|finish|target|dest"
ENDPOINT_DECLARATION = re.compile(
    rf"(?<![a-z])(?:({START_KEYWORDS})|{GOAL_KEYWORDS})[a-z_ ]{{0,12}}?[\s\"':=(\[{{]+"
    r"(?:(row|r|col|column|c|x|y)[\s\"':=]+)?(\d{1,4})[\s,;\"']+(?:[a-z]{1,6}[\s\"':=]+)?(\d{1,4})"
    r"(?![\d.]\d|\s*,\s*\d)",
    re.IGNORECASE,
)
DECLARED_ENDPOINT_SCORE = 4


def has_marker_pair(symbols: str | dict[str, int]) -> bool:
    """Return True if `symbols` contains both a start marker and a matching goal marker."""
    distinctive_pairs = (pair for pair in MARKER_PAIRS if "." not in pair)
    return any(
        all(any(c in symbols for c in markers) for markers in pair) for pair in distinctive_pairs
    )


def _find_possible_markers(floors: dict[str, int], wall: str) -> set[str]:
    """Return the symbols in `floors` that may be markers.

    A letter that covers most of the floor is floor, even if it is a marker letter.
    """
    dominant_symbol = next(iter(floors), " ")
    markers = {c for c in floors if c != dominant_symbol or not c.isalpha() or floors[c] <= 4}
    if not ("%" in wall or " " in floors or floors.get(".") == 1):
        markers.discard(".")  # the dots are floor, not Pacman food
    if ("%" in wall or "." in markers) and markers & set("Pp") and not markers & set("Ss"):
        markers -= set("Gg")  # Pacman ghosts
    return markers


def detect_markers(
    candidate: ParseCandidate, grid: CharacterGrid, floors: dict[str, int], wall: str
) -> None:
    """Set the endpoints of `candidate` from the markers in `grid`, or record an ambiguity.

    `floors` maps each non-wall character to its count, most frequent first.
    """
    possible = _find_possible_markers(floors, wall)
    pairs = [
        ["".join(sorted(possible & set(markers))) for markers in pair] for pair in MARKER_PAIRS
    ]
    complete_pairs = [pair for pair in pairs if all(pair)]
    alternatives = [
        pair for pair in complete_pairs[1:] if pair[0] not in "Pp" or complete_pairs[0][1] == "."
    ]
    starts, goals = (complete_pairs or pairs)[0]
    if alternatives:
        message = (
            f"both {starts}/{goals} and {'/'.join(alternatives[0])} may mark the start and the goal"
        )
        candidate.add_ambiguity(
            message,
            OptionKind.ENDPOINTS,
            *list_masked_tiles(mask_symbols(grid, starts + alternatives[0][0]), 9),
        )
        return
    if len(set(goals.upper())) > 1:
        message = f"any of {', '.join(goals)} may mark the goal"
        candidate.add_ambiguity(
            message, OptionKind.ENDPOINTS, *list_masked_tiles(mask_symbols(grid, goals), 9)
        )
        goals = ""
    elif not complete_pairs:
        _report_rare_symbols(candidate, grid, floors, starts)
    candidate.starts = list_masked_tiles(mask_symbols(grid, starts), 2)
    candidate.goals = list_masked_tiles(mask_symbols(grid, goals), MAX_GOALS + 1)


def _report_rare_symbols(
    candidate: ParseCandidate, grid: CharacterGrid, floors: dict[str, int], known: str
) -> None:
    """Record an ambiguity if a rare symbol that is not in `known` may be an endpoint marker."""
    dominant_symbol = next(iter(floors), " ")
    rare_symbols = [
        c for c in floors if floors[c] <= max(4, grid.size // 200) and c not in known + " "
    ]
    if rare_symbols := [
        c for c in rare_symbols if c != dominant_symbol or (c not in ".-_01" and floors[c] <= 2)
    ]:
        position = format_tile(list_masked_tiles(mask_symbols(grid, rare_symbols[0]), 1)[0])
        message = f"{decode_symbol(rare_symbols[0])!r} at {position} may mark the start or the goal"
        candidate.add_ambiguity(
            message,
            OptionKind.ENDPOINTS,
            *list_masked_tiles(mask_symbols(grid, "".join(rare_symbols)), 9),
        )


class DeclaredEndpoints(NamedTuple):
    """Endpoints that are declared by coordinates, as in `start = (2, 0)`."""

    starts: list[Tile]
    goals: list[Tile]
    is_labelled: bool  # as row and column, or as x and y


def parse_declared_endpoints(lines: Sequence[str]) -> DeclaredEndpoints:
    """Parse the endpoint coordinates that are declared in `lines`."""
    starts: list[Tile] = []
    goals: list[Tile] = []
    is_labelled = False
    for is_start, label, first, second in ENDPOINT_DECLARATION.findall("\n".join(lines)):
        tile = int(first), int(second)
        is_labelled |= bool(label)
        endpoints = starts if is_start else goals
        endpoints.append(tile[::-1] if label.lower()[:1] in ("c", "x") else tile)
    return DeclaredEndpoints(list(dict.fromkeys(starts)), list(dict.fromkeys(goals)), is_labelled)


def apply_declared_endpoints(candidate: ParseCandidate, declared: DeclaredEndpoints) -> None:
    """Apply unmarked endpoints in the coordinate order that puts them on floor.

    If both orders do, with different tiles, record an ambiguity instead.
    """
    pairs = (candidate.starts, declared.starts), (candidate.goals, declared.goals)
    starts, goals = ([] if marked else declared_tiles for marked, declared_tiles in pairs)
    if not ((starts or goals) and all(map(any, pairs))):
        return
    tiles = starts + goals
    orders = _list_valid_coordinate_orders(candidate, tiles, declared.is_labelled)
    if not orders:
        return
    order, endpoints = next(iter(orders.items()))
    candidate.score += (
        DECLARED_ENDPOINT_SCORE if order == "row,column" else DECLARED_ENDPOINT_SCORE - 1
    )
    if len(orders) > 1:
        ambiguous = next(tile for tile in tiles if tile not in orders["x,y"])
        candidate.add_ambiguity(
            f"{format_tile(ambiguous)} may be row,column or x,y", OptionKind.ENDPOINTS, *tiles
        )
        return
    candidate.starts += endpoints[: len(starts)]
    candidate.goals += endpoints[len(starts) :]
    if not declared.is_labelled and any(row != column for row, column in tiles):
        candidate.assumptions.append(f"that the start and the goal are given as {order}")


def _list_valid_coordinate_orders(
    candidate: ParseCandidate, pairs: list[Tile], is_labelled: bool
) -> dict[str, list[Tile]]:
    """Map each distinct coordinate order that puts all `pairs` on floor to its tiles."""
    orders = {"row,column": pairs}
    transposed = [(column, row) for row, column in pairs]
    if not is_labelled and set(transposed) != set(pairs):
        orders["x,y"] = transposed
    return {order: tiles for order, tiles in orders.items() if all(map(candidate.is_open, tiles))}


def check_surrounding_numbers(candidate: ParseCandidate, other_lines: Sequence[str]) -> None:
    """Check the numbers in `other_lines`, which may give the size or the endpoints.

    Record an ambiguity on `candidate` for possible endpoints, and raise MazeError for a wrong size.
    """
    rows, columns = candidate.tiles.shape
    marked = [
        list(coordinates)
        for tile in candidate.starts + candidate.goals
        for coordinates in (tile, tile[::-1])
    ]
    has_size_line = False
    for full_line in other_lines:
        keyword_match = re.search(
            f"{START_KEYWORDS}|{GOAL_KEYWORDS}", full_line[:20_000], re.IGNORECASE
        )
        offset = max(0, keyword_match.start() - 100) if keyword_match else 0
        line = full_line[offset : offset + 200].strip()
        numbers = _extract_numbers(line)
        if len(numbers) >= 2 and not (has_size_line or keyword_match or numbers in marked):
            has_size_line = _is_size_line(line, numbers[:2], candidate)
            numbers = numbers[2:] if has_size_line else numbers
        if len([n for n in numbers if n <= max(rows, columns)]) >= 2 and not candidate.starts:
            candidate.add_ambiguity(
                f"the line {line[:40]!r} may give the start or the goal", OptionKind.ENDPOINTS
            )
            return


def _extract_numbers(line: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d+", DATE.sub("", line))]
    is_legend = sorted(numbers) == [0, 1] and re.search("(?i)wall|obstacle|block", line)
    return [] if is_legend else numbers


def _is_size_line(line: str, numbers: list[int], candidate: ParseCandidate) -> bool:
    """Return True if `numbers` match the size of `candidate`, in tiles or cells, in either order.

    A bare pair may count trailing spaces that were stripped. Raise MazeError if `line` is a size
    line that does not match.
    """
    rows, columns = candidate.tiles.shape
    is_bare = re.fullmatch(r"\d+[\s,;x×]+\d+[\s,;]*", line) is not None
    for height, width in (numbers, numbers[::-1]):
        if (height, width) in ((rows, columns), (rows // 2, columns // 2)):
            return True
        if is_bare and height == rows and columns < width <= 2 * columns:
            return True
    if is_bare and (candidate.starts or max(numbers) > max(rows, columns)):
        raise MazeError(f"the size line says {line!r}, but the grid is {rows}x{columns}")
    return False
