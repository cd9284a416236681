"""The keyword test: a saddlepoint p for a term's lean toward a group, by documents.

With x the term's count in a document, n the document's length and p̂ the pooled rate, let
r = x − p̂·n, and let U be the sum of r over the group. If each document fell in the group with
probability π, the group's share of the words, U would have the cumulant function
K(s) = Σ ln(1 − π + π·exp(s·r)). Its tail is normal near the middle, and found at the saddlepoint
beyond.

That model takes the documents as interchangeable. Where one side's are longer, a rare term is
missing from all the short ones by nature, which the model would count as evidence. There `floor`
sets the least that p can be.
"""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexbits._kernels import inline, kernel, prefetch
from lexbits._ranges import float_sums
from lexbits.information._stable import Floats

Counts = NDArray[np.int64]
Ranks = NDArray[np.uint32]

LEVEL: Final = 0.05

_NORMAL_UP_TO: Final = 2.5
_EXACT_LENGTHS: Final = 64
_BINS_A_DOUBLING: Final = 8
_TABULATED: Final = (
    8  # Documents of one length that have the same smaller count are taken together.
)
_AHEAD: Final = 16
_UNEVEN: Final = 1.5  # How many times as long one side's documents are, on average.
_SERIES_BELOW: Final = 0.02
_LOG_UNDERFLOW: Final = -750.0
_ONE_DOCUMENT: Final = 0.75  # A side with this share of its words in one document is that document.


@dataclass(frozen=True)
class Lengths:
    """The documents' lengths in bins, which stand in for the documents that lack a term."""

    documents: Floats
    words: Floats
    squares: float
    values: Floats
    """The distinct lengths, in order."""

    bins: Counts
    """The bin of each of those."""

    @classmethod
    def of(cls, sizes: Counts) -> tuple["Lengths", Ranks]:
        """The bins, and for each document the place of its length among the values."""
        lengths, of_document, documents = np.unique(sizes, return_inverse=True, return_counts=True)
        ranks = np.arange(len(lengths))
        exact = len(lengths) if len(lengths) <= 2 * _EXACT_LENGTHS else _EXACT_LENGTHS
        coarse = exact + np.floor(np.log2(np.maximum(lengths, 1)) * _BINS_A_DOUBLING)
        _, bins = np.unique(np.where(ranks < exact, ranks, coarse), return_inverse=True)
        words = lengths * documents.astype(np.float64)
        sums = float_sums(bins, documents), float_sums(bins, words), (words * lengths).sum()
        return cls(*sums, lengths.astype(np.float64), bins), of_document.astype(np.uint32)


def testable(sizes: Counts, of_document: NDArray[np.int32], groups: int) -> NDArray[np.bool_]:
    """The groups in which a term could reach `LEVEL`, with neither side as one document."""
    words = float_sums(of_document, sizes, groups)
    inside = float_sums(of_document, sizes > 0, groups)
    largest = np.zeros(groups, np.int64)
    np.maximum.at(largest, of_document, sizes)
    best = np.argsort(-largest)[:2]
    largest_rest = np.where(np.arange(groups) == best[0], largest[best[1]], largest[best[0]])
    share = words / words.sum()
    edge = share**inside * (1 - share) ** (inside.sum() - inside)
    spread = (largest < _ONE_DOCUMENT * words) & (
        largest_rest < _ONE_DOCUMENT * (words.sum() - words)
    )
    return np.asarray(spread & (2 * _picks(groups) * edge <= LEVEL))


def p_values(
    lengths: Lengths,
    of_document: Ranks,
    postings: tuple[Counts, NDArray[np.uint32], Counts],
    terms: Counts,
    counts: Floats,
    sizes: Floats,
    groups: int,
) -> Floats:
    """The two-sided p of some terms, each with its count in a group of that size."""
    tails = _tails(
        *postings,
        of_document,
        lengths.documents,
        lengths.words,
        lengths.squares,
        lengths.values,
        lengths.bins,
        terms,
        counts,
        sizes,
    )
    return np.minimum(2 * _picks(groups) * tails, 1)


def uneven(sizes: Floats, documents: Floats) -> NDArray[np.bool_]:
    """The groups whose documents are much longer or shorter than the others."""
    ratio = sizes / documents * (documents.sum() - documents) / (sizes.sum() - sizes)
    return np.asarray((ratio > _UNEVEN) | (ratio < 1 / _UNEVEN))


def floor(
    counts: tuple[Counts, Counts], holders: tuple[Counts, Counts], share: Floats, groups: int
) -> Floats:
    """The larger of two p that owe nothing to the documents without the term.

    One is the binomial tail of its occurrences; the other, the probability that its documents fall
    as they did. ``counts`` and ``holders`` are each for the group and for the rest.
    """
    from scipy.special import betainc

    inside, rest = counts
    occurrences = np.fmin(betainc(inside, rest + 1, share), betainc(rest, inside + 1, 1 - share))
    documents = share ** holders[0] * (1 - share) ** holders[1]
    return np.asarray(2 * _picks(groups) * np.maximum(occurrences, documents)).clip(max=1)


def _picks(groups: int) -> int:
    """Of more than two groups, a term's best was picked."""
    return groups if groups > 2 else 1


