"""`--by`: documents in groups."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import InputError, OptionError, listing
from lexbits._notes import counted, note
from lexbits.corpus.contents import Contents
from lexbits.corpus.documents.conditions import as_number, find_column, label, year_or_number

_BINS = re.compile(r"(?P<column>.+):(?P<width>\d*\.?\d+)")


@dataclass(frozen=True)
class Groups:
    """The groups' labels, in order, and the group of each document."""

    labels: pl.Series
    of_document: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.labels)


def grouped(contents: Contents, by: str) -> tuple[Contents, Groups]:
    """The documents that have a group, and their groups: a column, or its bins as ``year:10``."""
    bins = None if by in contents.columns else _BINS.fullmatch(by)
    column = find_column(bins["column"] if bins else by, contents.columns)
    present = contents.labels(column)
    keys = present.to_frame("value").with_columns(label="value", order=as_number(pl.col("value")))
    if bins and len(present):
        keys = _binned(present, float(bins["width"]), by)
    if keys.is_empty():
        raise InputError(f"The column {column} is empty, so there are no groups.")
    labels = keys.sort("order", "label", nulls_last=True)["label"].unique(maintain_order=True)
    numbers = keys["label"].replace_strict(labels, np.arange(len(labels), dtype=np.int32))
    parts = [
        table.to_series().replace_strict(keys["value"], numbers, default=-1).to_numpy()
        for table in contents.tables([column])
    ]
    of_document = np.concatenate(parts).astype(np.int32)
    if missing := int((of_document < 0).sum()):
        wanted = f"{column} that is a number" if bins else column
        note(f"Left out {counted(missing, 'document')} with no {wanted}.")
        contents = contents.select(part >= 0 for part in parts)
    return contents, Groups(labels.alias("group"), of_document[of_document >= 0])


def _binned(values: pl.Series, width: float, by: str) -> pl.DataFrame:
    """Each number with its bin: ``1970-1979`` for whole numbers, else ``[0.5, 1)``."""
    if not width:
        raise OptionError(f"The bins of --by {by} have no width. Try {by.rpartition(':')[0]}:10.")
    keys = (
        values.to_frame("value").with_columns(number=year_or_number(pl.col("value"))).drop_nulls()
    )
    if keys.is_empty():
        raise OptionError(f"--by {by} needs numbers or dates to bin, not {listing(values, 5)}.")
    whole = width.is_integer() and (keys["number"] % 1 == 0).all()

    def name(low: float) -> str:
        if not whole:
            return f"[{low:.10g}, {low + width:.10g})"
        return label(low) if width == 1 else f"{label(low)}-{label(low + width - 1)}"

    # Rounding keeps 0.3 in the bin that starts at 0.3, though 0.3 / 0.1 falls short of 3.
    lows = (keys["number"] / width).round(9).floor() * width
    return keys.with_columns(
        order=lows, label=lows.replace_strict({low: name(low) for low in lows.unique()})
    )
