"""The palette, the selection and keyboard drawing, in the Sandbox and in the puzzle editor."""

from itertools import product

import pygame
import pytest

from mazegame.editor.document import Document
from mazegame.ui.widgets.text_field import read_clipboard, write_clipboard
from tests.grids import make_level

BLANK = "S...... ....... ....... ....... ......T"


@pytest.fixture(params=["", "ctrl+k"], ids=["sandbox", "puzzle editor"])
def editor(game, request):
    game.sandbox.set_document(Document(make_level(BLANK)))
    game.run_frames()
    game.press_keys(request.param)
    return game


def test_cut_and_paste_go_through_the_clipboard_as_text(editor):
    editor.drag_tiles((1, 1), (1, 2), (2, 2))
    editor.press_keys("q")
    editor.drag_tiles((1, 1), (2, 2))
    editor.click_control("cut")
    assert read_clipboard() == "##\n.#\n"
    editor.move_mouse(editor.get_tile_centre((4, 1)))
    editor.press_keys("ctrl+v right shift+h enter esc")
    assert editor.rows == ["S......", ".......", ".......", ".##....", ".#....T"]
    editor.press_keys("ctrl+v esc ctrl+z")
    assert editor.rows == BLANK.split()


@pytest.mark.slow
def test_box_selection_and_cancelling_work_from_the_keyboard(editor):
    editor.press_keys("x ctrl+up enter right right esc enter left up enter")
    assert editor.rows[:3] == ["S......", "....##.", "....##."]
    editor.press_keys("q enter down right enter down")
    assert editor.rows[1:4] == [".......", "....##.", "....##."]


@pytest.mark.slow
def test_cancelling_a_title_edit_keeps_a_floating_paste(editor):
    write_clipboard("#")
    editor.press_keys("ctrl+v ctrl+d")
    editor.type_text("Keep")
    editor.advance_time(1)
    editor.click_control("Cancel")
    assert editor.document.level.title == ""
    assert editor.rows[2] == "...#..."


def test_search_follows_a_selection_before_release(game):
    game.sandbox.set_document(Document(make_level("S...T ..... ..#.. ..#..")))
    game.press_keys("end q")
    game.drag_tiles((2, 2), (3, 2))
    game.press_mouse(game.get_tile_centre((2, 2)))
    game.move_mouse(game.get_tile_centre((0, 2)), (1, 0, 0))
    assert game.search.move_count == 8
    assert "(0, 2) · 2 × 1" in game.get_texts()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["", "i"])
def test_shift_locks_a_stroke_to_an_axis(editor, key):
    editor.press_keys(key)
    pygame.key.set_mods(pygame.KMOD_LSHIFT)
    editor.drag_tiles((2, 1), (1, 1), (1, 3), (3, 5))
    pygame.key.set_mods(0)
    assert editor.rows[1:4] == [".......", ".#####.", "......."]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 540), (1280, 800)])
def test_undo_and_redo_keep_their_positions(editor, size):
    def get_rects():
        return [region.rect for region in editor.gui.regions if region.name in ("undo", "redo")]

    editor.resize_window(size)
    rects = get_rects()
    editor.drag_tiles((1, 1))
    editor.drag_tiles((1, 2))
    editor.click_control("undo")
    editor.click_control("undo")
    assert editor.rows == BLANK.split()
    assert len(rects) == 2
    assert get_rects() == rects


@pytest.mark.slow
def test_generate_fills_only_the_selection(editor):
    editor.press_keys("q")
    editor.drag_tiles((0, 1), (4, 5))
    editor.press_keys("g enter")
    assert [row[0] + row[-1] for row in editor.rows] == ["S.", "..", "..", "..", ".T"]
    assert editor.rows[0] == "S#####."


@pytest.mark.slow
def test_whole_level_is_pasted_and_generated_without_a_selection(game):
    write_clipboard("\n".join(BLANK.split()))
    game.press_keys("ctrl+v")
    assert game.rows == BLANK.split()
    game.press_keys("g enter")
    assert game.document.level.generated
    assert game.document.level.tiles.shape == (5, 7)


@pytest.mark.slow
@pytest.mark.parametrize(("key", "word"), [("e", "erase"), ("s", "start"), ("t", "goal")])
def test_hint_describes_the_selected_paint(game, key, word):
    game.press_keys(key)
    assert word in game.sandbox.hint
    assert game.sandbox.hint in game.get_texts()


@pytest.mark.slow
def test_main_menu_lists_the_puzzle_editor(game):
    game.resize_window((800, 540))
    game.press_keys("f10")
    game.click_control("make_puzzle")
    assert game.application.mode.name == "puzzles"


@pytest.mark.slow
def test_export_without_search_equals_the_export_of_step_zero(game, home):
    game.press_keys("end shift+e")
    game.click_control("format SVG")
    game.click_control("Save")
    game.press_keys("home ctrl+e")
    game.click_control("format SVG")
    game.click_control("Save")
    expected = (home / "exports" / "Two rooms bfs step 0.svg").read_text()
    assert (home / "exports" / "Two rooms.svg").read_text() == expected


@pytest.mark.slow
def test_png_without_search_does_not_depend_on_the_algorithms(game, home):
    path = home / "exports" / "Two rooms.png"
    game.press_keys("shift+e")
    game.click_control("Save")
    expected = path.read_bytes()
    path.unlink()
    game.press_keys("a c shift+e")
    game.click_control("Save")
    assert path.read_bytes() == expected


@pytest.mark.sample(every=3)
@pytest.mark.parametrize(
    "corners",
    [((0, 0), (10, 14)), ((3, 6), (4, 8)), ((0, 2), (7, 12))],
    ids=["whole map", "below the start", "above the goal"],
)
def test_selection_bar_covers_neither_the_selection_nor_an_endpoint(editor, corners):
    rows = ["." * 15] * 11
    rows[2], rows[8] = ".......S.......", ".......T......."
    editor.document.update_level(board=make_level(" ".join(rows)).maze)
    editor.resize_window((800, 540))
    editor.press_keys("0 q")
    editor.drag_tiles(*corners)
    editor.run_frames()
    (bar,) = (region.rect for region in editor.gui.regions if region.name == "selection bar")
    (top, left), (bottom, right) = corners
    tiles = [(2, 7), (8, 7), *product(range(top, bottom + 1), range(left, right + 1))]
    assert [tile for tile in tiles if bar.collidepoint(editor.get_tile_centre(tile))] == []
    editor.click_control("copy")
    assert len(read_clipboard().split()) == bottom - top + 1
