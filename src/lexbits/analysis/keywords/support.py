"""Which group each term supports, and its p, a partition of the terms at a time."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits.analysis.scoring import word_columns
from lexbits.counting.filters import TermFilter, TermsLeft
from lexbits.counting.group_counts import Cells, cells_of
from lexbits.counting.terms import Postings, Terms
from lexbits.inference.saddlepoint import Lengths, floor, p_values, uneven
from lexbits.information._stable import Floats
from lexbits.measures.discrimination import Discrimination, Scheme
from lexbits.runtime.store import Store, Stored, StoredFrame

_CELLS_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class ScoredPart:
    """A partition's listed rows, and a p for each of its tests."""

    rows: StoredFrame
    family: Floats
    left: TermsLeft


@dataclass(frozen=True)
class SupportScorer:
    """What a worker needs to score terms."""

    scheme: Scheme
    filters: TermFilter
    store: Store
    groups: Stored
    """The group of each document."""
    documents: Floats
    """The number of documents in each group."""
    lengths: Lengths
    binned: Stored
    testable: NDArray[np.bool_]
    profile: Floats | None = None
    """If given, each term's relatedness to the groups is compared with this, as ``_likeness``."""

    def __call__(self, terms: Terms) -> ScoredPart:
        chosen, left = self.filters.frequent(terms)
        postings, shown = terms.postings(chosen), terms.shown(chosen)
        passes, passed = self.filters.passing(shown, postings.lengths)
        frame = self.rows(postings)
        term = frame["_term"].to_numpy()
        family = frame.group_by("_term").agg(pl.col("p").min())["p"].to_numpy()
        frame = frame.with_columns(**word_columns(shown[term])).filter(passes[term]).drop("_term")
        return ScoredPart(self.store.keep_frame(frame), family, left + passed)

    def rows(self, postings: Postings) -> pl.DataFrame:
        """The rows of `supported`, with a p that is NaN where there is no test."""
        sizes = self.scheme.sizes
        cells = cells_of(postings, self.groups.load(), len(sizes))
        frame = supported(self.scheme, cells, self.documents, self.profile)
        term, group, count = (frame[name].to_numpy() for name in ("_term", "_group", "count"))
        tested, p = self.testable[group], np.full(len(term), np.nan)
        p[tested] = p_values(
            self.lengths,
            self.binned.load(),
            (postings.offsets, postings.documents.astype(np.uint32, copy=False), postings.counts),
            term[tested],
            count[tested].astype(np.float64),
            sizes[group[tested]],
            len(sizes),
        )
        if len(rows := np.flatnonzero(tested & uneven(sizes, self.documents)[group])):
            rest, holders = (frame[name].to_numpy()[rows] for name in ("count_rest", "documents"))
            others, share = postings.lengths[term[rows]] - holders, sizes[group[rows]] / sizes.sum()
            least = floor((count[rows], rest), (holders, others), share, len(sizes))
            p[rows] = np.maximum(p[rows], least)
        return frame.with_columns(p=p)


def supported(
    scheme: Scheme, cells: Cells, documents: Floats, profile: Floats | None = None
) -> pl.DataFrame:
    """A row for each term and each group of its strongest support category.

    A term that supports no group gets one row, for the first group, with ``_supports`` false.
    """
    terms = int(cells.term[-1]) + 1 if len(cells.term) else 0
    each = len(scheme.sizes) if scheme.needs_empty_cells else len(cells.term) // max(terms, 1) + 1
    firsts = np.arange(0, max(terms, 1), max(_CELLS_AT_ONCE // each, 1))
    edges = np.searchsorted(cells.term, [*firsts, terms])
    frames = []
    for first, start, stop in zip(firsts, edges[:-1], edges[1:], strict=True):
        term, group, count, holders = (column[start:stop] for column in vars(cells).values())
        part = Cells(term - first, group, count, holders)
        frame = _supported(scheme, part, documents, profile)
        frames.append(frame.with_columns(pl.col("_term") + int(first)))
    return pl.concat(frames)


def relatedness(
    scheme: Scheme, cells: Cells, documents: Floats
) -> tuple[Cells, Discrimination, Floats]:
    """The cells that the scheme needs, their scores, and their relatedness."""
    if scheme.needs_empty_cells:
        width = len(scheme.sizes)
        whole = np.zeros((2, (cells.term.max(initial=-1) + 1) * width), cells.count.dtype)
        whole[:, cells.term * width + cells.group] = cells.count, cells.documents
        term, group = np.divmod(np.arange(whole.shape[1]), width)
        cells = Cells(term, group, *whole)
    scores = Discrimination(scheme, cells.term, cells.group, cells.count)
    importance = cells.documents / documents[cells.group]
    return cells, scores, np.where(importance == 0, 0, scores.support) * importance


def _supported(
    scheme: Scheme, cells: Cells, documents: Floats, profile: Floats | None
) -> pl.DataFrame:
    cells, scores, related = relatedness(scheme, cells, documents)
    listed = scores.strongest.copy()
    listed[scores.starts] |= scores.by_term(listed.astype(float)) == 0
    term, count = cells.term[listed], cells.count[listed]
    columns = {
        "_term": term,
        "_group": cells.group[listed],
        "_supports": scores.strongest[listed],
        "count": count,
        "count_rest": np.add.reduceat(cells.count, scores.starts)[term] - count,
        "documents": cells.documents[listed].astype(np.int64),
        "support": scores.support[listed],
        "residual": scores.residual[term],
        "_relatedness": related[listed],
        "_residual_relatedness": scores.with_residual_weights(related)[term],
    }
    if profile is not None:
        norms = np.sqrt(scores.by_term(related**2) * (profile @ profile))
        with np.errstate(invalid="ignore"):
            columns["_likeness"] = (scores.by_term(related * profile[cells.group]) / norms)[term]
    return pl.DataFrame(columns)
