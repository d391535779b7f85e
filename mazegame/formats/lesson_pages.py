"""Parse and serialise lesson pages, which are `[[page]]` tables in a level header."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mazegame.core.graph import GRAPH_RULES, Graph
from mazegame.core.level import MAX_PAGES, AnswerChoice, Board, LessonPage, Level
from mazegame.core.tile_map import Maze, MazeError, Rules
from mazegame.formats import native_grid
from mazegame.formats.candidate import ImportOptions
from mazegame.formats.candidate_selection import CandidateSelection
from mazegame.formats.characters import build_character_grid
from mazegame.formats.header import (
    TREE_SEARCH_FORMAT,
    diff_rules,
    pop_rules,
    pop_strings,
    pop_value,
)
from mazegame.registry import LazyModule
from mazegame.search import ALGORITHMS, normalise_algorithm_name

if TYPE_CHECKING:
    from mazegame.formats import edge_list, graph_keys
else:
    edge_list = LazyModule("mazegame.formats.edge_list")
    graph_keys = LazyModule("mazegame.formats.graph_keys")

SCALAR_KEYS = (
    "title",
    "text",
    "labels",
    "panel",
    "ask",
    "compare",
    "count",
    "tile",
    "node",
    "prompt",
)


def read_pages(
    keys: dict[str, Any], board: Board, rules: Rules, algorithm: str, version: int | None
) -> tuple[LessonPage, ...]:
    """Pop the `[[page]]` tables from `keys` and parse them as level format `version`.

    A `page` key of any other type, such as a page number, is user-defined and is left in `keys`.
    """
    tables = keys.get("page")
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        return ()
    if len(tables) > MAX_PAGES:
        raise MazeError(f"a lesson can have at most {MAX_PAGES} pages, got {len(tables)}")
    pages = []
    for number, table in enumerate(keys.pop("page"), 1):
        try:
            pages.append(_parse_versioned_page(table, board, rules, algorithm, version))
        except MazeError as error:
            raise MazeError(f"page {number}: {error}") from error
    return tuple(pages)


def _has_iterative_graph_search(page: LessonPage) -> bool:
    """Return True if `page` runs an iterative search on a graph, for a board or a placeholder."""
    return isinstance(page.board, Graph) and any(
        name in (page.algorithm, page.compare) or f"{{{name}." in page.text
        for name, algorithm in ALGORITHMS.items()
        if algorithm.is_iterative
    )


def _parse_versioned_page(
    keys: dict[str, Any], board: Board, rules: Rules, algorithm: str, version: int | None
) -> LessonPage:
    """Parse a page. Before format 4, iterative searches default to the `visited` check."""
    has_explicit_check = "duplicate_check" in map(str.lower, keys)
    page = _parse_page(keys, board, rules, algorithm)
    is_old_format = version is not None and version < TREE_SEARCH_FORMAT
    uses_default_check = not (has_explicit_check or page.rules.duplicate_check)
    if is_old_format and uses_default_check and _has_iterative_graph_search(page):
        return replace(page, rules=replace(page.rules, duplicate_check="visited"))
    return page


def _pop_page_board(keys: dict[str, Any]) -> Board | None:
    """Pop and parse the maze or graph that a page defines in `keys`, or return None."""
    if rows := pop_strings(keys, "grid"):
        candidate = native_grid.build_candidate(
            build_character_grid(native_grid.parse_grid_rows(list(rows), 1))
        )
        native_grid.apply_endpoint_costs(candidate, pop_value(keys, "mud_under_ends", list, []))
        return CandidateSelection([candidate], ImportOptions()).resolve_level().maze
    if not (isinstance(keys.get("edges"), list) and "start" in keys):
        return None
    edges = edge_list.read_edges(edge_list.enumerate_lines(pop_strings(keys, "edges")))
    isolated_nodes = pop_strings(keys, "nodes")
    return Graph(
        isolated_nodes,
        edges,
        pop_value(keys, "start", str, ""),
        pop_strings(keys, "goals"),
        graph_keys.pop_heuristic_values(keys),
        graph_keys.pop_positions(keys, {*isolated_nodes, *graph_keys.list_node_names(edges)}),
    )


def _get_default_rules(board: Board, level_rules: Rules) -> Rules:
    """Return the default rules for a page's `board`: `level_rules` if they apply to its type."""
    if isinstance(board, Graph) == level_rules.is_for_graph:
        return level_rules
    return GRAPH_RULES if isinstance(board, Graph) else Rules()


