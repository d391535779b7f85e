"""Parse the TOML header of a level file within size limits, and pop its keys with type checks."""

import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from mazegame.core.tile_map import CONVENTIONS, MazeError, Rules
from mazegame.formats.decoding import decode_text, normalise_newlines

TILE_FORMAT = 2  # only puzzles with pieces or mud need it; other mazes are written as format 1
GRAPH_FORMAT = 3
TREE_SEARCH_FORMAT = 4  # a graph on which iterative searches check only the path by default
NO_DEPTH_LIMIT = "none"  # TOML has no null, and a lesson page may remove its level's limit
DELIMITER = "+++"
DELIMITER_LINE = re.compile(r"^[^\S\n]*\+\+\+[^\S\n]*$", re.MULTILINE)
# The opening delimiter in UTF-8, UTF-16 or UTF-32, after any byte order mark and whitespace.
SIGNATURE = re.compile(rb"[\s\0\xa0\xbb\xbf\xc2\xef\xfe\xff]*+(?:\+\0*){3}")
MAX_HEADER_LENGTH = 1_000_000
MAX_LESSON_HEADER_LENGTH = 12_000_000  # enough for every page to define its own maze
MAX_NESTING = 100
TOO_DEEP_MESSAGE = f"the header is nested beyond the limit of {MAX_NESTING} levels"
STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"])*+"|' r"'''.*?'{3,5}|'[^']*+'|(#[^\n]*)", re.DOTALL
)


class LevelHeader(NamedTuple):
    """A level file, split at its delimiters."""

    text: str  # padded with blank lines, so that its line numbers are those of the file
    keys: dict[str, Any]
    body: str  # begins with the remainder of the closing delimiter's line

    @property
    def body_line_number(self) -> int:
        return self.text.count("\n") + 1

    @property
    def comments(self) -> tuple[str, ...]:
        return _find_comments(self.text)


def _find_comments(text: str) -> tuple[str, ...]:
    return tuple(filter(None, STRING_OR_COMMENT.findall(text)))


def _decode_level_file(data: bytes) -> str:
    """Decode as UTF-8, the format's encoding, unless an editor has saved `data` in another."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return normalise_newlines(data.decode("utf-8-sig"))
    return decode_text(data)


def read_header(data: bytes) -> LevelHeader | None:
    """Return the parsed header, or None if `data` does not begin with one."""
    return parse_leading_header(_decode_level_file(data)) if SIGNATURE.match(data) else None


def parse_leading_header(text: str) -> LevelHeader | None:
    if not re.match(r"\s*+\+\+\+[^\S\n]*$", text, re.MULTILINE):
        return None
    header = split_header(text)
    if not header and re.search(r"^[^\S\n]*\w+\s*=", text, re.MULTILINE):
        line_number = text.count("\n", 0, text.index(DELIMITER)) + 1
        raise MazeError(f"line {line_number}: the header has no closing {DELIMITER} line")
    return header


def split_header(text: str) -> LevelHeader | None:
    """Parse the header between the first and last delimiters in `text`, or return None.

    The last is used because a TOML string may contain a delimiter.
    """
    delimiters = list(DELIMITER_LINE.finditer(text, 0, text.rfind(DELIMITER) + 200))
    if len(delimiters) < 2:
        return None
    opening, closing = delimiters[0], delimiters[-1]
    toml = "\n" * text.count("\n", 0, opening.start()) + text[opening.end() : closing.start()]
    return LevelHeader(toml, parse_header_keys(toml), text[closing.end() :])


def _check_length(text: str) -> None:
    """Raise MazeError if the header `text` is too long.

    Comments count only towards the larger limit, because a graph may have one for each edge.
    """
    if len(text) > MAX_LESSON_HEADER_LENGTH:
        raise MazeError(
            f"the header exceeds the limit of {MAX_LESSON_HEADER_LENGTH:,} characters: "
            f"got {len(text):,}"
        )
    if len(text) > MAX_HEADER_LENGTH and "[[page]]" not in text:
        comment_length = sum(len(comment) + 1 for comment in _find_comments(text))
        if len(text) - comment_length > MAX_HEADER_LENGTH:
            raise MazeError(
                f"the header exceeds the limit of {MAX_HEADER_LENGTH:,} characters: "
                f"got {len(text) - comment_length:,}"
            )


def parse_header_keys(text: str) -> dict[str, Any]:
    """Parse the TOML `text` and return its keys. `format` is None if it is not declared."""
    _check_length(text)
    code = STRING_OR_COMMENT.sub("s", text)
    if re.search(rf"(?:\.[^.=,\n]*+){{{MAX_NESTING}}}", code):  # the parser would take minutes
        raise MazeError(TOO_DEEP_MESSAGE)
    try:
        keys = tomllib.loads(text)
    except ValueError as error:
        raise MazeError(f"the header is not valid TOML: {error}") from error
    except RecursionError as error:
        raise MazeError(TOO_DEEP_MESSAGE) from error
    nested: list[Any] = [keys]
    for _ in range(MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in nested)
        nested = [item for items in inner for item in items if isinstance(item, dict | list)]
    if nested:
        raise MazeError(TOO_DEEP_MESSAGE)
    keys["format"] = version = pop_value(keys, "format", int, None)
    if version is not None and version > TREE_SEARCH_FORMAT:
        raise MazeError(
            f"this is level format {version}; this mazegame reads up to {TREE_SEARCH_FORMAT}"
        )
    return keys


def pop_value(keys: dict[str, Any], name: str, expected_type: type, default: Any) -> Any:
    """Pop `name` from `keys`, ignoring case, and return its value or `default`.

    Raise MazeError if the value is not of `expected_type`.
    """
    actual_key = name if name in keys else next((key for key in keys if key.lower() == name), None)
    if actual_key is None:
        return default
    value = keys.pop(actual_key)
    if type(value) is not expected_type and (expected_type, type(value)) != (float, int):
        type_descriptions = {str: "text in quotes", bool: "true or false", int: "a whole number"}
        type_descriptions |= {float: "a number", list: "a list", dict: "a table"}
        raise MazeError(
            f"{name} must be {type_descriptions[expected_type]}, not {str(value)[:40]!r}"
        )
    return value


def _pop_rule(keys: dict[str, Any], name: str, default: Any) -> Any:
    if name != "depth_limit":
        return pop_value(keys, name, type(default), default)
    if keys.get(name) == NO_DEPTH_LIMIT:
        del keys[name]
        return None
    return pop_value(keys, name, int, default)


def pop_strings(keys: dict[str, Any], name: str) -> tuple[str, ...]:
    return tuple(map(str, pop_value(keys, name, list, [])))


def pop_rules(keys: dict[str, Any], defaults: Rules) -> tuple[Rules, list[str]]:
    """Pop the search rules from `keys`, and return them with a message for each invalid value.

    An older level may use the name of a convention as a user-defined key, so an invalid value stays
    in `keys`.
    """
    order, diagonals = (
        pop_value(keys, "order", str, defaults.order),
        pop_value(keys, "diagonals", bool, defaults.diagonals),
    )
    rules, errors = replace(defaults, order=order, diagonals=diagonals), []
    for name in CONVENTIONS:
        value, rest = getattr(rules, name), dict(keys)
        try:
            rules = replace(rules, **{name: _pop_rule(rest, name, value)})
        except MazeError as error:
            errors.append(str(error))
        else:
            keys.clear()
            keys.update(rest)
    return rules, errors


def diff_rules(defaults: Rules, rules: Rules) -> dict[str, Any]:
    """Return the fields of `rules` that differ from `defaults`."""
    return {
        name: NO_DEPTH_LIMIT if value is None else value
        for name, value in vars(rules).items()
        if value != getattr(defaults, name)
    }
