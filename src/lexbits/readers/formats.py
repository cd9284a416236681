"""The table of file formats. A new format is one reader and one line here."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import polars as pl

from lexbits.readers.delimited import read_delimited
from lexbits.readers.json_lines import read_json_lines
from lexbits.readers.parquet import read_parquet
from lexbits.readers.stream import Stream, text_blocks


@dataclass(frozen=True)
class Prose:
    """A format whose file is one document, read as blocks of UTF-8 with no NUL or CR."""

    read: Callable[[Stream], Iterator[bytes]]


@dataclass(frozen=True)
class Table:
    """A format whose file has a document a row, read as frames of a few megabytes."""

    read: Callable[[Stream], Iterator[pl.DataFrame]]


Format = Prose | Table

PLAIN = Prose(text_blocks)
CSV = Table(partial(read_delimited, usual=","))

FORMATS: dict[str, Format] = {
    **dict.fromkeys(["txt", "text", "md", "rst"], PLAIN),
    "csv": CSV,
    **dict.fromkeys(["tsv", "tab"], Table(partial(read_delimited, usual="\t"))),
    **dict.fromkeys(["jsonl", "ndjson"], Table(read_json_lines)),
    **dict.fromkeys(["parquet", "pq"], Table(read_parquet)),
}

COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open}

# What reading and decompressing raise for a damaged file.
STREAM_ERRORS = (OSError, EOFError, zlib.error)


def format_of(name: str) -> Format | None:
    """The format that a file's name shows, under any compression."""
    stem, dot, extension = name.lower().rpartition(".")
    if extension in COMPRESSIONS:
        _, dot, extension = stem.rpartition(".")
    return FORMATS.get(extension) if dot else None


def decompressed(binary: IO[bytes], name: str) -> IO[bytes]:
    """The stream's content, through the decompressor that its name calls for."""
    decompress = COMPRESSIONS.get(name.rpartition(".")[2].lower())
    return decompress(binary) if decompress else binary
