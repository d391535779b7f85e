"""The puzzle editor screen: a palette, the board with its routes, and the par solver's status."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isqrt
from types import MappingProxyType

from pygame import Event, Rect, Vector2

from mazegame.app.board_input import apply_brush
from mazegame.core.level import Puzzle
from mazegame.core.tile_map import Tile
from mazegame.editor import puzzle_pieces
from mazegame.editor.brush import Paint
from mazegame.plugins.games.puzzles.mode import PuzzlesMode
from mazegame.plugins.games.puzzles.par_solver import MAX_TILES
from mazegame.plugins.games.puzzles.puzzle_editor import ParTask
from mazegame.plugins.games.puzzles.scoring import OBJECTIVES
from mazegame.plugins.games.puzzles.ui.actions import PIECE_ACTIONS, PuzzleAction
from mazegame.plugins.games.puzzles.ui.leg_selector import LegSelector
from mazegame.plugins.games.puzzles.ui.overlay import PuzzleOverlay
from mazegame.plugins.games.puzzles.ui.palette import (
    build_palette,
    render_piece_icon,
)
from mazegame.plugins.games.ui import hud
from mazegame.ui.actions import create_action_button
from mazegame.ui.board.highlights import HintOverlay, OutlineStyle, TileOutline
from mazegame.ui.board.pointer import TileDrag
from mazegame.ui.board.scene import TileScene
from mazegame.ui.dialogs.level_forms import ResizeForm
from mazegame.ui.dialogs.menus import OptionList
from mazegame.ui.keys import Action, ActionGroup, BaseAction, Command, Commands
from mazegame.ui.panels.palette import create_palette
from mazegame.ui.screens.base import Screen
from mazegame.ui.screens.tile_editor import TileEditor
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import DropDown
from mazegame.ui.widgets.input_router import Drag, Gui
from mazegame.ui.widgets.label import ALIGN_RIGHT, create_caption
from mazegame.ui.widgets.layout import (
    Padded,
    Placeholder,
    Row,
    SizedBox,
    SizeHint,
    Widget,
    centre_horizontally,
    make_margins,
)
from mazegame.ui.widgets.text_field import write_clipboard
from mazegame.ui.widgets.theme import GAP_LARGE, GAP_SMALL
from mazegame.util.text import format_count

LEVEL_ACTIONS = Action.DETAILS, Action.CLEAR, Action.SAVE_AS, Action.COPY, Action.PASTE
WALL_LIMITS = range(1, 9)
PALETTE_WIDTH = SizeHint(400, 0)
DRAG_ICON_SIZE = 48


@dataclass
class PaletteDrag:
    on_drop: Callable[[], None]

    def move(self, point: Vector2) -> None:
        """Do nothing: the screen draws the dragged piece at the pointer."""

    def finish(self) -> None:
        self.on_drop()


class PuzzleEditorScreen(Screen):
    gestures = MappingProxyType(
        {"Drag": "Paint, or move a piece", "Right click": "Remove", "Wheel": "Zoom"}
    )
    help_actions = (
        PuzzleAction.PLAYTEST,
        PuzzleAction.SHARE,
        PuzzleAction.SOLUTION,
        Action.DETAILS,
        Action.RESIZE,
        Action.UNDO,
        Action.SAVE,
    )

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.mode = shell.application.get_mode(PuzzlesMode)
        self.sandbox = shell.sandbox
        self._tile_editor = TileEditor(shell, self.boards)
        self._leg_selector = LegSelector(lambda: self._par_task.routes)

    @property
    def _puzzle(self) -> Puzzle:
        level = self.sandbox.document.level
        assert level.puzzle
        return level.puzzle.remove_blocked_pieces(level.maze)

    @property
    def _par_task(self) -> ParTask:
        return self.mode.editor.get_par_task(self.sandbox.document.level)

    @property
    def heading(self) -> tuple[str, str]:
        document = self.sandbox.document
        return document.title, "edited" if document.is_modified else "puzzle editor"

    @property
    def main_actions(self) -> tuple[BaseAction, ...]:
        return PuzzleAction.MAP, Action.UNDO, Action.REDO, Action.SAVE

    def get_commands(self) -> Commands:
        run_flow = self.shell.run_flow
        sandbox_commands = self._tile_editor.create_commands()
        toolbox = self.sandbox.toolbox
        has_par = bool(self._par_task.puzzle)
        editor = self.mode.editor
        level = self.sandbox.document.level
        return {
            **{
                action: Command(partial(toolbox.select_paint, paint))
                for paint, action in PIECE_ACTIONS.items()
            },
            **{
                action: command
                for action, command in sandbox_commands.items()
                if action.group is ActionGroup.DRAW or action in LEVEL_ACTIONS
            },
            Action.GENERATE: Command(
                sandbox_commands[Action.GENERATE].run, bool(toolbox.selection)
            ),
            **self.boards.pointer.get_commands(),
            **self._leg_selector.create_commands(),
            Action.SAVE: Command(lambda: run_flow(self.mode.save_edited_puzzle())),
            PuzzleAction.PLAYTEST: Command(
                lambda: run_flow(self.mode.play_edited_puzzle()), has_par, True
            ),
            PuzzleAction.SHARE: Command(self._copy_share_code, has_par),
            PuzzleAction.SOLUTION: Command(
                lambda: run_flow(editor.toggle_solution(level)),
                has_par,
                bool(editor.get_visible_solution(level)),
            ),
            Action.RESIZE: Command(self._open_resize_dialog),
            PuzzleAction.MAP: Command(self.mode.show_map),
        }

    def _open_resize_dialog(self) -> None:
        self.shell.open_dialog(ResizeForm(self.shell, isqrt(MAX_TILES)))

    def _copy_share_code(self) -> None:
        write_clipboard(self.mode.editor.create_share_code(self.sandbox.document))
        self.application.user.notify(
            "Share code copied to the clipboard. Paste it into mazegame to play."
        )

    def handle_tile_press(self, tile: Tile, right_button: bool) -> TileDrag | None:
        return apply_brush(self.sandbox, tile, right_button, self.shell.run_flow, edits_pieces=True)

    def handle_key(self, shortcut: str, event: Event, is_repeat: bool) -> bool:
        return self._tile_editor.handle_key(shortcut, is_repeat)

    def _start_palette_drag(self, paint: Paint, point: Vector2, button: int) -> Drag:
        self.sandbox.toolbox.select_paint(paint)
        return PaletteDrag(self._drop_piece)

    def _drop_piece(self) -> None:
        tile = self.boards.pointer.get_hovered_tile(self.boards.rects[0])
        if tile and (stroke := self.handle_tile_press(tile, right_button=False)):
            stroke.finish()

    def update(self, seconds: float) -> bool:
        return self._par_task.advance()

    def draw(self, gui: Gui, area: Rect) -> None:
        document = self.sandbox.document
        toolbox = self.sandbox.toolbox
        par_task = self._par_task
        self._leg_selector.reset_if_changed(document)
        boards, position = Placeholder(), Placeholder()
        middle = Row(create_palette(self.shell), boards.with_stretch(), gap=GAP_LARGE)
        top = centre_horizontally(
            SizedBox(
                build_palette(gui, toolbox.brush.paint, self._start_palette_drag), PALETTE_WIDTH
            )
        )
        hud.build_game_layout(
            top,
            SizedBox(middle, height=0),
            self._build_options_row(gui, position),
            self._build_message_bar(gui),
        ).draw(gui, area)
        self.boards.reset_if_changed(document)
        board_area = self._tile_editor.reserve_bar_area(boards.rect)
        hovered_tile = self.boards.layout_boards(board_area, 1, document.level.maze)
        overlays = [
            PuzzleOverlay(
                self._puzzle,
                par_task.routes,
                hovered_tile=hovered_tile,
                leg_index=self._leg_selector.leg_index,
            ),
            HintOverlay(self.mode.editor.get_visible_solution(document.level)),
            TileOutline(toolbox.pending_trapdoor, OutlineStyle.REFERENCED),
            TileOutline(hovered_tile, OutlineStyle.CURSOR),
            *self._tile_editor.create_overlays(hovered_tile),
        ]
        self.boards.draw(lambda: [TileScene(document.level.maze, overlays)], document.revision)
        create_caption(gui, toolbox.describe_position(hovered_tile), ALIGN_RIGHT).draw(
            gui, position.rect
        )
        self._tile_editor.draw_selection_bar(gui)
        if isinstance(gui.drag, PaletteDrag) and gui.pointer:
            image = render_piece_icon(toolbox.brush.paint, gui.theme, gui.to_pixels(DRAG_ICON_SIZE))
            gui.surface.blit(image, image.get_rect(center=gui.pointer))

    def _build_options_row(self, gui: Gui, position: Placeholder) -> Widget:
        puzzle = self._puzzle
        set_objective = partial(puzzle_pieces.set_objective, self.sandbox.document)
        objective_labels = {
            name: f"{objective.name}: {objective.description}"
            for name, objective in OBJECTIVES.items()
        }
        wall_limit_labels = {str(number): format_count(number, "wall") for number in WALL_LIMITS}

        def open_objective_menu(anchor: Rect) -> None:
            self.shell.open_dialog(
                OptionList(
                    self.shell,
                    anchor,
                    objective_labels,
                    puzzle.objective,
                    lambda objective_name: set_objective(objective_name, puzzle.walls),
                )
            )

        def open_wall_limit_menu(anchor: Rect) -> None:
            self.shell.open_dialog(
                OptionList(
                    self.shell,
                    anchor,
                    wall_limit_labels,
                    str(puzzle.walls),
                    lambda walls: set_objective(puzzle.objective, int(walls)),
                )
            )

        row = Row(
            DropDown(OBJECTIVES[puzzle.objective].name, open_objective_menu, "objective"),
            DropDown(format_count(puzzle.walls, "wall"), open_wall_limit_menu, "wall limit"),
            self._leg_selector.build_button(gui),
            position.with_stretch(),
            create_action_button(gui, PuzzleAction.SOLUTION),
        )
        return Padded(row, make_margins(GAP_LARGE - 1, GAP_SMALL))

    def _build_message_bar(self, gui: Gui) -> Widget:
        par_task = self._par_task
        headline = None
        if par_task.puzzle:
            headline = hud.build_headline(f"Par {par_task.puzzle.par}", gui.theme.path_text)
        toolbox = self.sandbox.toolbox
        is_placing = toolbox.pending_trapdoor or (
            toolbox.selection and toolbox.selection.is_floating
        )
        message = toolbox.hint if is_placing else par_task.status_text
        buttons = (
            create_action_button(gui, PuzzleAction.SHARE),
            create_action_button(gui, PuzzleAction.PLAYTEST, shows_shortcut=True),
        )
        return hud.build_message_bar(gui, headline, message, *buttons)
