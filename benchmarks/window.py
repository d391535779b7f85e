"""Time whole frames of the window at 1280x800: events, search, rendering and display."""

from contextlib import ExitStack, contextmanager
from itertools import product
from math import inf
from threading import Timer
from time import perf_counter, process_time
from unittest.mock import patch

import numpy as np

import mazegame
from benchmarks.maps import MAP_GENERATORS, build_maze, list_jit_modes, use_jit_mode
from mazegame.core.level import Level
from mazegame.editor.document import Document
from mazegame.plugins.games.puzzles.mode import PuzzlesMode
from mazegame.plugins.games.run.mode import RunMode
from mazegame.search.tiles.tile_space import TileSpace
from mazegame.storage import directories
from mazegame.ui.board.view import BoardView
from mazegame.ui.main_loop import tune_interpreter
from tests.driver import Driver, pygame
from tests.plugins.games.run.test_race import find_solution_moves

SIDES = (50, 256, 1024, 4096)
ZOOMS = (0, 0.6, 1, 2.5, 5, 8, 13, 30)  # pixels a tile; 0 fits the map
CLOCK_MODULES = (
    *("mazegame.ui.main_loop", "mazegame.search.controller"),
    *("mazegame.ui.dialogs.messages", "mazegame.ui.dialogs.graph_forms"),
    *("mazegame.util.jobs", __name__),
)


def iter_configurations(sides):
    for side in sides:
        for label, compiled in list_jit_modes():
            if compiled == "0" or side >= 1024:
                yield side, f"{side}², {label}", compiled


def show_maze(game, maze, algorithm="bfs"):
    game.sandbox.set_document(Document(Level(maze, algorithm=algorithm), None))
    game.run_frames(3)


def measure_frame_times(game, count, before=lambda: None):
    times = []
    for _ in range(count):
        before()
        start_time = perf_counter()
        game.main_loop.run_frame(1 / 60)
        times.append(1000 * (perf_counter() - start_time))
    return times


