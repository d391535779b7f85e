"""The Sandbox's editing tools for each kind of board: commands, buttons and palette."""

from abc import ABC, abstractmethod
from functools import partial
from typing import TYPE_CHECKING

from mazegame.core.graph import Graph
from mazegame.core.tile_map import Maze
from mazegame.editor import operations
from mazegame.editor.brush import Symmetry
from mazegame.editor.graph_tools import GraphTool
from mazegame.registry import LazyModule
from mazegame.search.board_adapter import select_adapter
from mazegame.ui.actions import create_action_button
from mazegame.ui.dialogs.level_forms import ResizeForm
from mazegame.ui.keys import Action, Command, Commands
from mazegame.ui.panels.palette import PAINT_ACTIONS, TOOL_ACTIONS, create_palette
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.layout import Widget

if TYPE_CHECKING:
    from mazegame.ui.dialogs import graph_forms
else:
    graph_forms = LazyModule("mazegame.ui.dialogs.graph_forms")

GRAPH_TOOLS = Action.NODE, Action.EDGE, Action.ERASE_ELEMENT, Action.AS_TEXT


class ToolAdapter(ABC):
    @abstractmethod
    def create_commands(self) -> Commands: ...

    def create_buttons(self, is_brief: bool) -> list[Widget]:
        """Return the toolbar's tool buttons, with shorter labels if `is_brief`."""
        return []

    def create_palette(self, is_collapsed: bool) -> Widget | None:
        """Return the palette beside the board, as icons only if `is_collapsed`."""
        return None


class TileToolAdapter(ToolAdapter):
    def __init__(self, shell: Shell, _maze: Maze) -> None:
        self._shell = shell

    def create_commands(self) -> Commands:
        shell = self._shell
        toolbox = shell.sandbox.toolbox
        brush = toolbox.brush
        return {
            **{
                action: Command(partial(toolbox.select_paint, paint), active=paint is brush.paint)
                for paint, action in PAINT_ACTIONS.items()
            },
            **{
                action: Command(partial(toolbox.select_tool, tool), active=tool is brush.tool)
                for tool, action in TOOL_ACTIONS.items()
            },
            Action.SYMMETRY: Command(
                toolbox.cycle_symmetry, active=brush.symmetry is not Symmetry.OFF
            ),
            Action.CLEAR: Command(partial(operations.clear_map, shell.document)),
            Action.INVERT: Command(partial(operations.invert_map, shell.document)),
            Action.RESIZE: Command(lambda: shell.open_dialog(ResizeForm(shell))),
        }

    def create_palette(self, is_collapsed: bool) -> Widget:
        return create_palette(self._shell, is_collapsed)


class GraphToolAdapter(ToolAdapter):
    def __init__(self, shell: Shell, _graph: Graph) -> None:
        self._shell = shell

    def create_commands(self) -> Commands:
        shell = self._shell
        tools = shell.sandbox.graph_tools
        return {
            Action[tool.name]: Command(partial(tools.select_tool, tool), active=tool is tools.tool)
            for tool in GraphTool
        } | {
            Action.AS_TEXT: Command(lambda: shell.open_dialog(graph_forms.GraphTextForm(shell))),
            Action.AUTO_LAYOUT: Command(lambda: shell.run_flow(shell.sandbox.reset_graph_layout())),
        }

    def create_buttons(self, is_brief: bool) -> list[Widget]:
        labels = {Action.AS_TEXT: "Text"} if is_brief else {}
        return [
            create_action_button(self._shell.gui, each, labels.get(each, ""))
            for each in GRAPH_TOOLS
        ]


def get_tool_adapter(shell: Shell) -> ToolAdapter:
    """Return the tool adapter for the board of the Sandbox's open level."""
    return select_adapter(
        shell.document.level.board,
        partial(TileToolAdapter, shell),
        partial(GraphToolAdapter, shell),
    )
