"""A concordance's lines, from hits to text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lexbits.analysis.view import View
from lexbits.search.hits import Hits, Matches
from lexbits.search.text import Stretches, texts, whole_tokens

_LENGTH = "document_length"
_OWN_COLUMNS = ("doc", "position", "left", "match", "right")


@dataclass(frozen=True)
class Layout:
    """How lines are shown."""

    view: View
    context: int
    inner: str | None = None
    shown: tuple[str, ...] = ()
    lengths: bool = False

    def frames(self, hits: Hits, wanted: range) -> Iterator[pl.DataFrame]:
        """The lines at some places of the hits' order; at least one frame."""
        step = self.view.runner.budget.rows(200 * (self.context + 1))
        pages = [wanted[at : at + step] for at in range(0, max(len(wanted), 1), step)]
        return self.view.runner.here.map(partial(self._frame, hits), pages, "Writing")

    def _frame(self, hits: Hits, page: range) -> pl.DataFrame:
        """Text is made for many shards at once, since a step costs more to start than to run."""
        numbers = hits.page(page.start, page.stop)
        ascending = np.argsort(numbers)
        ranges, tables = zip(*map(self._copy_out, hits.take(numbers[ascending])), strict=True)
        text = texts(ranges, self.view.contents.vocabulary)
        before, match, after = (text.gather_every(3, offset) for offset in range(3))
        spaced = match.str.starts_with(" ") & (before != "")
        before = (before + " ").zip_with(spaced, before).str.strip_prefix(" ")
        match = match.str.strip_prefix(" ")
        if self.inner is not None:
            head, tail = match.str.splitn(self.inner, 2).struct.unnest()
            cut = tail.is_not_null()
            before = (before + head).zip_with(cut, before)
            after = (tail + after).zip_with(cut, after)
            match = match.set(cut, self.inner)
        table: pl.DataFrame = pl.concat(tables).with_columns(left=before, match=match, right=after)
        table = table.select(*_OWN_COLUMNS, pl.exclude(_OWN_COLUMNS))
        return table if hits.order is None else table.gather(np.argsort(ascending))

    def _copy_out(self, matches: Matches) -> tuple[Stretches, pl.DataFrame]:
        """The three ranges of each line, and its other columns."""
        block, shard, starts, stops = (
            matches.block,
            matches.run.shard,
            matches.starts,
            matches.stops,
        )
        documents = block.document_at(starts)
        opening, closing = block.starts[documents], block.starts[documents + 1]
        lows, highs = starts - self.context, stops + self.context
        if matches.marks is not None:
            lows, highs = np.minimum(lows, matches.marks), np.maximum(highs, matches.marks + 1)
        limits = (lows, -1), (starts, -1), (stops, 1), (highs, 1)
        whole = partial(whole_tokens, block, self.view.contents.vocabulary)
        edges = np.column_stack([whole(at, step).clip(opening, closing) for at, step in limits])

        taken = (*_OWN_COLUMNS[1:], *[_LENGTH] * self.lengths)
        columns = [
            column.alias(f"{column.name}_metadata") if column.name in taken else column
            for column in shard.table(["doc", *self.shown], shard.among_kept(documents))
        ]
        columns.append(pl.Series("position", starts - opening))
        if self.lengths:
            columns.append(pl.Series(_LENGTH, closing - opening))
        ranges = Stretches.of(block, edges[:, :3].ravel(), edges[:, 1:].ravel())
        return ranges, pl.DataFrame(columns)
