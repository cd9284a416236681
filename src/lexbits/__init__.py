"""Measure words in bits: collocations, keywords, entropy and divergences.

What ``__all__`` names is public and stays; every other name may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lexbits._errors import InputError, LexbitsError, MissingExtraError, OptionError, StorageError

if TYPE_CHECKING:
    from lexbits.analysis.collocates import collocates
    from lexbits.analysis.collocations import collocations
    from lexbits.analysis.concordance import concordance
    from lexbits.analysis.frequencies import frequencies
    from lexbits.analysis.score import score
    from lexbits.corpus.corpus import Corpus
    from lexbits.corpus.reading import read

__version__ = "1.0.0"

__all__ = [
    "Corpus",
    "InputError",
    "LexbitsError",
    "MissingExtraError",
    "OptionError",
    "StorageError",
    "collocates",
    "collocations",
    "concordance",
    "frequencies",
    "read",
    "score",
]

# Names load on first use, so that `lexbits --help` and `lexbits.information` start quickly.
_HOMES = {
    "Corpus": "corpus.corpus",
    "collocates": "analysis.collocates",
    "collocations": "analysis.collocations",
    "concordance": "analysis.concordance",
    "frequencies": "analysis.frequencies",
    "read": "corpus.reading",
    "score": "analysis.score",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "information":
            return importlib.import_module("lexbits.information")
        if name not in _HOMES:
            raise AttributeError(f"module 'lexbits' has no attribute {name!r}")
        return getattr(importlib.import_module(f"lexbits.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
