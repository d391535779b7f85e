"""Read a table with one edge per row, whatever its separator and headings.

The table is the longest run of rows that have one shape. A title, a line of counts and a closing
line of text are skipped. Any other line needs the option `lines`.
"""

import csv
import re
from collections.abc import Hashable
from itertools import groupby
from typing import NamedTuple

from mazegame.core.graph import Edge
from mazegame.core.tile_map import MazeError
from mazegame.formats.candidate import Ambiguity, ImportOptions, OptionKind
from mazegame.formats.edge_list import (
    COST_NAMES,
    NumberedLines,
    is_number,
    parse_number,
    reject_ambiguous_thousands,
)
from mazegame.formats.graph_candidate import GraphCandidate

SEPARATORS = "\t;,| "
MAX_TITLE_LINES = 4
MAX_NUMERIC_COLUMNS = 4  # a wider table of numbers is a maze, unless an option says otherwise
SOURCE_HEADING = re.compile(r"from(\W|_|$).*|source.*|src|origin.*|start|u|\D{3,}[ _]?1|.+[ _]a")
TARGET_HEADING = re.compile(r"to(\W|_|$).*|target.*|dst|dest.*|end|v|\D{3,}[ _]?2|.+[ _]b")
NON_EDGE_HEADINGS = ("id", "edge", "name", "node", "x", "row", "col")
NON_FINITE_NUMBERS = ("inf", "Inf", "nan", "NaN")
WORD_CHARACTER = re.compile(r"\w")
IGNORED_LINE = re.compile(r"\s*(#|%|//)|[-|:+= ]+$")  # a comment or a rule


class TableRow(NamedTuple):
    line_number: int
    cells: list[str]


def split_rows(lines: NumberedLines, separator: str) -> list[TableRow]:
    """Split `lines` into cells, without the outer columns that are empty in every row."""
    rows = []
    for line_number, line in lines:
        text = " ".join(line.split()) if separator == " " else line
        try:
            # Creating a reader costs more than splitting, and only quoted cells need one.
            cells = (
                next(csv.reader([text], delimiter=separator, skipinitialspace=True))
                if '"' in text
                else text.split(separator)
            )
        except csv.Error as error:
            raise MazeError(f"line {line_number}: {error}") from error
        rows.append(TableRow(line_number, list(map(str.strip, cells))))
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell} or {0}
    span = slice(min(filled), max(filled) + 1)
    return [TableRow(number, cells[span]) for number, cells in rows]


def _find_endpoint_headings(cells: list[str]) -> list[int]:
    """Return the indices of the source and target headings in `cells`, or [] unless it has both."""
    matches = [
        [index for index, cell in enumerate(cells) if pattern.fullmatch(cell[:60].lower())]
        for pattern in (SOURCE_HEADING, TARGET_HEADING)
    ]
    is_heading_row = all(matches) and not any(map(is_number, cells))
    return [matches[0][0], matches[1][0]] if is_heading_row else []


def _filter_cost_columns(headings: list[str], numeric_columns: list[int]) -> list[int]:
    named = [index for index, heading in enumerate(headings) if heading in COST_NAMES]
    return named or [index for index in numeric_columns if headings[index] not in NON_EDGE_HEADINGS]


def has_edge_headings(lines: NumberedLines) -> bool:
    """Return True if one of the first `lines` has headings such as `from,to`."""
    return any(
        _find_endpoint_headings(row.cells)
        for separator in "\t;,"
        for row in split_rows(lines[:MAX_TITLE_LINES], separator)
    )


