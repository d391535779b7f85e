"""Hit testing, keyboard focus and input dispatch for the immediate-mode GUI.

After any input, the next frame redraws every control and registers it as a region. Events are
dispatched to those regions, so a control that is not drawn receives no input. Without input, the
frame is retained and only the parts registered with `add_live_part` are redrawn.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Protocol

from pygame import Event, Rect, Surface, Vector2

from mazegame.ui.keys import ARROWS, Commands
from mazegame.ui.widgets.canvas import Canvas, get_line_height
from mazegame.ui.widgets.theme import FONT_SMALL, GAP, GAP_LARGE, GAP_SMALL, PADDING, Colour, Theme

LEFT_BUTTON = 1
MIDDLE_BUTTON = 2
RIGHT_BUTTON = 3
TOOLTIP_DELAY = 0.5
MAX_TOOLTIP_WIDTH = 400
MAX_TOOLTIP_LINES = 8
DOUBLE_CLICK_INTERVAL = 0.35  # seconds


class ScrollEvent(NamedTuple):
    """A scroll from a mouse wheel or a trackpad, which SDL reports as the same event.

    SDL accumulates small deltas, and pygame delivers only events that complete a notch. `notches`
    is therefore the full distance, and the precise delta only indicates the device.
    """

    notches: Vector2
    is_trackpad: bool

    @classmethod
    def from_event(cls, event: Event) -> "ScrollEvent":
        """Convert the MOUSEWHEEL `event`.

        A high-resolution wheel moves in eighths or twelfths of a notch, and a trackpad by any
        amount.
        """
        parts = (event.precise_y * count for count in (8, 12))
        is_wheel_step = any(abs(part - round(part)) < 1e-4 for part in parts)
        return cls(Vector2(event.x, event.y), bool(event.precise_x) or not is_wheel_step)


class Drag(Protocol):
    """The handler of a mouse drag. Points are in pixels."""

    def move(self, point: Vector2) -> None: ...
    def finish(self) -> None: ...


@dataclass
class CallbackDrag:
    """A drag that calls `on_move` for each movement and needs no clean-up."""

    on_move: Callable[[Vector2], object]

    def move(self, point: Vector2) -> None:
        self.on_move(point)

    def finish(self) -> None:
        """Do nothing: this drag needs no clean-up."""


@dataclass
class Region:
    """A named rectangle of the screen, with its input callbacks."""

    name: str
    rect: Rect
    on_click: Callable[[], object] | None = None
    on_press: Callable[[Vector2, int], Drag | None] | None = None
    on_scroll: Callable[[Vector2, ScrollEvent], object] | None = (
        None  # receives the pointer position
    )
    on_key: Callable[[str], bool] | None = None  # called while focused; returns True if handled
    on_text: Callable[[str], None] | None = None
    tooltip: str = ""
    skips_focus: bool = False  # excluded from focus order, because it has another keyboard binding

    @property
    def is_focusable(self) -> bool:
        return bool(self.on_click or self.on_key) and not self.skips_focus


@dataclass
class LivePart:
    draw: Callable[[], object]
    get_state: Callable[[], object]  # the part is redrawn when the result changes
    regions: list[Region]
    drawn_state: object = None
    redraw_at: float = 0


class Gui(Canvas):
    def __init__(self, surface: Surface, theme: Theme) -> None:
        super().__init__(surface, theme)
        self.commands: Commands = {}
        self._layers: list[list[Region]] = [[]]
        self._current_layer = self._layers[0]
        self._live_parts: list[LivePart] = []
        self.has_overlay = False  # an overlay such as a tooltip is visible
        self.hint_area = Rect()  # the hint line, which a toast replaces
        self.pointer: Vector2 | None = None
        self.frame_start_time = 0.0  # by `perf_counter`
        self.draw_seconds = 0.0  # the time taken to draw the last frame
        self.job_deadline: float | None = None  # set by the first job of a frame
        self.is_input_blocked = False  # True while drawing the content behind a modal dialog
        self.focused_name = ""
        self.is_focus_visible = False
        self.pressed_name = ""
        self.drag: Drag | None = None
        self._held_button = 0
        self._hover_start_time = 0.0
        self._last_click = ("", Vector2(), -DOUBLE_CLICK_INTERVAL)  # region name, position and time

    # Drawing

    def begin_frame(self) -> None:
        self._layers = [[]]
        self._current_layer = self._layers[0]
        self._live_parts = []
        self.truncated_texts = []
        self.overflows = []
        self.redraw_at = inf
        self.has_overlay = False

    @property
    def regions(self) -> list[Region]:
        return [region for layer in self._layers for region in layer]

    def add_live_part(
        self,
        rect: Rect,
        draw: Callable[[Rect], object],
        get_state: Callable[[], object],
        background: Colour | None,
    ) -> None:
        """Draw a part in `rect`, and register it to be redrawn when `get_state()` changes.

        If `background` is None, `draw` must cover its previous output.
        """
        rect = rect.copy()

        def redraw_part() -> None:
            if background and self.is_refreshing:
                self.fill_rect(rect.inflate(4, 4), background)
            draw(rect.copy())

        self._live_parts.append(part := LivePart(redraw_part, get_state, []))
        self._layers += [part.regions, []]
        self._draw_live_part(part)

    def _draw_live_part(self, part: LivePart) -> None:
        part.regions.clear()
        outer_redraw_at = self.redraw_at
        self.redraw_at = inf
        self._current_layer = part.regions
        part.drawn_state = part.get_state()
        part.draw()
        part.redraw_at = self.redraw_at
        self.redraw_at = outer_redraw_at
        self._current_layer = self._layers[-1]

    @property
    def stale_parts(self) -> list[LivePart]:
        """The live parts whose state has changed or whose redraw time has passed."""
        return [
            p for p in self._live_parts if self.now >= p.redraw_at or p.get_state() != p.drawn_state
        ]

    def redraw_parts(self, parts: list[LivePart]) -> None:
        self.is_refreshing = True
        try:
            for part in parts:
                self._draw_live_part(part)
        finally:
            self.is_refreshing = False

    def clear_live_parts(self) -> None:
        """Stop redrawing the parts drawn so far, because a modal dialog covers them."""
        self._live_parts = []
        self.redraw_at = inf

    def add_region(self, region: Region) -> None:
        if self.is_input_blocked:
            return
        self._current_layer.append(region)
        if region.name == self.focused_name and self.is_focus_visible and not region.on_text:
            self.draw_box(
                region.rect.inflate(6, 6),
                self.theme.text,
                min(18, region.rect.h / 2 + 3),
                line_width=2,
            )

    def is_hovered(self, rect: Rect) -> bool:
        point = None if self.is_input_blocked else self.pointer
        return point is not None and self.to_pixel_rect(rect).collidepoint(point)

    def draw_tooltip(self) -> None:
        region = (
            self.focused_region if self.is_focus_visible else self._find_region_at(self.pointer)
        )
        if not region or not region.tooltip or self._held_button:
            return
        if (wait := self._hover_start_time + TOOLTIP_DELAY - self.now) > 0:
            self.schedule_redraw(wait)
            return
        max_line_width = max(
            self.measure_text(line, FONT_SMALL) for line in region.tooltip.split("\n")
        )
        width = min(MAX_TOOLTIP_WIDTH, max_line_width) + 2
        lines = self.wrap_text(region.tooltip, width, FONT_SMALL)[:MAX_TOOLTIP_LINES]
        text_rect = Rect(0, 0, width, get_line_height(FONT_SMALL) * len(lines))
        rect = text_rect.inflate(PADDING, GAP_LARGE - 2)
        rect.midtop = region.rect.centerx, region.rect.bottom + GAP
        if rect.bottom > self.area.h:
            rect.bottom = region.rect.top - GAP
        rect.clamp_ip(self.area.inflate(-2 * GAP_SMALL, 0))
        text_rect.center = rect.center
        self.draw_box(rect, self.theme.text)
        self.has_overlay = True
        self.draw_paragraph(region.tooltip, text_rect, self.theme.panel, FONT_SMALL)

    # Mouse input

    def _find_region_at(self, point: Vector2 | None, attribute: str = "rect") -> Region | None:
        """Return the topmost region at `point` whose `attribute` is set, or None."""
        if point is None:
            return None
        hits = (r for r in reversed(self.regions) if self.to_pixel_rect(r.rect).collidepoint(point))
        return next((region for region in hits if getattr(region, attribute)), None)

    def handle_mouse_move(self, point: Vector2) -> None:
        previous_region = self._find_region_at(self.pointer)
        current_region = self._find_region_at(point)
        if (previous_region and previous_region.name) != (current_region and current_region.name):
            self._hover_start_time = self.now
        self.pointer = point
        self.is_focus_visible = False
        if self.drag:
            self.drag.move(point)

    def handle_mouse_down(self, point: Vector2, button: int) -> None:
        self.end_press()
        self.pointer = point
        self.is_focus_visible = False
        self._held_button = button
        self._hover_start_time = inf
        if (region := self._find_region_at(point)) and not self._is_stray_double_click(
            region, point
        ):
            self.pressed_name = region.name if button == LEFT_BUTTON else ""
            if region.on_text:
                self.focused_name = region.name
            self.drag = region.on_press(point, button) if region.on_press else None

    def _is_stray_double_click(self, region: Region, point: Vector2) -> bool:
        """Return True for the second click of a double click if it hits a different `region`.

        That click must not activate a control that the first click revealed.
        """
        name, position, time = self._last_click
        is_second = self.now - time < DOUBLE_CLICK_INTERVAL and point.distance_to(
            position
        ) < self.to_pixels(4)
        return is_second and region.name != name

    def handle_mouse_up(self, point: Vector2, button: int) -> None:
        if button != self._held_button:
            return
        if self.drag:
            self.drag.move(point)
        region = self._find_region_at(point)
        pressed = self.pressed_name
        self.end_press()
        if region and region.on_click and region.name == pressed:
            self._last_click = region.name, point, self.now
            region.on_click()

    def sync_button_state(self, buttons: tuple[int, ...]) -> None:
        """End the press if its button is up in `buttons`: it may be released outside the window."""
        if self._held_button and not buttons[self._held_button - 1]:
            self.end_press()

    def end_press(self) -> None:
        drag = self.drag
        self.drag = None
        self.pressed_name = ""
        self._held_button = 0
        if drag:
            drag.finish()

    def handle_scroll(self, scroll: ScrollEvent) -> None:
        region = self._find_region_at(self.pointer, "on_scroll")
        if region and region.on_scroll and self.pointer is not None:
            region.on_scroll(self.pointer, scroll)

    # Keyboard input

    @property
    def focused_region(self) -> Region | None:
        return next(
            (r for r in self.regions if r.name == self.focused_name and r.is_focusable), None
        )

    def _set_focus(self, region: Region) -> None:
        self.focused_name = region.name
        self.is_focus_visible = True
        self._hover_start_time = self.now

    def focus_next(self, direction: int = 1) -> None:
        if order := [region for region in self.regions if region.is_focusable][::direction]:
            index = order.index(self.focused_region) + 1 if self.focused_region else 0
            self._set_focus(order[index % len(order)])

    def _move_focus(self, direction: Vector2) -> None:
        if (current := self.focused_region) is None:
            self.focus_next()
            return

        def compute_focus_distance(region: Region) -> float:
            offset = Vector2(region.rect.center) - current.rect.center
            ahead = offset.dot(direction)
            return ahead + 3 * abs(offset.cross(direction)) if ahead > 8 else inf

        nearest = min(
            (region for region in self.regions if region.is_focusable), key=compute_focus_distance
        )
        self._set_focus(nearest if compute_focus_distance(nearest) < inf else current)

    def handle_key(self, key: str) -> bool:
        """Send `key` to the focused control, or move the focus. Return True if it was handled."""
        region = self.focused_region
        if region and region.on_key and region.on_key(key):
            return True
        if key in ("Tab", "Shift+Tab"):
            self.focus_next(1 if key == "Tab" else -1)
        elif key in ARROWS:
            self._move_focus(Vector2(ARROWS[key][::-1]))
        elif key in ("Enter", "Space") and region and region.on_click and self.is_focus_visible:
            region.on_click()
        else:
            return False
        return True
