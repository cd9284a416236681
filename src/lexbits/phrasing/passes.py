"""Phrases as words, and as the numbers that the kernels join."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbits.phrasing.joining import NONE, Pass
from lexbits.runtime.store import Stored

Words = tuple[str, ...]
MOST_CONNECTORS = 2


class Phrase(NamedTuple):
    """Two parts that a pass joins. They stay words, so that `a_b` in a text is never `a b`."""

    left: Words
    connectors: Words
    right: Words
    occurrences: int
    score: float

    @property
    def words(self) -> Words:
        """All its words, in order."""
        return self.left + self.connectors + self.right


class Numbering:
    """Numbers phrases after some words. A phrase has one number, however it was put together."""

    def __init__(self, words: int) -> None:
        self._words = words
        self._numbers: dict[tuple[int, ...], int] = {}
        self.phrases: list[tuple[int, ...]] = []

    def __len__(self) -> int:
        return self._words + len(self.phrases)

    def unit(self, words: tuple[int, ...]) -> int:
        """The number of some words."""
        if len(words) == 1:
            return words[0]
        if words not in self._numbers:
            self._numbers[words] = len(self)
            self.phrases.append(words)
        return self._numbers[words]

    def words(self, unit: int) -> tuple[int, ...]:
        """The words of a number; none for `NONE`."""
        if unit == NONE:
            return ()
        return (unit,) if unit < self._words else self.phrases[unit - self._words]

    def joins(self, phrases: Sequence[Phrase], numbers: Mapping[str, int]) -> list[NDArray[Any]]:
        """The arrays of a `Pass`, given the number of each word."""
        rows = []
        for phrase in phrases:
            left, middle, right = (tuple(map(numbers.__getitem__, part)) for part in phrase[:3])
            connectors = (*middle, NONE, NONE)[:MOST_CONNECTORS]
            whole = self.unit(left + middle + right)
            rows.append((self.unit(left), self.unit(right), *connectors, whole))
        return list(Pass.arrays(np.array(rows, np.uint32).reshape(-1, 5), len(self)))


def shared(arrays: Sequence[NDArray[Any]], share: Callable[[NDArray[Any]], Stored]) -> Pass:
    """A pass that workers can read."""
    return Pass(*map(share, arrays))
