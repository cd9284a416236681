"""Each word's counts in sets of documents, as a table that any task can look words up in."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexbits._ranges import offsets_of
from lexbits.corpus.contents import Contents
from lexbits.corpus.lexicon import Lexicon
from lexbits.counting.slots import Counts, Found, Slots, Task
from lexbits.counting.tally import tally
from lexbits.counting.terms import Terms
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Store, Stored

Columns = NDArray[np.uint32]

_SHARE_OF_MEMORY = 0.08


@dataclass(frozen=True)
class WordTable:
    """A sparse table with a row a word and a column a set of documents."""

    rows: Stored
    """For each word: its first cell, the end of its cells, and their sum."""
    columns: Stored
    """Each cell's column. Those of one word ascend."""
    counts: Stored
    """Each cell's count, as a float: a loop over floats takes several at a time."""
    sizes: Stored
    """The sum of each column."""

    @classmethod
    def of(
        cls,
        contents: Contents,
        lexicon: Lexicon,
        runner: Runner,
        words: Slots,
        of_document: NDArray[np.int32],
    ) -> "WordTable":
        """Count single words, given the column of each document, or -1 to leave it out."""
        slots = _InColumns(words, runner.share(of_document))
        counted = tally(contents, lexicon, runner, slots, by_document=True)
        passing, rows = runner.store(_SHARE_OF_MEMORY), np.zeros((lexicon.other + 1, 3), np.int64)
        parts, done = [], 0
        for found, places, part in counted.merge(partial(_cells, passing)):
            rows[found] = places + np.array([done, done, 0])
            done += int(places[-1, 1]) if len(places) else 0
            parts.append(part)
        store = runner.store(_SHARE_OF_MEMORY)
        columns = store.keep_parts((part.load() for part, _ in parts), np.uint32, done)
        counts = store.keep_parts((part.load() for _, part in parts), np.float64, done)
        passing.close()
        sizes = counted.sizes[: of_document.max() + 1].copy()
        return cls(runner.share(rows), columns, counts, runner.share(sizes))

    def load(self, words: NDArray[np.int32]) -> tuple[Counts, Columns, NDArray[np.float64]]:
        """The rows of some words, and the columns and the counts of all the cells."""
        return self.rows.load().take(words, axis=0), self.columns.load(), self.counts.load()


@dataclass(frozen=True)
class _InColumns:
    """Other slots, with each one's column in place of its document."""

    slots: Slots
    of_document: Stored
    size: int = 1

    def tasks(self, contents: Contents, most: int) -> list[Task]:
        return [partial(self._found, task) for task in self.slots.tasks(contents, most)]

    def _found(self, task: Task) -> Found:
        found = task()
        rows = found.rows
        columns = self.of_document.load()[found.first_document :].take(rows[:, -1])
        rows[:, -1] = columns
        if columns.min(initial=0) < 0:
            rows = rows.compress(columns >= 0, axis=0)
        return replace(found, rows=rows, first_document=0)


def _cells(store: Store, terms: Terms) -> tuple[NDArray[np.uint32], Counts, list[Stored]]:
    every = np.arange(len(terms.counts))
    postings = terms.postings(every)
    keys = np.repeat(every << 32, postings.lengths) + postings.documents
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    keys, counts = keys[order[firsts]], np.add.reduceat(postings.counts[order], firsts)
    edges = offsets_of(np.bincount(keys >> 32, minlength=len(every)))
    places = np.column_stack([edges[:-1], edges[1:], terms.counts])
    cells = keys.astype(np.uint32), counts.astype(np.float64)
    return terms.words(every)[:, 0], places, [store.keep(each) for each in cells]
