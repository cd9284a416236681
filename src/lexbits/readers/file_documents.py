"""From files to documents, by the kind of each."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from lexbits import _limits
from lexbits._errors import InputError
from lexbits._notes import counted, note, progress
from lexbits.readers import formats
from lexbits.readers.annotated.passages import Labels, Passage
from lexbits.readers.batching import WHOLE_BYTES, Document, Part
from lexbits.readers.files import File, members_of
from lexbits.readers.opening import read_file
from lexbits.readers.streams.omissions import Omissions
from lexbits.readers.streams.options import Reading
from lexbits.readers.streams.stream import Stream
from lexbits.readers.tables.rows import Tables


def file_parts(files: list[File], reading: Reading, omissions: Omissions) -> Iterator[Part]:
    """The documents of some files, in order."""
    omissions.used.add("skip_bad")
    walk = _Walk(reading, omissions, Tables(reading, omissions))
    with progress("Reading", sum(file.size for file in files) or None) as advance:
        for file in files:
            yield from walk.parts(file, len(files) == 1, 0, advance)
    if 0 < (tables := walk.kinds[formats.Table]) < walk.kinds[formats.Prose]:
        note(
            f"The rows of {counted(tables, 'table')} among the files were read as documents too. "
            "If a table describes the other files, name it with --metadata."
        )


@dataclass
class _Walk:
    reading: Reading
    omissions: Omissions
    tables: Tables
    kinds: Counter[type] = field(default_factory=Counter)

    def parts(
        self, file: File, alone: bool, depth: int, advance: Callable[[int], None]
    ) -> Iterator[Part]:
        return self.omissions.until_broken(file.name, self._parts(file, alone, depth, advance))

    def _parts(
        self, file: File, alone: bool, depth: int, advance: Callable[[int], None]
    ) -> Iterator[Part]:
        if file.format is None and (way := formats.NOT_PLAIN.get(formats.extension_of(file.name))):
            raise InputError(f"{file.name} is in a format that lexbits does not read. {way}.")
        origin = {"file": file.name, "folder": file.folder} if file.folder else {}
        kind, prefix = file.format or formats.PLAIN, "" if alone else f"{file.name}:"
        self.kinds[type(kind)] += 1
        context = self.reading, self.omissions, advance
        if isinstance(kind, formats.Prose):
            blocks = read_file(file, kind.read, *context)
            yield from _document(blocks, {"doc": file.name, **origin}, self.omissions)
        elif isinstance(kind, formats.Table):
            yield from self.tables.documents(
                read_file(file, kind.read, *context), file.name, origin, prefix
            )
        elif isinstance(kind, formats.Annotated):
            yield from _labelled(read_file(file, kind.read, *context), file.name, origin, prefix)
        elif depth < _limits.ARCHIVE_DEPTH:
            yield from read_file(file, partial(self._members, file, kind, alone, depth), *context)
        else:
            raise InputError(
                f"{file.name} lies inside {depth} other archives, which is past the limit."
            )

    def _members(
        self, file: File, kind: formats.Archive, alone: bool, depth: int, stream: Stream
    ) -> Iterator[Part]:
        found = False
        for member in members_of(file, kind.read(stream), alone, stream):
            found = True
            yield from self.parts(member, False, depth + 1, lambda _: None)
        if alone and not found:
            self.omissions.tell()
            raise InputError(
                f"The archive {file.name} holds no file of a known kind, such as .txt."
            )


def _labelled(
    passages: Iterator[Passage], name: str, origin: Labels, prefix: str
) -> Iterator[Passage]:
    """A document with no id of its own takes its number, or the file's name if it is not marked."""
    number = 0
    for passage in passages:
        if (own := passage.labels) is not None:
            number += 1
            doc = own["doc"].strip() or f"{prefix}{number}" if own else name
            passage = replace(passage, labels={"doc": doc} | origin | own | {"doc": doc})
        yield passage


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
