"""One small file for each rule. In the tables, / is a line break."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

import mazegame
from benchmarks import importing
from mazegame.core.tile_map import MazeError
from mazegame.formats import (
    AmbiguousError,
    Box,
    ImportOptions,
    maze_format,
    native_grid,
    parse_level,
)
from mazegame.plugins.importers.import_preview import ImportPreview
from tests.oracles import parse_level_text

BOX = "#####/#S..#/#.#.#/#..T#/#####"


def parse_and_format(text, **import_options):
    maze = parse_level_text(text.replace("/", "\n"), **import_options).maze
    return native_grid.encode_grid(maze).tobytes().decode().strip().replace("\n", "/")


@pytest.mark.parametrize(
    "text",
    [
        BOX,
        BOX.lower(),
        "\ufeff" + BOX.replace("/", "\r\n") + "\r\n",
        BOX.replace("/", "\r"),
        BOX.replace("/", "  /"),
        BOX.replace("/", "//"),
        "//" + BOX + "///",
        "    " + BOX.replace("/", "/    "),
        "\t" + BOX.replace("/", "/\t"),
        "5 5/" + BOX,
        "5/" + BOX,
        "5,5/" + BOX,
        "# My maze/" + BOX,
        "Test/" + BOX,
        "#1/" + BOX,
        "# Q1/" + BOX,
        "Maze/A/" + BOX,
        "#/# Maze/#/" + BOX,
        f'maze = """{BOX}"""',
        "/".join(f"[{row}]" for row in BOX.split("/")),
        "String m =/" + " +/".join(f'"{row}\\n"' for row in BOX.split("/")) + ";",
        "/".join(f"{5 - index} {row}" for index, row in enumerate(BOX.split("/"))),
        "/".join(f"{row} {index}" for index, row in enumerate(BOX.split("/"))),
        "/".join(f"{5 - index},{','.join(row)}" for index, row in enumerate(BOX.split("/"))),
        "|#|#|#|#|#|/|---|---|---|---|---|/|#|S| | |#|/|#| |#| |#|/|#| | |E|#|/|#|#|#|#|#|",
        BOX.replace("#", "⬛\ufe0f").replace(".", "⬜\ufe0f"),
        "+==+==+/|S    |/+  +  +/|    T|/+==+==+",
        "P1 5 5/" + BOX,
        "#####/# Mazes #/#####//" + BOX,
        "  01234/0 #####/1 #S..#/2 #.#.#/3 #..T#/4 #####",
        '"' + BOX.replace("/", '",/"') + '"',
        "/".join(str(list(row)) for row in BOX.split("/")),
        "/".join("  ".join(row) for row in BOX.split("/")),
        "╭───┬───╮/│ S     │/│   ╷   │/│     T │/╰───────╯",
        "# 0 is open, 1 is wall/m = [/[1,1,1,1,1], # row 0 (top)/#[1,1,1,1,1],/# one/# two"
        "/[1,0,0,0,1],/[1,0,1,0,1],/[1,0,0,0,1],/[1,1,1,1,1]]",
        "Maze 1//" + BOX + "//Exit at the bottom right: 4 moves.",
        "##########/# Exercise/##########//" + BOX,
        "-----/" + BOX + "/-----",
        ".../" + BOX + "/...",
        "XXXXX/XAOOX/XOXOX/XOOBX/XXXXX",
        "█████/█→  █/█ █ █/█  @█/█████",
        "%%%%%/%PG %/% %o%/%  .%/%%%%%",
        "*****/*s--*/*-*-*/*--f*/*****",
        "# # # # #/# S . . #/# . # . #/# . . E #/# # # # #",
        "#,#,#,#,#/#,S,,,#/#,,#,,#/#,,,G,#/#,#,#,#,#",
        "#,#,#,#,#//#,S,,,#/#,,#,,#/#,,,G,#/#,#,#,#,#",
        "1E+00,1.0,1.000e+00,1,1/1,0,0,0,1/1,0,1,0,1/1,0,0,0,1/1,1,1,1,1",
        "Title;;;;;/;;;;;/;#;#;#;#;#/;#;S;;;#/;#;;#;;#/;#;;;G;#/;#;#;#;#;#/;;;;;",
        '"#"\t"#"\t"#"\t"#"\t"#"/#\tS\t\t\t#/#\t\t#\t\t#/#\t\t\tG\t#/#\t#\t#\t#\t#',
        "#####/#...#/#.#.#/#...#/#####",
        "#####/#S..#//#.#.#/#..T#/#####",
        "#####/#P..#/#.#.#/#..E#/#####",
        "WWWWW/WSOOW/WOWOW/WOOEW/WWWWW",
        "XXXXX/XS**X/X*X*X/X**EX/XXXXX",
        "*****/*SXX*/*X*X*/*XXE*/*****",
        "██████████/██S     ██/██  ██  ██/██     E██/██████████",
        "[][][][][]/[]S     []/[]  []  []/[]    E []/[][][][][]",
        '#,#,#,#,#,notes/#,S,,,#,/#,,#,,#,"here, left"/#,,,G,#,?/#,#,#,#,#,',
        ",0,1,2,3,4/0,1,1,1,1,1/1,1,0,0,0,1/2,1,0,1,0,1/3,1,0,0,0,1/4,1,1,1,1,1",
        "0 0 0 0 0/  0 255 255 255   0/  0 255   0 255   0/  0 255 255 255   0/0 0 0 0 0",
        "inf,inf,inf,inf,inf/inf,1,1,1,inf/inf,1,inf,1,inf/inf,1,1,1,inf/inf,inf,inf,inf,inf",
        "93/C6",
        "Saved 2026-03-04/1,1,,1,1,1/1,0,,0,0,1/1,0,,1,0,1/1,0,,0,0,1/1,1,,1,1,1",
        "S;W;x;N;y;E;note/1;0;0;0;0;1.0;first/1;1;1;0;0;0;/0;0;0;1;1;1;/0;1;1;1;1;0;",
        "11111/10001/10101/10001/11111",
        "00000/01110/01010/01110/00000",
        "5 5/1 1 1 1 1/1 S 0 0 1/1 0 1 0 1/1 0 0 T 1/1 1 1 1 1",
        "[[1,1,1,1,1],[1,0,0,0,1],[1,0,1,0,1],[1,0,0,0,1],[1,1,1,1,1]]",
        "maze = [ # mine/[1, 1, 1, 1, 1], # top/[1, 0, 0, 0, 1],/[1, 0, 1, 0, 1],/[1, 0, 0, 0, 1],"
        "/[1, 1, 1, 1, 1],/]",
        str(np.pad(np.pad([[1.0]], 1), 1, constant_values=1)),
        '["#####", "#S..#", "#.#.#", "#..T#", "#####"]',
        str([list(row) for row in BOX.replace(".", " ").split("/")]),
        "+--+--+/|S    |/+  +  +/|    T|/+--+--+",
        "+-+-+/|   |/+ + +/|   |/+-+-+",
        "A maze/o---o---o/| S     |/o   o   o/|     G |/o---o---o",
        "+----+----+/|S        |/|         |/+    +    +/|         |/|       E |/+----+----+",
        "┌──┬──┐/│S    │/├  ┼  ┤/│    T│/└──┴──┘",
        "type octile/height 5/width 5/map/@@@@@/T.G.O/@.W.@/@S..@/@@@@@",
        "+++/Title = 'x'/+++//" + BOX.lower().replace("/", "//"),
    ],
)
def test_equivalent_notations_parse_to_the_same_maze(text):
    assert parse_and_format(text) == BOX


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("110/010/011", "S.#/#.#/#.T"),
        ("0 0 1/1 0 1/1 0 1/1 0 0", "S.#/#.#/#.#/#.T"),
        ("####/####//####/####", "####/####/S..T/####/####"),
        ("#S##/#/##T#", "#S##/#.../##T#"),
        ("  S/# #/#T#", "..S/#.#/#T#"),
        ("## ##/#   #/### #", "##S##/#...#/###T#"),
        ("#####/#S   /#####", "#####/#S..T/#####"),
        (",,/S,#,E/,#,", ".../S#T/.#."),
        ("3,3/,#,/S,#,E/,,", ".#./S#T/..."),
        ("Title,,/,,/S,#,E/,#,", "S#T/.#."),
        ("+---+---+/| S | E |/|   +   |/|       |/+-------+", "#####/#S#T#/#.#.#/#...#/#####"),
        ("[S . .]/[# # .]/[E . .]", "S../##./T.."),
        ("S,#,#/,,/#,#,G/#,#,#", "S##/.../##T/###"),
        ("2 3/S5./#.T", "S5./#.T"),
        ("2 3/S../..T", "S../..T"),
        ("S.#.T/..#../..~..", "S.#.T/..#../....."),
        ("S.9.G/.###./.....", "S.9.T/.###./....."),
        ("S010/0100/000T", "S.#./.#../...T"),
        ("##########/##S.....##/######..##/##T.....##/##########",) * 2,
        ("  #####/S     #/  ### #/      T", "..#####/S.....#/..###.#/......T"),
        ("  S/## ##/#   #/## ##/  T", "##S##/##.##/#...#/##.##/##T##"),
        ("......./.##.##./.#...#./.#.###./.......", "#######/###S###/##...##/##T####/#######"),
        ("     / ### /S # E/#####", "...../.###./S.#.T/#####"),
        ("+--+--+/|S    |/+==+  +/|E    |/+--+--+", "#####/#S..#/###.#/#T..#/#####"),
        ("  E/+  +--+/|     |/+--+  +/|     |/+  +--+/  S", "#T###/#...#/###.#/#...#/#S###"),
        ("S,#,/,#,/,,G", "S#./.#./..T"),
        ("S,#,/,#,/,G,", "S#./.#./.T."),
        ("%%%%%/%.P.%/%%%%%", "#####/#TST#/#####"),
    ],
)
def test_format_specific_rules_are_applied(text, expected):
    assert parse_and_format(text) == expected


@pytest.mark.parametrize(
    ("text", "resolving_options"),
    [
        ("#####/#$..#/#..!#/#####", "--start"),
        ("3 5/1 1/1 3/#####/#...#/#####", "--start"),
        ("Start: (1, 2)/#####/#...#/#####", "--start"),
        ('{"start": [1, 2], "maze": [[1,1,1,1,1],[1,0,0,0,1],[1,1,1,1,1]]}', "--start"),
        ("#####/#S.S#/#.T.#/#####", "--start"),
        ("#####/#S.E#/#.G.#/#####", "--goal"),
        ("#####/#S.X#/#...#/#####", "--goal"),
        ("#####/#S.T#/#A.B#/#####", "--start"),
        ("#####/#P. #/#  E#/#####", "--start"),
        ("0101/1100/0110/1001", "--wall"),
        ("S.B../..B../..B.E", "'B' may be the wall.*--wall"),
        ("1111/0001/1000/11l1", "--"),
        ("1 1 1 1/0 0 ? 1/1 0 0 0/1 1 1 1", r"'\?' at \(1, 2\)"),
        ("abab/bbaa/abba/baab", "either a or b"),
        ("S#.|--/|..|.|/|-.--|/|...T|/------".replace("#", "."), "not evenly spaced"),
        ("# " + "note " * 70 + "/start = (1, 2)/[[1,1,1,1,1],[1,0,0,0,1],[1,1,1,1,1]]", "--start"),
        ("000/010/000", "--wall"),
        ("00100/00100/11100/00000", "--wall"),
        ("0000000/0S11010/0001010/0111010/0100000/01011E0/0000000", "--wall"),
        ("S.O.E", "--wall"),
        ("2 1/0 3", "--"),
        ("# is floor/S#.#/.#.#/.##E", "--wall"),
        ("1 = open, 0 = blocked/11111/10101/10001/10101/11111", "--wall"),
        ("..#/#../..#/---/..#/#../..#", "two mazes"),
        ("#####   #####/#   #   #   #/#####   #####", "two mazes"),
        ("S010/1101/011T", "--wall"),
    ],
)
def test_ambiguity_error_names_the_resolving_option(text, resolving_options):
    with pytest.raises(AmbiguousError, match=resolving_options):
        parse_and_format(text)


@pytest.mark.parametrize(
    "maze",
    [
        "## ##/#   #/### #",
        "##.##/#...#/###.#",
        "#,#,,#,#/#,,,,#/#,#,#,,#",
        "11011/10001/11101",
        "010/010/000",
        "..#/#../..#",
        "D3/D6",
        " ___/| | |/|___|",
        "[1, 1, 0, 1, 1]/[1, 0, 0, 0, 1]/[1, 1, 1, 0, 1]",
        "+  +--+/|     |/+--+  +/|     |/+--+  +",
    ],
)
def test_two_mazes_in_one_file_are_not_merged(maze):
    with pytest.raises(MazeError, match="two mazes"):
        parse_and_format(f"{maze}//{maze}")


def test_markers_identify_a_blank_row_between_borders_as_a_corridor():
    assert parse_and_format("#####/#S  #/## ##//## ##/#  T#/#####").split("/")[3] == "....."


def test_options_resolve_ambiguity_and_override_detection():
    assert (
        parse_and_format("0101/1100/0110/1001", wall="0", start=(0, 1), goals=((2, 2),))
        == "#S#./..##/#.T#/.##."
    )
    assert parse_and_format("#####/#S.S#/#.T.#/#####", start=(1, 3)) == "#####/#..S#/#.T.#/#####"
    assert parse_and_format("@@@@/@S.@/@.T@/@@@@", wall="@") == "####/#S.#/#.T#/####"
    assert parse_and_format("1111/1S 1/1 T1/1111", wall="1") == "####/#S.#/#.T#/####"
    assert parse_and_format("🟩🧱/🟩🟩", wall="🧱", start=(0, 0), goals=((1, 1),)) == "S#/.T"
    assert parse_and_format("110/010/011", wall="0") == "S.#/#.#/#.T"


def test_assumptions_are_reported_and_other_formats_are_identified():
    assert parse_level_text("## ##\n#   #\n### #").assumed == (
        "Assumed start at (0, 2) (a gap in the border); goal at (2, 3) (a gap in the border)."
    )
    assert [
        parse_level_text(text).is_imported for text in ("S.T", "s.t\r\n", "1 3\nS.T", "A B#")
    ] == [
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Six boxes of extra text./* a point/* the next point/# Heading", "no maze"),
        ("a\0b", "binary"),
        (". .....", "no maze"),
        ("9 9/" + BOX, "size line"),
        ("11111/1001/11111/11111", "line 2"),
        ("NaN,1,1,1/0,0,0,1/1,0,0,0/1,1,1,1", "line 1: 'NaN'"),
        ("#####  the top/#S.T#/#####", "line 1 has text after the row"),
        ("X,X,X,X/X,Start,,X/X,,,X/X,X,X,X", "line 2: 'Start' is not a tile"),
        ("PK\x03\x04", "CSV"),
        ("{\\rtf1 S.T}", "plain text"),
        ('<?xml version="1.0"?>\n<svg>', "SVG"),
        ("D3B93/96C6A/AD1F2/C56D6", "disagree"),
        ("row,col,E,W,N,S/1,1,1,0,0,0/2,2,0,1,0,0", "each of its 2x2 cells"),
        ("|S|.|/|#|.|/|E|.|", "--wall"),
        ("S | # | E/. | # | .", "--wall"),
        ("> S.#/> #.T", "'>' is in the same column"),
        ("S#E;/.#.;/.#.;", "';' is in the same column"),
        ("┌───────┐/│S..#..E│/│...#...│/└───────┘", "both look like walls"),
        ("█▀▀▀█▀█/█ █ ▀ █/█ ▀▀▀ █/▀▀▀▀▀▀▀", "both look like walls"),
        ("+---+---+---+/| S  ███  E |/+   +   +   +/|           |/+---+---+---+", "and █"),
        ("+---+---+/| S | X |/+---+---+/|   | E |/+---+---+", "as in a table"),
        ("+--+--+/|S ##E|/+  +  +/|     |/+--+--+", "both thin walls and #"),
        ("[[1,1,1],[1,null,1],[1,1,1]]", "row 2"),
        ("[[1,1,1],[1,0],[1,1,1]]", "row 2"),
        ("[[1,1,1],[1,0,1],[1,", "is not closed"),
        ("[" * 100_000, "nested"),
        ("S" + "." * 5000 + "T", "4,096"),
        ("S/" + "./" * 5000 + "T", "4,096"),
        ("#" * 100_000, "4,096"),
        ("type octile/height 99999999/width 9/map/...", "4,096"),
        ("type octile/height 3/width 3/map/...", "3 rows"),
        ("+--+--+/|  |  |/+  +--+/|     |", "is incomplete"),
        (BOX + "/And another one/" + BOX, "two mazes"),
        ("+++/format = 5/+++/S.T", "format 5"),
        ("+++/title = /+++/S.T", "line 2"),
        ("+++/title = 3/+++/S.T", "title"),
        ("+++/order = 'LL'/+++/S.T", "order"),
        ("+++/algorithm = 'x'/+++/S.T", "algorithm"),
        ("+++/speed = nan/+++/S.T", "speed"),
        ("+++/title = 'x'/S.T", "closing"),
        ("+++/+++/S.T/.?.", "line 4, column 2"),
        ("+++/+++/S.T/..", "line 4"),
        ("+++/a = [x/+++/S.T", "TOML"),
    ],
    ids=lambda value: value[:20].encode("unicode_escape").decode(),
)
def test_errors_name_the_file_and_the_cause(text, cause):
    with pytest.raises(MazeError, match=f"^test: .*{cause}"):
        parse_and_format(text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("S.#.T/..#../~~~~~", "line 3 is not a row"),
        ("S.#.T/..#../..~..", "~ is floor"),
        ("S.#.T/..#../...", "short rows"),
        ("  S #/  E  ", "an indent"),
        ("+--+--+/|S  ~ |/+--+  +/|E    |/+--+--+", "~ is floor"),
        ("=====/S.#.T/..#../=====", "lines 1, 4 are not rows"),
        ("S.#//..#/..T", "a blank line is not a row"),
        ("S,#,left/.,#,/.,T,right", "column of text"),
        ("#######/#S.***#/#....T#/#######", "* is floor"),
    ],
)
def test_ignored_and_inferred_content_is_reported(text, named):
    assert named in parse_level_text(text.replace("/", "\n")).assumed


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "cp1252", "cp850", "utf-8-sig"])
def test_windows_text_files_are_parsed(encoding):
    text = "Übung für Anfänger\r\n" + BOX.replace("/", "\r\n")
    assert (
        parse_level(text.encode(encoding), "test").maze
        == parse_level_text(BOX.replace("/", "\n")).maze
    )


def test_two_unknown_markers_are_offered_in_both_orders():
    preview = ImportPreview("odd", b"#####\n#$..#\n#..!#\n#####", ImportOptions())
    assert preview.ambiguities
    assert preview.level.maze.endpoints == ((1, 1), (2, 3))
    preview.swap_endpoints()
    assert preview.level.maze.endpoints == ((2, 3), (1, 1))


def test_terrain_under_an_assumed_goal_counts():
    assert mazegame.solve([[1, 1, 9]]).cost == 10


def test_comments_in_the_header_survive_a_save():
    text = '+++\n# answer: 2\ntitle = "#1"  # mine\nhint = """\n# no comment"""\n+++\nS.T'
    again = parse_level_text(maze_format.serialise_maze(parse_level_text(text)).decode())
    assert again.comments == ("# answer: 2", "# mine")
    assert (again.title, again.hint) == ("#1", "# no comment")


