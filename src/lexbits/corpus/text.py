"""Tokens back to text."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, JOINED
from lexbits._ranges import expand
from lexbits.corpus.shard import Block


def stretches(
    block: Block, forms: pl.Series, starts: NDArray[np.int64], stops: NDArray[np.int64]
) -> pl.Series:
    """Ranges of tokens as written, any white space between two of them as one space."""
    lengths = stops - starts
    positions = expand(starts, lengths)
    tokens = block.tokens[positions]
    spaced = (tokens & GAP_MASK != JOINED) & (positions != np.repeat(starts, lengths))
    pieces = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(starts), dtype=np.uint32), lengths),
            "space": pl.Series(["", " "]).gather(spaced.astype(np.uint32)),
            "form": forms.gather(block.types[tokens >> GAP_BITS]),
        }
    )
    texts = (
        pieces.select(pl.col("row").set_sorted(), text=pl.col("space") + pl.col("form"))
        .group_by("row", maintain_order=True)
        .agg("text")
    )
    blank = pl.repeat("", len(starts), eager=True)
    return blank.scatter(texts["row"], texts["text"].list.join("")) if texts.height else blank


def space_before(
    block: Block, positions: NDArray[np.int64], wanted: NDArray[np.bool_]
) -> pl.Series:
    """A space where it is wanted and stands before the token, else nothing."""
    gaps = block.tokens.take(positions, mode="clip") & GAP_MASK
    return pl.Series(["", " "]).gather((wanted & (gaps != JOINED)).astype(np.uint32))
