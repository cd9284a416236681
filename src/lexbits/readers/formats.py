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

from lexbits._errors import unknown
from lexbits.readers.annotated.conllu import read_conllu
from lexbits.readers.annotated.passages import Passage
from lexbits.readers.annotated.vertical import read_vertical
from lexbits.readers.streams.archives import Member, tar_members, zip_members
from lexbits.readers.streams.stream import Stream
from lexbits.readers.tables.delimited import read_delimited
from lexbits.readers.tables.json_array import read_json
from lexbits.readers.tables.json_lines import read_json_lines
from lexbits.readers.tables.parquet import read_parquet
from lexbits.readers.tables.spreadsheet import read_spreadsheet
from lexbits.readers.text.chat import read_chat
from lexbits.readers.text.epub import read_epub
from lexbits.readers.text.html import read_html
from lexbits.readers.text.open_document import read_flat_open_document, read_open_document
from lexbits.readers.text.pdf import read_pdf
from lexbits.readers.text.plain import read_plain
from lexbits.readers.text.rtf import read_rtf
from lexbits.readers.text.stretch import Stretch
from lexbits.readers.text.subtitles import EVENT_KINDS, read_cues, read_events
from lexbits.readers.text.word import read_word
from lexbits.readers.xml.choosing import read_xml

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(frozen=True)
class Prose:
    """A format whose file is one document, read as blocks of UTF-8 with no NUL or CR."""

    name: str
    read: Callable[[Stream], Iterator[bytes]]


@dataclass(frozen=True)
class Table:
    """A format whose file has a document a row, read as frames of a few megabytes."""

    name: str
    read: Callable[[Stream], Iterator[pl.DataFrame]]


@dataclass(frozen=True)
class Structured:
    """A format that marks its own documents. A file gives only text, only tokens or only rows."""

    name: str
    read: Callable[[Stream], Iterator[Stretch | Passage | pl.DataFrame]]


@dataclass(frozen=True)
class Archive:
    """A format that holds other files."""

    name: str
    read: Callable[[Stream], Iterator[Member]]


Format = Prose | Table | Structured | Archive

PLAIN = Prose("text", read_plain)
CSV = Table("csv", partial(read_delimited, usual=","))
TSV = Table("tsv", partial(read_delimited, usual="\t"))
CONLLU = Structured("conllu", read_conllu)
VERTICAL = Structured("vertical", read_vertical)

_OF_TEXT: dict[str, Format] = {
    **dict.fromkeys(["txt", "text", "md", "rst"], PLAIN),
    **dict.fromkeys(["html", "htm", "xhtml"], Prose("html", read_html)),
    **dict.fromkeys(["xml", "tei"], Structured("xml", read_xml)),
    "rtf": Prose("rtf", read_rtf),
    "fodt": Prose("fodt", read_flat_open_document),
    **{name: Prose(name, read_cues) for name in ("srt", "vtt", "sbv")},
    **{name: Prose(name, partial(read_events, kind=kind)) for name, kind in EVENT_KINDS.items()},
    "cha": Structured("chat", read_chat),
    "csv": CSV,
    **dict.fromkeys(["tsv", "tab"], TSV),
    "json": Table("json", read_json),
    **dict.fromkeys(["jsonl", "ndjson"], Table("jsonl", read_json_lines)),
    **dict.fromkeys(["conllu", "conllup", "cupt", "conll"], CONLLU),
    **dict.fromkeys(["vrt", "vert"], VERTICAL),
}
_BINARY: dict[str, Format] = {
    "docx": Prose("docx", read_word),
    "odt": Prose("odt", read_open_document),
    "epub": Structured("epub", read_epub),
    "pdf": Prose("pdf", read_pdf),
    **dict.fromkeys(["xlsx", "xlsm", "xls", "ods"], Table("workbook", read_spreadsheet)),
    **dict.fromkeys(["parquet", "pq"], Table("parquet", read_parquet)),
    "zip": Archive("zip", zip_members),
    **dict.fromkeys(["tar", "tgz", "tbz2", "txz"], Archive("tar", tar_members)),
}
FORMATS = _OF_TEXT | _BINARY
BINARY = frozenset(_BINARY.values())

COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {
    **dict.fromkeys(["gz", "tgz"], gzip.open),
    **dict.fromkeys(["bz2", "tbz2"], bz2.open),
    **dict.fromkeys(["xz", "txz"], lzma.open),
    **dict.fromkeys(["zst", "zstd"], zstd.open),
}

# Named by itself, a file of no known kind is read as plain text. These would give nonsense.
NOT_PLAIN = {
    **dict.fromkeys(["doc", "pages", "pptx", "odp"], "Save it as .docx or .txt"),
    **dict.fromkeys(["7z", "rar"], "Unpack it first"),
    **dict.fromkeys(["mobi", "azw3"], "Convert it to .epub"),
    **dict.fromkeys(["eaf", "textgrid"], "Export it as CHAT, or as a table with a row a turn"),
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


def format_named(name: str) -> Format:
    """The format that `--input-format` names, by its own name or by an extension."""
    known = {kind.name: kind for kind in FORMATS.values()}
    if found := (known | FORMATS).get(name.lower().lstrip(".").replace("-", "")):
        return found
    raise unknown("--input-format", name, known)


def decompressor(name: str) -> Callable[[IO[bytes]], Any] | None:
    """The decompressor that a file's name calls for."""
    return COMPRESSIONS.get(name.rpartition(".")[2].lower())
