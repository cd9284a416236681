"""The filters that choose which counted terms are listed."""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from lexbits.counting.terms import Terms
from lexbits.runtime.store import Stored


@dataclass(frozen=True)
class TermsLeft:
    """How many terms were left after each filter."""

    counted: int = 0
    frequent: int = 0
    """Those that reach the minimum count: the number of tests."""
    unstopped: int = 0
    listed: int = 0

    def __add__(self, other: "TermsLeft") -> "TermsLeft":
        return TermsLeft(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class TermFilter:
    """The filters, in a form that can be sent to a worker."""

    min_count: int
    min_documents: int
    stopped: Stored | None
    """For each word, whether it is a stop word."""
    other: int

    def frequent(self, terms: Terms) -> tuple[NDArray[np.intp], TermsLeft]:
        """The terms that fit the tags and reach the minimum count."""
        chosen = np.flatnonzero(terms.counts >= self.min_count)
        chosen = chosen[(terms.words(chosen) != self.other).all(axis=1)]
        return chosen, TermsLeft(len(terms.counts), len(chosen))

    def passing(
        self, shown: NDArray[np.integer], documents: NDArray[np.int64] | None
    ) -> tuple[NDArray[np.bool_], TermsLeft]:
        """Which frequent terms have no stop word at either end, and are in enough documents."""
        passes = np.ones(len(shown), bool)
        if self.stopped is not None:
            stopped = self.stopped.load()
            passes = ~(stopped[shown[:, 0]] | stopped[shown[:, -1]])
        unstopped = int(passes.sum())
        if documents is not None:
            passes &= documents >= self.min_documents
        return passes, TermsLeft(0, 0, unstopped, int(passes.sum()))

    def listed(self, terms: Terms) -> tuple[NDArray[np.intp], TermsLeft]:
        """The terms that pass every filter. A minimum of documents needs a count by document."""
        chosen, before = self.frequent(terms)
        documents = terms.postings(chosen).lengths if self.min_documents > 1 else None
        passes, after = self.passing(terms.shown(chosen), documents)
        return chosen[passes], before + after
