"""Running text from a format that marks its own documents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stretch:
    """UTF-8 with no NUL or CR, which opens a document or, with no labels, goes on with one.

    A document with no ``doc`` takes the file's name, and one whose ``doc`` is empty its number.
    """

    text: bytes
    labels: dict[str, str] | None = None


def utf8(text: str) -> bytes:
    """Any text as readers must give it."""
    return text.replace("\r", "\n").replace("\0", " ").encode(errors="replace")
