"""Plain text."""

from collections.abc import Iterator

from lexbits.readers.streams.stream import Stream, text_blocks
from lexbits.readers.text.gutenberg import without_licence
from lexbits.readers.text.html import shown_text


def read_plain(stream: Stream) -> Iterator[bytes]:
    """All the text, but for an e-book's licence and, with `--markup`, the tags."""
    blocks = text_blocks(stream)
    if stream.reading.markup:
        stream.omissions.used.add("markup")
        blocks = shown_text(blocks, stream.name, keep_lines=True)
    return without_licence(blocks, stream)
