"""Read Graphviz's DOT language with pydot."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate, product
from threading import Lock
from typing import Any

from pyparsing import ParseBaseException, ParserElement, Regex

from mazegame.core.graph import check_graph_size
from mazegame.core.tile_map import MazeError
from mazegame.formats.decoding import InputFile
from mazegame.formats.edge_list import COST_NAMES
from mazegame.formats.graph_candidate import GraphCandidate
from mazegame.plugins.importers.graphs.attributes import AttributedEdge, build_candidate
from mazegame.plugins.importers.libraries import convert_library_errors

with warnings.catch_warnings(action="ignore"):  # pydot calls deprecated pyparsing names
    from pydot.dot_parser import GraphParser

MAX_NESTING = 6  # pydot's time doubles with each level of braces
QUOTED = r'"(?:[^"\\]|\\.)*+"'
TOKEN = re.compile(rf"{QUOTED}|//[^\n]*|/\*.*?\*/|->|--|[{{}}]", re.DOTALL)
NODE_ID = re.compile(rf"{QUOTED}|<.*>|[^:]*", re.DOTALL)  # excludes the port
PARSER_LOCK = Lock()  # the parser is not thread-safe
COMMENT = Regex(r"(?://|#)[^\n]*|/\*[\s\S]*?\*/").suppress()
COMMENT_OPENINGS = ("//", "#", "/*")

# pydot tries three kinds of comment before every token, which is most of its parsing time.
# One equivalent expression is three times faster, and none is twice as fast again.
_ignored_elements: list[ParserElement] = [COMMENT]
for _element in GraphParser.parser.visit_all():  # type: ignore[no-untyped-call]
    if _element.ignoreExprs:
        _element.ignoreExprs = _ignored_elements

Statement = Mapping[str, Any]  # the `obj_dict` of a pydot object


def _unquote(text: str) -> str:
    if not text.startswith('"'):
        return text
    return re.sub(r'\\(["\\])', r"\1", text[1:-1].replace("\\\n", ""))


def _get_attributes(statement: Statement) -> dict[str, str]:
    return {
        _unquote(key): _unquote(value or "true") for key, value in statement["attributes"].items()
    }


class DotGraphBuilder:
    """Collects nodes and edges, applying the default attributes of each scope in order."""

    def __init__(self, is_directed: bool, cost_keys: set[str]) -> None:
        self.nodes: dict[str, dict[str, Any]] = {}
        self.edges: list[AttributedEdge] = []
        self._cost_keys = cost_keys  # in lower case; other attributes are for layout
        self._default_direction = "forward" if is_directed else "none"

    def add_graph(self, graph: Statement, defaults: dict[str, dict[str, str]]) -> list[str]:
        """Add the statements of `graph`, and return the nodes that they name."""
        statements = [
            statement
            for kind in ("nodes", "edges", "subgraphs")
            for group in graph[kind].values()
            for statement in group
        ]
        names: list[str] = []
        for statement in sorted(statements, key=lambda each: each["sequence"]):
            attributes = _get_attributes(statement)
            if statement["type"] == "edge":
                sources, targets = (
                    self._add_operand(each, defaults) for each in statement["points"]
                )
                check_graph_size(0, (len(self.edges) + len(sources) * len(targets)) // 2)
                for source, target in product(sources, targets):
                    self._add_edge(source, target, defaults["edge"] | attributes)
                names += sources + targets
            elif statement["type"] != "node":
                names += self.add_graph(statement, defaults)
            elif (keyword := statement["name"].lower()) in defaults:
                defaults = defaults | {keyword: defaults[keyword] | attributes}
            else:
                names += self._add_operand(statement["name"], defaults)
                self.nodes[names[-1]] |= attributes
        return list(dict.fromkeys(names))

    def _add_operand(
        self, operand: str | Statement, defaults: dict[str, dict[str, str]]
    ) -> list[str]:
        if not isinstance(operand, str):
            return self.add_graph(operand, defaults)
        name = _unquote(NODE_ID.findall(operand)[0])
        self.nodes.setdefault(name, dict(defaults["node"]))
        return [name]

    def _add_edge(self, source: str, target: str, attributes: dict[str, str]) -> None:
        if attributes.get("style") == "invis":  # it only constrains the layout
            return
        direction = attributes.get("dir", self._default_direction)
        if direction == "back":
            source, target = target, source
        costs = {key: value for key, value in attributes.items() if key.lower() in self._cost_keys}
        self.edges.append(AttributedEdge(source, target, costs, direction in ("forward", "back")))


def _parse_statements(text: str) -> Statement:
    tokens = TOKEN.findall(text)
    check_graph_size(0, (tokens.count("->") + tokens.count("--")) // 2)
    depths = accumulate((token == "{") - (token == "}") for token in tokens)
    if max(depths, default=0) > MAX_NESTING:
        raise MazeError(f"braces are nested too deeply: the limit is {MAX_NESTING} levels")
    with convert_library_errors(), PARSER_LOCK:
        if not any(opening in text for opening in COMMENT_OPENINGS):
            _ignored_elements.clear()
        try:
            # `pydot.graph_from_dot_data` prints its errors, and ignores trailing text.
            graphs = GraphParser.parser.parse_string(text, parse_all=True)
        except ParseBaseException as error:
            cause = f"invalid syntax at column {error.column}, in {error.line.strip()[:40]!r}"
            raise MazeError(f"line {error.lineno}: {cause}") from error
        finally:
            _ignored_elements[:] = [COMMENT]  # other users of pydot share its grammar
    if len(graphs) != 1:
        raise MazeError(f"expected one graph, got {len(graphs)}")
    statement: Statement = graphs[0].obj_dict
    return statement


def parse_dot(file: InputFile) -> GraphCandidate:
    graph = _parse_statements(file.graph_text)
    cost_keys = {*COST_NAMES, "label", *map(str.lower, (file.options.columns or ())[2:])}
    builder = DotGraphBuilder(graph["type"] == "digraph", cost_keys)
    builder.add_graph(graph, {"graph": {}, "node": {}, "edge": {}})
    for attributes in builder.nodes.values():
        attributes.pop("label", None)  # a caption, which often has several lines
        with suppress(KeyError, ValueError):
            x, y = map(float, attributes["pos"].rstrip("!").split(",")[:2])
            attributes.update(x=x, y=0 - y)  # Graphviz's y increases upwards
    return build_candidate(builder.nodes, builder.edges, file.options, defaulted_key="weight")
