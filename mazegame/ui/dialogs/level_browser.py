"""The Open dialog for levels, with a context menu that renames, duplicates and deletes them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import Vector2

from mazegame.app import level_files
from mazegame.app.prompts import Flow
from mazegame.storage import directories
from mazegame.ui.dialogs.base import ButtonHandlers, Dialog
from mazegame.ui.dialogs.browser import OpenDialog
from mazegame.ui.dialogs.file_grid import FileCard
from mazegame.ui.dialogs.menus import LIST_GAP, Popup
from mazegame.ui.keys import format_shortcut
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import create_form, create_list_item
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import create_caption
from mazegame.ui.widgets.layout import Column, Widget
from mazegame.ui.widgets.text_field import TextField

USAGE_HINT = "Right-click a level to rename, duplicate or delete it."


class FileOperation(NamedTuple):
    label: str
    shortcut: str
    run: Callable[[FileCard], object]
    changes_file: bool = False


class FileContextMenu(Popup):
    dims_background = True  # as the Open dialog under it does

    def __init__(self, browser: "LevelBrowser", card: FileCard, position: Vector2) -> None:
        super().__init__(browser.shell)
        self._browser = browser
        self._card = card
        self._position = position

    def get_top_right(self, gui: Gui, width: int) -> tuple[int, int]:
        return round(self._position.x) + width, round(self._position.y)

    def build_body(self, gui: Gui) -> Widget:
        is_builtin = directories.is_builtin(self._card.path)
        items: list[Widget] = []
        for operation in self._browser.operations:
            run = partial(self._browser.run_operation, operation, self._card)
            is_disabled = operation.changes_file and is_builtin
            on_click = None if is_disabled else partial(self.close_and_run, run)
            hint = format_shortcut(operation.shortcut)
            items.append(create_list_item(operation.label, on_click, operation.label, False, hint))
        return Column(*items, gap=LIST_GAP)

    def draw(self, gui: Gui) -> None:
        gui.is_input_blocked = True
        self._browser.draw(gui)  # the main loop draws only the top dialog
        gui.is_input_blocked = False
        super().draw(gui)


class RenameForm(Dialog):
    title = "Rename"
    initial_focus = "Name"

    def __init__(self, shell: Shell, card: FileCard, on_submit: Callable[[str], object]) -> None:
        super().__init__(shell)
        self._path = card.path
        self._on_submit = on_submit
        self._name = TextField("Name", card.path.stem)

    def build_body(self, gui: Gui) -> Widget:
        return create_form(gui, ("Name", self._name))

    def get_buttons(self) -> ButtonHandlers:
        return {"Cancel": self.close, "Rename": self.submit}

    def submit(self) -> None:
        level_files.build_renamed_path(self._path, self._name.text)
        self.close()
        self._on_submit(self._name.text)


class LevelBrowser(OpenDialog):
    def __init__(self, shell: Shell, on_choose: Callable[[Path], object]) -> None:
        super().__init__(shell, on_choose)
        self.grid.on_context_menu = self._open_context_menu
        self.operations = (
            FileOperation("Rename", "F2", self._open_rename_form, changes_file=True),
            FileOperation("Duplicate", "Ctrl+D", self._duplicate_file),
            FileOperation("Delete", "Delete", self._delete_file, changes_file=True),
            FileOperation(
                "Show in file manager",
                "Ctrl+E",
                lambda card: level_files.show_in_file_manager(card.path),
            ),
        )

    def build_body(self, gui: Gui) -> Widget:
        return Column(super().build_body(gui).with_stretch(), create_caption(gui, USAGE_HINT))

    def handle_key(self, shortcut: str) -> None:
        operation = next((each for each in self.operations if each.shortcut == shortcut), None)
        is_typing = self.shell.gui.focused_name == self.initial_focus and bool(self.field.text)
        if not operation or not self.cards or (shortcut == "Delete" and is_typing):
            super().handle_key(shortcut)
        elif (card := self.grid.get_selected_card(self.cards)).is_level:
            self.run_operation(operation, card)

    def run_operation(self, operation: FileOperation, card: FileCard) -> None:
        def run_if_allowed() -> None:
            if operation.changes_file:
                level_files.check_writable_level(card.path)
            operation.run(card)

        self.call_with_error_display(run_if_allowed)

    def _open_context_menu(self, card: FileCard, position: Vector2) -> None:
        if card.is_level:
            self.grid.select_index(self.cards.index(card))
            self.shell.open_dialog(FileContextMenu(self, card, position))

    def _open_rename_form(self, card: FileCard) -> None:
        def rename_file(name: str) -> None:
            user = self.shell.application.user
            flow = level_files.rename_level(self.shell.document, user, card.path, name)
            self.shell.run_flow(self._reload_after(flow))

        self.shell.open_dialog(RenameForm(self.shell, card, rename_file))

    def _duplicate_file(self, card: FileCard) -> None:
        self.shell.run_flow(self._reload_after(level_files.duplicate_level(card.path)))

    def _delete_file(self, card: FileCard) -> None:
        flow = level_files.delete_level(self.shell.document, card.path)
        self.shell.run_flow(self._reload_after(flow))

    def _reload_after(self, flow: Flow[Path | None]) -> Flow[None]:
        """Run `flow`, list the files again, and select the path that it returns."""
        path = yield from flow
        if self.directory:
            self.open_directory(self.directory)
        else:
            self.select_tab(self.active_tab)
        if path and path not in self._card_paths:
            self.field.set_text("")
        if path and path not in self._card_paths:
            self.open_directory(path.parent)
        paths = self._card_paths
        last_index = max(0, min(self.grid.selected_index, len(paths) - 1))
        self._filter_text = self.field.text  # a changed filter would reset the selection
        self.grid.select_index(paths.index(path) if path in paths else last_index)

    @property
    def _card_paths(self) -> list[Path]:
        return [card.path for card in self.cards]
