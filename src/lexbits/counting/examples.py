"""A few occurrences of each of many terms, in one pass."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, SENTENCE
from lexbits.corpus.contents import Contents
from lexbits.corpus.lexicon import Lexicon
from lexbits.corpus.shard import Span, spans_of
from lexbits.counting.lines import Lines
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Held, Stored


def examples(
    contents: Contents,
    lexicon: Lexicon,
    runner: Runner,
    terms: pl.DataFrame,
    of_document: NDArray[np.int32] | None,
    most: int,
    seed: int,
) -> tuple[list[Lines], pl.Series]:
    """Up to so many occurrences of each term, drawn at random; and the row that each line is for.

    ``terms`` has a column of words for each place and, if documents have groups, ``group`` last.
    """
    size = terms.width - (of_document is not None)
    opens = np.zeros(lexicon.other + 3, bool)
    opens[terms.to_series().to_numpy()] = True
    search = _Search(
        tuple(runner.share(lexicon.at_place(lexicon.codes, place)) for place in range(size)),
        runner.share(opens),
        None if of_document is None else runner.share(of_document),
        terms.cast(pl.Int32),
        most,
        seed,
    )
    spans, best = spans_of(contents.shards, runner.budget.rows(120)), list[pl.DataFrame]()
    for number, part in enumerate(runner.map(search, spans, "Finding lines")):
        best = [_luckiest(pl.concat([*best, part.with_columns(span=number)]), most)]
    drawn = best[0].sort("span", "start")
    lines = []
    for number, span in enumerate(spans):
        starts = drawn.filter(span=number)["start"].to_numpy()
        lines.append(
            Lines(span, Held(np.column_stack([starts, starts + size, starts])), len(starts))
        )
    return lines, drawn["row"]


@dataclass(frozen=True)
class _Search:
    places: tuple[Stored, ...]
    opens: Stored
    of_document: Stored | None
    terms: pl.DataFrame
    most: int
    seed: int

    def __call__(self, span: Span) -> pl.DataFrame:
        block = span.shard.load()
        tokens, codes = block.tokens, [place.load()[block.types] for place in self.places]
        stop = min(span.stop, len(tokens) - len(codes) + 1)
        opens = self.opens.load()[codes[0]]
        starts = span.start + np.flatnonzero(opens[tokens[span.start : max(stop, 0)] >> GAP_BITS])
        for place in range(1, len(codes)):
            starts = starts[tokens[starts + place] & GAP_MASK < SENTENCE]
        keys = [words[tokens[starts + place] >> GAP_BITS] for place, words in enumerate(codes)]
        documents = block.document_at(starts)
        if self.of_document is not None:
            keys.append(self.of_document.load()[documents + span.first_document])
        # A lot depends only on the place in the corpus, and so not on the shards.
        lots = (documents + span.first_document << 32) + starts - block.starts[documents]
        found = pl.DataFrame(keys, self.terms.columns).with_columns(
            start=starts, lot=_scrambled(lots.astype(np.uint64), self.seed)
        )
        found = found.join(self.terms.with_row_index("row"), on=self.terms.columns)
        return _luckiest(found.select("row", "start", "lot"), self.most)


def _scrambled(numbers: NDArray[np.uint64], seed: int) -> NDArray[np.uint64]:
    for key in np.random.SeedSequence(seed).generate_state(3, np.uint64):
        numbers = (numbers ^ numbers >> np.uint64(31) ^ key) * np.uint64(0x9E3779B97F4A7C15)
    return numbers


def _luckiest(found: pl.DataFrame, most: int) -> pl.DataFrame:
    return (
        found.group_by("row")
        .agg(pl.all().bottom_k_by("lot", most))
        .explode(~pl.selectors.by_name("row"))
    )
