"""The fields of nested objects as columns, named as ``user.group``."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

_DEPTH = 5
_MOST_FIELDS = 100  # An object with more is a mapping of its own keys, and stays one value.


def is_opened(dtype: Any, depth: int = 0) -> bool:
    """Whether values of a type give columns of their own."""
    return isinstance(dtype, pl.Struct) and 0 < len(dtype.fields) <= _MOST_FIELDS and depth < _DEPTH


def inner_columns(column: pl.Series, depth: int = 0) -> Iterator[pl.Series]:
    """The innermost fields of a column of objects; none, of any other."""
    if is_opened(column.dtype, depth):
        for field in column.struct.unnest():
            inner = field.alias(f"{column.name}.{field.name}")
            yield from (
                inner_columns(inner, depth + 1) if is_opened(inner.dtype, depth + 1) else [inner]
            )


def inner_items(row: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """The same, of the objects in one row."""
    found: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, Mapping) and len(value) <= _MOST_FIELDS and prefix.count(".") < _DEPTH:
            found |= inner_items(value, f"{prefix}{key}.")
        elif prefix:
            found[f"{prefix}{key}"] = value
    return found


def with_columns_of(frame: pl.DataFrame, nested: pl.DataFrame) -> pl.DataFrame:
    """A frame and, after its own columns, the fields of the objects in ``nested``."""
    inner = {part.name: part for column in nested for part in inner_columns(column)}
    return frame.hstack([part for name, part in inner.items() if name not in frame.columns])
