"""The protocols that a trace provider implements for the Sandbox."""

from collections.abc import Mapping
from typing import ClassVar, Protocol

from mazegame.core.level import Board
from mazegame.core.tile_map import Rules
from mazegame.editor.document import Document
from mazegame.registry import TraceProvider, get_extensions
from mazegame.search.controller import SearchController, create_builtin_trace
from mazegame.search.explanation import LineEvent
from mazegame.search.trace import Trace
from mazegame.util.int_arrays import IntArray

EXTERNAL_ALGORITHM = "own"  # the source's name among the algorithms


class BackgroundActivity(Protocol):
    """Background work that the Sandbox advances on every frame."""

    @property
    def is_busy(self) -> bool:
        """True while the user is waiting for a result."""

    @property
    def state(self) -> object:
        """A value that changes whenever the screen must be redrawn."""

    def advance(self, deadline: float) -> None: ...


class Inspector(BackgroundActivity, Protocol):
    """Steps through the lines of one trace, in place of the built-in line stepper."""

    tabs: ClassVar[Mapping[str, str]]  # the extra sidebar tabs: their labels, by name

    @property
    def line(self) -> LineEvent | None:
        """The line that has been stepped to, if any."""

    @property
    def better_path(self) -> IntArray:
        """The nodes of an optimal path if the trace's path is not optimal, else empty."""

    def step_line(self, direction: int, /) -> None:
        """Step one line forwards (1) or backwards (-1)."""

    def handle_click(self, node: int) -> bool:
        """Return True if the click on `node` was consumed, and must not edit the board."""


class TraceSource(BackgroundActivity, Protocol):
    """An external search, which the Sandbox lists beside the built-in algorithms."""

    provider_name: ClassVar[str]  # as in the registry

    @property
    def title(self) -> str: ...

    @property
    def revision(self) -> int:
        """A counter that increases whenever the trace must be created again."""

    @property
    def follows_edits(self) -> bool:
        """False for a recording, which does not depend on the board."""

    @property
    def baseline_algorithm(self) -> str:
        """The built-in algorithm to compare this source with, or "" for the level's algorithm."""

    @property
    def coordinate_style(self) -> str:
        """The coordinate format of this source's tiles, or "" for the user's setting."""

    @property
    def hint(self) -> str:
        """Text that replaces the hint under the board, or ""."""

    def create_trace(self, board: Board, rules: Rules, algorithm: str) -> Trace:
        """Create this source's trace. `algorithm` is the level's algorithm."""

    def get_inspector(
        self, trace: Trace, controller: SearchController, previous: Inspector | None
    ) -> Inspector | None:
        """Return the inspector of `trace`, which is `previous` if that is still valid."""

    def close(self) -> None: ...


class SourceSlot:
    """Holds the current source, which outlives the documents that it is run on."""

    def __init__(self) -> None:
        self.source: TraceSource | None = None

    @property
    def revision(self) -> object:
        return self.source and (self.source, self.source.revision)

    @property
    def provider(self) -> TraceProvider:
        """The registry row of the current source."""
        assert self.source
        rows = get_extensions(TraceProvider)
        return next(row for row in rows if row.name == self.source.provider_name)

    def set_source(self, source: TraceSource | None) -> None:
        """Replace the current source with `source`, and close the old one if they differ."""
        if self.source and self.source is not source:
            self.source.close()
        self.source = source

    def create_trace(self, document: Document, name: str, board: Board, rules: Rules) -> Trace:
        """Start the trace of the algorithm `name`, which may be `EXTERNAL_ALGORITHM`.

        A method of `SearchState` would form a reference cycle and delay freeing the trace.
        """
        if name == EXTERNAL_ALGORITHM and self.source:
            return self.source.create_trace(board, rules, document.algorithm)
        return create_builtin_trace(name, board, rules)
