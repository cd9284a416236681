"""XML: all of its text or, in TEI, that of the body."""

from collections.abc import Iterator, Mapping
from functools import partial

from lexbits.readers.streams.stream import BLOCK_BYTES, Stream, text_blocks
from lexbits.readers.text.markup import BOUNDARY, Collector, flowing, parse_xml

_BLOCKS = frozenset(
    "ab body br byline cell closer dateline div h1 h2 h3 head item l lg li list opener p para row "  # noqa: SIM905
    "s salute signed sp speaker table td th tr trailer u".split()
)
_INLINE = frozenset(
    "a abbr add app b c choice corr date em emph expan foreign g hi i lb lem milestone mw name "  # noqa: SIM905
    "num orgName orig pb pc persName placeName rb ref reg rs ruby seg sic span strong sub subst "
    "sup supplied term unclear w".split()
)
_NOT_TEXT = {
    "teiHeader",
    "front",
    "back",
    "facsimile",
    "standOff",
    "sourceDoc",
    "fw",
    "del",
    "rdg",
    "figDesc",
    "desc",
    "rt",
}
_NOT_CHOSEN = {"sic", "orig", "abbr"}
_WITHOUT_TEXT = {"choice", "subst", "app", "ruby"}
_TEI = {"TEI", "TEI.2", "teiCorpus", "bncDoc"}


def read_xml(stream: Stream) -> Iterator[bytes]:
    """The text, with a blank line around each block. A declared encoding holds."""
    document = _Document(stream.name)
    if (stream.reading.encoding, stream.reading.encoding_errors) != ("utf-8", "strict"):
        return parse_xml(document, text_blocks(stream), "utf-8")
    return parse_xml(document, iter(partial(stream.binary.read, BLOCK_BYTES), b""))


class _Document(Collector):
    """An element that is not known is a block, unless it stands beside its parent's own text."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.has_text = [False]
        self.undecided: int | None = None
        """The depth of the parent, if a boundary is due unless that parent's text goes on."""
        self.blanks = ""
        self.joining = False
        self.notes: list[str] = []
        self.notes_open = 0

    def skips(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if not self.open or self.open[0] not in _TEI:
            return tag in ("script", "style")
        return tag in _NOT_TEXT or (tag in _NOT_CHOSEN and self.open[-1] == "choice")

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "note":
            self.notes_open += 1
            self.notes.append(BOUNDARY)
        elif tag in ("lb", "pb", "cb"):
            self.joining = attributes.get("break") == "no"
            self.blanks = "\n"
        elif tag in _BLOCKS or (tag not in _INLINE and not self.has_text[-1]):
            self.boundary()
        elif tag == "w" and self.open[-1:] != ["w"]:
            self.blanks = self.blanks or " "
        self.has_text.append(False)

    def leave(self, tag: str) -> None:
        if self.has_text.pop() and tag in _INLINE:
            self.has_text[-1] = True
        if tag == "note":
            self.notes_open -= 1
        elif tag in _BLOCKS or not self.open:
            self.boundary()
        elif tag not in _INLINE and not self.has_text[-1]:
            self.undecided = len(self.open)

    def text(self, text: str) -> None:
        if self.notes_open:
            self.notes.append(flowing(text))
            return
        if not (words := text.strip(" \t\n\r")):
            self.blanks += "" if self.open and self.open[-1] in _WITHOUT_TEXT else text
            return
        if self.undecided not in (None, len(self.open)):
            self.boundary()
        lead, _, trail = text.partition(words)
        # Blanks wait for what follows, since a break inside a word takes them away.
        self.parts.append(flowing(("" if self.joining else self.blanks + lead) + words))
        self.blanks, self.joining, self.undecided, self.has_text[-1] = trail, False, None, True

    def boundary(self) -> None:
        """End a block. Its notes follow it, so that they do not cut into its sentences."""
        if self.notes_open:
            self.notes.append(BOUNDARY)
        else:
            self.parts += [*self.notes, BOUNDARY]
            self.notes, self.blanks, self.undecided = [], "", None
