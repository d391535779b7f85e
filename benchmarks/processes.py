"""Benchmarks that need a subprocess: startup time, idle CPU usage and memory."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

import mazegame
from benchmarks.maps import build_maze, print_time_ratio

BARE = """
import os, numpy, pygame
pygame.display.init()
window = pygame.Window(size=(1280, 800))
window.get_surface().fill("black")
window.flip()
os._exit(0)
"""
FIRST_FRAME = """
import os
from mazegame.cli import main
from mazegame.util.garbage_collection import freeze_imports
with freeze_imports():  # as `run_window` imports it
    from mazegame.ui.main_loop import MainLoop
MainLoop.run = lambda app: (app.run_frame(0), os._exit(0))
main([])
"""
IDLE = """
import threading, time
from tests.driver import Driver
game = Driver()
game.press_keys("space")
game.advance_time(2)
threading.Timer(10, lambda: setattr(game.application, "is_running", False)).start()
began = time.process_time()
game.main_loop.run()
print(f"idle: {(time.process_time() - began) * 10:.1f}% of a core")
"""
MEMORY = """
import sys
from pathlib import Path
from tests.driver import Driver
game = Driver(Path(sys.argv[1]))
game.press_keys(sys.argv[2] + " end")
while game.controller.is_busy:
    game.run_frames()
def megabytes(name="VmRSS:"):
    return int(Path("/proc/self/status").read_text().split(name)[1].split()[0]) * 1024 / 1e6
print(f"peak {megabytes('VmHWM:'):.0f} MB", end="")
game.press_keys("home")
sizes = []
for edit in range(1000):
    game.drag_tiles((2000 + edit // 40 * 9, 2000 + edit % 40 * 9))
    sizes.append(megabytes())
print(f"; most in edits 1-500 {max(sizes[:500]):.0f} MB, and in 501-1,000 {max(sizes[500:]):.0f}")
game.close()
"""


def run_python(*arguments):
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # cache bytecode, as a normal install does
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, env=env
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip().rpartition("\n")[2]


def benchmark_startup():
    """Time startup against a script that only opens a window, and measure idle CPU usage."""
    compare = partial(print_time_ratio, run_count=15, clock=perf_counter)
    compare(
        "launch, against a bare window",
        partial(run_python, "-c", FIRST_FRAME),
        partial(run_python, "-c", BARE),
    )
    with tempfile.TemporaryDirectory() as directory:
        (tiny := Path(directory, "tiny.maze")).write_text("S..\n.#T\n")
        compare(
            "mazegame solve, against importing numpy",
            partial(run_python, "-m", "mazegame", "solve", tiny),
            partial(run_python, "-c", "import numpy"),
        )
    print(run_python("-c", IDLE))


def benchmark_memory():
    """Measure memory at 4096x4096, with numba if it is installed (Linux only)."""
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory, "large.maze")
        for kind in ("scattered", "open"):
            mazegame.save(
                np.ones((4095, 4095), np.uint8)
                if kind == "open"
                else mazegame.Level(build_maze(kind, 4096)),
                file,
            )
            for name in ("bfs", "dfs"):
                print(f"{kind} {name}: {run_python('-c', MEMORY, file, name[0])}", flush=True)
