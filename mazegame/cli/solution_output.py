"""Print a solution as text or as JSON."""

import json
import sys
from collections.abc import Iterator

import numpy as np

from mazegame.api.solution import Solution
from mazegame.cli.output import print_line
from mazegame.core.tile_map import Maze
from mazegame.formats import native_grid
from mazegame.search.explain.trace_table import (
    HEADINGS,
    TableRow,
    format_text_table,
    iter_table_rows,
    iter_table_steps,
)
from mazegame.search.graphs.heuristic_checks import check_heuristic
from mazegame.search.space import NodeFormatter
from mazegame.search.tiles.tile_labels import TileFormatter
from mazegame.search.trace import SearchProcess, Trace
from mazegame.util.int_arrays import IntArray
from mazegame.util.text import format_count, format_number

CHUNK_SIZE = 400_000


def format_int_rows(
    rows: IntArray, prefix: str, separator: str, suffix: str, aligned: bool
) -> Iterator[str]:
    """Yield `rows` as text, in chunks. Python's string formatting is much slower on large maps."""
    width = max(len(str(rows.max(initial=0))), len(str(rows.min(initial=0))))
    for chunk in np.array_split(rows, 1 + rows.size // CHUNK_SIZE):
        text = np.zeros((*chunk.shape, width + len(separator)), np.uint8)  # zeros are dropped
        text[:, :-1, width:] = list(separator.encode())
        remaining = np.abs(chunk)
        for digit_index in reversed(range(width)):
            has_digit = (remaining > 0) | (digit_index == width - 1)
            text[..., digit_index] = np.where(
                has_digit, remaining % 10 + ord("0"), ord(" ") * aligned
            )
            remaining //= 10
        text[chunk < 0, width - 2] = ord("-")  # the only negative number is -1
        affixes = [
            np.tile(np.array(list(e.encode()), np.uint8), (len(chunk), 1)) for e in (prefix, suffix)
        ]
        lines = np.hstack(
            [affixes[0], text.reshape(len(chunk), text.shape[1] * text.shape[2]), affixes[1]]
        )
        yield lines[lines > 0].tobytes().decode()


def _print_json_rows(name: str, rows: IntArray) -> None:
    sys.stdout.write(f', "{name}": [')
    for number, text in enumerate(format_int_rows(rows, ", [", ", ", "]", aligned=False)):
        sys.stdout.write(text if number else text[2:])
    sys.stdout.write("]")


def _get_stop_flags(solution: Solution) -> dict[str, bool]:
    """Return the JSON field, if any, that says why a path may have been missed."""
    return {name: True for name in ("gave_up", "cutoff") if getattr(solution, name)}


def print_json(
    solution: Solution, trace: bool, distances: bool, steps: list[TableRow] | None
) -> None:
    keys = "algorithm", "found", "moves", "cost", "visited"
    result = {key: getattr(solution, key) for key in keys}
    if steps is not None:
        result["table"] = [
            {
                "step": int(step),
                "taken": popped,
                "added": pushed.split(),
                "frontier": frontier.split(),
            }
            for step, popped, pushed, frontier in steps
        ]
    sys.stdout.write(json.dumps(result | _get_stop_flags(solution))[:-1])
    _print_json_rows("path", solution.path)
    if trace:
        _print_json_rows("visits", solution.visits)
    if distances:
        _print_json_rows("distances", solution.distances)
    print("}")


def print_text(
    solution: Solution,
    trace: bool,
    distances: bool,
    names: TileFormatter,
    steps: list[TableRow] | None,
) -> None:
    if distances:
        sys.stdout.writelines(format_int_rows(solution.distances, "", " ", "\n", aligned=True))
    else:
        drawing = native_grid.encode_grid(solution.level.maze)
        drawing[tuple(solution.path[1:-1].T)] = ord("*")
        sys.stdout.write(drawing.tobytes().decode())
    if names.letters:
        print("Names:", format_letter_grid(solution.level.maze, names), sep="\n")
    if trace:
        sys.stdout.write("Visits:")
        if names.letters:
            sys.stdout.writelines(
                f" {names((row, column))}" for row, column in solution.visits.tolist()
            )
        else:
            pairs = solution.visits[:, ::-1] if names.style == "x,y" else solution.visits
            sys.stdout.writelines(format_int_rows(pairs, " ", ",", "", aligned=False))
        print()
    if steps is not None:
        sys.stdout.write(format_text_table(steps))


def print_graph(
    solution: Solution,
    table_trace: Trace | None,
    names: NodeFormatter,
    include_visits: bool,
    as_json: bool,
) -> None:
    graph = solution.level.graph
    assert graph
    heuristic_report = check_heuristic(graph) if graph.heuristic_values else None
    if not as_json:
        absent = "not found" if _get_stop_flags(solution) else "none"
        print_line(f"Path: {', '.join(solution.path) or absent}")
        if include_visits:
            print_line(f"Visits: {', '.join(solution.visits)}")
        sys.stdout.write(
            format_text_table(list(iter_table_rows(table_trace, names))) if table_trace else ""
        )
        if heuristic_report:
            print_line(heuristic_report.message)
        return
    keys = "algorithm", "found", "moves", "cost", "visited", "path", *["visits"] * include_visits
    result = {key: getattr(solution, key) for key in keys}
    result |= _get_stop_flags(solution)
    if heuristic_report:
        result |= {
            "admissible": heuristic_report.is_admissible,
            "consistent": heuristic_report.is_consistent,
        }
    if table_trace:
        result["table"] = [
            dict(zip(HEADINGS, row, strict=True)) for row in iter_table_steps(table_trace, names)
        ]
    print(json.dumps(result))


def format_letter_grid(maze: Maze, names: TileFormatter) -> str:
    width = max(map(len, names.letters.values()))
    rows = (
        [names.letters.get((r, c), "#") for c in range(maze.column_count)]
        for r in range(maze.row_count)
    )
    return "\n".join(" ".join(name.rjust(width) for name in row) for row in rows)


def format_summary(run: SearchProcess) -> str:
    label = run.title if run.label.endswith("…") else run.label
    visited = f"{run.step_count:,} visited"
    if run.distinct_node_count < run.step_count:
        visited += f" ({format_count(run.distinct_node_count, f'different {run.space.noun}')})"
    if run.is_aborted:
        reason = run.abort_reason.removeprefix(f"{run.title}: ")
        return f"{label}: {reason}; there may be a path"
    if run.is_cut_off:
        depth_limit = run.space.rules.depth_limit
        return f"{label}: cutoff at depth {depth_limit:,}, {visited}; there may be a path"
    if not run.is_found:
        return f"{label}: no path, {visited}"
    return (
        f"{label}: {format_count(run.move_count, 'move')}, "
        f"cost {format_number(run.cost)}, {visited}"
    )
