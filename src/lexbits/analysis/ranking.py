"""Putting a result's rows in order and handing them over, though they may outgrow memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise

import polars as pl

from lexbits._options import Writing
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import StoredFrame

Render = Callable[[pl.DataFrame], pl.DataFrame]

_SHARE_OF_MEMORY = 0.05
_BYTES_A_ROW = 600
_SAMPLES_A_RANGE = 64


def deliver(
    blocks: Iterable[pl.DataFrame],
    order: Mapping[str, bool],
    render: Render,
    runner: Runner,
    options: Writing,
) -> pl.DataFrame:
    """The rows of some blocks, sorted and rendered; with a sink, it gets them instead.

    There must be a block, if only an empty one. ``order`` maps columns to whether they descend,
    and must leave no ties. ``render`` adds the text, so that only rows that are shown pay for it.
    """
    top, rows = options.get("top"), runner.budget.rows(_BYTES_A_ROW)
    if options.get("sink") is None and top is None:
        return render(_sorted(pl.concat(blocks), order))
    if top is not None and top <= rows:
        best, total = _best(blocks, order, top)
        return hand_over(iter([render(best)]), total, options)
    batches, total = _sorted_outside(blocks, order, rows, runner)
    return hand_over(map(render, batches), total, options)


def hand_over(batches: Iterator[pl.DataFrame], total: int, options: Writing) -> pl.DataFrame:
    """The first ``top`` of ``total`` rows that are in order; with a sink, it gets them instead."""
    first = next(batches)
    wanted = _head(first, batches, options.get("top"))
    sink = options.get("sink")
    if sink is None:
        return pl.concat(wanted)
    sink(wanted, total)
    return first.clear()


def _head(
    first: pl.DataFrame, rest: Iterator[pl.DataFrame], top: int | None
) -> Iterator[pl.DataFrame]:
    batch: pl.DataFrame | None = first
    while batch is not None:
        yield batch if top is None else batch.head(top)
        if top is not None and (top := top - batch.height) <= 0:
            return
        batch = next(rest, None)


def _sorted(frame: pl.DataFrame, order: Mapping[str, bool]) -> pl.DataFrame:
    if not order:
        return frame
    return frame.sort(list(order), descending=list(order.values()), nulls_last=True)


def _best(
    blocks: Iterable[pl.DataFrame], order: Mapping[str, bool], top: int
) -> tuple[pl.DataFrame, int]:
    best: list[pl.DataFrame] = []
    total = 0
    ascending = [not descending for descending in order.values()]
    for block in blocks:
        total += block.height
        best = [pl.concat([*best, block]).top_k(top, by=list(order), reverse=ascending)]
    return _sorted(best[0], order), total


def _sorted_outside(
    blocks: Iterable[pl.DataFrame], order: Mapping[str, bool], rows: int, runner: Runner
) -> tuple[Iterator[pl.DataFrame], int]:
    """A sample sort: sorted runs go to a store, and are read back one range of keys at a time."""
    store = runner.store(_SHARE_OF_MEMORY)
    stride = max(rows // _SAMPLES_A_RANGE, 1)
    runs: list[StoredFrame] = []
    samples, total = [], 0
    for run in _regrouped(blocks, rows):
        run = _sorted(run, order)
        runs.append(store.keep_frame(run))
        samples.append(
            run.gather_every(stride, offset=len(runs) * 7919 % stride).select(list(order))
        )
        total += run.height
    if len(runs) == 1:
        return iter([runs[0].load()]), total
    splitters = _sorted(pl.concat(samples), order).gather_every(_SAMPLES_A_RANGE // 2)
    edges = [_edges(run.load().select(list(order)), splitters, order) for run in runs]

    def batches() -> Iterator[pl.DataFrame]:
        for ranges in zip(*map(pairwise, edges), strict=True):
            parts = (run.rows(start, stop) for run, (start, stop) in zip(runs, ranges, strict=True))
            yield _sorted(pl.concat(parts), order)

    return batches(), total


def _regrouped(blocks: Iterable[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    """The same rows in frames of at least ``rows``, but for the last."""
    waiting: list[pl.DataFrame] = []
    for block in blocks:
        if sum(part.height for part in waiting) >= rows:
            yield pl.concat(waiting)
            waiting = []
        waiting.append(block)
    yield pl.concat(waiting)


def _edges(keys: pl.DataFrame, splitters: pl.DataFrame, order: Mapping[str, bool]) -> list[int]:
    """Where the splitters fall among the sorted keys of a run, with both its ends."""
    marked = [keys.with_columns(splitter=False), splitters.with_columns(splitter=True)]
    places = _sorted(pl.concat(marked), {**order, "splitter": False})["splitter"].arg_true()
    return [0, *(place - before for before, place in enumerate(places)), keys.height]
