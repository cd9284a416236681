"""Where a query occurs in a shard."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, JOINED, SENTENCE
from lexbits._kernels import inline, kernel
from lexbits.corpus.query import END, START, Query, Step
from lexbits.corpus.shard import Block
from lexbits.counting.slots import Tokens

Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Hits:
    """Matches, in order: the first token of each, and the one after its last."""

    starts: Positions
    stops: Positions

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Hits":
        return Hits(self.starts[rows], self.stops[rows])

    def __len__(self) -> int:
        return len(self.starts)


def find_hits(query: Query, block: Block, start: int, stop: int) -> Hits:
    """The matches that start in a range of tokens; of several at one token, the longest."""
    tokens = block.tokens
    reached: dict[int, list[Hits]] = defaultdict(list)
    for step in query.steps:
        fits = np.isin(block.types, step.types.astype(np.uint32), kind=_quickest(step))
        if not fits.any():
            continue
        if step.source == START:
            starts = _select(tokens, fits, start, stop)
            reached[step.target].append(Hits(starts, starts + 1))
        for hits in reached[step.source]:
            hits = hits[hits.stops < len(tokens)]
            after = tokens[hits.stops]
            widest = JOINED if step.joined else SENTENCE - 1
            hits = hits[fits[after >> GAP_BITS] & (after & GAP_MASK <= widest)]
            reached[step.target].append(Hits(hits.starts, hits.stops + 1))
        reached[step.target] = [_merged(reached[step.target])]
    hits = _merged(reached[END])
    return hits[np.diff(hits.starts, append=-1) != 0]


def _quickest(step: Step) -> Literal["sort"] | None:
    """Under this name NumPy compares with each of a few values, which beats its table."""
    return "sort" if len(step.types) < 10 else None


def _merged(parts: list[Hits]) -> Hits:
    if len(parts) == 1:
        return parts[0]
    none = np.empty(0, np.int64)
    starts = np.concatenate([none, *(part.starts for part in parts)])
    stops = np.concatenate([none, *(part.stops for part in parts)])
    hits = Hits(starts, stops)[np.lexsort((stops, starts))]
    return hits[(np.diff(hits.starts, append=-1) != 0) | (np.diff(hits.stops, append=-1) != 0)]


@kernel
def _select(tokens: Tokens, fits: NDArray[np.bool_], start: int, stop: int) -> Positions:
    found = np.empty(64, np.int64)
    count = 0
    while start < stop:
        if count == len(found):
            larger = np.empty(4 * count, np.int64)
            for row in range(count):
                larger[row] = found[row]
            found = larger
        start, count = _select_while_room(tokens, fits, start, stop, found, count)
    return found[:count]


@inline
def _select_while_room(
    tokens: Tokens, fits: NDArray[np.bool_], start: int, stop: int, found: Positions, count: int
) -> tuple[int, int]:
    for at in range(start, stop):
        if fits[np.uint32(tokens[np.uint64(at)] >> GAP_BITS)]:
            if count == len(found):
                return at, count
            found[count] = at
            count += 1
    return stop, count
