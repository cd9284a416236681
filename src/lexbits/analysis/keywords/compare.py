"""How far apart are the groups, and how far would chance alone put them?"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl

from lexbits import _limits
from lexbits._errors import OptionError
from lexbits._notes import counted, note
from lexbits._options import Source, WritingOptions, note_unused, whole_number
from lexbits._ranges import distinct, float_sums
from lexbits.analysis.keywords.groups import open_groups
from lexbits.analysis.keywords.table import note_unused_priors, without_empty
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.view import View
from lexbits.corpus.documents.groups import Groups
from lexbits.counting.document_vectors import DocumentVectors
from lexbits.counting.grouping import Rows
from lexbits.inference import permutation
from lexbits.information._stable import Floats
from lexbits.measures.discrimination import (
    DIVERGENCES,
    Discrimination,
    Priors,
    Scheme,
    check_scheme,
    infinite_because,
    priors_of,
)
from lexbits.runtime.store import Stored

_ROUNDS_A_TASK = 4
_NAMED = 5


@analysis
def compare(
    source: Source,
    other: Source = None,
    *,
    by: str | None = None,
    target: str | float | Iterable[str | float] | None = None,
    divergence: str = "radius",
    priors: Priors = "equal",
    smoothing: float = 0,
    permutations: int = 1000,
    seed: int = 0,
    **options: Unpack[WritingOptions],
) -> Result:
    """The divergence of the words of each pair of groups, with its chance level, farthest first.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        other: A second source to set against the first.
        by: The column that groups the documents, or its bins, as in ``year:10``.
        target: As in `keywords`: groups or a condition to set against the rest.
        divergence: ``radius`` (with equal priors, Jensen–Shannon), ``jeffreys`` or ``kl``. That is
            of ``group1`` from ``group2``; with ``by`` alone, both orders are given.
        priors: The weights in the radius: ``equal``, ``size``, or a number for each group.
        smoothing: What to add to every count, over the pair's joint vocabulary.
        permutations: How often to deal a pair's documents out anew, each side keeping its share
            of the words as nearly as whole documents allow.
        seed: The seed of those deals.

    Returns:
        ``group1``, ``group2``, ``divergence`` (bits), ``chance`` (its mean over the deals),
        ``excess`` (the difference) and ``p``.
    """
    check_scheme(divergence, smoothing)
    whole_number("permutations", permutations, 0, _limits.PERMUTATIONS)
    whole_number("seed", seed, 0)
    note_unused_priors(divergence, priors, "equal")
    note_unused("with no permutations", seed=seed != 0 and not permutations)
    view, groups = open_groups(source, other, by, target, options, WritingOptions)
    both_orders = divergence == "kl" and other is None and target is None
    frame = compared(view, groups, divergence, priors, smoothing, permutations, seed, both_orders)
    return Result.of(frame, view.page)


def compared(
    view: View,
    groups: Groups,
    divergence: str,
    priors: Priors,
    smoothing: float,
    permutations: int,
    seed: int,
    both_orders: bool,
) -> pl.DataFrame:
    """The rows of `compare`."""
    if len(groups) > _limits.COMPARED_GROUPS:
        raise OptionError(
            f"There are {len(groups):,} groups, and the limit for comparing every pair is "
            f"{_limits.COMPARED_GROUPS:,}. Use bins such as --by year:10, --where or --target."
        )
    tally, runner = view.tally(view.fitting(1), by_document=True), view.runner
    groups = without_empty(groups, tally.sizes, "word")
    sizes = float_sums(groups.of_document, tally.sizes, len(groups))
    weights = priors_of(priors, sizes, groups.labels.to_list())
    vectors = DocumentVectors.of(tally, groups.of_document, len(groups))
    store = runner.store(0.05)
    summaries = [
        (store.keep(words), store.keep(counts), store.keep(prints))
        for words, counts, prints in runner.map(vectors.summary, range(len(groups)))
    ]
    by_size = isinstance(priors, str) and priors == "size"
    pairing = _Pairing(vectors, summaries, divergence, weights, by_size, smoothing, seed)
    combine = itertools.permutations if both_orders else itertools.combinations
    pairs = list(combine(range(len(groups)), 2))
    observed, vocabularies, lacking = zip(
        *runner.map(pairing.observe, pairs, "Comparing"), strict=True
    )
    if (endless := next((words for words in lacking if len(words)), None)) is not None:
        note(
            infinite_because(view.lexicon.words.gather(endless[:_NAMED]), len(endless), divergence)
        )

    documents = np.diff(vectors.firsts)
    lone = [documents[list(pair)].sum() == 2 for pair in pairs]
    if any(lone) and permutations:
        note(
            f"The chance level of {counted(sum(lone), 'pair')} is empty: each side is one "
            "document, "
            "so there is nothing to deal out. --split 2000 cuts long documents into parts."
        )
    step = _ROUNDS_A_TASK * (permutation.DEALS - 1)
    tasks = [
        (row, pair, vocabularies[row], range(start, min(start + step, permutations)))
        for row, pair in enumerate(pairs)
        if np.isfinite(observed[row]) and not lone[row]
        for start in range(0, permutations, step)
    ]
    sums = np.zeros((len(pairs), 3))
    for (row, *_), part in zip(
        tasks, runner.map(partial(_deal, pairing), tasks, "Shuffling"), strict=True
    ):
        sums[row] += part
    with np.errstate(invalid="ignore"):
        chance = sums[:, 1] / sums[:, 0]
        p = np.where(sums[:, 0] > 0, (1 + sums[:, 2]) / (1 + sums[:, 0]), np.nan)
        excess = np.array(observed) - chance
    first, second = (groups.labels.gather(list(side)) for side in zip(*pairs, strict=True))
    columns = {"group1": first, "group2": second, "divergence": np.array(observed)}
    frame = pl.DataFrame(columns | {"chance": chance, "excess": excess, "p": p}).fill_nan(None)
    return frame.sort("divergence", descending=True, maintain_order=True)


@dataclass(frozen=True)
class _Pairing:
    vectors: DocumentVectors
    summaries: Sequence[tuple[Stored, Stored, Stored]]
    divergence: str
    weights: Floats
    by_size: bool
    smoothing: float
    seed: int

    def priors(self, pair: tuple[int, ...]) -> Floats:
        return np.asarray(self.weights[list(pair)] / self.weights[list(pair)].sum())

    def observe(self, pair: tuple[int, ...]) -> tuple[float, int, Rows]:
        """The divergence, the joint vocabulary's size, and the words that make it infinite."""
        sides = [[part.load() for part in self.summaries[group][:2]] for group in pair]
        words = distinct(sides[0][0], sides[1][0])
        table = np.zeros((len(words), 2))
        for side, (own, counts) in enumerate(sides):
            table[np.searchsorted(words, own), side] = counts
        scheme = Scheme(
            self.divergence, table.sum(axis=0), self.priors(pair), self.smoothing, len(words)
        )
        scores = Discrimination(scheme, *np.divmod(np.arange(table.size), 2), table.ravel())
        endless = np.flatnonzero(np.isinf(scores.residual))
        endless = endless[np.argsort(-table[endless].sum(axis=1), kind="stable")]
        return scores.divergence, len(words), words[endless]


