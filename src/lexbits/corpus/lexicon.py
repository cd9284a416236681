"""The words that one query sees: the vocabulary under its case, layer, stems and tags."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError, unknown
from lexbits._kernels import kernel
from lexbits._lazy import lazy
from lexbits._options import flag
from lexbits.corpus.contents import Contents
from lexbits.corpus.stemming import Stems, stems_of
from lexbits.corpus.type_counts import type_counts
from lexbits.corpus.vocabulary import WORD_LAYERS, Vocabulary
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Held
from lexbits.tokenize.kinds import fold


@dataclass(frozen=True)
class Matching:
    """Which tokens count as the same word."""

    keep_case: bool = False
    stem: str | None = None
    layer: str = "word"
    pos: str | None = None

    def __post_init__(self) -> None:
        for name in ("stem", "layer", "pos"):
            if not isinstance(getattr(self, name), str | None):
                raise OptionError(f"{flag(name)} takes a string, not {getattr(self, name)!r}.")
        if self.of_tags:
            if self.stem:
                raise OptionError(f"--stem is for words, and --layer {self.layer} counts tags.")
            object.__setattr__(self, "keep_case", True)

    @property
    def of_tags(self) -> bool:
        """Whether the layer holds tags, which keep their spelling."""
        return self.layer not in WORD_LAYERS


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words are numbered in sorted order. With stems, the commonest form stands for its group."""

    vocabulary: Vocabulary
    matching: Matching
    words: pl.Series
    forms: NDArray[np.int32]
    """For each type, its word before stemming, or its kind if it is no word."""
    stems: Stems | None
    tags: tuple[NDArray[np.bool_], ...]
    """For each place in the ``pos`` pattern, the types that fit it."""

    @classmethod
    def of(cls, contents: Contents, matching: Matching, runner: Runner) -> "Lexicon":
        """The lexicon of a corpus under some options. Later calls find it ready."""
        vocabulary, stem = contents.vocabulary, matching.stem

        def make() -> Lexicon:
            folding = vocabulary.folding(matching.layer, bool(matching.keep_case))
            words, forms, stems = folding.column, folding.codes.load(), None
            if stem:
                key = "stems", folding, stem
                keys = runner.cache.get(key, lambda: stems_of(stem, words), _bytes)
                counts = _sum_by_word(forms, type_counts(contents, runner), len(words))
                stems = Stems(stem, keys, counts)
            return cls(vocabulary, matching, words, forms, stems, _tags(vocabulary, matching.pos))

        # Which form stands for a stem depends on the documents.
        key = "lexicon", contents if stem else vocabulary, matching
        return runner.cache.get(key, make, lambda made: made._bytes)

    @property
    def _bytes(self) -> int:
        return len(self.forms) * (len(self.tags) + 32 * (self.stems is not None))

    @property
    def is_usual(self) -> bool:
        """Whether no option has changed what a word is."""
        return self.matching == Matching()

    @property
    def other(self) -> int:
        """The number for any word whose tag does not fit: it is counted, but never listed."""
        return len(self.words)

    @lazy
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

    def per_word(self, counts: NDArray[np.int64], place: int | None = 0) -> NDArray[np.int64]:
        """Counts of types as counts of words at a place in the pattern, if any; `other` is last."""
        codes = self.codes if place is None else self.at_place(self.codes, place)
        return _sum_by_word(codes, counts, self.other + 1)

    def check_pattern(self, size: int, what: str) -> None:
        """Refuse a ``pos`` pattern that does not have a tag for each of so many words."""
        if self.tags and len(self.tags) != size:
            raise OptionError(
                f"--pos needs one tag for each word of {what}, which is {size}, but has "
                f'{len(self.tags)}. Use * for any tag, as in "ADJ *".'
            )

    def fold(self, texts: Iterable[str]) -> pl.Series:
        """Texts in the form in which words are counted."""
        texts = texts if isinstance(texts, pl.Series) else pl.Series(list(texts), dtype=pl.String)
        return texts if self.matching.of_tags else fold(texts, self.matching.keep_case)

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


def _bytes(strings: pl.Series) -> float:
    return strings.estimated_size() + 16 * len(strings)


def _sum_by_word(
    codes: NDArray[np.int32], counts: NDArray[np.int64], size: int
) -> NDArray[np.int64]:
    sums = np.zeros(size, np.int64)
    _add_words(sums, Held(codes).load(), Held(counts).load())
    return sums


@kernel
def _add_words(
    sums: NDArray[np.int64], codes: NDArray[np.int32], counts: NDArray[np.int64]
) -> None:
    for each in range(len(codes)):
        if counts[each] and codes[each] >= 0:
            sums[codes[each]] += counts[each]


def _tags(vocabulary: Vocabulary, pattern: str | None) -> tuple[NDArray[np.bool_], ...]:
    if not pattern or not pattern.split():
        return ()
    vocabulary.require("pos", "--pos")
    tags = vocabulary.attribute("pos")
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
