"""Read the layers, tile properties and objects of a Tiled map, in XML or JSON.

pytiled-parser is given one tile layer at a time. Its map parser would open every tileset and
template that the map names, and fail if one is missing. Compressed data is unpacked here, because
the library cannot stop at the declared size.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import zstandard
from numpy.typing import NDArray
from pytiled_parser.parsers.json.layer import parse as parse_json_layer
from pytiled_parser.parsers.tmx.layer import parse as parse_xml_layer

from mazegame.core.tile_map import MAX_SIDE, MazeError, check_map_size
from mazegame.plugins.importers.libraries import convert_library_errors, parse_xml

TILE_ID_MASK = 0x0FFFFFFF  # the top four bits flip and rotate the tile
BYTES_PER_TILE = 4

TileIds = NDArray[np.uint32]
Block = tuple[int, int, TileIds]  # the top, the left and the tiles of a chunk or a whole layer
Layer = tuple[str, list[Block]]  # the name and the blocks
Record = dict[str, Any]


@dataclass
class TiledDocument:
    attributes: Record
    layers: list[tuple[str, TileIds]] = field(default_factory=list)
    tile_properties: dict[int, Record] = field(default_factory=dict)  # by global tile ID
    objects: list[Record] = field(default_factory=list)
    origin: tuple[int, int] = (0, 0)  # the row and column of an infinite map's first tile


def _decompress_block(text: str, compression: str, block: Record) -> Block:
    """Unpack the base64 `text` of the chunk or layer whose attributes are `block`."""
    height, width = int(block["height"]), int(block["width"])
    limit = BYTES_PER_TILE * height * width
    data = base64.b64decode(text)
    if compression == "zstd":
        data = zstandard.ZstdDecompressor().stream_reader(data).read(limit + 1)
    else:
        data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, limit + 1)
    if len(data) != limit:
        raise MazeError(
            f"a layer's data does not have {width}x{height} tiles: "
            f"expected {limit:,} bytes, got {'more' if len(data) > limit else len(data)}"
        )
    tile_ids = np.frombuffer(data, "<u4").reshape(height, width)
    return int(block.get("y", 0)), int(block.get("x", 0)), tile_ids


def _check_block_sizes(blocks: list[Record]) -> None:
    for block in blocks:
        check_map_size(int(block["height"]), int(block["width"]))
    if sum(int(block["height"]) * int(block["width"]) for block in blocks) > MAX_SIDE**2:
        raise MazeError(f"the layers exceed the limit of {MAX_SIDE**2:,} tiles in total")


def _read_xml_blocks(layer: Element) -> list[Block]:
    for properties in layer.findall("properties"):
        layer.remove(properties)
    for data in layer.findall("data"):
        blocks = data.findall("chunk") or [data]
        if compression := data.get("compression"):
            return [
                _decompress_block(block.text or "", compression, layer.attrib | block.attrib)
                for block in blocks
            ]
        for block in () if data.get("encoding") else blocks:  # early versions: an element per tile
            block.text = ",".join(tile.get("gid", "0") for tile in block.iter("tile"))
    return _list_blocks(parse_xml_layer(layer, "utf-8", Path()))


def _read_xml(text: str) -> tuple[TiledDocument, list[Layer]]:
    root = parse_xml(text)
    document = TiledDocument(dict(root.attrib))
    _check_block_sizes([each.attrib for each in root.findall(".//chunk") or root.iter("layer")])
    layers = [(layer.get("name", ""), _read_xml_blocks(layer)) for layer in root.iter("layer")]
    for tileset in root.iter("tileset"):
        for tile in tileset.findall("tile"):
            tile_id = int(tileset.attrib["firstgid"]) + int(tile.attrib["id"])
            document.tile_properties[tile_id] = tile.attrib | _get_xml_properties(tile)
    document.objects = [dict(each.attrib) for each in root.iter("object")]
    return document, layers


def _get_xml_properties(tile: Element) -> Record:
    return {each.attrib["name"]: each.get("value") for each in tile.findall("properties/property")}


def _iter_json_layers(group: Record) -> Iterator[Record]:
    for layer in group.get("layers", []):
        yield layer
        yield from _iter_json_layers(layer)


def _read_json_blocks(record: Record) -> list[Block]:
    if compression := record.get("compression"):
        blocks = record.get("chunks", [record])
        return [_decompress_block(block["data"], compression, block) for block in blocks]
    if record.get("encoding") == "csv":
        del record["encoding"]
    layer: Any = {"name": "", "opacity": 1, "visible": True} | record
    layer.update(compression="", properties=None)
    return _list_blocks(parse_json_layer(layer, "utf-8", Path()))


def _read_json(text: str) -> tuple[TiledDocument, list[Layer]]:
    root = json.loads(text)
    document = TiledDocument(root)
    records = [each for each in _iter_json_layers(root) if each["type"] == "tilelayer"]
    _check_block_sizes([block for each in records for block in each.get("chunks", [each])])
    layers = [(record.get("name", ""), _read_json_blocks(record)) for record in records]
    for tileset in root.get("tilesets", []):
        for tile in tiles if isinstance(tiles := tileset.get("tiles"), list) else ():
            properties = {each["name"]: each["value"] for each in tile.get("properties", [])}
            document.tile_properties[tileset["firstgid"] + tile["id"]] = tile | properties
    document.objects = [
        each for layer in _iter_json_layers(root) for each in layer.get("objects", [])
    ]
    return document, layers


def _list_blocks(layer: Any) -> list[Block]:
    """Return the blocks of `layer`, which is a `TileLayer` of pytiled-parser."""
    if layer.chunks:
        return [
            (int(chunk.coordinates.y), int(chunk.coordinates.x), np.array(chunk.data, np.uint32))
            for chunk in layer.chunks
        ]
    if not (layer.data and layer.size):
        return []
    if list(map(len, layer.data)) != [layer.size.width] * int(layer.size.height):
        size = f"{layer.size.width}x{layer.size.height}"
        raise MazeError(
            f"the layer {layer.name!r} does not have {size} tiles: "
            f"got {sum(map(len, layer.data)):,}"
        )
    return [(0, 0, np.array(layer.data, np.uint32))]


def read_document(text: str) -> TiledDocument:
    with convert_library_errors():
        document, layers = (_read_xml if text.lstrip().startswith("<") else _read_json)(text)
    boxes = [(y, x, y + len(ids), x + ids.shape[1]) for _, each in layers for y, x, ids in each]
    if not boxes:
        raise MazeError("the map has no tile layer")
    top, left = document.origin = min(box[0] for box in boxes), min(box[1] for box in boxes)
    height, width = max(box[2] for box in boxes) - top, max(box[3] for box in boxes) - left
    _check_block_sizes([{"height": height, "width": width}] * len(layers))
    for name, blocks in layers:
        tile_ids = np.zeros((height, width), np.uint32)
        for y, x, ids in blocks:
            tile_ids[y - top :, x - left :][: len(ids), : ids.shape[1]] = ids & TILE_ID_MASK
        document.layers.append((name, tile_ids))
    return document
