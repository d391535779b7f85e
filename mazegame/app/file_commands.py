"""Flows that read, save, export and close a level without losing edits."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazegame.app.prompts import Answer, CancelledError, Flow, Prompt, SavePathRequest, await_job
from mazegame.app.user_state import UserState
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.editor.document import Document
from mazegame.editor.file_binding import SavedFile
from mazegame.formats import (
    AmbiguousError,
    Box,
    ImportOptions,
    create_selection,
    parse_file,
    prefix_errors,
)
from mazegame.formats.candidate import ParseCandidate
from mazegame.formats.errors import FormatError
from mazegame.formats.export_request import ExportRequest, find_exporter
from mazegame.registry import Service, find_target, is_installed, load_service, load_target
from mazegame.rendering.graph_layout import precompute_graph
from mazegame.storage import directories
from mazegame.storage.atomic_write import (
    find_unused_path,
    save_level,
    write_atomically,
)
from mazegame.storage.overwrite_policy import FileVersion, can_overwrite, get_file_version
from mazegame.storage.settings import Settings
from mazegame.util.jobs import run_in_thread

if TYPE_CHECKING:
    from mazegame.formats.graph_candidate import GraphCandidate

TEXT_FORMATS = ("edges", "matrix", "grid")  # detected from content, so perhaps wrongly
FORMAT_OPTION_NAMES = ("format", "columns", "lines", "directed", "start_name", "goal_names")


def read_level(
    name: str,
    read_bytes: Callable[[], bytes],
    import_options: ImportOptions,
    force_preview: bool = False,
) -> Flow[tuple[Level, ImportOptions]]:
    """Parse the result of `read_bytes`, prompting the user if it is ambiguous.

    Return the level and the import options that produced it.
    """
    level, options = yield from _parse_level(name, read_bytes, import_options, force_preview)
    if level.graph:
        yield from await_job("Opening", run_in_thread(partial(precompute_graph, level.graph)))
    return level, options


def _parse_level(
    name: str, read_bytes: Callable[[], bytes], import_options: ImportOptions, force_preview: bool
) -> Flow[tuple[Level, ImportOptions]]:
    data = yield from await_job("Opening", run_in_thread(read_bytes))
    can_preview = is_installed(find_target(Service, "import_preview") or "")
    result = None
    try:
        with prefix_errors(name):
            result = yield from await_job(
                "Opening", run_in_thread(partial(parse_file, data, name, import_options))
            )
            if isinstance(result, Level):
                return result, import_options
            if not force_preview:
                job = run_in_thread(partial(_resolve_level, result, import_options))
                return (yield from await_job("Opening", job)), import_options
    except MazeError as error:
        if not (can_preview and needs_preview(error)):
            raise
    preview: Flow[tuple[Level, ImportOptions]] = load_service("import_preview")(
        name, data, import_options, result
    )
    return (yield from preview)


def needs_preview(error: MazeError) -> bool:
    """Return True if the import options of the preview may resolve `error`."""
    if isinstance(error, FormatError):
        return error.format_name in TEXT_FORMATS
    return isinstance(error, AmbiguousError)


def _resolve_level(result: list[ParseCandidate] | GraphCandidate, options: ImportOptions) -> Level:
    return create_selection(result, options).resolve_level()


def save_document(document: Document, user: UserState) -> Flow[None]:
    file = document.binding.file
    if file is None:
        yield from save_document_as(document, user)
    elif can_overwrite(file.path, file.version):
        yield from _save_to_path(document, user, file.path, file.version)
    else:
        version = get_file_version(file.path)
        answers = (Answer.OVERWRITE, Answer.CANCEL, Answer.SAVE_AS)
        message = f"{file.path.name} has changed on disk since it was opened."
        if (yield Prompt("The file has changed", message, answers)) is Answer.OVERWRITE:
            yield from _save_to_path(document, user, file.path, version)
        else:
            yield from save_document_as(document, user)


def save_document_as(document: Document, user: UserState) -> Flow[None]:
    prompt = SavePathRequest("Save as", document.suggest_path(".maze"))
    path, expected_version = yield from _request_save_path(prompt)
    yield from _save_to_path(document, user, path, expected_version, document.choose_title(path))


def export_file(user: UserState, prompt: SavePathRequest, request: ExportRequest) -> Flow[None]:
    """Ask for a path with `prompt`, and export `request` in the format of its suffix."""
    path, expected_version = yield from _request_save_path(prompt)
    exporter = find_exporter(path)
    if exporter.is_animated:
        request = request._replace(step=None)
    data = yield from await_job("Exporting", load_target(exporter.target)(request))
    write_job = run_in_thread(partial(write_atomically, path, data, expected_version))
    yield from await_job("Exporting", write_job, cancellable=False)
    user.notify(f"Exported to {directories.abbreviate_path(path)}")


def close_document(document: Document, user: UserState, should_prompt: bool = True) -> Flow[None]:
    """Prompt to save or discard the edits to `document`.

    They are saved as a draft instead if it is a scratch level, or if `should_prompt` is False.
    """
    document.commit()
    if not document.is_modified:
        return
    message = f"“{document.title[:80]}” has unsaved edits."
    save_flow = save_document
    if document.binding.is_scratch or not should_prompt:
        try:
            return (yield from _save_draft(document, user))
        except MazeError as error:
            message = f"{message}\n{error}"
            save_flow = save_document_as
    answers = Answer.DISCARD, Answer.CANCEL, Answer.SAVE
    if (yield Prompt("Save your edits?", message, answers)) is Answer.SAVE:
        yield from save_flow(document, user)


def store_last_document(document: Document, user: UserState) -> None:
    """Store the path and import options of `document`, to reopen it at the next launch."""
    user.settings.set(algorithm=document.algorithm)
    if document.path:
        import_options = (
            document.binding.import_options if document.level.is_imported else ImportOptions()
        )
        option_values = [
            import_options.pick,
            import_options.crop,
            import_options.size,
            import_options.start,
            import_options.goals,
        ]
        user.settings.set(
            last_level=str(document.path),
            last_wall=import_options.wall or "",
            last_reading=json.dumps(option_values),
            last_format_options=json.dumps(
                {name: getattr(import_options, name) for name in FORMAT_OPTION_NAMES}
            ),
        )


def load_last_import_options(settings: Settings) -> ImportOptions:
    """Return the stored import options. Raise ValueError or TypeError if they are corrupt."""
    pick, crop, size, start, goals = json.loads(settings["last_reading"])
    stored = dict(json.loads(settings["last_format_options"]))
    format_options: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    return ImportOptions(
        settings["last_wall"] or None,
        start and tuple(start),
        tuple(map(tuple, goals)),
        pick,
        crop and Box(*crop),
        size and tuple(size),
        is_confirmed=True,
        **format_options,
    )


def _request_save_path(prompt: SavePathRequest) -> Flow[tuple[Path, FileVersion]]:
    while True:
        path = yield prompt
        prompt = prompt._replace(suggested_path=path)
        version = get_file_version(path)
        with suppress(CancelledError):
            if not can_overwrite(path, None):
                message = f"{path.name} already exists. Replacing it cannot be undone."
                yield Prompt("Replace it?", message, (Answer.REPLACE, Answer.CANCEL))
            return path, version


def _write_document(
    document: Document, path: Path, expected_version: FileVersion, new_title: str = ""
) -> Flow[SavedFile]:
    document.commit()
    level = replace(document.level_to_save, title=new_title or document.level.title)
    job = run_in_thread(partial(save_level, level, path, expected_version))
    new_version = yield from await_job("Saving", job, cancellable=False)
    if new_title:
        document.update_level(title=new_title)
    return SavedFile(path, new_version, document.position)


def _save_to_path(
    document: Document,
    user: UserState,
    path: Path,
    expected_version: FileVersion,
    new_title: str = "",
) -> Flow[None]:
    binding = document.binding
    binding.file = yield from _write_document(document, path, expected_version, new_title)
    for other in document.bindings:
        if other.file and other.file.path == path:
            other.mark_unsaved()  # its file was overwritten
    draft = document.superseded_draft
    if draft and draft.path != path and (binding.is_scratch or draft.position is document.position):
        with suppress(OSError):
            draft.path.unlink()  # the saved level supersedes the draft
    binding.source = path
    binding.clean_position = document.position
    binding.draft = None
    binding.is_scratch = False
    binding.import_options = ImportOptions()
    user.settings.add_recent_file(path)
    store_last_document(document, user)
    user.notify(f"Saved as {directories.abbreviate_path(path)}")


def _save_draft(document: Document, user: UserState) -> Flow[None]:
    binding = document.binding
    draft = document.superseded_draft or SavedFile(
        find_unused_path(directories.get_drafts_directory(), document.title), None
    )
    binding.draft = yield from _write_document(document, draft.path, draft.version)
    if binding.is_scratch:
        binding.source = draft.path
        binding.clean_position = document.position
    user.notify(f"Your edits to “{document.title[:80]}” are kept as a draft, under Open.")
