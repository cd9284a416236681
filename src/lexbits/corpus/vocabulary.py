"""The distinct tokens of a corpus, as written."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError
from lexbits.runtime.store import Held, HeldFrame, Stored, StoredFrame
from lexbits.tokenize.encoding import FIELD
from lexbits.tokenize.kinds import PUNCTUATION, WORD, fold, kind_of


@dataclass(frozen=True)
class Folding:
    """Types gathered into words."""

    words: StoredFrame
    """One column, ``word``, in sorted order: comparing words' numbers compares their text."""
    codes: Stored
    """For each type, its word's number, or its kind if it is no word."""

    @cached_property
    def column(self) -> pl.Series:
        """The words, read once."""
        return self.words.load()["word"]


class Vocabulary:
    """A type is a form as written, with its lemma and part of speech if it has them."""

    def __init__(self, types: StoredFrame, all_words: bool, usual: Folding | None = None) -> None:
        self.types = types
        self._all_words = all_words
        self._foldings = {} if usual is None else {("word", False): usual}

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row a type: ``form`` and, if any type is given, ``lemma`` and ``pos``."""
        types = self.types.load()["type"]
        if not types.str.contains(FIELD, literal=True).any():
            return types.to_frame("form")
        return (
            types.str.splitn(FIELD, 3)
            .struct.rename_fields(["form", "lemma", "pos"])
            .struct.unnest()
        )

    @property
    def size(self) -> int:
        """The number of types."""
        usual = self._foldings.get(("word", False))
        return self.types.load().height if usual is None else len(usual.codes.load())

    def require_annotations(self, column: str, option: str) -> None:
        """Refuse an option that needs ``lemma`` or ``pos``, unless some type has one."""
        if column not in self.table.columns or not (self.table[column] != "").any():
            raise OptionError(
                f"{option} needs annotations that this corpus lacks. Read CoNLL-U or "
                "vertical files or spaCy documents, or use --tokenizer sudachi or jieba. "
                "For plain text, --stem LANG groups the forms of a word."
            )

    def folding(self, layer: str = "word", keep_case: bool = False) -> Folding:
        """The words that a choice of layer and case makes of the types."""
        if (layer, keep_case) not in self._foldings:
            self._foldings[layer, keep_case] = self._fold(layer, keep_case)
        return self._foldings[layer, keep_case]

    def _kinds(self) -> NDArray[np.int8]:
        if self._all_words:
            return np.zeros(self.table.height, np.int8)
        kind = kind_of(pl.col("form"))
        if "lemma" in self.table.columns:
            # A token list holds only words; an annotated source gives its own sentence ends.
            given = pl.when(pl.col("pos").is_null()).then(WORD).otherwise(kind.clip(PUNCTUATION))
            kind = pl.when(pl.col("lemma").is_null()).then(kind).otherwise(given)
        return self.table.select(kind.cast(pl.Int8)).to_series().to_numpy()

    def _fold(self, layer: str, keep_case: bool) -> Folding:
        forms = self.table["form"]
        if layer == "lemma":
            self.require_annotations("lemma", "--layer lemma")
            lemmas = self.table["lemma"]
            forms = lemmas.zip_with(lemmas.fill_null("") != "", forms)
        folded = fold(forms, keep_case)
        codes = self._kinds().astype(np.int32)
        codes[(folded == "").to_numpy()] = PUNCTUATION
        of_words = np.flatnonzero(codes == WORD).astype(np.uint32)
        of_words = of_words[_sorting_order(folded.gather(of_words))]
        ordered = folded.gather(of_words)
        fresh = ordered.ne_missing(ordered.shift())
        codes[of_words] = np.cumsum(fresh.to_numpy(), dtype=np.int32) - 1
        return Folding(HeldFrame(ordered.filter(fresh).to_frame("word")), Held(codes))


def _sorting_order(words: pl.Series) -> NDArray[np.uint32]:
    """Comparing the first eight bytes as a number settles most pairs, and halves the time."""
    word = pl.col("word")
    start = (word + "\0" * 8).cast(pl.Binary).bin.head(8)
    order = pl.arg_sort_by(start.bin.reinterpret(dtype=pl.UInt64, endianness="big"), word)
    return words.to_frame("word").select(order).to_series().to_numpy()
