"""The worksheet and mark commands."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from mazegame.api import create_run
from mazegame.cli.arguments import (
    CommandParser,
    add_search_options,
    parse_positive_integer,
    parse_size,
)
from mazegame.cli.inputs import get_naming_style, get_rule_overrides, warn_about_ignored_rules
from mazegame.cli.output import (
    EXIT_BAD_INPUT,
    EXIT_SUCCESS,
    print_line,
    print_warning,
    run_with_progress,
)
from mazegame.core.graph import get_graph_file_defaults
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError, Rules
from mazegame.formats import read_file
from mazegame.plugins.course import worksheets
from mazegame.plugins.course.answer_parts import parse_weights
from mazegame.plugins.grading import assignments, grader
from mazegame.plugins.grading.answer_heading import strip_heading
from mazegame.plugins.grading.archives import is_archive
from mazegame.plugins.grading.class_marking import ClassMarking, MarkingCallbacks
from mazegame.plugins.grading.comparison_figures import render_figures
from mazegame.plugins.grading.documents import read_document, read_stream
from mazegame.plugins.grading.exercise import create_exercise
from mazegame.plugins.grading.feedback import FeedbackFigure
from mazegame.plugins.grading.gradebook import (
    MISSING,
    Gradebook,
    add_gradebook_options,
    add_roster_option,
)
from mazegame.plugins.grading.grader import Grade, GradingResult
from mazegame.plugins.grading.roster import read_roster
from mazegame.search.options import apply_options
from mazegame.util.text import format_count

EXIT_STATUSES = {
    Grade.RIGHT: EXIT_SUCCESS,
    Grade.INCOMPLETE: EXIT_SUCCESS,
    Grade.WRONG: 1,
    Grade.NOT_MARKED: EXIT_BAD_INPUT,
}


def _load_worksheet_level(options: Namespace) -> Level:
    """Return the level that `--from` names, or else a sample level with the selected rules."""
    if options.level:
        if options.graphs or options.size:
            raise MazeError("--from sets the board, so it cannot be used with --graphs or --size")
        level = read_file(options.level)
        if level.assumed:
            print_warning(f"{options.level}: {level.assumed}")
    elif options.seed is None or not (options.count or options.roster):
        raise MazeError("give --seed with --count or --roster, or else give --from")
    else:
        rules = get_graph_file_defaults(options.weight or 1) if options.graphs else Rules()
        level = Level(worksheets.create_sample_board(options.graphs), rules=rules)
    return apply_options(
        level, options.algorithm or level.algorithm or "bfs", **get_rule_overrides(options)
    )


def run_worksheet_command(options: Namespace) -> int:
    requested_level = _load_worksheet_level(options)
    assigned = {}
    if options.roster:
        students = read_roster(options.roster).students.values()
        assigned = assignments.assign_sheets(
            students, assignments.read_assignments(options.output_directory)
        )
    student_names = dict(assigned.values())
    warn_about_ignored_rules(options, requested_level)
    request = worksheets.WorksheetSpecification(
        max([options.count or 1, *student_names]),
        options.seed or 0,
        options.size or worksheets.DEFAULT_SHAPE,
        options.title,
        requested_level.algorithm or "bfs",
        requested_level.rules,
        get_naming_style(options, requested_level) or "row,col",
        board=requested_level.board if options.level else None,
        student_names=student_names,
        weights=options.weights,
    )
    files = run_with_progress(worksheets.generate_files(request), "Making mazes")
    if assigned:
        files[assignments.FILE_NAME] = assignments.encode_assignments(assigned)
    worksheets.write_files(options.output_directory, files, options.force)
    print_line(
        f"Wrote {format_count(request.count, 'sheet')} to {options.output_directory}: "
        "print sheets.html, keep key.html"
    )
    return EXIT_SUCCESS


def _read_answer_text(answer: Path) -> str:
    if str(answer) == "-":
        return read_stream(sys.stdin.buffer)
    return read_document(answer)


def _grade_text(options: Namespace, level: Level, text: str) -> GradingResult:
    algorithm = create_run(level).algorithm
    exercise = create_exercise(level.board, level.rules, get_naming_style(options, level))
    answer = exercise.parse_answer(strip_heading(text))
    weights = parse_weights(options.weights or str(level.extras.get("weights", "")))
    return grader.grade_answer(algorithm, exercise, answer, weights)


def _load_sheet(options: Namespace, sheet: Path) -> Level:
    level = apply_options(read_file(sheet), options.algorithm, **get_rule_overrides(options))
    warn_about_ignored_rules(options, level)
    return level


def _grade_sheet(
    options: Namespace, sheet: Path, text: str
) -> tuple[GradingResult, list[FeedbackFigure]]:
    level = _load_sheet(options, sheet)
    result = _grade_text(options, level, text)
    comparison = result.comparison if options.feedback else None
    return result, render_figures(comparison) if comparison else []


def _print_json_result(label: str, result: GradingResult) -> None:
    comparison = result.comparison
    parts = (
        {
            part: {
                "score": round(score.fraction, 6),
                "weight": comparison.weights[part],
                "mistakes": len(score.mistakes),
            }
            for part, score in comparison.scores.items()
        }
        if comparison
        else {}
    )
    fields = {"file": label, "verdict": result.grade, "score": result.score}
    print(json.dumps(fields | {"parts": parts, "messages": result.sentences}))


def _print_class_result(label: str, result: GradingResult) -> None:
    print_line(f"{label}: {' '.join(result.sentences)}")


def _print_single_result(_: str, result: GradingResult) -> None:
    for sentence in result.sentences:
        print_line(sentence)
    if result.grade is not Grade.RIGHT and result.score is not None:
        print_line(f"Score: {result.score:.2f}")


def run_mark_command(options: Namespace) -> int:
    parse_weights(options.weights)  # a typo must stop the command, and not fail each answer
    gradebook = Gradebook(options)
    if not options.sheet.is_dir():
        _load_sheet(options, options.sheet)  # an invalid sheet is the teacher's error
    is_download = is_archive(options.answer) or options.answer.is_dir()
    if options.sheet.is_dir() and not is_download:
        raise MazeError(
            f"{options.answer}: expected a directory or a "
            "zip archive of answers, as SHEET is a directory"
        )
    print_result = _print_class_result if is_download else _print_single_result
    print_result = _print_json_result if options.json else print_result
    marker = MarkingCallbacks(_read_answer_text, partial(_grade_sheet, options), print_result)
    marking = ClassMarking(options.sheet, marker, gradebook)
    if is_download:
        marking.mark_download(options.answer)
    else:
        marking.mark_answer(options.answer)
    gradebook.write_outputs()
    return max(
        EXIT_STATUSES[Grade(row.verdict)] for row in gradebook.rows if row.verdict != MISSING
    )


def _add_weights_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--weights",
        default="",
        metavar="PART=N,...",
        help="default: visits=4,added=1,frontier=3,path=1,cost=1; a weight of 0 drops a part",
    )


def add_worksheet_arguments(parser: CommandParser) -> None:
    parser.description = (
        "Write a different maze for each student: sheets to print, a key, and levels."
    )
    add = parser.add_argument
    add("output_directory", type=Path, metavar="DIR")
    add("--count", type=parse_positive_integer, metavar="N")
    add("--seed", type=int, metavar="S", help="the same seed gives the same sheets")
    add("--size", type=parse_size, metavar="ROWSxCOLS")
    add("--from", dest="level", type=Path, metavar="LEVEL", help="use your own maze or graph")
    add_roster_option(parser)
    _add_weights_option(parser)
    add("--graphs", action="store_true", help="lettered nodes and edges, instead of tiles")
    add("--title", default="", metavar="TEXT")
    add("--force", action="store_true", help="replace other files of the same names")
    add_search_options(parser, include_file_options=False)
    parser.set_defaults(run=run_worksheet_command)


def add_mark_arguments(parser: CommandParser) -> None:
    parser.description = "Mark an answer to a sheet. Exit status: 0 right, 1 wrong, 2 not marked."
    parser.add_argument("sheet", type=Path, metavar="SHEET.maze", help="or a directory of sheets")
    parser.add_argument(
        "answer",
        type=Path,
        metavar="ANSWER.txt",
        help="the tiles in visit order, -, or a class's directory or zip",
    )
    parser.add_argument("--json", action="store_true", help="print one object for each answer")
    _add_weights_option(parser)
    add_gradebook_options(parser)
    add_search_options(parser, include_file_options=False)
    parser.set_defaults(run=run_mark_command)
