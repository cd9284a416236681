"""Measure words in bits: collocations, keywords, entropy and divergences.

What ``__all__`` names is public and stays; every other name may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lexbits._errors import (
    ClusterError,
    InputError,
    LexbitsError,
    MissingExtraError,
    OptionError,
    StorageError,
)
from lexbits._version import VERSION

if TYPE_CHECKING:
    from lexbits import information
    from lexbits.analysis.collocates import collocates
    from lexbits.analysis.collocations import collocations
    from lexbits.analysis.compare import compare
    from lexbits.analysis.concordance import concordance
    from lexbits.analysis.contrast import contrast
    from lexbits.analysis.discrimination import discrimination
    from lexbits.analysis.entropy import entropy
    from lexbits.analysis.explain import explain
    from lexbits.analysis.frequencies import frequencies
    from lexbits.analysis.info import info
    from lexbits.analysis.keywords import keywords
    from lexbits.analysis.ppmi import ppmi_matrix
    from lexbits.analysis.related import related
    from lexbits.analysis.score import score
    from lexbits.corpus.corpus import Corpus
    from lexbits.corpus.indexing import index
    from lexbits.corpus.reading import read
    from lexbits.output.charts.choice import plot
    from lexbits.phrasing.model import PhraseModel
    from lexbits.phrasing.phrases import phrases
    from lexbits.reporting.report import report

__version__ = VERSION

__all__ = [
    "ClusterError",
    "Corpus",
    "InputError",
    "LexbitsError",
    "MissingExtraError",
    "OptionError",
    "PhraseModel",
    "StorageError",
    "collocates",
    "collocations",
    "compare",
    "concordance",
    "contrast",
    "discrimination",
    "entropy",
    "explain",
    "frequencies",
    "index",
    "info",
    "information",
    "keywords",
    "phrases",
    "plot",
    "ppmi_matrix",
    "read",
    "related",
    "report",
    "score",
]

# Names load on first use, so that `lexbits --help` and `lexbits.information` start quickly.
_HOMES = {
    "Corpus": "corpus.corpus",
    "PhraseModel": "phrasing.model",
    "collocates": "analysis.collocates",
    "collocations": "analysis.collocations",
    "compare": "analysis.compare",
    "concordance": "analysis.concordance",
    "contrast": "analysis.contrast",
    "discrimination": "analysis.discrimination",
    "entropy": "analysis.entropy",
    "explain": "analysis.explain",
    "frequencies": "analysis.frequencies",
    "index": "corpus.indexing",
    "info": "analysis.info",
    "keywords": "analysis.keywords",
    "phrases": "phrasing.phrases",
    "plot": "output.charts.choice",
    "ppmi_matrix": "analysis.ppmi",
    "read": "corpus.reading",
    "related": "analysis.related",
    "report": "reporting.report",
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
