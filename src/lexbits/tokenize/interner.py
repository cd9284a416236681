"""Numbers for strings: a hash table over UTF-8 bytes."""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._kernels import eight_bytes, inline, kernel, prefetch

Bytes = NDArray[np.uint8]
Ids = NDArray[np.uint32]

PADDING = bytes(8)
"""Ends every buffer, so that eight bytes can be read at once anywhere in it."""

_MIX = np.uint64(0x9E3779B97F4A7C15)
_STRINGS_AT_ONCE = 1 << 18  # Each is copied a few times on its way to or from Polars.
_GROUP = 64
_ALL = np.uint64(0xFFFFFFFFFFFFFFFF)


def padded(text: bytes) -> Bytes:
    """Text as an array that kernels may read."""
    return np.frombuffer(text + PADDING, np.uint8)


def terminated(strings: pl.Series) -> bytes:
    """Strings that hold no NUL as one buffer, each followed by NUL."""
    return strings.str.join("\0").cast(pl.Binary).item() + b"\0" if len(strings) else b""


def bounds_between(ends: NDArray[np.intp]) -> Ids:
    """The bounds of strings that lie end to end, given where their terminators are."""
    bounds = np.zeros((len(ends), 2), np.uint32)
    bounds[1:, 0] = ends[:-1] + 1
    bounds[:, 1] = ends
    return bounds


class Interner:
    """Gives each distinct non-empty string the next free number."""

    def __init__(self, capacity: int = 1 << 10) -> None:
        self._count = 0
        self._pool = np.empty(capacity * 16, np.uint8)
        self._offsets = np.zeros(capacity + 1, np.int64)
        self._keys = np.empty(capacity, np.uint64)
        self._slots = np.zeros(capacity * 2, np.uint32)

    def __len__(self) -> int:
        return self._count

    def add(self, data: Bytes, bounds: Ids) -> Ids:
        """The numbers of the strings that the rows of ``bounds`` mark in padded ``data``."""
        ids = np.empty(len(bounds), np.uint32)
        done = 0
        while True:
            done, self._count = _intern(
                data, bounds, ids, done,
                self._pool, self._offsets, self._keys, self._slots, self._count,
            )  # fmt: skip
            if done == len(bounds):
                return ids
            self._grow()

    def add_terminated(self, text: bytes) -> Ids:
        """The numbers of strings that are each followed by NUL."""
        data = padded(text)
        return self.add(data, bounds_between(np.flatnonzero(data[: len(text)] == 0)))

    def add_strings(self, strings: pl.Series) -> Ids:
        """The numbers of strings that hold no NUL."""
        starts = range(0, max(len(strings), 1), _STRINGS_AT_ONCE)
        parts = (terminated(strings.slice(start, _STRINGS_AT_ONCE)) for start in starts)
        return np.concatenate([self.add_terminated(part) for part in parts])

    def text(self) -> bytes:
        """The strings in the order of their numbers, each followed by NUL."""
        return self._pool[: self._offsets[self._count]].tobytes()

    def strings(self) -> pl.Series:
        """The strings in the order of their numbers."""
        edges = self._offsets[[*range(0, self._count, _STRINGS_AT_ONCE), self._count]]
        parts = [
            pl.Series([self._pool[start : stop - 1].tobytes()]).cast(pl.String).str.split("\0")[0]
            for start, stop in pairwise(edges)
        ]
        return pl.concat(parts, rechunk=True) if parts else pl.Series(dtype=pl.String)

    def _grow(self) -> None:
        if self._count < len(self._keys):
            self._pool = _extended(self._pool, len(self._pool))
            return
        self._offsets = _extended(self._offsets, self._count)
        self._keys = _extended(self._keys, self._count)
        self._slots = np.zeros(len(self._keys) * 2, np.uint32)
        _rehash(self._keys, self._count, self._slots)


def _extended(array: NDArray[Any], more: int) -> NDArray[Any]:
    longer = np.empty(len(array) + more, array.dtype)
    longer[: len(array)] = array
    return longer


@inline
def _word(data: Bytes, at: Any, stop: Any) -> np.uint64:
    """Up to eight bytes as an integer."""
    return eight_bytes(data, at) & _ALL >> np.uint64(8 * max(8 - (stop - at), 0))  # type: ignore[no-any-return]


@inline
def _key(data: Bytes, start: Any, stop: Any) -> np.uint64:
    """A short string is its own key.

    A long one has a hash whose first byte is NUL, which no short key has, and is compared in full.
    """
    start, stop = np.int64(start), np.int64(stop)
    key = _word(data, start, stop)
    if stop - start > 8:
        for at in range(start + 8, stop, 8):
            key = (key ^ key >> np.uint64(29)) * _MIX + _word(data, at, stop)
        key = (key ^ key >> np.uint64(29)) * _MIX << np.uint64(8)
    return key


@inline
def _home(key: np.uint64, slots: Ids) -> np.uint64:
    return (key ^ key >> np.uint64(29)) * _MIX >> np.uint64(32) & np.uint64(len(slots) - 1)


@kernel
def _rehash(keys: NDArray[np.uint64], count: int, slots: Ids) -> None:
    for number in range(count):
        slot = _home(keys[number], slots)
        while slots[slot]:
            slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
        slots[slot] = number + 1


@kernel
def _intern(
    data: Bytes,
    bounds: Ids,
    ids: Ids,
    first: int,
    pool: Bytes,
    offsets: NDArray[np.int64],
    keys: NDArray[np.uint64],
    slots: Ids,
    count: int,
) -> tuple[int, int]:
    """Fill ``ids`` from row ``first`` until done or out of room; return the row and the count."""
    coming = np.empty(_GROUP, np.uint64)
    for row in range(first, len(bounds)):
        turn = np.uint64(row - first) % np.uint64(_GROUP)
        if turn == 0:
            # The cache misses of a group of strings then overlap, instead of queueing.
            ahead = min(_GROUP, len(bounds) - row)
            for later in range(ahead):
                coming[later] = _key(data, bounds[row + later, 0], bounds[row + later, 1])
                prefetch(slots, _home(coming[later], slots))
            for later in range(ahead):
                prefetch(keys, np.uint64(slots[_home(coming[later], slots)]))
        start, stop = np.int64(bounds[np.uint64(row), 0]), np.int64(bounds[np.uint64(row), 1])
        length, key = stop - start, coming[turn]
        slot = _home(key, slots)
        while slots[slot]:
            number = np.uint32(slots[slot] - 1)
            if keys[number] == key:
                if length <= 8:
                    break
                known = offsets[number]
                same = offsets[number + 1] - known == length + 1
                at = 0
                while same and at < length:
                    same = _word(data, start + at, stop) == _word(pool, known + at, known + length)
                    at += 8
                if same:
                    break
            slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
        if not slots[slot]:
            end = offsets[count]
            if count == len(keys) or end + length + 9 > len(pool):
                return row, count
            for at in range(length):
                pool[end + at] = data[start + at]
            pool[end + length] = 0
            offsets[count + 1] = end + length + 1
            keys[count] = key
            count += 1
            slots[slot] = count
        ids[row] = slots[slot] - 1
    return len(bounds), count
