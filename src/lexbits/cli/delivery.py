"""Calling a command's function, and sending its rows to the terminal or a file."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

import lexbits
from lexbits.cli.command import Command, Table
from lexbits.output.files import choose_format, write
from lexbits.output.terminal import render_concordance, render_table


def deliver(command: Command, given: dict[str, Any]) -> None:
    """Run a command that gives a frame."""
    output = given.pop("output", None)
    format = choose_format(output, given.pop("format", None))
    function = getattr(lexbits, command.name)
    if format != "table":
        function(**given, sink=lambda batches, _: write(batches, output, format))
        return
    table = command.table if isinstance(command.table, Table) else command.table(given)
    rows = given.pop("top", table.rows)
    if table.pick is None or (rows is not None and rows < 0):
        given["top"] = rows
    function(**given, sink=partial(_show, table, rows))


def _show(table: Table, rows: int | None, batches: Iterator[pl.DataFrame], total: int) -> None:
    frame = pl.concat(batches) if table.pick is None else table.pick(batches, rows)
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
