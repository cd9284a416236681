"""Which group do a document's words support?

Under group g a word has the probability ½·P_g + ½·P. Beside ½·P, which is the same for all groups,
it therefore saves log₂(1 + P_g/P) bits, and nothing in a group that lacks it.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexbits._kernels import inline, kernel
from lexbits.analysis.documents.held_out import HeldOut
from lexbits.analysis.documents.vectors import Floats, Vectors
from lexbits.counting.slots import Counts
from lexbits.counting.word_tables import WordTable

EVIDENCE: Final = 5
_MULTIPLIED: Final = 4  # For more occurrences than this, one logarithm is the quicker.
_TIE: Final = 1e-12  # Bits a word that only rounding makes.


@dataclass(frozen=True)
class Verdicts:
    """For each document. The group and the words are -1 where there is none."""

    best: NDArray[np.int32]
    margin: Floats
    evidence: NDArray[np.int32]


def verdicts(vectors: Vectors, held: HeldOut, table: WordTable, explained: range) -> Verdicts:
    """Score some documents under each group of a table. Only some get their evidence."""
    best, margin, evidence = _verdicts(
        (vectors.offsets, vectors.places, vectors.counts, vectors.words),
        (held.words.offsets, held.words.groups, held.words.counts),
        (held.occurrences.offsets, held.occurrences.groups, held.occurrences.counts),
        *table.load(vectors.words),
        table.sizes.load().astype(np.float64),
        explained.start - vectors.first,
        explained.stop - vectors.first,
    )
    return Verdicts(best, margin, evidence)


_Shares = tuple[Counts, NDArray[np.int32], Counts]


@inline
def _set_aside(shares: _Shares, at: int, own: Floats, on: bool) -> float:
    """Write one thing's counts at their groups, or wipe them; give their sum."""
    offsets, groups, counts = shares
    total = 0.0
    for share in range(offsets[at], offsets[at + 1]):
        if groups[share] >= 0:
            own[np.uint32(groups[share])] = counts[share] * on
            total += counts[share]
    return total


@inline
def _count_in(cells: Counts, low: int, end: int, group: int) -> int:
    high = end
    while low < high:
        middle = (low + high) >> 1
        if cells[middle, 0] < group:
            low = middle + 1
        else:
            high = middle
    return cells[low, 1] if low < end and cells[low, 0] == group else 0


@kernel
def _verdicts(
    vectors: tuple[Counts, NDArray[np.uint32], Counts, NDArray[np.int32]],
    held_words: _Shares,
    held: _Shares,
    rows: Counts,
    cells: Counts,
    sizes: Floats,
    explain_from: int,
    explain_to: int,
) -> tuple[NDArray[np.int32], Floats, NDArray[np.int32]]:
    offsets, places, counts, words = vectors
    documents, groups = len(offsets) - 1, len(sizes)
    best, margin = np.empty(documents, np.int32), np.empty(documents)
    evidence, weights = np.empty((documents, EVIDENCE), np.int32), np.empty(EVIDENCE)
    own, scale = np.zeros(groups), np.empty(groups)
    # Factors are multiplied until they might overflow: a logarithm costs as much as twenty.
    product, saved = np.empty(groups), np.empty(groups)
    total = 0.0
    for group in range(groups):
        total += sizes[group]
    most_factors = int(1000 / np.log2(total + 2)) - _MULTIPLIED

    for document in range(documents):
        others = total - _set_aside(held_words, document, own, True)
        for group in range(groups):
            left = sizes[group] - own[group]
            scale[group] = others / left if left else 0.0
            product[group], saved[group], own[group] = 1.0, 0.0, 0.0
        scored = factors = 0
        for posting in range(offsets[document], offsets[document + 1]):
            place, count = places[posting], counts[posting]
            elsewhere = rows[place, 2] - _set_aside(held, posting, own, True)
            if elsewhere:
                scored += count
                share, low, high = 1 / elsewhere, rows[place, 0], rows[place, 1]
                if count > _MULTIPLIED:
                    for cell in range(low, high):
                        group = cells[cell, 0]
                        ratio = (cells[cell, 1] - own[group]) * scale[group] * share
                        saved[group] += count * np.log2(1 + ratio)
                else:
                    factors += count
                    for _ in range(count):
                        for signed in range(low, high):
                            at = np.uint64(signed)
                            its = np.uint64(cells[at, 0])
                            product[its] *= 1 + (cells[at, 1] - own[its]) * scale[its] * share
            _set_aside(held, posting, own, False)
            if factors >= most_factors or posting + 1 == offsets[document + 1]:
                factors = 0
                for group in range(groups):
                    saved[group] += np.log2(product[group])
                    product[group] = 1.0

        first = second = -1
        for group in range(groups):
            if not scale[group]:
                continue
            if first < 0 or saved[group] > saved[first] + _TIE * scored:
                first, second = group, first
            elif second < 0 or saved[group] > saved[second] + _TIE * scored:
                second = group
        best[document], margin[document] = -1, np.nan
        for rank in range(EVIDENCE):
            evidence[document, rank], weights[rank] = -1, _TIE
        if not scored or second < 0:
            continue
        best[document], margin[document] = first, max(saved[first] - saved[second], 0.0) / scored
        if not explain_from <= document < explain_to:
            continue

        for posting in range(offsets[document], offsets[document + 1]):
            place = places[posting]
            elsewhere = rows[place, 2] - _set_aside(held, posting, own, True)
            low, high = rows[place, 0], rows[place, 1]
            ahead = elsewhere + (_count_in(cells, low, high, first) - own[first]) * scale[first]
            behind = elsewhere + (_count_in(cells, low, high, second) - own[second]) * scale[second]
            _set_aside(held, posting, own, False)
            weight = counts[posting] * np.log2(ahead / behind) if ahead > behind else 0.0
            rank = EVIDENCE
            while rank and weight > weights[rank - 1] + _TIE:
                rank -= 1
            for later in range(EVIDENCE - 1, rank, -1):
                evidence[document, later] = evidence[document, later - 1]
                weights[later] = weights[later - 1]
            if rank < EVIDENCE:
                evidence[document, rank], weights[rank] = words[place], weight
    return best, margin, evidence
