import pytest

from mazegame.core.level import LessonPage
from mazegame.core.tile_map import Rules
from mazegame.editor.document import Document
from mazegame.formats import ImportOptions
from mazegame.storage import directories
from tests.grids import make_level, parse_maze

PAGES = (LessonPage(parse_maze("ST"), Rules(), "bfs", 0),)


@pytest.mark.parametrize(
    ("path", "fields", "suffix", "expected"),
    [
        (None, {}, ".maze", "home/levels/My maze.maze"),
        (None, {}, ".png", "home/exports/Untitled-x.png"),
        (None, {"title": "Cave"}, ".maze", "home/levels/Cave.maze"),
        (None, {"title": "A cheaper way"}, ".maze", "home/levels/My a cheaper way.maze"),
        (None, {"pages": PAGES}, ".maze", "home/exports/My maze.maze"),
        ("home/drafts/a.maze", {}, ".maze", "home/levels/My maze.maze"),
        ("home/levels/a.maze", {}, ".png", "home/exports/a-x.png"),
        ("home/levels/a.maze", {}, ".maze", "home/levels/a.maze"),
        ("a.maze", {}, ".png", "a-x.png"),
        ("a.maze", {}, ".maze", "a.maze"),
        ("a.maze", {"is_imported": True}, ".maze", "a 2.maze"),
        ("a.txt", {"is_imported": True}, ".maze", "a.maze"),
    ],
)
def test_suggested_path_matches_the_document(tmp_path, path, fields, suffix, expected):
    if path:
        path = tmp_path / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    tail = "-x" if suffix == ".png" else ""
    assert Document(make_level(**fields), path).suggest_path(suffix, tail) == tmp_path / expected


def test_only_a_users_native_file_is_a_save_target(tmp_path):
    def get_status(path, **fields):
        document = Document(make_level(**fields), path)
        return bool(document.binding.file), document.binding.is_scratch, document.is_draft

    assert get_status(tmp_path / "a.maze") == (True, False, False)
    assert get_status(tmp_path / "a.csv", is_imported=True) == (False, False, False)
    assert get_status(directories.FIRST_LEVEL) == (False, True, False)
    assert get_status(directories.get_drafts_directory() / "a.maze") == (False, True, True)


def test_algorithm_is_saved_but_is_not_an_edit():
    assert Document(make_level()).algorithm == "bfs"
    document = Document(make_level(algorithm="dfs"), import_options=ImportOptions(wall="x"))
    assert (document.algorithm, document.binding.import_options.wall) == ("dfs", "x")
    document.algorithm = "astar"
    assert (document.level_to_save.algorithm, document.is_modified) == ("astar", False)


@pytest.mark.parametrize("is_builtin", [True, False])
def test_stale_hint_is_saved_unless_it_came_from_a_builtin_level(tmp_path, is_builtin):
    path = directories.FIRST_LEVEL if is_builtin else tmp_path / "mine.maze"
    document = Document(make_level("S.T", hint="There is a path."), path)
    assert document.level_to_save.hint == "There is a path."
    document.update_level(board=make_level("S#T").maze)
    assert document.level_to_save.hint == ("" if is_builtin else "There is a path.")
    document.update_level(hint="My own text.")
    document.update_level(board=make_level("S##T").maze)
    assert document.level_to_save.hint == "My own text."