def test_headerless_text_grid_gets_a_header_only_when_needed(tmp_path):
    bare = replace(parse_level_text("S.\n#T"), algorithm="dfs")
    mazegame.save(bare, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "S.\n#T\n"
    mazegame.save(replace(bare, title="Mine"), tmp_path / "a.txt")
    assert mazegame.load(tmp_path / "a.txt").title == "Mine"


def test_cost_table_treats_x_as_wall_and_preserves_costs():
    costs = "S,1,5,1\n1,X,{},1\n1,1,3,G\n"
    level = parse_level(costs.format(8).encode(), "costs")
    assert level.tiles.tolist() == [[1, 1, 5, 1], [1, 0, 8, 1], [1, 1, 3, 1]]
    with pytest.raises(MazeError, match="costs 12"):
        parse_level(costs.format(12).encode(), "dear")


def test_endpoint_lines_below_a_matrix_are_not_parsed_as_rows():
    text = b"1 1 1 1 1\n1 0 0 0 1\n1 0 1 0 1\n1 1 1 1 1\nstart 2 1\ngoal 2 3\n"
    assert (parse_level(text, "ends").tiles.shape, parse_level(text, "ends").maze.endpoints) == (
        (4, 5),
        ((2, 1), (2, 3)),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"start": [2, 0], "goal": [0, 0], "grid": [[0,0,1],[1,0,1],[0,0,1]]}', "T.#/#.#/S.#"),
        ("maze = [[0,0,1],[1,0,1],[0,0,1]]/start = (0, 2)/end = (2, 2)", "##S/.#./##T"),
        (
            '{"maze": [[0,0,0],[1,1,0]], "start": {"x": 2, "y": 1}, "end": {"x": 0, "y": 0}}',
            "T../##S",
        ),
        ("Start: (3, 1)/Goal: (1, 1)/#####/#...#/#####", "#####/#T.S#/#####"),
        ("class M { int[][] m = {{0,0,1}, \\\\ top/{1,0,0}}; }".replace("\\\\", "#"), "S.#/#.T"),
        ("import numpy as np/m = np.array([[0, 0, 1], [1, 0, 0]], dtype=int)", "S.#/#.T"),
        ("moves = [(0, 1), (1, 0), (0, -1)]/maze = ['S.#', '#.E']", "S.#/#.T"),
        ("s e/███", "S.T/###"),
        (".../.../GSX", ".../.../TS#"),
        ("#    /  #  /E  S /     ", "#..../..#../T..S./....."),
    ],
)
def test_declared_endpoints_and_lists_in_source_code_are_parsed(text, expected):
    assert parse_and_format(text) == expected


