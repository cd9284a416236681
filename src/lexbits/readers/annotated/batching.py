"""Gathering annotated documents into batches of about one size."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from lexbits.readers.annotated.passages import Labels, Passage
from lexbits.readers.batch import Batch, Tokens
from lexbits.readers.streams.options import Reading
from lexbits.readers.tables.columns import labels

_BYTES_A_TOKEN = 16


def pack_passages(passages: Iterable[Passage], reading: Reading, size: int) -> Iterator[Batch]:
    """Batches in order. A document too long for one comes in pieces, each a batch of its own."""
    most = max(size // _BYTES_A_TOKEN, 1)
    documents: list[tuple[Labels, list[pl.DataFrame]]] = []
    tokens = own = 0
    long: Labels | None = None
    for passage in passages:
        frame = _cleaned(passage.tokens, reading)
        if passage.labels is not None:
            if tokens >= most:
                yield _batch(documents)
                documents, tokens = [], 0
            documents.append((passage.labels, []))
            long, own = None, 0
        if long is not None:
            yield _batch([(long, [frame])], continues=True)
            continue
        documents[-1][1].append(frame)
        tokens, own = tokens + frame.height, own + frame.height
        if own > most:
            yield from (_batch(part) for part in (documents[:-1], documents[-1:]) if part)
            long, documents, tokens = documents[-1][0], [], 0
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


def _batch(documents: list[tuple[Labels, list[pl.DataFrame]]], continues: bool = False) -> Batch:
    frame = pl.concat([f for _, frames in documents for f in frames], how="diagonal", rechunk=True)
    lengths = np.array([sum(frame.height for frame in frames) for _, frames in documents], np.int64)
    table = pl.DataFrame([labels for labels, _ in documents], infer_schema_length=None)
    return Batch(Tokens(frame, lengths), pl.DataFrame(list(map(labels, table))), continues)
