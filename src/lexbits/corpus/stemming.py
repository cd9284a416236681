"""Grouping the forms of a word by their Snowball stem."""

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

from lexbits._errors import unknown


class Stems:
    """The groups of a sorted list of words."""

    def __init__(self, language: str, words: pl.Series, counts: NDArray[np.int64]) -> None:
        try:
            self._stemmer = Stemmer.Stemmer(language.lower().replace("_", "-").partition("-")[0], 0)
        except (KeyError, UnicodeError):
            raise unknown("stemming language", language, Stemmer.algorithms()) from None
        parts = [
            pl.Series(self._stemmer.stemWords(part.to_series().to_list()), dtype=pl.String)
            for part in words.to_frame().iter_slices()
        ]
        self._stems = pl.concat([words.clear(), *parts])
        commonest = pl.col("word").sort_by("count", descending=True, maintain_order=True).first()
        frame = pl.DataFrame({"stem": self._stems, "count": counts}).with_row_index("word")
        heads = frame.select(commonest.over("stem")).to_series().to_numpy()
        self.heads: NDArray[np.uint32] = np.append(heads, np.uint32(len(words)))
        """For each word, the commonest of its group. One more entry maps to itself."""

    def of(self, terms: pl.Series) -> pl.Series:
        """Terms with each of their words stemmed."""
        stem = self._stemmer.stemWords
        return pl.Series([" ".join(stem(term.split(" "))) for term in terms], dtype=pl.String)

    def find(self, word: str) -> int | None:
        """The group that a form would belong to, though the corpus may lack the form."""
        at = self._stems.index_of(self._stemmer.stemWord(word))
        return None if at is None else int(self.heads[at])
