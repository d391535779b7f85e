"""Standard formats, checked against files that their libraries write."""

import base64
import gzip
import json
import zlib
from random import Random

import networkx
import numpy as np
import pytest
import zstandard
from PIL import Image

import mazegame
from mazegame import MazeError
from mazegame.formats import AmbiguousError, ImportOptions, parse_level
from tests.plugins.importers.drawing import generate_maze

FLOOR, _ = generate_maze(Random(3))
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def read_text(text, name="file", **options):
    return parse_level(text.encode(), name, ImportOptions(**options))


def read_graph(text, **options):
    return read_text(text, **{"start_name": "a", "goal_names": ("b",)} | options).graph


def list_arcs(graph):
    return {(a, b): cost for a, costs in graph.costs.items() for b, cost in costs.items()}


@pytest.mark.parametrize("is_directed", [False, True])
@pytest.mark.parametrize("generate_lines", [networkx.generate_graphml, networkx.generate_gml])
def test_file_from_networkx_keeps_costs_estimates_and_positions(generate_lines, is_directed):
    rng = Random(1)
    expected = networkx.gnm_random_graph(8, 14, seed=1, directed=is_directed)
    expected = networkx.relabel_nodes(expected, dict(enumerate("abcdefgé")))
    for *_, attributes in expected.edges(data=True):
        attributes["weight"] = rng.randrange(1, 99) / 4
    for _, attributes in expected.nodes(data=True):
        attributes.update(h=rng.randrange(9), x=rng.random(), y=rng.random())
    graph = read_graph("\n".join(generate_lines(expected)))
    assert list_arcs(graph) == networkx.get_edge_attributes(expected.to_directed(), "weight")
    assert graph.heuristic_values == networkx.get_node_attributes(expected, "h")
    assert graph.positions["é"] == (expected.nodes["é"]["x"], expected.nodes["é"]["y"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('digraph { a -> b [label="2.5"] }', {"ab": 2.5}),
        ("/* note */ strict graph G { a -- b [weight=3] }", {"ab": 3, "ba": 3}),
        ('digraph { "a":n -> {b c} }', {"ab": 1, "ac": 1}),
        (
            "digraph { edge [weight=2]; subgraph x { edge [weight=5]; a -> b } b -> c }",
            {"ab": 5, "bc": 2},
        ),
        ("digraph { a -> b [dir=none]; b -> c [style=invis] }", {"ab": 1, "ba": 1}),
        ("digraph { a -> b [weight=4]; a -> b [weight=3] }", {"ab": 3}),
        (
            '<graphml><graph edgedefault="undirected"><edge source="a" target="b"/>'
            '<edge source="b" target="c" directed="true"/></graph></graphml>',
            {"ab": 1, "ba": 1, "bc": 1},
        ),
        ("1 a\n2 b\n#\n1 2 7\n", {"ab": 7, "ba": 7}),
    ],
)
def test_edges_are_read(text, expected):
    assert list_arcs(read_graph(text)) == {tuple(arc): cost for arc, cost in expected.items()}


def test_dot_nodes_give_endpoints_estimates_and_positions():
    text = 'graph { a [start=true, h=4, pos="1,2!"]; b [goal=true, pos="3,4"]; a -- b }'
    graph = read_text(text).graph
    assert (graph.start, graph.goals, graph.heuristic_values) == ("a", ("b",), {"a": 4})
    assert graph.positions == {"a": (1, -2), "b": (3, -4)}


