"""The layout of the Sandbox screen."""

from typing import NamedTuple

from pygame import Rect

from mazegame.ui.panels.side_panel import (
    SCREEN_MARGINS,
    Splitter,
    compute_panel_width,
)
from mazegame.ui.panels.status_area import StatusArea
from mazegame.ui.panels.tool_adapter import get_tool_adapter
from mazegame.ui.panels.toolbar import create_toolbar
from mazegame.ui.panels.transport import create_transport_bar
from mazegame.ui.shell import Shell
from mazegame.ui.widgets.controls import create_panel
from mazegame.ui.widgets.layout import (
    Column,
    Padded,
    Placeholder,
    Row,
    SizedBox,
    Widget,
)
from mazegame.ui.widgets.theme import GAP_LARGE, GAP_SMALL

TREE_WIDTH_RATIO = 0.8  # of the board's width


class SandboxSlots(NamedTuple):
    """The areas that are drawn after layout. An absent area has an empty rectangle."""

    boards: Placeholder
    tree: Placeholder
    notes: Placeholder
    sidebar: Placeholder


def draw_layout(
    shell: Shell, area: Rect, status_area: StatusArea, shows_large_tree: bool
) -> SandboxSlots:
    """Draw the toolbar, palette, counters and transport bar in `area`. Return the other areas."""
    gui = shell.gui
    slots = SandboxSlots(Placeholder(), Placeholder(), Placeholder(), Placeholder())
    searches = shell.sandbox.searches
    settings = shell.application.user.settings
    has_tree = (
        shows_large_tree
        and searches.selected_trace.tree is not None
        and not shell.sandbox.generation_playback
    )
    width = gui.area.w - SCREEN_MARGINS.left - SCREEN_MARGINS.right
    panel_width = compute_panel_width(gui, settings["panel"])
    if docked_width := max((dialog.docked_width for dialog in shell.dialogs), default=0):
        panel_width = max(panel_width * searches.panel.is_open, docked_width)
    if searches.panel.is_open or docked_width:
        width -= panel_width + GAP_LARGE
    is_crowded = searches.panel.is_open or searches.is_comparing or has_tree
    main: Widget = Column(
        Row(
            get_tool_adapter(shell).create_palette(is_crowded),
            slots.boards.with_stretch(),
            slots.tree.with_stretch(TREE_WIDTH_RATIO) if has_tree else None,
            gap=GAP_LARGE,
        ).with_stretch(),
        status_area.create_widget(gui, slots.notes, width),
        create_transport_bar(gui, shell.sandbox.timeline, searches.marked_step),
        gap=GAP_SMALL,
    )
    if searches.panel.is_open or docked_width:
        splitter = Splitter(lambda width: settings.set(panel=width))
        main = Row(
            SizedBox(main, width),
            splitter,
            SizedBox(create_panel(gui, slots.sidebar), panel_width),
            gap=0,
        )
    content = Column(create_toolbar(shell), SizedBox(main, height=0).with_stretch())
    Padded(content, SCREEN_MARGINS).draw(gui, area)
    return slots
