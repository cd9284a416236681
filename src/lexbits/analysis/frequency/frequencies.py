"""How often does each term occur, and how evenly?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError, listing
from lexbits._limits import SIZE
from lexbits._notes import note
from lexbits._options import ListingOptions, Source, as_list, whole_number
from lexbits.analysis.ranking import ranked
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.scoring import PUBLIC, word_columns, word_order
from lexbits.analysis.view import View, open_view
from lexbits.corpus.dispersion import word_dispersion
from lexbits.corpus.documents.groups import Groups
from lexbits.counting.filters import TermFilter, TermsLeft
from lexbits.counting.grouping import sum_by
from lexbits.counting.ngrams import NGrams
from lexbits.counting.slots import Counts
from lexbits.counting.terms import Postings, Terms
from lexbits.runtime.store import Stored


@analysis
def frequencies(
    source: Source,
    *,
    size: int = 1,
    by: str | None = None,
    terms: str | Sequence[str] | None = None,
    min_count: int = 1,
    **options: Unpack[ListingOptions],
) -> Result:
    """Terms by how often they occur, with their spread over the documents.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        size: The words in a term, 1 to 5.
        by: Count within the groups of this column, or of its bins, as in ``year:10``.
        terms: Follow just these queries, in a list or parted by commas, through every group in
            order, zeros included. The filters apply to each as a whole.
        min_count: List only terms that occur at least this often in the whole corpus.

    Returns:
        ``term``, ``group`` (with ``by``), ``count``, ``per_million`` (words),
        ``documents``, ``surprisal`` (bits) and ``dispersion`` (Gries's DP: 0 is even).
    """
    whole_number("size", size, 1, SIZE)
    view = open_view(source, options)
    view, groups = view.grouped(by)
    if terms is not None:
        return Result.of(_follow(view, groups, _texts(view, terms), size, min_count), view.page)
    filters, slots = view.filters(min_count), view.ngrams(size, 1)
    simple = slots.size == 1 and groups is None and not (view.lexicon.stems and view.lexicon.tags)
    blocks = _words(view, filters) if simple else _terms(view, groups, slots, filters)
    words = word_order(slots.size)
    order = {"count": True} | words | ({} if groups is None else {"_group": False})

    def render(frame: pl.DataFrame) -> pl.DataFrame:
        term = view.lexicon.text(frame[name] for name in words).alias("term")
        return frame.select(term, *_group_column(frame, groups), PUBLIC)

    return ranked(view, blocks, order, render)


def _group_column(frame: pl.DataFrame, groups: Groups | None) -> list[pl.Series]:
    return [] if groups is None else [groups.labels.gather(frame["_group"])]


def _columns(
    count: Counts, documents: Counts, rich_count: Counts, rich_words: Counts, slots: Any, words: Any
) -> dict[str, pl.Series]:
    """The columns, from the sums of `word_dispersion` and the totals of slots and words."""
    with np.errstate(all="ignore"):
        rate = count / slots
        columns = {
            "count": count,
            "per_million": count * 1e6 / words,
            "documents": documents,
            "surprisal": 0.0 - np.log2(rate),
            "dispersion": np.maximum(rich_count / count - rich_words / words, 0),
        }
    return {name: pl.Series(values, nan_to_null=True) for name, values in columns.items()}


def _words(view: View, filters: TermFilter) -> Iterator[pl.DataFrame]:
    sums = [
        column.to_numpy() for column in word_dispersion(view.contents, view.lexicon, view.runner)
    ]
    counts, documents = sums[:2]
    chosen = np.flatnonzero(counts[:-1] >= filters.min_count)
    passes, left = filters.passing(chosen[:, None], documents[chosen])
    view.explain_no_rows(
        left + TermsLeft(int(np.count_nonzero(counts)), len(chosen)), filters, "word"
    )
    total, chosen = counts.sum(), chosen[passes]
    for part in np.array_split(chosen, len(chosen) // view.runner.budget.rows(100) + 1):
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
    def of(cls, view: View, groups: Groups | None, slots: Counts, words: Counts) -> "_Documents":
        numbers = np.zeros(len(words), np.int32) if groups is None else groups.of_document
        totals = (sum_by(numbers, sizes, len(groups or "1")) for sizes in (slots, words))
        return cls(view.runner.share(numbers), view.runner.share(words), *totals)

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
    view: View, groups: Groups | None, slots: NGrams, filters: TermFilter
) -> Iterator[pl.DataFrame]:
    counted = view.tally(slots, by_document=True)
    words = counted.sizes if slots.size == 1 else view.document_sizes()
    documents = _Documents.of(view, groups, counted.sizes, words)
    left = TermsLeft()
    for frame, part in counted.merge(partial(_listed, filters, documents)):
        left += part
        yield frame
    view.explain_no_rows(left, filters, "term")


def _listed(
    filters: TermFilter, documents: _Documents, terms: Terms
) -> tuple[pl.DataFrame, TermsLeft]:
    chosen, left = filters.listed(terms)
    term, frame = documents.rows(terms.postings(chosen))
    return frame.with_columns(**word_columns(terms.shown(chosen)[term])), left


def _texts(view: View, terms: str | Sequence[str]) -> list[str]:
    texts = [
        text.strip()
        for item in as_list(terms)
        for text in ([item] if view.lexicon.find(item) is not None else item.split(","))
        if text.strip()
    ]
    if not texts:
        raise OptionError('--terms is empty. Give words or phrases, such as "war,peace".')
    return list(dict.fromkeys(texts))


def _follow(
    view: View, groups: Groups | None, texts: list[str], size: int, min_count: int
) -> pl.DataFrame:
    """A row for each query in each group. One that occurs nowhere is listed unless filtered out."""
    filters, frames, dropped = view.filters(min_count), [], []
    stopwords = set(view.lexicon.fold(view.listing.stopwords or ()).str.to_lowercase())
    for text in texts:
        words = view.lexicon.fold(text.split()).str.to_lowercase()
        length = 1 if "|" in words else min(len(words), SIZE)
        if size not in (1, length):
            raise OptionError(
                f"--terms follows {text!r} whatever its size, and --size is {size}. Drop one."
            )
        postings = view.postings(view.pattern(text, tagged=True))
        documents = _Documents.of(view, groups, view.document_sizes(length), view.document_sizes())
        _, frame = documents.rows(postings, zeros=True)
        frame = frame.select(pl.lit(text).alias("term"), *_group_column(frame, groups), PUBLIC)
        rare = max(postings.counts.sum(), 1) < filters.min_count
        narrow = max(len(postings.documents), 1) < filters.min_documents
        if rare or narrow or not stopwords.isdisjoint((words[0], words[-1])):
            dropped.append(repr(text))
            frame = frame.clear()
        frames.append(frame)
    if dropped:
        note(f"--min-count, --min-documents or --stopwords left out {listing(dropped)}.")
    return pl.concat(frames)
