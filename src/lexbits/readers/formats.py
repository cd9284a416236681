"""The table of file formats. A new format is one reader and one line here."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import polars as pl

from lexbits.readers.annotated.conllu import read_conllu
from lexbits.readers.annotated.passages import Passage
from lexbits.readers.annotated.vertical import read_vertical
from lexbits.readers.streams.archives import Member, tar_members, zip_members
from lexbits.readers.streams.stream import Stream, text_blocks
from lexbits.readers.tables.delimited import read_delimited
from lexbits.readers.tables.json_array import read_json
from lexbits.readers.tables.json_lines import read_json_lines
from lexbits.readers.tables.parquet import read_parquet
from lexbits.readers.tables.spreadsheet import read_spreadsheet
from lexbits.readers.text.html import read_html
from lexbits.readers.text.pdf import read_pdf
from lexbits.readers.text.word import read_word
from lexbits.readers.text.xml import read_xml

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(frozen=True)
class Prose:
    """A format whose file is one document, read as blocks of UTF-8 with no NUL or CR."""

    read: Callable[[Stream], Iterator[bytes]]


@dataclass(frozen=True)
class Table:
    """A format whose file has a document a row, read as frames of a few megabytes."""

    read: Callable[[Stream], Iterator[pl.DataFrame]]


@dataclass(frozen=True)
class Annotated:
    """A format that gives its own tokens, sentences and documents."""

    read: Callable[[Stream], Iterator[Passage]]


@dataclass(frozen=True)
class Archive:
    """A format that holds other files."""

    read: Callable[[Stream], Iterator[Member]]


Format = Prose | Table | Annotated | Archive

PLAIN = Prose(text_blocks)
CSV = Table(partial(read_delimited, usual=","))
TSV = Table(partial(read_delimited, usual="\t"))

FORMATS: dict[str, Format] = {
    **dict.fromkeys(["txt", "text", "md", "rst"], PLAIN),
    **dict.fromkeys(["html", "htm", "xhtml"], Prose(read_html)),
    **dict.fromkeys(["xml", "tei"], Prose(read_xml)),
    "docx": Prose(read_word),
    "pdf": Prose(read_pdf),
    "csv": CSV,
    **dict.fromkeys(["tsv", "tab"], TSV),
    **dict.fromkeys(["xlsx", "xlsm", "xls", "ods"], Table(read_spreadsheet)),
    "json": Table(read_json),
    **dict.fromkeys(["jsonl", "ndjson"], Table(read_json_lines)),
    **dict.fromkeys(["parquet", "pq"], Table(read_parquet)),
    "conllu": Annotated(read_conllu),
    **dict.fromkeys(["vrt", "vert"], Annotated(read_vertical)),
    "zip": Archive(zip_members),
    **dict.fromkeys(["tar", "tgz", "tbz2", "txz"], Archive(tar_members)),
}

COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {
    **dict.fromkeys(["gz", "tgz"], gzip.open),
    **dict.fromkeys(["bz2", "tbz2"], bz2.open),
    **dict.fromkeys(["xz", "txz"], lzma.open),
    **dict.fromkeys(["zst", "zstd"], zstd.open),
}

# Named by itself, a file of no known kind is read as plain text. These would give nonsense.
NOT_PLAIN = {
    **dict.fromkeys(["doc", "rtf", "odt", "pages", "pptx"], "Save it as .docx or .txt"),
    **dict.fromkeys(["7z", "rar"], "Unpack it first"),
    "epub": "Rename it to .zip, which it is",
    "conll": "If it is CoNLL-U, rename it to .conllu; if it has a word and tags a line, to .vrt",
}

# What reading and decompressing raise for a damaged file.
STREAM_ERRORS = (
    OSError,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)


def extension_of(name: str) -> str:
    """The extension that shows a file's format, under any compression."""
    stem, dot, extension = name.lower().rpartition(".")
    if extension in COMPRESSIONS and extension not in FORMATS:
        _, dot, extension = stem.rpartition(".")
    return extension if dot else ""


def format_of(name: str) -> Format | None:
    """The format that a file's name shows."""
    return FORMATS.get(extension_of(name))


def decompressor(name: str) -> Callable[[IO[bytes]], Any] | None:
    """The decompressor that a file's name calls for."""
    return COMPRESSIONS.get(name.rpartition(".")[2].lower())
