"""The words around the hits of a node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, SENTENCE
from lexbits._kernels import kernel
from lexbits._ranges import expand
from lexbits.corpus.query import Query
from lexbits.corpus.shard import Block
from lexbits.counting.hits import Hits, Positions, find_hits
from lexbits.counting.slots import Codes, Found, Places, Tokens
from lexbits.tokenize.kinds import TERMINATOR


@dataclass(frozen=True)
class Surroundings:
    """What lies in and around a node's hits, within one range of tokens."""

    hits: Hits
    """Those that can reach the range, which may start outside it."""
    inside: Positions
    """The tokens of the hits."""
    around: Positions
    """The other words in the windows, each once."""
    owners: NDArray[np.intp]
    """For each of those, a hit in whose window it lies."""


@dataclass(frozen=True)
class Windows:
    """Merged windows as slots of one word.

    The tallies count the tokens of the node's hits, and the first token of each hit.
    """

    places: Places
    node: Query
    left: int
    right: int
    size: int = 1
    most_a_token: int = 1

    def find(self, block: Block, start: int, stop: int) -> Found:
        codes = self.places.local(block, 1)[0]
        near = self.surroundings(block, codes, start, stop)
        starts = near.hits.starts
        tallies = [
            np.bincount(block.tokens[at] >> GAP_BITS, minlength=len(codes))
            for at in (near.inside, starts[(start <= starts) & (starts < stop)])
        ]
        rows = np.empty((len(near.around), 2), np.uint32)
        rows[:, 0] = codes[block.tokens[near.around] >> GAP_BITS]
        rows[:, 1] = block.document_at(near.around)
        return Found(rows, np.stack(tallies))

    def surroundings(self, block: Block, codes: Codes, start: int, stop: int) -> Surroundings:
        """The windows in a range of tokens; ``codes`` are those of the shard's types."""
        tokens = block.tokens
        first, last = start, stop
        if 0 < start < stop:
            first = max(int(reach(tokens, codes, np.array([start]), self.right, -1)[0]), 0)
            first = max(first - self.node.longest - 1, 0)
        if start < stop < len(tokens):
            last = int(reach(tokens, codes, np.array([stop - 1]), self.left, 1)[0]) + 2
        hits = find_hits(self.node, block, first, min(last, len(tokens)))

        # Between two hits, the earlier one's window comes first and the later one gets the rest.
        ends = np.maximum.accumulate(hits.stops)
        following = np.append(hits.starts[1:], len(tokens))[: len(hits)]
        rights = np.maximum(
            np.minimum(reach(tokens, codes, ends - 1, self.right, 1) + 1, following), ends
        )
        covered = np.append(0, rights[:-1])[: len(hits)]
        lefts = np.maximum(reach(tokens, codes, hits.starts, self.left, -1), covered)

        def clipped(lows: Positions, highs: Positions) -> tuple[Positions, Positions]:
            lows = np.maximum(lows, start)
            lengths = np.maximum(np.minimum(highs, stop) - lows, 0)
            return expand(lows, lengths), lengths

        inside, _ = clipped(np.maximum(hits.starts, covered), ends)
        around, lengths = clipped(
            np.column_stack([lefts, ends]).ravel(), np.column_stack([hits.starts, rights]).ravel()
        )
        owners = np.repeat(np.arange(len(lengths)) // 2, lengths)
        is_word = codes[tokens[around] >> GAP_BITS] >= 0
        return Surroundings(hits, inside, around[is_word], owners[is_word])


@kernel
def reach(tokens: Tokens, codes: Codes, origins: Positions, words: int, step: int) -> Positions:
    """The farthest token within so many words of each origin, rightward (1) or leftward (−1)."""
    farthest = np.empty(len(origins), np.int64)
    for row in range(len(origins)):
        at, left = origins[row], words
        while left and 0 <= at + step < len(tokens):
            code = codes[tokens[at + step] >> GAP_BITS]
            if code == TERMINATOR or tokens[max(at, at + step)] & GAP_MASK >= SENTENCE:
                break
            at += step
            left -= code >= 0
        farthest[row] = at
    return farthest
