"""The words around the hits of a node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, SENTENCE
from lexbits._kernels import kernel
from lexbits._ranges import distinct, expand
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
    words: Codes
    """Their codes."""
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
        near = self.surroundings(block, start, stop)
        starts = near.hits.starts
        inside = block.tokens[near.inside] >> GAP_BITS
        openers = block.tokens[starts[(start <= starts) & (starts < stop)]] >> GAP_BITS
        tallied = distinct(inside)
        tallies = [
            np.bincount(tallied.searchsorted(t), minlength=len(tallied)) for t in (inside, openers)
        ]
        rows = np.column_stack([near.words, block.document_at(near.around)]).astype(np.uint32)
        return Found(rows, np.stack(tallies), tallied)

    def surroundings(self, block: Block, start: int, stop: int) -> Surroundings:
        """The windows in a range of tokens."""
        tokens, codes = block.tokens, self.places.codes[0].load()
        first, last = start, stop
        if 0 < start < stop:
            first = max(int(reach(block, codes, np.array([start]), self.right, -1)[0]), 0)
            first = max(first - self.node.longest - 1, 0)
        if start < stop < len(tokens):
            last = int(reach(block, codes, np.array([stop - 1]), self.left, 1)[0]) + 2
        hits = find_hits(self.node, block, first, min(last, len(tokens)))

        # Between two hits, the earlier one's window comes first and the later one gets the rest.
        ends = np.maximum.accumulate(hits.stops)
        following = np.append(hits.starts[1:], len(tokens))[: len(hits)]
        rights = np.maximum(
            np.minimum(reach(block, codes, ends - 1, self.right, 1) + 1, following), ends
        )
        covered = np.append(0, rights[:-1])[: len(hits)]
        lefts = np.maximum(reach(block, codes, hits.starts, self.left, -1), covered)

        def clipped(lows: Positions, highs: Positions) -> tuple[Positions, Positions]:
            lows = np.maximum(lows, start)
            lengths = np.maximum(np.minimum(highs, stop) - lows, 0)
            return expand(lows, lengths), lengths

        inside, _ = clipped(np.maximum(hits.starts, covered), ends)
        around, lengths = clipped(
            np.column_stack([lefts, ends]).ravel(), np.column_stack([hits.starts, rights]).ravel()
        )
        owners = np.repeat(np.arange(len(lengths)) // 2, lengths)
        words = codes[block.types[tokens[around] >> GAP_BITS]]
        is_word = words >= 0
        return Surroundings(hits, inside, around[is_word], words[is_word], owners[is_word])


def reach(block: Block, codes: Codes, origins: Positions, words: int, step: int) -> Positions:
    """The farthest token within so many words of each origin, rightward (1) or leftward (−1).

    ``codes`` are those of the whole vocabulary.
    """
    return _reach(block.tokens, block.types, codes, origins, words, step)


@kernel
def _reach(
    tokens: Tokens, types: Tokens, codes: Codes, origins: Positions, words: int, step: int
) -> Positions:
    farthest = np.empty(len(origins), np.int64)
    for row in range(len(origins)):
        at, left = origins[row], words
        while left and 0 <= at + step < len(tokens):
            code = codes[types[tokens[at + step] >> GAP_BITS]]
            if code == TERMINATOR or tokens[max(at, at + step)] & GAP_MASK >= SENTENCE:
                break
            at += step
            left -= code >= 0
        farthest[row] = at
    return farthest
