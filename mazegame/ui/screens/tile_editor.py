"""The editing commands, keys and overlays that the Sandbox and the puzzle editor share."""

from collections.abc import Callable
from functools import cached_property, partial

from pygame import Rect

from mazegame.core.tile_map import Tile
from mazegame.editor.brush import ENDPOINT_PAINTS, Paint, Tool
from mazegame.editor.floating_layer import list_markers
from mazegame.editor.region import TileRegion
from mazegame.editor.selection import Selection
from mazegame.formats.native_grid import format_block
from mazegame.ui.actions import create_action_button
from mazegame.ui.board.editor_overlays import SelectionOverlay, SymmetryOverlay, get_region_rect
from mazegame.ui.board.highlights import EndpointPreview, PaintPreview
from mazegame.ui.board.scene import Overlay
from mazegame.ui.dialogs.level_forms import GenerateForm
from mazegame.ui.keys import ARROWS, UNAVAILABLE, Action, Command, Commands
from mazegame.ui.panels.boards import BoardGroup
from mazegame.ui.screens.level_commands import create_level_commands
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import Card
from mazegame.ui.widgets.input_router import Gui, Region
from mazegame.ui.widgets.label import ALIGN_LEFT
from mazegame.ui.widgets.layout import NoShrink, Row, Widget, make_margins
from mazegame.ui.widgets.text_field import read_clipboard, write_clipboard
from mazegame.ui.widgets.theme import CONTROL_HEIGHT, GAP, GAP_SMALL

BAR_LABELS = {
    Action.COPY: "Copy",
    Action.CUT: "Cut",
    Action.DUPLICATE: "Duplicate",
    Action.FLIP_LEFT_RIGHT: "Flip",
    Action.FLIP_TOP_BOTTOM: "Flip",
    Action.ROTATE: "Rotate",
    Action.DELETE_SELECTION: "Delete",
}
BAR_ICONS = {Action.FLIP_LEFT_RIGHT: "arrows_sideways", Action.FLIP_TOP_BOTTOM: "arrows_vertical"}
BAR_DROP_ORDERS = {Action.CUT: 1, Action.COPY: 2, Action.DELETE_SELECTION: 3}  # on a narrow board
BAR_HEIGHT = CONTROL_HEIGHT + 2 * GAP_SMALL


def _create_bar_button(gui: Gui, action: Action) -> Widget:
    button = create_action_button(gui, action, BAR_LABELS[action])
    if action in BAR_ICONS:
        button.icon = BAR_ICONS[action]
        button.align = ALIGN_LEFT
    return NoShrink(button).with_drop_order(BAR_DROP_ORDERS.get(action, 0))


def _copy_selection(selection: Selection) -> None:
    write_clipboard(format_block(selection.copy_tiles()))


def _cut_selection(selection: Selection) -> None:
    _copy_selection(selection)
    selection.delete()


SELECTION_OPERATIONS: dict[Action, Callable[[Selection], None]] = {
    Action.CUT: _cut_selection,
    Action.DUPLICATE: Selection.duplicate,
    Action.FLIP_LEFT_RIGHT: partial(Selection.flip, axis=1),
    Action.FLIP_TOP_BOTTOM: partial(Selection.flip, axis=0),
    Action.ROTATE: Selection.rotate,
    Action.DELETE_SELECTION: Selection.delete,
}