def test_each_maze_in_a_file_is_selectable_with_its_endpoints():
    text = (
        '[{"grid": ["...", "##."], "start": [0, 0], "goal": [1, 2]},'
        ' {"grid": [".#", ".."], "start": [1, 1], "goal": [0, 0]}]'
    )
    assert [parse_and_format(text, pick=number) for number in (1, 2)] == ["S../##T", "T#/.S"]
    assert parse_and_format(f"{BOX}//S.#/#.T", pick=2) == "S.#/#.T"
    with pytest.raises(MazeError, match="cannot pick maze 3"):
        parse_and_format(text, pick=3)


def test_one_error_lists_every_required_option():
    with pytest.raises(
        AmbiguousError, match=r"--pick N, --wall . or --wall ., --start .* and --goal"
    ):
        parse_and_format("0101/1?00/0110/1001//0101/1100/0110/1001")


@pytest.mark.parametrize(("prefix", "suffix"), [("> ", ""), (" * ", ""), ("; ", ""), ("|", "|")])
def test_quoted_maze_is_ambiguous_until_cropped(prefix, suffix):
    text = "/".join(prefix + row + suffix for row in BOX.split("/"))
    with pytest.raises(AmbiguousError, match="--crop"):
        parse_and_format(text)
    assert parse_and_format(text, crop=Box(0, len(prefix), 5, len(prefix) + 5)) == BOX


