"""The table that `keywords` and `contrast` share: settings, the count, and the rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import polars as pl

from lexbits._errors import InputError, OptionError, listing
from lexbits._notes import counted, note
from lexbits._options import note_unused, real_number, whole_number
from lexbits._ranges import float_sums
from lexbits.analysis.keywords.support import SupportScorer
from lexbits.analysis.ranking import ranked
from lexbits.analysis.result import Result
from lexbits.analysis.scoring import PUBLIC, Scorer, word_order
from lexbits.analysis.view import View
from lexbits.corpus.documents.groups import Groups
from lexbits.counting.filters import TermsLeft
from lexbits.counting.slots import Counts, Slots
from lexbits.counting.tally import Tally
from lexbits.counting.terms import Terms
from lexbits.inference.adjustment import FalseDiscovery
from lexbits.inference.saddlepoint import LEVEL, Lengths, testable
from lexbits.information._stable import Floats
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
class Keyness:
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
        note_unused_priors(self.divergence, self.priors, "size")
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
class ScoredTerms:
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


def note_unused_priors(divergence: str, priors: Priors, usual: str) -> None:
    """Only the radius has weights."""
    given = divergence != "radius" and not (isinstance(priors, str) and priors == usual)
    note_unused(f"on --divergence {divergence}", priors=given)


def prepare(
    view: View, groups: Groups, slots: Sequence[Slots], keyness: Keyness, noun: str
) -> tuple[Tally, Groups, SupportScorer]:
    """Count the slots, and make the scorer of their terms. Groups with no slot are left out."""
    tally = view.tally(*slots, by_document=True)
    groups = without_empty(groups, tally.sizes, noun)
    sizes = float_sums(groups.of_document, tally.sizes, len(groups))
    scheme = keyness.scheme(sizes, groups.labels, lambda: sum(view.tally(*slots).merge(_distinct)))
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
    runner, filters = view.runner, view.filters(keyness.min_count)
    store, of_document = runner.store(_SHARE_OF_MEMORY), runner.share(groups.of_document)
    scorer = SupportScorer(
        scheme, filters, store, of_document, documents, lengths, runner.share(binned), can_test
    )
    return tally, groups, scorer


def score_all(view: View, tally: Tally, groups: Groups, scorer: SupportScorer) -> ScoredTerms:
    """Score every term that reaches the minimum count."""
    parts = list(tally.merge(scorer))
    left = sum((each.left for each in parts), TermsLeft())
    view.explain_no_rows(left, scorer.filters, "term")
    adjust = FalseDiscovery(np.concatenate([each.family for each in parts]))
    words = word_order(tally.layout.size)
    return ScoredTerms(
        groups.labels,
        scorer.scheme,
        [each.rows for each in parts],
        left.frequent,
        adjust if scorer.testable.any() else None,
        words,
        lambda frame: view.lexicon.text(frame[name] for name in words),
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


def table(view: View, scored: ScoredTerms, keyness: Keyness) -> Result:
    """The rows with their measures, strongest first."""
    if keyness.max_q is not None and scored.adjust is None:
        raise OptionError(
            "--max-q needs q, which is empty here. Leave it out, or see the note on p."
        )
    wanted = KEYNESS.select(keyness.measure)
    usual = [
        m for m in KEYNESS.select("log_ratio,llr") if m.column not in [w.column for w in wanted]
    ]
    measures = Scorer(wanted + usual)

    def render(frame: pl.DataFrame) -> pl.DataFrame:
        group = scored.labels.gather(frame["_group"]).set(~frame["_supports"], None)
        term = scored.text(frame).alias("term")
        return frame.select(PUBLIC).select(term, group, *_FIRST, pl.exclude(_FIRST))

    order = measures.order | scored.spelling | {"_group": False}
    return ranked(view, _measured(scored, measures, keyness), order, render)


def _measured(
    scored: ScoredTerms, scorer: Scorer[Marks], keyness: Keyness
) -> Iterator[pl.DataFrame]:
    sizes, rows, believed, infinite, worst = scored.scheme.sizes, 0, 0, 0, []
    for frame in scored.frames():
        rows, believed = rows + frame.height, believed + int((frame["q"] <= LEVEL).sum())
        endless = frame.filter(pl.col("residual").is_infinite())
        infinite += endless.height
        worst.append(endless.select("count", *scored.spelling))
        worst = [pl.concat(worst).sort(-pl.col("count"), *scored.spelling).head(_NAMED)]
        if keyness.max_q is not None:
            frame = frame.filter(pl.col("q") <= keyness.max_q)
        size = sizes[frame["_group"].to_numpy()]
        count, rest, *scores = (
            cast(Floats, frame[name].cast(pl.Float64).to_numpy())
            for name in ("count", "count_rest", "residual", "_relatedness", "_residual_relatedness")
        )
        marks = Marks(count, rest, size, sizes.sum() - size, scored.tests, *scores)
        yield frame.with_columns(scorer.columns(marks))
    scorer.explain_nulls("A frequency list has no documents, or one term fills the corpus.")
    if infinite:
        note(infinite_because(scored.text(worst[0]), infinite, keyness.divergence))
    if scored.adjust is not None and believed < rows and (keyness.max_q is None or not believed):
        advice = f"; --max-q {LEVEL} leaves them out" if believed else ""
        note(
            f"{rows - believed:,} of the {counted(rows, 'term')} could be chance (q above "
            f"{LEVEL}){advice}."
        )