def _deal(pairing: _Pairing, task: tuple[int, tuple[int, ...], int, range]) -> Floats:
    """How many deals were made, the sum of their divergences, and how many reach the true one."""
    _, pair, vocabulary, numbers = task
    vectors, lengths = pairing.vectors, [pairing.vectors.lengths(group) for group in pair]
    sizes, in_first = np.concatenate(lengths), len(lengths[0])
    # In the order of their content, documents are dealt alike whatever order they were read in.
    order = np.argsort(
        np.concatenate([pairing.summaries[g][2].load() for g in pair]), kind="stable"
    )
    prior = None if pairing.by_size else float(pairing.priors(pair)[0])
    kind, sums = DIVERGENCES.index(pairing.divergence), np.zeros(3)
    for start in numbers[:: permutation.DEALS - 1]:
        seed = np.random.SeedSequence([pairing.seed, start]).generate_state(1, np.uint64)[0]
        deals = permutation.deal(order, sizes, int(lengths[0].sum()), seed)
        # The lowest bit holds the true sides, so that a deal that repeats them ties exactly.
        deals = deals & ~np.uint64(1) | (np.arange(len(sizes)) < in_first)
        dealt = permutation.Dealt(deals, sizes, kind, prior, pairing.smoothing, vocabulary)
        for first, second in zip(*map(vectors.rows, pair), strict=True):
            dealt.add(first, second, in_first)
        true, *others = dealt.divergences()[: numbers.stop - start + 1]
        sums += len(others), sum(others), sum(other >= true - 1e-12 for other in others)
    return sums