def test_traversable_indent_is_ambiguous_until_cropped():
    text = "  S  #/  ####/  E  #"
    with pytest.raises(AmbiguousError, match="--crop"):
        parse_and_format(text)
    assert parse_and_format(text, crop=Box(0, 1, 3, 6)) == ".S..#/.####/.T..#"
    assert parse_and_format(text, crop=Box(0, 2, 3, 6)) == "S..#/####/T..#"


@pytest.mark.parametrize("wall", ["1", "30", "#"])
def test_high_cost_is_never_parsed_as_floor(wall):
    with pytest.raises(MazeError, match="costs must be from 1 to 9"):
        parse_and_format("S 30 1/1 12 T", wall=wall)


def test_columns_without_vertical_walls_are_preserved():
    text = " ___ ___ ___ ___/|___ ___|    ___|/|___ ___ ___ ___|"
    assert parse_and_format(text).split("/")[2] == "#####.###"


def test_end_of_a_horizontal_wall_marks_a_cell_boundary():
    assert (
        parse_and_format("+-------+/| S     |/+----   |/| E     |/+-------+")
        == "#####/#S..#/###.#/#T..#/#####"
    )


def test_margin_does_not_outscore_a_corrupt_maze():
    assert importing.classify_import(*importing.generate_marked_image(Random(950_021))) != "wrong"


def test_picking_a_maze_past_the_section_limit_names_the_limit():
    data = ("S.#\n#.T\n\n" * 500 + "S..\n##T\n").encode()
    assert parse_level(data, "many.txt", ImportOptions(pick=2)).tiles.sum() == 4
    with pytest.raises(MazeError, match="501 sections, and the limit is 500"):
        parse_level(data, "many.txt", ImportOptions(pick=501))
    last = parse_level(data, "many.txt", ImportOptions(lines=(1501, 1502)))
    assert last.tiles.tolist() == [[1, 1, 1], [0, 0, 1]]
