"""The interfaces between the main loop and its screens, panels and dialogs."""

from typing import Protocol

from mazegame.app.application import Application
from mazegame.app.prompts import Flow
from mazegame.app.sandbox import SandboxState
from mazegame.editor.document import Document
from mazegame.ui.keys import Commands
from mazegame.ui.widgets.input_router import Gui


class Modal(Protocol):
    """The dialog interface that the main loop depends on."""

    initial_focus: str
    dims_background: bool
    docked_width: int  # the width that the Sandbox leaves free for it, or 0 if it floats
    blocks_quit: bool  # it must be answered before the window may close

    def update(self, seconds: float) -> bool: ...
    def save_pending_input(self) -> None: ...
    def handle_shutdown(self) -> None: ...
    def close(self) -> None: ...
    def handle_key(self, shortcut: str) -> None: ...
    def draw(self, gui: Gui) -> None: ...


class Shell(Protocol):
    gui: Gui
    application: Application  # holds the mode, and receives notifications and sound cues
    sandbox: SandboxState
    dialogs: list[Modal]
    held_keys: set[int]  # the scan codes of the keys that are down

    @property
    def document(self) -> Document:
        """The Sandbox's open document."""

    def open_dialog(self, dialog: Modal) -> None: ...
    def run_flow(self, flow: Flow[object], answer: object = None) -> None: ...
    def get_all_commands(self) -> Commands: ...
    def quit(self) -> None: ...
