"""Calling a command's function, and sending its rows to the terminal, a file or a chart."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

import lexbits
from lexbits._notes import note
from lexbits._options import Sink
from lexbits.cli.command import Command, Table
from lexbits.output.files import TEXT, TextSink, choose_format, write
from lexbits.output.terminal import render_concordance, render_table

_ROWS_CHARTED = 200_000


def deliver(command: Command, given: dict[str, Any]) -> None:
    """Run a command that gives a frame."""
    output, picture = given.pop("output", None), given.pop("plot", None)
    table = command.table if isinstance(command.table, Table) else command.table(given)
    format = choose_format(output, given.pop("format", None), table.plain)
    sink: Any = TextSink(output) if format == TEXT else partial(_write, output, format)
    if format == "table":
        rows = given.get("top", table.rows)
        sink = partial(_show, table, rows)
        if table.pick is not None and (rows is None or rows >= 0):
            given.pop("top", None)
        elif picture is None:
            given["top"] = rows
    if picture is not None:
        from lexbits.output.charts.saving import check_picture

        check_picture(picture)
        added = [pattern for option, pattern in command.charted.items() if option not in given]
        given |= dict.fromkeys(command.charted, True)
        sink = partial(_also_draw, picture, pl.exclude(added), sink)
    getattr(lexbits, command.name)(**given, sink=sink)


def _write(output: Path | None, format: str, batches: Iterator[pl.DataFrame], total: int) -> None:
    write(batches, output, format)


def _show(table: Table, rows: int | None, batches: Iterator[pl.DataFrame], total: int) -> None:
    frame = _at_least(rows, batches)[:rows] if table.pick is None else table.pick(batches, rows)
    watched = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if watched else 80
    colour = watched and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if table.lines:
        print(render_concordance(frame, total, width=width, colour=colour))
        return
    columns = [name for name in frame.columns if name not in table.hidden]
    dim = None if table.dim is None else table.dim(frame)
    if dim:  # A note has said why there is no test, and its empty column would take up room.
        columns = [name for name in columns if name != "q" or frame[name].count()]
    print(render_table(frame, total, columns=columns, width=width, colour=colour, dim=dim))


def _at_least(rows: int | None, batches: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """The next whole batches that make so many rows, or all that there are."""
    frame = next(batches)
    while (rows is None or frame.height < rows) and (batch := next(batches, None)) is not None:
        frame = pl.concat([frame, batch])
    return frame


def _also_draw(
    picture: Path, columns: pl.Expr, sink: Sink, batches: Iterator[pl.DataFrame], total: int
) -> None:
    """Draw the first rows, then hand on all of them without the columns added for the chart."""
    from lexbits.output.charts.saving import save_picture

    frame = _at_least(_ROWS_CHARTED + 1, batches)
    if frame.height > _ROWS_CHARTED:
        note(f"The chart is of the first {_ROWS_CHARTED:,} rows.")
    if frame.is_empty():
        note(f"There is nothing to draw, so {picture} is not written.")
    else:
        save_picture(lexbits.plot(frame.head(_ROWS_CHARTED)), picture)
    sink((batch.select(columns) for batch in chain([frame], batches)), total)
