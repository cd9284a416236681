"""The divergence of two groups after their documents are dealt out anew, 64 deals at a time."""

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexbits._kernels import inline, kernel, prefetch
from lexbits.information._stable import Floats

Counts = NDArray[np.int64]
Entries = NDArray[np.uint32]
Deals = NDArray[np.uint64]

DEALS: Final = 64
RADIUS, KL, JEFFREYS = range(3)

_AHEAD: Final = 32
_RARE: Final = 32  # Words with fewer occurrences are tabulated, and each cell is scored once.
_CELLS: Final = _RARE * (_RARE + 1) // 2
# Sums are kept as whole multiples of this, so that the order of the words cannot change them.
_UNIT: Final = 2.0**-52


class Dealt:
    """Deals of documents to two sides, and their divergences as the words come in."""

    def __init__(
        self,
        deals: Deals,
        sizes: Counts,
        kind: int,
        prior: float | None,
        smoothing: float,
        vocabulary: int,
    ) -> None:
        """A document's bit in ``deals`` is set if it goes to the first side.

        ``prior`` is the first side's weight, or None for its share of the words.
        """
        self._deals, self._kind, self._smoothing = deals, kind, float(smoothing)
        first, total = _first_sizes(deals, sizes), int(sizes.sum())
        weights = first / total if prior is None else np.full(DEALS, prior)
        extra = self._smoothing * vocabulary
        self._sides = np.array([first + extra, total - first + extra, weights])
        self._table = np.zeros((_CELLS, DEALS), np.uint32)
        self._sums = np.zeros((2, DEALS), np.int64)

    def add(self, first: Entries, second: Entries, second_from: int) -> None:
        """Take in some words: each group's rows of word, document and count, sorted by word.

        Documents are numbered within their group; the second's start at ``second_from``.
        """
        _add(
            first,
            second,
            second_from,
            self._deals,
            self._kind,
            self._smoothing,
            self._sides,
            self._table,
            self._sums,
        )

    def divergences(self) -> Floats:
        """The divergence of each deal, in bits."""
        _add_table(self._table, self._kind, self._smoothing, self._sides, self._sums)
        return np.where(
            self._sums[1] > 0, np.inf, np.maximum(self._sums[0], 0) * _UNIT / math.log(2)
        )


@kernel
def deal(order: Counts, sizes: Counts, words: int, seed: np.uint64) -> Deals:
    """Shuffle the documents, and give the first side as near to so many words as a cut allows.

    Dealing a fixed number of documents instead would take long ones for short ones.
    """
    # Only the smaller side is drawn. A document's size travels with it, to spare a cache miss.
    cards, total, state = np.empty((len(order), 2), np.int64), 0, seed
    for at in range(len(order)):
        cards[at, 0], cards[at, 1] = order[at], sizes[order[at]]
        total += sizes[order[at]]
    wanted = min(words, total - words)
    deals = np.zeros(len(sizes), np.uint64)
    others = np.empty(_AHEAD, np.int64)
    for bit in range(DEALS):
        taken = 0
        for at in range(len(order) - 1):
            if at % _AHEAD == 0:
                for later in range(at, min(at + _AHEAD, len(order))):
                    state += np.uint64(0x9E3779B97F4A7C15)
                    share = (_mixed(state) >> np.uint64(11)) * 2.0**-53
                    others[later - at] = later + int(share * (len(order) - later))
                    prefetch(cards, np.uint64(2 * others[later - at]))
            other = others[at % _AHEAD]
            document, size = cards[other, 0], cards[other, 1]
            cards[other, 0], cards[other, 1] = cards[at, 0], cards[at, 1]
            cards[at, 0], cards[at, 1] = document, size
            if at and 2 * (wanted - taken) < size:
                break
            taken += size
            deals[document] |= np.uint64(1) << np.uint64(bit)
    return deals if wanted == words else ~deals


@inline
def _mixed(state: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@inline
def _spread(sums: Counts, bits: np.uint64, count: int) -> None:
    for bit in range(DEALS):
        sums[bit] += count & -np.int64(bits >> np.uint64(bit) & np.uint64(1))


@kernel
def _first_sizes(deals: Deals, sizes: Counts) -> Counts:
    sums = np.zeros(DEALS, np.int64)
    for document in range(len(deals)):
        _spread(sums, deals[document], sizes[document])
    return sums


@inline
def _score(
    a: int, b: int, times: int, bit: int, kind: int, smoothing: float, sides: Floats, sums: Counts
) -> None:
    p, q, prior = (a + smoothing) / sides[0, bit], (b + smoothing) / sides[1, bit], sides[2, bit]
    if kind == RADIUS:
        mixture = prior * p + (1 - prior) * q
        part = prior * p * math.log(p / mixture) if p else 0.0
        part += (1 - prior) * q * math.log(q / mixture) if q else 0.0
    elif kind == KL:
        part = p * math.log(p / q) if p else 0.0
    else:
        part = (p - q) * math.log(p / q)
    if part == math.inf:
        sums[1, bit] += 1
    else:
        sums[0, bit] += np.int64(np.rint(times * part / _UNIT))


@kernel
def _add(
    first: Entries,
    second: Entries,
    second_from: int,
    deals: Deals,
    kind: int,
    smoothing: float,
    sides: Floats,
    table: Entries,
    sums: Counts,
) -> None:
    inside = np.zeros(DEALS, np.int64)
    i = j = 0
    while i < len(first) or j < len(second):
        mine = j == len(second) or (i < len(first) and first[i, 0] <= second[j, 0])
        word, pooled = first[i, 0] if mine else second[j, 0], 0
        while i < len(first) and first[i, 0] == word:
            _spread(inside, deals[first[i, 1]], int(first[i, 2]))
            pooled += first[i, 2]
            i += 1
        while j < len(second) and second[j, 0] == word:
            _spread(inside, deals[second_from + second[j, 1]], int(second[j, 2]))
            pooled += second[j, 2]
            j += 1
        if pooled < _RARE:
            row = pooled * (pooled + 1) // 2
            for bit in range(DEALS):
                table[np.uint64(row + inside[bit]), bit] += 1
        else:
            for bit in range(DEALS):
                _score(inside[bit], pooled - inside[bit], 1, bit, kind, smoothing, sides, sums)
        for bit in range(DEALS):
            inside[bit] = 0


@kernel
def _add_table(table: Entries, kind: int, smoothing: float, sides: Floats, sums: Counts) -> None:
    for pooled in range(1, _RARE):
        for inside in range(pooled + 1):
            for bit in range(DEALS):
                times = int(table[pooled * (pooled + 1) // 2 + inside, bit])
                if times:
                    _score(inside, pooled - inside, times, bit, kind, smoothing, sides, sums)
