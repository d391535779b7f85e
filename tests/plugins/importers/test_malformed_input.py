"""Files with syntax errors or extra content are never silently misparsed or truncated."""

from types import MappingProxyType

import pytest

import mazegame
from mazegame import MazeError, formats
from mazegame.cli import main


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("S -> A, B\nA -> G\nB -> G", 1),
        ("S -> A\nA -> G, H", 2),
        ("S - A 3\nA - B\nB - G 2", 1),
        ("S -> A\nG <- A", 2),
        ("S -> A B\nA -> G", 1),
        ("S - A\nA - G 3", 2),
        ("S - A [3]\nA - G [1]", 1),
        ("S - A # short\nS - B\nB - G", 1),
        ("S B 118\nS - A\nA - G", 1),
        ('+++\nformat = 3\nstart = "S"\ngoal = "G"\n+++\nS -> A, B\nA -> G', 6),
        ("S - A (cost 3)\nA - G (cost 2)", 1),
        ("S _ A: 1\nS - B: 5\nA - G: 1\nB - G: 1", 1),
        ("S-A-G\nS-B\nB-C\nC-G", 1),
        ("start: S\nstart: A\nS - A\nA - G", 2),
    ],
)
def test_edge_list_syntax_error_gives_the_line_number(text, line):
    with pytest.raises(MazeError, match=f"line {line}:"):
        mazegame.parse(text)


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("S -> A;\nA -> G;", "A|G|S"),
        ("From S to G\nS - A\nA - G", "A|G|S"),
        ("S - Lab\nLab - Lab 2\nLab 2 - New York", "Lab|Lab 2|New York|S"),
        ("S - Washington, DC: 4", "S|Washington, DC"),
        ("Paris, TX - Room 1: 2\nRoom 1 - Paris, FR: 3", "Paris, FR|Paris, TX|Room 1"),
    ],
)
def test_punctuation_in_node_names_and_node_names_in_titles_are_accepted(text, nodes):
    start, *_, goal = nodes.split("|")
    assert "|".join(mazegame.parse(text, start=start, goals=[goal]).graph.nodes) == nodes


def test_every_goal_line_is_parsed():
    assert mazegame.parse("goal: A\ngoal: B\nS - A\nS - B").graph.goals == ("A", "B")


def test_comments_among_the_edges_survive_a_save():
    level = mazegame.parse('+++\nformat = 3\nstart = "S"\ngoal = "G"\n+++\n# the ring road\nS - G')
    saved = formats.serialise_level(level).decode()
    assert "# the ring road" in saved
    assert formats.serialise_level(mazegame.parse(saved)).decode() == saved


@pytest.mark.parametrize("node", [int, str, lambda number: (number, 0)])
def test_neighbour_cost_pairs_are_accepted_for_any_node_type(node):
    graph = {node(0): [(node(1), 5), (node(2), 9)], node(1): [(node(2), 1)]}
    assert mazegame.solve(graph, "dijkstra", start=node(0), goals=[node(2)]).cost == 6


def test_position_dictionary_beside_the_maze_is_accepted():
    text = 'level = {"grid": [[0,0,1],[1,0,1],[1,0,0]], "portals": {(0,0): (2,2)}}'
    assert mazegame.parse(text, wall=1).tiles.tolist() == [[1, 1, 0], [0, 1, 0], [0, 1, 1]]


def test_goal_in_text_combines_with_start_in_the_grid():
    level = mazegame.parse("goal = (1, 5)\n#######\n#S....#\n#.###.#\n#.....#\n#######")
    assert level.maze.endpoints == ((1, 1), (1, 5))


def test_ambiguous_first_column_is_not_silently_dropped():
    assert "first column" in mazegame.parse("1,1,1,1\n2,X,X,1\n3,1,1,1", wall="X").assumed


def test_cropped_import_does_not_overwrite_its_source_file(tmp_path):
    text = "One\nS..\n.#.\n..T\n\nTwo\nS#.\n...\n.#T\n"
    (file := tmp_path / "two.txt").write_text(text)
    assert mazegame.load(file, crop=(1, 0, 4, 3)).is_imported
    assert main(["export", str(file), str(file), "--crop", "1,0,4,3"]) == 2
    assert file.read_text() == text


def test_duplicate_neighbour_with_conflicting_costs_is_rejected():
    with pytest.raises(MazeError, match="S -> G is given twice"):
        mazegame.solve({"S": [("G", 1), ("G", 5)]}, "ucs", start="S", goals=["G"])


def test_edge_attributes_may_be_any_mapping():
    graph = {"S": {"G": MappingProxyType({"weight": 3})}}
    assert mazegame.solve(graph, "ucs", start="S", goals=["G"]).cost == 3


def test_double_width_row_that_lacks_half_a_tile_is_read():
    rows = "██████████", "SS..██..██", "██..██..██", "██.......", "██..██..TT", "██████████"
    level = formats.parse_level("\n".join(rows).encode(), "a.txt")
    assert level.tiles[3].tolist() == [0, 1, 1, 1, 1]


def test_numbered_list_with_no_tiles_is_rejected():
    with pytest.raises(MazeError, match="the rows are empty"):
        formats.parse_level(b"1 Alder\n2 Birchby\n3 Co6\n4 6\n5 7\n6  7\n", "a.txt")
