"""Charts of frequencies."""

import re
from typing import Any

import altair as alt
import polars as pl

from lexbits.output.charts.style import COLOURS, SHAPES, chart, labelled, scale_of, title

_RATE = "occurrences per million"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_IN_ORDER = re.compile(r"\[?(-?\d+(?:\.\d+)?)")


def across_groups(result: pl.DataFrame, top: int = 7) -> Any:
    """The first terms' rates: lines over years, bins or dates, and dots for other groups."""
    terms = result["term"].unique(maintain_order=True)
    rows = result.filter(pl.col("term").is_in(terms.head(top).implode()))
    rows = rows.select(labelled(rows["term"]), labelled(rows["group"]), "count", "per_million")
    names, groups = (rows[name].unique(maintain_order=True).to_list() for name in ("term", "group"))
    # Without --terms, a result has no row where a term does not occur.
    grid = pl.DataFrame({"term": names}).join(pl.DataFrame({"group": groups}), how="cross")
    rows = grid.join(rows, on=["term", "group"], how="left").with_columns(
        pl.col("per_million").fill_null(pl.when(pl.col("count").is_null()).then(0))
    )
    starts = {group: float(found[1]) for group in groups if (found := _IN_ORDER.match(group))}
    channels: dict[str, Any] = {
        "color": alt.Color("term:N", scale=scale_of(names, COLOURS)),
        "shape": alt.Shape("term:N", scale=scale_of(names, SHAPES)),
        "tooltip": ["term:N", "group:N", "count:Q", alt.Tooltip("per_million:Q", format=",.1f")],
    }
    heading = title(
        "Words across the groups", f"The first {top} of {len(terms):,} terms." * (len(terms) > top)
    )
    if len(starts) < len(groups):
        dots = chart(rows).mark_point(filled=True, size=70, opacity=0.85)
        y = alt.Y("group:N", title=None, sort=groups).axis(grid=True, labelLimit=240)
        drawn = dots.encode(x=alt.X("per_million:Q", title=_RATE), y=y, **channels)
        return drawn.properties(width=480, height=alt.Step(20), title=heading)
    x = alt.X("group:Q", title=None).scale(zero=False, nice=False).axis(format="~f", tickMinStep=1)
    if all(map(_NUMBER.fullmatch, groups)):
        rows = rows.with_columns(pl.col("group").cast(pl.Float64))
    else:
        order = sorted(groups, key=lambda group: (starts[group], group))
        x = alt.X("group:O", title=None, sort=order).axis(labelAngle=-40, labelOverlap=True)
    base = chart(rows).encode(x=x, y=alt.Y("per_million:Q", title=_RATE))
    layers = (
        base.mark_line(strokeWidth=1.5).encode(color=channels["color"]),
        base.mark_point(filled=True, size=35, opacity=1).encode(**channels),
    )
    return alt.layer(*layers).properties(width=600, height=320, title=heading)


def commonest(result: pl.DataFrame, top: int = 30) -> Any:
    """The first terms' rates."""
    rows = result.head(top)
    return (
        chart(rows.select(labelled(rows["term"]), "count", "per_million"))
        .mark_bar(color=COLOURS[0])
        .encode(
            x=alt.X("per_million:Q", title=_RATE),
            y=alt.Y("term:N", sort=None, title=None).axis(labelLimit=240),
            tooltip=["term:N", "count:Q"],
        )
        .properties(width=400, height=alt.Step(15), title=title("Frequencies"))
    )
