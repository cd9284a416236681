"""The choice of tokenizer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexbits._errors import unknown
from lexbits.tokenize.encoding import Encoded, encode_text, encode_types
from lexbits.tokenize.languages import language, language_code
from lexbits.tokenize.rules import split_chunk
from lexbits.tokenize.segmenters import SEGMENTERS, Segment, checked, forms_of, segment_documents

NAMES = ("icu", "whitespace", *SEGMENTERS)

_BYTES_WORTH_A_PROCESS = 1 << 18
_SEGMENTED_AT_ONCE = 1 << 20  # That takes seconds, so larger batches would leave cores idle.


@dataclass(frozen=True)
class Tokenizer:
    """A way to cut text into tokens."""

    name: str = "icu"
    language: str = "en"
    function: Segment | None = field(default=None, compare=False)
    """The user's own, whose name is ``custom``. An index does not keep it."""

    @classmethod
    def choose(
        cls, tokenizer: str | Callable[[str], Iterable[str]] = "icu", language: str = "en"
    ) -> "Tokenizer":
        """The tokenizer that the options of the same names ask for."""
        if callable(tokenizer):
            return cls("custom", language_code(language), checked(tokenizer))
        if tokenizer not in NAMES:
            raise unknown("tokenizer", tokenizer, NAMES)
        return cls(tokenizer, language_code(language))

    @property
    def all_words(self) -> bool:
        """Whether the text is taken as already tokenised, so that every token is a word."""
        return self.name == "whitespace"

    @property
    def recorded(self) -> dict[str, str]:
        """The arguments that make this tokenizer again, as an index keeps them."""
        return {"name": self.name, "language": self.language}

    def batch_bytes(self, most: int) -> int:
        """How much text to give one task."""
        return min(most, _SEGMENTED_AT_ONCE) if self.name in SEGMENTERS else most

    @property
    def _segment(self) -> Segment | str | None:
        return self.name if self.name in SEGMENTERS else self.function

    def encode(
        self, text: bytes, documents: int, processes: int = 1, by_lines: bool = False
    ) -> Encoded:
        """Tokenise NUL-terminated documents."""
        if self._segment is None:
            return encode_text(
                text, documents, None if self.all_words else self.language, processes
            )
        arguments = self._segment, text.decode(), by_lines
        if self.function is None and processes > 1 and len(text) >= _BYTES_WORTH_A_PROCESS:
            from lexbits._processes import in_process

            types, gaps, lengths = in_process(processes, segment_documents, *arguments)
        else:
            types, gaps, lengths = segment_documents(*arguments)
        strings = pl.Series(types, dtype=pl.String)
        return encode_types(strings, np.frombuffer(gaps, np.uint8), np.array(lengths, np.int64))

    def split(self, chunk: str) -> list[str]:
        """The tokens of a piece of a query, which holds no white space."""
        if self._segment is not None:
            return forms_of(self._segment, chunk)
        return split_chunk(chunk, language(self.language)) if self.name == "icu" else [chunk]
