"""Parse grids of characters or numbers into walls, endpoint markers and floor."""

import re
from collections.abc import Sequence
from contextlib import suppress
from shlex import quote

import numpy as np

from mazegame.core.tile_map import FLOOR, MAX_COST, MAX_SIDE, WALL, Maze, MazeError, Rules
from mazegame.formats import native_grid
from mazegame.formats.candidate import ImportOptions, OptionKind, ParseCandidate
from mazegame.formats.candidate_selection import MIN_SCORE_LEAD, CandidateSelection
from mazegame.formats.characters import (
    INFINITY,
    MUD_DIGITS,
    NUMERIC,
    CharacterGrid,
    count_symbols,
    decode_symbol,
    encode_symbol,
    format_floor_assumption,
    list_masked_tiles,
    mask_symbols,
)
from mazegame.formats.decoding import TOO_LARGE_MESSAGE, TextSource
from mazegame.formats.endpoints import fill_margin, find_border_gaps
from mazegame.plugins.importers.text import normalization
from mazegame.plugins.importers.text.endpoint_markers import (
    MARKERS,
    apply_declared_endpoints,
    check_surrounding_numbers,
    detect_markers,
    has_marker_pair,
    parse_declared_endpoints,
)
from mazegame.plugins.importers.text.row_detection import RowDetector
from mazegame.plugins.importers.text.wall_scoring import WALL_PRIORS, WallEvidence, score_candidates
from mazegame.search.algorithms.distances import compute_distances
from mazegame.util.jobs import run_to_completion

STROKES = "+-|_"
NO_WALLS_SCORE = 1  # the score that a sole candidate must exceed
ADJACENCY_MATRIX_MESSAGE = "this square table may be a maze or a graph's adjacency matrix"
LINE_ART = re.compile("[─-╿▀▄▌▐]")
FLOOR_LEGEND = re.compile(
    r"(\S)['\"]?(?: ?[=:] ?| (?:-|is|are|means|represents) )(?:an? |the )?"
    r"(?:open|floor|path|free|empty|passage|walkable)",
    re.IGNORECASE,
)


def parse_character_grid(source: TextSource) -> list[ParseCandidate]:
    """Find the grid in `source` and return a candidate for each possible wall symbol."""
    _check_text_size(source.lines)
    block = RowDetector(source).find_block()
    if not block:
        return []
    grid = normalization.normalise_block(block, is_cropped=bool(source.options.crop))
    candidates = parse_symbol_grid(grid, source.options, block.other_lines)
    for candidate in candidates:
        candidate.assumptions[:0] = block.assumptions
        if block.is_ragged and grid[0, 0] != ord(" "):
            _report_short_rows(candidate, grid)
        if block.indent:
            _report_ambiguous_indent(candidate)
    return candidates


