"""Read an adjacency matrix: a square table of costs, with optional headings."""

import re
from collections import Counter
from itertools import groupby

from mazegame.core.graph import Edge, check_graph_size
from mazegame.core.tile_map import MAX_COST, MazeError
from mazegame.formats.candidate import Ambiguity, OptionKind
from mazegame.formats.decoding import MAX_GRAPH_BYTES, SNIFF_BYTES, InputFile
from mazegame.formats.edge_list import is_number, parse_number, reject_ambiguous_thousands
from mazegame.formats.edge_table import MAX_TITLE_LINES, SEPARATORS, TableRow, split_rows
from mazegame.formats.graph_candidate import GraphCandidate

ABSENT = re.compile(r"(?i)|[-–∞]|-1|inf|infinity|none|null|nan")  # cells that mean "no edge"


def _is_entry(cell: str) -> bool:
    return is_number(cell) or bool(ABSENT.fullmatch(cell))


def _is_zero(cell: str) -> bool:
    return is_number(cell) and not re.search("[1-9]", cell.lower().partition("e")[0])


def _split_tables(text: str) -> list[tuple[str, list[TableRow]]]:
    """Return the rows of `text` for each separator that it has. Brackets only delimit rows."""
    if "[" in text:
        text = re.sub(r"\],?(?=[ \t]*\[)", "\n", text)
        text = re.sub(r"(?m)^.*\[|\].*$", "", text)
    lines = [
        (line_number, line)
        for line_number, line in enumerate(text.split("\n"), 1)
        if re.search(r"[\w∞]", line) and not line.startswith("#")
    ]
    if all(line.strip().isdecimal() for _, line in lines):
        return [("", [TableRow(line_number, list(line.strip())) for line_number, line in lines])]
    return [(each, split_rows(lines, each)) for each in SEPARATORS if each in text]


def _is_counting(cells: list[str]) -> bool:
    return any(cells == [str(first + index) for index in range(len(cells))] for first in (0, 1))


def _has_numbered_headings(rows: list[TableRow]) -> bool:
    """Return True if the first row and column of `rows` count from 0 or 1, after a blank corner."""
    corner, *headings = rows[0].cells
    labels = [row.cells[0] for row in rows[1:]]
    return not is_number(corner) and headings == labels and _is_counting(headings)


def _has_numbered_columns(rows: list[TableRow]) -> bool:
    """Return True if the first of `rows` counts from 0 or 1 above a square table.

    With up to three columns, the table would be edges and their costs.
    """
    headings = rows[0].cells
    return 3 < len(headings) == len(rows) - 1 and _is_counting(headings)


def _find_numeric_rows(rows: list[TableRow]) -> list[TableRow]:
    """Return the last `rows` of equal width, if at most a title precedes them."""
    if not rows or len(rows) > len(rows[-1].cells) + 1 + MAX_TITLE_LINES:  # too tall to be square
        return []
    runs = groupby(
        reversed(rows), lambda row: all(map(_is_entry, row.cells[1:])) and len(row.cells)
    )
    width, run = next(runs, (0, iter(())))
    body = list(run)[::-1]
    return body if min(width, len(body)) > 1 and len(rows) <= len(body) + MAX_TITLE_LINES else []


def _list_cells_above(table: list[TableRow], body: list[TableRow]) -> list[str]:
    """Return the non-empty cells of the row that precedes `body`, the last rows of `table`."""
    cells = table[-len(body) - 1].cells if len(table) > len(body) else []
    return [cell for cell in cells if cell]


def _extract_matrix(rows: list[TableRow]) -> tuple[list[str], list[TableRow]] | None:
    """Return the headings, if any, and the entries of `rows`. Return None unless it is square."""
    if not (body := _find_numeric_rows(rows)):
        return None
    if _has_numbered_columns(body):
        return body[0].cells, body[1:]
    body = body[1:] if _has_numbered_headings(body) else body
    width = len(body[0].cells)
    above = _list_cells_above(rows, body)
    labels = [row.cells[0] for row in body]
    if len(body) == width and all(map(_is_entry, labels)):
        return above if len(above) == width and not any(map(_is_entry, above)) else [], body
    headings = above[-len(body) :]
    if len(body) != width - 1 or (headings != labels and any(map(_is_entry, labels))):
        return None
    if headings != labels and set(headings) == set(labels):
        raise MazeError(
            "the row and column headings are in different orders: "
            f"{', '.join(labels):.40} and {', '.join(headings):.40}"
        )
    return labels, [TableRow(line_number, cells[1:]) for line_number, cells in body]


