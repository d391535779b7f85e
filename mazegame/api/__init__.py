"""The public Python API."""

from __future__ import annotations

import os
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mazegame.api.conversion import (
    Endpoint,
    IntPair,
    WallSymbol,
    add_format_options,
    apply_heuristic_values,
    build_import_options,
    convert_crop,
    convert_size,
    convert_to_level,
    is_graph,
)
from mazegame.api.solution import Solution, build_solution
from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.core.validation import (
    check_type,
    convert_path,
)
from mazegame.formats import parse_level, read_file
from mazegame.registry import LazyModule, load_service
from mazegame.search import ALGORITHMS, DEFAULT_ALGORITHM, normalise_algorithm_name
from mazegame.search.algorithm import Algorithm
from mazegame.search.options import apply_options
from mazegame.search.recording.search_run import SearchRun
from mazegame.search.space_factory import create_search_space
from mazegame.search.trace import SearchProcess
from mazegame.util.jobs import run_to_completion

if TYPE_CHECKING:
    from mazegame import generators
    from mazegame.plugins.autograder.report import Report
    from mazegame.search.recording import search_trace
    from mazegame.search.recording.search_trace import BuiltinTrace
    from mazegame.storage import atomic_write, overwrite_policy
else:
    generators = LazyModule("mazegame.generators")
    search_trace = LazyModule("mazegame.search.recording.search_trace")
    atomic_write = LazyModule("mazegame.storage.atomic_write")
    overwrite_policy = LazyModule("mazegame.storage.overwrite_policy")

FilePath = str | os.PathLike[str]
RunT = TypeVar("RunT", bound=SearchProcess)


def load(
    path: FilePath,
    *,
    wall: WallSymbol = None,
    start: Endpoint = None,
    goals: Iterable[Endpoint] | None = None,
    pick: int | None = None,
    crop: Sequence[int] | None = None,
    size: IntPair | None = None,
    format: str | None = None,
    columns: Sequence[str | int] | None = None,
    lines: IntPair | None = None,
    directed: bool | None = None,
) -> Level:
    """Read the maze or graph file at `path`. The level's `assumed` describes any assumptions."""
    check_type("pick", pick, Integral | None, "an integer")
    box = None if crop is None else convert_crop(crop)
    shape = None if size is None else convert_size(size)
    options = replace(build_import_options(wall, start, goals), pick=pick, crop=box, size=shape)
    return read_file(
        convert_path("path", path), add_format_options(options, format, columns, lines, directed)
    )


def parse(
    text: str,
    *,
    wall: WallSymbol = None,
    start: Endpoint = None,
    goals: Iterable[Endpoint] | None = None,
    format: str | None = None,
    columns: Sequence[str | int] | None = None,
    lines: IntPair | None = None,
    directed: bool | None = None,
) -> Level:
    """Parse a maze or graph from `text`, with the same options as `load`."""
    check_type("text", text, str, "a string")
    data = textwrap.dedent(text).encode(errors="replace")
    options = build_import_options(wall, start, goals)
    return parse_level(
        data, "the text", add_format_options(options, format, columns, lines, directed)
    )


def check(
    function: Callable[..., Any] | FilePath,
    algorithm: str,
    call: Mapping[str, object] | None = None,
) -> Report:
    """Test `function`, a callable or a file path, as an implementation of `algorithm`.

    `call` overrides the calling convention, like the --call option.
    """
    report: Report = load_service("check")(function, algorithm, call)
    return report


def save(
    maze: Level | ArrayLike,
    path: FilePath,
    *,
    wall: WallSymbol = None,
    start: Endpoint = None,
    goals: Iterable[Endpoint] | None = None,
) -> None:
    """Write `maze`, a level or a cost array, atomically to `path` in the `.maze` format."""
    atomic_write.save_level(
        convert_to_level(maze, build_import_options(wall, start, goals)),
        convert_path("path", path),
        overwrite_policy.ANY_VERSION,
    )


