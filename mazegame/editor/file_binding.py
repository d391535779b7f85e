"""The association between undo states and the files that they belong to."""

from dataclasses import dataclass, field
from pathlib import Path

from mazegame.formats import ImportOptions
from mazegame.storage.overwrite_policy import FileVersion


@dataclass(frozen=True)
class SavedFile:
    """A file, with its version when this process last read or wrote it."""

    path: Path
    version: FileVersion
    position: object = None  # the history position that the file contains


@dataclass(eq=False)
class FileBinding:
    """The files of one maze, shared by all its edits.

    A generated or pasted maze gets a new binding.
    """

    source: Path | None = None  # the file that the maze was opened from, or that it replaced
    file: SavedFile | None = None  # the target of Save
    draft: SavedFile | None = None
    is_scratch: bool = False  # edits are autosaved as a draft, without a prompt
    import_options: ImportOptions = field(default_factory=ImportOptions)  # used to read `source`
    clean_position: object = None  # the history position that has no unsaved changes

    def mark_unsaved(self) -> None:
        self.clean_position = object()  # matches no history position
