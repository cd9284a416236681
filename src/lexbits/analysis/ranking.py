"""Putting a result's rows in order, though they may outgrow memory."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import polars as pl

from lexbits.analysis.result import Result
from lexbits.analysis.view import View
from lexbits.runtime.sorting import first_rows, sorted_outside

_BYTES_A_ROW = 600


def ranked(
    view: View,
    blocks: Iterable[pl.DataFrame],
    order: Mapping[str, bool],
    render: Callable[[pl.DataFrame], pl.DataFrame],
) -> Result:
    """The wanted rows of some blocks, sorted and rendered.

    There must be a block, if only an empty one. ``order`` maps columns to whether they descend,
    and must leave no ties. ``render`` adds the text, so that only rows that are shown pay for it.
    """
    page, rows = view.page, view.runner.budget.rows(_BYTES_A_ROW)
    batches: Iterable[pl.DataFrame]
    if page.top is not None and page.offset + page.top <= rows:
        best, total = first_rows(blocks, order, page.offset + page.top)
        batches = [best]
    else:
        batches, total = sorted_outside(blocks, order, rows, view.runner)
    result = Result.streaming(batches, total, page)
    return replace(result, batches=map(render, result.batches))
