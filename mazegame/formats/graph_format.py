"""Parse and serialise the level file of a graph."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from mazegame.core.graph import (
    GRAPH_RULES,
    Edge,
    EdgeComment,
    Graph,
    format_decimal,
    get_graph_file_defaults,
)
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.formats import maze_format
from mazegame.formats.candidate import ImportOptions
from mazegame.formats.decoding import InputFile
from mazegame.formats.header import (
    DELIMITER,
    GRAPH_FORMAT,
    TREE_SEARCH_FORMAT,
    LevelHeader,
    diff_rules,
    pop_rules,
    pop_strings,
    pop_value,
    split_header,
)
from mazegame.formats.lesson_pages import build_page_tables
from mazegame.registry import LazyModule
from mazegame.search import ALGORITHMS, normalise_algorithm_name

if TYPE_CHECKING:
    import tomli_w

    from mazegame.formats import edge_list, edge_table, graph_keys
else:
    tomli_w = LazyModule("tomli_w")
    edge_list = LazyModule("mazegame.formats.edge_list")
    edge_table = LazyModule("mazegame.formats.edge_table")
    graph_keys = LazyModule("mazegame.formats.graph_keys")


def parse_titled_graph(file: InputFile) -> Level | None:
    """Parse a graph level whose header follows other text, as in an email."""
    if DELIMITER not in file.head or not re.search(r"(?m)^\s*(format|start)\s*=", file.head):
        return None
    header = split_header(file.source.text)
    return read_with_header(header, file.options) if header else None


def _read_body(header: LevelHeader) -> tuple[tuple[Edge, ...], tuple[EdgeComment, ...]]:
    """Return the edges and the comments below `header`. The edges of a table are directed."""
    lines = header.body.split("\n")
    body = edge_list.enumerate_lines(lines, header.body_line_number)
    if edge_list.skip_title(body) or not edge_table.has_edge_headings(body[:1]):
        return edge_list.read_edges(body), edge_list.read_comments(lines)
    table = edge_table.read_edge_table(body, ImportOptions())
    if table.ambiguities:
        raise MazeError(table.ambiguities[0].message)
    comments = (EdgeComment(line, None) for line in lines if edge_list.is_comment(line))
    return tuple(dict.fromkeys(table.edges)), tuple(comments)


def _is_graph_header(header: LevelHeader) -> bool:
    """Return True if `header` declares the graph format.

    If it declares no format, a graph is recognised by a named start and a body of edges.
    """
    if header.keys["format"] is not None:
        return header.keys["format"] in (GRAPH_FORMAT, TREE_SEARCH_FORMAT)
    starts = (value for key, value in header.keys.items() if key.lower() == "start")
    has_named_start = any(isinstance(start, str) for start in starts)
    if not has_named_start:
        return False
    body = edge_list.enumerate_lines(header.body.split("\n"))
    return bool(edge_list.skip_title(body)) or edge_table.has_edge_headings(body)


def _is_iterative(algorithm: str | None) -> bool:
    return algorithm is not None and ALGORITHMS[normalise_algorithm_name(algorithm)].is_iterative


def _get_required_format(level: Level) -> int:
    """Return the oldest format in which the graph `level` has its present meaning."""
    has_variant = level.rules.duplicate_check or level.rules.depth_limit is not None
    return TREE_SEARCH_FORMAT if has_variant or _is_iterative(level.algorithm) else GRAPH_FORMAT


def read_with_header(header: LevelHeader, options: ImportOptions) -> Level | None:
    """Parse a graph level from `header` and its body. Return None if it is a tile maze."""
    if not _is_graph_header(header):
        return None
    keys = dict(header.keys)
    edges, edge_comments = _read_body(header)
    start = pop_value(keys, "start", str, "")
    goals = pop_strings(keys, "goals") or (pop_value(keys, "goal", str, ""),)
    isolated_nodes = pop_strings(keys, "nodes")
    known = {*isolated_nodes, *graph_keys.list_node_names(edges)}
    endpoints = {"start": [options.start_name or start], "goal": options.goal_names or goals}
    for key, names in endpoints.items():
        if unknown := [name for name in names if name not in known]:
            key_match = re.search(rf"(?im)^[ \t]*{key}s?\s*=.*{re.escape(unknown[0])}", header.text)
            line = (
                f"line {header.text.count(chr(10), 0, key_match.start()) + 1}: "
                if key_match
                else ""
            )
            raise MazeError(f"{line}the {key} {unknown[0]!r} is not a node")
    graph = Graph(
        isolated_nodes,
        edges,
        endpoints["start"][0],
        tuple(endpoints["goal"]),
        graph_keys.pop_heuristic_values(keys),
        graph_keys.pop_positions(keys, known),
    )
    weight = pop_rules(dict(keys), GRAPH_RULES)[0].weight
    defaults = get_graph_file_defaults(weight)
    if keys["format"] == GRAPH_FORMAT and _is_iterative(
        pop_value(dict(keys), "algorithm", str, None)
    ):
        defaults = replace(defaults, duplicate_check="visited")  # the rule that its sheet prints
    level = maze_format.build_level(keys, Level(graph, rules=defaults))
    return replace(level, comments=header.comments, edge_comments=edge_comments)


def serialise_graph(level: Level) -> bytes:
    """Serialise the graph `level` in format 3 or 4."""
    graph = level.graph
    assert graph
    keys = {
        "format": _get_required_format(level),
        "title": level.title or None,
        "hint": level.hint or None,
        "algorithm": level.algorithm,
        "speed": level.speed,
        **graph_keys.build_graph_keys(graph),
        **diff_rules(get_graph_file_defaults(level.rules.weight), level.rules),
    }
    present_keys = {name: value for name, value in keys.items() if value is not None}
    header = "".join(f"{comment}\n" for comment in level.comments) + tomli_w.dumps(
        present_keys | level.extras | build_page_tables(level)
    )
    if graph.positions:  # one line per node; tomli_w would write four
        quoted = (tomli_w.dumps({name: 0}).removesuffix("0\n") for name in graph.positions)
        pairs = zip(quoted, graph.positions.values(), strict=True)
        header += "\n[places]\n" + "".join(
            f"{key}[{format_decimal(x)}, {format_decimal(y)}]\n" for key, (x, y) in pairs
        )
    body = edge_list.write_edges(graph.edges, level.edge_comments)
    return f"{DELIMITER}\n{header}{DELIMITER}\n{body}".encode(errors="replace")
