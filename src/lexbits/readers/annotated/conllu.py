"""CoNLL-U, as Universal Dependencies and most taggers write it."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from lexbits._gaps import JOINED, PARAGRAPH, SENTENCE, SPACE
from lexbits.readers.annotated.passages import Assembler, Labels, Passage, numbered_lines
from lexbits.readers.streams.stream import Stream

_FIELDS = 10
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=(.*))?\s*")
_METADATA = re.compile(r"#\s*(?:meta::|newdoc[\s_]+)([^=]+)=(.*)")


def read_conllu(stream: Stream) -> Iterator[Passage]:
    """The words. A multiword token gives its words; an empty node, which no text holds, gives none.

    ``newdoc`` starts a document, and ``meta::name = value`` before its first word labels it.
    """
    assembler, held = Assembler(), pl.DataFrame()
    for chunk in numbered_lines(stream):
        lines = pl.concat([held, chunk]) if held.height else chunk
        # A chunk ends with a whole sentence, which keeps comments and ranges with their words.
        blanks = (lines["line"].str.strip_chars() == "").arg_true()
        whole = blanks[-1] + 1 if len(blanks) else lines.height
        yield from _passages(stream, assembler, lines[:whole])
        held = lines[whole:]
    if held.height:
        yield from _passages(stream, assembler, held)


def _passages(stream: Stream, assembler: Assembler, lines: pl.DataFrame) -> Iterator[Passage]:
    line, cells = pl.col("line"), pl.col("line").str.split("\t")
    names = {0: "id", 1: "form", 2: "lemma", 3: "pos", 4: "tag", 5: "feats", 6: "head", 7: "dep"}
    names[9] = "misc"
    table = lines.with_columns(
        *(
            cells.list.get(at, null_on_oob=True).str.strip_chars().fill_null("").alias(n)
            for at, n in names.items()
        ),
        blank=line.str.strip_chars() == "",
        comment=line.str.starts_with("#"),
        whole=line.str.strip_chars_end("\t ").str.count_matches("\t", literal=True) == _FIELDS - 1,
    ).with_columns(
        sound=pl.col("whole")
        & pl.col("id").str.contains(r"^\d+([-.]\d+)?$")
        & (pl.col("form") != "")
    )
    for number in table.filter(~pl.any_horizontal("sound", "blank", "comment"))["number"]:
        problem = (
            f"a line of CoNLL-U has {_FIELDS} fields parted by tabs, the first of them a number."
        )
        stream.omissions.broken_line(stream.name, number, problem)

    is_word = table["sound"] & table["id"].str.contains(r"^\d+$")
    glued = table["misc"].str.contains("SpaceAfter=No", literal=True)
    gaps = np.where(is_word & ~glued, SPACE, JOINED).astype(np.uint8)
    gaps[table["blank"].to_numpy()] = SENTENCE
    gaps[table["line"].str.contains(r"^#\s*newpar\b").to_numpy()] = PARAGRAPH
    ranges = (
        table.with_row_index()
        .with_columns(glued=glued)
        .filter("sound", pl.col("id").str.contains("-"))
    )
    forms = table["form"].to_list() if ranges.height else []
    multiword = np.zeros(
        (3, len(gaps)), np.int64
    )  # The range's row, a word's number, and if fused.
    for row, span, form, tight in ranges.select("index", "id", "form", "glued").iter_rows():
        first, last = map(int, span.split("-"))
        if row < (end := row + 1 + last - first) < len(forms):
            fused = "".join(forms[row + 1 : end + 1]) != form
            multiword[:, row + 1 : end + 1] = [[row], [0], [fused]]
            multiword[1, row + 1 : end + 1] = np.arange(1, end - row + 1)
            gaps[row + 1 : end] = SPACE if fused else JOINED
            gaps[end] = JOINED if tight else SPACE

    tag = pl.when(pl.col("pos") == "_").then("tag").otherwise("pos").replace("_", "")
    whole, part, is_fused = (pl.lit(pl.Series(column)) for column in multiword)
    number, head = (pl.col(name).cast(pl.Int32, strict=False) for name in ("id", "head"))
    tokens = table.select(
        "form",
        tag.alias("pos"),
        pl.col("lemma", "tag", "feats", "dep").replace("_", ""),
        head=pl.when(head > 0).then(head - number),
        _whole=pl.when(part > 0).then(pl.col("form").gather(whole)),
        _part=pl.when(part > 0).then(part.cast(pl.String)),
        _fused=pl.when(is_fused > 0).then(pl.lit("1")),
    ).filter(is_word)
    yield from assembler.passages(tokens, np.flatnonzero(is_word), gaps, _openings(table, is_word))


def _openings(table: pl.DataFrame, is_word: pl.Series) -> dict[int, Labels]:
    marked = table.with_row_index().with_columns(words=is_word.cum_sum())
    marked = marked.filter(pl.col("line").str.contains(r"^#\s*(newdoc|meta::)"))
    openings: dict[int, Labels] = {}
    labels: Labels = {}
    opened_after = None
    for row, line, words in marked.select("index", "line", "words").iter_rows():
        if found := _NEW_DOCUMENT.fullmatch(line):
            labels, opened_after = {"doc": found[1] or ""}, words
            openings[row] = labels
        elif (found := _METADATA.fullmatch(line)) and words == opened_after:
            labels[found[1].strip()] = found[2]
    return openings
