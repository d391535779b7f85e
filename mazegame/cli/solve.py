"""The solve command."""

import sys
from argparse import Namespace
from dataclasses import replace

from mazegame.api import create_run, create_trace
from mazegame.api.solution import Solution, build_solution
from mazegame.cli.arguments import (
    CommandParser,
    add_search_options,
)
from mazegame.cli.inputs import (
    create_naming,
    load_level,
    run_external_trace,
)
from mazegame.cli.output import EXIT_SUCCESS, print_line, run_with_progress
from mazegame.cli.solution_output import format_summary, print_graph, print_json, print_text
from mazegame.core.tile_map import MazeError
from mazegame.search.explain import trace_table
from mazegame.search.space import NodeFormatter
from mazegame.search.tiles.tile_labels import MAX_LETTERED_TILES, TileFormatter
from mazegame.search.trace import SearchProcess, Trace

EXIT_NO_PATH = 1


def run_solve(options: Namespace) -> int:
    level = load_level(options)
    names = create_naming(options, level)
    if options.names and isinstance(names, TileFormatter) and names.style != options.names:
        raise MazeError(f"--names letters supports at most {MAX_LETTERED_TILES} floor tiles")
    if trace := run_external_trace(options, level, must_succeed=True):
        level = replace(level, algorithm=trace.title)
    elif options.table:
        trace = create_trace(level)
    search: SearchProcess = trace or create_run(level)
    run_with_progress(search.run_in_slices(), "Searching")
    solution = build_solution(level, search)
    _print_solution(options, solution, trace if options.table else None, names)
    if not options.json:
        print_line(format_summary(search))
    if solution.caveat:
        print(solution.caveat, file=sys.stderr if options.json else sys.stdout)
    return EXIT_SUCCESS if solution.found else EXIT_NO_PATH


def _print_solution(
    options: Namespace, solution: Solution, table_trace: Trace | None, names: NodeFormatter
) -> None:
    if not isinstance(names, TileFormatter):
        if options.distances:
            raise MazeError("--distances requires a grid maze, not a graph")
        print_graph(solution, table_trace, names, options.trace, options.json)
        return
    rows = list(trace_table.iter_table_rows(table_trace, names)) if table_trace else None
    if options.json:
        print_json(solution, options.trace, options.distances, rows)
    else:
        print_text(solution, options.trace, options.distances, names, rows)


def add_arguments(parser: CommandParser) -> None:
    parser.description = (
        "Print a maze with its path. Exit status: 0 found, 1 not found, 2 bad input."
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="a maze, or - for standard input")
    add("--json", action="store_true", help="print one JSON object")
    add("--trace", action="store_true", help="also print the tiles in visit order")
    add("--table", action="store_true", help="also print each step's pop, pushes and frontier")
    add(
        "--distances",
        action="store_true",
        help="print each tile's distance in moves from the start",
    )
    add_search_options(parser)
    parser.set_defaults(run=run_solve)