def _pop_choices(keys: dict[str, Any]) -> tuple[AnswerChoice, ...]:
    choices = []
    for pair in [pop_value(keys, "right", list, []), *pop_value(keys, "wrong", list, [])]:
        match pair:
            case [str(text), str(explanation)]:
                choices.append(AnswerChoice(text, explanation))
            case _:
                raise MazeError(
                    f'right and each item of wrong must be ["choice", "reason"], got {pair!r:.40}'
                )
    return tuple(choices)


def _parse_page(keys: dict[str, Any], board: Board, rules: Rules, algorithm: str) -> LessonPage:
    board = _pop_page_board(keys) or board
    rules, errors = pop_rules(keys, _get_default_rules(board, rules))
    if errors:
        raise MazeError(errors[0])
    step = -1 if keys.get("step") == "end" and keys.pop("step") else pop_value(keys, "step", int, 0)
    compare = pop_value(keys, "compare", str, "")
    tile = pop_value(keys, "tile", list, [])
    if tile and [type(number) for number in tile] != [int, int]:
        raise MazeError(f"tile must be [row, column], got {tile!r:.40}")
    ask = pop_value(keys, "ask", str, "").lower()
    return LessonPage(
        board.copy(),
        rules,
        normalise_algorithm_name(pop_value(keys, "algorithm", str, algorithm)),
        step,
        title=pop_value(keys, "title", str, ""),
        text=pop_value(keys, "text", str, ""),
        labels=pop_value(keys, "labels", str, LessonPage.labels).lower(),
        panel=pop_value(keys, "panel", str, LessonPage.panel).lower(),
        ask=ask,
        compare=compare and normalise_algorithm_name(compare),
        count=pop_value(keys, "count", int, 0),
        tile=(tile[0], tile[1]) if tile else None,
        node=pop_value(keys, "node", str, "") if isinstance(board, Graph) else "",
        prompt=pop_value(keys, "prompt", str, "") if ask == "why" else "",
        choices=_pop_choices(keys) if ask == "why" else (),
        extras=keys,
    )


def _build_board_keys(board: Board) -> dict[str, Any]:
    if isinstance(board, Maze):
        keys: dict[str, Any] = {"grid": native_grid.encode_grid(board).tobytes().decode().split()}
        if mud := native_grid.list_endpoint_costs(board):
            keys["mud_under_ends"] = mud
        return keys
    keys = {
        "edges": edge_list.write_edges(board.edges).splitlines(),
        **graph_keys.build_graph_keys(board),
    }
    if board.positions:
        keys["places"] = dict(board.positions)
    return keys


def _build_page_table(page: LessonPage, level: Level) -> dict[str, Any]:
    table: dict[str, Any] = {
        "algorithm": page.algorithm,
        "step": page.step if page.step >= 0 else "end",
    }
    for name in SCALAR_KEYS:
        if (value := getattr(page, name)) != getattr(LessonPage, name):
            table[name] = value
    if page.choices:
        table |= {"right": page.choices[0], "wrong": page.choices[1:]}
    if _has_iterative_graph_search(page):  # its default depends on the level's format
        table["duplicate_check"] = page.rules.duplicate_check
    if page.board != level.board:
        table |= _build_board_keys(page.board)
    return page.extras | table | diff_rules(_get_default_rules(page.board, level.rules), page.rules)


def build_page_tables(level: Level) -> dict[str, Any]:
    """Return the `page` key for the header of `level`, or {} if it has no pages."""
    return {"page": [_build_page_table(page, level) for page in level.pages]} if level.pages else {}
