"""Data frames and Python iterables as chunks of rows."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from lexbits._errors import InputError
from lexbits.readers.streams.stream import CHUNK_BYTES
from lexbits.readers.tables.columns import distinct_names, strings

_PROBE_ROWS = 256
_MOST_ROWS = 1 << 16
_STRING = pl.String()
_TOKENS = pl.List(pl.String)


def frame_chunks(source: Any) -> Iterator[pl.DataFrame] | None:
    """The rows of a Polars, pandas or Arrow object; None for anything else."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame | pandas.Series):
        single = isinstance(source, pandas.Series)
        source = _from_pandas(source.to_frame("text") if single else source)
    elif isinstance(source, pl.LazyFrame):
        return _query_chunks(source)
    elif not isinstance(source, pl.DataFrame | pl.Series):
        if not (hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__")):
            return None
        column = pl.Series(source)
        source = column.struct.unnest() if column.dtype == pl.Struct else column
    frame = source.to_frame("text") if isinstance(source, pl.Series) else source.clone()
    return frame.iter_slices(_chunk_rows(frame)) if frame.height else iter([frame])


def is_series(source: Any) -> bool:
    """Whether a Polars, pandas or Arrow object is one column, not a table."""
    # The class is asked, since a pandas frame has an attribute for each of its columns.
    return hasattr(type(source), "dtype") or hasattr(type(source), "type")


def lazy_chunks(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """The rows of a query, without holding them all."""
    probe = table.head(_PROBE_ROWS).collect()
    if probe.height < _PROBE_ROWS:
        yield probe
    else:
        yield from table.collect_batches(chunk_size=_chunk_rows(probe))


def _query_chunks(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    try:
        yield from lazy_chunks(table)
    except (pl.exceptions.PolarsError, OSError) as error:
        raise InputError(f"The LazyFrame cannot be collected: {error}") from error


def _chunk_rows(frame: pl.DataFrame) -> int:
    fitting = CHUNK_BYTES * frame.height // (int(frame.estimated_size()) + 1)
    return min(max(fitting, 1), _MOST_ROWS)


def _from_pandas(frame: Any) -> pl.DataFrame:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    names = distinct_names(map(str, frame.columns))
    return pl.DataFrame({name: _pandas_column(frame.iloc[:, at]) for at, name in enumerate(names)})


def _pandas_column(column: Any) -> pl.Series:
    try:
        return pl.Series(column)
    except (ValueError, TypeError, ImportError, OverflowError, pl.exceptions.PolarsError):
        # Values of mixed types, or pandas without PyArrow.
        values = column.astype(object).where(column.notna(), None).tolist()
    present = [value for value in values if value is not None]
    if len(set(map(type, present))) <= 1:
        return _series(values)
    spelt = (v if isinstance(v, str | None) else strings(_series([v])).item() for v in values)
    return _series(list(spelt), pl.String())


def item_chunks(items: Iterable[Any]) -> Iterator[pl.DataFrame]:
    """Strings or lists of tokens, as frames with the one column ``text``."""
    chunk: list[Any] = []
    size = 0
    dtype: pl.DataType | None = None
    for number, item in enumerate(items, 1):
        if item is None or (isinstance(item, float) and np.isnan(item)):
            item = None
        else:
            kind = _STRING if isinstance(item, str) else _TOKENS
            if kind is _TOKENS:
                item = _token_list(item, number)
            if dtype is not None and kind is not dtype:
                raise InputError(
                    f"Document {number} is not of the same kind as those before it. "
                    "Pass only strings, or only lists of tokens."
                )
            dtype = kind
            size += len(item) * (1 if kind is _STRING else 8)
        chunk.append(item)
        if size >= CHUNK_BYTES or len(chunk) >= _MOST_ROWS:
            yield _series(chunk, dtype or _STRING).to_frame("text")
            chunk, size = [], 0
    yield _series(chunk, dtype or _STRING).to_frame("text")


def _token_list(item: Any, number: int) -> list[str]:
    what = f"is of type {type(item).__name__}"
    if isinstance(item, Iterable) and not isinstance(item, bytes | Mapping | set):
        tokens = list(item)
        strangers = [kind for kind in set(map(type, tokens)) if not issubclass(kind, str)]
        if not strangers:
            return tokens
        what = f"holds a token of type {strangers[0].__name__}"
    raise InputError(
        f"Document {number} {what}. Each document must be a string or a list of strings; "
        "for documents with metadata, pass a data frame."
    )


def _series(values: list[Any], dtype: pl.DataType | None = None) -> pl.Series:
    try:
        if dtype is _TOKENS:
            # Polars builds one flat column many times faster than a column of lists.
            flat = pl.Series([token for tokens in values for token in tokens or ()], dtype=_STRING)
            lengths = np.array([len(tokens or ()) for tokens in values], np.int64)
            spans = pl.DataFrame({"start": lengths.cumsum() - lengths, "length": lengths})
            return spans.select(pl.lit(flat).implode().list.slice("start", "length")).to_series()
        return pl.Series(values, dtype=dtype, strict=dtype is not None or _all_text(values))
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InputError(
            f"The text {around!a} holds a lone surrogate, which is no character: it was decoded "
            "with the wrong encoding or cut inside an emoji. Decode it again, or use "
            "text.encode(errors='replace').decode()."
        ) from None


def _all_text(values: list[Any]) -> bool:
    return all(isinstance(value, str | None) for value in values)
