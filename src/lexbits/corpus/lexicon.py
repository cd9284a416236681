"""The words that one query sees: the vocabulary under its case, layer, stems and tags."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError, unknown
from lexbits._options import Matching, one_of
from lexbits.corpus.stemming import Stems
from lexbits.corpus.vocabulary import Vocabulary
from lexbits.tokenize.kinds import fold


@dataclass(frozen=True)
class Lexicon:
    """Words are numbered in sorted order. With stems, the commonest form stands for its group."""

    vocabulary: Vocabulary
    keep_case: bool
    words: pl.Series
    forms: NDArray[np.int32]
    """For each type, its word before stemming, or its kind if it is no word."""
    stems: Stems | None
    tags: tuple[NDArray[np.bool_], ...]
    """For each place in the ``pos`` pattern, the types that fit it."""
    is_usual: bool
    """Whether no option has changed what a word is."""

    @classmethod
    def of(
        cls, vocabulary: Vocabulary, options: Matching, counts: Callable[[], NDArray[np.int64]]
    ) -> "Lexicon":
        """The lexicon for some options; ``counts`` gives each type's, should stems need them."""
        keep_case = bool(options.get("keep_case"))
        layer = one_of("layer", options.get("layer", "word"), ("word", "lemma"))
        folding = vocabulary.folding(layer, keep_case)
        words, forms = folding.column, folding.codes.load()
        stem, pos = options.get("stem"), options.get("pos")
        stems = Stems(stem, words, _sum_by_word(forms, counts(), len(words))) if stem else None
        usual = layer == "word" and not (keep_case or stem or pos)
        return cls(vocabulary, keep_case, words, forms, stems, _tags(vocabulary, pos or ""), usual)

    @property
    def other(self) -> int:
        """The number for any word whose tag does not fit: it is counted, but never listed."""
        return len(self.words)

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """For each type, the word that it counts as, or its kind if it is no word."""
        if self.stems is None:
            return self.forms
        return np.where(self.forms < 0, self.forms, self.stems.heads[self.forms]).astype(np.int32)

    @property
    def heads(self) -> NDArray[np.uint32]:
        """For each word before stemming, and for `other`, the word that it counts as."""
        return (
            np.arange(self.other + 1, dtype=np.uint32) if self.stems is None else self.stems.heads
        )

    def at_place(self, codes: NDArray[np.int32], place: int) -> NDArray[np.int32]:
        """Codes with `other` for the words that do not fit a place in the pattern."""
        if not self.tags:
            return codes
        return np.where((codes < 0) | self.tags[place], codes, np.int32(self.other))

    def per_word(self, type_counts: NDArray[np.int64], place: int | None = 0) -> NDArray[np.int64]:
        """Counts of types as counts of words at a place in the pattern, if any; `other` is last."""
        codes = self.codes if place is None else self.at_place(self.codes, place)
        return _sum_by_word(codes, type_counts, self.other + 1)

    def check_pattern(self, size: int, what: str) -> None:
        """Refuse a ``pos`` pattern that does not have a tag for each of so many words."""
        if self.tags and len(self.tags) != size:
            raise OptionError(
                f"--pos needs one tag for each word of {what}, which is {size}, but has "
                f'{len(self.tags)}. Use * for any tag, as in "ADJ *".'
            )

    def fold(self, texts: Iterable[str]) -> pl.Series:
        """Texts in the form in which words are counted."""
        return fold(pl.Series(list(texts), dtype=pl.String), self.keep_case)

    def find(self, text: str) -> int | None:
        """The word that a text counts as, if the corpus has it."""
        word = self.fold([text])[0]
        at = int(self.words.search_sorted(word))
        if at < len(self.words) and self.words[at] == word:
            return at if self.stems is None else int(self.stems.heads[at])
        return None if self.stems is None else self.stems.find(word)

    def text(self, numbers: Iterable[pl.Series]) -> pl.Series:
        """Terms, from a column of word numbers for each of their places."""
        first, *rest = (self.words.gather(column) for column in numbers)
        return pl.select(pl.concat_str(first, *rest, separator=" ")).to_series() if rest else first


def _sum_by_word(
    codes: NDArray[np.int32], counts: NDArray[np.int64], size: int
) -> NDArray[np.int64]:
    sums = np.zeros(size + 2, np.int64)  # The two kinds that are no word fall in the last two.
    np.add.at(sums, codes.astype(np.intp), counts)
    return sums[:size]


def _tags(vocabulary: Vocabulary, pattern: str) -> tuple[NDArray[np.bool_], ...]:
    if not pattern.split():
        return ()
    vocabulary.require_annotations("pos", "--pos")
    tags = vocabulary.table["pos"].fill_null("")
    known = tags.unique().sort().to_list()
    places = []
    for place in pattern.split():
        fitting = []
        for choice in [place] if place in known else place.split("|"):
            found = [tag for tag in known if tag == choice or fnmatchcase(tag, choice)]
            if not found:
                raise unknown("part of speech", choice, filter(None, known))
            fitting += found
        places.append(tags.is_in(fitting).to_numpy())
    return tuple(places)
