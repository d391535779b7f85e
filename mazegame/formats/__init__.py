"""Parse and serialise levels. A format is chosen by option, suffix or signature, or content.

Each reader returns parse candidates, and `candidate_selection.py` selects one or reports the
ambiguity.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mazegame.core.graph import format_decimal
from mazegame.core.level import Board, Level
from mazegame.core.tile_map import Maze, MazeError
from mazegame.formats import graph_format, maze_format
from mazegame.formats.candidate import Box, ImportOptions, ParseCandidate
from mazegame.formats.candidate_selection import CandidateSelection
from mazegame.formats.decoding import InputFile
from mazegame.formats.errors import AmbiguousError, FormatError, UnreadableError
from mazegame.formats.header import read_header
from mazegame.registry import Importer, LazyModule, get_extensions, load_target

if TYPE_CHECKING:
    from mazegame.formats import graph_candidate

    ParseResult = Level | list[ParseCandidate] | graph_candidate.GraphCandidate
else:
    graph_candidate = LazyModule("mazegame.formats.graph_candidate")

__all__ = [
    "AmbiguousError",
    "Box",
    "ImportOptions",
    "parse_level",
    "read_file",
    "read_stream",
    "serialise_level",
]

MAX_BYTES = 80_000_000  # the largest maze, with a separator and a space after every tile
TOO_LONG_MESSAGE = f"the file exceeds the limit of {MAX_BYTES // 10**6} MB"


@contextmanager
def prefix_errors(name: str) -> Iterator[None]:
    """Prepend the file name `name` to the message of any MazeError."""
    try:
        yield
    except MazeError as error:
        error.args = (f"{name}: {error}",)
        raise


def list_format_names() -> list[str]:
    return list(dict.fromkeys(row.name for row in get_extensions(Importer)))


def _read_native(file: InputFile) -> ParseResult | None:
    """Parse `file` in the `.maze` format, which needs no detection and no plugin."""
    options = file.options
    if options.lines or options.format not in (None, "maze"):
        return None
    header = read_header(file.data)
    if header and (level := graph_format.read_with_header(header, options)):
        return level
    if options.crop or options.size:
        return None
    return maze_format.read_grid(header) if header else maze_format.parse_ascii_grid(file)


def _select_importers(file: InputFile, suffix: str) -> list[Importer]:
    """Return the importers to try: by format option, signature or suffix, else the fallbacks."""
    rows = get_extensions(Importer)
    if name := file.options.format:
        if name not in (names := list_format_names()):
            raise MazeError(f"format must be one of {', '.join(names)}, got {name!r}")
        return [row for row in rows if row.name == name]
    signed = [row for row in rows if row.signature]
    return (
        [row for row in signed if suffix in row.suffixes]
        or [row for row in signed if re.match(row.signature, file.head)]
        or [row for row in rows if not row.signature]
    )


def _run_importers(file: InputFile, suffix: str) -> ParseResult:
    for row in _select_importers(file, suffix):
        try:
            result: ParseResult | None = load_target(row.target)(file)
        except UnreadableError:
            raise
        except MazeError as error:
            raise FormatError(row.name, str(error), row.options) from error
        if isinstance(result, graph_candidate.GraphCandidate):
            result.format_name = row.name
        for candidate in result if isinstance(result, list) else ():
            candidate.format_name = row.name
        if result:
            return result
    if file.options.format:
        raise FormatError(row.name, "the file is not in this format", "another --format")
    cause = "no maze found: expected a grid, a 0/1 matrix, a drawing, an image or a graph"
    raise FormatError(row.name, cause, row.options)


def parse_file(data: bytes, name: str, options: ImportOptions) -> ParseResult:
    """Return the level in `data`, or an importer's candidates. `name` provides the suffix."""
    if len(data) > MAX_BYTES:
        raise MazeError(TOO_LONG_MESSAGE)
    file = InputFile(data, options)
    result = _read_native(file) or _run_importers(file, Path(name).suffix.lower())
    if isinstance(result, list):
        if options.expects_graph:
            node = options.start_name or next(iter(options.goal_names), "")
            cause = (
                f"expected ROW,COL for a start or goal, got {node!r}: only nodes have names"
                if node
                else "--columns, --directed and --undirected apply only to graphs"
            )
            raise FormatError(result[0].format_name or "maze", cause, "--format NAME")
    elif options.endpoints and (isinstance(result, graph_candidate.GraphCandidate) or result.graph):
        raise MazeError("the file is a graph, so its start and goal must be given by name")
    return result


def create_selection(
    result: list[ParseCandidate] | graph_candidate.GraphCandidate, options: ImportOptions
) -> CandidateSelection | graph_candidate.GraphSelection:
    if isinstance(result, list):
        return CandidateSelection(result, options)
    return graph_candidate.GraphSelection(result, options)


def parse_level(data: bytes, name: str, options: ImportOptions | None = None) -> Level:
    """Parse `data`. Raise AmbiguousError if `options` leave more than one likely candidate."""
    options = options or ImportOptions()
    with prefix_errors(name):
        result = parse_file(data, name, options)
        if isinstance(result, Level):
            return result
        return create_selection(result, options).resolve_level()


def _normalise_board(board: Board) -> object:
    """Return a comparable form of `board`, with costs at the precision that a file stores."""
    if isinstance(board, Maze):
        return board
    costs = {
        endpoints: format_decimal(edge.cost) for edge in board.edges for endpoints in edge.arcs
    }
    return board.nodes, board.start, board.goals, costs


def serialise_level(level: Level, keep_bare: bool = False) -> bytes:
    """Serialise `level`. Raise MazeError unless the output reads back with the same board."""
    data = (
        graph_format.serialise_graph(level)
        if level.graph
        else maze_format.serialise_maze(level, keep_bare)
    )
    problem = "the level cannot be saved, because its file would not read back"
    if _normalise_board(parse_level(data, problem).board) != _normalise_board(level.board):
        raise MazeError(f"{problem}: the board differs")
    return data


def read_stream(stream: BinaryIO, name: str, options: ImportOptions | None = None) -> Level:
    return parse_level(stream.read(MAX_BYTES + 1), name, options)


def read_file(path: Path, options: ImportOptions | None = None) -> Level:
    return parse_level(read_contents(path), str(path), options)


def read_contents(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise MazeError(f"{path}: expected a file, got a directory")
        if path.stat().st_size > MAX_BYTES:
            raise MazeError(f"{path}: {TOO_LONG_MESSAGE}")
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise MazeError(f"{path}: {error.strerror or error}") from error
