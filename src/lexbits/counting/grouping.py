"""Sorting rows of numbers into buckets, and finding the equal ones.

A bucket is small enough for its hash table to stay in the cache, which is most of the speed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexbits._kernels import inline, kernel

Rows = NDArray[np.uint32]
Offsets = NDArray[np.int64]

_MIX = np.uint64(0x9E3779B97F4A7C15)


def sum_by(groups: NDArray[Any], values: NDArray[Any], size: int) -> NDArray[np.int64]:
    """The sum of the values in each group."""
    sums = np.zeros(size, np.int64)
    add_at(sums, groups, values)
    return sums


def add_at(sums: NDArray[np.int64], places: NDArray[Any], values: NDArray[Any]) -> None:
    """`numpy.add.at`, without its GIL and its slow path for mixed types."""
    _add_at(sums, places.astype(np.uint32), values.astype(np.int64))


@kernel
def _add_at(sums: NDArray[np.int64], places: Rows, values: NDArray[np.int64]) -> None:
    for row in range(len(places)):
        sums[places[row]] += values[row]


@inline
def _hash(rows: Rows, row: np.uint64, width: int, salt: int) -> np.uint64:
    mixed = np.uint64(salt)
    for column in range(width):
        mixed = (mixed + rows[row, np.uint64(column)]) * _MIX
        mixed ^= mixed >> np.uint64(32)
    return mixed * _MIX


@kernel
def scatter(rows: Rows, width: int, bits: int, salt: int) -> tuple[Rows, Offsets]:
    """The rows in ``2**bits`` buckets by their first columns, in order within each."""
    buckets = np.empty(len(rows), np.uint16)
    offsets = np.zeros((1 << bits) + 1, np.int64)
    for row in range(len(rows)):
        bucket = _hash(rows, np.uint64(row), width, salt) >> np.uint64(48) >> np.uint64(16 - bits)
        buckets[row] = bucket
        offsets[bucket + np.uint64(1)] += 1
    cursors = np.empty(1 << bits, np.uint64)
    for each in range(1 << bits):
        cursors[each] = offsets[each]
        offsets[each + 1] += offsets[each]
    out = np.empty(rows.shape, np.uint32)
    for row in range(len(rows)):
        place = cursors[buckets[row]]
        cursors[buckets[row]] = place + np.uint64(1)
        for column in range(rows.shape[1]):
            out[place, column] = rows[row, column]
    return out, offsets


@kernel
def group(rows: Rows, width: int, offsets: Offsets) -> tuple[Rows, Rows]:
    """Number the distinct starts of rows, which must not cross buckets, as they first occur.

    Returns each row's number and each number's first row.
    """
    largest = 1
    for bucket in range(len(offsets) - 1):
        largest = max(largest, offsets[bucket + 1] - offsets[bucket])
    slots = np.empty(4 * largest + 4, np.uint32)
    numbers = np.empty(len(rows), np.uint32)
    firsts = np.empty(len(rows), np.uint32)
    count = 0
    for bucket in range(len(offsets) - 1):
        bits = 1
        while 1 << bits < 2 * (offsets[bucket + 1] - offsets[bucket]):
            bits += 1
        for empty in range(1 << bits):
            slots[empty] = 0
        for signed in range(offsets[bucket], offsets[bucket + 1]):
            row = np.uint64(signed)
            slot = _hash(rows, row, width, 7) >> np.uint64(64 - bits)
            while True:
                if not slots[slot]:
                    slots[slot] = signed + 1
                    numbers[row], firsts[count] = count, row
                    count += 1
                    break
                known = np.uint32(slots[slot] - 1)
                differs = np.uint32(0)
                for column in range(width):
                    differs |= rows[known, column] ^ rows[row, column]
                if not differs:
                    numbers[row] = numbers[known]
                    break
                slot = slot + np.uint64(1) & np.uint64((1 << bits) - 1)
    return numbers, firsts[:count]
