"""Headless test driver: posts events to the real main loop and reads back its pixels."""

import sys
from typing import ClassVar
from unittest.mock import patch

import pygame
from pygame import Event, Vector2

from mazegame.formats import ImportOptions, native_grid
from mazegame.ui.dialogs.graph_forms import GraphTextForm
from mazegame.ui.dialogs.messages import ProgressDialog
from mazegame.ui.launch import create_main_loop
from mazegame.ui.widgets.canvas import Canvas

MODIFIERS = {
    "ctrl": pygame.KMOD_LGUI if sys.platform == "darwin" else pygame.KMOD_LCTRL,
    "shift": pygame.KMOD_LSHIFT,
}
KEY_NAMES = {"esc": "escape", "enter": "return", "pagedown": "page down", "pageup": "page up"}


class Driver:
    # Keep a reference until close(). Otherwise the garbage collector destroys the window at an
    # arbitrary time, which takes the focus from the current window.
    open_drivers: ClassVar = []

    def __init__(self, path=None, size=(1280, 800)):
        self.main_loop = create_main_loop(path, ImportOptions(), lambda level: level)
        Driver.open_drivers.append(self)
        self.gui, self.application, self.sandbox = (
            self.main_loop.gui,
            self.main_loop.application,
            self.main_loop.application.sandbox,
        )
        self._scroll_remainder = Vector2()
        pygame.event.clear()
        self.resize_window(size)

    def close(self, is_clean_exit=True):
        Driver.open_drivers.remove(self)
        self.application.is_running = not is_clean_exit
        self.main_loop.close()
        self.main_loop.window.destroy()

    @property
    def controller(self):
        return self.sandbox.searches.controller

    @property
    def search(self):
        return self.sandbox.searches.selected_trace

    @property
    def document(self):
        return self.sandbox.document

    @property
    def rows(self):
        return native_grid.encode_grid(self.document.level.maze).tobytes().decode().split()

    @property
    def dialog(self):
        return self.main_loop.dialogs[-1] if self.main_loop.dialogs else None

    @property
    def is_busy(self):
        if isinstance(self.dialog, GraphTextForm):
            return self.dialog.is_updating
        return isinstance(self.dialog, ProgressDialog)

    def run_frames(self, count=1):
        for _ in range(count):
            self.main_loop.run_frame(1 / 60)
            while self.is_busy:
                self.main_loop.run_frame(1 / 60)

    def wait_for_preview(self):
        self.run_frames()
        while self.dialog.preview.is_busy:
            self.run_frames()

    def advance_time(self, seconds):
        for _ in range(round(seconds * 10)):
            self.main_loop.run_frame(0.1)

    def post_event(self, kind, **fields):
        pygame.event.post(Event(kind, **fields))

    def send_event(self, kind, **fields):
        self.post_event(kind, **fields)
        self.run_frames()

    def resize_window(self, size):
        self.main_loop.window.size = size
        self.send_event(pygame.WINDOWSIZECHANGED)

    def press_raw_key(self, key, scancode, mod=0, unicode=""):
        self.post_event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=unicode)
        self.send_event(pygame.KEYUP, key=key, scancode=scancode, mod=mod, unicode=unicode)

    def press_keys(self, chords):
        for chord in chords.lower().split():
            *modifiers, name = (
                chord.split("+") if chord[-1] != "+" else [*chord.split("+")[:-2], "+"]
            )
            name = KEY_NAMES.get(name, name)
            scancode = getattr(pygame, f"KSCAN_{name.upper().replace(' ', '')}", 0)
            self.press_raw_key(
                pygame.key.key_code(name), scancode, sum(map(MODIFIERS.get, modifiers))
            )

    def type_text(self, text):
        self.send_event(pygame.TEXTINPUT, text=text)

    def open_file(self, path, text=None):
        if text is not None:
            path.write_text(text, encoding="utf-8")
        self.send_event(pygame.DROPFILE, file=str(path))

    def get_tile_centre(self, tile, board=0):
        boards = self.main_loop.screen.boards
        corner = self.gui.to_pixel_rect(boards.rects[board]).topleft
        return tuple(map(int, boards.pointer.camera.get_tile_centre(*tile) + corner))

    def move_mouse(self, point, buttons=(0, 0, 0)):
        self.send_event(pygame.MOUSEMOTION, pos=point, buttons=buttons)

    def scroll_wheel(self, right, up):
        """Accumulate fractional scrolls like SDL, and drop those below one notch like pygame."""
        self._scroll_remainder += (right, up)
        x, y = map(int, self._scroll_remainder)
        self._scroll_remainder -= (x, y)
        if x or y:
            self.send_event(pygame.MOUSEWHEEL, x=x, y=y, precise_x=right, precise_y=up)

    def press_mouse(self, point, button=1):
        self.send_event(pygame.MOUSEBUTTONDOWN, pos=point, button=button)

    def release_mouse(self, point, button=1):
        self.send_event(pygame.MOUSEBUTTONUP, pos=point, button=button)

    def drag_tiles(self, *tiles, button=1, board=0):
        points = [self.get_tile_centre(tile, board) for tile in tiles]
        self.press_mouse(points[0], button)
        for point in points[1:]:
            self.move_mouse(point, [button == n for n in (1, 2, 3)])
        self.release_mouse(points[-1], button)

    def click_control(self, name):
        (region,) = (region for region in self.gui.regions if region.name == name)
        self.press_mouse(self.gui.to_pixel_rect(region.rect).center)
        self.release_mouse(self.gui.to_pixel_rect(region.rect).center)

    def finish_animations(self):
        self.move_mouse((0, 0))
        self.advance_time(1.5)

    def get_tile_colour(self, tile, board=0, offset_fraction=0.25):
        """Return the colour of `tile`, sampled off centre to avoid lines and labels."""
        offset = (
            Vector2(-0.88, -1)
            * offset_fraction
            * self.main_loop.screen.boards.pointer.camera.tile_size
        )
        return tuple(self.gui.surface.get_at(offset + self.get_tile_centre(tile, board)))[:3]

    def count_pixels(self, colour, board=0):
        rect = self.gui.to_pixel_rect(self.main_loop.screen.boards.rects[board])
        pixels = pygame.surfarray.array3d(self.gui.surface.subsurface(rect))
        return int((pixels == colour).all(axis=2).sum())

    def get_text_rects(self):
        """Redraw the window, and return (text, rect) for each line of text, in drawing order."""
        drawn, original_text = [], Canvas.draw_text

        def record_text(canvas, text, rect, *style, **more):
            drawn.append((text, rect.copy()))
            original_text(canvas, text, rect, *style, **more)

        with patch.object(Canvas, "draw_text", record_text):
            self.gui.schedule_redraw()
            self.main_loop.run_frame(0)
        return [(text, rect) for text, rect in drawn if text]

    def get_texts(self):
        return [text for text, _ in self.get_text_rects()]
