"""spaCy's documents. spaCy itself is never imported."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from lexbits._errors import InputError
from lexbits._gaps import JOINED, LINE, PARAGRAPH, SENTENCE, SPACE
from lexbits.readers.annotated import Passage, judged_as_text

_SCHEMA = {"form": pl.String, "lemma": pl.String, "pos": pl.String, "gap": pl.UInt8}


def is_spacy(item: Any) -> bool:
    """Whether an item is a ``Doc``, or a ``Span`` of one."""
    return hasattr(item, "vocab") and hasattr(item, "text_with_ws")


def read_spacy(docs: Iterable[Any]) -> Iterator[Passage]:
    """A document for each, with its tokens, lemmas, parts of speech and sentences."""
    for number, doc in enumerate(docs, 1):
        if not is_spacy(doc):
            raise InputError(f"Document {number} is not a spaCy Doc, as those before it are.")
        rows, gap = [], PARAGRAPH
        for token in doc:
            gap = max(gap, SENTENCE) if token.is_sent_start else gap
            if token.text.strip():
                rows.append((token.text, token.lemma_, token.pos_ or token.tag_, gap))
                gap = SPACE if token.whitespace_ else JOINED
            else:
                gap = max(gap, (SPACE, LINE, PARAGRAPH)[min(token.text.count("\n"), 2)])
        tokens = pl.DataFrame(rows, _SCHEMA, orient="row")
        tokens = tokens.with_columns(pl.col(pl.String).str.replace_all("[\0\x1f]", " "))
        if not doc.doc.has_annotation("SENT_START"):
            tokens = judged_as_text(tokens, pl.repeat(True, tokens.height, eager=True))
        yield Passage(tokens, {"doc": str(number)})
