"""Counting single words by document. They index an array, so nothing is hashed or compared.

A task leaves its words in order, and for each a run of entries: a document and a count in one
uint32. A merger takes a range of words from every task, and puts their runs end to end.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lexbits._kernels import kernel
from lexbits._ranges import offsets_of
from lexbits.corpus.contents import Contents
from lexbits.corpus.shard import Span, spans_of
from lexbits.corpus.tokens import Tokens, type_at
from lexbits.counting.grouping import Rows
from lexbits.counting.slots import Codes, Counts, Places
from lexbits.counting.tally import Tally
from lexbits.counting.terms import Layout, Postings, Terms
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Filed, Held, Store, Stored

R = TypeVar("R")

_SHARE_OF_MEMORY = 0.12
_BYTES_A_TOKEN = 24
_FEWEST_A_MERGE = 1 << 19
_ENTRIES_A_WORD = 8  # What a word itself costs a merger, in entries.


@dataclass(frozen=True)
class _Piece:
    words: Stored
    """A row of the task's words in order, and a row of where each one's entries start."""
    entries: Held | Filed
    first_document: int
    count_bits: int


class _Words(Terms):
    """A range of words, as terms."""

    def __init__(self, words: Rows, counts: Counts, postings: Postings) -> None:
        self._words, self.counts, self._postings = words, counts, postings

    def words(self, chosen: NDArray[np.intp]) -> Rows:
        return self._words[chosen, None]

    def shown(self, chosen: NDArray[np.intp]) -> Rows:
        return self.words(chosen)

    def postings(self, chosen: NDArray[np.intp]) -> Postings:
        whole = self._postings
        if len(chosen) == len(self.counts) and (np.diff(chosen) > 0).all():
            return whole
        offsets = offsets_of(whole.lengths[chosen])
        starts = whole.offsets[chosen]
        return Postings(offsets, *_runs(whole.documents, whole.counts, starts, offsets))


@dataclass(frozen=True)
class WordTally(Tally):
    """A `Tally` of single words by document, with no stems and no tallies of types."""

    runs: list[_Piece]
    entries: Counts
    """How many entries each word has."""

    @classmethod
    def of(cls, contents: Contents, runner: Runner, places: Places) -> "WordTally":
        """Count the words."""
        store = runner.store(_SHARE_OF_MEMORY)
        spans = spans_of(contents.shards, runner.budget.rows(_BYTES_A_TOKEN))
        sizes, entries = (
            np.zeros(contents.documents, np.int64),
            np.zeros(places.other + 1, np.int64),
        )
        runs = []
        for piece, lengths in runner.map(partial(_count, places, store), spans, "Counting"):
            words, starts = piece.words.load()
            entries[words[:-1]] += np.diff(starts)
            sizes[piece.first_document : piece.first_document + len(lengths)] += lengths
            runs.append(piece)
        layout, none = Layout(1, False, True), np.zeros((2, 0), np.int64)
        return cls(runner, layout, [], 0, int(sizes.sum()), none, sizes, store, runs, entries)

    def merge(self, function: Callable[[Terms], R]) -> Iterator[R]:
        load = np.cumsum(self.entries + _ENTRIES_A_WORD * (self.entries > 0))
        step = min(
            self.rows_a_task, max(int(load[-1]) // (4 * self.runner.budget.jobs), _FEWEST_A_MERGE)
        )
        edges = [0, *(np.flatnonzero(np.diff(load // step)) + 1).tolist(), len(load)]
        ranges = [(start, self.entries[start:stop]) for start, stop in pairwise(edges)]
        yield from self.runner.map(partial(_merge, self.runs, function), ranges, "Merging")
        self.runs.clear()
        self.release()


def _count(places: Places, store: Store, span: Span) -> tuple[_Piece, Counts]:
    block = span.shard.load()
    first, last = block.document_at(np.array([span.start, max(span.stop - 1, span.start)]))
    starts = block.starts[first : last + 2].clip(span.start, span.stop)
    # What is no word gets the lowest number, and its entries are dropped.
    codes = np.append(places.local(block, 1)[0].clip(min=-1), np.int32(-1))
    words, numbers = np.unique(codes, return_inverse=True)
    bits = min(32 - len(starts).bit_length(), 31)
    offsets, entries, sizes = _entries(block.tokens, starts, numbers.astype(np.int32), bits)
    used = np.append(np.flatnonzero(np.diff(offsets)), len(words))
    directory = np.stack([np.append(words, places.other + 1)[used], offsets[used]])
    kept = store.keep(directory.astype(np.uint32)), store.keep(entries.copy())
    return _Piece(*kept, span.first_document + int(first), bits), sizes


def _merge(pieces: list[_Piece], function: Callable[[Terms], R], task: tuple[int, Counts]) -> R:
    first, room = task
    words = np.flatnonzero(room)
    begins = offsets_of(room)
    ends, totals = begins[:-1].copy(), np.zeros(len(room), np.int64)
    documents, counts = np.empty(begins[-1], np.uint32), np.empty(begins[-1], np.int64)
    for piece in pieces:
        own, starts = piece.words.load()
        low, high = own.searchsorted(np.array([first, first + len(room)], np.uint32))
        if low < high:
            entries = np.empty(starts[high] - starts[low], np.uint32)
            piece.entries.read_rows(int(starts[low]), entries)
            runs = own[low:high] - np.uint32(first), starts[low : high + 1] - starts[low], entries
            where = piece.first_document, piece.count_bits
            _append(*runs, *where, begins, ends, totals, documents, counts)
    offsets = offsets_of((ends - begins[:-1])[words])
    if offsets[-1] < begins[-1]:
        documents, counts = _runs(documents, counts, begins[words], offsets)
    postings = Postings(offsets, documents, counts)
    return function(_Words((words + first).astype(np.uint32), totals[words], postings))


@kernel
def _entries(
    tokens: Tokens, starts: Counts, numbers: Codes, bits: int
) -> tuple[Counts, Rows, Counts]:
    """Where each word's entries start, the entries, and the words in each document."""
    words = 0
    for number in numbers:
        words = max(words, number + 1)
    ends = np.zeros(words + 1, np.uint32)
    for at in range(starts[0], starts[-1]):
        ends[np.uint32(numbers[type_at(tokens, at)] + 1)] += 1
    for word in range(words):
        ends[word + 1] += ends[word]
    entries = np.empty(starts[-1] - starts[0], np.uint32)
    sizes = np.empty(len(starts) - 1, np.int64)
    for document in range(len(sizes)):
        others = ends[0]
        for at in range(starts[document], starts[document + 1]):
            number = np.uint32(numbers[type_at(tokens, at)])
            entries[ends[number]] = document
            ends[number] += 1
        sizes[document] = starts[document + 1] - starts[document] - (ends[0] - others)
    # In place, each run of one document becomes an entry; or several, if its count overflows.
    offsets, kept, most = np.zeros(words + 1, np.int64), 0, (1 << bits) - 1
    for word in range(1, words):
        last, count = -1, 0
        for at in range(ends[word - 1], ends[word]):
            document = np.int64(entries[at])
            same = (document == last) & (count < most)
            kept, count, last = kept + (not same), count * same + 1, document
            entries[np.uint64(kept - 1)] = document << bits | count
        offsets[word + 1] = kept
    return offsets, entries[:kept], sizes


