"""The int32 arrays that store large search traces."""

import struct
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.int32]


def create_zero_array(length: int) -> IntArray:
    # Zeroed pages are allocated lazily, so a search starts immediately on a map of any size.
    return np.zeros(length, np.int32)


def allocate_array(length: int) -> IntArray:
    """Return an uninitialised array of `length` items. Write each item before reading it."""
    return np.empty(length, np.int32)


def pack_integers(values: Iterable[int], length: int) -> IntArray:
    """Return the `length` items of `values` as a read-only array, faster than numpy converts."""
    return np.frombuffer(struct.pack(f"{length}i", *values), np.int32)
