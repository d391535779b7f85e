"""Loading the level and the external search that the command-line options specify."""

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from mazegame import formats
from mazegame.cli.output import (
    print_warning,
)
from mazegame.core.level import Level
from mazegame.core.tile_map import CONVENTIONS, Rules
from mazegame.formats import ImportOptions
from mazegame.registry import TraceProvider, get_extensions, load_target
from mazegame.search import ALGORITHMS, DEFAULT_ALGORITHM
from mazegame.search.options import apply_options
from mazegame.search.space import NodeFormatter
from mazegame.search.space_factory import create_node_formatter
from mazegame.search.trace import Trace


def get_naming_style(options: Namespace, level: Level) -> str:
    return options.names or str(level.extras.get("names", ""))


def create_naming(options: Namespace, level: Level) -> NodeFormatter:
    return create_node_formatter(level.board, get_naming_style(options, level))


def get_rule_overrides(options: Namespace) -> dict[str, Any]:
    rules = {rule.name: getattr(options, rule.name) for rule in fields(Rules)}
    rules["course"] = options.course
    return {name: value for name, value in rules.items() if value is not None}


def build_import_options(options: Namespace) -> ImportOptions:
    start = options.start
    return ImportOptions(
        options.wall,
        None if isinstance(start, str) else start,
        tuple(goal for goal in options.goal if not isinstance(goal, str)),
        options.pick,
        options.crop,
        options.size,
        start_name=start if isinstance(start, str) else None,
        goal_names=tuple(goal for goal in options.goal if isinstance(goal, str)),
        format=options.format,
        columns=options.columns,
        lines=options.lines,
        directed=options.directed,
    )


def read_level(file: str, import_options: ImportOptions) -> Level:
    if file == "-":
        return formats.read_stream(sys.stdin.buffer, "standard input", import_options)
    return formats.read_file(Path(file), import_options)


def apply_search_options(options: Namespace, level: Level) -> Level:
    return apply_options(level, options.algorithm, **get_rule_overrides(options))


def load_level(
    options: Namespace, default_algorithm: str = DEFAULT_ALGORITHM, uses_endpoints: bool = True
) -> Level:
    level = read_level(options.file, build_import_options(options))
    if level.import_note and uses_endpoints:
        print_warning(f"{options.file}: {level.import_note}")
    level = apply_search_options(options, level)
    warn_about_ignored_rules(options, level, default_algorithm)
    return level


def warn_about_ignored_rules(
    options: Namespace, level: Level, default_algorithm: str = DEFAULT_ALGORITHM
) -> None:
    """Warn about each option, and each search variant of `level`, that its algorithm ignores."""
    algorithm = ALGORITHMS[level.algorithm or default_algorithm]
    ignored_variants = algorithm.list_ignored_variants(level.rules)
    for rule in CONVENTIONS:
        is_set = getattr(options, rule) or rule in ignored_variants
        if is_set and not algorithm.supports_convention(rule):
            print_warning(f"--{rule.replace('_', '-')} has no effect on {algorithm.label}")


def find_trace_provider(options: Namespace) -> TraceProvider | None:
    """Return the provider that `options` select, or None for a built-in search."""
    rows = get_extensions(TraceProvider)
    return next(
        (row for row in rows if any(getattr(options, name) for name in row.option_names)), None
    )


def run_external_trace(
    options: Namespace, level: Level, must_succeed: bool = False
) -> Trace | None:
    """Run the external search that `options` select, if any, to its end.

    Raise `MazeError` if it cannot be run, or if it fails and `must_succeed` is True.
    """
    provider = find_trace_provider(options)
    return load_target(provider.run_trace)(options, level, must_succeed) if provider else None
