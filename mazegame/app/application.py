"""The root of the application state. Every user action is a call on it or on a component."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar, cast

from mazegame.app import file_commands
from mazegame.app.prompts import Answer, Flow, Prompt
from mazegame.app.sandbox import LevelTransform, SandboxState, load_last_document
from mazegame.app.user_state import UserState
from mazegame.core.level import Level
from mazegame.editor.document import Document
from mazegame.formats import ImportOptions, read_contents, read_file
from mazegame.registry import (
    ModeExtension,
    TraceProvider,
    get_extensions,
    get_mode_extension,
    load_target,
)
from mazegame.storage import atomic_write, directories
from mazegame.storage.json_store import JsonStore
from mazegame.storage.overwrite_policy import get_file_version
from mazegame.util import jit

FLUSH_INTERVAL = 5.0  # seconds between retries of failed writes


ModeT = TypeVar("ModeT", bound="Mode")


class Mode:
    """The state of one tab of the window, created on first use."""

    name: ClassVar[str]  # the name of its `ModeExtension`

    def __init__(self, application: Application) -> None:
        self.application = application

    @property
    def is_available(self) -> bool:
        """False while the mode has nothing to show, in which case the Sandbox is shown."""
        return True

    @property
    def is_editing_document(self) -> bool:
        """True while the mode edits the Sandbox's document in its own screen."""
        return False

    @property
    def stores(self) -> Sequence[JsonStore]:
        """The JSON stores to flush periodically while the mode is active."""
        return ()

    def on_select(self, was_active: bool) -> None:
        """Handle a click on the mode's tab, or a press of its shortcut."""

    def pause_clock(self) -> None:
        """Pause real-time activity when the mode loses focus."""

    def open_level(self, level: Level, path: Path) -> Flow[None]:
        """Open and activate `level`, which this mode handles. `path` is empty for a paste."""
        raise NotImplementedError(f"mode {self.name!r} has a level_field but no open_level")

    def edit_document(self) -> None:
        """Open the Sandbox's document, whose level this mode handles, for editing."""
        self.application.select_mode(SandboxMode.name)


class SandboxMode(Mode):
    name = "sandbox"

    def on_select(self, was_active: bool) -> None:
        self.application.sandbox.toolbox.deselect_puzzle_paint()


def find_mode_for_level(level: Level) -> ModeExtension | None:
    """Return the registry row of the mode that opens `level`, or None for the Sandbox."""
    rows = get_extensions(ModeExtension)
    return next((row for row in rows if row.level_field and getattr(level, row.level_field)), None)


def keep_level_unchanged(level: Level) -> Level:
    return level


