"""A concordance's lines, from positions to text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS
from lexbits.analysis.study import Study
from lexbits.corpus.conditions import as_number
from lexbits.corpus.shard import Block, Span
from lexbits.corpus.text import Stretches, texts
from lexbits.counting.lines import Lines

SORT_KEYS = 4
_LENGTH = "document_length"
_OWN_COLUMNS = ("doc", "position", "left", "match", "right")


@dataclass(frozen=True)
class _Part:
    """Some of a span's lines."""

    lines: Lines
    start: int
    stop: int
    lines_before: int


@dataclass(frozen=True)
class Page:
    """How lines are shown. With ``sort``, frames have the columns ``_key0``... and ``_line``."""

    study: Study
    context: int
    inner: str | None
    shown: list[str]
    sort: str | None
    lengths: bool = False

    def frames(self, found: list[Lines], most: int | None) -> Iterator[pl.DataFrame]:
        """The first lines, in the order of the corpus; at least one frame."""
        step = self.study.runner.budget.rows(200 * (self.context + 1))
        parts, done = [], 0
        for lines in found:
            count = lines.count if most is None else min(lines.count, most - done)
            parts += [
                _Part(lines, at, min(at + step, count), done + at) for at in range(0, count, step)
            ]
            done += count
        # Text is made for many shards at once, since a step costs more to start than to run.
        parts = parts or [_Part(found[0], 0, 0, 0)]
        groups = [list(group) for _, group in groupby(parts, lambda p: p.lines_before // step)]
        return self.study.runner.here.map(self._frame, groups, "Writing")

    def _frame(self, parts: list[_Part]) -> pl.DataFrame:
        ranges, tables = zip(*map(self._copy_out, parts), strict=True)
        text = texts(ranges, self.study.contents.vocabulary.table["form"])
        before, match, after = (text.gather_every(3, offset) for offset in range(3))
        spaced = match.str.starts_with(" ") & (before != "")
        before = (before + " ").zip_with(spaced, before).str.strip_prefix(" ")
        match = match.str.strip_prefix(" ")
        if self.inner is not None:
            head, tail = match.str.splitn(self.inner, 2).struct.unnest()
            cut = tail.is_not_null()
            before, after = (
                (before + head).zip_with(cut, before),
                (tail + after).zip_with(cut, after),
            )
            match = match.set(cut, self.inner)
        table: pl.DataFrame = pl.concat(tables).with_columns(left=before, match=match, right=after)
        return table.select(*_OWN_COLUMNS, pl.exclude(_OWN_COLUMNS))

    def _copy_out(self, part: _Part) -> tuple[Stretches, pl.DataFrame]:
        """The three ranges of each line, and its other columns."""
        span = part.lines.span
        block = span.shard.load()
        starts, stops, neighbours = part.lines.rows.load()[part.start : part.stop].T
        documents = block.document_at(starts)
        opening, closing = block.starts[documents], block.starts[documents + 1]
        lows = np.maximum(np.minimum(starts - self.context, neighbours), opening)
        highs = np.minimum(np.maximum(stops + self.context, neighbours + 1), closing)
        edges = np.column_stack([lows, starts, stops, highs])

        taken = (*_OWN_COLUMNS[1:], *[_LENGTH] * self.lengths)
        columns = [
            column.alias(f"{column.name}_metadata") if column.name in taken else column
            for column in span.shard.table(["doc", *self.shown], documents)
        ]
        columns.append(pl.Series("position", starts - opening))
        if self.lengths:
            columns.append(pl.Series(_LENGTH, closing - opening))
        if self.sort is not None:
            keys = self._keys(span, block, documents, starts, stops)
            columns += [key.alias(f"_key{place}") for place, key in enumerate(keys)]
            columns.append(pl.Series("_line", np.arange(len(starts)) + part.lines_before))
        return Stretches.of(block, edges[:, :3].ravel(), edges[:, 1:].ravel()), pl.DataFrame(
            columns
        )

    def _keys(
        self,
        span: Span,
        block: Block,
        documents: NDArray[np.intp],
        starts: NDArray[np.int64],
        stops: NDArray[np.int64],
    ) -> list[pl.Series]:
        """The words outward from the match, punctuation first; or a label, numbers as numbers."""
        if self.sort not in ("left", "match", "right"):
            labels = span.shard.table([str(self.sort)], documents).to_series()
            number = pl.select(as_number(pl.lit(labels))).to_series()
            return [number, *[labels] * (SORT_KEYS - 1)]
        origin, step = {"left": (starts - 1, -1), "match": (starts, 1), "right": (stops, 1)}[
            self.sort
        ]
        keys = []
        for place in range(SORT_KEYS):
            at = origin + step * place
            inside = (block.starts[documents] <= at) & (at < block.starts[documents + 1])
            types = block.types[block.tokens.take(at, mode="clip") >> GAP_BITS]
            keys.append(pl.Series(np.where(inside, self.study.lexicon.forms[types], -3)))
        return keys
