"""Text whose words carry their tags: ``dog/NN``, ``dog_NN``, ``dogs/NNS/dog`` and the like."""

import re
from dataclasses import dataclass, replace

import polars as pl

from lexbits.tokenize.encoding import FIELD, Encoded
from lexbits.tokenize.interner import Interner
from lexbits.tokenize.kinds import TERMINATOR, kind_of

_SEPARATORS = "/_|"
# The Penn Treebank's brackets round phrases and its rules between sentences, CLAWS's ^ and
# <s n="1">, and the brackets of the People's Daily corpus, as in [中央/n 银行/n]nt.
_MARK_UP = re.compile(
    rb"""(?<![^\s\0])(?:[\[\]^]|={4,}|(?:</?\w+(?: +[\w:]+=(?:"[^"\n\0]*"|\w+))* ?/?>)++)"""
    rb"(?![^\s\0])|(?<![^\s\0])\[(?=[\xe4-\xe9])|(?<=[a-z])\](?:n[rstz]|[il])(?![^\s\0])"
)
_ESCAPES = {"\\/": "/", "\\*": "*"} | dict(
    zip(["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], "()[]{}", strict=True)
)
_TAG = re.compile(r"\D\S{0,23}")


@dataclass(frozen=True)
class Layout:
    """How a corpus spells its tokens. It is decided once, from the start of the text."""

    separator: str
    fields: tuple[str, ...]
    """What follows the word."""

    def __str__(self) -> str:
        return self.separator.join(["word", *self.fields]).replace("tag", "TAG")

    @classmethod
    def of(cls, sample: bytes, share: float) -> "Layout | None":
        """The layout that more than a share of some text's tokens have, if there is one."""
        text = without_mark_up(sample).decode(errors="ignore")
        chunks = text.replace("\0", " ").replace("\\/", "-").split()
        separator = max(_SEPARATORS, key=lambda mark: sum(mark in chunk[1:-1] for chunk in chunks))
        parted = [chunk.rsplit(separator, 2) for chunk in chunks if separator in chunk[1:-1]]
        triples = [parts for parts in parted if len(parts) == 3]
        fields: tuple[str, ...] = ("tag",)
        if len(triples) > 0.8 * len(parted):
            # A lemma mostly starts as its word does.
            second, third = (
                sum(parts[0][:2].lower() == parts[place][:2].lower() for parts in triples)
                for place in (1, 2)
            )
            if max(second, third) < len(triples) / 3:
                return None
            fields = ("lemma", "tag") if second > third else ("tag", "lemma")
        place = fields.index("tag") - len(fields)
        tagged = sum(bool(_TAG.fullmatch(parts[place])) for parts in parted)
        return cls(separator, fields) if tagged > share * len(chunks) else None

    def annotated(self, encoded: Encoded) -> Encoded:
        """Tokens with their tags as attributes. One that has no tag stays as it is."""
        chunks = pl.Series(encoded.types.decode().split("\0")[:-1], dtype=pl.String)
        chunks = chunks.str.strip_suffix(FIELD)
        names = dict.fromkeys(("word", "tag", "lemma"), pl.String)
        parts = pl.DataFrame(list(map(self._parts, chunks)), names, orient="row")
        word = pl.col("word").str.replace_many(_ESCAPES)
        lemma = pl.col("lemma").replace("<unknown>", "").str.replace_many(_ESCAPES)
        spelt = pl.concat_str(word, lemma, "tag", "tag=" + pl.col("tag"), separator=FIELD)
        # A full stop stays bare, so that it ends its sentence as it does in any text.
        spelt = pl.when(kind_of(word) == TERMINATOR).then(word).otherwise(spelt)
        types = Interner()
        numbers = types.add_strings(parts.select(spelt.fill_null(chunks)).to_series())
        return replace(encoded, ids=numbers[encoded.ids], types=types.text())

    def _parts(self, chunk: str) -> tuple[str, str, str] | tuple[None, None, None]:
        """The word, its tag and its lemma."""
        parts, join = chunk.split(self.separator), self.separator.join
        size = 0
        if "lemma" in self.fields:
            # As in and/or/CC/and/or, a lemma holds the separator as often as its word, or never.
            size = len(parts) // 2 if len(parts) % 2 else 1
        word, rest = join(parts[: -size - 1]), parts[-size - 1 :]
        tag = rest.pop(0 if self.fields[0] == "tag" else -1)
        return (word, tag, join(rest)) if word and tag else (None, None, None)


def without_mark_up(text: bytes) -> bytes:
    """Tagged text without what stands between its tokens."""
    return _MARK_UP.sub(b"", text)
