"""Separate the rows of a maze from the titles, legends and numbers around them.

A row is a line that consists mostly of the most frequent symbols. The maze is the longest run of
rows, extended by compatible adjacent lines. Any other line that could be a row is reported.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import filterfalse, takewhile
from statistics import mode

from mazegame.core.tile_map import MazeError
from mazegame.formats.characters import MUD_DIGITS, NON_TILE, NUMERIC, CharacterGrid, encode_symbol
from mazegame.formats.decoding import TextSource
from mazegame.formats.endpoints import find_border_gaps
from mazegame.plugins.importers.text import delimited
from mazegame.plugins.importers.text.endpoint_markers import MARKERS, has_marker_pair
from mazegame.util.text import format_count

NUMBER_LINE = re.compile(r"\s*#?[\d\s,;x×-]*\d[\s,;]*|\s*\d+ ?[x×] ?\d+.*")
COMMON_WALL_SYMBOLS = "#█*xX"
FRAME = re.compile(r"\s*\+-{2,}\+")


@dataclass
class RowBlock:
    """The rows of a maze, and the other lines of its file."""

    rows: list[str]
    other_lines: list[str]
    is_delimited: bool
    assumptions: list[str] = field(default_factory=list)
    unstripped_rows: list[str] = field(default_factory=list)  # only if all have equal width
    is_ragged: bool = False  # rows differ in length, and spaces are not floor
    indent: int = 0  # the number of leading spaces removed, which may have been floor


class RowDetector:
    """A detector of maze rows among the lines of a file, reduced to one symbol per tile."""

    def __init__(self, source: TextSource) -> None:
        self.unstripped_lines = source.unquoted_text.replace("\xa0", " ").split("\n")
        self.source_lines = lines = delimited.strip_decorations(source.lines)
        wall = source.options.wall or ""
        self.separator = delimited.detect_separator(lines)
        self.lines = lines
        self.assumptions: list[str] = []
        if self.separator:
            self.lines, self.assumptions = delimited.parse_table(lines, self.separator)
        sampled_lines = [line for line in delimited.sample_lines(self.lines) if line != NON_TILE]
        non_prose_lines = [
            line for line in sampled_lines if not delimited.has_prose(line)
        ] or sampled_lines
        non_numeric_lines = [line for line in non_prose_lines if not NUMBER_LINE.fullmatch(line)]
        self.is_numeric = _is_mostly_numbers(non_prose_lines, non_numeric_lines)
        self.common_symbols = _find_common_symbols(
            non_prose_lines if self.is_numeric else non_numeric_lines, wall
        )
        self.grid_line_indices = [
            index for index, line in enumerate(self.lines) if self._is_grid_line(line)
        ]
        self.width = self._compute_row_width()

    def _compute_row_width(self) -> int:
        widths = [len(self.lines[index]) for index in self.grid_line_indices]
        if not widths:
            return 0
        if self.is_numeric:  # a few short lines of numbers may outnumber the rows
            counts = Counter(widths)
            return max(counts, key=lambda width: counts[width] * width**2)
        return mode(reversed(widths))

    def _compute_symbol_fraction(self, line: str) -> float:
        """Return the fraction of the non-space characters of `line` that are common symbols."""
        symbols = line[:400].replace(" ", "")
        return sum(map(symbols.count, self.common_symbols)) / len(symbols) if symbols else 0

    def _is_grid_line(self, line: str) -> bool:
        is_numbers = not self.is_numeric and len(line) < 80 and NUMBER_LINE.fullmatch(line)
        return self._compute_symbol_fraction(line.strip()) >= 0.5 and not (
            is_numbers or delimited.has_prose(line, self.common_symbols)
        )

    def _is_prose_line(self, index: int) -> bool:
        line = self.lines[index]
        if FRAME.fullmatch(line):
            return True
        if len(line) == self.width and (
            self._compute_symbol_fraction(line) >= 0.5 or line.strip().isdigit()
        ):
            return False
        if len(line) == self.width > 2 and self._is_uppercase_row(line):
            return False
        is_numbers = (
            len(line) < 80 and NUMBER_LINE.fullmatch(line) and line.strip(self.common_symbols + " ")
        )
        is_short_number = self.is_numeric and len(line.strip()) <= 3 and line.strip().isdigit()
        return bool(
            line == NON_TILE
            or is_numbers
            or is_short_number
            or delimited.has_prose(line, self.common_symbols)
        )

    def _is_uppercase_row(self, line: str) -> bool:
        """Return True if `line` is upper case, with both markers or a wall at each end."""
        has_side_walls = line[0] == line[-1] and line[0] in self.common_symbols
        has_both_endpoints = (
            has_marker_pair(line)
            and len(line.strip(self.common_symbols + COMMON_WALL_SYMBOLS)) == 2
        )
        return line.isupper() and line.isalpha() and (has_side_walls or has_both_endpoints)

    def find_block(self) -> RowBlock | None:
        """Return the rows of the maze and the remaining lines, or None if there are no rows."""
        if not (span := self._find_row_span()):
            return None
        extended_span = None if self.separator else self._extend_over_equal_widths(span)
        span = extended_span or span
        self._validate_rows(span)
        skipped_indices = [
            index
            for index in range(len(self.lines))
            if index not in span and self._is_possible_row(index)
        ]
        if skipped_indices:
            line_numbers = ", ".join(str(index + 1) for index in skipped_indices[:5])
            if len(skipped_indices) > 5:
                line_numbers += ", ..."
            template = (
                "line {} is not a row" if len(skipped_indices) == 1 else "lines {} are not rows"
            )
            self.assumptions.append("that " + template.format(line_numbers))
        other_lines = [
            line
            for index, line in enumerate(self.source_lines)
            if index not in span and not _is_column_heading(self.lines[index])
        ]
        rows = self.lines[span.start : span.stop]
        unstripped_rows = self.unstripped_lines[span.start : span.stop] if extended_span else []
        return RowBlock(rows, other_lines, bool(self.separator), self.assumptions, unstripped_rows)

    def _extend_over_equal_widths(self, span: range) -> range | None:
        """Extend `span` over adjacent lines of exactly the row width, including blank ones.

        Return None unless the rows have equal widths and spaces may be floor.
        """
        rows = self.unstripped_lines[span.start : span.stop]
        symbols = set("".join(row[:400] for row in rows))
        if len(set(map(len, rows))) > 1 or (" " not in symbols and len(rows) > 1):
            return None
        symbols |= {*MARKERS, " ", *(COMMON_WALL_SYMBOLS if symbols <= {*MARKERS, " "} else "")}

        def is_matching_row(line: str) -> bool:
            return (
                len(line) == len(rows[0]) and set(line) <= symbols and not _is_column_heading(line)
            )

        above = list(takewhile(is_matching_row, reversed(self.unstripped_lines[: span.start])))
        below = list(takewhile(is_matching_row, self.unstripped_lines[span.stop :]))
        return range(span.start - len(above), span.stop + len(below))

    def _find_row_span(self) -> range | None:
        """Return the range of line indices that the maze occupies, or None."""
        runs: list[list[int]] = []
        for index in filterfalse(self._is_prose_line, self.grid_line_indices):
            if not runs or any(map(self._is_prose_line, range(runs[-1][-1] + 1, index))):
                runs.append([])
            runs[-1].append(index)
        if not runs:
            return None
        run = max(runs, key=lambda run: sum(len(self.lines[index].strip()) for index in run))
        while len(run) > 1 and not self._is_compatible_row(run[0], run[1], run[-1]):
            run = run[1:]
        while len(run) > 1 and not self._is_compatible_row(run[-1], run[-2], run[0]):
            run = run[:-1]
        first = self._extend_edge(run[0], run[-1], -1)
        last = self._extend_edge(run[-1], first, 1)
        return range(
            self._extend_over_empty_rows(first, -1), self._extend_over_empty_rows(last, 1) + 1
        )

    def _extend_over_empty_rows(self, edge: int, direction: int) -> int:
        """Return the index `edge`, moved in `direction` over rows of empty cells.

        Such rows may be floor, unless they separate the maze from a spreadsheet title.
        """
        index = edge + direction
        while 0 <= index < len(self.lines) and self.lines[index].isspace() and self.separator:
            index += direction
        is_next_to_title = 0 <= index < len(self.lines) and self.lines[index] == NON_TILE
        return (
            edge
            if is_next_to_title and str(self.separator) in self.source_lines[index]
            else index - direction
        )

    def _extend_edge(self, edge: int, far_edge: int, direction: int) -> int:
        """Return the index `edge`, moved in `direction` over every compatible row."""
        for index in range(edge + direction, len(self.lines) if direction > 0 else -1, direction):
            if self.lines[index].strip():
                if not self._is_compatible_row(index, edge, far_edge):
                    break
                edge = index
        return edge

    def _is_compatible_row(self, index: int, edge: int, far_edge: int) -> bool:
        """Return True if line `index` is another row of the maze between `edge` and `far_edge`."""
        line = self.lines[index]
        rows = self.lines[min(edge, far_edge) : max(edge, far_edge) + 1]
        is_detached = (
            abs(index - edge) > 1 and 2 * list(map(str.strip, rows)).count("") < len(rows) - 1
        )
        if (
            self._is_prose_line(index)
            or _is_column_heading(line)
            or self._is_prose_decoration(index, edge, is_detached)
        ):
            return False
        text = "".join(rows)
        symbols = set(line) - {" "}
        unknown_symbols = {c for c in symbols if c not in text} - set(
            "" if has_marker_pair(text) else MARKERS
        )
        is_outside_border = (
            _is_border_row(self.lines[edge].strip()) and self.lines[edge].strip()[0] not in symbols
        )
        if len(line) == self.width:
            return self._is_valid_full_width_row(line, unknown_symbols, is_outside_border)
        if unknown_symbols or self._is_numeric_matrix(rows):
            return False
        return bool(symbols & set(MARKERS)) or not (is_detached or is_outside_border)

    def _is_valid_full_width_row(
        self, line: str, unknown_symbols: set[str], is_outside_border: bool
    ) -> bool:
        if self._is_uppercase_row(line):
            return True
        is_mud = not is_outside_border and unknown_symbols <= set(MUD_DIGITS) and len(line) > 2
        is_sparse = (
            bool(self.separator) and " " in line and unknown_symbols <= set(COMMON_WALL_SYMBOLS)
        )
        return not unknown_symbols or self._compute_symbol_fraction(line) > 0 or is_mud or is_sparse

    def _is_numeric_matrix(self, rows: list[str]) -> bool:
        return self.is_numeric and " " not in "".join(map(str.strip, rows))

    def _is_prose_decoration(self, index: int, edge: int, is_detached: bool) -> bool:
        """Return True if line `index` underlines a title or is an empty comment line."""
        line = self.lines[index]
        next_index = index + 1 if index > edge else index - 1
        if not (0 <= next_index < len(self.lines) and self._is_prose_line(next_index)):
            return False
        is_underline = is_detached and not self.separator and len(set(line) - {" "}) == 1
        return is_underline or (line == "#" and self.lines[next_index].startswith("# "))

    def _is_possible_row(self, index: int) -> bool:
        line = self.lines[index]
        if self._is_prose_line(index):
            return len(line) == self.width > 1 and self._compute_symbol_fraction(line) > 0
        return bool(line.strip()) and not _is_column_heading(line)

    def _validate_rows(self, span: range) -> None:
        """Raise MazeError for a row with a wrong length or a trailing comment.

        Otherwise it would be skipped as a title.
        """
        rows = self.lines[span.start : span.stop]
        is_matrix = self._is_numeric_matrix(rows)
        for index, line in enumerate(self.lines):
            head, comment = line[: self.width], line[self.width :]
            has_comment = (
                self.width > 3 and comment.startswith((" ", "\t")) and self._is_grid_line(head)
            )
            if has_comment and delimited.has_prose(comment) and span.start - 2 < index <= span.stop:
                raise MazeError(
                    f"line {index + 1} has text after the row: each tile must be one character"
                )
            size, expected = len(line.strip()), len(rows[0].strip())
            is_row = (index in span and size) or (
                size > 3 and not line.strip(self.common_symbols + " ")
            )
            if is_matrix and is_row and size != expected:
                expected_text = f"line {span.start + 1} has {expected}"
                raise MazeError(
                    f"line {index + 1}: {format_count(size, 'tile')}, but {expected_text}"
                )


def _is_mostly_numbers(lines: list[str], non_numeric_lines: list[str]) -> bool:
    """Return True if `lines` are mostly numeric.

    `non_numeric_lines` is the subset that contains more than numbers.
    """
    text = "".join(non_numeric_lines)
    digits = "".join(NUMERIC.findall(text))
    return 2 * len(text) < sum(map(len, lines)) or 2 * len(digits) > len(text)


def _find_common_symbols(lines: list[str], wall: str) -> str:
    """Return `wall`, the two most frequent symbols, and any that is 10% or more of `lines`."""
    mixed = [line for line in lines if len(set(line.strip())) > 1] or lines  # skip underlines
    counts = Counter("".join(mixed).replace(" ", ""))
    ranked = [symbol for symbol, _ in counts.most_common(10)]
    common = ranked[:2] + [symbol for symbol in ranked if 10 * counts[symbol] >= counts.total()]
    return "".join({*common, *wall.replace(" ", "")})


def _is_border_row(row: str) -> bool:
    """Return True if `row` repeats one symbol, with at most one gap."""
    return len(row.replace(row[0], "")) <= 1 < len(row)


def _is_column_heading(line: str) -> bool:
    """Return True if `line` is a column heading such as 0, 1, 2 or A, B, C."""
    heading = line.strip()[:10]
    return len(heading) > 2 and any(
        heading in order[: len(heading)]
        for order in ("0123456789", "1234567890", "123456789" + encode_symbol("10"), "ABCDEFGHIJ")
    )


def dedent_rows(rows: list[str]) -> list[str]:
    indent = min(len(row) - len(row.lstrip(" \t")) for row in rows if row.strip())
    return [row[indent:].rstrip() for row in rows]


def has_border(grid: CharacterGrid) -> bool:
    """Return True if a corner symbol of `grid` forms a border with at most two gaps."""
    return any(
        find_border_gaps(grid != corner) is not None for corner in {grid[0, 0], grid[-1, -1]}
    )
