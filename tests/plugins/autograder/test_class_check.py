"""Checking a class's programs, with one row for each submission."""

import shlex
import sys
from pathlib import Path

import pytest

from mazegame.cli import main
from mazegame.plugins.autograder.staging import Stager
from mazegame.plugins.grading.submissions import find_submissions
from tests.plugins.grading.downloads import CANVAS_ROSTER, encode_zip, read_columns
from tests.plugins.grading.test_gradebook import write_directory
from tests.plugins.runner.student_programs import BFS

HELPER = "def take_all(items):\n    for item in items:\n        yield item\n"
PROGRAM = f"import helper\n{BFS}"
BERKELEY_SEARCH = """
import util

def breadthFirstSearch(problem):
    frontier = util.CourseQueue()
    frontier.push((problem.getStartState(), []))
    seen = {problem.getStartState()}
    while frontier.items:
        state, actions = frontier.pop()
        if problem.isGoalState(state):
            return actions
        for successor, action, _ in problem.getSuccessors(state):
            if successor not in seen:
                seen.add(successor)
                frontier.push((successor, [*actions, action]))
"""
CONSOLE_BFS = """
import sys
rows = sys.stdin.read().split()
tiles = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != "#"}
paths = [[tile] for tile in tiles if tiles[tile] == "S"]
for path in paths:
    r, c = path[-1]
    if (symbol := tiles.pop((r, c), None)) == "T":
        print(path)
        break
    if symbol:
        paths += [[*path, tile] for tile in ((r-1, c), (r+1, c), (r, c-1), (r, c+1))]
else:
    print("none")
"""
UTIL = """
class CourseQueue:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop(0)
"""


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stage_download(files, starter=None):
    """Return each student's program names and the names of the files beside them."""
    Path("in.zip").write_bytes(encode_zip(files))
    found = find_submissions(Path("in.zip"), Path.cwd(), lambda _: False)
    return {
        submission.student.name: [
            (file.path.name, sorted(path.name for path in file.path.parent.iterdir()))
            for file in programs
        ]
        for submission, programs in Stager(Path.cwd(), starter, "bfs", False).stage_submissions(
            found
        )
    }


@pytest.mark.parametrize(
    "names",
    [
        ["ann_101_9001_lab-1.py", "ann_101_9002_helper-2.py", "bo_102_9003_own.py"],
        [
            "ann_1_assignsubmission_file_lab.py",
            "ann_1_assignsubmission_file_helper.py",
            "bo_2_assignsubmission_file_own.py",
        ],
        ["class/ann/lab.py", "class/ann/helper.py", "class/bo/own.py"],
    ],
    ids=["canvas", "moodle", "directories"],
)
def test_submission_is_staged_alone_with_original_names(names):
    assert stage_download(dict(zip(names, [PROGRAM, HELPER, PROGRAM], strict=True))) == {
        "ann": [("lab.py", ["helper.py", "lab.py"])],
        "bo": [("own.py", ["own.py"])],
    }


def test_loose_helper_is_shared_but_another_search_is_not():
    files = {
        "ann.py": PROGRAM,
        "bo.py": f"import ann\nopen('a.csv')\n{BFS}",
        "helper.py": HELPER,
        "a.csv": "",
    }
    assert stage_download(files) == {
        "ann": [("ann.py", ["a.csv", "ann.py", "helper.py"])],
        "bo": [("bo.py", ["a.csv", "bo.py", "helper.py"])],
    }


def test_unchanged_starter_file_is_not_the_program():
    write_directory(Path("starter"), {"search.py": BFS, "util.py": UTIL})
    files = {"ann/search.py": BFS, "bo/search.py": PROGRAM}
    expected = {"ann": [], "bo": [("search.py", ["search.py", "util.py"])]}
    assert stage_download(files, Path("starter")) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_link_to_another_students_file_is_omitted():
    write_directory(Path("class"), {"ann/lab.py": BFS, "bo/notes.txt": ""})
    Path("class/bo/lab.py").symlink_to(Path("class/ann/lab.py").absolute())
    _, second = find_submissions(Path("class"), Path.cwd(), lambda _: False)
    assert [file.label for file in second.files] == ["bo/notes.txt"]


