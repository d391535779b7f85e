"""Apply the search options of the command line and the Python API to a level."""

from dataclasses import replace
from typing import Any

from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.search import normalise_algorithm_name
from mazegame.search.explain.presets import COURSES


def apply_options(level: Level, algorithm: str | None, **rules: Any) -> Level:
    """Return `level` with `algorithm` and `rules` overriding its values. None is ignored."""
    overrides = {name: value for name, value in rules.items() if value is not None}
    name = level.algorithm if algorithm is None else normalise_algorithm_name(algorithm)
    default_rules = level.rules
    if (course_name := overrides.pop("course", None)) is not None:
        if not (course := COURSES.get(course_name.lower())):
            raise MazeError(f"unknown course {course_name!r}: choose from {', '.join(COURSES)}")
        default_rules = course.apply_to_rules(default_rules)
        name = name and course.resolve_algorithm(name, replace(default_rules, **overrides))
    new_rules = replace(default_rules, **overrides) if overrides else default_rules
    return replace(level, algorithm=name, rules=new_rules)