class EdgeTable:
    """The rows, headings and columns of the table in `lines`, for one separator."""

    def __init__(self, lines: NumberedLines, separator: str, options: ImportOptions) -> None:
        self.separator = separator
        self.options = options
        self.all_rows = split_rows(lines, separator)
        self.heading_row = next(filter(self._is_heading, self.all_rows[:MAX_TITLE_LINES]), None)
        self._endpoint_columns = self._find_endpoint_columns()
        self._first_cells = {row.cells[0] for row in self.all_rows if row.cells}
        first_line = self.heading_row.line_number + 1 if self.heading_row else 0
        body = (row for row in self.all_rows if row.line_number >= first_line)
        runs = [list(run) for shape, run in groupby(body, self._get_shape) if shape]
        self.rows = max(runs, key=len, default=[])
        if self.rows and self.heading_row and len(self.heading_row.cells) != self.width:
            self.heading_row = None  # a title, which is checked like any other line
            self._endpoint_columns = self._find_endpoint_columns()
        if self.rows and not self.heading_row:
            self._detect_first_row()

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    @property
    def headings(self) -> list[str]:
        return [cell.lower() for cell in self.heading_row.cells] if self.heading_row else []

    def _is_heading(self, row: TableRow) -> bool:
        cells = [cell.lower() for cell in row.cells]
        if names := [name.lower() for name in self.options.columns or () if not name.isdecimal()]:
            return any(name in cells for name in names)
        if not (columns := _find_endpoint_headings(cells)):
            return False
        others = {cell for other in self.all_rows if other is not row for cell in other.cells}
        return not any(row.cells[index] in others for index in columns)

    def _find_column(self, name: str) -> int:
        if name.isdecimal() and len(name) < 10 and int(name):
            return int(name) - 1
        return self.headings.index(name.lower()) if name.lower() in self.headings else -1

    def _find_endpoint_columns(self) -> list[int]:
        if self.options.columns:
            return [self._find_column(name) for name in self.options.columns[:2]]
        return _find_endpoint_headings(self.headings) or [0, 1]

    def _is_position(self, first: str, second: str) -> bool:
        """Return True if a row that begins with these cells gives a node's position or h value."""
        if self.heading_row or self.options.lines or self.options.columns:
            return False
        return is_number(second) and not is_number(first) and second not in self._first_cells

    def _get_shape(self, row: TableRow) -> Hashable:
        """Return a value that the rows of one table share, or None if `row` cannot be an edge."""
        cells = row.cells
        if len(cells) <= max(1, *self._endpoint_columns):
            return None
        source, target = map(cells.__getitem__, self._endpoint_columns)
        if not (WORD_CHARACTER.search(source) and WORD_CHARACTER.search(target)):
            return None
        if self._is_position(source, target):
            return None
        others = (cell for index, cell in enumerate(cells) if index not in self._endpoint_columns)
        has_number = any(not cell or is_number(cell) for cell in others)
        return len(cells), has_number or (len(cells) == 2 and is_number(source + target))

    def list_nodes(self, rows: list[TableRow]) -> set[str]:
        return {row.cells[index] for row in rows for index in self._endpoint_columns}

    def _detect_first_row(self) -> None:
        """Recognise unconventional headings above the rows, or counts in the first row."""
        index = self.all_rows.index(self.rows[0])
        above = self.all_rows[index - 1] if index else None
        if above and len(above.cells) == self.width and not any(map(is_number, above.cells)):
            if self.list_nodes(self.rows).isdisjoint(above.cells):
                self.heading_row = above
        elif not (above and above.cells[0].isdecimal()) and self._is_count_line(
            self.rows[0].cells, self.rows[1:]
        ):
            self.rows = self.rows[1:]

    def _is_count_line(self, cells: list[str], rows: list[TableRow]) -> bool:
        """Return True if `cells` are the number of nodes or edges in `rows`, or both."""
        cells = " ".join(cells).split()
        if not (rows and cells and all(cell.isdecimal() and len(cell) < 9 for cell in cells)):
            return False
        first, *others = map(int, cells)
        node_count = len(self.list_nodes(rows))
        if not others:
            return first in (node_count, len(rows))
        is_possible = first >= node_count or len(cells) != self.width
        return is_possible and any(len(rows) in (count, 2 * count) for count in others)

    def _is_plain_text(self, row: TableRow, nodes: set[str]) -> bool:
        tokens = " ".join(row.cells).split()
        if all(map(is_number, tokens)):
            return False
        has_node = not nodes.isdisjoint(row.cells[:2] + tokens[:1])
        return len(row.cells) > self.width or not (has_node or any(map(is_number, row.cells[2:])))

    def find_unexplained_row(self) -> TableRow | None:
        """Return the first row outside the table that is not a heading, counts or plain text."""
        nodes = self.list_nodes(self.rows)
        first = self.all_rows.index(self.rows[0])
        before, after = self.all_rows[:first], self.all_rows[first + len(self.rows) :]
        for row in before:
            is_header = row is self.heading_row or self._is_count_line(row.cells, self.rows)
            if not is_header and (before[MAX_TITLE_LINES:] or not self._is_plain_text(row, nodes)):
                return row
        if after[1:] or (after and not self._is_plain_text(after[0], nodes)):
            return after[0]
        return None

    def is_plausible(self, line_count: int) -> bool:
        """Return True if the content alone suggests edges, and not a maze or prose."""
        if _find_endpoint_headings(self.headings):
            return True
        pairs = {(row.cells[0], row.cells[1]) for row in self.rows}
        nodes = self.list_nodes(self.rows)
        if not 2 < len(nodes) < 2 * len(pairs) or 3 * len(self.rows) <= line_count:
            return False
        if any(map(is_number, nodes)) and not self._is_plausible_with_numbers(pairs, nodes):
            return False
        has_values = all(map(is_number, nodes)) if self.width == 2 else self._list_numeric_columns()
        is_tile_row = not has_values and (self.width > 2 or any(a == b for a, b in pairs))
        return not is_tile_row and 4 * len(pairs) > 3 * len(self.rows)

    def _is_plausible_with_numbers(self, pairs: set[tuple[str, str]], nodes: set[str]) -> bool:
        if self.width > MAX_NUMERIC_COLUMNS or not nodes.isdisjoint(NON_FINITE_NUMBERS):
            return False
        may_be_tiles = self.has_only_digits or not all(map(is_number, nodes))
        return not may_be_tiles or (len(pairs) > 2 and all(a != b for a, b in pairs))

    @property
    def has_only_digits(self) -> bool:
        cells = [cell for row in self.rows for cell in row.cells]
        return all(len(cell) < 2 for cell in cells) and any(
            map(str.isdecimal, self.list_nodes(self.rows))
        )

    def _list_numeric_columns(self) -> list[int]:
        return [
            index
            for index in range(self.width)
            if index not in self._endpoint_columns
            and any(is_number(row.cells[index]) for row in self.rows)
        ]

    def select_columns(self) -> tuple[list[int], bool]:
        """Return the source, target and optional cost columns, and whether they are unambiguous."""
        headings = self.headings
        if names := self.options.columns:
            columns = [self._find_column(name) for name in names]
            for name, column in zip(names, columns, strict=True):
                if not 0 <= column < self.width:
                    raise MazeError(
                        f"the table has {self.width} columns, and none is {name!r}: "
                        f"--columns takes a heading or a number from 1 to {self.width}"
                    )
            return columns, True
        costs = self._list_numeric_columns()
        if _find_endpoint_headings(headings):
            costs = _filter_cost_columns(headings, costs)
            return self._endpoint_columns + costs[:1], len(costs) < 2
        if self.width > 3 and len({row.cells[0] for row in self.rows}) == len(self.rows):
            return [1, 2, 3], False  # the first column probably numbers the edges
        is_other_table = bool(headings) and headings[0] in NON_EDGE_HEADINGS
        return [0, 1, *costs[:1]], self.width == 2 + len(costs[:1]) and not is_other_table


