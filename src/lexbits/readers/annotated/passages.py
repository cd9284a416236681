"""What the readers of annotated text share: a token a line, among lines of mark-up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import PARAGRAPH
from lexbits.readers.streams.stream import Stream, line_chunks

Labels = dict[str, str]


@dataclass(frozen=True)
class Passage:
    """Tokens, as in `Tokens.frame`, that open a document or, with no labels, go on with one."""

    tokens: pl.DataFrame
    labels: Labels | None


def numbered_lines(stream: Stream) -> Iterator[pl.DataFrame]:
    """The lines in chunks, as ``number`` and ``line``."""
    done = 1
    for chunk in line_chunks(stream):
        text = chunk.replace(b"\x1f", b" ").decode().replace("\n\ufeff", "\n")
        lines = pl.Series("line", [text]).str.split("\n")[0].head(-1).alias("line")
        yield lines.to_frame().with_row_index("number", done)
        done += len(lines)


class Assembler:
    """Makes passages of chunk after chunk, keeping what one leaves pending for the next."""

    def __init__(self) -> None:
        self._gap = PARAGRAPH
        self._labels: Labels | None = {}

    def passages(
        self,
        tokens: pl.DataFrame,
        rows: NDArray[np.intp],
        gaps: NDArray[np.uint8],
        openings: dict[int, Labels],
    ) -> Iterator[Passage]:
        """The passages of a chunk.

        ``tokens`` has ``form``, ``lemma`` and ``pos`` for the lines at ``rows``. Each line has the
        gap that it puts before the next token, and some lines open a document.
        """
        widest = np.maximum.reduceat(np.append(np.uint8(self._gap), gaps), np.append(0, rows + 1))
        self._gap, done = widest[-1], 0
        tokens = tokens.with_columns(gap=widest[:-1])
        for row, labels in [*openings.items(), (len(gaps), None)]:
            if (stop := int(np.searchsorted(rows, row))) > done:
                yield Passage(tokens[done:stop], self._labels)
                done, self._labels = stop, None
            self._labels = self._labels if labels is None else labels


def judged_as_text(tokens: pl.DataFrame, unsegmented: pl.Series) -> pl.DataFrame:
    """Where no sentences are given, a full stop loses its annotation, and so ends one."""
    ends = pl.col("form").str.contains(r"^[\p{Sentence_Terminal}…]$") & unsegmented
    return tokens.with_columns(pl.when(~ends).then(pl.col("lemma", "pos")).name.keep())
