"""`check --run`, `--build` and `--assume`, the starters, and the scores of programs."""

import csv
import inspect
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import commands, correct_searches, mutants
from mazegame.cli import main
from mazegame.plugins.autograder.check import check_program
from mazegame.plugins.autograder.scoring import compute_score
from mazegame.plugins.autograder.starter_command import STARTERS
from mazegame.plugins.runner import command_runner
from mazegame.plugins.runner.client import Program, ProgramCommand
from mazegame.plugins.runner.failures import FailureCause
from mazegame.plugins.runner.inference.maze_adaptation import Assumption
from mazegame.plugins.runner.protocol import CommandResult
from mazegame.plugins.runner.reference_solution import ReferenceSolution
from mazegame.util.jobs import run_to_completion
from tests.oracles import parse_level_text
from tests.plugins.runner.command_programs import BFS_SCRIPT, RUN_SCRIPT

NATIVE_BFS = """\
def search(maze):
    paths = {maze.start: [maze.start]}
    frontier = [maze.start]
    while frontier:
        tile = frontier.pop(0)
        if maze.is_goal(tile):
            return paths[tile]
        for near in maze.neighbours(tile):
            if near not in paths:
                paths[near] = [*paths[tile], near]
                frontier.append(near)
    return None
"""
GRID_BFS = """\
def bfs(grid, start, goal):
    paths = {start: [start]}
    frontier = [start]
    while frontier:
        r, c = frontier.pop(0)
        for a, b in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if 0 <= a < len(grid) and 0 <= b < len(grid[0]):
                if grid[a][b] == 0 and (a, b) not in paths:
                    paths[a, b] = [*paths[r, c], (a, b)]
                    frontier.append((a, b))
    return paths.get(goal)
"""


@pytest.fixture(autouse=True)
def enter_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check_json(capsys):
    def run_check(*arguments):
        capsys.readouterr()
        main(["check", *arguments, "--algorithm", "bfs", "--json"])
        return json.loads(capsys.readouterr().out)

    return run_check


def check_source(source, assumptions=()):
    """Check `source` through `--run` if it is a script, and as a function otherwise."""
    Path("solver.py").write_text(source)
    program = Program(Path("solver.py"), assumptions=frozenset(assumptions))
    if not source.startswith("def "):
        command = ProgramCommand(tuple(shlex.split(RUN_SCRIPT)))
        program = program._replace(path=Path(), command=command)
    return run_to_completion(check_program(program, "bfs"))


def require_program(name):
    if not shutil.which(name) and not os.environ.get("NO_SKIPS"):
        pytest.skip(f"needs {name}")


@pytest.mark.slow
@pytest.mark.parametrize("command", [RUN_SCRIPT, f"{RUN_SCRIPT} {{maze}}"])
def test_correct_script_passes(check_json, command):
    Path("solver.py").write_text(BFS_SCRIPT)
    row = check_json("--run", command)
    assert (row["verdict"], row["notes"]) == ("passed", [])


@pytest.mark.slow
def test_contest_program_is_partial_with_no_fault_or_remark(check_json):
    require_program("gcc")
    shutil.copy(Path(commands.__file__).with_name("contest_bfs.c"), ".")
    row = check_json(*commands.CONTEST_ARGUMENTS)
    assert (row["verdict"], row["faults"], row["remarks"]) == ("partial", [], [])


@pytest.mark.slow
@pytest.mark.parametrize("language", STARTERS)
def test_starter_follows_the_contract_and_gets_stuck(check_json, language):
    starter = STARTERS[language]
    require_program((starter.build_command or starter.run_command).split()[0])
    assert main(["starter", language]) == 0
    row = check_json(*starter.arguments)
    kinds = [fault["kind"] for fault in row["faults"]]
    assert (kinds, row["notes"]) == (["missed-path", "not-shortest", "wrong-order"], [])


def test_starter_keeps_an_existing_file():
    Path("solver.py").write_text("mine")
    assert main(["starter", "python"]) == 2
    assert Path("solver.py").read_text() == "mine"


@pytest.mark.slow
def test_crash_is_shrunk_and_shows_stderr():
    report = check_source(BFS_SCRIPT.replace("paths.get(goal)", "paths[goal]"))
    (fault,) = report.faults
    assert (fault.failure.kind, fault.maze.tiles.size) == ("raised", 3)
    assert "KeyError" in fault.message
    assert "\n#   KeyError" in fault.reproduction.format_text()