def _check_text_size(lines: list[str]) -> None:
    """Raise MazeError if `lines` clearly exceed `MAX_SIDE`.

    The estimate is cheap, runs before any slow parsing, and allows for margins and prose.
    """
    longest = max(lines, key=len)
    cells = max(map(longest.count, ",;\t"))
    width = cells or max(len(longest.split()), len(longest.replace(" ", "")) // 4)
    if max(width, len([line for line in lines if len(line) > len(longest) // 2])) > MAX_SIDE + 200:
        raise MazeError(TOO_LARGE_MESSAGE)


def _report_short_rows(candidate: ParseCandidate, grid: CharacterGrid) -> None:
    """Record an ambiguity if padding a short row of `grid` would open a gap in the border."""
    is_floor = candidate.tiles > WALL
    padding = list_masked_tiles(grid == ord(" "), 200)  # empty if only half a wide tile is missing
    if padding and is_floor[grid != ord(" ")].sum() > 2 and find_border_gaps(is_floor):
        candidate.add_ambiguity(
            f"row {padding[0][0]} is short, so its missing tiles may be wall or floor",
            OptionKind.ENDPOINTS,
            *padding,
        )


def _report_ambiguous_indent(candidate: ParseCandidate) -> None:
    """Record an ambiguity if treating the indent as floor would change the distance to a goal."""
    with suppress(MazeError):
        maze = CandidateSelection([candidate], ImportOptions()).build_level().maze
        start, *goals = ((row, column + 1) for row, column in maze.endpoints)
        padded_maze = Maze(
            np.pad(maze.tiles, ((0, 0), (1, 0)), constant_values=FLOOR), start, tuple(goals)
        )
        distance_map, padded_distance_map = (
            run_to_completion(compute_distances(each, Rules())) for each in (maze, padded_maze)
        )
        if any(distance_map[goal] != padded_distance_map[:, 1:][goal] for goal in maze.goals):
            candidate.add_ambiguity(
                "the leading spaces may be floor, which adds a path", OptionKind.CROP
            )


def parse_symbol_grid(
    grid: CharacterGrid, options: ImportOptions, prose: Sequence[str] = ()
) -> list[ParseCandidate]:
    """Return a candidate for each possible wall symbol in `grid`.

    `prose` contains the other lines of the file.
    """
    counts = count_symbols(grid)
    if not _is_plausible_maze(grid, counts, options):
        return []
    walls = _find_conventional_walls(counts) or _list_wall_symbols(counts)
    if wall := options.wall:
        walls = [encode_symbol(wall) if encode_symbol(wall) in counts else wall]
    alternatives = [_evaluate_wall_symbol(grid, counts, wall, prose) for wall in walls]
    candidates = [each.candidate for each in alternatives]
    if not options.wall and (len(alternatives) > 1 or alternatives[0].prior < MIN_SCORE_LEAD):
        _score_wall_symbols(alternatives, counts, options)
    check_surrounding_numbers(max(candidates, key=lambda candidate: candidate.score), prose)
    has_endpoints = options.endpoints or parse_declared_endpoints(prose).starts
    if not has_endpoints and _is_adjacency_matrix(grid):
        for candidate in candidates:
            candidate.add_ambiguity(ADJACENCY_MATRIX_MESSAGE, OptionKind.FORMAT)
    return candidates


def _is_adjacency_matrix(grid: CharacterGrid) -> bool:
    """Return True if `grid` is a valid matrix of a graph with no loops."""
    size = grid.shape[1]
    if size < 2 or len(grid) != size:
        return False
    if set(map(chr, grid.diagonal().tolist())) not in ({"0"}, {" "}, {INFINITY}):
        return False
    counts = count_symbols(grid)
    return len(counts) > 1 and bool(NUMERIC.fullmatch("".join(counts).replace(" ", "")))


def _score_wall_symbols(
    alternatives: list[WallEvidence], counts: dict[str, int], options: ImportOptions
) -> None:
    candidates = [each.candidate for each in alternatives]
    score_candidates(alternatives, options)
    for each in alternatives:
        if each.prior < MIN_SCORE_LEAD or _has_other_wall_symbol(
            counts, encode_symbol(each.candidate.wall)
        ):
            each.candidate.assumptions.insert(0, f"that {each.candidate.wall} is the wall")
    if candidates[0].wall == STROKES:
        candidates[0].add_ambiguity("these thin walls are not evenly spaced", OptionKind.WALL)
    elif len(alternatives) == 1 and candidates[0].score - NO_WALLS_SCORE < MIN_SCORE_LEAD:
        message = f"{candidates[0].wall!r} may be the wall, or with '#' there may be none"
        candidates[0].add_ambiguity(message, OptionKind.WALL)


def _is_plausible_maze(grid: CharacterGrid, counts: dict[str, int], options: ImportOptions) -> bool:
    """Return True if `grid` is plausibly a maze, and not text that happens to contain # or x."""
    if options.wall or (options.start and options.goals) or set(counts) <= set("#.ST01"):
        return True
    non_space_counts = [count for symbol, count in counts.items() if symbol != " "]
    if (
        len(grid) >= 3
        and sum(non_space_counts[:3]) >= 0.75 * sum(non_space_counts)
        and non_space_counts[0] >= 0.1 * grid.size
    ):
        return True
    is_pacman = {"%", "P", "."} <= set(counts)
    return has_marker_pair(counts) or is_pacman or bool(NUMERIC.fullmatch("".join(counts)))


def _has_other_wall_symbol(counts: dict[str, int], wall: str) -> bool:
    return any(
        WALL_PRIORS.get(c, 0) >= MIN_SCORE_LEAD and c != wall and n > 2 for c, n in counts.items()
    )


def _find_frequent_symbols(counts: dict[str, int]) -> list[str]:
    """Return the non-mud symbols in `counts` that are too frequent to be markers or typos."""
    is_marked = has_marker_pair(counts)
    markers = "TtEeGgFf" if is_marked else ""
    if "." not in counts:
        markers += MARKERS
    frequent = [c for c in counts if c in "01" or counts[c] > (4 if c in markers else 1)]
    frequent_symbols = [c for c in frequent if c not in " ."]
    is_numeric = NUMERIC.match(next(iter(counts)))
    if is_numeric and (
        len(frequent_symbols) <= 2 or (set(frequent_symbols) <= set(MUD_DIGITS) and not is_marked)
    ):
        return frequent_symbols
    return [c for c in frequent_symbols if c not in MUD_DIGITS]


def _find_conventional_walls(counts: dict[str, int]) -> list[str]:
    """Return the wall symbol of a cost table or of uneven thin walls, or else []."""
    others = [c for c in counts if not NUMERIC.match(c) and c not in MARKERS + " "]
    if others in (["X"], ["x"]) and "0" not in counts and set(MUD_DIGITS) & set(counts):
        return others
    dash_count = counts.get("-", 0) + counts.get("_", 0)
    return [STROKES] if min(counts.get("|", 0), dash_count) > 4 and "#" not in counts else []


def _list_wall_symbols(counts: dict[str, int]) -> list[str]:
    """Return the possible wall symbols: the most frequent, and conventional ones however rare."""
    frequent_symbols = _find_frequent_symbols(counts)
    is_mostly_floor = not frequent_symbols or WALL_PRIORS.get(frequent_symbols[0], 0) < 0
    min_prior = MIN_SCORE_LEAD if is_mostly_floor else max(WALL_PRIORS.values())
    conventional = [c for c in counts if WALL_PRIORS.get(c, 0) >= min_prior]
    frequent_symbols = [
        c
        for c in frequent_symbols
        if c in [*conventional, "0", "1"] or 8 * counts[c] >= counts[frequent_symbols[0]]
    ]
    rare = (
        [c for c in counts if c == "@" or c not in " ." + MARKERS + MUD_DIGITS]
        if has_marker_pair(counts)
        else []
    )
    return list(dict.fromkeys(frequent_symbols[:3] + conventional)) or rare[:3] or ["#"]


def _evaluate_wall_symbol(
    grid: CharacterGrid, counts: dict[str, int], wall: str, prose: Sequence[str]
) -> WallEvidence:
    """Build the candidate in which `wall` is the wall symbol, and return the evidence for it."""
    blocked = wall + INFINITY if INFINITY in counts else wall
    floors = {symbol: count for symbol, count in counts.items() if symbol not in blocked}
    name = "".join(map(decode_symbol, wall))
    candidate = ParseCandidate(
        (~mask_symbols(grid, blocked)).astype(np.uint8), wall=name, symbols=grid
    )
    non_markers = dict.fromkeys(floors.keys() & {"0", "1"} if len(floors) > 1 else (), grid.size)
    detect_markers(candidate, grid, floors | non_markers, wall)
    markers = {chr(grid[tile]) for tile in candidate.starts + candidate.goals}
    floor_counts = {symbol: count for symbol, count in floors.items() if symbol not in markers}
    _assign_floor_costs(candidate, grid, floor_counts, is_marked=bool(markers))
    _report_suspect_floor_symbols(candidate, grid, floor_counts)
    _check_mud_costs(candidate, floor_counts)
    if any(wall in FLOOR_LEGEND.findall(line[:400]) for line in prose):
        candidate.add_ambiguity(f"the legend says that {name} is floor", OptionKind.WALL)
    has_margin = fill_margin(candidate, grid == ord(" "))
    apply_declared_endpoints(candidate, parse_declared_endpoints(prose))
    report_adjacent_mazes(candidate)
    return WallEvidence(candidate, has_margin)


def _assign_floor_costs(
    candidate: ParseCandidate, grid: CharacterGrid, floor_counts: dict[str, int], is_marked: bool
) -> None:
    """Set the mud costs in `candidate`, and record which unrecognised symbols became floor."""
    may_be_mud = len(floor_counts) > 1 or encode_symbol(candidate.wall) in WALL_PRIORS
    mud = [
        c
        for c in floor_counts
        if c in MUD_DIGITS and may_be_mud and (is_marked or floor_counts[c] > 1)
    ]
    for digit in mud:
        candidate.tiles[grid == ord(digit)] = int(digit)
    if mud and not {*floor_counts, candidate.wall} <= set(native_grid.ALPHABET + " "):
        candidate.assumptions.append("that digits from 2 to 9 are mud")
    # Without ".", the most frequent symbol is the expected floor.
    extra_floors = list(floor_counts) if "." in floor_counts else list(floor_counts)[1:]
    if unknown_symbols := [c for c in extra_floors if c not in [" ", ".", *mud]]:
        candidate.assumptions.append(format_floor_assumption(unknown_symbols))
    _report_possible_walls(candidate, grid, floor_counts, unknown_symbols)


def _report_possible_walls(
    candidate: ParseCandidate,
    grid: CharacterGrid,
    floor_counts: dict[str, int],
    extra_floors: list[str],
) -> None:
    """Record an ambiguity for each symbol that was read as floor but often means a wall."""
    if "0" in floor_counts and (
        "1" in floor_counts or (encode_symbol(candidate.wall) == INFINITY and extra_floors)
    ):
        numbers = "0 or 1" if "1" in floor_counts else "0"
        candidate.add_ambiguity(
            f"{numbers} may be the wall, and not only {candidate.wall}", OptionKind.WALL
        )
    possible_markers = {chr(grid[tile]) for tile in candidate.ambiguous_tiles}
    for symbol in extra_floors:
        if WALL_PRIORS.get(symbol, 0) > MIN_SCORE_LEAD and symbol not in possible_markers:
            option = f"--wall {quote(candidate.wall + symbol)}"
            hint = f" ({option})" if len(candidate.wall) == 1 else ""
            candidate.add_ambiguity(
                f"{symbol!r} may be floor, or a wall too{hint}", OptionKind.WALL
            )


def _report_suspect_floor_symbols(
    candidate: ParseCandidate, grid: CharacterGrid, floor_counts: dict[str, int]
) -> None:
    """Record an ambiguity for each floor symbol that looks like a frame or a separator.

    As floor, it would open a path that the maze does not have.
    """
    for symbol, count in floor_counts.items():
        message = ""
        if LINE_ART.match(symbol):
            message = f"{symbol!r} and {candidate.wall!r} both look like walls"
        elif len(floor_counts) > 1 and len(grid) > 1 and count % len(grid) == 0:
            found = grid == ord(symbol)
            if not symbol.isalnum() and symbol not in " ." and (found == found[0]).all():
                message = (
                    f"{symbol!r} is in the same column in every row, so it may not be a tile "
                    "(--crop removes a margin)"
                )
        if message:
            candidate.add_ambiguity(
                message, OptionKind.WALL, *list_masked_tiles(grid == ord(symbol), 200)
            )


def _check_mud_costs(candidate: ParseCandidate, floor_counts: dict[str, int]) -> None:
    """Mark `candidate` as invalid if a cost exceeds `MAX_COST`, which would otherwise load as 1."""
    names = [decode_symbol(symbol) for symbol in floor_counts if NUMERIC.match(symbol)]
    excessive_costs = [name for name in names if name.isdigit() and int(name) > MAX_COST]
    if excessive_costs and len(floor_counts) > 1 and "0" not in names:
        candidate.error_message = (
            f"a tile costs {excessive_costs[0]}, but costs must be from 1 to {MAX_COST}"
        )


def report_adjacent_mazes(candidate: ParseCandidate) -> None:
    """Record an ambiguity if several empty columns may separate two bordered mazes.

    A single empty column is often a straight path between two gaps.
    """
    floor = candidate.tiles > WALL
    empty = np.flatnonzero(floor.all(axis=0))
    parts = [floor[:, : empty[0]], floor[:, empty[-1] + 1 :]] if len(empty) > 1 else []
    is_marked = len(candidate.starts) == 1 and candidate.goals
    if parts and not is_marked and all(p.any() and find_border_gaps(p) is not None for p in parts):
        candidate.add_ambiguity(
            f"the strip after column {empty[0] - 1} may separate two mazes", OptionKind.CROP
        )