def _cannot_be_maze(headings: list[str], rows: list[TableRow]) -> bool:
    diagonal = [row.cells[index] for index, row in enumerate(rows)]
    if not all(_is_zero(cell) or ABSENT.fullmatch(cell) for cell in diagonal):
        return False
    costs = {cell for row in rows for cell in row.cells if is_number(cell) and not _is_zero(cell)}
    has_large_cost = any(
        float(cost.replace(",", ".").replace("−", "-")) > MAX_COST for cost in costs
    )
    return any(not is_number(name) for name in headings) or (has_large_cost and len(costs) > 2)


def _has_column_headings(table: list[TableRow], headings: list[str], rows: list[TableRow]) -> bool:
    """Return True if the line of `table` above `rows` has distinct non-numeric `headings`."""
    names = {heading for heading in headings if not is_number(heading)}
    return len(names) == len(rows) and _list_cells_above(table, rows) == headings


def _read_entries(names: list[str], rows: list[TableRow], separator: str) -> list[Edge]:
    entries = [
        (line_number, source, target, cell)
        for source, (line_number, cells) in zip(names, rows, strict=True)
        for target, cell in zip(names, cells, strict=True)
        if source != target or not (_is_zero(cell) or ABSENT.fullmatch(cell))
    ]
    # Where `inf` marks the missing edges, 0 is a cost.
    is_zero_absent = not any(cell.lower()[:3] in ("inf", "∞") for *_, cell in entries)
    entries = [
        entry
        for entry in entries
        if not (ABSENT.fullmatch(entry[3]) or (is_zero_absent and _is_zero(entry[3])))
    ]
    check_graph_size(len(names), len(entries) // 2)
    reject_ambiguous_thousands([(number, cell) for number, *_, cell in entries], separator == ";")
    return [
        Edge(source, target, parse_number(cell, f"line {line_number}: the cost"), is_directed=True)
        for line_number, source, target, cell in entries
    ]


def _build_candidate(headings: list[str], rows: list[TableRow], separator: str) -> GraphCandidate:
    names = headings or [str(index) for index in range(len(rows))]
    if len(set(names)) < len(names):
        [(duplicate, _)] = Counter(names).most_common(1)
        raise MazeError(f"two rows have the same heading, {duplicate!r}: each must be unique")
    edges = _read_entries(names, rows, separator)
    index = {name: number for number, name in enumerate(names)}
    is_triangular = len({index[edge.source] < index[edge.target] for edge in edges}) == 1
    is_symmetric = {edge[:3] for edge in edges} == {(b, a, cost) for a, b, cost, _ in edges}
    if is_symmetric:
        edges = [Edge(*edge[:3]) for edge in edges if index[edge.source] <= index[edge.target]]
    return GraphCandidate(edges, names, is_direction_known=is_symmetric or not is_triangular)


def _is_possible_matrix(file: InputFile) -> bool:
    """Return False if the beginning of `file` rules out a matrix, to avoid a full parse."""
    options = file.options
    if options.expects_grid or options.columns or len(file.data) > MAX_GRAPH_BYTES:
        return False
    if options.expects_graph or len(file.data) <= SNIFF_BYTES:
        return bool(re.search(r"\d", file.head))
    return len(set(re.findall(r"\w{2,}", file.head.rpartition("\n")[0]))) > 2  # headings or costs


def parse_matrix(file: InputFile) -> GraphCandidate | None:
    """Return the graph in `file`. Return None if it could be a maze and has no named columns."""
    options = file.options
    if not (options.format or _is_possible_matrix(file)):
        return None
    for separator, rows in _split_tables(file.graph_text):
        if not (matrix := _extract_matrix(rows)):
            continue
        is_edge_shaped = len(matrix[1]) <= 3 and not _is_zero(matrix[1][-1].cells[-1] or "0")
        if (
            options.format
            or _cannot_be_maze(*matrix)
            or (options.expects_graph and not is_edge_shaped)
        ):
            return _build_candidate(*matrix, separator)
        if _has_column_headings(rows, *matrix) and not options.expects_graph:
            candidate = _build_candidate(*matrix, separator)
            cause = "this square table with headings may also be a maze"
            candidate.ambiguities.append(
                Ambiguity(cause, OptionKind.FORMAT, (), "--format matrix or grid")
            )
            return candidate
    if options.format:
        raise MazeError("expected a square table of numbers, with optional headings")
    return None
