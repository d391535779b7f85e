"""The main loop: dispatches events to the top dialog or the screen, and redraws on demand."""

import gc
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter, sleep
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from mazegame.app.application import Application, SandboxMode
from mazegame.app.prompts import Answer, Flow, Prompt, resume_flow
from mazegame.core.tile_map import OUT_OF_MEMORY_MESSAGE, MazeError
from mazegame.editor.document import Document
from mazegame.registry import LazyModule
from mazegame.search.timeline import FRAME_RATE
from mazegame.ui import keys
from mazegame.ui.dialogs.messages import MessageDialog, ProgressDialog
from mazegame.ui.dialogs.requests import create_request_dialog
from mazegame.ui.input_dispatcher import InputDispatcher
from mazegame.ui.keys import Action, Command, Commands
from mazegame.ui.panels.toast import Toast
from mazegame.ui.panels.top_bar import create_top_bar
from mazegame.ui.screens.base import Screen
from mazegame.ui.screens.sandbox import SandboxScreen
from mazegame.ui.screens.selection import select_active_screen
from mazegame.ui.shell import Modal
from mazegame.ui.sound import SoundPlayer
from mazegame.ui.widgets import sprites
from mazegame.ui.widgets.input_router import (
    Gui,
)
from mazegame.ui.widgets.layout import Column, CustomPaint
from mazegame.ui.widgets.theme import (
    DEFAULT_WINDOW_SIZE,
    GAP_LARGE,
    MIN_WINDOW_SIZE,
    PADDING,
    load_theme,
    tint_theme,
)

if TYPE_CHECKING:
    from mazegame.ui.dialogs import help as help_dialog
    from mazegame.ui.dialogs import level_browser, main_menu, preferences
else:
    help_dialog = LazyModule("mazegame.ui.dialogs.help")
    level_browser = LazyModule("mazegame.ui.dialogs.level_browser")
    main_menu = LazyModule("mazegame.ui.dialogs.main_menu")
    preferences = LazyModule("mazegame.ui.dialogs.preferences")

MAX_TIME_STEP = 0.1  # seconds; caps the time step after a stall
MIN_SCALE = 0.5
INPUT_SAVE_INTERVAL = 0.4  # seconds
PRESS_EVENTS = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN)
THREAD_SWITCH_SECONDS = 0.0005


def tune_interpreter() -> None:
    """Prevent the garbage collector and worker threads from delaying frames."""
    gc.freeze()  # a full collection would scan every module
    # Each numpy call releases the GIL, and by default a busy thread then keeps it for 5 ms.
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)


