"""How often a few chosen words occur in each group of documents."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits.counting.slots import Counts
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored
from lexbits.search.hits import Hits, Run
from lexbits.search.nearby import inside


@dataclass(frozen=True)
class WordsByGroup:
    """Counts of some tokens."""

    cells: pl.DataFrame
    """``_word``, ``_group`` and ``count``, for the chosen words."""
    totals: Counts
    """For each group, the tokens of any word."""


def words_by_group(
    hits: Hits,
    runner: Runner,
    codes: NDArray[np.integer],
    chosen: NDArray[np.bool_],
    of_document: NDArray[np.int32],
) -> WordsByGroup:
    """The words among the tokens of some hits. A type with a negative code is no word."""
    groups = int(of_document.max()) + 1
    count = _Count(runner.share(codes), runner.share(chosen), runner.share(of_document), groups)
    cells, totals = list[pl.DataFrame](), np.zeros(groups, np.int64)
    for part, sizes in runner.map(count, hits.pieces(runner.budget.rows(100)), "Counting"):
        cells, totals = [_summed([*cells, part])], totals + sizes
    return WordsByGroup(cells[0], totals)


def _summed(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("_word", "_group").sum()


@dataclass(frozen=True)
class _Count:
    codes: Stored
    chosen: Stored
    of_document: Stored
    groups: int

    def __call__(self, run: Run) -> tuple[pl.DataFrame, Counts]:
        matches = run.load()
        positions = inside(matches)
        words = self.codes.load()[matches.block.types_at(positions)].astype(np.int64)
        positions, words = positions[words >= 0], words[words >= 0]
        groups = self.of_document.load()[matches.documents(positions)].astype(np.int64)
        keys = (words << 32 | groups)[self.chosen.load()[words]]
        keys, counts = np.unique(keys, return_counts=True)
        cells = {"_word": (keys >> 32).astype(np.uint32), "_group": keys.astype(np.int32)}
        return pl.DataFrame(cells | {"count": counts}), np.bincount(groups, minlength=self.groups)
