"""Colour themes, loaded from `assets/themes`, and the sizes that all screens share."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache

from mazegame.storage.directories import ASSETS

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (6, 9, 18)

# Font sizes
FONT_SMALL = 13
FONT_BODY = 15
FONT_HEADING = 18
FONT_LARGE = 26

# Spacing
GAP_SMALL = 4
GAP = 6
GAP_LARGE = 12
PADDING = 16

CONTROL_HEIGHT = 30  # the height of a button or a field
LARGE_CONTROL_HEIGHT = 36
CORNER_RADIUS = 7
PANEL_RADIUS = 14
MIN_WINDOW_SIZE = (800, 540)
DEFAULT_WINDOW_SIZE = (1280, 800)
THEMES = ("dark", "light")


@dataclass(frozen=True, eq=False, repr=False)
class Theme:
    """The colours of one theme. It is compared by identity, so it is a fast cache key."""

    background: Colour
    panel: Colour
    control: Colour
    control_hover: Colour
    control_pressed: Colour
    text: Colour
    muted_text: Colour
    disabled: Colour
    accent: Colour
    on_accent: Colour
    highlight: Colour
    success: Colour
    error: Colour
    star: Colour
    keyword: Colour
    visited_text: Colour
    frontier_text: Colour
    path_text: Colour
    floor: Colour
    wall: Colour
    wall_side: Colour
    fog: Colour
    visited_old: Colour
    visited_new: Colour
    back_old: Colour
    back_new: Colour
    frontier: Colour
    back_frontier: Colour
    on_frontier: Colour
    path: Colour
    trail: Colour
    terrain: Colour
    user_wall: Colour
    start: Colour
    goal: Colour
    tile_text: Colour


@cache
def load_theme(name: str) -> Theme:
    file = ASSETS / "themes" / f"{name if name in THEMES else THEMES[0]}.toml"
    codes = tomllib.loads(file.read_text(encoding="utf-8"))
    channels = {key: bytes.fromhex(code[1:]) for key, code in codes.items()}
    return Theme(**{key: (red, green, blue) for key, (red, green, blue) in channels.items()})


def blend_colours(start: Colour, end: Colour, fraction: float) -> Colour:
    """Interpolate linearly from colour `start` to colour `end` by `fraction`."""
    red, green, blue = (round(a + (b - a) * fraction) for a, b in zip(start, end, strict=True))
    return red, green, blue


@cache
def tint_theme(theme: Theme, hex_colour: str) -> Theme:
    """Return `theme` tinted with the wall colour `hex_colour`, such as "#62b57f"."""
    if not hex_colour:
        return theme
    red, green, blue = bytes.fromhex(hex_colour[1:])
    tint = red, green, blue
    is_dark = sum(theme.background) < sum(theme.text)
    base_colour = (4, 6, 9) if is_dark else WHITE
    wall = tint if is_dark else blend_colours(tint, BLACK, 0.22)
    return replace(
        theme,
        background=blend_colours(base_colour, tint, 0.06 if is_dark else 0.2),
        floor=blend_colours(base_colour, tint, 0.12 if is_dark else 0.03),
        panel=blend_colours(base_colour, tint, 0.14 if is_dark else 0.05),
        control=blend_colours(base_colour, tint, 0.23 if is_dark else 0.34),
        control_hover=blend_colours(base_colour, tint, 0.34 if is_dark else 0.48),
        wall=wall,
        wall_side=blend_colours(wall, BLACK, 0.45),
    )
