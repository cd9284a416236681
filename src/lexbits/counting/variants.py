"""Slots that are made from other slots."""

from dataclasses import dataclass, replace

import numpy as np

from lexbits.corpus.shard import Block
from lexbits.counting.slots import Found, Slots
from lexbits.runtime.store import Stored


@dataclass(frozen=True)
class _Variant:
    slots: Slots

    @property
    def size(self) -> int:
        return self.slots.size

    @property
    def most_a_token(self) -> int:
        return self.slots.most_a_token


@dataclass(frozen=True)
class Fitting(_Variant):
    """Only the slots whose words all fit their tags. The tallies stay those of all slots."""

    other: int

    def find(self, block: Block, start: int, stop: int) -> Found:
        found = self.slots.find(block, start, stop)
        return replace(found, rows=found.rows[(found.rows[:, :-1] != self.other).all(axis=1)])


@dataclass(frozen=True)
class Unordered(_Variant):
    """Pairs with the lower word first, so that both orders count as one."""

    heads: Stored | None
    """With stems, the word that each form counts as."""

    def find(self, block: Block, start: int, stop: int) -> Found:
        found = self.slots.find(block, start, stop)
        first, second = (found.rows[:, place] for place in range(2))
        if self.heads is not None:
            first, second = self.heads.load()[first], self.heads.load()[second]
        found.rows[:, 0], found.rows[:, 1] = np.minimum(first, second), np.maximum(first, second)
        return found
