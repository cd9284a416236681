"""How often does each term occur, and how evenly?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError
from lexbits._limits import SIZE
from lexbits._options import Listing, Source, as_list, whole_number
from lexbits.analysis.ranking import deliver, hand_over
from lexbits.analysis.scoring import PUBLIC, word_columns, word_order
from lexbits.analysis.study import Study, open_study
from lexbits.corpus.groups import Groups, grouped
from lexbits.corpus.query import Query
from lexbits.corpus.spread import spread
from lexbits.counting.chosen import hits_by_document
from lexbits.counting.grouping import sum_by
from lexbits.counting.sieve import Funnel, Sieve
from lexbits.counting.slots import Counts, NGrams
from lexbits.counting.terms import Postings, Terms
from lexbits.runtime.store import Stored


def frequencies(
    source: Source,
    *,
    size: int = 1,
    by: str | None = None,
    terms: str | Sequence[str] | None = None,
    min_count: int = 1,
    **options: Unpack[Listing],
) -> pl.DataFrame:
    """Terms by how often they occur, with their spread over the documents.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        size: The words in a term, 1 to 5.
        by: Count within the groups of this column, or of its bins, as in ``year:10``.
        terms: Follow just these queries, in a list or parted by commas, through every group in
            order, zeros included.
        min_count: List only terms that occur at least this often in the whole corpus.

    Returns:
        ``term``, ``group`` (with ``by``), ``count``, ``per_million`` (terms of that size),
        ``documents``, ``surprisal`` (bits) and ``dispersion`` (Gries's DP: 0 is even).
    """
    whole_number("size", size, 1, SIZE)
    with open_study(source, options) as study:
        groups = None
        if by is not None:
            contents, groups = grouped(study.contents, by)
            study = replace(study, contents=contents)
        if terms is not None:
            frame = _follow(study, groups, _queries(study, terms))
            return hand_over(iter([frame]), frame.height, study.options)
        sieve, slots = study.sieve(min_count), study.ngrams(size, 1)
        simple = (
            slots.size == 1 and groups is None and not (study.lexicon.stems and study.lexicon.tags)
        )
        blocks = _words(study, sieve) if simple else _terms(study, groups, slots, sieve)
        words = word_order(slots.size)
        order = {"count": True} | words | ({} if groups is None else {"_group": False})

        def render(frame: pl.DataFrame) -> pl.DataFrame:
            term = study.lexicon.text(frame[name] for name in words).alias("term")
            return frame.select(term, *_group_column(frame, groups), PUBLIC)

        return deliver(blocks, order, render, study.runner, study.options)


def _group_column(frame: pl.DataFrame, groups: Groups | None) -> list[pl.Series]:
    return [] if groups is None else [groups.labels.gather(frame["_group"])]


def _columns(
    count: Counts, documents: Counts, rich_count: Counts, rich_words: Counts, slots: Any, words: Any
) -> dict[str, pl.Series]:
    """The columns from the sums that `spread` describes, and the totals of slots and words."""
    with np.errstate(all="ignore"):
        rate = count / slots
        columns = {
            "count": count,
            "per_million": count * 1e6 / slots,
            "documents": documents,
            "surprisal": 0.0 - np.log2(rate),
            "dispersion": np.maximum(rich_count / count - rich_words / words, 0),
        }
    return {name: pl.Series(values, nan_to_null=True) for name, values in columns.items()}


def _words(study: Study, sieve: Sieve) -> Iterator[pl.DataFrame]:
    sums = [column.to_numpy() for column in spread(study.contents, study.lexicon, study.runner)]
    counts, documents = sums[:2]
    chosen = np.flatnonzero(counts[:-1] >= sieve.min_count)
    passes, funnel = sieve.passing(chosen[:, None], documents[chosen])
    study.explain_no_rows(
        funnel + Funnel(int(np.count_nonzero(counts)), len(chosen)), sieve, "word"
    )
    total, chosen = counts.sum(), chosen[passes]
    for part in np.array_split(chosen, len(chosen) // study.runner.budget.rows(100) + 1):
        count, holders, rich_count, rich_words = (values[part] for values in sums)
        columns = _columns(count, holders, rich_count, rich_words, total, total)
        yield pl.DataFrame(word_columns(part[:, None]) | columns)


@dataclass(frozen=True)
class _Documents:
    """The group and the words of each document, and the slots and the words of each group."""

    groups: Stored
    words: Stored
    group_slots: Counts
    group_words: Counts

    @classmethod
    def of(cls, study: Study, groups: Groups | None, slots: Counts, words: Counts) -> "_Documents":
        numbers = np.zeros(len(words), np.int32) if groups is None else groups.of_document
        totals = (sum_by(numbers, sizes, len(groups or "1")) for sizes in (slots, words))
        return cls(study.runner.share(numbers), study.runner.share(words), *totals)

    def rows(
        self, postings: Postings, zeros: bool = False
    ) -> tuple[NDArray[np.intp], pl.DataFrame]:
        """A row for each term in each group where it occurs, and which term each is for."""
        terms, width = len(postings.lengths), len(self.group_words)
        cells = np.repeat(np.arange(terms) * width, postings.lengths)
        if width > 1:
            cells += self.groups.load()[postings.documents]
        if zeros or width == 1:
            listed, row = np.arange(terms * width), cells
        else:
            listed, row = np.unique(cells, return_inverse=True)
        term, group = np.divmod(listed, width)
        count = sum_by(row, postings.counts, len(listed))
        lengths = self.words.load()[postings.documents]
        rich = postings.counts > lengths * (count / np.maximum(self.group_words[group], 1))[row]
        columns = _columns(
            count,
            np.bincount(row, minlength=len(listed)),
            sum_by(row, postings.counts * rich, len(listed)),
            sum_by(row, lengths * rich, len(listed)),
            self.group_slots[group],
            self.group_words[group],
        )
        return term, pl.DataFrame({"_group": group} | columns)


def _terms(
    study: Study, groups: Groups | None, slots: NGrams, sieve: Sieve
) -> Iterator[pl.DataFrame]:
    counted = study.tally(slots, by_document=True)
    words = counted.sizes if slots.size == 1 else study.document_sizes()
    documents = _Documents.of(study, groups, counted.sizes, words)
    funnel = Funnel()
    for frame, part in counted.merge(partial(_listed, sieve, documents)):
        funnel += part
        yield frame
    study.explain_no_rows(funnel, sieve, "term")


def _listed(sieve: Sieve, documents: _Documents, terms: Terms) -> tuple[pl.DataFrame, Funnel]:
    chosen, funnel = sieve.listed(terms)
    term, frame = documents.rows(terms.postings(chosen))
    return frame.with_columns(**word_columns(terms.shown(chosen)[term])), funnel


def _queries(study: Study, terms: str | Sequence[str]) -> dict[str, Query]:
    texts = [
        text.strip()
        for item in as_list(terms)
        for text in ([item] if study.lexicon.find(item) is not None else item.split(","))
        if text.strip()
    ]
    if not texts:
        raise OptionError('--terms is empty. Give words or phrases, such as "war,peace".')
    tags = study.lexicon.tags
    queries = {text: study.query(text) for text in texts}
    return {text: query.tagged(tags) if tags else query for text, query in queries.items()}


def _follow(study: Study, groups: Groups | None, queries: dict[str, Query]) -> pl.DataFrame:
    found = hits_by_document(study.contents, study.runner, list(queries.values()))
    sizes = {1: study.document_sizes()}
    frames = []
    for text, postings in zip(queries, found, strict=True):
        size = 1 if "|" in text.split() else min(len(text.split()), SIZE)
        if size not in sizes:
            sizes[size] = study.document_sizes(size)
        _, frame = _Documents.of(study, groups, sizes[size], sizes[1]).rows(postings, zeros=True)
        frames.append(
            frame.select(pl.lit(text).alias("term"), *_group_column(frame, groups), PUBLIC)
        )
    return pl.concat(frames)
