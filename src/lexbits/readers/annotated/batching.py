"""Gathering annotated documents into batches of about one size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexbits.readers.annotated.passages import Labels, Passage
from lexbits.readers.batch import Batch, Tokens
from lexbits.readers.streams.options import Reading
from lexbits.readers.tables.columns import labels

_BYTES_A_TOKEN = 16
_FEW = 16


@dataclass
class _Document:
    labels: Labels
    spans: list[tuple[pl.DataFrame, int, int]] = field(default_factory=list)


def pack_passages(passages: Iterable[Passage], reading: Reading, size: int) -> Iterator[Batch]:
    """Batches in order. A document too long for one comes in pieces, each a batch of its own."""
    most = max(size // _BYTES_A_TOKEN, 1)
    documents: list[_Document] = []
    tokens = own = 0
    long: Labels | None = None
    for passage in passages:
        for opening, start, stop in passage.spans():
            frame = passage.tokens
            if reading.remove:
                frame = _cleaned(frame[start:stop], reading)
                start, stop = 0, frame.height
            if opening is not None:
                if tokens >= most:
                    yield _batch(documents)
                    documents, tokens = [], 0
                documents.append(_Document(opening))
                long, own = None, 0
            if long is not None:
                yield _batch([_Document(long, [(frame, start, stop)])], continues=True)
                continue
            documents[-1].spans.append((frame, start, stop))
            tokens, own = tokens + stop - start, own + stop - start
            if own > most:
                yield from (_batch(part) for part in (documents[:-1], documents[-1:]) if part)
                long, documents, tokens = documents[-1].labels, [], 0
    if documents:
        yield _batch(documents)


def _cleaned(tokens: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A token that is removed whole leaves its gap to the next."""
    if not reading.remove:
        return tokens
    tokens = tokens.with_columns(form=reading.cleaned_each(tokens["form"]))
    kept = tokens["form"].str.strip_chars() != ""
    heir = kept.cum_sum().shift(fill_value=0)
    if "head" in tokens.columns:
        targets = pl.int_range(pl.len()) + pl.col("head")
        places = pl.lit(heir.cast(pl.Int32))
        moved = pl.when(pl.lit(kept).gather(targets)).then(places.gather(targets) - places)
        tokens = tokens.with_columns(head=moved)
    return tokens.with_columns(pl.col("gap").max().over(heir)).filter(kept)


def _batch(documents: list[_Document], continues: bool = False) -> Batch:
    # Neighbours in one frame are taken together, since a slice costs as much as many tokens.
    runs: list[tuple[pl.DataFrame, int, int]] = []
    for frame, start, stop in (span for document in documents for span in document.spans):
        if runs and runs[-1][0] is frame and runs[-1][2] == start:
            start = runs.pop()[1]
        runs.append((frame, start, stop))
    frame = pl.concat([frame[start:stop] for frame, start, stop in runs], how="diagonal")
    lengths = np.array([sum(b - a for _, a, b in each.spans) for each in documents], np.int64)
    table = pl.DataFrame([document.labels for document in documents], infer_schema_length=None)
    frame = frame.rechunk() if len(runs) > _FEW else frame
    return Batch(Tokens(frame, lengths), pl.DataFrame(list(map(labels, table))), continues)
