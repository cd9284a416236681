"""The words around the hits of a node, as slots and by their distance."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lexbits.corpus.contents import Contents
from lexbits.counting.slots import Found, Task
from lexbits.runtime.runner import Runner
from lexbits.search.hits import Hits, Run
from lexbits.search.nearby import Reach, inside


@dataclass(frozen=True)
class Windows:
    """Merged windows as slots of one word. The first tally counts the tokens of the hits."""

    hits: Hits
    reach: Reach
    size: int = 1

    def tasks(self, contents: Contents, most: int) -> list[Task]:
        runs = self.hits.pieces(most // self.reach.width)
        return [partial(_slots, self.reach, run) for run in runs]

    def by_distance(self, runner: Runner) -> pl.DataFrame:
        """``word``, ``distance`` (negative to the left) and ``count``.

        A position in two windows counts once, for the hit that its concordance line shows.
        """
        runs = self.hits.pieces(runner.budget.rows(80) // self.reach.width)
        total: list[pl.DataFrame] = []
        for part in runner.map(partial(_distances, self.reach), runs, "Placing"):
            total = [pl.concat([*total, part]).group_by("word", "distance").sum()]
        return total[0]


def _slots(reach: Reach, run: Run) -> Found:
    matches = run.load()
    near = reach.surroundings(matches)
    rows = np.empty((len(near.words), 2), np.uint32)
    rows[:, 0] = near.words
    rows[:, 1] = (matches.documents(matches.starts) - run.first_document)[near.owners]
    types, counts = np.unique(matches.block.types_at(inside(matches)), return_counts=True)
    return Found(rows, run.first_document, types, np.stack([counts, np.zeros_like(counts)]))


def _distances(reach: Reach, run: Run) -> pl.DataFrame:
    near = reach.surroundings(run.load())
    rows = pl.DataFrame({"word": near.words.astype(np.uint32), "distance": near.distances})
    return rows.group_by("word", "distance").agg(count=pl.len().cast(pl.Int64))
