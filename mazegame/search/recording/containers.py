"""Frontier containers that are optimised for speed or that record a `FrontierLog`.

Entries are numbered in push order. A queue pops in that same order, so the list of visits serves as
its log. A stack's pop order follows from the push and pop counts: see `stack_history.py`.
"""

from array import array
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from mazegame.search.algorithm import Container
from mazegame.search.containers import Queue, Stack

INDEX_BITS = 28
INDEX_COUNT: int = 2**INDEX_BITS
INDEX_MASK = INDEX_COUNT - 1
KEY_SHIFT = 100

if TYPE_CHECKING:
    NodeArray = array[int]
else:
    NodeArray = array  # not subscriptable before Python 3.12

push_to_array = NodeArray.append  # `super()` would double the cost of a push


class FrontierLog(NamedTuple):
    nodes: Any  # by entry
    keys: Any  # by entry: the key in a priority queue
    popped: Any  # a priority queue's entry numbers, in pop order


class RecordingStack(NodeArray):
    """A stack that logs its pushes. The pop count follows from those and its size.

    It is an array, because freeing a list of millions of integers would delay a frame.
    """

    __slots__ = ("new_nodes",)

    def __new__(cls) -> Self:
        return cast(Self, super().__new__(cls, "I"))

    def __init__(self) -> None:
        self.new_nodes: list[int] = []  # pushed since the recorder last cleared this list

    def append(self, node: int) -> None:
        self.new_nodes.append(node)
        push_to_array(self, node)


class NameOrderedQueue(list[int]):
    """A heap that breaks ties by node ID, and so needs no sequence number."""

    __slots__ = ()

    def push(self, node: int, key: int, estimate: int = 0) -> None:
        heappush(self, key * INDEX_COUNT + node)

    def pop(self) -> int:  # type: ignore[override]
        return heappop(self) % INDEX_COUNT


class PackedPriorityQueue(list[int]):
    """A heap of packed integers, which compare faster than tuples.

    From the most significant bits, each holds the key, h, the sequence number and the node.
    """

    __slots__ = "estimate_digit", "sequence", "tile_digits"

    def __init__(self, ties: str) -> None:
        self.estimate_digit = 1 << 2 * INDEX_BITS if ties == "estimate" else 0
        # also in the h field
        self.tile_digits = 1 + (1 << 2 * INDEX_BITS if ties == "name" else 0)
        step = 1 << INDEX_BITS
        self.sequence = count(INDEX_MASK * step, -step) if ties == "newest" else count(0, step)

    def push(self, node: int, key: int, estimate: int = 0) -> None:
        ties = estimate * self.estimate_digit + (next(self.sequence) + node * self.tile_digits)
        heappush(self, (key << KEY_SHIFT) + ties)

    def pop(self) -> int:  # type: ignore[override]
        return heappop(self) & INDEX_MASK


class RecordingPriorityQueue(PackedPriorityQueue):
    __slots__ = "backwards", "keys", "nodes", "popped", "pops"

    def __init__(self, frontier_log: FrontierLog, ties: str) -> None:
        super().__init__(ties)
        self.nodes = frontier_log.nodes
        self.keys = frontier_log.keys
        self.popped = frontier_log.popped
        self.pops = 0
        self.backwards = INDEX_MASK if ties == "newest" else 0  # XOR mask: sequence to entry number

    def push(self, node: int, key: int, estimate: int = 0) -> None:
        entry = self.pops + len(self)
        self.nodes[entry] = node
        self.keys[entry] = key
        PackedPriorityQueue.push(self, node, key, estimate)

    def pop(self) -> int:  # type: ignore[override]
        packed = heappop(self)
        self.popped[self.pops] = (packed >> INDEX_BITS & INDEX_MASK) ^ self.backwards
        self.pops += 1
        return packed & INDEX_MASK

    def restore_entries(self, entries: list[int], estimates: list[int]) -> None:
        """Push the logged `entries` again with their original sequence numbers."""
        for entry, estimate in zip(entries, estimates, strict=True):
            self.reset_sequence(entry)
            PackedPriorityQueue.push(self, self.nodes[entry], self.keys[entry], estimate)

    def reset_sequence(self, entry: int) -> None:
        step = 1 << INDEX_BITS
        self.sequence = count((entry ^ self.backwards) * step, -step if self.backwards else step)


class StateOrderedQueue(RecordingPriorityQueue):
    """Breaks ties between the nodes of a search tree by their states' names, and then by age."""

    __slots__ = ("states",)

    def __init__(self, frontier_log: FrontierLog, states: memoryview) -> None:
        super().__init__(frontier_log, "estimate")
        self.states = states

    def push(self, node: int, key: int, estimate: int = 0) -> None:
        super().push(node, key, self.states[node])


FrontierContainer = Queue | Stack | RecordingStack | NameOrderedQueue | PackedPriorityQueue


def create_fast_container(kind: Container, ties: str) -> FrontierContainer:
    if kind is Container.PRIORITY_QUEUE:
        return NameOrderedQueue() if ties == "name" else PackedPriorityQueue(ties)
    return Stack() if kind is Container.STACK else Queue()


def create_recording_container(
    kind: Container, ties: str, frontier_log: FrontierLog
) -> FrontierContainer:
    if kind is Container.PRIORITY_QUEUE:
        return RecordingPriorityQueue(frontier_log, ties)
    return RecordingStack() if kind is Container.STACK else Queue()