def check_canvas_download(files, *options):
    Path("in.zip").write_bytes(encode_zip(files))
    Path("roster.csv").write_text(CANVAS_ROSTER, encoding="utf-8")
    outputs = [
        "--csv",
        "marks.csv",
        "--roster",
        "roster.csv",
        "--upload",
        "up.csv",
        "--column",
        "801",
    ]
    main(["check", "in.zip", "--algorithm", "bfs", *outputs, *options])


@pytest.mark.slow
def test_canvas_programs_round_trip():
    write_directory(Path("starter"), {"util.py": UTIL, "search.py": "raise NotImplementedError"})
    header = "# Cy Roe\nimport helper\nassert list(helper.take_all([1])) == [1]\n"
    files = {
        "leeann_101_9001_search-1.py": header + BERKELEY_SEARCH,
        "leeann_101_9002_helper.py": HELPER,
        "leeann_101_9003_report.pdf": "%PDF-1.4",
        "roecy_103_9004_lab.zip": encode_zip({"lab/report.pdf": "%PDF-1.4"}),
    }
    check_canvas_download(files, "--starter", "starter")
    assert read_columns("marks.csv", "id", "verdict", "flag") == [
        ("101", "passed", "It contains the name of Roe, Cy."),
        ("103", "unusable", ""),
        ("102", "missing", ""),
    ]
    assert read_columns("up.csv", "Lab 1 (801)")[2:5] == [("5.00",), ("3.00",), ("",)]


@pytest.mark.slow
def test_class_is_built_and_run_with_restored_names():
    build = "import os\nassert sorted(os.listdir()) == ['build.py', 'lab.src']\n"
    write_directory(Path("starter"), {"build.py": f"{build}os.rename('lab.src', 'lab.py')"})
    files = {"leeann_101_9001_lab-1.src": CONSOLE_BFS, "ünalbo_102_9002_other.src": CONSOLE_BFS}
    python = shlex.quote(sys.executable)
    commands = "--build", f"{python} build.py", "--run", f"{python} -S lab.py"
    check_canvas_download(files, "--starter", "starter", *commands)
    assert read_columns("marks.csv", "id", "score") == [("101", "1.00"), ("102", ""), ("103", "")]


def test_name_like_a_canvas_name_stays_in_its_students_directory():
    name = "cs_188_2024_search.py"
    staged = stage_download({f"ann/{name}": BFS, f"bo/{name}": PROGRAM})
    assert staged == {"ann": [(name, [name])], "bo": [(name, [name])]}
    assert set(stage_download({f"ann/{name}": BFS, "bo/lab.py": PROGRAM})) == {"ann", "bo"}


@pytest.mark.parametrize(
    ("prefixes", "has_error"),
    [(["ann_1_assignsubmission_file_"] * 2, True), (["ann_1_901_", "ann_1_902_"], False)],
    ids=["moodle", "canvas"],
)
def test_file_replaces_one_of_the_same_name_only_in_upload_order(prefixes, has_error):
    files = {
        f"{prefixes[0]}draft.zip": encode_zip({"lab.py": BFS}),
        f"{prefixes[1]}corrected.zip": encode_zip({"lab.py": PROGRAM}),
    }
    Path("in.zip").write_bytes(encode_zip(files))
    (submission,) = find_submissions(Path("in.zip"), Path.cwd(), lambda _: False)
    assert ("two different files named lab.py" in submission.error) == has_error


def test_shared_file_is_listed(capsys):
    stage_download({"ann.py": f"open('bo.txt')\n{BFS}", "bo.txt": "my answer"})
    assert "bo.txt" in capsys.readouterr().err


def test_canvas_downloads_of_two_sections_are_grouped_by_student():
    names = "a/ann_1_901_lab.py", "a/bo_2_902_lab.py", "b/cy_3_903_lab.py"
    assert set(stage_download(dict.fromkeys(names, BFS))) == {"ann", "bo", "cy"}
