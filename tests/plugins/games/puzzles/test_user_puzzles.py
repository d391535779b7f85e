"""The user's own puzzles, and their pages in the puzzle map."""

import os
from dataclasses import replace

import pytest

from mazegame.core.level import Puzzle
from mazegame.formats import serialise_level
from mazegame.plugins.games.puzzles.mode import PuzzlesMode
from mazegame.plugins.games.puzzles.user_puzzles import find_unused_title, write_user_puzzle
from tests.grids import make_level


@pytest.fixture
def levels(home):
    """Thirty stored puzzles, oldest first."""
    (directory := home / "puzzles").mkdir(parents=True)
    levels = []
    for number in range(1, 31):
        floor = "." * number
        level = make_level(f"S.{floor}T ..{floor}. ..{floor}.")
        levels.append(replace(level, title=f"My puzzle {number}", puzzle=Puzzle("detour", 1)))
        (path := directory / f"{number}.maze").write_bytes(serialise_level(levels[-1]))
        os.utime(path, (number, number))
    return levels


def list_card_titles(game):
    return [text for text in game.get_texts() if text.startswith("My puzzle")]


def test_oldest_puzzle_is_played_from_the_last_page(levels, game):
    game.press_keys("2")
    game.click_control("Yours")
    assert list_card_titles(game) == [level.title for level in levels[:1:-1]]
    game.click_control("older_puzzles")
    game.press_keys("pagedown")
    assert list_card_titles(game) == ["My puzzle 2", "My puzzle 1"]
    assert "29 to 30 of 30" in game.get_texts()
    game.press_keys("enter enter")
    assert game.application.get_mode(PuzzlesMode).campaign.attempt.level.title == "My puzzle 2"


def test_oldest_puzzle_is_not_duplicated(levels):
    assert write_user_puzzle(levels[0]) is None
    assert find_unused_title() == "My puzzle 31"
