"""The black screen of presentation mode."""

from mazegame.ui.shell import Shell
from mazegame.ui.widgets.input_router import Gui, Region


class BlankScreen:
    """A modal that covers the window. Any key or click closes it, and has no other effect."""

    initial_focus = ""
    dims_background = False
    docked_width = 0
    blocks_quit = False

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def update(self, seconds: float) -> bool:
        return False

    def save_pending_input(self) -> None:
        """Do nothing: there is no input."""

    def handle_shutdown(self) -> None:
        """Do nothing: there is no input."""

    def close(self) -> None:
        self._shell.dialogs.remove(self)

    def handle_key(self, shortcut: str) -> None:
        if shortcut:
            self.close()

    def draw(self, gui: Gui) -> None:
        gui.surface.fill((0, 0, 0))
        gui.add_region(Region("blank screen", gui.area, self.close, skips_focus=True))
