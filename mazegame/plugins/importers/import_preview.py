"""The state of the import dialog: the source file, its parse candidates and the import options."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from math import dist
from typing import TYPE_CHECKING, Any, NamedTuple

from mazegame.app.prompts import Flow, PluginDialogRequest, await_job
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError, Tile
from mazegame.formats import ImportOptions, create_selection, parse_file
from mazegame.formats.candidate import Ambiguity, Box, ParseCandidate
from mazegame.formats.candidate_selection import CandidateSelection
from mazegame.formats.characters import count_symbols, decode_symbol
from mazegame.formats.decoding import decode_text
from mazegame.formats.errors import FormatError
from mazegame.formats.graph_candidate import GraphCandidate, GraphSelection
from mazegame.plugins.importers.image.pixels import decode_image
from mazegame.rendering.graph_layout import precompute_graph
from mazegame.util.jobs import Task, run_in_thread
from mazegame.util.text import format_sentence

if TYPE_CHECKING:
    from PIL.Image import Image

ImportResult = list[ParseCandidate] | GraphCandidate

DIALOG_TARGET = "mazegame.plugins.importers.ui.import_dialog:ImportDialog"
MAX_WALL_OPTIONS = 8
SNAP_RADIUS = 3  # the distance in tiles within which a dragged endpoint snaps to floor


class PreviewState(NamedTuple):
    """One parse of a file: the importer's candidates, the selected one, and its level."""

    result: ImportResult
    selection: CandidateSelection | GraphSelection
    level: Level


def read_state(
    name: str, data: bytes, options: ImportOptions, result: ImportResult | None = None
) -> PreviewState:
    """Parse `data`, unless its `result` is given, and apply `options`."""
    found = result or parse_file(data, name, options)
    if isinstance(found, Level):
        raise MazeError("the file is a level, which has no import options")
    # Once confirmed, a graph's direction is checked even for the suggested endpoints.
    selection = create_selection(found, replace(options, is_confirmed=True))
    _ = selection.ambiguities  # a graph's are computed here, in the background
    level = selection.build_level()
    if level.graph:
        precompute_graph(level.graph)
    return PreviewState(found, selection, level)


