"""Tokens back to text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, JOINED
from lexbits._ranges import expand
from lexbits.corpus.shard import Block


@dataclass(frozen=True)
class Stretches:
    """Ranges of tokens, copied out of their shard so that many can become text at once."""

    types: NDArray[np.uint32]
    spaced: NDArray[np.bool_]
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, block: Block, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> "Stretches":
        """Some ranges of a shard."""
        tokens = block.tokens[expand(starts, stops - starts)]
        return cls(block.types[tokens >> GAP_BITS], tokens & GAP_MASK != JOINED, stops - starts)


def texts(parts: Sequence[Stretches], forms: pl.Series) -> pl.Series:
    """The ranges as written, any white space before a token, the first too, as one space."""
    lengths = np.concatenate([part.lengths for part in parts])
    # Each range's tokens are followed by a NUL, which no form holds, to cut the whole at.
    ends = np.cumsum(lengths)
    types = np.insert(np.concatenate([part.types for part in parts]), ends, 0)
    kinds = np.insert(np.concatenate([part.spaced for part in parts]).astype(np.uint32), ends, 2)
    pieces = pl.Series(["", " ", "\0"]).gather(kinds) + forms.gather(types).set(
        pl.Series(kinds == 2), ""
    )
    return pl.Series(pieces.str.join("").str.split("\0")[0][: len(lengths)], dtype=pl.String)
