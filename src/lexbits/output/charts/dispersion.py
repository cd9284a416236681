"""The chart of a concordance."""

from typing import Any

import altair as alt
import polars as pl

from lexbits._notes import counted
from lexbits.output.charts.style import COLOURS, chart, label, labelled, title

_WIDTH = 600
_LENGTH = "document_length"


def dispersion(result: pl.DataFrame, top: int = 40) -> Any:
    """A strip for each of the documents with the most hits, and a tick for each hit."""
    length = pl.col(_LENGTH).first() if _LENGTH in result.columns else pl.col("position").max()
    every = result.group_by("doc", maintain_order=True).agg(hits=pl.len(), length=length)
    documents = every.filter(pl.col("hits").rank("ordinal", descending=True) <= top)
    names = labelled(documents["doc"]) + " (" + documents["hits"].cast(pl.String) + ")"
    documents = documents.with_columns(name=names)
    # Hits that fall on one pixel are one tick.
    pixel = pl.col("position") * _WIDTH // (pl.col("length").max() + 1)
    hits = result.select("doc", "position").join(documents, on="doc", maintain_order="left")
    hits = hits.filter(pl.struct("doc", pixel).is_first_distinct()).select("name", "position")
    y = alt.Y("name:N", title="document (hits)").scale(domain=names.to_list()).axis(labelLimit=280)
    x = alt.X("position:Q", title="position in the document (tokens)").axis(grid=False, tickCount=8)
    layers = [chart(hits).mark_tick(color=COLOURS[0], size=11, opacity=1).encode(x=x, y=y)]
    if _LENGTH in result.columns:
        strips = chart(documents.select("name", position="length"))
        layers.insert(0, strips.mark_bar(color="#E6E6E6", size=11).encode(x=x, y=y))
    matches = (
        result["match"]
        .str.to_lowercase()
        .value_counts(name="n")
        .sort("n", "match", descending=[True, False])
    )
    heading = title(
        f"Where “{label(matches['match'][0])}”{' and others' * (matches.height > 1)} fall"
        + "s" * (matches.height == 1),
        f"{counted(result.height, 'hit')} in {counted(every.height, 'document')}"
        + f"; the {top} with the most are shown" * (every.height > top)
        + ".",
    )
    return alt.layer(*layers).properties(width=_WIDTH, height=alt.Step(15), title=heading)