class Application:
    def __init__(
        self, document: Document | None = None, transform: LevelTransform = keep_level_unchanged
    ) -> None:
        self.user = user = UserState()
        self.sandbox = SandboxState(user, document or load_last_document(user, transform))
        self._modes: dict[str, Mode] = {}
        self._mode: Mode = self.get_mode(SandboxMode)
        self.is_running = True
        self._seconds_until_flush = FLUSH_INTERVAL
        self._has_reported_jit_error = False
        if user.settings["in_the_workshop"] and not document:
            self.show_current_level()

    @property
    def mode(self) -> Mode:
        """The active mode."""
        return self._mode if self._mode.is_available else self.get_mode(SandboxMode)

    def get_mode(self, mode_type: type[ModeT]) -> ModeT:
        """Return the one instance of `mode_type`, creating it on first use."""
        if mode_type.name not in self._modes:
            self._modes[mode_type.name] = mode_type(self)
        return cast(ModeT, self._modes[mode_type.name])

    def _load_mode(self, name: str) -> Mode:
        mode_type: type[Mode] = load_target(get_mode_extension(name).target)
        return self.get_mode(mode_type)

    def pause_clocks(self) -> None:
        """Pause the real-time clock of every mode."""
        for mode in self._modes.values():
            mode.pause_clock()

    def select_mode(self, name: str) -> None:
        """Switch to the mode `name` and call its `on_select`. Every mode keeps its state."""
        mode = self._load_mode(name)
        mode.on_select(was_active=mode is self.mode)
        self.activate_mode(mode)

    def activate_mode(self, mode: Mode) -> None:
        """Switch to `mode` without calling its `on_select`."""
        if mode is not self._mode:
            self.pause_clocks()
        self._mode = mode

    def show_sandbox(self) -> None:
        self.sandbox.is_presenting = False
        self.select_mode(SandboxMode.name)

    def show_current_level(self) -> None:
        row = find_mode_for_level(self.sandbox.document.level)
        self._load_mode(row.name if row else SandboxMode.name).edit_document()

    def show_search(self, name: str) -> None:
        self.select_mode(SandboxMode.name)
        self.sandbox.stop_generation_playback()
        self.sandbox.searches.select_algorithm(name)

    def offer_recovery(self) -> Flow[None]:
        document_directory = (
            self.sandbox.document.path or directories.get_drafts_directory()
        ).parent
        for directory in (
            directories.get_user_directory(),
            directories.get_drafts_directory(),
            directories.get_recovery_directory(),
            document_directory,
        ):
            atomic_write.remove_stale_temporary_files(directory)
        if (yield from self.sandbox.autosaver.offer_recovery(self.sandbox.open_document)):
            self.show_current_level()

    def open_file(
        self,
        path: Path,
        import_options: ImportOptions | None = None,
        transform: LevelTransform = keep_level_unchanged,
        force_preview: bool = False,
    ) -> Flow[None]:
        """Open `path` in the mode that handles it, transforming a Sandbox level with `transform`.

        The file is read first, so an error or a cancellation leaves the state unchanged.
        """
        path = path.absolute()
        version = get_file_version(path)
        for provider in get_extensions(TraceProvider):
            if path.suffix.lower() in provider.suffixes and (
                yield from load_target(provider.target)(self.sandbox, path)
            ):
                self.select_mode(SandboxMode.name)
                return
        level, import_options = yield from file_commands.read_level(
            str(path),
            partial(read_contents, path),
            import_options or ImportOptions(),
            force_preview,
        )
        if row := find_mode_for_level(level):
            yield from self.open_in_mode(row, level, path)
        else:
            yield from self.sandbox.close_document()
            # Closing may have overwritten the file, or saved the draft as a level.
            if get_file_version(path) != version:
                path = path if path.exists() else self.sandbox.document.path or path
                version = get_file_version(path)
                level = read_file(path)
                import_options = ImportOptions()
            self.sandbox.set_document(Document(transform(level), path, version, import_options))
            self.select_mode(SandboxMode.name)
        self.user.settings.add_recent_file(path)

    def open_in_mode(self, row: ModeExtension, level: Level, path: Path) -> Flow[None]:
        """Open `level`, which was read from `path`, in the mode that `row` registers."""
        return self._load_mode(row.name).open_level(level, path)

    def paste_text(self, text: str) -> Flow[None]:
        """Paste `text` into the Sandbox, unless only another mode can open its level."""
        data = text.encode(errors="replace")
        level, _ = yield from file_commands.read_level(
            "The clipboard", lambda: data, ImportOptions()
        )
        if (row := find_mode_for_level(level)) and row.is_exclusive:
            yield from self.open_in_mode(row, level, Path())
        else:
            yield from self.sandbox.paste_level(level)
            self.select_mode(SandboxMode.name)

    def run_autosave(self, elapsed_seconds: float) -> None:
        """Advance the autosave timers by `elapsed_seconds`. Call it on every frame."""
        self.sandbox.autosaver.update(self.sandbox.document, elapsed_seconds)
        if jit.errors and not self._has_reported_jit_error:
            self._has_reported_jit_error = True
            self.user.notify(jit.errors[0], is_error=True)
        self._seconds_until_flush -= elapsed_seconds
        for store in (self.user.settings, self.user.progress, *self.mode.stores):
            if self._seconds_until_flush <= 0:
                store.flush()
            while store.errors:
                self.user.notify(store.errors.pop(), is_error=True)
        self._seconds_until_flush %= FLUSH_INTERVAL

    def quit(self) -> Flow[None]:
        self.pause_clocks()
        yield from self.sandbox.close_document()
        if not self.user.progress.flush():
            message = f"Your latest progress could not be saved to {self.user.progress.path}."
            yield Prompt("Quit without saving?", message, (Answer.DISCARD, Answer.CANCEL))
        self.is_running = False

    def close(self) -> None:
        """Shut down. Unless `quit` completed, unsaved edits are kept in a recovery file."""
        self.sandbox.close(is_clean_exit=not self.is_running)
        self.pause_clocks()
        self.user.settings.set(in_the_workshop=self.mode.is_editing_document)
        self.user.settings.flush()
        self.user.progress.flush()
