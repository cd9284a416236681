"""Vertical files, as CWB and Sketch Engine take them: a token a line, among XML-like tags."""

import html
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from lexbits._gaps import JOINED, PARAGRAPH, SENTENCE, SPACE
from lexbits.readers.annotated.passages import (
    Assembler,
    Labels,
    Passage,
    judged_as_text,
    numbered_lines,
)
from lexbits.readers.streams.stream import Stream

_IS_TAG = r"^\s*<(?:/?\p{L}[^\t]*|[?!].*)>\s*$"
_TAG = re.compile(r"\s*<(?P<closes>/?)(?P<name>[\w:.-]*)(?P<rest>.*?)(?P<empty>/?)>\s*")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_DECLARATION = re.compile(r"positional[- ]attributes:(.*?)-->", re.IGNORECASE)
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_NO_LEMMA = ["<unknown>", "_", "@card@", "@ord@"]
_SENTENCES, _PARAGRAPHS = {"s", "sentence"}, {"p", "paragraph", "head"}
_INLINE = {"ne", "name", "np", "pp", "vp", "hi", "mwe", "chunk", "phrase", "link", "a", "gap"}
_NOT_ATTRIBUTES = {"word", "form", "lemma", "pos", "gap", "head", "ref", "id"}
_NUMBERING = {"id", "n", "xml:id", "type"}


def read_vertical(stream: Stream) -> Iterator[Passage]:
    """The tokens. A document is a stretch with the same attributes, which become its labels."""
    assembler, structure = Assembler(), _Structure()
    columns = None
    for lines in numbered_lines(stream):
        line = lines["line"]
        is_tag, is_blank = line.str.contains(_IS_TAG), line.str.strip_chars() == ""
        gaps = np.where(is_blank, SENTENCE, np.where(is_tag, JOINED, SPACE)).astype(np.uint8)
        segmented_from = 0 if structure.has_sentences else len(line)
        openings: dict[int, Labels] = {}
        for row, tag in zip(is_tag.arg_true(), line.filter(is_tag), strict=True):
            if tag.strip() in ("<g/>", "<g />"):
                gaps[max(row - 1, 0)] *= gaps[max(row - 1, 0)] != SPACE
                continue
            gaps[row], opens = structure.take(tag)
            segmented_from = min(segmented_from, row) if structure.has_sentences else segmented_from
            if opens:
                openings[row] = structure.labels()

        cells = line.str.replace_many(_ESCAPES).str.split("\t")
        filled = cells.list.first().str.strip_chars() != ""
        is_token = ~is_tag & filled
        if columns is None and is_token.any():
            columns = _Columns(cells.filter(is_token), structure.declared)
        sound = cells.list.len() >= (1 if columns is None else columns.width)
        for number in lines["number"].filter(~is_tag & ~is_blank & ~(filled & sound)):
            problem = "a token's line needs the same fields as the others, parted by tabs."
            stream.omissions.broken_line(stream.name, number, problem)
        rows = np.flatnonzero(is_token & sound)
        tokens = pl.DataFrame() if columns is None else columns.tokens(cells.gather(rows))
        if tokens.height:
            tokens = judged_as_text(tokens, pl.Series(rows < segmented_from))
        yield from assembler.passages(tokens, rows, gaps, openings)


class _Structure:
    """The open elements. Their attributes label a document, unless they are in a sentence."""

    def __init__(self) -> None:
        self.open: dict[str, Labels] = {}
        self.has_sentences = self.in_sentence = False
        self.declared: list[str] = []

    def take(self, line: str) -> tuple[int, bool]:
        """The gap that a tag makes, and whether a document starts there."""
        tag = _TAG.fullmatch(line)
        assert tag
        name, closes = tag["name"].lower(), bool(tag["closes"])
        if declaration := _DECLARATION.search(line):
            self.declared = declaration[1].lower().replace("/", "").split()
        if name in _SENTENCES:
            self.has_sentences, self.in_sentence = True, not (closes or tag["empty"])
            return SENTENCE, False
        attributes = {k: html.unescape("".join(v)) for k, *v in _ATTRIBUTE.findall(tag["rest"])}
        whole = name in ("text", "doc") or (closes and name in self.open)
        if not name or (not whole and (name in _INLINE or tag["empty"] or self.in_sentence)):
            return JOINED, False
        if closes:
            return PARAGRAPH, self.open.pop(name, None) is not None
        if not whole and attributes.keys() <= (_NUMBERING if name in _PARAGRAPHS else set()):
            return PARAGRAPH, False
        self.open[name], self.in_sentence = attributes, False
        return PARAGRAPH, True

    def labels(self) -> Labels:
        """An attribute that an inner element has too takes its own element's name as a prefix."""
        labels: Labels = {}
        for element, attributes in reversed(self.open.items()):
            for name, value in attributes.items():
                labels[f"{element}_{name}" if name in labels else name] = value
        return labels | {"doc": labels.get("id", "")}


class _Columns:
    """Where the tag and the lemma are: as a comment declares, or as the first tokens show."""

    def __init__(self, cells: pl.Series, declared: list[str]) -> None:
        self.width = min(int(cells.list.len().median()), 3)  # type: ignore[arg-type]
        self.lemma = next((declared.index(n) for n in ("lemma", "lem") if n in declared), None)
        self.pos = next((declared.index(n) for n in ("pos", "upos", "tag") if n in declared), None)
        self.further = {
            name: at
            for at, name in enumerate(declared)
            if at not in (0, self.lemma, self.pos) and re.fullmatch(r"[a-z][a-z0-9_]*", name)
            if name not in _NOT_ATTRIBUTES
        }
        if not declared:
            starts = [
                self._field(cells, at).str.head(2).str.to_lowercase() for at in range(self.width)
            ]
            likeness = {
                at: (starts[at] == starts[0]).sum() / len(cells) for at in range(1, self.width)
            }
            best = max(reversed(likeness), key=likeness.__getitem__, default=None)
            self.lemma = best if best and (self.width > 2 or likeness[best] > 0.5) else None
            self.pos = next((at for at in likeness if at != self.lemma), None)

    def tokens(self, cells: pl.Series) -> pl.DataFrame:
        lemma = self._field(cells, self.lemma).replace(_NO_LEMMA, "").str.strip_chars("|")
        return pl.DataFrame(
            {"form": self._field(cells, 0), "lemma": lemma, "pos": self._field(cells, self.pos)}
            | {name: self._field(cells, at) for name, at in self.further.items()}
        )

    @staticmethod
    def _field(cells: pl.Series, at: int | None) -> pl.Series:
        if at is None:
            return pl.repeat("", len(cells), eager=True)
        return cells.list.get(at, null_on_oob=True).fill_null("").str.strip_chars()
