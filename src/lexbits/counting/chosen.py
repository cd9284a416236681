"""Counting a few chosen terms, which needs no merge of all the others."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lexbits._ranges import offsets_of
from lexbits.corpus.contents import Contents
from lexbits.corpus.query import Query
from lexbits.corpus.shard import Span, spans_of
from lexbits.counting.grouping import sum_by
from lexbits.counting.hits import find_hits
from lexbits.counting.slots import Counts, Slots
from lexbits.counting.terms import Postings
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored


def hits_by_document(
    contents: Contents, runner: Runner, queries: Sequence[Query]
) -> list[Postings]:
    """How often each query occurs in each document that holds it."""
    spans = spans_of(contents.shards, runner.budget.rows(80))
    found = []
    for parts in zip(*runner.map(partial(_hits, queries), spans, "Searching"), strict=True):
        holders, counts = np.concatenate(parts, axis=1)
        holders, row = np.unique(holders, return_inverse=True)
        offsets = offsets_of(np.array([len(holders)]))
        found.append(Postings(offsets, holders, sum_by(row, counts, len(holders))))
    return found


def _hits(queries: Sequence[Query], span: Span) -> list[Counts]:
    block = span.shard.load()
    starts = (find_hits(query, block, span.start, span.stop).starts for query in queries)
    return [
        np.stack(np.unique(block.document_at(at) + span.first_document, return_counts=True))
        for at in starts
    ]


def pair_signature(
    contents: Contents, runner: Runner, slots: Slots, firsts: Stored, seconds: Stored
) -> list[int]:
    """The slots that have both words, the first, the second, and any; each is a mask of forms."""
    spans = spans_of(contents.shards, max(runner.budget.rows(40) // slots.most_a_token, 1))
    parts = runner.map(partial(_signature, slots, firsts, seconds), spans, "Counting")
    return [int(sum(column)) for column in zip(*parts, strict=True)]


def _signature(slots: Slots, firsts: Stored, seconds: Stored, span: Span) -> tuple[int, ...]:
    rows = slots.find(span.shard.load(), span.start, span.stop).rows
    first, second = firsts.load()[rows[:, 0]], seconds.load()[rows[:, 1]]
    return (first & second).sum(), first.sum(), second.sum(), len(rows)
