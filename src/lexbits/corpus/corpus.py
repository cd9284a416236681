"""The corpus, as users hold it."""

from html import escape
from os import PathLike
from typing import Unpack

import polars as pl

from lexbits._errors import listing
from lexbits._notes import counted
from lexbits._options import Running
from lexbits.corpus.conditions import Condition
from lexbits.corpus.contents import Contents

_ROWS_PREVIEWED = 1000


class Corpus:
    """Tokenised documents with their metadata. `lexbits.read` makes one; it never changes."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    def __len__(self) -> int:
        """The number of documents."""
        return self._contents.documents

    def __repr__(self) -> str:
        contents = self._contents
        return (
            f"<Corpus of {counted(len(self), 'document')} and {counted(contents.size, 'token')}; "
            f"columns: {listing(contents.columns)}>"
        )

    def _repr_html_(self) -> str:
        """A short summary for a notebook."""
        contents = self._contents
        first = contents.shards[0].table(contents.columns).head(_ROWS_PREVIEWED)
        rows = [("column", "first values")] + [
            (
                column.name,
                ", ".join(column.drop_nulls().unique(maintain_order=True)[:5].str.head(40)),
            )
            for column in first
        ]
        cell = "<td style='text-align: left'>"
        table = "".join(f"<tr><th>{escape(n)}</th>{cell}{escape(v)}</td></tr>" for n, v in rows)
        return (
            f"<p><b>Corpus</b> of {counted(len(self), 'document')} and "
            f"{counted(contents.size, 'token')} (tokenizer {escape(contents.tokenizer.name)}, "
            f"language {escape(contents.tokenizer.language)})</p><table>{table}</table>"
        )

    @property
    def documents(self) -> pl.DataFrame:
        """A row a document: ``doc`` and the other metadata, all as text."""
        return pl.concat(self._contents.tables(self._contents.columns))

    def filter(self, /, *conditions: str, **values: object) -> "Corpus":
        """The documents that meet every condition, as a corpus that shares this one's arrays.

        ``corpus.filter("year>=1977", president=["Carter", "Reagan"])``
        """
        columns = self._contents.columns
        parsed = [Condition.parse(text, columns) for text in conditions]
        parsed += [Condition.equals(name, value, columns) for name, value in values.items()]
        return Corpus(self._contents.where(parsed))

    def save(self, output: str | PathLike[str], **options: Unpack[Running]) -> None:
        """Save the corpus as an index, in a new or empty folder or over another index."""
        from lexbits.corpus.indexing import index

        index(self, output, **options)


def contents_of(corpus: Corpus) -> Contents:
    """The inside of a corpus, for the other packages of lexbits."""
    return corpus._contents
