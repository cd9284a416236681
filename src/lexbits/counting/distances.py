"""How far from a node each of its collocates stands."""

from functools import partial

import numpy as np
import polars as pl

from lexbits._gaps import GAP_BITS
from lexbits.corpus.contents import Contents
from lexbits.corpus.shard import Span, spans_of
from lexbits.counting.windows import Windows
from lexbits.runtime.runner import Runner


def by_distance(contents: Contents, runner: Runner, windows: Windows) -> pl.DataFrame:
    """``word``, ``distance`` (negative to the left) and ``count``.

    A position in two windows counts once, for the hit that its concordance line shows.
    """
    spans = spans_of(contents.shards, runner.budget.rows(80))
    total: list[pl.DataFrame] = []
    for part in runner.map(partial(_in_span, windows), spans, "Placing"):
        total = [pl.concat([*total, part]).group_by("word", "distance").sum()]
    return total[0]


def _in_span(windows: Windows, span: Span) -> pl.DataFrame:
    block = span.shard.load()
    near = windows.surroundings(block, span.start, span.stop)
    hits = near.hits
    is_left = near.around < hits.starts[near.owners]
    ends = np.maximum.accumulate(hits.stops)[near.owners]
    low, high = (
        np.where(is_left, near.around, ends),
        np.where(is_left, hits.starts[near.owners], near.around + 1),
    )
    first = int(low.min(initial=span.stop))
    is_word = windows.places.codes[0].load()[block.types] >= 0
    before = np.append(0, is_word[block.tokens[first : high.max(initial=0)] >> GAP_BITS].cumsum())
    distance = (before[high - first] - before[low - first]) * np.where(is_left, -1, 1)
    rows = pl.DataFrame({"word": near.words.astype(np.uint32), "distance": distance})
    return rows.group_by("word", "distance").agg(count=pl.len().cast(pl.Int64))