def test_weight_and_label_that_differ_are_ambiguous():
    text = "digraph { a -> b [weight=2, label=9] }"
    with pytest.raises(AmbiguousError, match="weight or label"):
        read_graph(text)
    assert list_arcs(read_graph(text, columns=("source", "target", "label"))) == {("a", "b"): 9}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.dot", "graph {\n a -- b\n}\n}", r"read as dot: line 4: .*--format"),
        ("a.dot", "graph " + "{" * 30 + "}" * 30, "nested too deeply"),
        ("a.dot", "graph {" + "a -- b;" * 50_000 + "}", "at most 2,000 nodes"),
        ("a.graphml", '<!DOCTYPE g [<!ENTITY e "x">]><graphml>&e;</graphml>', "entities"),
        ("a.graphml", "<graphml>\n<graph></graphml>", "read as graphml: .*line 2"),
        ("a.gml", "graph [ node [ id ] ", "read as gml"),
        ("a.gr", "p sp 3 3\na 1 2 5\n", "declares 3 edges, but there are 1"),
        ("a.gr", "p sp 99999 3\n", "at most 2,000 nodes"),
        ("a.gr", "p sp 2 1\na 1 7 5\n", "declares 2 nodes, and none is '7'"),
        ("a.col", "p edge 3 2\ne 1 2\ne 2 3 5\n", "line 2: the cost is missing"),
        ("a.tgf", "1\n2\n#\n1 3\n", "line 4: expected two node IDs"),
        ("a.tmx", '<map><layer width="9999" height="9"/></map>', "4,?096"),
    ],
    ids=range(12),
)
def test_error_names_the_format_and_the_cause(name, text, cause):
    with pytest.raises(MazeError, match=cause):
        read_text(text, name)


def write_tiled_map(suffix, compression, tile_ids):
    height, width = FLOOR.shape
    data = base64.b64encode(COMPRESSORS[compression](tile_ids.astype("<u4").tobytes())).decode()
    if suffix == ".tmx":
        return (
            '<map tilewidth="8" tileheight="8"><tileset firstgid="1" source="missing.tsx"/>'
            f'<layer width="{width}" height="{height}">'
            f'<data encoding="base64" compression="{compression}">{data}</data></layer>'
            '<objectgroup><object name="Start" x="24" y="8"/>'
            '<object type="goal" gid="1" x="8" y="16" width="8" height="8"/></objectgroup></map>'
        )
    layer = {"type": "tilelayer", "width": width, "height": height, "data": data}
    objects = [{"name": "start", "x": 24, "y": 8}, {"class": "goal", "x": 9, "y": 9}]
    layers = [
        layer | {"encoding": "base64", "compression": compression},
        {"type": "objectgroup", "objects": objects},
    ]
    return json.dumps({"tilewidth": 8, "tileheight": 8, "layers": layers})


@pytest.mark.parametrize("compression", COMPRESSORS)
@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_tiled_map_opens_without_its_tileset(suffix, compression):
    tile_ids = np.where(FLOOR, 7, 3)
    tile_ids[0, 0] |= 1 << 31  # flipped horizontally
    level = read_text(write_tiled_map(suffix, compression, tile_ids))
    assert np.array_equal(level.tiles, FLOOR)
    assert (level.start, level.goals) == ((1, 3), ((1, 1),))


def test_tiled_layer_that_decompresses_past_its_size_is_refused():
    with pytest.raises(MazeError, match="does not have"):
        read_text(write_tiled_map(".tmx", "zlib", np.zeros(100_000)))


def test_tiled_map_with_three_kinds_of_tile_asks_for_the_wall():
    tile_ids = np.where(FLOOR, 7, 3)
    tile_ids[0] = 4
    text = write_tiled_map(".tmj", "", tile_ids)
    with pytest.raises(AmbiguousError, match="--wall"):
        read_text(text, start=None, goals=())
    assert np.array_equal(read_text(text, wall="3,4").tiles[1:], FLOOR[1:])


@pytest.mark.parametrize("suffix", [".webp", ".tiff"])
def test_webp_and_tiff_open(suffix, tmp_path):
    pixels = FLOOR.repeat(8, 0).repeat(8, 1) * np.uint8(255)
    Image.fromarray(pixels).save(tmp_path / f"a{suffix}", lossless=True)
    assert np.array_equal(mazegame.load(tmp_path / f"a{suffix}").tiles > 0, FLOOR)


