"""The Sandbox's state: the open document, and the operations that replace it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mazegame import formats
from mazegame.app import file_commands
from mazegame.app.autosave import Autosaver
from mazegame.app.hints import get_graph_hint, get_maze_hint
from mazegame.app.prompts import Flow, await_job
from mazegame.app.search_state import SearchState
from mazegame.app.trace_source import EXTERNAL_ALGORITHM, SourceSlot, TraceSource
from mazegame.app.user_state import UserState
from mazegame.core.graph import GRAPH_RULES
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError, Rules, Tile
from mazegame.editor.document import Document
from mazegame.editor.file_binding import FileBinding
from mazegame.editor.graph_tools import GraphTools
from mazegame.editor.operations import create_blank_maze
from mazegame.editor.toolbox import Toolbox
from mazegame.formats import maze_format, native_grid, read_file
from mazegame.registry import LazyModule
from mazegame.rendering.graph_layout import precompute_graph
from mazegame.search import ALGORITHMS
from mazegame.search.timeline import Timeline
from mazegame.storage import directories
from mazegame.storage.overwrite_policy import get_file_version
from mazegame.util.jobs import Job, run_in_thread
from mazegame.util.text import format_count

if TYPE_CHECKING:
    from mazegame.app import generation_playback
    from mazegame.editor import graph_operations
    from mazegame.generators import GenerationResult
    from mazegame.search.graphs import junctions
else:
    generation_playback = LazyModule("mazegame.app.generation_playback")
    graph_operations = LazyModule("mazegame.editor.graph_operations")
    junctions = LazyModule("mazegame.search.graphs.junctions")

JUNCTION_GRAPH_HINT = (
    "Each junction and dead end is now a node, and each corridor an edge with its cost."
)

LevelTransform = Callable[[Level], Level]


def load_last_document(user: UserState, transform: LevelTransform) -> Document:
    """Load the most recently opened level, or the first built-in level if that fails."""
    settings = user.settings
    if settings["last_level"]:
        with suppress(MazeError, ValueError, TypeError):
            path = Path(settings["last_level"])
            import_options = file_commands.load_last_import_options(settings)
            version = get_file_version(path)
            level = read_file(path, import_options)
            if settings["algorithm"] in ALGORITHMS:
                level = replace(level, algorithm=settings["algorithm"])
            return Document(transform(level), path, version, import_options)
    return Document(transform(read_file(directories.FIRST_LEVEL)), directories.FIRST_LEVEL)


class SandboxState:
    def __init__(self, user: UserState, document: Document) -> None:
        self.user = user
        self.document = document
        self.source_slot = SourceSlot()
        self.searches = SearchState(document, user, self.source_slot)
        self.toolbox = Toolbox()
        self.graph_tools = GraphTools()
        self.autosaver = Autosaver(user)
        self.is_presenting = False
        self._generation_playback: generation_playback.GenerationPlayback | None = None

    @property
    def hint(self) -> str:
        """The text under the board."""
        source = self.source_slot.source
        has_other_hint = (source and source.hint) or self.document.level.graph
        return self.level_hint if has_other_hint else self.toolbox.hint or self.level_hint

    @property
    def level_hint(self) -> str:
        """The text under the board while the tile tool has no hint."""
        source = self.source_slot.source
        if source and source.hint:
            return source.hint
        if self.document.level.graph:
            return get_graph_hint(self.document, self.graph_tools)
        is_external = self.searches.algorithm == EXTERNAL_ALGORITHM
        follows_edits = source.follows_edits if source and is_external else True
        return get_maze_hint(self.document.level, follows_edits)

    @property
    def generation_playback(self) -> generation_playback.GenerationPlayback | None:
        """The playback of the maze's generation, or None if none is active."""
        playback = self._generation_playback
        if playback and (playback.is_finished or playback.maze is not self.document.level.board):
            self._generation_playback = None
        return self._generation_playback

    def stop_generation_playback(self) -> bool:
        """Stop the generation playback, and return True if one was active."""
        was_playing = bool(self.generation_playback)
        self._generation_playback = None
        return was_playing

    @property
    def timeline(self) -> Timeline:
        return (
            self.generation_playback.timeline
            if self.generation_playback
            else self.searches.controller
        )

    def advance(self, seconds: float, deadline: float) -> bool:
        """Advance playback by `seconds`, computing until `deadline`. Return True on any change."""
        if self.generation_playback:
            return self.generation_playback.advance(seconds)
        if self.source_slot.source:
            self.source_slot.source.advance(deadline)
        return self.searches.advance(seconds, deadline)

    def toggle_presentation(self) -> None:
        self.stop_generation_playback()
        self.is_presenting = not self.is_presenting
        if self.is_presenting and self.searches.controller.is_playing:
            self.searches.controller.seek(0)  # a presentation starts at step 0

    def save_document(self) -> Flow[None]:
        return file_commands.save_document(self.document, self.user)

    def save_document_as(self) -> Flow[None]:
        return file_commands.save_document_as(self.document, self.user)

    def close_document(self) -> Flow[None]:
        return file_commands.close_document(self.document, self.user)

    def set_document(self, document: Document) -> None:
        """Replace the open document with `document`. Unsaved edits are discarded."""
        self.toolbox.deselect()
        self.document = document
        previous = self.searches
        is_external = EXTERNAL_ALGORITHM in previous.controller.algorithms
        self.searches = SearchState(
            document, self.user, self.source_slot, previous.is_comparing, is_external
        )

    def edit_file(self, path: Path) -> Flow[None]:
        """Close the open document, and read `path` as the new one."""
        yield from self.close_document()
        version = get_file_version(path)
        self.set_document(Document(read_file(path), path, version))

    def open_document(self, document: Document) -> Flow[None]:
        yield from self.close_document()
        self.set_document(document)

    def show_source(self, source: TraceSource) -> None:
        """Make `source` the external search, and switch to it."""
        self.source_slot.set_source(source)
        self.stop_generation_playback()
        self.searches.panel.open()
        self.searches.select_algorithm(EXTERNAL_ALGORITHM)

    def create_maze(self, rows: int, columns: int) -> Flow[None]:
        return self.open_document(Document(Level(create_blank_maze(rows, columns))))

    def create_graph(self) -> Flow[None]:
        return self.open_document(
            Document(Level(graph_operations.BLANK_GRAPH, algorithm="astar", rules=GRAPH_RULES))
        )

    def convert_to_graph(self) -> Flow[None]:
        """Open the maze's junction graph as a new level, so the maze's file is not overwritten."""
        old_level = self.document.level
        graph = yield from await_job(
            "Finding junctions",
            run_in_thread(partial(junctions.build_junction_graph, old_level.maze, old_level.rules)),
        )
        rules = replace(
            old_level.rules,
            order=GRAPH_RULES.order,
            ties=GRAPH_RULES.ties,
            reopen=GRAPH_RULES.reopen,
            diagonals=False,
            heuristic="",
        )
        title = f"{self.document.title} as a graph"
        yield from self._replace_board(Level(graph, title, JUNCTION_GRAPH_HINT, rules=rules))

    def reset_graph_layout(self) -> Flow[None]:
        if graph := self.document.level.graph:
            graph = replace(graph, positions={})
            yield from await_job("Laying out", run_in_thread(partial(precompute_graph, graph)))
            self.document.update_level(board=graph)

    def generate_maze(self, job: Job[GenerationResult], animate: bool = False) -> Flow[None]:
        generation = yield from await_job("Generating", job)
        playback = None
        if animate and generation_playback.can_play_generation(generation):
            playback_job = run_in_thread(
                partial(generation_playback.GenerationPlayback, generation)
            )
            playback = yield from await_job("Generating", playback_job)
        yield from self._replace_board(generation.level)
        self._generation_playback = playback

    def generate_in_selection(self, job: Job[GenerationResult]) -> Flow[None]:
        """Fill the selection with the result of `job`, which must have its size."""
        generation = yield from await_job("Generating", job)
        if selection := self.toolbox.selection:
            selection.fill_with_maze(generation.level.tiles)

    def paste_block(self, text: str, centre: Tile) -> bool:
        """Paste `text` as a floating block around `centre`. Return False if it is a whole level.

        Without a selection, a grid that has endpoints or is larger than the map is a whole level.
        """
        block = None if self.document.level.graph else native_grid.parse_block(text)
        if block is None:
            return False
        rows, columns = self.document.level.tiles.shape
        is_oversized = block.shape[0] > rows or block.shape[1] > columns
        if not self.toolbox.selection and (
            is_oversized or any(symbol in text for symbol in "STst")
        ):
            return False
        self.stop_generation_playback()
        self.toolbox.paste_block(self.document, block, centre)
        return True

    def _replace_board(self, level: Level) -> Flow[None]:
        old_level = self.document.level
        if old_level.pages:  # keep the lesson: the new board is for its next page
            rules = level.rules if old_level.graph or level.graph else old_level.rules
            level = replace(
                old_level, board=level.board, rules=rules, generated=level.generated, puzzle=None
            )
        return self._replace_level(
            level, is_scratch=self.document.binding.is_scratch or not old_level.pages
        )

    def format_level(self) -> str:
        level = self.document.level
        if level.graph:
            return formats.serialise_level(level).decode()
        bare_level = Level(
            level.maze,
            rules=level.rules if level.puzzle else Rules(),
            puzzle=level.puzzle,
            is_headerless=True,
        )
        return maze_format.serialise_maze(bare_level, keep_bare=True).decode()

    def paste_level(self, pasted_level: Level) -> Flow[None]:
        """Paste `pasted_level`.

        A lesson or graph replaces the open level; a maze keeps the open level's title and hint.
        """
        replaces_level = pasted_level.pages or pasted_level.graph or self.document.level.graph
        level = (
            replace(pasted_level, is_imported=False)
            if replaces_level
            else self._merge_pasted_maze(pasted_level)
        )
        yield from self._replace_level(level, self.document.binding.is_scratch)
        message = (
            f"Pasted a lesson of {format_count(len(pasted_level.pages), 'page')}."
            if pasted_level.pages
            else "Pasted."
        )
        self.user.notify(f"{message} {pasted_level.import_note}".strip())

    def _merge_pasted_maze(self, pasted_level: Level) -> Level:
        old_level = self.document.level
        rules = (
            old_level.rules
            if pasted_level.is_imported or pasted_level.is_headerless
            else pasted_level.rules
        )
        level = replace(old_level, board=pasted_level.maze, rules=rules, generated="", puzzle=None)
        if self.document.path and directories.is_builtin(self.document.path):
            # A built-in title and hint describe the previous maze.
            return replace(level, title=pasted_level.title, hint=pasted_level.hint)
        return level

    def _replace_level(self, level: Level, is_scratch: bool) -> Flow[None]:
        """Replace the level with `level` in one undo step.

        The undo history is lost on close, so unsaved edits are first saved as a draft.
        """
        document = self.document
        if not (document.is_newly_loaded and document.level.generated):
            yield from file_commands.close_document(document, self.user, should_prompt=False)
        source = None if is_scratch else document.path
        document.load_level(level, FileBinding(source, is_scratch=is_scratch))
        self.set_document(document)

    def close(self, is_clean_exit: bool) -> None:
        self.source_slot.set_source(None)
        file_commands.store_last_document(self.document, self.user)
        self.autosaver.close(self.document, is_clean_exit)