@kernel
def _append(
    words: Rows,
    starts: Rows,
    entries: Rows,
    first_document: int,
    bits: int,
    begins: Counts,
    ends: Counts,
    totals: Counts,
    documents: Rows,
    counts: Counts,
) -> None:
    """Add a piece's runs to their words' postings. A document that comes again is added up."""
    for run in range(len(words)):
        word, total = words[run], 0
        end = ends[word]
        last = np.int64(documents[end - 1]) if end > begins[word] else -1
        for at in range(starts[run], starts[run + 1]):
            entry = np.int64(entries[at])
            document, count = first_document + (entry >> bits), entry & ((1 << bits) - 1)
            total += count
            if document == last:
                counts[end - 1] += count
            else:
                documents[np.uint64(end)], counts[np.uint64(end)] = document, count
                end, last = end + 1, document
        ends[word] = end
        totals[word] += total


@kernel
def _runs(documents: Rows, counts: Counts, starts: Counts, offsets: Counts) -> tuple[Rows, Counts]:
    kept_documents, kept_counts = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.int64)
    for run in range(len(starts)):
        for step in range(offsets[run + 1] - offsets[run]):
            to, at = np.uint64(offsets[run] + step), np.uint64(starts[run] + step)
            kept_documents[to], kept_counts[to] = documents[at], counts[at]
    return kept_documents, kept_counts
