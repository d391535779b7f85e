"""Scores, weights, numbers in answers, and the file formats of answers."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import mazegame
from mazegame.cli import main
from mazegame.core.tile_map import MazeError
from mazegame.plugins.grading.documents import extract_text, read_document
from mazegame.rendering.svg import PATH_COLOUR
from tests.oracles import ROOT
from tests.plugins.grading.downloads import encode_zip
from tests.plugins.runner.student_programs import BFS

TABLES = Path(__file__).parent / "answers" / "tables"
SHEET = TABLES / "right-stale-row.maze"
HEADINGS = ["Step", "Popped", "Pushed", "Priority queue after, next out first, each with its f"]
ROWS = [  # A*, traced by hand
    ["S", "A(10) B(9) C(13)", "B(9) A(10) C(13)"],
    ["B", "D(12) E(18)", "A(10) D(12) C(13) E(18)"],
    ["A", "C(12) E(17)", "C(12) D(12) E(17)"],
    ["C", "none", "D(12) E(17)"],
    ["D", "F(12) H(15)", "F(12) H(15) E(17)"],
    ["F", "G(15)", "G(15) H(15) E(17)"],
    ["G", "", ""],
]
RESULT = "Path: S B D F G\nCost: 15"


def format_answer(rows, result=RESULT):
    numbered = ([str(step), *row] for step, row in enumerate(rows, 1))
    return "\n".join([*map("\t".join, [HEADINGS, *numbered]), result])


COMPLETE = format_answer(ROWS)


@pytest.fixture
def mark_answer(tmp_path, capsys):
    def run_mark_command(text, *options, sheet=SHEET, name="answer.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        capsys.readouterr()
        status = main(["mark", str(sheet), str(tmp_path / name), "--json", *options])
        return json.loads(capsys.readouterr().out) | {"status": status}

    return run_mark_command


@pytest.mark.parametrize(
    ("text", "verdict", "status", "score"),
    [
        (COMPLETE, "right", 0, 1),
        (format_answer([[row[0], "", ""] for row in ROWS], ""), "incomplete", 0, 0.4),
        (
            format_answer([[row[0], "x?", "99"] for row in ROWS], "Path: zz\nCost: x"),
            "wrong",
            1,
            0.4,
        ),
        (COMPLETE.replace("Cost: 15", "Cost: 16"), "wrong", 1, 0.9),
        (COMPLETE.replace("none\tD(12)", "none\tD(13)"), "wrong", 1, 1 - 0.3 / 6),
        (COMPLETE.replace("2\tB", "2\tA").replace("3\tA", "3\tB"), "wrong", 1, 1 - 0.4 * 2 / 7),
        (format_answer(ROWS[:3] + ROWS[4:]), "wrong", 1, 1 - 0.4 / 7 - 0.3 / 6),
        (format_answer([*ROWS[:2], ["H", "", ""], *ROWS[2:]]), "wrong", 1, 1 - 0.4 / 8),
        (format_answer([*ROWS[:6], ["C", "", ""], ROWS[6]]), "right", 0, 1),
        (format_answer([*ROWS[:6], ["[C(13)] stale", "", ""], ROWS[6]]), "right", 0, 1),
        (format_answer([*ROWS[:6], ["[C(14)]", "", ""], ROWS[6]]), "wrong", 1, 1 - 0.4 / 8),
        (COMPLETE.replace("none\tD(12) E(17)", "none\t"), "incomplete", 0, 1 - 0.3 / 6),
        (COMPLETE.replace("none\tD(12) E(17)", "none\tD E"), "incomplete", 0, 1 - 0.3 / 6),
        (COMPLETE.replace("B D F", "B D H"), "wrong", 1, 1 - 0.1 / 5),
        (format_answer(ROWS, "Path: S B D F G\nA*: 4 moves, cost 16, 7 visited"), "wrong", 1, 0.9),
        (f"{COMPLETE}\nMoves: 5", "wrong", 1, 1 - 0.1 / 6),
    ],
    ids=lambda value: "table" if isinstance(value, str) and "\n" in value else None,
)
def test_one_error_costs_one_entry(mark_answer, text, verdict, status, score):
    result = mark_answer(text)
    assert (result["verdict"], result["status"]) == (verdict, status)
    assert result["score"] == pytest.approx(score, abs=1e-6)


def test_zero_weight_drops_part(mark_answer):
    result = mark_answer("S B A C D F G\nCost: 99", "--weights", "added=0,frontier=0,cost=0")
    assert (result["verdict"], result["score"]) == ("incomplete", 0.8)
    assert list(result["parts"]) == ["visits", "path"]


@pytest.mark.parametrize("weights", ["order=1", "cost=-1", "cost=nan", "cost"])
def test_invalid_weights_are_rejected(weights, capsys):
    assert main(["mark", str(SHEET), str(SHEET.with_suffix(".txt")), "--weights", weights]) == 2
    assert "weights:" in capsys.readouterr().err


def test_sheet_states_its_weights(tmp_path):
    main(["worksheet", str(tmp_path), "--from", str(SHEET), "--weights", "added=0,cost=2"])
    for name in ("01.html", "sheets.html"):
        assert "Popped 4, Priority queue 3, Path 1, Cost 2." in (tmp_path / name).read_text("utf-8")
    assert mazegame.load(tmp_path / "01.maze").extras["weights"] == "added=0,cost=2"


def test_stored_weights_are_applied(mark_answer):
    sheet = ROOT / "tests" / "frozen" / "3.0" / "weighted-sheet.maze"
    assert mark_answer("0,0 0,1 0,2", sheet=sheet)["score"] == 0.5


@pytest.mark.parametrize(
    "answer",
    [path for path in sorted(TABLES.iterdir()) if path.suffix != ".maze"],
    ids=lambda path: path.stem,
)
def test_sample_table_gets_expected_status(answer):
    expected = int(answer.stem.startswith("wrong"))
    assert main(["mark", str(answer.with_suffix(".maze")), str(answer)]) == expected


@pytest.mark.parametrize(
    ("name", "correct", "incorrect"),
    [
        ("right-distance-table", "13\t9\t10", "13\t8\t10"),
        ("right-distances", "(3, 3) d=5", "(3, 3) d=4"),
        ("right-g-plus-h", "G(16+0=16)\t", "G(15+1=16)\t"),
        ("right-open-closed", "D:12, E:17", "D:12, E:18"),
    ],
)
def test_changed_number_is_incorrect(mark_answer, name, correct, incorrect):
    text = (TABLES / f"{name}.txt").read_text("utf-8").replace(correct, incorrect)
    assert mark_answer(text, sheet=TABLES / f"{name}.maze")["verdict"] == "wrong"


PARENTS = dict(zip("SBACDFG", "-SSABDF", strict=True))  # A* improves C through A
PARENT_TABLE = "\n".join(["Popped\tParent", *map("\t".join, PARENTS.items())])
CLOSED_TABLE = (TABLES / "right-open-closed.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "mistake_count", "message"),
    [
        (PARENT_TABLE, 0, "all 7 visits"),
        (PARENT_TABLE.replace("C\tA", "C\tS"), 1, "step 4: the parent of C is A, not S"),
        (PARENT_TABLE.replace("S\t-", "S\tA=S, B=S"), 0, "'Parent' was not marked"),
        (CLOSED_TABLE, 0, "all 7 visits"),
        (CLOSED_TABLE.replace("S, B, A, C", "S, A, C"), 1, "step 4: the closed set lacks B"),
        (CLOSED_TABLE.replace("\tS, B\n", "\tS, B, G\n"), 1, "has G too early"),
    ],
    ids=["parents", "wrong-parent", "parent-map", "closed", "missing-node", "extra-node"],
)
def test_parent_and_closed_columns_are_checked(mark_answer, text, mistake_count, message):
    result = mark_answer(text)
    assert result["parts"]["visits"]["mistakes"] == mistake_count
    assert message in " ".join(result["messages"])


@pytest.mark.parametrize("text", ["1. S\n3. B\n2. A", "Step\tPopped\n1\tS\n3\tB\n2\tA"])
def test_step_numbers_that_contradict_the_line_order_are_not_marked(mark_answer, text):
    result = mark_answer(text)
    assert result["score"] is None
    assert "is step 2, but follows step 3" in result["messages"][0]


def test_unreadable_headings_are_not_replaced_by_those_of_the_sheet(mark_answer):
    result = mark_answer(CLOSED_TABLE.replace("Closed", "Closed (see note 1)"))
    assert result["score"] is None
    assert "has an unknown heading" in result["messages"][0]


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_workbook_is_read_without_a_deprecation_warning():
    assert "\t" in read_document(TABLES / "right-workbook.xlsx")


def test_online_text_is_graded(mark_answer):
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in [HEADINGS[1:], *ROWS])
    html = f"<table>{rows}</table><p>Path: S&nbsp;B D F G<br>Cost: 15</p>"
    assert mark_answer(html, name="onlinetext.html")["score"] == 1


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.pdf", "%PDF-1.4", "a PDF"),
        ("a.rtf", "{\\rtf1 S B}", "RTF"),
        ("a.docx", "S B A", "not a valid .docx"),
        ("a.txt", "We look at S, which leads us to B because it is cheap.", "line 1"),
        ("a.txt", "S B A C D F G\nI think that it costs 99", "line 2"),
    ],
)
def test_unreadable_answer_has_reason_and_no_score(mark_answer, name, text, reason):
    result = mark_answer(text, name=name)
    assert (result["verdict"], result["score"]) == ("not marked", None)
    assert reason in result["messages"][0]


def test_numeric_node_names_are_parsed(mark_answer, tmp_path):
    header = 'format = 3\nalgorithm = "dijkstra"\nstart = "1"\ngoals = ["10"]'
    (sheet := tmp_path / "a.maze").write_text(f"+++\n{header}\n+++\n1 - 2: 3\n2 - 10: 4")
    result = mark_answer("Visited: 1(0), 2(3), 10(7)\nPath: 1 -> 2 -> 10\nCost: 7", sheet=sheet)
    assert result["messages"][0] == "Right: all 3 visits, the path and the cost."


def test_java_path_is_parsed(mark_answer, tmp_path):
    (sheet := tmp_path / "a.maze").write_text("S.T")
    points = ", ".join(f"java.awt.Point[x={x},y=0]" for x in range(3))
    result = mark_answer(f"[{points}]\nPath: [{points}]", sheet=sheet)
    assert result["messages"][0] == "Right: all 3 visits and the path."


@pytest.mark.parametrize(
    "text",
    ["S; S A B; S A G", "S\nS A B\nS A G", "Limit 0: S\nLimit 1: S, A, B\nLimit 2: S, A, G"],
)
def test_rounds_of_iterative_deepening_are_parsed(mark_answer, tmp_path, text):
    (sheet := tmp_path / "a.txt").write_text("S -> A\nS -> B\nA -> G")
    result = mark_answer(text, "--algorithm", "iddfs", sheet=sheet)
    assert result["messages"][0] == "Right: all 7 visits."


def test_feedback_shows_both_tables_and_each_message_once(mark_answer, tmp_path):
    text = COMPLETE.replace("none\tD(12)", "none\tD(13)")
    message = mark_answer(text, "--feedback", str(tmp_path / "pages"))["messages"][0]
    page = (tmp_path / "pages" / "answer.html").read_text("utf-8")
    assert page.count(message) == 1
    assert page.count("class=wrong") == 1
    assert "class=wrong>D(13) E(17)</td><td class=divider>4</td><td>C</td>" in page
    assert "wrong," not in page


@pytest.mark.slow
def test_program_feedback_draws_faulty_path_and_states_fault_once(tmp_path):
    (program := tmp_path / "lab.py").write_text(BFS.replace("popleft", "pop"))
    main(["check", str(program), "--algorithm", "bfs", "--feedback", str(tmp_path / "pages")])
    page = (tmp_path / "pages" / "lab.html").read_text("utf-8")
    assert page.count("but the shortest takes") == 1
    assert f'stroke="{PATH_COLOUR}"' in page


@pytest.mark.parametrize(
    ("cell", "mistake_count", "message"),
    [
        ("S(0), B(9), A(10)", 0, "all 7 visits"),
        ("S(0), B(99), A(10)", 1, "step 3: f is 9 for B, not 99"),
    ],
)
def test_numbers_in_a_closed_cell_are_checked(mark_answer, cell, mistake_count, message):
    result = mark_answer(CLOSED_TABLE.replace("S, B, A\n", f"{cell}\n"))
    assert result["parts"]["visits"]["mistakes"] == mistake_count
    assert message in " ".join(result["messages"])


def test_number_in_a_parent_cell_is_reported_as_not_marked(mark_answer):
    result = mark_answer(PARENT_TABLE.replace("C\tA", "C\tA(99)"))
    assert "The numbers in the column 'Parent' were not marked." in result["messages"]


def add_workbook_row(row_xml):
    """Return the sample workbook with `row_xml` after its last row."""
    with ZipFile(TABLES / "right-workbook.xlsx") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    files[sheet] = files[sheet].replace("</sheetData>", f"{row_xml}</sheetData>")
    return encode_zip(files)


@pytest.mark.parametrize(("column", "row"), [("A", 200_001), ("ALL", 201)])
def test_workbook_past_the_cell_limit_is_refused_before_it_is_loaded(monkeypatch, column, row):
    data = add_workbook_row(f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>')
    monkeypatch.delattr("python_calamine.load_workbook")
    with pytest.raises(MazeError, match=f"limit of 200,000 cells.* {column}{row}"):
        extract_text(data, "a.xlsx")


def test_workbook_at_the_cell_limit_is_read():
    data = add_workbook_row('<row r="200"><c r="ALL200"><v>7</v></c></row>')  # ALL is column 1,000
    assert extract_text(data, "a.xlsx").endswith("\t7.0")


@pytest.mark.parametrize("ending", ["/>", "></c>"])
def test_formatted_empty_cell_does_not_count_towards_the_limit(ending):
    data = add_workbook_row(f'<row r="9000"><c r="XFD9000" s="0"{ending}</row>')
    assert extract_text(data, "a.xlsx") == read_document(TABLES / "right-workbook.xlsx")