class ImportPreview:
    def __init__(
        self, name: str, data: bytes, options: ImportOptions, result: ImportResult | None = None
    ) -> None:
        """Parse `data` with `options`. If it yields no level, `error_message` says why."""
        self.name = name
        self.options = options
        self.error_message = ""  # if set, the preview still shows the previous options
        self.format_name = options.format or ""
        self.state: PreviewState | None = None
        self._data = data
        self._parse_task: Task[PreviewState] | None = None
        try:
            self._set_state(read_state(name, data, options, result))
        except MazeError as error:
            self._set_error(error)

    def _set_state(self, state: PreviewState) -> None:
        self.state = state
        self.error_message = ""
        result = state.result
        self.format_name = (result[0] if isinstance(result, list) else result).format_name or "maze"

    def _set_error(self, error: MazeError) -> None:
        self.error_message = format_sentence(str(error))
        if isinstance(error, FormatError):
            self.format_name = error.format_name
            self.error_message = format_sentence(error.cause)

    # Source file

    @cached_property
    def image(self) -> "Image | None":
        with suppress(MazeError):
            return decode_image(self._data)
        return None

    @cached_property
    def _tile_ids(self) -> list[str]:
        """The IDs that may be the wall of a Tiled map."""
        result = self.state.result if self.state else []
        walls = [candidate.wall for candidate in result] if isinstance(result, list) else []
        return list(dict.fromkeys(walls))[:MAX_WALL_OPTIONS]

    @cached_property
    def lines(self) -> list[str]:
        with suppress(MazeError):
            return decode_text(self._data).rstrip("\n").split("\n")
        return []

    # Selected candidate

    @property
    def level(self) -> Level:
        assert self.state
        return self.state.level

    @property
    def grid(self) -> CandidateSelection | None:
        selection = self.state and self.state.selection
        return selection if isinstance(selection, CandidateSelection) else None

    @property
    def graph(self) -> GraphSelection | None:
        selection = self.state and self.state.selection
        return selection if isinstance(selection, GraphSelection) else None

    @property
    def candidate(self) -> ParseCandidate:
        assert self.grid
        return self.grid.best

    @property
    def selected_lines(self) -> tuple[int, int]:
        """The first and last lines that are read."""
        table_lines = self.graph.candidate.lines if self.graph else None
        return self.options.lines or table_lines or (1, len(self.lines))

    @property
    def pick_count(self) -> int:
        """The number of mazes or graphs in the file."""
        if self.graph:
            return self.graph.candidate.graph_count
        return len(self.grid.maze_labels) if self.grid else 0

    @property
    def ambiguities(self) -> list[Ambiguity]:
        return self.state.selection.ambiguities if self.state else []

    @property
    def ambiguous_tiles(self) -> list[Tile]:
        tiles = {tile for ambiguity in self.ambiguities for tile in ambiguity.tiles}
        return sorted(tiles - {*self.options.endpoints})

    @property
    def message(self) -> str:
        causes = dict.fromkeys(ambiguity.message for ambiguity in self.ambiguities)
        return (
            " ".join(map(format_sentence, causes)) or self.level.assumed or "No ambiguities found."
        )

    @property
    def wall_options(self) -> list[str]:
        """The wall symbols or shades that the user can select."""
        if self.candidate.pixel_extents:
            return ["dark", "light"]
        if self.format_name == "tiled" and self.candidate.wall:
            return self._tile_ids
        if self.candidate.symbols is None or not self.candidate.wall:
            return []
        common = [
            decode_symbol(symbol)
            for symbol in count_symbols(self.candidate.symbols)
            if symbol != " "
        ]
        return sorted({*common[:MAX_WALL_OPTIONS], self.candidate.wall})

    @property
    def confirmed_options(self) -> ImportOptions:
        """The import options that reproduce the previewed level without prompting."""
        return replace(self.options, is_confirmed=True)

    # Commands

    def update_options(self, **changes: Any) -> None:
        """Apply `changes` to the options, and parse the file again in the background.

        The endpoints are reset, because they refer to the old tiles.
        """
        self.options = replace(self.options, start=None, goals=(), **changes)
        job = run_in_thread(partial(read_state, self.name, self._data, self.options))
        self._parse_task = Task(job)

    def set_crop(self, box: Box | None) -> None:
        self.update_options(crop=box, pick=None, size=None)

    def set_format(self, name: str) -> None:
        """Parse the file as the format `name`, and reset the previous format's options."""
        self.options = ImportOptions(lines=self.options.lines)
        self.format_name = name
        self.state = None
        self.update_options(format=name)

    def set_lines(self, lines: tuple[int, int] | None) -> None:
        """Read only `lines`. The nodes may change, so the endpoints are reset."""
        self.update_options(lines=lines, start_name=None, goal_names=())

    def set_column(self, role_index: int, name: str) -> None:
        """Use the column `name` as the source (0), the target (1) or the cost (2)."""
        assert self.graph
        columns = [*(self.options.columns or self.graph.candidate.columns), ""][:3]
        columns[role_index] = name
        self.update_options(columns=tuple(filter(None, columns)))

    @property
    def is_busy(self) -> bool:
        return self._parse_task is not None

    def advance_parsing(self, deadline: float) -> None:
        try:
            if not (self._parse_task and self._parse_task.run_until(deadline, at_least_once=True)):
                return
            self._set_state(self._parse_task.result)
        except MazeError as error:
            self._set_error(error)
        self._parse_task = None

    def set_node_endpoints(self, start: str | None, goals: tuple[str, ...]) -> None:
        """Set the endpoints of a graph. The file is not parsed again, as that may be slow."""
        assert self.state
        self.options = replace(self.options, start_name=start, goal_names=goals)
        result = None if self.is_busy or self.error_message else self.state.result
        job = run_in_thread(partial(read_state, self.name, self._data, self.options, result))
        self._parse_task = Task(job)

    def find_nearest_endpoint(self, tile: Tile) -> Tile:
        return min(self.level.maze.endpoints, key=lambda endpoint: dist(endpoint, tile))

    def move_endpoint(self, endpoint: Tile, target: Tile) -> Tile:
        """Move `endpoint` to the free tile nearest `target`, and return its new position."""
        maze = self.level.maze
        steps = range(-SNAP_RADIUS, SNAP_RADIUS + 1)
        nearby_tiles = [(target[0] + down, target[1] + right) for down in steps for right in steps]
        ambiguous_tiles = self.candidate.ambiguous_tiles
        free = [tile for tile in nearby_tiles if tile in ambiguous_tiles or maze.is_open(tile)]
        free = [tile for tile in free if tile == endpoint or tile not in maze.endpoints]
        destination = min(free, key=lambda tile: dist(tile, target), default=endpoint)
        start, *goals = (destination if each == endpoint else each for each in maze.endpoints)
        self._set_endpoints(start, goals)
        return destination

    def swap_endpoints(self) -> None:
        start, goal, *others = self.level.maze.endpoints
        self._set_endpoints(goal, [start, *others])

    def _set_endpoints(self, start: Tile, goals: list[Tile]) -> None:
        if not (self.is_busy or self.error_message):
            wall = self.candidate.wall or None
            shown = replace(self.options, start=start, goals=tuple(goals), wall=wall)
            assert self.state
            assert isinstance(self.state.result, list)
            kept = [
                each
                for each in self.state.result
                if each is self.candidate or each.maze_label != self.candidate.maze_label
            ]
            self._set_state(read_state(self.name, self._data, shown, kept))
            self.options = shown


def show_preview(
    name: str, data: bytes, options: ImportOptions, result: ImportResult | None
) -> Flow[tuple[Level, ImportOptions]]:
    """Open the import dialog for `data`. Return the level and the chosen import options."""
    preview = yield from await_job(
        "Opening", run_in_thread(partial(ImportPreview, name, data, options, result))
    )
    yield PluginDialogRequest(DIALOG_TARGET, preview)
    return preview.level, preview.confirmed_options
