"""Admissibility and consistency checks for a graph's heuristic, with counterexamples."""

from math import inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazegame.core.graph import Graph, format_decimal
from mazegame.registry import LazyModule

if TYPE_CHECKING:
    import networkx
else:
    networkx = LazyModule("networkx")


TOLERANCE = 1e-7  # smaller than the difference between any two distinct costs


class HeuristicReport(NamedTuple):
    is_admissible: bool
    is_consistent: bool
    message: str
    counterexample: tuple[str, ...] = ()  # a node, or the two ends of an edge


def compute_costs_to_goal(graph: Graph) -> dict[str, float]:
    """Return the cost of a cheapest path to a goal, for each node that has one."""

    reverse = networkx.DiGraph()
    reverse.add_nodes_from(graph.nodes)
    reverse.add_weighted_edges_from(
        (target, source, float(cost))
        for source, neighbours in graph.costs.items()
        for target, cost in neighbours.items()
    )
    costs = networkx.multi_source_dijkstra_path_length(reverse, graph.goals)
    return {name: float(cost) for name, cost in costs.items()}


def _find_inconsistent_arc(graph: Graph, weight: float) -> tuple[str, str, float] | None:
    """Return the first arc, by source, along which the weighted h falls by more than its cost."""
    arcs, h = graph.arcs, graph.heuristic_array * weight
    indices = np.flatnonzero(h[arcs.sources] - h[arcs.targets] > arcs.costs + TOLERANCE)
    if not len(indices):
        return None
    index = indices[arcs.sources[indices].argmin()]
    source, target = graph.nodes[arcs.sources[index] - 1], graph.nodes[arcs.targets[index] - 1]
    return source, target, float(arcs.costs[index])


def check_heuristic(graph: Graph, weight: float = 1) -> HeuristicReport:
    """Check whether the heuristic of `graph`, times `weight`, is admissible and consistent."""
    h = dict(zip(graph.nodes, (graph.heuristic_array[1:] * weight).tolist(), strict=True))
    if not any(h.values()):
        return HeuristicReport(True, True, "h is 0 everywhere, which is admissible and consistent.")
    violation = _find_inconsistent_arc(graph, weight)
    if violation or any(h[goal] for goal in graph.goals):  # otherwise h is admissible
        true_costs = compute_costs_to_goal(graph)
        for name in graph.nodes:
            if h[name] > true_costs.get(name, inf) + TOLERANCE:
                reason = f"h is {format_decimal(h[name])} at {name}, "
                reason += f"but a goal costs only {format_decimal(true_costs[name])}"
                message = (
                    f"The heuristic is neither admissible nor consistent: {reason} from there."
                )
                return HeuristicReport(False, False, message, (name,))
    if violation:
        name, neighbour, cost = violation
        reason = f"from {name} to {neighbour}, h falls by {format_decimal(h[name] - h[neighbour])}"
        reason += f" over a cost of {format_decimal(cost)}"
        message = f"The heuristic is admissible, but not consistent: {reason}."
        return HeuristicReport(True, False, message, (name, neighbour))
    return HeuristicReport(True, True, "The heuristic is admissible and consistent.")