@kernel
def _tails(
    offsets: Counts,
    documents: NDArray[np.uint32],
    counts: Counts,
    of_document: Ranks,
    bin_documents: Floats,
    bin_words: Floats,
    squares: float,
    lengths: Floats,
    bin_of: Counts,
    terms: Counts,
    insides: Floats,
    sizes: Floats,
) -> Floats:
    total, bins, longest = 0.0, len(bin_words), 0
    for each in range(bins):
        total += bin_words[each]
    for term in terms:
        longest = max(longest, offsets[term + 1] - offsets[term])
    # Each distinct r, and how many documents have it.
    r, times = np.empty(longest + bins), np.empty(longest + bins)
    absent, table = np.empty((bins, 2)), np.zeros(len(lengths) * _TABULATED, np.uint32)
    cells = np.empty(
        (longest, 2), np.int64
    )  # The distinct lengths and counts of a term's documents.
    tails = np.empty(len(terms))
    for row in range(len(terms)):
        start, stop = offsets[terms[row]], offsets[terms[row] + 1]
        pooled = used = 0
        for at in range(start, stop):
            prefetch(of_document, np.uint64(documents[min(at + _AHEAD, len(documents) - 1)]))
            rank, count = of_document[documents[np.uint64(at)]], counts[np.uint64(at)]
            pooled += count
            cells[np.uint64(used), 0], cells[np.uint64(used), 1] = rank, count
            cell = np.uint64(rank * _TABULATED + (count if count < _TABULATED else 0))
            used += table[cell] == 0
            table[cell] += count < _TABULATED
        rate, share = pooled / total, sizes[row] / total
        u = insides[row] - rate * sizes[row]
        sign = 1.0 if u >= 0 else -1.0
        for each in range(bins):
            absent[each, 0], absent[each, 1] = bin_documents[each], bin_words[each]
        spread, absent_squares = 0.0, squares
        for at in range(used):
            rank, count, alike = cells[at, 0], cells[at, 1], 1.0
            if count < _TABULATED:
                alike, table[rank * _TABULATED + count] = table[rank * _TABULATED + count], 0
            length = lengths[rank]
            absent[bin_of[rank], 0] -= alike
            absent[bin_of[rank], 1] -= alike * length
            absent_squares -= alike * length * length
            r[at], times[at] = sign * (count - rate * length), alike
            spread += alike * r[at] * r[at]
        for each in range(bins):
            if absent[each, 0]:
                r[used] = -sign * rate * absent[each, 1] / absent[each, 0]
                times[used] = absent[each, 0]
                used += 1
        variance = share * (1 - share) * (spread + rate * rate * max(absent_squares, 0.0))
        tails[row] = _tail(r, times, used, share, abs(u), variance, 1e-12 * pooled)
    return tails


@inline
def _tail(
    r: Floats, times: Floats, used: int, share: float, u: float, variance: float, noise: float
) -> float:
    """P(U ≥ u), which is never less than the probability of the edge of U's range."""
    if u <= noise:
        return 0.5
    most, log_edge, log_in, log_out = 0.0, 0.0, math.log(share), math.log1p(-share)
    squares = 0.0
    for at in range(used):
        if r[at] > noise:
            squares += r[at] * r[at] * times[at]
            most += r[at] * times[at]
            log_edge += times[at] * log_in
        elif r[at] < -noise:
            log_edge += times[at] * log_out
    edge = math.exp(log_edge)
    if u >= most - 1000 * noise:
        return edge
    z = u / math.sqrt(variance)
    if z <= _NORMAL_UP_TO:
        return max(0.5 * math.erfc(z / math.sqrt(2)), edge)

    # The start would be the saddlepoint if U were a Poisson count of steps of one usual size.
    step = squares / most
    low, high, s = 0.0, math.inf, math.log1p(u * step / variance) / step
    for _ in range(200):
        value, slope, curve = _cumulants(r, times, used, share, s)
        bound = value - s * u  # Chernoff's: at any s, the tail is no more than its exponential.
        if bound < _LOG_UNDERFLOW or (slope - u) ** 2 <= 1e-14 * curve:
            break
        low, high = (s, high) if slope < u else (low, s)
        s += (u - slope) / curve
        if not low < s < min(high, 1e6 * low if low else math.inf):
            s = 4 * low if high == math.inf else math.sqrt(low * high) if low else high / 4
    w = math.sqrt(-2 * min(bound, -1e-12))
    adjusted = w + math.log(max(s * math.sqrt(curve), 1e-300) / w) / w
    return max(min(0.5 * math.erfc(adjusted / math.sqrt(2)), math.exp(bound)), edge)


@inline
def _cumulants(
    r: Floats, times: Floats, used: int, share: float, s: float
) -> tuple[float, float, float]:
    """K(s), K′(s) and K″(s)."""
    value = slope = curve = 0.0
    second = share * (1 - share)  # The cumulants of one document's falling in the group.
    third, fourth = second * (1 - 2 * share), second * (1 - 6 * second)
    fifth = third * (1 - 12 * second)
    for at in range(used):
        tilt = t = s * r[at]
        if abs(t) < _SERIES_BELOW:  # So it is for most documents that lack the term.
            high = third * (1 / 6) + t * (fourth * (1 / 24) + t * fifth * (1 / 120))
            value += times[at] * t * (share + t * (second * 0.5 + t * high))
            high = third * 0.5 + t * (fourth * (1 / 6) + t * fifth * (1 / 24))
            slope += times[at] * r[at] * (share + t * (second + t * high))
            high = third + t * (fourth * 0.5 + t * fifth * (1 / 6))
            curve += times[at] * r[at] * r[at] * (second + t * high)
            continue
        likely = share if tilt > 0 else 1 - share
        shrink = math.expm1(-abs(tilt))
        whole = 1 + (1 - likely) * shrink
        tilted, untilted = likely / whole, (1 - likely) * (1 + shrink) / whole
        value += times[at] * (max(tilt, 0.0) + math.log1p((1 - likely) * shrink))
        slope += times[at] * r[at] * (tilted if tilt > 0 else untilted)
        curve += times[at] * r[at] * r[at] * tilted * untilted
    return value, slope, curve
