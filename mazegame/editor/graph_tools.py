"""Mouse tools for editing a graph."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from math import dist
from typing import TYPE_CHECKING

from mazegame.core.graph import Edge, Graph
from mazegame.core.tile_map import Tile
from mazegame.editor.history import History
from mazegame.registry import LazyModule
from mazegame.rendering.graph_layout import GraphLayout, get_graph_layout

if TYPE_CHECKING:
    from mazegame.editor import graph_operations
else:
    graph_operations = LazyModule("mazegame.editor.graph_operations")

OpenPropertiesCallback = Callable[[str | Edge], object]
"""A callback that opens the properties dialog for a node name or an edge."""


class GraphTool(Enum):
    NODE = auto()
    EDGE = auto()
    ERASE_ELEMENT = auto()


TOOL_HINTS = {
    GraphTool.NODE: "Click to add a node. Drag one to move it, or click it to edit it.",
    GraphTool.EDGE: "Drag from one node to another. Click an edge to set its cost and direction.",
    GraphTool.ERASE_ELEMENT: "Click a node or an edge to delete it.",
}


def _set_graph(history: History, graph: Graph) -> None:
    history.set_level(replace(history.level, board=graph))


class _NodeDrag:
    """A drag that moves a node. Without movement, it opens the node's dialog."""

    def __init__(
        self,
        history: History,
        layout: GraphLayout,
        name: str,
        start_tile: Tile,
        open_properties: OpenPropertiesCallback | None,
    ) -> None:
        self._history = history
        self._layout = layout
        self._name = name
        self._start_tile = start_tile
        self._open_properties = open_properties
        self._has_moved = False

    def move(self, tile: Tile) -> None:
        self._has_moved |= dist(tile, self._start_tile) > self._layout.radius / 2
        if self._has_moved:
            pinned = self._layout.pinned_graph
            _set_graph(
                self._history,
                graph_operations.move_node(pinned, self._name, self._layout.clamp_position(tile)),
            )

    def finish(self) -> None:
        self._history.commit()
        if self._open_properties and not self._has_moved:
            self._open_properties(self._name)


class GraphTools:
    def __init__(self) -> None:
        self.tool = GraphTool.NODE
        self.edge_preview: tuple[Tile, Tile] | None = None  # endpoints of the edge being dragged

    @property
    def hint(self) -> str:
        return TOOL_HINTS[self.tool]

    def select_tool(self, tool: GraphTool) -> None:
        self.tool = tool

    def handle_press(
        self, history: History, tile: Tile, erasing: bool, open_properties: OpenPropertiesCallback
    ) -> "GraphDrag | None":
        """Apply the current tool at `tile`, and return the drag that it starts, if any."""
        assert history.level.graph
        layout = get_graph_layout(history.level.graph)
        graph = layout.graph
        node = layout.to_index(tile)
        name = graph.nodes[node - 1] if node else ""
        edge = (
            None
            if node or (edge_index := layout.find_edge_at(tile)) is None
            else graph.edges[edge_index]
        )
        if erasing or self.tool is GraphTool.ERASE_ELEMENT:
            if node:
                history.update_level(board=graph_operations.remove_node(layout.pinned_graph, name))
            elif edge:
                history.update_level(board=graph_operations.remove_edge(layout.pinned_graph, edge))
        elif edge:
            open_properties(edge)
        elif node and self.tool is GraphTool.EDGE:
            return _EdgeDrag(self, history, layout, node, open_properties)
        elif node:
            return _NodeDrag(history, layout, name, tile, open_properties)
        else:
            graph, name = graph_operations.add_node(
                layout.pinned_graph, layout.clamp_position(tile)
            )
            _set_graph(history, graph)
            return _NodeDrag(history, get_graph_layout(graph), name, tile, None)
        return None


class _EdgeDrag:
    """A drag that adds an edge. If it ends on empty space, it also adds the target node."""

    def __init__(
        self,
        tools: GraphTools,
        history: History,
        layout: GraphLayout,
        node: int,
        open_properties: OpenPropertiesCallback,
    ) -> None:
        self._tools = tools
        self._history = history
        self._layout = layout
        self._node = node
        self._open_properties = open_properties
        self._last_tile = layout.to_tile(node)

    def move(self, tile: Tile) -> None:
        self._last_tile = tile
        self._tools.edge_preview = self._layout.to_tile(self._node), tile

    def finish(self) -> None:
        self._tools.edge_preview = None
        layout = self._layout
        graph = layout.pinned_graph
        source = graph.nodes[self._node - 1]
        target_id = layout.to_index(self._last_tile)
        if target_id == self._node:
            self._open_properties(source)
            return
        if target_id:
            target = graph.nodes[target_id - 1]
        else:
            graph, target = graph_operations.add_node(graph, layout.clamp_position(self._last_tile))
        existing_edges = (edge for edge in graph.edges if (source, target) in edge.arcs)
        edge = next(
            existing_edges, Edge(source, target, 1, is_directed=source in graph.costs[target])
        )
        self._history.update_level(board=graph_operations.add_edge(graph, edge, replaced_edge=edge))
        self._open_properties(edge)


GraphDrag = _NodeDrag | _EdgeDrag
