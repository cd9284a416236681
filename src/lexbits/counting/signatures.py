"""The counts of phrases and of their parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from lexbits.corpus.contents import Contents
from lexbits.corpus.lexicon import Lexicon
from lexbits.counting import exchange
from lexbits.counting.exchange import Partition, Piece
from lexbits.counting.grouping import group, scatter, sum_by
from lexbits.counting.sieve import Funnel, Sieve
from lexbits.counting.slots import Counts, Slots
from lexbits.counting.tally import tally
from lexbits.counting.terms import Terms
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Store, Stored

_SHARE_OF_MEMORY = 0.05


@dataclass(frozen=True)
class Signatures:
    """The listed terms of a count.

    A row of a block holds a term's n words as shown, its count, the counts of the slots that
    start with its first 2 to n − 1 words, and of those that end with its last 2 to n − 1.
    """

    blocks: list[Stored]
    funnel: Funnel
    total: int
    tallies: Counts

    def __iter__(self) -> Iterator[Counts]:
        return (block.load() for block in self.blocks)


def signatures(
    contents: Contents, lexicon: Lexicon, runner: Runner, slots: Slots, sieve: Sieve
) -> Signatures:
    """Count the slots, and keep what is needed to score the terms that pass the sieve."""
    counted = tally(contents, lexicon, runner, slots, by_document=sieve.min_documents > 1)
    store, size = runner.store(_SHARE_OF_MEMORY), slots.size
    if size <= 2:
        merged = list(counted.merge(partial(_listed, sieve, store)))
        blocks = [block for block, _ in merged]
        funnel = sum((funnel for _, funnel in merged), Funnel())
        return Signatures(blocks, funnel, counted.total, counted.tallies)

    # A partition holds all the slots that start alike, but not all that end alike. Those are
    # counted again backwards, and the listed terms are sent to meet them.
    passing = runner.store(_SHARE_OF_MEMORY)
    sent = list(counted.merge(partial(_send_listed, sieve, counted.bits, passing)))
    listed = [piece for piece, _ in sent]
    backwards = tuple(range(size - 1, 0, -1))
    ends = tally(contents, lexicon, runner, slots, places=backwards, bits=counted.bits)
    runs = exchange.bucket_runs([ends.pieces, listed], max(ends.rows_a_task // 2, 1))
    parts = zip(
        exchange.partitions(ends.pieces, runs, ends.layout.columns),
        exchange.partitions(listed, runs, (size - 1) + 2 * (2 * size - 1)),
        strict=True,
    )
    blocks = list(runner.map(partial(_add_suffixes, size, store), list(parts), "Merging"))
    ends.release()
    passing.close()
    funnel = sum((funnel for _, funnel in sent), Funnel())
    return Signatures(blocks, funnel, counted.total, counted.tallies)


def _listed(sieve: Sieve, store: Store, terms: Terms) -> tuple[Stored, Funnel]:
    chosen, funnel = sieve.listed(terms)
    return store.keep(np.column_stack([terms.shown(chosen), terms.counts[chosen]])), funnel


def _send_listed(sieve: Sieve, bits: int, store: Store, terms: Terms) -> tuple[Piece, Funnel]:
    chosen, funnel = sieve.listed(terms)
    words = terms.words(chosen)
    prefixes = [terms.prefix_counts(length, chosen) for length in range(2, words.shape[1])]
    values = np.column_stack([terms.shown(chosen), terms.counts[chosen], *prefixes])
    rows = np.hstack([words[:, :0:-1], np.ascontiguousarray(values).view(np.uint32)])
    rows, offsets = scatter(np.ascontiguousarray(rows), 2, bits, exchange.FINDER_SALT)
    return Piece(store.keep(rows), offsets.astype(np.uint32)), funnel


def _add_suffixes(size: int, store: Store, parts: tuple[Partition, Partition]) -> Stored:
    ends, listed = (part.gather() for part in parts)
    # The listed terms join the ends with no weight, and with a number to find them again by.
    rows = np.zeros((len(ends) + len(listed), size + 1), np.uint32)
    rows[: len(ends), : size - 1] = ends[:, : size - 1]
    rows[: len(ends), -2] = ends[:, -1]
    rows[len(ends) :, : size - 1] = listed[:, : size - 1]
    rows[len(ends) :, -1] = np.arange(1, len(listed) + 1)
    del ends
    rows, offsets = exchange.rebucket(rows, 2)
    asked = np.flatnonzero(rows[:, -1])
    suffixes = []
    for length in range(2, size):
        numbers, firsts = group(rows, length, offsets)
        suffixes.append(sum_by(numbers, rows[:, -2], len(firsts))[numbers[asked]])
    values = np.ascontiguousarray(listed[rows[asked, -1] - 1, size - 1 :]).view(np.int64)
    return store.keep(np.column_stack([values, *suffixes]))
