"""Moving rows from the tasks that find them to the tasks that merge them.

Each finder leaves one piece, its rows in buckets by a hash of their first words. A merger takes a
run of buckets from every piece, so equal terms meet and no task holds more than its share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexbits.counting.grouping import Offsets, Rows, scatter
from lexbits.runtime.store import Filed, Held

FINDER_SALT = 1
_MERGER_SALT = 2
_ROWS_A_BUCKET = 1 << 12
_ROWS_A_MERGE_IN_MEMORY = 1 << 18


@dataclass(frozen=True)
class Piece:
    """One finder's rows."""

    rows: Held | Filed
    offsets: NDArray[np.uint32]


@dataclass(frozen=True)
class Partition:
    """Where a run of buckets lies in each piece."""

    pieces: tuple[Held | Filed, ...]
    starts: NDArray[np.uint32]
    stops: NDArray[np.uint32]
    columns: int

    def gather(self) -> Rows:
        """The rows, in the order of the pieces."""
        sizes = (self.stops - self.starts).tolist()
        rows, done = np.empty((sum(sizes), self.columns), np.uint32), 0
        for piece, start, size in zip(self.pieces, self.starts.tolist(), sizes, strict=True):
            if size:
                piece.read_rows(start, rows[done : done + size])
                done += size
        return rows


def bits_for(tasks: int) -> int:
    """Enough buckets that several fit in a task, however they turn out."""
    return min(max((2 * tasks).bit_length(), 8), 16)


def rebucket(rows: Rows, width: int) -> tuple[Rows, Offsets]:
    """A merger's rows in small buckets of their own."""
    return scatter(rows, width, min((len(rows) // _ROWS_A_BUCKET).bit_length(), 12), _MERGER_SALT)


def bucket_runs(exchanges: Sequence[Sequence[Piece]], rows_a_task: int) -> list[tuple[int, int]]:
    """Runs of buckets that each hold about a task's rows of all the exchanges together."""
    pieces = [piece for exchange in exchanges for piece in exchange]
    if all(isinstance(piece.rows, Held) for piece in pieces):
        rows_a_task = min(rows_a_task, _ROWS_A_MERGE_IN_MEMORY)
    before = sum((piece.offsets for piece in pieces), np.zeros(1, np.int64))
    runs, start = [], 0
    while start < len(before) - 1:
        stop = max(
            int(np.searchsorted(before, before[start] + rows_a_task, "right")) - 1, start + 1
        )
        runs.append((start, stop))
        start = stop
    return runs


def partitions(
    pieces: Sequence[Piece], runs: Sequence[tuple[int, int]], columns: int
) -> list[Partition]:
    """The partition of each run."""
    stored = tuple(piece.rows for piece in pieces)
    edges = [*(start for start, _ in runs), runs[-1][1]]
    at = np.stack([piece.offsets[edges] for piece in pieces], axis=1)
    return [Partition(stored, at[run], at[run + 1], columns) for run in range(len(runs))]
