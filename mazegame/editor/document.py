"""The open level, with its undo history and its file binding."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mazegame.core.level import Level
from mazegame.editor.file_binding import FileBinding, SavedFile
from mazegame.editor.history import History
from mazegame.formats import ImportOptions
from mazegame.search import DEFAULT_ALGORITHM
from mazegame.storage import directories
from mazegame.storage.atomic_write import find_unused_path, sanitize_file_name
from mazegame.storage.catalogue import is_builtin_title
from mazegame.storage.overwrite_policy import FileVersion, get_file_version


class Document(History):
    def __init__(
        self,
        level: Level,
        path: Path | None = None,
        file_version: FileVersion = None,
        import_options: ImportOptions | None = None,
    ) -> None:
        """Open `level`. `file_version` is the version of `path` from before it was read."""
        binding = FileBinding(path, import_options=import_options or ImportOptions())
        if path and directories.is_within(path, directories.get_drafts_directory()):
            binding.draft = SavedFile(path, file_version)
            binding.is_scratch = True
        elif path and directories.is_builtin(path):
            binding.is_scratch = True
        elif path and not level.is_imported:
            binding.file = SavedFile(path, file_version)
        super().__init__(level, binding)
        self.algorithm = level.algorithm or DEFAULT_ALGORITHM  # selecting one is not an edit
        self._builtin_hint = level.hint if path and directories.is_builtin(path) else ""

    @property
    def is_modified(self) -> bool:
        return self.position is not self.binding.clean_position

    @property
    def path(self) -> Path | None:
        return self.binding.source

    @property
    def title(self) -> str:
        return self.level.title or (self.path.stem if self.path else "Untitled")

    def choose_title(self, path: Path) -> str:
        """Return the title that Save as gives the level in `path`, or "" to leave it unchanged."""
        title = self.level.title
        if title:
            is_same_file = self.binding.file and self.binding.file.path == path
            return "" if is_same_file or path.stem == sanitize_file_name(title) else path.stem
        return "" if self.level.is_headerless else path.stem  # a bare grid shows its file name

    def record_title_change(self, path: Path, title: str, old_version: FileVersion) -> None:
        """Record that the file `path`, at `old_version`, was rewritten with only a new `title`."""
        self.commit()
        binding = self.binding
        source_file = binding.draft if binding.is_scratch else binding.file
        if source_file and directories.is_same_path(source_file.path, path):
            was_saved = not self.is_modified and source_file.version == old_version
            self.update_level(title=title)
            binding.clean_position = self.position
            if not was_saved:
                binding.mark_unsaved()
        version = get_file_version(path)
        self._update_saved_files(  # a stale version stays stale, so that Save still asks
            path, lambda old: replace(old, version=version) if old.version == old_version else old
        )

    def record_file_move(self, old_path: Path, new_path: Path) -> None:
        self._update_saved_files(old_path, lambda file: replace(file, path=new_path))
        for binding in self._find_bindings_from(old_path):
            binding.source = new_path

    def record_file_removal(self, path: Path) -> None:
        """Make every undo state that came from `path` unsaved, so that closing it prompts."""
        self._update_saved_files(path, lambda file: None)
        for binding in self._find_bindings_from(path):
            binding.source = None
            binding.is_scratch = False
            binding.mark_unsaved()

    def _find_bindings_from(self, path: Path) -> list[FileBinding]:
        return [
            binding
            for binding in self.bindings
            if binding.source and directories.is_same_path(binding.source, path)
        ]

    def _update_saved_files(
        self, path: Path, update: Callable[[SavedFile], SavedFile | None]
    ) -> None:
        """Apply `update` to every binding's file or draft that is at `path`."""
        for binding in self.bindings:
            binding.file, binding.draft = (
                update(file) if file and directories.is_same_path(file.path, path) else file
                for file in (binding.file, binding.draft)
            )
        self.revision += 1  # the recovery file stores the path and its version

    @property
    def is_draft(self) -> bool:
        return self.binding.is_scratch and self.binding.draft is not None

    @property
    def level_to_save(self) -> Level:
        """The level with its algorithm, and without a stale hint that the user did not write."""
        level = self.level
        hint = level.visible_hint if level.hint == self._builtin_hint else level.hint
        return replace(level, algorithm=self.algorithm, hint=hint)

    @property
    def superseded_draft(self) -> SavedFile | None:
        """The draft, if it is unchanged on disk and the current state descends from it.

        Any other draft holds the only copy of some edits, and must not be deleted.
        """
        draft = self.binding.draft
        if (
            draft
            and self.has_ancestor(draft.position)
            and get_file_version(draft.path) == draft.version
        ):
            return draft
        return None

    @property
    def _copy_name(self) -> str:
        """The default file name for a copy, which never duplicates a built-in level's title."""
        title = self.level.title
        if is_builtin_title(title):
            return f"My {title[0].lower()}{title[1:]}"
        return title or "My maze"

    def suggest_path(self, suffix: str, stem_suffix: str = "") -> Path:
        """Return the default path for saving or exporting, ending in `stem_suffix` and `suffix`.

        Images and lessons are meant for distribution, so they default to the export directory.
        """
        is_level = suffix == ".maze"
        ending = stem_suffix + suffix
        if self.path is None or self.binding.is_scratch:
            is_user_level = is_level and not self.level.pages
            directory = (
                directories.get_levels_directory()
                if is_user_level
                else directories.get_export_directory()
            )
            if is_level:
                return find_unused_path(directory, self._copy_name, suffix)
            return directory / (sanitize_file_name(self.title) + ending)
        if not is_level and directories.is_internal(self.path):
            return directories.get_export_directory() / (sanitize_file_name(self.title) + ending)
        sibling_path = self.path.with_name(sanitize_file_name(self.path.stem) + ending)
        if sibling_path == self.path and not (is_level and self.binding.file):
            return find_unused_path(sibling_path.parent, sibling_path.stem, suffix)
        return sibling_path
