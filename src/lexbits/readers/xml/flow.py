"""The running text of XML elements."""

from collections.abc import Mapping

from lexbits.readers.text.markup import BOUNDARY, Collector, flowing

BLOCKS = frozenset(
    "ab body br byline cell closer dateline div h1 h2 h3 head item l lg li list opener p para row "  # noqa: SIM905
    "s salute signed sp speaker table td th tr trailer u".split()
)
INLINE = frozenset(
    "a abbr add app b c choice corr date em emph expan foreign g hi i lb lem milestone mw name "  # noqa: SIM905
    "num orgName orig pb pc persName placeName rb rdg rdgGrp ref reg rs ruby seg sic span strong "
    "sub subst sup supplied term unclear w".split()
)
_OF_PHRASES = {"ab", "head", "l", "p", "para", "s", "u"}
_ASIDES = ("note", "figure")
_NOT_CHOSEN = {"sic", "orig", "abbr", "am"}
_CHOICES = _NOT_CHOSEN | {"corr", "reg", "expan", "ex", "unclear", "seg", "supplied", "w"}
_WITHOUT_TEXT = {"choice", "subst", "app", "rdgGrp", "ruby"}


class Flow(Collector):
    """An element that is not known is a block, unless it stands within a sentence."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.has_text = [False]
        """For each open element, whether a sentence may be running in it."""
        self.undecided: int | None = None
        """The depth of the parent, if a boundary is due unless that parent's text goes on."""
        self.blanks = ""
        self.joining = False
        self.notes: list[str] = []
        self.notes_open = 0
        self._chosen: list[bool] = []
        self._has_ended = False
        """Whether an unknown element has ended, and no text has followed."""

    def skips(self, tag: str, attributes: Mapping[str, str]) -> bool:
        """Of variants, one counts: the lemma or first reading, and the corrected form."""
        parent = self.open[-1] if self.open else ""
        if self._chosen and (tag in ("lem", "rdg") or (parent == "choice" and tag in _CHOICES)):
            if self._chosen[-1] or (parent == "choice" and tag in _NOT_CHOSEN):
                return True
            self._chosen[-1] = True
        return tag in ("script", "style")

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        running = self.has_text[-1]
        if tag in ("app", "choice"):
            self._chosen.append(False)
        if tag in _ASIDES:
            self.notes_open += 1
            self.notes.append(BOUNDARY)
        elif tag in ("lb", "pb", "cb"):
            self.joining = attributes.get("break") == "no"
            self.blanks = "\n"
        elif tag in BLOCKS or (tag not in INLINE and not running):
            self.boundary()
        elif (tag == "w" and self.open[-1:] != ["w"]) or (self._has_ended and tag not in INLINE):
            self.blanks = self.blanks or " "
        self.has_text.append(tag in _OF_PHRASES or (running and tag not in BLOCKS))

    def leave(self, tag: str) -> None:
        if self.has_text.pop() and tag in INLINE:
            self.has_text[-1] = True
        if tag in ("app", "choice"):
            self._chosen.pop()
        if tag in _ASIDES:
            self.notes_open -= 1
        elif tag in BLOCKS or not self.open:
            self.boundary()
        elif tag not in INLINE:
            self._has_ended = True
            self.blanks = self.blanks or " " * (tag == "stage")
            if not self.has_text[-1]:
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
        self.write(flowing(("" if self.joining else self.blanks + lead) + words))
        self.blanks, self.joining, self.undecided, self.has_text[-1] = trail, False, None, True
        self._has_ended = False

    def write(self, text: str) -> None:
        """Some of the running text."""
        self.parts.append(text)

    def boundary(self) -> None:
        """End a block. Its notes follow it, so that they do not cut into its sentences."""
        if self.notes_open:
            self.notes.append(BOUNDARY)
        else:
            self.write("".join([*self.notes, BOUNDARY]))
            self.notes, self.blanks, self.undecided = [], "", None
