"""Autosave of unsaved edits to a recovery file, and their restoration after a crash."""

from collections.abc import Callable
from dataclasses import replace

from mazegame.app.prompts import Answer, Flow, Prompt
from mazegame.app.user_state import UserState
from mazegame.core.tile_map import MazeError
from mazegame.editor.document import Document
from mazegame.storage.recovery import RecoveryFile

AUTOSAVE_DELAY = 1.0  # seconds from an edit to the next write
RETRY_DELAY = 5.0  # seconds from a failed write to the next attempt


class Autosaver:
    def __init__(self, user: UserState) -> None:
        self._user = user
        self.recovery = RecoveryFile()
        self._saved_revision: tuple[Document, int] | None = None  # the recovery file's contents
        self._seconds_until_save = AUTOSAVE_DELAY
        self._has_warned = False

    def update(self, document: Document, elapsed_seconds: float) -> None:
        if self.recovery.is_writing:
            return
        if error_message := self.recovery.pop_error():
            if not self._has_warned:
                self._user.notify(f"Autosave failed. {error_message}", is_error=True)
            self._saved_revision = (document, -1)
            self._seconds_until_save = RETRY_DELAY
            self._has_warned = True
        if not document.is_modified:
            if self._saved_revision:
                self.recovery.discard()
            self._saved_revision = None
            self._seconds_until_save = AUTOSAVE_DELAY
        elif self._saved_revision != (document, document.revision):
            self._seconds_until_save -= elapsed_seconds
            if self._seconds_until_save <= 0:
                self._write_recovery_file(document)

    def _write_recovery_file(self, document: Document) -> None:
        level = document.level_to_save
        binding = document.binding
        saved_file = binding.file or document.superseded_draft
        # With no saved file, restore it as imported, so that Save prompts for a path.
        level = replace(level, board=level.board.copy(), is_imported=saved_file is None)
        path, version = (
            (saved_file.path, saved_file.version) if saved_file else (binding.source, None)
        )
        self.recovery.write_in_background(level, path, version)
        self._saved_revision = (document, document.revision)
        self._seconds_until_save = AUTOSAVE_DELAY

    def close(self, document: Document, is_clean_exit: bool) -> None:
        if is_clean_exit or not document.is_modified:
            self.recovery.discard()
        else:
            self._write_recovery_file(document)
            self.recovery.release_lock()

    def offer_recovery(self, open_document: Callable[[Document], Flow[None]]) -> Flow[bool]:
        """Prompt for each orphaned recovery file, and return True once one is restored.

        Skipped files are offered again at the next launch.
        """
        orphans = RecoveryFile.claim_orphans()
        try:
            for orphan in orphans:
                try:
                    document = Document(*orphan.load_level())
                except MazeError as error:
                    self._user.notify(str(error), is_error=True)
                    continue
                document.binding.mark_unsaved()
                message = (
                    f"The game stopped before your edits to “{document.title[:80]}” were saved."
                )
                answers = Answer.DISCARD, Answer.NOT_NOW, Answer.RESTORE
                answer = yield Prompt("Restore your edits?", message, answers)
                if answer is Answer.DISCARD:
                    orphan.discard()
                elif answer is Answer.RESTORE:
                    yield from open_document(document)
                    self.recovery.discard()
                    self.recovery = orphan
                    self._saved_revision = (document, document.revision)
                    return True
        finally:
            for orphan in set(orphans) - {self.recovery}:
                orphan.release_lock()
        return False
