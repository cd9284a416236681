"""What company does one word keep?"""

from collections.abc import Callable, Iterator, Sequence
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._options import ListingOptions, Source
from lexbits.analysis.ranking import ranked
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.scoring import PUBLIC, Scorer, in_slices, word_columns, word_order
from lexbits.analysis.view import View, open_view
from lexbits.counting.marginals import Signatures, signatures
from lexbits.counting.windows import Windows
from lexbits.measures.association import ASSOCIATION
from lexbits.measures.pairs import Pairs


@analysis
def collocates(
    source: Source,
    node: str | Sequence[str],
    *,
    left: int = 5,
    right: int = 5,
    measure: str | Sequence[str] = ("llr", "pmi", "log_dice"),
    min_count: int = 5,
    positions: bool = False,
    **options: Unpack[ListingOptions],
) -> Result:
    """The words around a word or phrase, strongest first by the first measure.

    The windows of all hits are merged, so that a position counts once.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        node: A query, which may use ``*`` and ``|``, or a list of literal tokens.
        left: The words before the node that a window takes in.
        right: The words after it.
        measure: The measures, a column each.
        min_count: List only words that occur at least this often in the windows.
        positions: Add the columns ``left5`` to ``right5``, which share out ``count`` by distance.

    Returns:
        ``term``, ``count``, ``count1`` (positions in the windows), ``count2`` (the term in the
        corpus), ``total``, ``expected`` and the measures.
    """
    scorer = Scorer(ASSOCIATION.select(measure))
    view = open_view(source, options)
    filters = view.filters(min_count)
    slots = view.windows(node, left, right)
    found = signatures(view.contents, view.lexicon, view.runner, slots, filters)
    if len(slots.hits):
        view.explain_no_rows(found.left, filters, "collocate")
    else:
        view.explain_no_hits(node)
    placed = _placed(view, slots) if positions else None

    def render(frame: pl.DataFrame) -> pl.DataFrame:
        rows = frame.select(view.lexicon.text([frame["_word0"]]).alias("term"), PUBLIC)
        return rows if placed is None else rows.with_columns(placed(frame["_word0"]))

    order = scorer.order | word_order(1)
    return ranked(view, _scored(view, found, len(slots.hits), scorer), order, render)


def _placed(view: View, windows: Windows) -> Callable[[pl.Series], list[pl.Series]]:
    """A function that gives some words' counts at each distance."""
    cells, heads = (
        windows.by_distance(view.runner),
        pl.Series(view.lexicon.heads),
    )
    cells = cells.with_columns(word=heads.gather(cells["word"]))

    def columns(words: pl.Series) -> list[pl.Series]:
        own = heads.gather(words).to_frame("word").with_row_index().join(cells, on="word")
        table = np.zeros((windows.reach.left + 1 + windows.reach.right, len(words)), np.int64)
        np.add.at(
            table, (own["distance"] + windows.reach.left, own["index"]), own["count"].to_numpy()
        )
        return [
            pl.Series(f"{'left' if distance < 0 else 'right'}{abs(distance)}", counts)
            for distance, counts in enumerate(table, -windows.reach.left)
            if distance
        ]

    return columns


def _scored(
    view: View, found: Signatures, hits: int, scorer: Scorer[Pairs]
) -> Iterator[pl.DataFrame]:
    lexicon = view.lexicon
    elsewhere = view.word_counts - lexicon.per_word(found.tallies[0])
    total = int(elsewhere.sum())
    for block in in_slices(found):
        shown, count = block[:, :1], block[:, 1]
        count2 = elsewhere[shown if lexicon.stems is None else lexicon.stems.heads[shown]][:, 0]
        pairs = Pairs(count, found.total, count2, total, found.left.frequent, hits)
        yield pl.DataFrame(word_columns(shown) | {"count": count}).with_columns(
            pl.repeat(found.total, len(block), dtype=pl.Int64, eager=True).alias("count1"),
            pl.Series("count2", count2),
            pl.repeat(total, len(block), dtype=pl.Int64, eager=True).alias("total"),
            pl.Series("expected", pairs.expected),
            *scorer.columns(pairs),
        )
    scorer.explain_nulls("The windows cover the whole corpus, or one word fills it.")