@pytest.mark.slow
def test_fault_has_a_shell_command_that_reproduces_it(check_json):
    require_program("sh")
    Path("solver.py").write_text(
        BFS_SCRIPT.replace("paths.get(goal)", "len(paths.get(goal, [])) or -1")
    )
    (fault,) = check_json("--run", f"{RUN_SCRIPT} {{maze}}", "--call", "answer=length")["faults"]
    output = subprocess.run(["sh", "-c", fault["call"]], capture_output=True, text=True).stdout
    assert (fault["expected"], fault["actual"], output.split()[-1]) == ("1", "2", "2")


@pytest.mark.slow
def test_endless_loop_is_a_fault_that_costs_only_its_group(monkeypatch):
    monkeypatch.setattr(command_runner, "RUN_TIMEOUT", 0.5)
    report = check_source(f"{BFS_SCRIPT}while goal not in paths: pass")
    assert [fault.failure.kind for fault in report.faults] == ["endless"]
    assert report.score == 0.75


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("print('(0, 0) (0, 1)')", "same answer for every maze"),
        ("int(input())", "ValueError"),
        ("print(len(input()))", "expected a path as pairs of integers"),
    ],
)
def test_program_that_ignores_the_contract_is_unusable(source, message):
    report = check_source(source)
    assert (report.verdict, report.score) == ("unusable", None)
    assert message in report.notes[0]


@pytest.mark.slow
def test_unreadable_answer_is_neither_a_fault_nor_a_pass():
    report = check_source(BFS_SCRIPT.replace("get(goal)", "get(goal, 'unreachable')"))
    assert (report.verdict, report.score) == ("partial", 0.75)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--build", "make"], "--build requires --run"),
        ([], "or use --run"),
        (["--run", "x", "--call", "src=start"], "got 'src'"),
        (["--run", "x", "--build", "./absent"], "the build failed: ./absent"),
    ],
)
def test_invalid_options_are_explained(arguments, message, capsys):
    assert main(["check", *arguments, "--algorithm", "bfs"]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_each_submission_is_built_once_in_a_copy():
    sources = {"ann": BFS_SCRIPT, "bob": BFS_SCRIPT.replace("pop(0)", "pop()"), "cat": "def"}
    for student, source in sources.items():
        Path("class", student).mkdir(parents=True)
        Path("class", student, "source.txt").write_text(source)
        Path("class", student, "report.md").write_text("My report")
    build = "s = open('source.txt').read(); compile(s, '', 'exec'); open('solver.py', 'x').write(s)"
    arguments = ["--build", shlex.join([sys.executable, "-c", build]), "--run", RUN_SCRIPT]
    main(["check", "class", *arguments, "--algorithm", "bfs", "--csv", "marks.csv"])
    rows = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    verdicts = [(row["student"], row["verdict"]) for row in rows]
    assert verdicts == [("ann", "passed"), ("bob", "faulty"), ("cat", "unusable")]
    assert not list(Path("class").rglob("solver.py"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "assumption"),
    [
        (NATIVE_BFS.replace("return None", "return paths[maze.goals[0]]"), Assumption.SOLVABLE),
        (GRID_BFS.replace("paths.get(goal)", "paths[goal]"), Assumption.SOLVABLE),
        (BFS_SCRIPT.replace("paths.get(goal)", "paths[goal]"), Assumption.SOLVABLE),
        (GRID_BFS.replace("len(grid[0])", "len(grid)"), Assumption.SQUARE),
        (BFS_SCRIPT.replace("enumerate(row)", "enumerate(row[:len(grid)])"), Assumption.SQUARE),
        (BFS_SCRIPT.replace("near in tiles", "grid[near[0]][near[1]] != '#'"), Assumption.BORDER),
    ],
    ids=lambda each: getattr(each, "name", None) or each[:7],
)
def test_assumption_costs_marks_unless_it_is_declared(source, assumption):
    assert check_source(source).score < 0.99
    report = check_source(source, [assumption])
    assert (report.verdict, report.score) == ("passed", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "max_score"),
    [
        ("def search(maze):\n    return [maze.start, maze.goals[0]]", 0.24),
        ("def search(maze):\n    return None", 0.24),
        (
            BFS_SCRIPT.replace("paths.get(goal)", "[start, goal]").replace('print("visit', '("'),
            0.24,
        ),
        (NATIVE_BFS.replace("return paths[tile]", "return paths[tile][2] and paths[tile]"), 0.9),
        (GRID_BFS.replace("    paths =", "    grid[1]\n    paths ="), 0.99),
    ],
    ids=range(5),
)
def test_score_is_low_enough(source, max_score):
    assert (check_source(source).score or 0) <= max_score


