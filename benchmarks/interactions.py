"""Time importing, exporting, tree search and typing, through the window and the command line."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pygame

import mazegame
from benchmarks import interchange
from benchmarks.selection import measure_key
from benchmarks.small_inputs import build_random_graph
from benchmarks.window import (
    measure_frame_times,
    measure_playback,
    print_percentiles,
    use_processor_clock,
)
from mazegame.ui.main_loop import tune_interpreter
from tests.driver import Driver

SPRING_LAYOUT_SIZE = (299, 450)  # (nodes, edges) of the slowest automatic layout


def measure_until_idle(game):
    times = measure_frame_times(game, 3)
    while game.is_busy:
        times += measure_frame_times(game, 1)
    return times + measure_frame_times(game, 3)


def time_window(game, path, label):
    game.post_event(pygame.DROPFILE, file=str(path))
    print_percentiles(f"import {path.suffix}, {label}", measure_until_idle(game))
    assert game.document.level.graph
    assert not game.dialog
    for name in ("DOT", "GRAPHML"):
        game.press_keys("ctrl+e")
        game.click_control(f"format {name}")
        times = measure_key(game, pygame.K_RETURN, 0) + measure_until_idle(game)
        print_percentiles(f"export .{name.lower()}, {label}", times)
        assert not game.dialog
    print_percentiles(f"open the text form, {label}", measure_key(game, pygame.K_t, 0))
    times = []
    for character in "0 - new: 3":
        game.post_event(pygame.TEXTINPUT, text=character)
        times += measure_frame_times(game, 1)
    print_percentiles(f"keystroke, {label}", times)
    print_percentiles(
        f"after typing, {label}", measure_frame_times(game, 40) + measure_until_idle(game)
    )
    assert "new" in game.document.level.graph.nodes
    game.press_keys("esc ctrl+z o")
    game.click_control("duplicate_check Path")
    times = measure_key(game, pygame.K_RETURN, 0)
    assert game.document.level.rules.duplicate_check == "path"
    game.sandbox.searches.panel.open("tree")
    times += measure_frame_times(game, 30, game.gui.schedule_redraw)
    assert "tab Tree" in [region.name for region in game.gui.regions]
    print_percentiles(f"tree search, {label}", times + measure_playback(game))


def time_command(name, *arguments):
    command = [sys.executable, "-m", "mazegame", *arguments]
    interchange.print_timing(
        name, partial(subprocess.run, command, capture_output=True, check=True)
    )


def benchmark_interactions():
    """Time file formats, tree search and a user's function, in processor time."""
    interchange.time_interchange()
    home = Path(os.environ["MAZEGAME_HOME"])
    for node_count, edge_count in sorted([*interchange.GRAPH_SIZES, SPRING_LAYOUT_SIZE]):
        level = interchange.build_graph_level(build_random_graph(node_count, edge_count))
        label = f"{edge_count:,} edges"
        path, maze_path = home / f"{edge_count}.graphml", home / f"{edge_count}.maze"
        path.write_bytes(interchange.export_level(level, path.name))
        mazegame.save(level, maze_path)
        time_command(f"mazegame solve .graphml, {label}", "solve", path)
        arguments = maze_path, path.with_suffix(".gv"), "--force"
        time_command(f"mazegame export .dot, {label}", "export", *arguments)
        game = Driver()
        tune_interpreter()
        with use_processor_clock():
            time_window(game, path, label)
        game.close()