class TileEditor:
    def __init__(self, shell: Shell, boards: BoardGroup) -> None:
        self._shell = shell
        self._boards = boards
        self._toolbox = shell.sandbox.toolbox
        self._is_bar_docked = False  # under the boards, because it had no free position on them
        self._dock_rect = Rect()

    @cached_property
    def _generate_form(self) -> GenerateForm:
        return GenerateForm(self._shell)

    def create_commands(self) -> Commands:
        """Return the level's commands. Copy and Paste apply to the selection if there is one."""
        commands = create_level_commands(self._shell, lambda: self._generate_form.open())
        if self._shell.document.level.graph:
            return commands
        commands[Action.SELECT_ALL] = Command(self._select_all)
        commands[Action.PASTE] = Command(partial(self._paste_clipboard, commands[Action.PASTE].run))
        selection = self._toolbox.selection
        if selection:
            commands[Action.COPY] = Command(partial(self._copy_and_notify, selection))
        for action, operation in SELECTION_OPERATIONS.items():
            commands[action] = Command(partial(operation, selection)) if selection else UNAVAILABLE
        return commands

    def _select_all(self) -> None:
        self._shell.sandbox.stop_generation_playback()
        self._toolbox.select_all(self._shell.document)

    def _copy_and_notify(self, selection: Selection) -> None:
        _copy_selection(selection)
        self._shell.application.user.notify("Copied the selection.")

    def _paste_clipboard(self, paste_level: Callable[[], object]) -> None:
        pointer = self._boards.pointer
        hovered = next(filter(None, map(pointer.get_hovered_tile, self._boards.rects)), None)
        if not self._shell.sandbox.paste_block(read_clipboard(), hovered or pointer.centre_tile):
            paste_level()

    def handle_key(self, shortcut: str, is_repeat: bool) -> bool:
        """Handle a key for the stroke, the selection or the cursor. Return True if consumed."""
        stroke = self._toolbox.stroke
        selection = None if stroke else self._toolbox.selection
        if stroke and shortcut == "Esc":
            self._boards.pointer.cancel_stroke(stroke)
        elif selection and shortcut in ARROWS:
            selection.move_by(*ARROWS[shortcut])
        elif selection and shortcut == "Esc":
            if selection.is_floating:
                selection.delete()
            self._toolbox.deselect()
        elif selection and shortcut == "Enter" and selection.is_floating:
            selection.place()
        else:
            return self._boards.pointer.handle_key(shortcut, is_repeat)
        return True

    def create_overlays(self, hovered: Tile | None) -> list[Overlay]:
        toolbox = self._toolbox
        brush = toolbox.brush
        overlays: list[Overlay] = [SymmetryOverlay(brush.symmetry)]
        tiles, cost = toolbox.get_preview(self._shell.document.level.maze, hovered)
        if tiles is not None:
            overlays.append(PaintPreview(tiles, cost))
        if hovered and brush.paint in ENDPOINT_PAINTS:
            overlays.append(EndpointPreview(hovered, is_start=brush.paint is Paint.START))
        if region := toolbox.outlined_region:
            overlays.append(SelectionOverlay(region))
        return overlays

    def reserve_bar_area(self, area: Rect) -> Rect:
        """Return the part of `area` for the boards, which excludes a docked selection bar.

        The bar stays docked until the tool changes, so that the map does not move during a drag.
        """
        is_selecting = self._toolbox.brush.tool is Tool.SELECT
        self._is_bar_docked &= is_selecting and not self._shell.document.level.graph
        self._dock_rect = Rect(area.x, area.bottom - BAR_HEIGHT, area.w, BAR_HEIGHT)
        return area.move_to(height=area.h - BAR_HEIGHT) if self._is_bar_docked else area

    def draw_selection_bar(self, gui: Gui) -> None:
        """Draw the selection's buttons where they cover neither it nor an endpoint or a piece."""
        selection = self._toolbox.selection
        if not selection or self._toolbox.stroke:
            return
        row = Row(*(_create_bar_button(gui, action) for action in BAR_LABELS), gap=GAP_SMALL)
        bar = Card(row, gui.theme.background, make_margins(GAP_SMALL), BAR_HEIGHT // 2)
        width = min(bar.measure_width(gui).preferred, self._dock_rect.w)
        if self._is_bar_docked:
            rect = self._dock_rect.inflate(width - self._dock_rect.w, 0)
        elif free_rect := self._find_free_rect(gui, selection.region, width):
            rect = free_rect
        else:
            self._is_bar_docked = True
            gui.schedule_redraw()
            return
        gui.add_region(Region("selection bar", rect))  # a click between buttons must not deselect
        bar.draw(gui, rect)
        gui.has_overlay = True

    def _find_free_rect(self, gui: Gui, selected: TileRegion, width: int) -> Rect | None:
        """Return a rectangle for the bar above or below `selected`, or None if neither is free."""
        boards = self._boards.rects
        markers = (TileRegion(*tile, 1, 1) for tile in list_markers(self._shell.document.level))
        camera = self._boards.pointer.camera
        rects = [
            Rect([length / gui.scale for length in get_region_rect(camera, region)])
            for region in (selected, *markers)
        ]
        obstacles = [rect.move(board.topleft).clip(board) for board in boards for rect in rects]
        outline = rects[0].move(boards[0].topleft)
        bounds = boards[0].unionall(boards)
        for top in outline.top - GAP - BAR_HEIGHT, outline.bottom + GAP:
            rect = Rect(outline.centerx - width // 2, top, width, BAR_HEIGHT).clamp(bounds)
            if rect.collidelist(obstacles) < 0:
                return rect
        return None
