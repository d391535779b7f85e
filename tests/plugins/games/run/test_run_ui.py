"""The Run screen."""

from datetime import date
from math import pi

import pygame
import pytest

from mazegame.plugins.games.run.ladder import LADDER_STAGES, Medal
from mazegame.plugins.games.run.mode import RunMode
from mazegame.plugins.games.run.ui.ladder import FINISH_MEDAL_SIZE, MEDAL_COLOURS
from tests.plugins.games.run.test_race import find_solution_moves, walk_to_goal


def test_held_key_moves_the_player_in_fog(game, tmp_path):
    game.open_file(tmp_path / "a.maze", "S.....\n#####.\n#####.\nT.....")
    game.press_keys("4 l")
    walk = game.application.get_mode(RunMode).race.runner
    assert game.get_tile_colour((3, 3)) == pytest.approx(game.gui.theme.fog, abs=4)
    game.press_raw_key(ord("в"), pygame.KSCAN_D)
    game.advance_time(1)
    assert walk.position == (0, 1)
    for name in ("RIGHT", "DOWN", "LEFT"):
        key = {"key": getattr(pygame, f"K_{name}"), "scancode": getattr(pygame, f"KSCAN_{name}")}
        game.send_event(pygame.KEYDOWN, mod=0, unicode="", **key)
        game.advance_time(1.5)
        game.send_event(pygame.KEYUP, mod=0, unicode="", **key)
    game.finish_animations()
    game.advance_time(1)
    assert (
        walk.move_count
        == game.application.get_mode(RunMode).race.review_controller.min_move_count
        == 13
    )
    assert game.count_pixels(game.gui.theme.trail, 0)
    assert game.count_pixels(game.gui.theme.path, 2)


@pytest.mark.sample(every=2)
@pytest.mark.parametrize(("delay", "banner"), [(0, "You won"), (3, "DFS won")])
def test_run_shows_the_winner(game, tmp_path, delay, banner):
    game.open_file(tmp_path / "a.maze", "S...T")
    game.press_keys("4 l right")
    game.advance_time(delay)
    for _ in range(3):
        game.press_keys("right")
        game.advance_time(0.2)
    assert banner in game.get_texts()


@pytest.mark.parametrize("size", [(800, 540), (1280, 800)])
def test_medal_unlocks_the_next_maze_and_records_a_ghost(game, size):
    game.resize_window(size)
    game.press_keys("4 enter f")
    race = game.application.get_mode(RunMode).race
    assert race.stage is LADDER_STAGES[0]
    assert "Assisted: fog was turned off." in game.get_texts()
    walk_to_goal(race, 0.2)
    assert any(text.startswith("Gold in ") for text in game.get_texts())
    assert "Record, assisted" in " ".join(game.get_texts())
    assert not game.gui.truncated_texts
    game.press_keys("n")
    assert race.stage is LADDER_STAGES[1]
    game.click_control(f"stage {LADDER_STAGES[0].title}")
    race.try_move(find_solution_moves(race.stage)[0])
    race.advance(1.15, 0)
    game.run_frames()
    ghost_colour = game.get_tile_colour(
        tile := tuple(map(round, race.ghost.get_position(race.elapsed_ms)))
    )
    race.ghost = None
    game.run_frames()
    assert game.get_tile_colour(tile) != ghost_colour
    game.click_control("run Free run")
    assert race.stage is None
    assert "New maze" in game.get_texts()
    assert not game.gui.truncated_texts


@pytest.mark.slow
def test_flag_at_the_edge_of_the_view_is_drawn_whole(game):
    game.press_keys("4")
    game.application.get_mode(RunMode).race.start_daily_race(date(2027, 1, 9))
    game.finish_animations()
    pixels = pygame.surfarray.array3d(game.gui.surface)
    columns, rows = (pixels == game.gui.theme.goal).all(axis=2).nonzero()
    assert columns.max() - columns.min() == pytest.approx(rows.max() - rows.min(), abs=1)


@pytest.mark.parametrize(("keys", "is_solid"), [("4 enter", True), ("4 enter f", False)])
def test_finish_medal_is_hollow_after_an_assisted_run(game, keys, is_solid):
    game.press_keys(keys)
    walk_to_goal(game.application.get_mode(RunMode).race, 0.2)
    game.advance_time(0.6)
    disc_area = pi * (game.gui.to_pixels(FINISH_MEDAL_SIZE) / 2) ** 2
    gold_fraction = game.count_pixels(MEDAL_COLOURS[Medal.GOLD]) / disc_area
    assert gold_fraction > 0.2
    assert (gold_fraction > 0.6) == is_solid
