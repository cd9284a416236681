"""Documents as text again, with the words of each phrase joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, JOINED, LINE, PARAGRAPH
from lexbits._kernels import kernel
from lexbits._ranges import expand, offsets_of
from lexbits.corpus.contents import Contents
from lexbits.corpus.shard import Span, spans_of
from lexbits.counting.joins import Pass, units_of
from lexbits.counting.slots import Codes, Counts, Tokens
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored
from lexbits.tokenize.interner import Bytes, terminated
from lexbits.tokenize.kinds import fold

AS_WRITTEN, SPACED, LISTED = range(3)
"""The text as it was; every token as it is counted, between spaces; or tokens parted by U+001F."""

_BYTES_A_TOKEN = 80


def rewritten(
    contents: Contents,
    runner: Runner,
    codes: Codes,
    passes: Sequence[Pass],
    keep_case: bool,
    style: int,
) -> Iterator[pl.Series]:
    """The texts of each shard's documents, given each type's word in the passes' numbering."""
    written = contents.vocabulary.table["form"]
    counted = fold(written, keep_case)
    forms = pl.concat([counted if style == SPACED else written, counted])
    pool = np.frombuffer(terminated(forms), np.uint8)
    offsets = offsets_of(forms.str.len_bytes().to_numpy() + 1)
    share = runner.share
    writer = _Writer(share(codes), share(pool), share(offsets), tuple(passes), style)
    spans = spans_of(contents.shards, runner.budget.rows(_BYTES_A_TOKEN))
    pieces = zip(spans, runner.map(writer, spans, "Writing"), strict=True)
    for _, group in groupby(pieces, lambda piece: piece[0].first_document):
        own, texts = zip(*group, strict=True)
        filled = np.diff(own[0].shard.load().starts) > 0
        # Each document that has a token starts with a NUL; the others take the blank before those.
        parts = pl.Series([b"".join(texts)]).cast(pl.String).str.split("\0")[0]
        yield parts.gather(np.where(filled, filled.cumsum(), 0)).alias("text")


@dataclass(frozen=True)
class _Writer:
    codes: Stored
    pool: Stored
    """Every type's form for use alone, then every type's for use in a phrase."""

    offsets: Stored
    passes: tuple[Pass, ...]
    style: int

    def __call__(self, span: Span) -> bytes:
        block = span.shard.load()
        starts = units_of(block, self.codes, self.passes, span.start, span.stop).starts
        offsets = self.offsets.load()
        # The shard's own copy of its forms stays in the cache.
        forms = np.append(block.types, block.types + np.int64(len(offsets) // 2))
        lengths = offsets[forms + 1] - offsets[forms] - 1
        pool = self.pool.load()[expand(offsets[forms], lengths)]
        tables = block.starts, pool, offsets_of(lengths)
        return _spell(block.tokens, starts, *tables, self.style).tobytes()


@kernel
def _spell(
    tokens: Tokens,
    starts: Counts,
    documents: Counts,
    pool: Bytes,
    offsets: Counts,
    style: int,
) -> NDArray[np.uint8]:
    in_phrase = (len(offsets) - 1) // 2
    forms = np.empty(starts[-1] - starts[0], np.int64)
    room = 0
    for unit in range(len(starts) - 1):
        for at in range(starts[unit], starts[unit + 1]):
            form = (tokens[at] >> GAP_BITS) + in_phrase * (starts[unit + 1] - starts[unit] > 1)
            forms[at - starts[0]] = form
            room += offsets[form + 1] - offsets[form] + 2
    out = np.empty(room, np.uint8)
    size = document = 0
    for unit in range(len(starts) - 1):
        for at in range(starts[unit], starts[unit + 1]):
            gap = tokens[at] & GAP_MASK
            while documents[document] < at:
                document += 1
            if documents[document] == at:
                before, times = 0, 1
            elif at > starts[unit]:
                before, times = 95, 1  # _
            elif style == LISTED:
                before, times = 31, 1
            elif gap in (LINE, PARAGRAPH):
                before, times = 10, 1 + (gap == PARAGRAPH)
            else:
                before, times = 32, int(gap != JOINED or style == SPACED)
            out[size] = out[size + 1 if times == 2 else size] = before
            size += times
            form = forms[at - starts[0]]
            for byte in range(offsets[form], offsets[form + 1]):
                out[np.uint64(size)] = pool[np.uint64(byte)]
                size += 1
    return out[:size]
