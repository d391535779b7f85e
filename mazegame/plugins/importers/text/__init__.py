"""Dispatch text to the reader for its format, and split a file that contains several mazes."""

import re
from contextlib import suppress
from itertools import groupby

from mazegame.core.tile_map import WALL, MazeError
from mazegame.formats.candidate import ParseCandidate
from mazegame.formats.decoding import InputFile, TextSource, split_lines
from mazegame.formats.endpoints import find_border_gaps
from mazegame.plugins.importers.text import (
    ascii_walls,
    box_drawing,
    cell_walls,
    character_grid,
    nested_lists,
)
from mazegame.plugins.importers.text.delimited import has_prose

HORIZONTAL_RULE = re.compile(r"\s*([-=_~*])\1\1+")
SIZE_LINE = re.compile(r"\d+[ ,x]+\d+")
MAX_SECTIONS = 500


def parse_text(file: InputFile) -> list[ParseCandidate]:
    """Return the parse candidates for the decoded text of `file`, or [] if it is blank."""
    source = file.source
    if not source.text.strip():
        return []
    return (
        nested_lists.parse_nested_lists(source)
        or cell_walls.parse_wall_table(source)
        or _parse_whole_or_sections(source)
    )


def _parse_grid(source: TextSource) -> list[ParseCandidate]:
    """Return the candidates from the first grid reader that accepts `source`."""
    readers = (
        nested_lists.parse_quoted_rows,
        cell_walls.parse_hex_cells,
        box_drawing.parse_box_drawing,
        ascii_walls.parse_ascii_walls,
        character_grid.parse_character_grid,
    )
    return next(filter(None, (reader(source) for reader in readers)), [])


def _parse_whole_or_sections(source: TextSource) -> list[ParseCandidate]:
    """Return candidates for `source` as a single maze, as separate sections, or both."""
    parts = _parse_sections(source)
    if len(parts) < 2:
        return _parse_grid(source)
    whole: list[ParseCandidate] = []
    with suppress(MazeError):
        whole = _parse_grid(source)
    best_per_section = [candidates[0] for candidates in parts]
    if not whole or whole[0].tiles.size < 0.9 * sum(part.tiles.size for part in best_per_section):
        whole = []  # the parse of the whole text omits a section
    elif not source.options.pick and _is_single_maze(whole[0], best_per_section, source):
        return whole
    for candidate in whole:
        candidate.maze_label = "the whole file"
    return [candidate for candidates in (*parts, whole) for candidate in candidates]


def _is_single_maze(whole: ParseCandidate, parts: list[ParseCandidate], source: TextSource) -> bool:
    """Return True if the endpoints or borders show that `parts` form the single maze `whole`."""

    def has_border(candidate: ParseCandidate) -> bool:
        return find_border_gaps(candidate.tiles > WALL) is not None

    if (len(whole.starts) == 1 and whole.goals) or (source.options.start and source.options.goals):
        return True
    if all(part.starts for part in parts):
        return False
    has_blank_row = len(whole.tiles) > sum(len(part.tiles) for part in parts)
    is_blank_floor = whole.symbols is not None and (whole.symbols == ord(" ")).any()
    return not all(map(has_border, parts)) and (
        has_border(whole) or bool(has_blank_row and is_blank_floor)
    )


def _split_sections(source: TextSource) -> list[list[tuple[int, str]]]:
    """Return the numbered lines of each section of `source` that has at least two.

    Blank lines, horizontal rules, size lines and prose separate the sections.
    """
    lines = split_lines(source.text)
    content = "".join(line[:200] for line in lines if not HORIZONTAL_RULE.fullmatch(line))
    is_numeric = 3 * sum(map(content.count, "0123456789")) > len(content.replace(" ", ""))

    def is_separator_line(numbered_line: tuple[int, str]) -> bool:
        line = numbered_line[1]
        is_rule = HORIZONTAL_RULE.fullmatch(line) and line[-1] not in content
        is_size_line = SIZE_LINE.fullmatch(line) and not is_numeric
        return bool(not line.strip() or is_rule or is_size_line or has_prose(line))

    line_groups = [
        list(run)
        for is_separator, run in groupby(enumerate(lines, 1), is_separator_line)
        if not is_separator
    ]
    return [line_group for line_group in line_groups if len(line_group) > 1]


def _parse_sections(source: TextSource) -> list[list[ParseCandidate]]:
    """Return the candidates for each section of `source` that is a maze by itself."""
    line_groups = _split_sections(source)
    parts = []
    for line_group in line_groups[:MAX_SECTIONS] if len(line_groups) > 1 else ():
        with suppress(MazeError):
            candidates = _parse_grid(
                TextSource("\n".join(line for _, line in line_group), source.options)
            )
            for candidate in candidates:
                candidate.maze_label = f"at line {line_group[0][0]}"
            parts.append(sorted(candidates, key=lambda candidate: -candidate.score))
    parts = [candidates for candidates in parts if candidates]
    if len(line_groups) > MAX_SECTIONS and (source.options.pick or 0) > len(parts):
        raise MazeError(
            f"cannot pick maze {source.options.pick}: the file has {len(line_groups):,} sections, "
            f"and the limit is {MAX_SECTIONS}; select one with --lines"
        )
    return parts
