"""A level: a maze or a graph, with its metadata, puzzle and lesson pages."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mazegame.core.graph import EdgeComment, Graph
from mazegame.core.tile_map import Maze, MazeError, Rules, Tile, Tiles, format_tile
from mazegame.registry import load_service

OBJECTIVES = ("detour", "wade", "fool", "guide", "race")
MECHANICS = ("checkpoints", "trapdoors", "paved", "walkers")
MAX_PIECES_PER_MECHANIC = 9  # of each kind but paving
LABEL_MODES = ("none", "distance", "order", "parents", "keys")
PANELS = ("frontier", "code", "recursion", "tree", "table", "summary", "none")
QUESTION_TYPES = (
    "next",
    "visits",
    "joins",
    "order",
    "figures",
    "walls",
    "table",
    "estimate",
    "why",
)
MAX_PAGES = 200
MAX_PAGE_TILES = 64 * 64
MAX_PAGE_NODES = 100
MAX_CHOICES = 4
DEFAULT_RULES = Rules()

Board = Maze | Graph


def get_board_size(board: Board) -> int:
    """Return the number of tiles or nodes in `board`."""
    return len(board.nodes) if isinstance(board, Graph) else board.tiles.size


def require_tile_maze(board: Board) -> Maze:
    """Return `board` if it is a tile maze. Raise MazeError if it is a graph."""
    if isinstance(board, Graph):
        raise MazeError("This requires a tile maze, but the level is a graph.")
    return board


@dataclass(frozen=True)
class Puzzle:
    objective: str
    walls: int
    par: int | None = None
    proven: bool = False
    solution: tuple[Tile, ...] = ()
    extras: dict[str, Any] = field(default_factory=dict)
    checkpoints: tuple[Tile, ...] = ()
    trapdoors: tuple[tuple[Tile, Tile], ...] = ()
    paved: tuple[Tile, ...] = ()
    walkers: tuple[Tile, ...] = ()

    @property
    def occupied_tiles(self) -> list[Tile]:
        """The checkpoint, trapdoor, paving and walker tiles, which cannot hold a wall."""
        doors = [tile for door in self.trapdoors for tile in door]
        return [*self.checkpoints, *doors, *self.paved, *self.walkers]

    @property
    def without_solution(self) -> "Puzzle":
        """A copy with the par and the solution cleared."""
        return replace(self, par=None, proven=False, solution=())

    def remove_blocked_pieces(self, maze: Maze) -> "Puzzle":
        """Return a copy without the pieces that are on a wall of `maze` or out of bounds."""
        return replace(
            self,
            checkpoints=tuple(filter(maze.is_open, self.checkpoints)),
            trapdoors=tuple(door for door in self.trapdoors if all(map(maze.is_open, door))),
            paved=tuple(filter(maze.is_open, self.paved)),
            walkers=tuple(filter(maze.is_open, self.walkers)),
        )


def check_rules(board: Board, rules: Rules) -> None:
    """Raise MazeError if `rules` do not apply to the type of `board`."""
    is_graph = isinstance(board, Graph)
    if is_graph and not rules.is_for_graph:
        raise MazeError(f"order must be alphabetical or listed for a graph, got {rules.order!r}")
    if is_graph and (rules.diagonals or rules.heuristic):
        raise MazeError(
            "diagonals and heuristic apply only to tile mazes; a graph uses its estimates"
        )
    if rules.is_for_graph and not is_graph:
        raise MazeError(f"order {rules.order!r} applies only to graphs; use an order such as LURD")


class AnswerChoice(NamedTuple):
    text: str
    explanation: str  # why this choice is correct or incorrect


@dataclass(frozen=True)
class LessonPage:
    """A lesson page: one step of a search, with text and an optional question.

    Only a multiple-choice ("why") question stores its answer. Other answers are computed from the
    trace.
    """

    board: Board
    rules: Rules
    algorithm: str
    step: int  # -1 means the last step
    title: str = ""
    text: str = ""
    labels: str = "none"
    panel: str = "frontier"
    ask: str = ""
    compare: str = ""  # a second algorithm, shown side by side
    count: int = 0  # the number of visits to click or of walls to place
    tile: Tile | None = None  # the outlined tile; a question on g, h and f refers to it
    node: str = ""  # the equivalent of `tile` on a graph
    prompt: str = ""  # the text of a multiple-choice question
    choices: tuple[AnswerChoice, ...] = ()  # the first choice is the correct one
    extras: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, allowed in (
            ("labels", LABEL_MODES),
            ("panel", PANELS),
            ("ask", ("", *QUESTION_TYPES)),
        ):
            if getattr(self, name) not in allowed:
                raise MazeError(
                    f"{name} must be one of {', '.join(filter(None, allowed))}, "
                    f"got {getattr(self, name)!r}"
                )
        if self.step < -1 or self.count < 0:
            raise MazeError(
                f"step must be at least -1 and count at least 0, got {self.step} and {self.count}"
            )
        if self.ask == "why" and not 2 <= len(self.choices) <= MAX_CHOICES:
            raise MazeError(
                f'a "why" question needs 2 to {MAX_CHOICES} choices, got {len(self.choices)}'
            )
        check_rules(self.board, self.rules)
        if isinstance(self.board, Graph):
            self._check_graph(self.board)
        else:
            self._check_maze(self.board)

    def _check_maze(self, maze: Maze) -> None:
        if maze.tiles.size > MAX_PAGE_TILES:
            raise MazeError(
                f"a page's maze has at most {MAX_PAGE_TILES:,} tiles, got {maze.tiles.size:,}"
            )
        if self.tile and not maze.is_in_bounds(self.tile):
            raise MazeError(
                f"the tile {format_tile(self.tile)} is outside "
                f"the {maze.row_count}x{maze.column_count} map"
            )
        if self.panel == "table" or self.ask in ("table", "estimate"):
            raise MazeError(
                'the "table" panel and the "table" and "estimate" questions require a graph'
            )

    def _check_graph(self, graph: Graph) -> None:
        if len(graph.nodes) > MAX_PAGE_NODES:
            raise MazeError(
                f"a page's graph has at most {MAX_PAGE_NODES} nodes, got {len(graph.nodes)}"
            )
        if self.node and self.node not in graph.node_ids:
            raise MazeError(f"{self.node!r} is not a node of the page's graph")
        if self.tile or self.ask == "walls":
            raise MazeError('tile and ask = "walls" require a tile maze, but the page has a graph')

    @property
    def maze(self) -> Maze:
        return require_tile_maze(self.board)


@dataclass(frozen=True)
class Level:
    board: Board
    title: str = ""
    hint: str = ""
    algorithm: str | None = None
    rules: Rules = DEFAULT_RULES
    speed: float | None = None  # steps per second
    generated: str = ""  # the generator method and seed
    puzzle: Puzzle | None = None
    extras: dict[str, Any] = field(default_factory=dict)  # unknown keys, kept for the next save
    comments: tuple[str, ...] = ()  # header comments, kept for the next save
    pages: tuple[LessonPage, ...] = ()  # a level with pages is a lesson
    edge_comments: tuple[EdgeComment, ...] = ()
    is_headerless: bool = field(default=False, compare=False)  # read from a grid with no header
    assumed: str = field(default="", compare=False)  # the parser's assumptions, for the user
    import_summary: str = field(default="", compare=False)  # what an importer read
    # The board or the rules were edited after `hint` was loaded or typed. It is not saved.
    is_hint_stale: bool = field(default=False, compare=False)
    is_imported: bool = field(default=False, compare=False)  # imported from another file format

    def __post_init__(self) -> None:
        check_rules(self.board, self.rules)

    @property
    def import_note(self) -> str:
        """The import summary followed by the importer's assumptions, for display."""
        return f"{self.import_summary} {self.assumed}".strip()

    @property
    def visible_hint(self) -> str:
        return "" if self.is_hint_stale else self.hint

    @property
    def graph(self) -> Graph | None:
        return self.board if isinstance(self.board, Graph) else None

    @property
    def maze(self) -> Maze:
        return require_tile_maze(self.board)

    @property
    def tiles(self) -> Tiles:
        return self.maze.tiles

    @property
    def start(self) -> Tile:
        return self.maze.start

    @property
    def goals(self) -> tuple[Tile, ...]:
        return self.maze.goals

    def _repr_svg_(self) -> str:
        """Return the board as SVG, for display in Jupyter."""

        markup: str = load_service("level_svg")(self.board)
        return markup

    def _repr_png_(self) -> bytes:
        """Return the board as PNG, which JupyterLab displays in an untrusted notebook."""
        data: bytes = load_service("level_png")(self.board)
        return data

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tiles, dtype=dtype, copy=copy)