def solve(
    maze: Level | ArrayLike | FilePath | Mapping[Any, Any],
    algorithm: str | Callable[..., Any] | None = None,
    *,
    wall: WallSymbol = None,
    start: Endpoint = None,
    goals: Iterable[Endpoint] | None = None,
    order: str | None = None,
    diagonals: bool | None = None,
    early_goal: bool | None = None,
    late_stack: bool | None = None,
    last_first: bool | None = None,
    heuristic: str | None = None,
    weight: float | str | None = None,
    ties: str | None = None,
    reopen: bool | None = None,
    duplicate_check: str | None = None,
    depth_limit: int | None = None,
    course: str | None = None,
    estimates: Mapping[Any, float] | None = None,
    call: Mapping[str, object] | None = None,
) -> Solution:
    """Run `algorithm` on `maze` and return the `Solution`.

    `maze` is a level, a file path, a cost array (0 wall, 1 floor, 2 to 9 terrain), a mapping from
    each node to its neighbours, or a networkx graph. A numeric `weight` multiplies the heuristic,
    and a string names the edge attribute that has the costs. `algorithm` is a name or a search
    function, whose calling convention `call` overrides.
    """
    function, algorithm = _split_algorithm(algorithm, call)
    flags = {
        "diagonals": diagonals,
        "early_goal": early_goal,
        "late_stack": late_stack,
        "last_first": last_first,
        "reopen": reopen,
    }
    string_options = {
        "order": order,
        "heuristic": heuristic,
        "ties": ties,
        "course": course,
        "duplicate_check": duplicate_check,
    }
    for name, flag in flags.items():
        if flag is not None:
            check_type(name, flag, Integral | np.bool_, "True or False")
    for name, value in string_options.items():
        if value is not None:
            check_type(name, value, str, "letters, such as 'LURD'" if name == "order" else "a name")
    cost_attribute = None
    if isinstance(weight, str) and is_graph(maze):
        cost_attribute, weight = weight, None
    check_type("weight", weight, Real | None, "a number, or an attribute of a networkx graph")
    check_type("depth_limit", depth_limit, Integral | None, "an integer")
    depth_limit = None if depth_limit is None else int(depth_limit)
    check_type("estimates", estimates, Mapping | None, "a mapping from nodes to numbers")
    rule_overrides = string_options | {
        name: bool(flag) for name, flag in flags.items() if flag is not None
    }
    original_nodes: dict[str, Any] = {}

    if is_graph(maze):
        check_type("wall", wall, type(None), "None for a graph")
        level, original_nodes = load_service("read_python_graph")(
            maze, start, goals, cost_attribute
        )
    else:
        level = convert_to_level(maze, build_import_options(wall, start, goals))
    if estimates is not None:
        level = apply_heuristic_values(level, estimates)
    level = apply_options(
        level, algorithm, weight=weight, depth_limit=depth_limit, **rule_overrides
    )
    if function:
        return replace(_solve_with_function(level, function, call), _original_nodes=original_nodes)
    for message in describe_ignored_variants(level):
        warnings.warn(message, stacklevel=2)
    return build_solution(level, create_run(level).run(), original_nodes)


def _split_algorithm(
    algorithm: str | Callable[..., Any] | None, call: Mapping[str, object] | None
) -> tuple[Callable[..., Any] | None, str | None]:
    """Return `algorithm` as (function, name), of which at most one is set."""
    if callable(algorithm):
        return algorithm, None
    check_type("algorithm", algorithm, str | None, "a name or a function")
    check_type("call", call, type(None), "None unless algorithm is a function")
    return None, algorithm


def _solve_with_function(
    level: Level, function: Callable[..., Any], call: Mapping[str, object] | None
) -> Solution:
    trace = load_service("run_function")(level, function, call)
    solution = build_solution(level, trace)
    return replace(solution, algorithm=trace.label, caveat=trace.caveat, _function_trace=trace)


def generate(
    size: tuple[int, int],
    method: str = "backtracker",
    *,
    seed: int | None = None,
    braid: float = 0,
    gaps: bool = False,
) -> Level:
    """Generate a maze of `size` (rows, columns) with the algorithm `method`.

    If `seed` is None, a random seed is used and recorded in the level's `generated`.
    """
    check_type("method", method, str, "a name")
    check_type("seed", seed, Integral | None, "an integer")
    check_type("braid", braid, Real, "a number")
    check_type("gaps", gaps, Integral | np.bool_ | None, "True or False")
    seed = generators.create_random_seed() if seed is None else int(seed)
    return run_to_completion(
        generators.generate_maze(*convert_size(size), method, seed, float(braid), bool(gaps))
    ).level


def get_algorithm(level: Level) -> Algorithm:
    return ALGORITHMS[normalise_algorithm_name(level.algorithm or DEFAULT_ALGORITHM)]


def describe_ignored_variants(level: Level) -> list[str]:
    algorithm = get_algorithm(level)
    ignored = algorithm.list_ignored_variants(level.rules)
    return [f"{name} has no effect on {algorithm.label}" for name in ignored]


def create_run(level: Level) -> SearchRun:
    return _require_supported(
        SearchRun(get_algorithm(level), create_search_space(level.board, level.rules))
    )


def create_trace(level: Level) -> BuiltinTrace:
    return _require_supported(
        search_trace.create_search_trace(
            get_algorithm(level), create_search_space(level.board, level.rules)
        )
    )


def _require_supported(run: RunT) -> RunT:
    if run.unsupported_reason:
        raise MazeError(run.unsupported_reason)
    return run
