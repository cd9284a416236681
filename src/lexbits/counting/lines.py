"""The occurrences that a concordance shows."""

from dataclasses import dataclass

import numpy as np

from lexbits._ranges import expand
from lexbits.corpus.query import Query
from lexbits.corpus.shard import Span
from lexbits.counting.hits import Hits, Positions, find_hits
from lexbits.counting.windows import Windows, reach
from lexbits.runtime.store import Store, Stored


@dataclass(frozen=True)
class Lines:
    """A span's lines: for each, the match's start and stop, and the neighbour that it is for."""

    span: Span
    rows: Stored
    count: int


@dataclass(frozen=True)
class Occurrences:
    """A line for each hit of a query."""

    query: Query

    def find(self, span: Span) -> tuple[Hits, Positions]:
        hits = find_hits(self.query, span.shard.load(), span.start, span.stop)
        return hits, hits.starts


@dataclass(frozen=True)
class PairsInWindow:
    """A line for each pair of a hit and a word that follows within a window."""

    query: Query
    near: Query
    window: int
    codes: Stored

    def find(self, span: Span) -> tuple[Hits, Positions]:
        block = span.shard.load()
        hits = find_hits(self.query, block, span.start, span.stop)
        ends = reach(block, self.codes.load(), hits.stops - 1, self.window, 1) + 1
        near = find_hits(self.near, block, span.start, int(ends.max(initial=span.start))).starts
        firsts = np.searchsorted(near, hits.stops)
        counts = np.searchsorted(near, ends) - firsts
        return hits[np.repeat(np.arange(len(hits)), counts)], near[expand(firsts, counts)]


@dataclass(frozen=True)
class InWindows:
    """A line for each position of a word in the merged windows of a node."""

    windows: Windows
    near: Query

    def find(self, span: Span) -> tuple[Hits, Positions]:
        block = span.shard.load()
        found = self.windows.surroundings(block, span.start, span.stop)
        near = find_hits(self.near, block, span.start, span.stop).starts
        fits = found.words != self.windows.places.other
        chosen = np.isin(found.around, near) & fits
        return found.hits[found.owners[chosen]], found.around[chosen]


def find_lines(search: Occurrences | PairsInWindow | InWindows, store: Store, span: Span) -> Lines:
    """The lines of one span."""
    hits, neighbours = search.find(span)
    return Lines(
        span, store.keep(np.column_stack([hits.starts, hits.stops, neighbours])), len(hits)
    )