def test_groups_weigh_equally_and_trivial_groups_cannot_raise_the_score():
    adjacent, no_path, direct, detour = (
        ReferenceSolution(parse_level_text(text).maze, False)
        for text in ("ST", "S#T", "S.T", "S#T\n...")
    )
    trivial_passes = [(adjacent, True), (no_path, True)]
    assert compute_score([*trivial_passes, (direct, False), (detour, False)]) == 0
    assert compute_score([*trivial_passes, *[(direct, True)] * 9, (detour, False)]) == 0.5
    assert compute_score([*[(direct, True)] * 999, (direct, False)]) == 0.99


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "original", "replacement"),
    [
        (correct_searches.astar_closed, "estimate(neighbour)", "estimate(tile)"),
        (correct_searches.astar_closed, "estimate(neighbour)", "estimate(neighbour) * 1.1"),
        (correct_searches.astar_inline_heuristic, "heapq.heappop(frontier)", "frontier.pop(0)"),
        (correct_searches.astar_straight_line, "total < frontier[neighbour][1]", "False"),
    ],
)
def test_sample_exposes_a_rare_fault(function, original, replacement):
    source = mutants.IMPORTS + inspect.getsource(function).replace(original, replacement)
    sample, _ = commands.build_mazes(has_mud=True)
    assert mutants.run_reference_test(function.__name__, source, sample) == "wrong"


@pytest.mark.slow
def test_declared_size_may_exceed_the_samples_limit(check_json):
    Path("solver.py").write_text(BFS_SCRIPT)
    row = check_json("--run", RUN_SCRIPT, "--call", "only-size=21,5")
    assert (row["verdict"], row["faults"]) == ("partial", [])
    assert row["mazes"] > 50


TREE_SEARCH_SCRIPT = (
    BFS_SCRIPT.partition("paths = ")[0]
    + """\
frontier = [[start]]
for count, path in enumerate(frontier):
    row, column = path[-1]
    print("visit", row, column)
    if path[-1] == goal or count > 200 + 20 * len(grid) * len(grid[0]):  # past the visit limit
        break
    neighbours = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    frontier += [[*path, each] for each in neighbours if each in tiles]
print(path if path[-1] == goal else None)
"""
)


@pytest.mark.slow
def test_tree_search_script_is_partial():
    report = check_source(TREE_SEARCH_SCRIPT)
    assert report.verdict == "partial"
    assert "It is a tree search" in report.summary
    assert 0 < report.score < 1


@pytest.mark.slow
def test_tree_search_script_with_a_wrong_path_is_faulty():
    report = check_source(TREE_SEARCH_SCRIPT.replace("print(path if", "print(path[::2] if"))
    assert report.verdict == "faulty"


@pytest.mark.slow
def test_hints_for_a_script_do_not_name_the_python_api():
    report = check_source(BFS_SCRIPT.replace("paths.get(goal)", "paths.get(goal) if row else None"))
    assert report.verdict == "faulty"
    assert "`maze`" not in " ".join(fault.message for fault in report.faults)


@pytest.mark.parametrize(
    ("answered_inputs", "timeout_count"),
    [((), 4), (("ST\n",), 2 * 4)],  # the groups are adjacent, no path, direct and detour
    ids=["once if no run ends", "otherwise twice"],
)
def test_runs_are_cancelled_once_their_group_has_timed_out(
    monkeypatch, answered_inputs, timeout_count
):
    started, timed_out = [], []

    def execute_command(runner, arguments, input_text, timeout, tile_count):
        started.append(input_text)
        yield from [0.0] * (50 + len(started))  # so that no two runs end together
        if input_text in answered_inputs:
            return CommandResult("no path")
        timed_out.append(input_text)
        return CommandResult(exceeded_limit=FailureCause.TIME_LIMIT)

    monkeypatch.setattr(command_runner.CommandRunner, "_execute", execute_command)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    check_source("")
    assert len(timed_out) == timeout_count


@pytest.mark.slow
@pytest.mark.parametrize("axis", [0, 1])
def test_program_that_hangs_along_only_one_axis_is_faulty(monkeypatch, axis):
    monkeypatch.setattr(command_runner, "RUN_TIMEOUT", 0.5)
    report = check_source(f"{BFS_SCRIPT}while start[{axis}] == goal[{axis}]: pass")
    assert [fault.failure.kind for fault in report.faults] == ["endless"]
