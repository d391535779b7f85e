"""Renaming, duplicating and deleting level files, with the open document's bindings kept valid."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mazegame.app.prompts import Answer, Flow, Prompt, await_job
from mazegame.app.user_state import UserState
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.editor.document import Document
from mazegame.formats import read_contents, read_file
from mazegame.registry import LazyModule
from mazegame.storage import directories
from mazegame.storage.atomic_write import (
    build_file_path,
    find_unused_path,
    save_level,
    write_atomically,
)
from mazegame.storage.overwrite_policy import get_file_version
from mazegame.util.jobs import run_in_thread

if TYPE_CHECKING:
    import click
    import send2trash
else:
    click = LazyModule("click")
    send2trash = LazyModule("send2trash")


def check_writable_level(path: Path) -> None:
    """Raise `MazeError` if `path` is a built-in level, which is read-only."""
    if directories.is_builtin(path):
        raise MazeError("Built-in levels cannot be changed. Duplicate one to get your own copy.")


def build_renamed_path(path: Path, name: str) -> Path:
    """Return the sibling of `path` called `name`. Raise `MazeError` if it is invalid or in use."""
    check_writable_level(path)
    target = build_file_path(path.parent, name, path.suffix.lower())
    with suppress(OSError):  # on a case-insensitive file system, `target` may be `path` itself
        if target.name.casefold() == path.name.casefold() and target.samefile(path):
            return target
    if os.path.lexists(target):
        raise MazeError(f"{target.name} already exists. Choose another name.")
    return target


def _read_titled_level(path: Path) -> Level | None:
    """Return the level in `path` if it is a valid native file that stores a title."""
    if path.suffix.lower() == ".maze":
        with suppress(MazeError):
            level = read_file(path)
            if level.title and not level.is_imported:
                return level
    return None


def rename_level(document: Document, user: UserState, path: Path, name: str) -> Flow[Path]:
    """Give the file `path` and its level the name `name`, and return the new path.

    If `document` was opened from `path`, it takes the title and keeps its unsaved edits.
    """
    target = build_renamed_path(path, name)
    if target == path:
        return path

    def write_title() -> bool:
        version = get_file_version(path)
        if level := _read_titled_level(path):
            save_level(replace(level, title=target.stem), path, version)
        return level is not None

    old_version = get_file_version(path)
    has_title = yield from await_job("Renaming", run_in_thread(write_title), cancellable=False)
    if has_title:
        document.record_title_change(path, target.stem, old_version)
    try:
        build_renamed_path(path, name)  # another program may have created `target` meanwhile
        path.rename(target)
    except OSError as error:
        raise MazeError(f"{path}: could not be renamed: {error.strerror or error}") from error
    document.record_file_move(path, target)
    user.settings.replace_path(path, target)
    return target


def duplicate_level(path: Path) -> Flow[Path]:
    """Copy the file `path` under an unused name, and return the copy's path.

    The copy of a built-in level or a draft is put among the user's levels.
    """

    def write_copy() -> Path:
        level = _read_titled_level(path)
        is_scratch = directories.is_builtin(path) or directories.is_private(path)
        directory = directories.get_levels_directory() if is_scratch else path.parent
        name = level.title if level and is_scratch else path.stem
        target = find_unused_path(directory, f"{name} copy", path.suffix)
        if level:
            save_level(replace(level, title=target.stem), target)
        else:
            write_atomically(target, read_contents(path))
        return target

    return (yield from await_job("Duplicating", run_in_thread(write_copy), cancellable=False))


def delete_level(document: Document, path: Path) -> Flow[None]:
    """Confirm, then move `path` to the trash. An open level stays open, as unsaved."""
    check_writable_level(path)
    message = f"You can restore {path.name} from the trash."
    if document.path and directories.is_same_path(document.path, path):
        message += " The level stays open, unsaved."
    yield Prompt("Move it to the trash?", message, (Answer.CANCEL, Answer.TRASH))
    yield from await_job("Deleting", run_in_thread(partial(_move_to_trash, path)), False)
    document.record_file_removal(path)


def _move_to_trash(path: Path) -> None:
    try:
        send2trash.send2trash(path)
    except OSError as error:
        raise MazeError(
            f"{path}: could not be moved to the trash: {error.strerror or error}"
        ) from error


def show_in_file_manager(path: Path) -> None:
    exit_status = click.launch(str(path), locate=True)
    if exit_status and sys.platform != "win32":  # Explorer exits with 1 even when it succeeds
        raise MazeError(
            f"No file manager could be started. The file is {directories.abbreviate_path(path)}."
        )
