"""Puzzles that the user created or received, stored as files in the user directory."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from mazegame.core.level import Level
from mazegame.core.tile_map import MazeError
from mazegame.formats import read_file, serialise_level
from mazegame.plugins.games.puzzles.scoring import compute_puzzle_key
from mazegame.storage.atomic_write import find_unused_path, write_atomically
from mazegame.storage.catalogue import list_levels
from mazegame.storage.directories import get_levels_directory, get_user_directory

MAX_FILE_BYTES = 50_000  # a larger file exceeds the puzzle size limit


def _get_puzzle_directory() -> Path:
    return get_user_directory() / "puzzles"


def load_user_puzzles() -> dict[Path, Level]:
    """Return the saved copies and the user's puzzle levels, newest first and deduplicated."""
    found: dict[str, tuple[Path, Level]] = {}
    with suppress(MazeError, OSError):
        paths = [*list_levels(_get_puzzle_directory()), *list_levels(get_levels_directory())]
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns):
            if path.stat().st_size < MAX_FILE_BYTES:
                with suppress(MazeError):
                    if (level := read_file(path)).puzzle:
                        found.setdefault(compute_puzzle_key(level), (path, level))
    return dict(found.values())


def find_unused_title() -> str:
    """Return the first "My puzzle N" that none of the user's puzzles has as its title."""
    used_titles = {level.title for level in load_user_puzzles().values()}
    titles = (f"My puzzle {number}" for number in count(1))
    return next(title for title in titles if title not in used_titles)


def write_user_puzzle(level: Level, superseded: Path | None = None) -> Path | None:
    """Write a copy of `level`, then delete `superseded`.

    Return the copy's path, or None if another file holds the puzzle already.
    """
    others = (other for path, other in load_user_puzzles().items() if path != superseded)
    copy_path = None
    if compute_puzzle_key(level) not in map(compute_puzzle_key, others):
        copy_path = find_unused_path(_get_puzzle_directory(), level.title or "A puzzle")
        write_atomically(copy_path, serialise_level(replace(level, pages=())))
    if superseded:
        with suppress(OSError):
            superseded.unlink()
    return copy_path