def measure_playback(game, count=40):
    """Time `count` frames of playback from the middle of the search, following the current tile."""
    controller = game.controller
    controller.seek(controller.length // 2)
    controller.speed = max(60, min(controller.speeds[-2], controller.length // 10))
    controller.is_playing = True
    search = game.search
    if isinstance(search.space, TileSpace):
        tile = search.space.to_tile(search.get_current_node(controller.get_step_of(search)))
        game.main_loop.screen.boards.pointer.camera.scroll_into_view(*tile, margin=0.45)
    return measure_frame_times(game, count)


def print_percentiles(name, times):
    median, high = np.percentile(times, (50, 99))
    print(
        f"{name:42} median {median:4.1f} ms   99th {high:4.1f}   worst {max(times):4.1f}",
        flush=True,
    )


def finish_search(game):
    game.controller.compute_until(inf)


def benchmark_frames():
    """Time frames during a search, with the sidebar open."""
    game, times = Driver(), []
    game.sandbox.searches.panel.open("code")
    for path in sorted(directories.BUILTIN_LEVELS.glob("[lm]*/*.maze")):
        game.sandbox.set_document(Document(mazegame.load(path)))
        finish_search(game)
        game.advance_time(0.1)
        times += measure_playback(game, 30)
    print_percentiles("shipped levels", times)
    game.open_file(directories.FIRST_LEVEL)
    game.press_keys("c n y p p")
    game.run_frames(30)
    print_percentiles(
        "two boards, labels, tree and results",
        [t for _ in range(4) for t in measure_playback(game)],
    )
    game.press_keys("c n n n y")
    game.sandbox.searches.panel.open("code")
    for side, name, compiled in iter_configurations(SIDES):
        searching, replaying = [], []
        for kind, algorithm in product(MAP_GENERATORS, ("bfs", "dfs", "astar")):
            maze = build_maze(kind, side)
            with use_jit_mode(compiled):
                show_maze(game, maze, algorithm)
                searching += measure_frame_times(game, 40)
                game.controller.compute_until(perf_counter() + 1.5)
                for zoom in ZOOMS:
                    game.main_loop.screen.boards.pointer.camera.zoom_to(zoom)
                    replaying += measure_playback(game, 20)
        print_percentiles(f"{name}, first frames", searching)
        print_percentiles(f"{name}, midway, every zoom", replaying)
    game.close()


def measure_cpu_usage(game, seconds):
    """Run the main loop for `seconds` and return its CPU usage as a percentage."""
    Timer(seconds, setattr, (game.application, "is_running", False)).start()
    start_time = process_time()
    with patch.object(game.main_loop, "close"):
        game.main_loop.run()
    game.application.is_running = True
    return f"{(process_time() - start_time) / seconds:.1%}"


def benchmark_cpu_usage():
    """Measure CPU usage, and frame times in a large window."""
    game = Driver()
    for side in (50, 1024):
        with use_jit_mode("0"):
            show_maze(game, build_maze("rooms", side))
            print(f"{side}², playing: {measure_cpu_usage(game, 5)}")
            game.press_keys("space")
            measure_cpu_usage(game, 2)
            print(f"{side}², two seconds after pausing: {measure_cpu_usage(game, 3)}")
    with use_jit_mode("0"):
        show_maze(game, build_maze("perfect", 1001))
        game.press_keys("space")
        game.sandbox.searches.panel.open("results")
        start_time = process_time()
        while not game.sandbox.searches.get_results()[1].is_done:
            game.main_loop.run_frame(1 / 60)
        print(f"the results table at 1001²: {process_time() - start_time:.1f} s")
    game.open_file(directories.FIRST_LEVEL)
    game.main_loop.settings.set(scale=2, tab="code")
    game.resize_window((2560, 1600))
    print_percentiles("2560x1600 at 200%, playing", measure_playback(game))
    game.press_keys("g")
    print_percentiles(
        "2560x1600 at 200%, in a dialog", measure_frame_times(game, 60, game.gui.schedule_redraw)
    )
    game.close()


def draw_tile_by_tile(_, canvas, view, camera, scene, revision):
    """Draw the board with one rectangle per tile, as a baseline."""
    theme, size = canvas.theme, camera.tile_size
    search, step = scene.overlays[0].trace, scene.overlays[0].step
    marks = (search.space.unflatten(array).tolist() for array in search.get_visit_times(step)[:2])
    for row, lists in enumerate(zip(scene.maze.tiles.tolist(), *marks, strict=True)):
        for column, (tile, reached, visited) in enumerate(zip(*lists, strict=True)):
            if 0 < visited <= step:
                colour = theme.visited_new
            elif 0 < reached <= step + 1:
                colour = theme.frontier
            else:
                colour = theme.floor if tile else theme.wall
            rect = view.x + column * size, view.y + row * size, size + 1, size + 1
            pygame.draw.rect(canvas.surface, colour, rect)


def benchmark_baseline():
    """Compare frame times with a renderer that draws one rectangle per tile."""
    game = Driver()
    for side in SIDES[:3]:
        show_maze(game, build_maze("scattered", side))
        finish_search(game)
        mazegame_time = np.median(measure_playback(game))
        with patch.object(BoardView, "draw", draw_tile_by_tile):
            baseline_time = np.median(measure_playback(game, 9))
        print(
            f"{side}²: {mazegame_time:.1f} ms against {baseline_time:.1f} "
            f"ms = {baseline_time / mazegame_time:.1f}x"
        )
    game.close()


def measure_edit(game, tile):
    """Click `tile` and return the frame times until the search has been recomputed."""
    point = game.get_tile_centre(tile)
    game.post_event(pygame.MOUSEBUTTONDOWN, pos=point, button=1)
    game.post_event(pygame.MOUSEBUTTONUP, pos=point, button=1)
    times = measure_frame_times(game, 1)
    while not game.controller.is_at_end:
        times += measure_frame_times(game, 1)
    return times


def measure_edit_at(game, fraction):
    """Edit the tile that is visited `fraction` of the way through the finished search."""
    finish_search(game)
    node = game.search.get_current_node(max(1, int(game.search.step_count * fraction)))
    return measure_edit(game, game.search.space.to_tile(node))


@contextmanager
def use_processor_clock():
    """Budget and time frames by processor time, which includes that of every thread."""
    with ExitStack() as stack:
        for module in CLOCK_MODULES:
            stack.enter_context(patch(f"{module}.perf_counter", process_time))
        yield


def benchmark_edits():
    """Time frames after an edit near the start and one near the end, and while scrubbing."""
    game, random = Driver(), np.random.default_rng(0)
    tune_interpreter()

    def scrub():
        game.controller.seek(random.integers(game.controller.length))
        game.gui.schedule_redraw()

    for side, name, compiled in iter_configurations((64, 256, 1024, 4096)):
        scrubbing = []
        for algorithm in ("bfs", "dfs", "astar"):
            with use_jit_mode(compiled):
                show_maze(game, build_maze("rooms", side).copy(), algorithm)
                game.press_keys("end")
                early, late = (measure_edit_at(game, fraction) for fraction in (0.002, 0.98))
                print_percentiles(
                    f"{name}, {algorithm}: {len(early)} and {len(late)} frames", early + late
                )
                finish_search(game)
                scrubbing += measure_frame_times(game, 30, scrub)
        print_percentiles(f"{name}: scrub", scrubbing)
    game.close()


def benchmark_games():
    """Time frames during each game's animations."""
    game = Driver()
    game.press_keys("2 enter enter")
    game.drag_tiles(*game.application.get_mode(PuzzlesMode).campaign.attempt.puzzle.solution)
    print_percentiles("a perfect board, with confetti", measure_frame_times(game, 80))
    game.press_keys("3 space f")
    print_percentiles("Ambush", measure_frame_times(game, 240))
    game.press_keys("4 t")
    race = game.application.get_mode(RunMode).race
    times = []
    for letter in find_solution_moves(race.timed_stage)[:-1]:
        race.try_move(letter)
        times += measure_frame_times(game, 6)
    print_percentiles("Run", times)
    game.press_keys("5 enter space")
    print_percentiles("a lesson", measure_frame_times(game, 120))
    game.close()
