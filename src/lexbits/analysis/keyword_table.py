"""The table that `keywords` and `contrast` share: settings, the count, and the rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import polars as pl

from lexbits._errors import InputError, OptionError, listing
from lexbits._notes import counted, note
from lexbits._options import real_number, whole_number
from lexbits._ranges import float_sums
from lexbits.analysis.judging import Judge
from lexbits.analysis.ranking import deliver
from lexbits.analysis.scoring import PUBLIC, Scorer, word_order
from lexbits.analysis.study import Study
from lexbits.corpus.groups import Groups
from lexbits.counting.sieve import Funnel
from lexbits.counting.slots import Counts, Slots
from lexbits.counting.tally import Tally
from lexbits.counting.terms import Terms
from lexbits.information._stable import Floats
from lexbits.measures.chance import LEVEL, FalseDiscovery, Lengths, testable
from lexbits.measures.discrimination import (
    Priors,
    Scheme,
    check_scheme,
    infinite_because,
    priors_of,
)
from lexbits.measures.keyness import KEYNESS, Marks
from lexbits.runtime.store import StoredFrame

_SHARE_OF_MEMORY = 0.05
_NAMED = 5
_FIRST = ("count", "count_rest", "documents", "support", "residual", "log_ratio", "llr", "p", "q")


@dataclass(frozen=True)
class Keying:
    """The options that say how keywords are scored and listed."""

    divergence: str = "radius"
    priors: Priors = "size"
    smoothing: float = 0
    measure: str | Sequence[str] = "residual"
    min_count: int = 5
    max_q: float | None = None

    def __post_init__(self) -> None:
        check_scheme(self.divergence, self.smoothing)
        KEYNESS.select(self.measure)
        whole_number("min_count", self.min_count, 0)
        if self.max_q is not None:
            real_number("max_q", self.max_q, 0, 1)

    def scheme(self, sizes: Floats, labels: pl.Series, vocabulary: Callable[[], int]) -> Scheme:
        """The scheme for groups of these sizes."""
        priors = priors_of(self.priors, sizes, labels.to_list())
        return Scheme(
            self.divergence, sizes, priors, self.smoothing, vocabulary() if self.smoothing else 0
        )


@dataclass(frozen=True)
class Judged:
    """Rows as `supported` gives them, with ``p`` and the columns that spell each term."""

    labels: pl.Series
    scheme: Scheme
    blocks: list[StoredFrame]
    tests: int
    adjust: FalseDiscovery | None
    """None if there is no test."""
    spelling: dict[str, bool]
    text: Callable[[pl.DataFrame], pl.Series]

    def frames(self) -> Iterator[pl.DataFrame]:
        """The rows, with ``q``."""
        for block in self.blocks:
            frame = block.load()
            p = frame["p"].to_numpy()
            q = p if self.adjust is None else self.adjust(p)
            yield frame.with_columns(
                pl.Series(n, v, nan_to_null=True) for n, v in (("p", p), ("q", q))
            )


def prepare(
    study: Study, groups: Groups, slots: Sequence[Slots], keying: Keying, noun: str
) -> tuple[Tally, Groups, Judge]:
    """Count the slots, and make the judge of their terms. Groups with no slot are left out."""
    tally = study.tally(*slots, by_document=True)
    groups = without_empty(groups, tally.sizes, noun)
    sizes = float_sums(groups.of_document, tally.sizes, len(groups))
    scheme = keying.scheme(sizes, groups.labels, lambda: sum(study.tally(*slots).merge(_distinct)))
    can_test = testable(tally.sizes, groups.of_document, len(groups))
    if not can_test.all():
        some = can_test.any() and len(groups) > 2
        which = f" for {listing(groups.labels.filter(~can_test), _NAMED)}" if some else ""
        note(
            f"p and q are empty{which}: the test takes documents as its units, and there are too "
            "few, or one holds most of a side. --split 2000 cuts long documents into parts."
        )
    lengths, binned = Lengths.of(tally.sizes)
    documents = float_sums(groups.of_document, tally.sizes > 0, len(groups))
    runner, sieve = study.runner, study.sieve(keying.min_count)
    store, of_document = runner.store(_SHARE_OF_MEMORY), runner.share(groups.of_document)
    judge = Judge(
        scheme, sieve, store, of_document, documents, lengths, runner.share(binned), can_test
    )
    return tally, groups, judge


def judge_all(study: Study, tally: Tally, groups: Groups, judge: Judge) -> Judged:
    """Score every term that reaches the minimum count."""
    verdicts = list(tally.merge(judge))
    funnel = sum((each.funnel for each in verdicts), Funnel())
    study.explain_no_rows(funnel, judge.sieve, "term")
    adjust = FalseDiscovery(np.concatenate([each.family for each in verdicts]))
    words = word_order(tally.layout.size)
    return Judged(
        groups.labels,
        judge.scheme,
        [each.rows for each in verdicts],
        funnel.frequent,
        adjust if judge.testable.any() else None,
        words,
        lambda frame: study.lexicon.text(frame[name] for name in words),
    )


def without_empty(groups: Groups, sizes: Counts, noun: str) -> Groups:
    """The groups that have something to count, of which there must be two."""
    filled = float_sums(groups.of_document, sizes, len(groups)) > 0
    if filled.all():
        return groups
    empty = listing(map(repr, groups.labels.filter(~filled)), _NAMED)
    if filled.sum() < 2:
        raise InputError(f"There is no {noun} in {empty}, so a side is empty and nothing compares.")
    note(f"Left out {counted(int((~filled).sum()), 'group')} with no {noun}: {empty}.")
    numbers = np.where(filled, filled.cumsum() - 1, 0).astype(np.int32)
    return replace(
        groups, labels=groups.labels.filter(filled), of_document=numbers[groups.of_document]
    )


def _distinct(terms: Terms) -> int:
    return len(terms.counts)


def table(study: Study, judged: Judged, keying: Keying) -> pl.DataFrame:
    """The rows with their measures, strongest first."""
    if keying.max_q is not None and judged.adjust is None:
        raise OptionError(
            "--max-q needs q, which is empty here. Leave it out, or see the note on p."
        )
    wanted = KEYNESS.select(keying.measure)
    usual = [
        m for m in KEYNESS.select("log_ratio,llr") if m.column not in [w.column for w in wanted]
    ]
    scorer = Scorer(wanted + usual)

    def render(frame: pl.DataFrame) -> pl.DataFrame:
        group = judged.labels.gather(frame["_group"]).set(~frame["_supports"], None)
        term = judged.text(frame).alias("term")
        return frame.select(PUBLIC).select(term, group, *_FIRST, pl.exclude(_FIRST))

    order = scorer.order | judged.spelling | {"_group": False}
    return deliver(_scored(judged, scorer, keying), order, render, study.runner, study.options)


def _scored(judged: Judged, scorer: Scorer[Marks], keying: Keying) -> Iterator[pl.DataFrame]:
    sizes, rows, believed, infinite, worst = judged.scheme.sizes, 0, 0, 0, []
    for frame in judged.frames():
        rows, believed = rows + frame.height, believed + int((frame["q"] <= LEVEL).sum())
        endless = frame.filter(pl.col("residual").is_infinite())
        infinite += endless.height
        worst.append(endless.select("count", *judged.spelling))
        worst = [pl.concat(worst).sort(-pl.col("count"), *judged.spelling).head(_NAMED)]
        if keying.max_q is not None:
            frame = frame.filter(pl.col("q") <= keying.max_q)
        size = sizes[frame["_group"].to_numpy()]
        count, rest, *scores = (
            cast(Floats, frame[name].cast(pl.Float64).to_numpy())
            for name in ("count", "count_rest", "residual", "_relatedness", "_residual_relatedness")
        )
        marks = Marks(count, rest, size, sizes.sum() - size, judged.tests, *scores)
        yield frame.with_columns(scorer.columns(marks))
    scorer.explain_nulls("A frequency list has no documents, or one term fills the corpus.")
    if infinite:
        note(infinite_because(judged.text(worst[0]), infinite, keying.divergence))
    if judged.adjust is not None and believed < rows and (keying.max_q is None or not believed):
        advice = f"; --max-q {LEVEL} leaves them out" if believed else ""
        note(
            f"{rows - believed:,} of the {counted(rows, 'term')} could be chance (q above "
            f"{LEVEL}){advice}."
        )
