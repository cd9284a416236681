"""The choice of tokenizer."""

from dataclasses import dataclass

from lexbits._errors import unknown
from lexbits.tokenize.encoding import Encoded, encode_text
from lexbits.tokenize.languages import language, language_code
from lexbits.tokenize.rules import split_chunk

NAMES = ("icu", "whitespace")


@dataclass(frozen=True)
class Tokenizer:
    """A way to cut text into tokens."""

    name: str = "icu"
    language: str = "en"

    @classmethod
    def choose(cls, tokenizer: str = "icu", language: str = "en") -> "Tokenizer":
        """The tokenizer that the options of the same names ask for."""
        if tokenizer not in NAMES:
            raise unknown("tokenizer", tokenizer, NAMES)
        return cls(tokenizer, language_code(language))

    @property
    def all_words(self) -> bool:
        """Whether the text is taken as already tokenised, so that every token is a word."""
        return self.name == "whitespace"

    def encode(self, text: bytes, documents: int, processes: int = 1) -> Encoded:
        """Tokenise NUL-terminated documents."""
        return encode_text(text, documents, None if self.all_words else self.language, processes)

    def split(self, chunk: str) -> list[str]:
        """The tokens of a piece of a query, which holds no white space."""
        return [chunk] if self.all_words else split_chunk(chunk, language(self.language))
