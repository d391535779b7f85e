"""Benchmarks of `check --run`: its speed, and what its sample of the suite catches."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from random import Random
from time import perf_counter

from benchmarks.mutants import IMPORTS, ReferenceMaze, generate_mutants, run_reference_test
from mazegame.plugins.autograder.maze_selection import MazeSelector
from mazegame.plugins.autograder.scoring import sample_cases
from mazegame.plugins.autograder.starter_command import STARTERS
from mazegame.plugins.runner.command_contract import CommandContract
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.storage.directories import ASSETS
from mazegame.util.jobs import run_to_completion

RANDOM_MAZE_COUNT = 1000
CONTEST_ARGUMENTS = [
    *("--build", "gcc -O2 -o solver contest_bfs.c", "--run", "./solver"),
    *("--call", "size-line=yes", "--call", "answer=length"),
]


def benchmark_languages():
    """Time `check --run`, with the build and the shrinking of any faults, in seconds."""
    directory = os.environ["MAZEGAME_HOME"]
    shutil.copytree(ASSETS / "starters", directory, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("contest_bfs.c"), directory)
    programs = {"c": CONTEST_ARGUMENTS} | {name: each.arguments for name, each in STARTERS.items()}
    for name, arguments in programs.items():
        start_time = perf_counter()
        command = [
            sys.executable,
            "-m",
            "mazegame",
            "check",
            *arguments,
            "--algorithm=bfs",
            "--json",
        ]
        row = json.loads(subprocess.run(command, cwd=directory, capture_output=True).stdout)
        print(
            f"{name}: {perf_counter() - start_time:.1f} "
            f"({row['verdict']}, {row['mazes']} mazes, {len(row['faults'])} faults)"
        )


def _convert_oracles(oracles):
    mazes = (oracle.maze for oracle in oracles)
    return [ReferenceMaze(maze.tiles.tolist(), maze.start, maze.goals) for maze in mazes]


@cache
def build_mazes(has_mud):
    """Return the sample, and a far larger set of mazes that the same contract can express."""
    contract = CommandContract.from_overrides([("mud", "yes" if has_mud else "no")])
    selector = MazeSelector(InferenceResult(contract.convention, []), has_mud, frozenset())
    suite = list(selector.iter_oracles())
    mazes = _convert_oracles(oracle for _, oracle in suite)
    random = Random("sample")
    for _ in range(RANDOM_MAZE_COUNT):
        maze = ReferenceMaze.generate_random(random)
        grid = [[cost if has_mud else min(cost, 1) for cost in row] for row in maze.grid]
        for row, column in (maze.start, maze.goals[0]):
            grid[row][column] = 1
        mazes.append(ReferenceMaze(grid, maze.start, maze.goals[:1]))
    return _convert_oracles(run_to_completion(sample_cases(selector))), mazes


def _test_mutant(mutant):
    name, source = mutant
    sample, mazes = build_mazes(name.startswith(("dijkstra", "astar")))
    sample_result = run_reference_test(name, source, sample)
    is_decided = sample_result == "wrong"
    return "wrong" if is_decided else run_reference_test(name, source, mazes), sample_result


def benchmark_sample():
    """Count the mutants that are wrong on a large set of mazes, and on the `--run` sample."""
    mutants, counts = generate_mutants(), Counter()
    with ProcessPoolExecutor() as pool:
        for (_, source), result in zip(mutants, pool.map(_test_mutant, mutants), strict=True):
            counts[result] += 1
            if result[0] != result[1]:
                print(*result, source.removeprefix(IMPORTS), sep="\n", flush=True)
    for (result, sample_result), count in sorted(counts.items()):
        print(f"{result:>12}, and {sample_result} on the sample: {count}")
