"""Charts of trends."""

from typing import Any

import altair as alt
import polars as pl

from lexbits.corpus.documents.scales import extents
from lexbits.output.charts.keyness import opacity_of, with_verdict
from lexbits.output.charts.style import COLOURS, chart, labelled, scale_of, title

_WAYS = ["rises", "falls"]
_STEP = 15


def bars(result: pl.DataFrame, top: int = 30) -> Any:
    """The clearest rises and falls."""
    rows = _rows(result, top)
    slope = alt.Tooltip("slope:Q", title="slope (per million)", format=",.3~f")
    drawn = chart(rows.drop("turn")).mark_bar()
    return drawn.encode(
        x=alt.X("z:Q", title="z: how clear the trend is").axis(tickCount=5),
        y=alt.Y("term:N", sort=None, title=None).axis(labelLimit=240),
        color=_colour(),
        opacity=opacity_of(rows),
        tooltip=["term:N", "count:Q", slope, "verdict:N"],
    ).properties(width=320, height=alt.Step(_STEP), title=title("Terms that rise and fall"))


def turns(result: pl.DataFrame, top: int = 30) -> Any:
    """Where those terms turn."""
    rows = _rows(result, top).with_columns(pl.col("turn").cast(pl.String))
    known = rows["turn"].drop_nulls().unique()
    places = extents(known) if len(known) else None
    starts = dict(zip(known, places[0], strict=True)) if places else {}
    rows = rows.with_columns(
        at=rows["turn"].replace_strict(starts, default=None, return_dtype=pl.Float64)
    )
    x = alt.X("at:Q", title="turn").scale(zero=False, padding=12)
    x = x.axis(format="~f", tickCount=6, tickMinStep=1 if result["turn"].dtype.is_integer() else 0)
    if result["turn"].dtype == pl.String and known.str.contains(r"^\d{4}-\d\d-\d\d").any():
        rows = rows.with_columns(at=pl.col("turn").str.replace(r"(T.*)", "${1}Z"))
        x = alt.X("at:T", title="turn").scale(type="utc", padding=12).axis(tickCount=6)
    shapes = alt.Scale(domain=_WAYS, range=["triangle-up", "triangle-down"])
    drawn = chart(rows).mark_point(filled=True, size=70)
    return drawn.encode(
        x=x,
        y=alt.Y("term:N", sort=None, title=None).axis(labelLimit=240, grid=True),
        color=_colour(),
        shape=alt.Shape("way:N", scale=shapes, title=None, legend=alt.Legend(orient="bottom")),
        opacity=opacity_of(rows).legend(None),
        tooltip=["term:N", "turn:N"],
    ).properties(width=320, height=alt.Step(_STEP), title=title("Where each rate changes most"))


def _rows(result: pl.DataFrame, top: int) -> pl.DataFrame:
    """The first terms, half of them rising and half falling where there are enough."""
    way = pl.when(pl.col("z") > 0).then(pl.lit(_WAYS[0])).otherwise(pl.lit(_WAYS[1]))
    rows = with_verdict(result.filter(pl.col("z") != 0)).with_columns(way=way)
    rows = rows.sort(pl.int_range(pl.len()).over("way"), maintain_order=True).head(top)
    chart(rows.head(1))
    rows = rows.sort("z", descending=True)
    return rows.select(labelled(rows["term"]), "count", "slope", "z", "turn", "way", "verdict")


def _colour() -> alt.Color:
    legend = alt.Legend(orient="bottom")
    return alt.Color("way:N", scale=scale_of(_WAYS, COLOURS), title=None, legend=legend)


CHARTS = {"bars": bars, "turns": turns}