class MainLoop:
    def __init__(self, window: pygame.Window, application: Application) -> None:
        self.window = window
        self.application = application
        self.sandbox = application.sandbox
        self.settings = application.user.settings
        self.gui = Gui(window.get_surface(), load_theme(self.settings["theme"]))
        self.toast = Toast()
        self._sound_player = SoundPlayer()
        self.dialogs: list[Modal] = []
        self._input = InputDispatcher(self.gui, self.dialogs, self.get_commands)
        self.held_keys = self._input.held_keys
        self._screens: dict[type[Screen], Screen] = {}
        self._is_full_screen = self._is_terminated = False
        self._is_stale = True  # the last frame's hit regions may be out of date
        self._drawn_screen: Screen | None = None
        self._redraw_key: object = None
        self._resized_to: tuple[int, int] | None = None
        self._input_saved_at = 0.0
        self._backdrop: tuple[object, Surface] | None = None

    @property
    def screen(self) -> Screen:
        return self._get_screen(select_active_screen(self.application))

    def _get_screen(self, screen_type: type[Screen]) -> Screen:
        if screen_type not in self._screens:
            self._screens[screen_type] = screen_type(self)
        return self._screens[screen_type]

    # Shell protocol

    @property
    def document(self) -> Document:
        return self.sandbox.document

    def open_dialog(self, dialog: Modal) -> None:
        self._suspend_interaction()
        self.dialogs.append(dialog)
        self.gui.focused_name = dialog.initial_focus

    def run_flow(self, flow: Flow[object], answer: object = None) -> None:
        """Resume `flow` with `answer`, and open a dialog for its next request.

        A job that finishes within one time slice needs no dialog.
        """
        self.gui.end_press()
        if request := resume_flow(flow, answer):
            if isinstance(request, Prompt) and Answer.SAVE in request.answers:
                self.application.show_current_level()  # the prompt refers to this level
            dialog = create_request_dialog(self, request, partial(self.run_flow, flow))
            if not (isinstance(dialog, ProgressDialog) and dialog.run_time_slice()):
                self.open_dialog(dialog)

    def quit(self) -> None:
        self._close_dialogs_and_run(self.application.quit())

    def _close_dialogs_and_run(self, flow: Flow[None]) -> None:
        if not any(dialog.blocks_quit for dialog in self.dialogs):
            for dialog in self.dialogs[::-1]:
                dialog.close()
            self.run_flow(flow)

    def _suspend_interaction(self) -> None:
        """End any drag and pause, because a dialog or another window has taken focus."""
        self.gui.end_press()
        self.screen.boards.pointer.end_keyboard_drag()
        self.application.pause_clocks()

    def get_commands(self) -> Commands:
        application = self.application
        return self.screen.get_commands() | {
            **{
                action: Command(
                    partial(application.select_mode, action.name),
                    active=action.name == application.mode.name,
                )
                for action in keys.MODE_ACTIONS
            },
            Action.OPEN: Command(self._open_file_browser),
            Action.SETTINGS: Command(lambda: self.open_dialog(preferences.SettingsDialog(self))),
            Action.MUTE: Command(self._toggle_mute, active=self.settings["muted"]),
            Action.FULL_SCREEN: Command(self._toggle_full_screen, active=self._is_full_screen),
            Action.FOCUS: Command(self.gui.focus_next),
            Action.MENU: Command(lambda: self.open_dialog(main_menu.MainMenu(self))),
            Action.HELP: Command(
                lambda: self.open_dialog(
                    help_dialog.HelpDialog(self, self.screen.gestures, self.screen.help_actions)
                )
            ),
            Action.QUIT: Command(self.quit),
        }

    def _open_file_browser(self) -> None:
        self.open_dialog(level_browser.LevelBrowser(self, self._open_file))

    def _open_file(self, path: Path) -> None:
        self.run_flow(self.application.open_file(path))

    def get_all_commands(self) -> Commands:
        """Return this screen's commands, plus Sandbox commands that switch to it first."""

        def run_in_sandbox(command: Command) -> None:
            self.application.show_sandbox()
            self.draw()  # a command may depend on the board's layout
            command.run()

        screen_commands = self.get_commands()
        sandbox_commands = self._get_screen(SandboxScreen).get_commands().items()
        return screen_commands | {
            action: replace(command, run=partial(run_in_sandbox, command), active=False)
            for action, command in sandbox_commands
            if action not in screen_commands
        }

    def _toggle_mute(self) -> None:
        self.settings.set(muted=not self.settings["muted"])
        self.application.user.notify("Sound is off." if self.settings["muted"] else "Sound is on.")

    def _toggle_full_screen(self) -> None:
        self._is_full_screen = not self._is_full_screen
        if self._is_full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    # The loop

    def run(self) -> None:
        # SDL would convert these signals to a QUIT event, which can block on a prompt.
        for signal_number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            signal.signal(signal_number, self._terminate)
        tune_interpreter()
        deadline = last_time = perf_counter()
        try:
            while self.application.is_running and not self._is_terminated:
                now = perf_counter()
                has_drawn = self.run_frame(now - last_time)
                last_time = now
                deadline = max(perf_counter(), deadline + (1 if has_drawn else 2) / FRAME_RATE)
                sleep(max(0, deadline - perf_counter()))
        finally:
            self.close()

    def _terminate(self, *_: object) -> None:
        self._is_terminated = True

    def _save_pending_input(self) -> None:
        self._input_saved_at = self.gui.now
        for dialog in self.dialogs:
            dialog.save_pending_input()

    def close(self) -> None:
        for dialog in self.dialogs:
            dialog.handle_shutdown()
        if self._resized_to:
            self.settings.set(width=self._resized_to[0], height=self._resized_to[1])
        self.application.close()

    def run_frame(self, seconds: float) -> bool:
        """Run one loop iteration with a time step of `seconds`. Return True if it drew."""
        self.gui.now += seconds
        self.gui.frame_start_time = perf_counter()
        self.gui.job_deadline = None
        events = pygame.event.get()
        for event in events:
            if self._is_stale and event.type in PRESS_EVENTS:
                self.draw()
            self._call_with_error_dialog(partial(self._handle_event, event))
            self._is_stale |= event.type in (*PRESS_EVENTS, pygame.MOUSEBUTTONUP)
        self._call_with_error_dialog(partial(self._update, seconds))
        gui = self.gui
        start_time = perf_counter()
        is_stale = events or self._is_stale or gui.now >= gui.redraw_at
        is_stale = is_stale or (not self.dialogs and self.screen.redraw_key != self._redraw_key)
        if not (is_stale or (stale_parts := gui.stale_parts)):
            return False
        if is_stale or gui.has_overlay or gui.surface is not self.window.get_surface():
            self.draw()
        else:
            gui.redraw_parts(stale_parts)
        self.window.flip()
        gui.draw_seconds = perf_counter() - start_time
        return True

    def _call_with_error_dialog(self, callback: Callable[[], None]) -> None:
        try:
            callback()
        except (MazeError, MemoryError) as error:
            message = (
                str(error) if isinstance(error, MazeError) else OUT_OF_MEMORY_MESSAGE.capitalize()
            )
            self.open_dialog(MessageDialog(self, "That did not work", message))
            self._is_stale = True

    def _update(self, seconds: float) -> None:
        top_layer = self.dialogs[-1] if self.dialogs else self.screen
        user = self.application.user
        self.application.run_autosave(seconds)  # first, so that the search gets only what is left
        self._is_stale |= top_layer.update(min(seconds, MAX_TIME_STEP))
        if self.gui.now - self._input_saved_at > INPUT_SAVE_INTERVAL:
            self._save_pending_input()
        self._is_stale |= bool(user.notifications)
        if self.gui.draw_seconds and not self.settings["muted"]:  # only after the first frame
            self._sound_player.play_cues(user.cues, user.pitch, self.settings["volume"])
        user.cues.clear()

    @property
    def pixel_density(self) -> float:
        """Pixels per point. Mouse positions are reported in points."""
        return self.window.get_surface().width / max(1, self.window.size[0])

    def draw(self) -> None:
        gui = self.gui
        screen = self.screen
        if screen is not self._drawn_screen:
            self._drawn_screen = screen
            self.toast.text = ""
            if not self.dialogs:
                gui.focused_name = ""
        self.toast.show_notices(self.application.user.notifications)
        window_surface = self.window.get_surface()
        self._begin_frame(window_surface)
        self._redraw_key = screen.redraw_key
        if self.dialogs:
            self._draw_backdrop(self.dialogs[-1])
            self.dialogs[-1].draw(gui)
        else:
            self._backdrop = None
            self._draw_screen()
            self.toast.draw(gui)
        gui.draw_tooltip()
        if gui.surface is not window_surface:
            window_surface.blit(gui.surface)
        self._is_stale = False
        self._update_window_title()
        self._input.update_text_input()

    def _begin_frame(self, window_surface: Surface) -> None:
        gui = self.gui
        # A tiling window manager ignores the minimum size, so the overflow is clipped.
        width, height = map(
            max, window_surface.size, (round(side * MIN_SCALE) for side in MIN_WINDOW_SIZE)
        )
        gui.surface = (
            window_surface
            if window_surface.size == (width, height)
            else Surface((width, height), 0, window_surface)
        )
        quarters = int(4 * min(width / DEFAULT_WINDOW_SIZE[0], height / DEFAULT_WINDOW_SIZE[1]))
        preferred_scale = self.pixel_density * self.settings["scale"] or max(
            self.pixel_density, quarters / 4
        )
        max_scale = min(width / MIN_WINDOW_SIZE[0], height / MIN_WINDOW_SIZE[1])
        scale = max_scale if self.screen.uses_max_scale else min(preferred_scale, max_scale)
        gui.scale = max(MIN_SCALE, scale)
        gui.is_presenting = self.screen.is_presenting
        gui.theme = tint_theme(load_theme(self.settings["theme"]), self.screen.tint)
        gui.reduced_motion = self.settings["reduced_motion"]
        gui.begin_frame()
        gui.commands = self.get_commands()

    def _update_window_title(self) -> None:
        document = self.document
        edited = " (edited)" if document.is_modified else ""
        name = document.title[:100] + edited
        if self.application.mode.name != SandboxMode.name:
            name = self.screen.heading[0][:100] or self.application.mode.name.title()
        title = sprites.replace_unprintable(f"{name} - mazegame")
        if self.window.title != title:
            self.window.title = title

    def _draw_screen(self) -> None:
        gui = self.gui
        screen = self.screen
        gui.surface.fill(gui.theme.background)
        gui.hint_area = Rect(PADDING, gui.area.bottom - GAP_LARGE, gui.area.w - 2 * PADDING, 0)
        bar = create_top_bar(gui, *screen.heading, screen.main_actions, not screen.is_presenting)
        Column(bar, CustomPaint(screen.draw).with_stretch(), gap=0).draw(gui, gui.area)

    def _draw_backdrop(self, dialog: Modal) -> None:
        """Draw the static screen behind `dialog`, cached until the level changes."""
        gui = self.gui
        revision = self.document.revision
        cache_key = dialog, self.screen, revision, gui.surface.size, gui.scale, gui.theme
        if self._backdrop and self._backdrop[0] == cache_key:
            gui.surface.blit(self._backdrop[1])
            return
        was_reduced_motion = gui.reduced_motion
        gui.is_input_blocked = True
        gui.reduced_motion = True
        self._draw_screen()
        gui.clear_live_parts()
        gui.is_input_blocked = False
        gui.reduced_motion = was_reduced_motion
        if dialog.dims_background:
            (shade := Surface(gui.surface.size, 0, gui.surface)).set_alpha(120)
            gui.surface.blit(shade)
        self._backdrop = cache_key, gui.surface.copy()

    # Events

    def _handle_event(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self.quit()
            case pygame.WINDOWRESIZED if not self._is_full_screen:
                self._resized_to = event.x, event.y
            case pygame.WINDOWFOCUSLOST:
                self.held_keys.clear()
                self._suspend_interaction()
            case pygame.DROPFILE:
                self._suspend_interaction()
                self._close_dialogs_and_run(self.application.open_file(Path(event.file)))
            case _:
                self._input.handle_mouse(event, self.screen, self.pixel_density)
                self._input.handle_keyboard(event, self.screen)
