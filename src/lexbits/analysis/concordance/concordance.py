"""The lines behind a number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._errors import OptionError, unknown
from lexbits._limits import WINDOW
from lexbits._notes import note
from lexbits._options import Source, WritingOptions, as_list, note_unused, whole_number
from lexbits.analysis.concordance.lines import Layout
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.view import Query, View, open_view
from lexbits.corpus.documents.conditions import as_number, find_column
from lexbits.readers import match_column
from lexbits.runtime.store import Store
from lexbits.search.hits import SHARE_OF_MEMORY, Hits
from lexbits.search.pattern import Pattern
from lexbits.search.sorting import ByDocument, ByWords, sort_hits

_USUAL_SIDE = 5
_SIDES = {
    "left": [(False, -1 - place) for place in range(4)],
    "match": [(False, place) for place in range(4)],
    "right": [(True, place) for place in range(4)],
}


@analysis
def concordance(
    source: Source,
    query: str | Sequence[str],
    *,
    near: str | Sequence[str] | None = None,
    left: int | None = None,
    right: int | None = None,
    window: int | None = None,
    sort: str | None = None,
    context: int = 10,
    sample: int | None = None,
    seed: int = 0,
    show: str | Sequence[str] | None = None,
    lengths: bool = False,
    **options: Unpack[WritingOptions],
) -> Result:
    """Each occurrence of a word or phrase in its context, as written.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        query: Words, which may use ``*`` and ``|``, or a list of literal tokens.
        near: Only lines with this word nearby: one for each that `collocates` counts or, with
            ``window``, one for each pair that `collocations` counts.
        left: How many words before the query ``near`` may stand; 5 if not given.
        right: How many words after it; 5 if not given.
        window: How many words after the query ``near`` may stand, counting every pair.
        sort: ``left``, ``match``, ``right`` or a metadata column; else the order of the corpus.
        context: The tokens shown on each side.
        sample: Show only this many lines, drawn at random.
        seed: The seed of that draw.
        show: Metadata columns to add.
        lengths: Add ``document_length``, the tokens in each line's document.

    Returns:
        ``doc``, ``position`` (tokens before the match in its document), ``left``, ``match``,
        ``right`` and the columns shown. The three texts together are the line.
    """
    context = whole_number("context", context, 0, WINDOW)
    sample = None if sample is None else whole_number("sample", sample, 0)
    seed = whole_number("seed", seed, 0)
    if near is None and (left, right, window) != (None, None, None):
        raise OptionError("--left, --right and --window say where --near WORD may stand. Add it.")
    if window is not None and (left, right) != (None, None):
        raise OptionError(
            "Give --window for the lines of `collocations`, or --left and --right for those of "
            "`collocates`, but not both."
        )
    note_unused("without --sample", seed=seed != 0 and sample is None)
    view = open_view(source, options, WritingOptions)
    columns = view.contents.columns
    names = [n for each in as_list(show) for n in ([each] if each in columns else each.split(","))]
    shown = tuple(dict.fromkeys(find_column(name, columns) for name in names))
    search = Search(query, near, left, right, window, sample, seed, _sort_key(sort, columns))
    key = "lines", view.contents, view.matching, repr(search)
    hits, inner = view.runner.cached(key, SHARE_OF_MEMORY, partial(search.run, view))
    layout = Layout(view, context, inner, shown, lengths)
    return Result(layout.frames(hits, view.page.within(len(hits))), len(hits))


def _sort_key(sort: str | None, columns: Sequence[str]) -> str | None:
    if sort is None or sort in _SIDES:
        return sort
    column = match_column(sort, columns)
    if column is None:
        raise unknown("sort order", sort, [*_SIDES, *columns])
    return column


@dataclass(frozen=True)
class Search:
    """Which hits a concordance lists, and in what order."""

    query: Query
    near: Query | None
    left: int | None
    right: int | None
    window: int | None
    sample: int | None
    seed: int
    sort: str | None

    def run(self, view: View, store: Store) -> tuple[Hits, str | None]:
        """The hits, and the text to mark in each if that is not all of it."""
        node = view.pattern(self.query, self.window is not None, tagged=self.near is None)
        hits = view.hits(node, store) if self.near is None else self._near(view, node, store)
        if not hits and self.near is None:
            view.explain_no_hits(self.query)
        elif not hits:
            note(f"No rows: {self.near!r} does not occur that near to {self.query!r}.")
        if self.sample is not None and self.sample < len(hits):
            note(f"A random sample of {self.sample:,} of the {len(hits):,} lines.")
            hits = hits.sample(self.sample, self.seed)
        if self.sort is not None:
            hits = sort_hits(hits, _keys(view, self.sort), view.runner, store)
        return hits, node.inner

    def _near(self, view: View, node: Pattern, store: Store) -> Hits:
        lexicon, near = view.lexicon, view.pattern(self.near or "", literal=True)
        if self.window is None:
            lexicon.check_pattern(1, "a collocate")
            reach = view.reach(*(_USUAL_SIDE if n is None else n for n in (self.left, self.right)))
            function = reach.with_each
        else:
            lexicon.check_pattern(2, "a pair")
            node, near = replace(node, tags=lexicon.tags[:1]), replace(near, tags=lexicon.tags[1:])
            reach = view.reach(0, whole_number("window", self.window, 1, WINDOW))
            function = reach.with_each_after
        return view.hits(node).derived(view.runner, store, function, reach.width, view.hits(near))


def _keys(view: View, sort: str) -> ByWords | ByDocument:
    """The words outward from the match, punctuation first; or a label, numbers as numbers."""
    if sort in _SIDES:
        return ByWords(view.runner.share((view.lexicon.forms + 3).astype(np.uint32)), _SIDES[sort])
    labels = pl.concat(view.contents.tables([sort])).to_series().to_frame("label")
    order = labels.unique().sort(as_number(pl.col("label")), "label", nulls_last=True)
    ranks = labels.join(order.with_row_index(), "label", nulls_equal=True, maintain_order="left")
    return ByDocument(view.runner.share(ranks["index"].to_numpy()))
