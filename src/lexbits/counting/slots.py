"""The places where a term can occur: n-grams, and pairs within a window."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, SENTENCE
from lexbits._kernels import inline, kernel
from lexbits.corpus.lexicon import Lexicon
from lexbits.corpus.shard import Block
from lexbits.counting.grouping import Rows
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored
from lexbits.tokenize.kinds import TERMINATOR

Tokens = NDArray[np.uint32]
Codes = NDArray[np.int32]
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Found:
    """The slots of a span."""

    rows: Rows
    """A row a slot: its words before stemming, then its document within the shard."""
    tallies: Counts
    """Two counts for each of the shard's types; what they count is up to the kind of slot."""
    tallied: NDArray[np.uint32] | None = None
    """If the tallies are for only some of the shard's types, which."""


class Slots(Protocol):
    """A way to find slots. It is sent to workers."""

    @property
    def size(self) -> int:
        """The words in a slot."""

    @property
    def most_a_token(self) -> int:
        """The most slots that one token can start."""

    def find(self, block: Block, start: int, stop: int) -> Found:
        """The slots that belong to a range of tokens, in the order of their documents."""


@dataclass(frozen=True)
class Places:
    """The code of each type at each place of a slot. Only a ``pos`` pattern makes them differ."""

    codes: tuple[Stored, ...]
    other: int

    @classmethod
    def of(cls, lexicon: Lexicon, runner: Runner) -> "Places":
        """The places of a lexicon's pattern, or one that serves for all."""
        places = range(len(lexicon.tags) or 1)
        shared = (runner.share(lexicon.at_place(lexicon.forms, place)) for place in places)
        return cls(tuple(shared), lexicon.other)

    def local(self, block: Block, size: int) -> Codes:
        """A row a place, a column for each of the shard's types."""
        rows = [codes.load().take(block.types) for codes in self.codes]
        return np.stack(rows if len(rows) == size else rows * size)


@dataclass(frozen=True)
class NGrams:
    """Runs of adjacent words. The tallies count the first and the last word of each slot.

    If ``padded``, slots also hang over each end of a run, filled with `Lexicon.other`. Every
    shorter phrase then starts exactly one slot and ends exactly one.
    """

    places: Places
    size: int
    padded: bool = False

    @property
    def most_a_token(self) -> int:
        return self.size if self.padded else 1

    def find(self, block: Block, start: int, stop: int) -> Found:
        codes = self.places.local(block, self.size)
        document = int(block.document_at(start))
        rows, tallies = _ngrams(block.tokens, block.starts, document, codes, start, stop)
        if self.padded:
            rows = np.vstack(
                [rows, _overhanging(block.tokens, codes, start, stop, self.places.other)]
            )
        return Found(rows, tallies)


@dataclass(frozen=True)
class WindowPairs:
    """Each word with each of the next few. The tallies count first and second words."""

    places: Places
    window: int
    size: int = 2

    @property
    def most_a_token(self) -> int:
        return self.window

    def find(self, block: Block, start: int, stop: int) -> Found:
        codes = self.places.local(block, 2)
        document = int(block.document_at(start))
        return Found(*_pairs(block.tokens, block.starts, document, codes, start, stop, self.window))


@inline
def _type(tokens: Tokens, at: int) -> np.uint32:
    return np.uint32(tokens[np.uint64(at)] >> GAP_BITS)


@inline
def _opens(tokens: Tokens, at: int) -> bool:
    return tokens[np.uint64(at)] & GAP_MASK >= SENTENCE  # type: ignore[no-any-return]


@inline
def _fill_ngrams(
    tokens: Tokens,
    starts: Counts,
    document: int,
    codes: Codes,
    start: int,
    stop: int,
    size: int,
    rows: Rows,
    tallies: Counts,
) -> np.uint64:
    """Every token writes the row that would end at it, and only a whole one is kept.

    That wastes stores, but has no branch to mispredict at each comma.
    """
    count = np.uint64(0)
    while document + 1 < len(starts) and starts[document] < stop:
        run, first = 0, max(starts[document], start)
        for at in range(first, min(starts[document + 1], stop + size - 1)):
            run = (run * (not _opens(tokens, at)) + 1) * (codes[size - 1, _type(tokens, at)] >= 0)
            if at - first >= size - 1:
                for place in range(size):
                    rows[count, place] = codes[place, _type(tokens, at - (size - 1) + place)]
                rows[count, size] = document
                whole = run >= size
                tallies[_type(tokens, at - (size - 1)), 0] += whole
                tallies[_type(tokens, at), 1] += whole
                count += np.uint64(whole)
        document += 1
    return count


@kernel
def _ngrams(
    tokens: Tokens, starts: Counts, document: int, codes: Codes, start: int, stop: int
) -> tuple[Rows, Counts]:
    size = len(codes)
    rows = np.empty((stop - start + 1, size + 1), np.uint32)
    tallies = np.zeros((codes.shape[1], 2), np.int64)
    # A constant size lets the compiler unroll the commonest cases.
    if size == 1:
        count = _fill_ngrams(tokens, starts, document, codes, start, stop, 1, rows, tallies)
    elif size == 2:
        count = _fill_ngrams(tokens, starts, document, codes, start, stop, 2, rows, tallies)
    else:
        count = _fill_ngrams(tokens, starts, document, codes, start, stop, size, rows, tallies)
    return rows[:count], tallies.T


@kernel
def _overhanging(tokens: Tokens, codes: Codes, start: int, stop: int, padding: int) -> Rows:
    """The slots that hang over an end of a run of words. Their document does not matter."""
    size = len(codes)
    rows = np.empty(((stop - start) * size, size + 1), np.uint32)
    count = 0
    for at in range(start, stop):
        run = 0
        while run < size and at + run < len(tokens) and codes[0, _type(tokens, at + run)] >= 0:
            if run and _opens(tokens, at + run):
                break
            run += 1
        if not run:
            continue
        first = at == 0 or _opens(tokens, at) or codes[0, _type(tokens, at - 1)] < 0
        for shift in range(1 if run == size else 0, size if first else 1):
            for place in range(size):
                inside = 0 <= place - shift < run
                code = codes[place, _type(tokens, at + place - shift)] if inside else padding
                rows[count, place] = code
            rows[count, size] = 0
            count += 1
    return rows[:count]


@kernel
def _pairs(
    tokens: Tokens, starts: Counts, document: int, codes: Codes, start: int, stop: int, window: int
) -> tuple[Rows, Counts]:
    rows = np.empty(((stop - start) * window, 3), np.uint32)
    tallies = np.zeros((2, codes.shape[1]), np.int64)
    count = 0
    for at in range(start, stop):
        first = _type(tokens, at)
        if codes[0, first] < 0:
            continue
        while starts[document + 1] <= at:
            document += 1
        left = window
        for later in range(at + 1, len(tokens)):
            second = _type(tokens, later)
            if not left or _opens(tokens, later) or codes[1, second] == TERMINATOR:
                break
            if codes[1, second] >= 0:
                rows[count, 0] = codes[0, first]
                rows[count, 1] = codes[1, second]
                rows[count, 2] = document
                tallies[0, first] += 1
                tallies[1, second] += 1
                count += 1
                left -= 1
    return rows[:count], tallies
