"""Widgets for Run's ladder: stage buttons, medal time limits and the best time."""

from functools import partial
from math import ceil

from pygame import Rect

from mazegame.plugins.games.run.ladder import (
    LADDER_STAGES,
    MILLISECONDS_PER_MOVE,
    Medal,
    RunStage,
    StageRecord,
    get_finish_time,
)
from mazegame.plugins.games.run.race import Race
from mazegame.plugins.games.ui import hud
from mazegame.ui.board import piece_sprites
from mazegame.ui.widgets import sprites
from mazegame.ui.widgets.controls import Card, Clickable
from mazegame.ui.widgets.input_router import Gui
from mazegame.ui.widgets.label import ALIGN_CENTRE, Label, create_caption
from mazegame.ui.widgets.layout import CustomPaint, GridLayout, Row, SizedBox, Widget, make_margins
from mazegame.ui.widgets.theme import BLACK, GAP, GAP_LARGE, GAP_SMALL

MEDAL_COLOURS = {
    Medal.BRONZE: (214, 140, 84),
    Medal.SILVER: (184, 194, 208),
    Medal.GOLD: (250, 204, 60),
}
MEDAL_SIZE = 18
FINISH_MEDAL_SIZE = 150
RING_THICKNESS_RATIO = 1 / 9  # of the diameter


def format_time(milliseconds: int) -> str:
    """Format `milliseconds` as seconds, rounded up so that a missed limit never appears met."""
    return f"{ceil(milliseconds / 10) / 100:.2f} s"


def draw_medal(gui: Gui, rect: Rect, medal: Medal, is_assisted: bool, size: float) -> None:
    """Draw `medal`, hollow if `is_assisted`. Its initial is for colour-blind players."""
    diameter = gui.to_pixels(size)
    colour, initial = MEDAL_COLOURS[medal], medal.name[0]
    fill, text_colour = (gui.theme.background, gui.theme.text) if is_assisted else (colour, BLACK)
    gui.blit_centred(piece_sprites.render_badge(diameter, initial, fill, text_colour), rect)
    if is_assisted:
        thickness = gui.to_pixels(size * RING_THICKNESS_RATIO)
        ring = sprites.render_rounded_rect(diameter, diameter, diameter // 2, colour, thickness)
        gui.blit_centred(ring, rect)


def _build_medal_icon(medal: Medal, is_assisted: bool) -> Widget:
    icon = CustomPaint(partial(draw_medal, medal=medal, is_assisted=is_assisted, size=MEDAL_SIZE))
    return SizedBox(icon, MEDAL_SIZE + 2, MEDAL_SIZE)


def _build_stage_button(gui: Gui, race: Race, number: int, stage: RunStage) -> Widget:
    theme = gui.theme
    stage_record = race.records.get(stage)
    label = Label(
        str(number), None if stage_record else theme.disabled, bold=True, align=ALIGN_CENTRE
    )
    content = Row(label.with_stretch(), gap=0)
    if stage_record and stage_record.medal:
        content.children.append(
            _build_medal_icon(stage_record.medal, stage_record.is_medal_assisted)
        )
    hovered = theme.control_hover if stage_record else None
    border = theme.accent if stage is race.stage else None
    card = Card(
        content,
        theme.control,
        make_margins(GAP_SMALL, GAP - 1),
        hover_colour=hovered,
        border=border,
    )
    if not stage_record:
        tooltip = f"{stage.title}: earn a medal on maze {number - 1} first"
        return Clickable(card, f"stage {stage.title}", None, tooltip)
    return Clickable(card, f"stage {stage.title}", partial(race.start_stage, stage), stage.title)


def build_stage_selector(gui: Gui, race: Race) -> Widget:
    return GridLayout(
        [
            _build_stage_button(gui, race, number, stage)
            for number, stage in enumerate(LADDER_STAGES, 1)
        ],
        gap=GAP_SMALL,
    )


def build_medal_times(gui: Gui, stage: RunStage, stage_record: StageRecord, time_ms: int) -> Widget:
    """Build the row of medal time limits, dimming those that `time_ms` exceeds."""
    row = Row(gap=GAP_LARGE)
    for medal in reversed(MILLISECONDS_PER_MOVE):
        text_colour = (
            gui.theme.text if time_ms <= stage.get_time_limit(medal) else gui.theme.disabled
        )
        is_assisted = medal is stage_record.medal and stage_record.is_medal_assisted
        row.children.append(
            Row(
                _build_medal_icon(medal, is_assisted),
                Label(f"{stage.get_time_limit(medal) / 1000:g}", text_colour),
                gap=2,
            )
        )
    record_label = "Record, assisted" if stage_record.is_best_assisted else "Record"
    best = (
        f"{record_label}: {format_time(get_finish_time(stage_record.best_run))}"
        if stage_record.best_run
        else "medal times in seconds"
    )
    return hud.build_centred_column(row, create_caption(gui, best))