def _read_edges(table: EdgeTable, columns: list[int]) -> list[Edge]:
    if columns[2:]:
        costs = [(row.line_number, row.cells[columns[2]]) for row in table.rows]
        reject_ambiguous_thousands(costs, has_semicolons=table.separator == ";")
    edges = []
    for line_number, cells in table.rows:
        source, target, cost, *_ = *map(cells.__getitem__, columns), "1"
        if not cost:
            raise MazeError(f"line {line_number}: the cost from {source} to {target} is empty")
        cost_value = parse_number(cost, f"line {line_number}: the cost")
        edges.append(Edge(source, target, cost_value, is_directed=True))
    return edges


def _build_candidate(table: EdgeTable) -> GraphCandidate:
    columns, is_certain = table.select_columns()
    names = [str(number) for number in range(1, table.width + 1)]
    if len({heading for heading in table.headings if heading[:1].isalpha()}) == table.width:
        names = table.headings
    first, last = (table.heading_row or table.rows[0]).line_number, table.rows[-1].line_number
    candidate = GraphCandidate(
        _read_edges(table, columns),
        is_direction_known={"from", "to"} <= {*table.headings},
        column_names=tuple(names),
        columns=tuple(names[index] for index in columns),
        lines=(first, last),
    )
    if row := table.find_unexplained_row():
        text = table.separator.join(row.cells)[:40]
        cause = f"line {row.line_number} ({text!r}) does not fit the table on lines {first}-{last}"
        if table.options.lines:
            raise MazeError(cause)
        option = f"--lines FIRST-LAST (such as {first}-{last})"
        candidate.ambiguities.append(Ambiguity(cause, OptionKind.LINES, (), option))
    if not is_certain:
        cause = f"it is not clear which of the {table.width} columns are the nodes and the cost"
        option = f"--columns FROM,TO[,COST] (such as {','.join(candidate.columns)})"
        candidate.ambiguities.append(Ambiguity(cause, OptionKind.COLUMNS, (), option))
    return candidate


def _find_table(lines: NumberedLines, options: ImportOptions) -> EdgeTable:
    """Return the table for the separator that gives most rows, with no separator in a name."""

    def rank_table(table: EdgeTable) -> tuple[bool, int, bool]:
        has_clean_names = not re.search("[\t;,|]", "".join(table.list_nodes(table.rows)))
        if not table.rows or (table.separator == " " and not has_clean_names):
            return False, 0, False
        return True, len(table.rows), table.width > 2 and has_clean_names

    lines = [each for each in lines if not IGNORED_LINE.match(each[1])]
    text = "".join(line for _, line in lines)
    separators = [each for each in SEPARATORS if each in text or each == " "]
    return max((EdgeTable(lines, each, options) for each in separators), key=rank_table)


def is_edge_table(lines: NumberedLines, options: ImportOptions) -> bool:
    """Return True if `lines`, the beginning of a file, should be read as a table of edges."""
    table = _find_table(lines, options)
    if options.expects_graph:
        return any(len(row.cells) > 1 and row.cells[0].isalnum() for row in table.all_rows)
    return bool(table.rows) and table.is_plausible(len(lines))


def read_edge_table(lines: NumberedLines, options: ImportOptions) -> GraphCandidate:
    table = _find_table(lines, options)
    if not table.rows:
        line_number, line = next(iter(lines[1:] if table.heading_row else lines), (1, ""))
        raise MazeError(f"line {line_number}: expected two nodes and a cost, got {line[:40]!r}")
    candidate = _build_candidate(table)
    if table.has_only_digits and not (table.heading_row or options.format or options.expects_graph):
        ambiguity = Ambiguity(
            "this table of digits may also be a maze",
            OptionKind.FORMAT,
            (),
            "--format edges or grid",
        )
        candidate.ambiguities.append(ambiguity)
    return candidate
