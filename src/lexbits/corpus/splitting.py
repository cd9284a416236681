"""`--split`: where smaller documents start."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError
from lexbits._gaps import GAP_BITS, GAP_MASK, LINE, PARAGRAPH
from lexbits._ranges import distinct
from lexbits.corpus.vocabulary import Vocabulary
from lexbits.runtime.store import HeldFrame
from lexbits.tokenize.encoding import Encoded

_GAPS = {"lines": LINE, "paragraphs": PARAGRAPH}


@dataclass(frozen=True)
class Split:
    """Documents start at gaps this wide, or after so many words, or where the source says."""

    gap: int | None = None
    words: int | None = None

    @classmethod
    def parse(cls, split: str | int | None) -> "Split":
        """Read the option."""
        if split is None or str(split) in _GAPS:
            return cls(gap=_GAPS.get(str(split)))
        if not (str(split).isascii() and str(split).isdigit() and int(split) > 0):
            raise OptionError(
                f"--split takes lines, paragraphs or a number of words, not {split!r}."
            )
        return cls(words=min(int(split), 1 << 62))

    def __bool__(self) -> bool:
        return self != Split()

    def candidates(self, encoded: Encoded, all_words: bool) -> NDArray[np.int64]:
        """The tokens at which a part may start: those after a wide gap, or all the words."""
        if self.gap is not None:
            return np.flatnonzero((encoded.tokens & GAP_MASK) >= self.gap)
        if self.words is None:
            return np.empty(0, np.int64)
        types = pl.Series("type", encoded.types.decode().split("\0")[:-1], pl.String)
        codes = Vocabulary(HeldFrame(types.to_frame()), all_words).folding().codes.load()
        return np.flatnonzero(codes[encoded.tokens >> GAP_BITS] >= 0)


class Splitter:
    """Cuts batch after batch, remembering how far it is in a document that goes on."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._words = 0
        self._parts = 0

    def cut(
        self, starts: NDArray[np.int64], candidates: NDArray[np.int64], continues: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32] | None]:
        """The tokens of a batch that start a document, and those documents' `Shard.parts`.

        Without a split an empty document stays; with one, it has no parts.
        """
        if not self._split:
            return starts[int(continues) : -1], None
        if not continues:
            self._words = self._parts = 0
        if self._split.words is not None:
            _, ordinals, self._words = _number(candidates, starts, self._words)
            candidates = candidates[(ordinals % self._split.words == 0) & (ordinals > 0)]
        opening = starts[int(self._parts > 0) : -1]
        cuts = distinct(candidates, opening[opening < starts[-1]])
        rows, ordinals, self._parts = _number(cuts, starts, self._parts)
        return cuts, np.column_stack([rows, ordinals + 1]).astype(np.uint32)


def _number(
    positions: NDArray[np.int64], starts: NDArray[np.int64], earlier: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], int]:
    """Each position's document and its place there, and how many the last document has."""
    firsts = np.searchsorted(positions, starts)
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(firsts))
    ordinals = np.arange(len(positions)) - firsts[rows] + earlier
    return rows, ordinals, int(firsts[-1] - firsts[-2]) + earlier
