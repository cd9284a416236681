"""Word documents: the text as it stands with all changes accepted, then the notes."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from lexbits._errors import InputError
from lexbits.readers.streams.stream import BLOCK_BYTES, Stream, seekable
from lexbits.readers.text.markup import BOUNDARY, Collector, parse_xml

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
# Properties, deletions, ruby, and the second copy of a text box that is kept for old readers.
_NOT_TEXT = {"pPr", "rPr", "del", "moveFrom", "rt", "Fallback"}
_CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "p": BOUNDARY,
}


def read_word(stream: Stream) -> Iterator[bytes]:
    """The text, with a blank line around each paragraph. Headers and comments are left out."""
    with seekable(stream) as binary, stream.expansion.open_zip(binary) as package:
        parts = sorted(filter(_PARTS.fullmatch, package.namelist()))
        if not parts:
            raise InputError(f"{stream.name} is not a Word document. Save it again as .docx.")
        for name in parts:
            with package.open(name) as part:
                yield from parse_xml(_Part(stream.name), iter(partial(part.read, BLOCK_BYTES), b""))


class _Part(Collector):
    def skips(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return tag in _NOT_TEXT

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.parts.append(_CHARACTERS.get(tag, ""))

    def leave(self, tag: str) -> None:
        if tag == "p":
            self.parts.append(BOUNDARY)

    def text(self, text: str) -> None:
        if self.open[-1:] == ["t"]:
            self.parts.append(text)
