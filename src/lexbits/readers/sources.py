"""From any source to batches of documents, or to one small table."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeVar

import polars as pl

from lexbits._errors import InputError, unknown
from lexbits._notes import progress
from lexbits.readers import columns, formats
from lexbits.readers.batch import Batch
from lexbits.readers.files import File, find_files, listed_files
from lexbits.readers.frames import frame_chunks, is_series, item_chunks
from lexbits.readers.omissions import Omissions
from lexbits.readers.options import Reading
from lexbits.readers.packing import WHOLE_BYTES, Document, Rows, pack
from lexbits.readers.rows import Tables
from lexbits.readers.stream import BLOCK_BYTES, Stream

T = TypeVar("T")

_SAMPLE = "sample:python"
_DEFAULTS = Reading()


def read_batches(source: Any, reading: Reading, batch_bytes: int) -> Iterator[Batch]:
    """Stream a source's documents in batches of about ``batch_bytes``."""
    omissions = Omissions(reading.skip_bad)
    yield from pack(_parts(source, reading, omissions), reading, max(batch_bytes, 1))
    omissions.tell()


def read_table(source: Any, reading: Reading = _DEFAULTS) -> pl.DataFrame:
    """A whole table, as String columns of labels. A file of no known kind is read as CSV."""
    omissions = Omissions(reading.skip_bad)
    frames = frame_chunks(source)
    if frames is None:
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"A table is a file or a data frame, not {type(source).__name__}.")
        frames = _table_frames(find_files(source, omissions), reading, omissions)
    parts = []
    for frame in frames:
        frame.columns = columns.distinct_names(frame.columns)
        if frame.width:
            parts.append(pl.DataFrame([columns.labels(column) for column in frame]))
    omissions.tell()
    if not parts:
        raise InputError("The table is empty. It needs a header that names its columns.")
    table = pl.concat(parts, how="diagonal", rechunk=True)
    return table.filter(pl.any_horizontal(pl.all().is_not_null()))


def _table_frames(
    files: list[File], reading: Reading, omissions: Omissions
) -> Iterator[pl.DataFrame]:
    for file in files:
        table = file.format if isinstance(file.format, formats.Table) else formats.CSV
        frames = _read(file, table.read, reading, omissions, lambda _: None)
        yield from omissions.until_broken(file.name, frames)


def _parts(source: Any, reading: Reading, omissions: Omissions) -> Iterator[Document | Rows]:
    tables = Tables(reading, omissions)
    if isinstance(source, str) and source.startswith("sample:"):
        if source != _SAMPLE:
            raise unknown("sample", source, [_SAMPLE])
        from lexbits.readers.sample import python_sample

        return tables.documents([python_sample()], source)
    if isinstance(source, str | os.PathLike):
        return _file_parts(find_files(source, omissions), reading, omissions)
    if (frames := frame_chunks(source)) is not None:
        if not is_series(source):
            return tables.documents(frames, "the data frame")
        return _single_column(frames, "the series", omissions)
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray | Mapping):
        raise InputError(
            f"A source of type {type(source).__name__} cannot be read. Pass a path, a list of "
            "strings, lists of tokens, or a data frame."
        )
    items = iter(source)
    head = list(islice(items, 1))
    if head and isinstance(head[0], os.PathLike):
        paths = [*head, *items]
        if not all(isinstance(path, os.PathLike) for path in paths):
            raise InputError("The list mixes paths with other things. Make each one a Path.")
        return _file_parts(listed_files(paths, omissions), reading, omissions)
    return _single_column(item_chunks(chain(head, items)), "the list", omissions)


def _single_column(
    frames: Iterator[pl.DataFrame], name: str, omissions: Omissions
) -> Iterator[Rows]:
    """A sequence of texts, in which each one, even if empty, keeps its number."""
    return Tables(_DEFAULTS, omissions).documents(frames, name, keep_empty=True)


def _file_parts(
    files: list[File], reading: Reading, omissions: Omissions
) -> Iterator[Document | Rows]:
    tables = Tables(reading, omissions)
    with progress("Reading", sum(file.size for file in files) or None) as advance:
        for file in files:
            origin = {"file": file.name, "folder": file.folder} if file.folder else {}
            kind = file.format or formats.PLAIN
            parts: Iterator[Document | Rows]
            if isinstance(kind, formats.Table):
                frames = _read(file, kind.read, reading, omissions, advance)
                prefix = f"{file.name}:" if len(files) > 1 else ""
                parts = tables.documents(frames, file.name, origin, prefix)
            else:
                blocks = _read(file, kind.read, reading, omissions, advance)
                parts = _document(blocks, {"doc": file.name, **origin}, omissions)
            sound: Iterator[Document | Rows] = omissions.until_broken(file.name, parts)
            yield from sound


def _document(
    blocks: Iterator[bytes], labels: dict[str, str], omissions: Omissions
) -> Iterator[Document]:
    """A file's one document. Reading ahead lets all but a huge broken file be skipped whole."""
    head, size = [], 0
    for block in blocks:
        head.append(block)
        size += len(block)
        if size > WHOLE_BYTES:
            rest = omissions.until_broken(labels["doc"], _whole_characters(chain(head, blocks)))
            yield Document(rest, labels)
            return
    yield Document(b"".join(head), labels)


def _whole_characters(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Blocks that stay valid UTF-8 wherever a fault stops them."""
    held = b""
    for block in blocks:
        block = held + block
        end = len(block)
        if end and block[-1] >= 0x80:
            end = len(block.rstrip(bytes(range(0x80, 0xC0)))) - 1
        yield block[: max(end, 0)]
        held = block[max(end, 0) :]
    yield held


def _read(
    file: File,
    reader: Callable[[Stream], Iterator[T]],
    reading: Reading,
    omissions: Omissions,
    advance: Callable[[int], None],
) -> Iterator[T]:
    """Run a reader on a file, advancing by the bytes that it takes from the disk."""
    done = 0
    try:
        with file.open() as raw:
            stream = Stream(formats.decompressed(raw, file.name), file.name, reading, omissions)
            for part in reader(stream):
                if file.size > BLOCK_BYTES:
                    advance(raw.tell() - done)
                    done = raw.tell()
                elif not file.size and isinstance(part, bytes):
                    advance(len(part))
                yield part
    except formats.STREAM_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{file.name} cannot be read: {reason}. To go on without it, use --skip-bad."
        ) from None
    advance(file.size - done)