def test_summary_counts_a_self_loop_separately():
    level = read_text("digraph { S -> S; S -> G }")
    assert "2 nodes, 1 one-way edge, 1 self-loop," in level.import_summary


def test_ids_are_the_names_if_a_label_is_too_long():
    assert read_graph(f"a {'x' * 61}\nb y\n#\na b\n").nodes == ("a", "b")


def test_node_with_a_long_id_is_named_by_its_number():
    identifier = "x" * 61
    level = read_text(f"digraph {{ S -> {identifier} }}", goal_names=(identifier,))
    assert level.graph.goals == ("node 2",)
    assert "node 2" in level.assumed


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("digraph { a -> b [label=5]; b -> c }", "label"),
        ('{"directed": true, "edges": [["a", "b", 5], ["b", "c"]]}', "weight"),
    ],
)
def test_edge_without_the_cost_attribute_is_ambiguous(text, key):
    with pytest.raises(AmbiguousError, match=f"the {key} is missing from 1 edge, such as b to c"):
        read_graph(text)
    graph = read_graph(text, columns=("source", "target", key))
    assert list_arcs(graph) == {("a", "b"): 5, ("b", "c"): 1}


def test_dot_weight_defaults_to_one():
    graph = read_graph("digraph { a -> b [weight=5]; b -> c }")
    assert list_arcs(graph) == {("a", "b"): 5, ("b", "c"): 1}


def test_tiled_map_with_floor_outside_its_maze_asks_for_the_endpoints():
    tile_ids = np.pad(np.where(FLOOR, 0, 3), 2)
    height, width = tile_ids.shape
    layer = {"type": "tilelayer", "name": "Walls", "width": width, "height": height}
    layers = [layer | {"data": tile_ids.ravel().tolist()}]
    text = json.dumps({"tilewidth": 8, "tileheight": 8, "layers": layers})
    with pytest.raises(AmbiguousError, match="give --start ROW,COL and --goal ROW,COL"):
        read_text(text)
    assert read_text(text, start=(3, 3), goals=((3, 5),)).start == (3, 3)


def test_dot_comments_are_skipped_between_tokens_and_kept_inside_strings():
    text = (
        "# 1\ngraph /* 2 */ { // a -- x\n a /* 3\n * */ /**/ -- # 4\n b [label= /* 5 */ 2];\n"
        ' b -- "c//d/*e*/" [label=1] /* b -- y */ } // 6'
    )
    graph = read_graph(text, name="a.dot")
    assert set(graph.nodes) == {"a", "b", "c//d/*e*/"}
    assert graph.costs["a"] == {"b": 2}


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
def test_compressed_chunks_of_an_infinite_map_are_joined(suffix):
    tile_ids = np.array(
        [[2, 2, 2, 2, 2, 2], [1, 1, 1, 2, 1, 2], [2, 2, 1, 1, 1, 1], [2] * 6], "<u4"
    )
    chunks = [
        (
            {"x": left - 3, "y": -4, "width": 3, "height": 4},
            base64.b64encode(zlib.compress(tile_ids[:, left : left + 3].tobytes())).decode(),
        )
        for left in (3, 0)
    ]
    if suffix == "tmx":
        template = '<chunk x="{x}" y="{y}" width="{width}" height="{height}">{0}</chunk>'
        text = (
            '<map tilewidth="8" tileheight="8" infinite="1"><layer width="30" height="20">'
            '<data encoding="base64" compression="zlib">'
            + "".join(template.format(data, **box) for box, data in chunks)
            + "</data></layer></map>"
        )
    else:
        layer = {"type": "tilelayer", "encoding": "base64", "compression": "zlib"}
        layer["chunks"] = [box | {"data": data} for box, data in chunks]
        text = json.dumps({"tilewidth": 8, "tileheight": 8, "layers": [layer]})
    level = read_text(text, f"map.{suffix}", wall="2")
    assert np.array_equal(level.tiles, tile_ids == 1)
