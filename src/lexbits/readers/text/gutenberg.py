"""The header and the licence around a Project Gutenberg e-book."""

import re
from collections.abc import Iterator
from itertools import chain

from lexbits.readers.streams.stream import Stream

SIGNS = (b"PROJECT GUTENBERG", b"SMALL PRINT!")
"""The opening of every such e-book holds one of these."""

_REACH = 1 << 16  # A header or a licence takes up to 20 kB.
_TITLE_BYTES = 600
_START = re.compile(
    rb"^[ \t]*(?:\*{3}\s*START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    rb"(?:[^*]{0,300}\*{3})?|\*END[* ]THE SMALL PRINT!).*"
    rb"(?:\s*(?:Produced by|E-?text prepared by|This e-?(?:text|Book) was (?:produced|prepared))"
    rb"(?:.*\S.*\n){1,6}(?=[ \t]*\n))?",
    re.MULTILINE,
)
_END = re.compile(
    rb"^[ \t]*(?:\*{3}\s*END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    rb"|End of (?:[Tt]he |this )?Project Gutenberg)",
    re.MULTILINE,
)
_MENTION = re.compile(rb"(?i)gutenberg|hear about new eBooks")


def without_licence(blocks: Iterator[bytes], stream: Stream) -> Iterator[bytes]:
    """A text without what stands outside the marks of an e-book's start and end."""
    opening = _filled(b"", blocks)
    marked = any(sign in opening for sign in SIGNS) and (
        _START.search(opening) or _END.search(opening)
    )
    what = "the Project Gutenberg header and licence of {}"
    if marked and stream.omissions.leaves_out(what, "file", stream.name):
        yield from _books(opening, blocks)
    else:
        yield from chain([opening], blocks)


def _books(text: bytes, blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Several may stand in one file, among other texts."""
    while text := _filled(text, blocks, 2 * _REACH):
        start, end = _START.search(text), _END.search(text)
        if start and start.start() < _REACH and not (end and end.start() < start.start()):
            mention = _MENTION.search(text, 0, start.end())
            header = text.rfind(b"\n", 0, mention.start() if mention else 0) + 1
            yield text[:header] if header > _TITLE_BYTES else b""
            text = text[start.end() :]
        elif end and end.start() < _REACH:
            yield text[: end.start()] + b"\n"
            text = text[end.end() :]
            if start := _START.search(text, 0, _REACH):
                text = text[start.start() :]
            elif len(text) < _REACH // 2:
                return
            else:
                last = max((m.end() for m in _MENTION.finditer(text, 0, _REACH // 2)), default=0)
                text = text[last:].partition(b"\n")[2]
        else:
            cut = text.rfind(b"\n", 0, _REACH) + 1 or _REACH
            yield text[:cut]
            text = text[cut:]


def _filled(text: bytes, blocks: Iterator[bytes], size: int = _REACH) -> bytes:
    parts, length = [text], len(text)
    while length < size and (block := next(blocks, None)) is not None:
        parts.append(block)
        length += len(block)
    return b"".join(parts)
