"""Batches of documents to a vocabulary and shards."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import GAP_BITS, GAP_MASK, LINE, PARAGRAPH
from lexbits._ranges import distinct, offsets_of
from lexbits.corpus.shard import Shard
from lexbits.corpus.splitting import Split, Splitter
from lexbits.readers import Batch, Tokens
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Filed, Store, Stored
from lexbits.tokenize.encoding import encode_tokens, unwrap
from lexbits.tokenize.interner import Interner
from lexbits.tokenize.tokenizer import Tokenizer

_PARAGRAPH = np.uint32(PARAGRAPH)
_TYPE = ~np.uint32(GAP_MASK)


@dataclass(frozen=True)
class _Tokenised:
    """What a task makes of a batch. The tokens stay where the store has put them."""

    tokens: Stored
    starts: NDArray[np.int64]
    types: bytes
    candidates: NDArray[np.int64]
    opens: bool
    """Whether the first token has a paragraph's gap."""


@dataclass(frozen=True)
class _Piece:
    """A stretch of a batch's tokens, and the documents that start in it."""

    tokens: Stored
    types: NDArray[np.uint32]
    start: int
    stop: int
    cuts: NDArray[np.int64]
    whole: bool
    """Whether the stored tokens are just these, with a paragraph's gap at every cut."""


@dataclass
class Builder:
    """Takes batches in order. Types get their numbers in the order of their first use."""

    runner: Runner
    store: Store
    tokenizer: Tokenizer
    split: Split
    types: Interner = field(default_factory=partial(Interner, 1 << 18))
    columns: dict[str, None] = field(default_factory=dict)

    def shards(self, batches: Iterable[Batch]) -> Iterator[Shard]:
        """The shards of the batches: one a batch, but a document is never parted."""
        headers: deque[tuple[pl.DataFrame, bool, bytes | Stored | Tokens]] = deque()

        def contents() -> Iterator[tuple[bytes | Stored | Tokens, int, bool]]:
            for batch in batches:
                self.columns |= dict.fromkeys(batch.metadata.columns)
                content: bytes | Stored | Tokens = batch.content
                if self.runner.remote and isinstance(content, bytes):
                    # By way of the shared storage, so that no text passes through the scheduler.
                    content = self.store.keep(np.frombuffer(content, np.uint8))
                headers.append((batch.metadata, batch.continues, content))
                yield content, batch.metadata.height, batch.continues

        processes = self.runner.budget.processes
        work = partial(_tokenise, self.tokenizer, self.split, self.store, processes)
        splitter = Splitter(self.split)
        pieces: list[_Piece] = []
        table, parts = pl.DataFrame(), None
        for done in self.runner.map(work, contents()):
            metadata, continues, sent = headers.popleft()
            if isinstance(sent, Filed):
                self.store.discard(sent)
            cuts, numbers = splitter.cut(done.starts, done.candidates, continues)
            types, size = self.types.add_terminated(done.types), int(done.starts[-1])
            head = int(cuts[0]) if len(cuts) else size
            if head:
                pieces.append(_Piece(done.tokens, types, 0, head, cuts[:0], head == size))
            if len(cuts):
                if pieces:
                    yield self._join(pieces, table, parts)
                whole = head == 0 and self.split.words is None and done.opens
                pieces = [_Piece(done.tokens, types, head, size, cuts, whole)]
                table, parts = metadata, numbers
        if pieces:
            yield self._join(pieces, table, parts)

    def _join(
        self, pieces: list[_Piece], table: pl.DataFrame, parts: NDArray[np.uint32] | None
    ) -> Shard:
        """One shard of the documents that start in the first piece."""
        first, store = pieces[0], self.store
        size = sum(piece.stop - piece.start for piece in pieces)
        cuts = first.cuts - first.start
        if len(pieces) == 1 and first.whole:
            tokens, types = first.tokens, first.types
        else:
            types = distinct(*(piece.types for piece in pieces))
            offsets = offsets_of(np.array([piece.stop - piece.start for piece in pieces]))
            stretches = (
                self._renumbered(piece, types, cuts[cuts >= offset] - offset)
                for piece, offset in zip(pieces, offsets[:-1], strict=True)
            )
            tokens = store.keep_parts(stretches, np.uint32, size)
        starts = store.keep(np.append(cuts, size))
        numbers = None if parts is None else store.keep(parts)
        metadata = store.keep_frame(table)
        return Shard(tokens, store.keep(types), starts, metadata, size, len(cuts), numbers)

    def _renumbered(
        self, piece: _Piece, types: NDArray[np.uint32], cuts: NDArray[np.int64]
    ) -> NDArray[np.uint32]:
        stored = piece.tokens.load()
        old = stored[piece.start : piece.stop]
        places = np.searchsorted(types, piece.types).astype(np.uint32) << GAP_BITS
        tokens: NDArray[np.uint32] = places.take(old >> GAP_BITS) | old & GAP_MASK
        _open_documents(tokens, cuts)
        used_up = piece.stop == len(stored)
        del stored, old  # Windows cannot remove a file that is mapped.
        if used_up:
            self.store.discard(piece.tokens)
        return tokens


def _tokenise(
    tokenizer: Tokenizer,
    split: Split,
    store: Store,
    processes: int,
    batch: tuple[bytes | Stored | Tokens, int, bool],
) -> _Tokenised:
    content, documents, continues = batch
    if isinstance(content, Tokens):
        encoded = encode_tokens(content.frame, content.lengths)
    else:
        text = content if isinstance(content, bytes) else content.load().tobytes()
        if split.gap != LINE and not tokenizer.all_words:
            text = unwrap(text)
        encoded = tokenizer.encode(text, documents, processes, split.gap == LINE)
    candidates = split.candidates(encoded, tokenizer.all_words)
    _open_documents(encoded.tokens, encoded.starts[int(continues) : -1])
    if split.gap is not None:
        _open_documents(encoded.tokens, candidates)
    opens = bool((encoded.tokens[:1] & GAP_MASK == PARAGRAPH).all())
    return _Tokenised(store.keep(encoded.tokens), encoded.starts, encoded.types, candidates, opens)


def _open_documents(tokens: NDArray[np.uint32], starts: NDArray[np.int64]) -> None:
    """Give the first token of each document the gap that nothing is counted across."""
    starts = starts[starts < len(tokens)]
    tokens[starts] = tokens[starts] & _TYPE | _PARAGRAPH
