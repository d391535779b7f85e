"""Array-backed frontier containers for compiled searches, which cannot use Python lists."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from mazegame.search.algorithm import Container
from mazegame.search.jit.counters import (
    BACK,
    CAPACITY,
    COUNTER_COUNT,
    DEFERRED,
    DEFERRED_KEY,
    FRONT,
    LAST_POPPED_KEY,
    POPS,
    PUSHES,
    SIZE,
)
from mazegame.search.jit.graph import CompiledProblem, register_methods
from mazegame.search.recording.containers import INDEX_BITS, INDEX_MASK, FrontierLog
from mazegame.search.recording.log import SearchLog
from mazegame.search.tiles.heuristics import apply_weight, compute_distance
from mazegame.util import jit
from mazegame.util.int_arrays import allocate_array
from mazegame.util.jit import assume_non_negative

RING_SIZE = 1 << 13  # entries; the ring buffer must fit in the CPU cache
MAX_BUCKET_COUNT = 1 << 15
MAX_BUCKETS_PER_ENTRY = 30  # above this, counting sort is slower than the heap
MAX_DEGREE = 8


class ArrayQueue(NamedTuple):
    counts: Any
    tiles: Any

    def append(self, node: int) -> None:
        self.tiles[assume_non_negative(self.counts[PUSHES])] = node
        self.counts[PUSHES] += 1

    def popleft(self) -> Any:
        self.counts[POPS] += 1
        return assume_non_negative(self.tiles[assume_non_negative(self.counts[POPS] - 1)])


class ArrayStack(NamedTuple):
    counts: Any
    pushed: Any  # the node of each entry
    nodes: Any  # from the bottom of the stack

    def append(self, node: int) -> None:
        entry = self.counts[PUSHES]
        self.nodes[entry - self.counts[POPS]] = node
        self.pushed[entry] = node
        self.counts[PUSHES] = entry + 1

    def pop(self) -> Any:
        self.counts[POPS] = pops = self.counts[POPS] + 1
        return self.nodes[self.counts[PUSHES] - pops]


class ArrayPriorityQueue(NamedTuple):
    """An entry is two words: the key, then the estimate and its own number packed together.

    Three structures minimise comparisons on a grid:

    - Those that belong at or near either end go into a sorted ring.
    - A* gives many the same key, a little above the lowest. They stay unsorted in `later`, and
      are sorted all at once when that key becomes the lowest.
    - The rest go into a heap, where slot n has the children 2n and 2n + 1.
    """

    counts: Any
    frontier_log: FrontierLog
    ring: Any
    wrap: int  # one less than the ring's length, which is a power of two
    heap: Any
    later: Any  # the second words alone, oldest first
    tally: Any  # bucket counts for sorting `later`
    defers: bool  # whether `later` is used
    estimate_shift: int  # low bits of h to drop, so that it fits or is ignored
    backwards: int
    log_mask: int  # index mask: -1, or 0 to write every record to slot 0 without a branch

    def push(self, node: int, key: int, estimate: int = 0) -> None:
        counts = self.counts
        entry = assume_non_negative(counts[PUSHES])
        self.frontier_log.nodes[entry] = node
        self.frontier_log.keys[entry & self.log_mask] = key
        counts[PUSHES] = entry + 1
        tie = estimate >> self.estimate_shift << INDEX_BITS | entry ^ self.backwards
        deferred = assume_non_negative(counts[DEFERRED])
        if (
            self.defers
            and key > counts[LAST_POPPED_KEY]
            and (deferred == 0 or key == counts[DEFERRED_KEY])
        ):
            self.later[deferred] = tie
            counts[DEFERRED] = deferred + 1
            counts[DEFERRED_KEY] = key
        else:
            insert_entry(self, key, tie)

    def pop(self) -> Any:
        counts = self.counts
        ring = self.ring
        heap = self.heap
        if counts[DEFERRED] and not has_key_below(self, counts[DEFERRED_KEY]):
            flush_deferred(self)
        first = counts[FRONT] & assume_non_negative(self.wrap)
        if counts[SIZE] == 0 or (
            counts[FRONT] < counts[BACK] and is_before(ring, first, heap[1, 0], heap[1, 1])
        ):
            counts[LAST_POPPED_KEY] = ring[first, 0]
            packed = ring[first, 1]
            counts[FRONT] += 1
        else:
            counts[LAST_POPPED_KEY] = heap[1, 0]
            packed = heap[1, 1]
            remove_heap_root(heap, counts)
        entry = self.frontier_log.popped[assume_non_negative(counts[POPS]) & self.log_mask] = (
            packed & INDEX_MASK ^ self.backwards
        )
        counts[POPS] += 1
        return assume_non_negative(self.frontier_log.nodes[assume_non_negative(entry)])


def write_entry(entries: Any, index: int, key: int, tie: int) -> None:
    entries[index, 0] = key
    entries[index, 1] = tie


def insert_entry(queue: Any, key: int, tie: int) -> None:
    counts = queue.counts
    ring = queue.ring
    heap = queue.heap
    front = counts[FRONT]
    back = counts[BACK]
    wrap = assume_non_negative(queue.wrap)
    has_capacity = back - front <= wrap
    first = front & wrap
    if front == back or (has_capacity and is_before(ring, back - 1 & wrap, key, tie)):
        write_entry(ring, back & wrap, key, tie)
        counts[BACK] = back + 1
    elif has_capacity and not is_before(ring, first, key, tie):
        write_entry(ring, front - 1 & wrap, key, tie)
        counts[FRONT] = front - 1
    elif has_capacity and not is_before(ring, front + 1 & wrap, key, tie):  # second in order
        write_entry(ring, front - 1 & wrap, ring[first, 0], ring[first, 1])
        write_entry(ring, first, key, tie)
        counts[FRONT] = front - 1
    else:
        counts[SIZE] = slot = counts[SIZE] + 1
        while slot > 1 and not is_before(heap, slot >> 1, key, tie):
            write_entry(heap, slot, heap[slot >> 1, 0], heap[slot >> 1, 1])
            slot >>= 1
        write_entry(heap, slot, key, tie)


def remove_heap_root(heap: Any, counts: Any) -> None:
    size = counts[SIZE]
    key = heap[size, 0]
    tie = heap[size, 1]
    slot = 1
    counts[SIZE] = size - 1
    while 2 * slot < size:
        child = 2 * slot
        child += is_before(heap, child + 1, heap[child, 0], heap[child, 1])  # no branch
        if not is_before(heap, child, key, tie):
            break
        write_entry(heap, slot, heap[child, 0], heap[child, 1])
        slot = child
    write_entry(heap, slot, key, tie)


def has_key_below(queue: Any, key: int) -> Any:
    counts = queue.counts
    first = counts[FRONT] & assume_non_negative(queue.wrap)
    is_in_the_ring = counts[FRONT] < counts[BACK] and queue.ring[first, 0] < key
    return is_in_the_ring or (counts[SIZE] > 0 and queue.heap[1, 0] < key)


def flush_deferred(queue: Any) -> None:
    """Move the deferred entries of `queue` into order, by a stable counting sort on h."""
    counts = queue.counts
    later = queue.later
    tally = queue.tally
    deferred = assume_non_negative(counts[DEFERRED])
    counts[DEFERRED] = 0
    min_h = max_h = later[0] >> INDEX_BITS
    for index in range(deferred):
        min_h = min(min_h, later[index] >> INDEX_BITS)
        max_h = max(max_h, later[index] >> INDEX_BITS)
    span = max_h - min_h + 1
    if counts[FRONT] < counts[BACK] or span >= min(
        MAX_BUCKET_COUNT, MAX_BUCKETS_PER_ENTRY * deferred
    ):
        for index in range(deferred):
            insert_entry(queue, counts[DEFERRED_KEY], later[index])
        return
    for bucket in range(span + 1):
        tally[bucket] = 0
    for index in range(deferred):
        tally[(later[index] >> INDEX_BITS) - min_h + 1] += 1
    for bucket in range(span):
        tally[bucket + 1] += tally[bucket]
    for index in range(deferred):
        bucket = (later[index] >> INDEX_BITS) - min_h
        write_entry(queue.ring, tally[bucket], counts[DEFERRED_KEY], later[index])
        tally[bucket] += 1
    counts[FRONT] = 0
    counts[BACK] = deferred


def is_before(entries: Any, index: int, key: int, tie: int) -> Any:
    # Branch-free, because the result would defeat branch prediction.
    return (entries[index, 0] < key) | ((entries[index, 0] == key) & (entries[index, 1] < tie))


def create_compiled_container(
    log: SearchLog, graph: CompiledProblem
) -> ArrayQueue | ArrayStack | ArrayPriorityQueue:
    capacity = len(log.frontier_log.nodes)
    counts = np.zeros(COUNTER_COUNT, np.int64)
    counts[PUSHES] = log.resume_push_count
    counts[POPS] = log.pop_counts[log.step_count]
    if log.algorithm.container in (Container.QUEUE, Container.NONE):
        counts[CAPACITY] = capacity
        return ArrayQueue(counts, log.frontier_log.nodes)
    counts[CAPACITY] = capacity - MAX_DEGREE
    if log.algorithm.container is Container.STACK:
        nodes = allocate_array(capacity)
        nodes[: len(log.resume_entries)] = log.frontier_log.nodes[log.resume_entries]
        return ArrayStack(counts, log.frontier_log.nodes, nodes)
    ties = log.space.rules.ties
    side = max(graph.width, log.space.size // graph.width)
    estimate_bits = int(
        apply_weight(compute_distance(side, side, graph.measure), graph.measure)
    ).bit_length()
    has_few_keys = graph.is_uniform and graph.unit == 1
    defers = has_few_keys and log.algorithm.key == "f" and ties == "estimate"
    ring = 1 << capacity.bit_length() if defers else RING_SIZE  # it must hold all that are deferred
    queue = ArrayPriorityQueue(
        counts,
        log.frontier_log,
        ring=np.empty((ring, 2), np.int64),
        wrap=ring - 1,
        heap=np.empty((capacity, 2), np.int64),
        later=np.empty(capacity if defers else 0, np.int64),
        tally=np.empty(MAX_BUCKET_COUNT + 1, np.int32),
        defers=defers,
        estimate_shift=max(0, estimate_bits + INDEX_BITS - 63) if ties == "estimate" else 63,
        backwards=INDEX_MASK if ties == "newest" else 0,
        log_mask=-1 if log.records_frontier else 0,
    )
    if log.step_count:
        _restore_heap(queue, log)
    return queue


def _restore_heap(queue: ArrayPriorityQueue, log: SearchLog) -> None:
    """Restore the frontier of `log` into `queue`. A sorted array is a valid heap."""
    entries = log.resume_entries.astype(np.int64)
    estimates = log.compute_heuristics(log.frontier_log.nodes[entries])
    keys = log.frontier_log.keys[entries]
    ties = estimates >> queue.estimate_shift << INDEX_BITS | entries ^ queue.backwards
    queue.heap[1 : len(entries) + 1] = np.column_stack([keys, ties])[np.lexsort((ties, keys))]
    queue.counts[SIZE] = len(entries)


def has_entries(self: Any) -> Any:
    return self.counts[POPS] < self.counts[PUSHES]


for helper in (
    write_entry,
    is_before,
    insert_entry,
    remove_heap_root,
    has_key_below,
    flush_deferred,
):
    register_jitable(**jit.JITABLE_OPTIONS)(helper)
register_methods(ArrayQueue, (ArrayQueue.append, ArrayQueue.popleft, has_entries))
register_methods(ArrayStack, (ArrayStack.append, ArrayStack.pop, has_entries))
register_methods(ArrayPriorityQueue, (ArrayPriorityQueue.push, ArrayPriorityQueue.pop, has_entries))
