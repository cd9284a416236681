"""Documents to numbered tokens, with a small vocabulary of their own."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._gaps import JOINED
from lexbits._ranges import expand, offsets_of
from lexbits.tokenize import rules
from lexbits.tokenize.interner import Bytes, Ids, Interner, bounds_between, padded
from lexbits.tokenize.scanner import Scan, scan

FIELD = "\x1f"
"""Marks a type as given, not found: ``form␟`` in a token list, ``form␟lemma␟pos`` if annotated.

Each further attribute that a token has follows as ``␟name=value``.
"""

_BYTES_WORTH_A_PROCESS = 1 << 20
# A line break between two characters of U+3000–U+9FFF (but the space) or U+FF00–U+FFBF.
_WIDE = rb"(?:[\xe3-\xe9]..|\xef[\xbc-\xbe].)"
_WRAP = re.compile(rb"\n(?=%s)(?<=%s\n)(?!\xe3\x80\x80)(?<!\xe3\x80\x80\n)" % (_WIDE, _WIDE))


@dataclass(frozen=True)
class Encoded:
    """Tokenised documents. Types are numbered in the order of ``types``."""

    ids: Ids
    gaps: Bytes
    starts: NDArray[np.int64]
    """The first token of each document, then the number of tokens."""
    types: bytes
    """The distinct tokens, each followed by NUL."""
    heads: NDArray[np.int32] | None = None
    """In parsed text, the distance from each token to its head; 0 if it has none."""


def unwrap(text: bytes) -> bytes:
    """Take out the line breaks of hard-wrapped Chinese and Japanese, which fall inside words."""
    wide = any(lead in text for lead in b"\xe3\xe4\xe5\xe6\xe7\xe8\xe9")
    return _WRAP.sub(b"", text) if wide else text


def encode_text(text: bytes, documents: int, language: str | None, processes: int = 1) -> Encoded:
    """Tokenise NUL-terminated documents; with no language, only at white space.

    A first token's gap is what stood before it, so a piece can be joined to the one before.
    """
    data = padded(text)
    found = scan(data, documents, language)
    types = Interner(1 << min(len(found.gaps).bit_length(), 16))
    ids, gaps = types.add(data, found.bounds), found.gaps
    starts = np.append(0, found.ends[:, 0]).astype(np.int64)
    if language is not None and len(found.hard):
        more, lengths = _split_hard_chunks(data, found, types, language, processes)
        places = np.repeat(found.hard[:, 3], lengths).astype(np.int64)
        ids, gaps = np.insert(ids, places, more), np.insert(gaps, places, JOINED)
        before = offsets_of(lengths)
        starts[1:] += before[found.ends[:, 1]]
        # A chunk of invisible characters has no token, so its gap passes to the next one.
        heirs = found.hard[:, 3] + before[:-1]
        inside = heirs < len(ids)
        np.maximum.at(gaps, heirs[inside], found.hard[inside, 2].astype(np.uint8))
    return Encoded(ids, gaps, starts, types.text())


def encode_tokens(frame: pl.DataFrame, lengths: NDArray[np.int64]) -> Encoded:
    """Number tokens that are given, in the columns that `lexbits.readers.Tokens` describes."""
    fields = [pl.lit("")]
    if "lemma" in frame.columns:
        named = sorted({*frame.columns} - {"form", "lemma", "pos", "gap", "head"})
        further = (pl.when(pl.col(n) != "").then(f"{FIELD}{n}=" + pl.col(n)) for n in named)
        fields = [pl.col("lemma"), pl.concat_str("pos", *further, ignore_nulls=True)]
    strings = frame.select(pl.coalesce(pl.concat_str("form", *fields, separator=FIELD), "form"))
    encoded = encode_types(strings.to_series(), frame["gap"].to_numpy(), lengths)
    if "head" not in frame.columns or not (frame["head"] != 0).any():
        return encoded
    return replace(encoded, heads=frame["head"].fill_null(0).cast(pl.Int32).to_numpy())


def encode_types(
    strings: pl.Series, gaps: NDArray[np.uint8], lengths: NDArray[np.int64]
) -> Encoded:
    """Number tokens that are spelt as types."""
    types = Interner()
    return Encoded(types.add_strings(strings), gaps, offsets_of(lengths), types.text())


def _split_hard_chunks(
    data: Bytes, found: Scan, types: Interner, language: str, processes: int
) -> tuple[Ids, NDArray[np.int64]]:
    """The tokens of the hard chunks, and how many each has. ICU sees each only once."""
    distinct = Interner()
    chunks = distinct.add(data, np.ascontiguousarray(found.hard[:, :2]))
    text = _split_chunks(distinct.text(), language, processes)

    pieces = padded(text)
    marks = np.flatnonzero((pieces[: len(text)] | 32) == 32)
    ends_chunk = pieces[marks] == 0
    ids = types.add(pieces, bounds_between(marks)[~ends_chunk])
    edges = np.append(0, np.flatnonzero(ends_chunk) - np.arange(len(distinct)))

    lengths = np.diff(edges)[chunks]
    return ids[expand(edges[chunks], lengths)], lengths


def _split_chunks(chunks: bytes, language: str, processes: int) -> bytes:
    if processes == 1 or len(chunks) < _BYTES_WORTH_A_PROCESS:
        return rules.split_chunks(chunks, language)
    from lexbits._processes import in_process

    return in_process(processes, rules.split_chunks, chunks, language)
