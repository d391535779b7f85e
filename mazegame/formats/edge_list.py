"""Parse and serialise graph edges, as lines such as `S - A: 2` and `A -> G`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mazegame.core.graph import (
    MAX_NAME_LENGTH,
    MAX_NODES,
    Edge,
    EdgeComment,
    check_cost_value,
    check_graph_size,
    format_decimal,
)
from mazegame.core.tile_map import MazeError

ARROW = "<->|<-->|-->|->|=>|→|↔|--|[-–—>]"
SPACED_ARROW = re.compile(rf"\s+({ARROW})\s+")
UNSPACED_ARROW = re.compile(rf"\s*({ARROW})\s*")
DIRECTED_ARROWS = ("->", "-->", "=>", "→", ">")
NUMBER = r"[-+−]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
NUMBER_PATTERN = re.compile(NUMBER)
TRAILING_COST = re.compile(rf"(.*?\S)(?:\s*[,;=]\s*|\s+)\(?({NUMBER})\)?")
DOT_GROUPED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
COMMA_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}")
PUNCTUATION = re.compile(r"[,;(\[#]")
COST_NAMES = ("cost", "weight", "distance", "length")
NODE_NAME = re.compile(r"\w[^#|+]*")

NumberedLines = list[tuple[int, str]]
"""Pairs of (line number, line)."""


def is_comment(line: str) -> bool:
    return line.startswith("# ") and line.replace("\t", " ").isprintable()


def enumerate_lines(lines: Iterable[str], first: int = 1) -> NumberedLines:
    """Return (line number, stripped line) pairs for `lines`, skipping blank lines and comments."""
    stripped = (
        (line_number, line.replace("\xa0", " ").strip(" \r"))
        for line_number, line in enumerate(lines, first)
    )
    return [
        (line_number, line)
        for line_number, line in stripped
        if line.strip(",;\t ") and not is_comment(line)
    ]


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(NUMBER_PATTERN.fullmatch(text))


def parse_number(text: str, description: str) -> float:
    """Parse `text` as a cost or heuristic value. `description` names the value in errors."""
    text = text.strip()
    if not is_number(text):
        raise MazeError(f"{description} must be a number, not {text[:20]!r}")
    if "," in text and COMMA_GROUPED.fullmatch(text):
        raise MazeError(f"{description}, {text}, is ambiguous: remove the comma")
    value = float(text.replace(",", ".").replace("−", "-"))
    check_cost_value(description, value)
    return value


@lru_cache(MAX_NODES)  # a name recurs in each of its node's edges
def validate_node_name(name: str) -> None:
    """Raise MazeError unless the node `name` can be written in an edge list and parsed back."""
    is_plain = name.isprintable() and name == name.strip() and not name.startswith(("# ", "+++"))
    has_delimiter = ":" in name or SPACED_ARROW.search(f" {name} ")
    if not (0 < len(name) <= MAX_NAME_LENGTH and is_plain) or has_delimiter:
        raise MazeError(
            f"{name[:MAX_NAME_LENGTH]!r} is not a valid node "
            f"name: it needs 1 to {MAX_NAME_LENGTH} characters, "
            "with no colon or arrow"
        )


def split_edge(line: str) -> list[str]:
    """Split `line` into [source, arrow, target], or return [] if it is not an edge."""
    edge_text = line.partition(":")[0].strip()
    for arrow in (SPACED_ARROW, UNSPACED_ARROW):
        parts = arrow.split(edge_text)
        if len(parts) == 3 and parts[0] and parts[2]:
            return parts
    return []


def _insert_cost_colons(lines: NumberedLines) -> NumberedLines:
    """Rewrite `A - B 3` as `A - B: 3`, if all `lines` end in a number and no source name does."""
    if any(":" in line for _, line in lines):
        return lines
    matches = [TRAILING_COST.fullmatch(line) for _, line in lines]
    parts = [split_edge(match[1]) if match else [] for match in matches]
    if not all(parts) or any(TRAILING_COST.fullmatch(each[0]) for each in parts):
        return lines
    pairs = zip(lines, filter(None, matches), strict=True)
    return [(line_number, f"{match[1]}: {match[2]}") for (line_number, _), match in pairs]


def _format_edge_error(line: str) -> str:
    return f"{line[:40]!r} is not an edge. Write one as A - B: 2, or A -> B: 2"


def _parse_edge_line(line: str) -> Edge:
    if not (parts := split_edge(line)):
        raise MazeError(_format_edge_error(line))
    source, arrow, target = parts
    _, colon, cost = line.partition(":")
    return Edge(
        source, target, parse_number(cost, "the cost") if colon else 1, arrow in DIRECTED_ARROWS
    )


def _iter_edges(lines: NumberedLines) -> Iterator[tuple[int, Edge]]:
    """Yield the line number and the edge for each of `lines`.

    Raise MazeError for an invalid line.
    """
    stripped_lines = [(line_number, line.rstrip(",; ")) for line_number, line in lines]
    lines = _insert_cost_colons(stripped_lines)
    edges = []
    for line_number, line in lines:
        try:
            edge = _parse_edge_line(line)
            validate_node_name(edge.source)
            validate_node_name(edge.target)
        except MazeError as error:
            raise MazeError(f"line {line_number}: {error}") from error
        edges.append(edge)
        yield line_number, edge
    reject_ambiguous_thousands([(number, line.partition(":")[2].strip()) for number, line in lines])
    _reject_malformed_edges(stripped_lines, edges)


def reject_ambiguous_thousands(costs: NumberedLines, has_semicolons: bool = False) -> None:
    """Raise MazeError for a cost such as 1.200 if the decimal separator may be a comma."""
    others = "".join(cost for _, cost in costs if not DOT_GROUPED.fullmatch(cost))
    # Spreadsheets write semicolons in the locales that have a decimal comma.
    if "," in others or (has_semicolons and "." not in others):
        for line_number, cost in costs:
            if DOT_GROUPED.fullmatch(cost):
                raise MazeError(
                    f"line {line_number}: the dot in the cost "
                    f"{cost} may be a thousands separator or "
                    f"a decimal point: write {cost.replace('.', '')} or {cost.replace('.', ',')}0"
                )


def _is_edge_line(line: str) -> bool:
    parts = split_edge(line[:200])
    return bool(parts and NODE_NAME.fullmatch(parts[0]) and NODE_NAME.fullmatch(parts[2]))


def skip_title(lines: NumberedLines) -> NumberedLines:
    """Return `lines` without any leading title, or [] if they are not mostly edges."""
    for index, (_, line) in enumerate(lines[:4]):
        if _is_edge_line(line):
            sample = [each for _, each in lines[index : index + 50]]
            count = sum(map(_is_edge_line, sample))
            is_clear = count > 1 or SPACED_ARROW.search(line) or ">" in line
            return lines[index:] if is_clear and count > len(sample) * 0.6 else []
    return []


def read_edges(lines: NumberedLines) -> tuple[Edge, ...]:
    """Parse `lines` into edges, merging duplicates.

    Raise MazeError if a duplicate has a different cost.
    """
    check_graph_size(0, len(lines) // 2)  # each direction may have its own line
    known: dict[tuple[str, str], tuple[int, float]] = {}
    edges = []
    for line_number, edge in _iter_edges(lines):
        arcs = edge.arcs
        new_directions = [direction for direction in arcs if direction not in known]
        for direction in arcs:
            earlier, cost = known.setdefault(direction, (line_number, edge.cost))
            if cost != edge.cost:
                costs = (
                    f"costs {format_decimal(edge.cost)} here, "
                    f"and {format_decimal(cost)} on line {earlier}"
                )
                raise MazeError(f"line {line_number}: {edge} {costs}")
        if new_directions:
            edges.append(
                edge
                if new_directions == arcs
                else Edge(*new_directions[0], edge.cost, is_directed=True)
            )
    return tuple(edges)


def _is_malformed_target(target: str, sources: set[str]) -> bool:
    """Return True if `target` looks like a syntax error and not a node name.

    Examples are "A, B" in `S -> A, B`, "A [3]" in `S - A [3]`, and "G 3" in `A - G 3`.
    """
    first, *others = target.split()
    is_list = others and (first in sources or len(first) == 1)
    return target not in sources and bool(is_list or PUNCTUATION.search(target))


def _reject_malformed_edges(lines: NumberedLines, edges: list[Edge]) -> None:
    """Raise MazeError for any of `lines` that looks like a mistyped edge.

    Without a colon, it would otherwise parse as an edge with an unusual node name.
    """
    sources = {edge.source for edge in edges}
    for (line_number, line), edge in zip(lines, edges, strict=True):
        if ":" not in line and (
            edge.source.endswith("<") or _is_malformed_target(edge.target, sources)
        ):
            raise MazeError(f"line {line_number}: {_format_edge_error(line)}")


def reject_edge_in_title(title: NumberedLines, names: list[str]) -> None:
    """Raise MazeError if a line of `title` looks like a mistyped edge between `names`."""
    for line_number, line in title:
        first, *others = re.findall(r"[^\W_]+", line) or [""]
        has_only_names = others and all(word in names or len(word) == 1 for word in others)
        if first in names and (has_only_names or split_edge(line) or line[-1].isdecimal()):
            raise MazeError(f"line {line_number}: {_format_edge_error(line)}")


def read_comments(lines: list[str]) -> tuple[EdgeComment, ...]:
    """Return the comments among `lines`, each with the endpoints of the next edge."""
    stripped = [line.replace("\xa0", " ").strip(" \r") for line in lines]
    if not any(map(is_comment, stripped)):
        return ()
    edge_by_line_number = dict(_iter_edges(enumerate_lines(lines)))
    comments = []
    endpoints = None
    for line_number, line in reversed(list(enumerate(stripped, 1))):
        if edge := edge_by_line_number.get(line_number):
            endpoints = edge.source, edge.target
        elif is_comment(line):
            comments.append(EdgeComment(line, endpoints))
    return tuple(reversed(comments))


def write_edges(edges: Iterable[Edge], comments: Iterable[EdgeComment] = ()) -> str:
    """Write each comment above its edge, or at the end if that edge no longer exists."""
    pending: dict[tuple[str, str] | None, list[str]] = {}
    for text, endpoints in comments:
        pending.setdefault(endpoints, []).append(text)
    lines = []
    for edge in edges:
        for endpoints in edge.arcs:
            lines += pending.pop(endpoints, [])
        lines.append(f"{edge}: {format_decimal(edge.cost)}")
    lines += [text for texts in pending.values() for text in texts]
    return "".join(f"{line}\n" for line in lines)
