"""CoNLL-U, as Universal Dependencies and most taggers write it, and CoNLL-U Plus."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import JOINED, PARAGRAPH, SENTENCE, SPACE
from lexbits._ranges import expand
from lexbits.readers.annotated.passages import Assembler, Labels, Passage, sentence_chunks
from lexbits.readers.annotated.roles import described, named_roles
from lexbits.readers.annotated.trees import distances, numbered
from lexbits.readers.streams.stream import Stream

_USUAL = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_DECLARATION = re.compile(rb"\s*(?:#.*\n)*?#\s*global\.columns\s*=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=(.*))?\s*")
_METADATA = re.compile(r"#\s*(?:meta::|newdoc[\s_]+)([^=]+)=(.*)")
_MARKED = r"^#\s*(?:newdoc|newpar\b|meta::)"
_SOUND_ID = r"^[0-9]{1,9}(?:[-.][0-9]{1,9})?$"
_OWN = ("word", "id", "head", "misc", "lemma", "pos", "tag", "feats", "dep")


def read_conllu(stream: Stream) -> Iterator[Passage]:
    """The words. A multiword token gives its words; an empty node, which no text holds, gives none.

    ``newdoc`` starts a document, and ``meta::name = value`` before its first word labels it.
    """
    parser = None
    for number, chunk in sentence_chunks(stream, b"\n\n"):
        parser = parser or _Parser(stream, chunk)
        yield from parser.passages(chunk, number)


class _Parser:
    def __init__(self, stream: Stream, opening: bytes) -> None:
        declared = _DECLARATION.match(opening)
        names = stream.reading.columns or (declared[1].decode().split() if declared else _USUAL)
        self.roles = named_roles(names, "--columns" if stream.reading.columns else stream.name)
        self.stream, self.width, self.assembler = stream, len(names), Assembler()
        stream.omissions.used.add("columns")
        stream.omissions.roles(described(self.roles, self.width))

    def passages(self, chunk: bytes, number: int) -> Iterator[Passage]:
        table = self._table(chunk)
        for row in table["broken"].arg_true():
            problem = (
                f"a line of this CoNLL-U has {self.width} fields parted by tabs, the first of them "
                "a number. For other columns, use --columns or --input-format vertical."
            )
            self.stream.omissions.broken_line(self.stream.name, number + row, problem)
        rows = np.flatnonzero(table["is_word"].to_numpy())
        gaps = table["gap"].to_numpy(writable=True)
        openings = _openings(table, rows, gaps)
        multiword = _multiword(table, rows, gaps)
        words = table.filter("is_word")
        tokens = words.select(self._attributes()).with_columns(
            *multiword, gap=self.assembler.gaps(rows, gaps)
        )
        if "head" in self.roles:
            ids = words["id"].to_numpy() if "id" in self.roles else numbered(tokens["gap"])
            heads = distances(self.stream, rows + number, ids, words["head"].to_numpy())
            tokens = tokens.with_columns(heads)
        yield from self.assembler.passages(tokens, rows, openings)

    def _table(self, chunk: bytes) -> pl.DataFrame:
        """A row a line, with a column for each role."""
        # The first line sets the width. One more field shows a line that has too many.
        names = [f"_{at}" for at in range(self.width + 1)]
        cells = pl.read_csv(
            b"\t" * self.width + b"\n" + chunk,
            has_header=False,
            separator="\t",
            quote_char=None,
            schema=dict.fromkeys(names, pl.String),
            truncate_ragged_lines=True,
            empty_string_is_null=False,
        )[1:]
        first, last, more = (pl.col(names[at]) for at in (0, -2, -1))
        fields = {role: pl.col(names[at]).str.strip_chars() for role, at in self.roles.items()}
        fields = {"id": pl.lit("1"), "head": pl.lit("_"), "misc": pl.lit("")} | fields
        table = cells.lazy().select(
            **fields,
            _first=first,
            is_comment=first.str.starts_with("#"),
            is_whole=(last.str.len_bytes() > 0) & (more.str.len_bytes() == 0),
            is_blank=first.str.strip_chars() == "",
        )
        word, head = pl.col("word"), pl.col("head")
        number = pl.col("id").cast(pl.Int64, strict=False)
        sound = pl.col("is_whole") & (word != "") & pl.col("id").str.contains(_SOUND_ID)
        blank = pl.col("is_blank") & (word == "")
        table = table.with_columns(
            sound=sound & ~pl.col("is_comment"),
            is_blank=blank,
            span="id",
            id=number,
            glued=pl.col("misc").str.contains("SpaceAfter=No", literal=True),
            head=pl.when(head.is_in(["_", "-", ""]))
            .then(0)
            .otherwise(head.cast(pl.Int64, strict=False).fill_null(-1)),
        )
        is_word = pl.col("sound") & pl.col("id").is_not_null()
        gap = pl.when(is_word & ~pl.col("glued")).then(SPACE).when("is_blank").then(SENTENCE)
        return table.with_columns(
            is_word=is_word,
            broken=~pl.any_horizontal("sound", "is_comment", "is_blank"),
            gap=gap.otherwise(JOINED).cast(pl.UInt8),
        ).collect()

    def _attributes(self) -> list[pl.Expr]:
        def value(role: str) -> pl.Expr:
            if role not in self.roles:
                return pl.lit("").alias(role)
            given = pl.col(role)
            is_empty = given == "_" if role in _OWN else given.is_in(["_", "*"])
            return pl.when(is_empty).then(pl.lit("")).otherwise(given).alias(role)

        pos = pl.when(value("pos") == "").then(value("tag")).otherwise(value("pos"))
        others = (r for r in self.roles if r not in ("word", "id", "head", "misc", "lemma", "pos"))
        return [pl.col("word").alias("form"), value("lemma"), pos.alias("pos"), *map(value, others)]


def _openings(
    table: pl.DataFrame, rows: NDArray[np.intp], gaps: NDArray[np.uint8]
) -> dict[int, Labels]:
    """The lines that open a document. Those that open a paragraph get its gap."""
    comments = table["is_comment"].arg_true()
    lines = table["_first"].gather(comments)
    is_marked = lines.str.contains(_MARKED)
    places = comments.filter(is_marked).to_numpy()
    openings: dict[int, Labels] = {}
    labels: Labels = {}
    opened_after = None
    marks = places.tolist(), lines.filter(is_marked).to_list(), rows.searchsorted(places).tolist()
    for row, line, words in zip(*marks, strict=True):
        if found := _NEW_DOCUMENT.fullmatch(line):
            labels, opened_after = {"doc": found[1] or ""}, words
            openings[row] = labels
        elif found := _METADATA.fullmatch(line):
            if words == opened_after:
                labels[found[1].strip()] = found[2]
        elif "newpar" in line:
            gaps[row] = PARAGRAPH
    return openings


def _multiword(
    table: pl.DataFrame, rows: NDArray[np.intp], gaps: NDArray[np.uint8]
) -> list[pl.Series]:
    """The columns that mark the words of multiword tokens. Their gaps are set too."""
    places = (table["sound"] & ~table["is_word"]).arg_true().to_numpy()
    spans = table["span"].gather(places).str.split_exact("-", 1).struct.unnest()
    first, last = (end.cast(pl.Int64, strict=False).fill_null(0).to_numpy() for end in spans)
    starts, ids = rows.searchsorted(places), table["id"].fill_null(0).to_numpy()[rows]
    ends = starts + last - first
    fits = (first > 0) & (last >= first) & (ends < len(rows))
    fits[fits] = (ids[starts[fits]] == first[fits]) & (ids[ends[fits]] == last[fits])
    if not fits.any():
        return []
    places, starts, sizes = places[fits], starts[fits], (last - first + 1)[fits]
    members, owners = expand(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
    parts = pl.DataFrame(
        {
            "owner": owners,
            "form": table["word"].gather(rows[members]),
            "_whole": table["word"].gather(places[owners]),
            "_part": members - starts[owners] + 1,
        }
    )
    fused = parts.select(pl.col("form").str.join().over("owner") != pl.col("_whole")).to_series()
    gaps[rows[members]] = np.where(fused.to_numpy(), SPACE, JOINED)
    gaps[rows[starts + sizes - 1]] = np.where(table["glued"].gather(places), JOINED, SPACE)
    parts = parts.select(
        "_whole", pl.col("_part").cast(pl.String), _fused=pl.when(fused).then(pl.lit("1"))
    )
    where = np.full(len(rows), np.nan)
    where[members] = np.arange(len(members))
    order = pl.Series(where, nan_to_null=True).cast(pl.UInt32)
    return [column.gather(order) for column in parts]
