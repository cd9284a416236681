"""Charts of frequencies."""

import json
from typing import Any

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits.corpus.documents.scales import extents
from lexbits.output.charts.style import COLOURS, SHAPES, chart, labelled, scale_of, title

Floats = NDArray[np.float64]

_RATE = "occurrences per million"
_LIMITS = ("low", "high")
_TALLEST_LIMIT = 2  # Times the highest rate. A group of two units can have a hundred.
_MOST_TICKS = 20
_DAY = 86_400_000
_SPELLINGS = ((10, "%Y"), (1, "%Y-%m"), (10 / 365, "%Y-%m-%d"), (0, "%Y-%m-%d %H:%M"))
"""For dates that span at least so many years."""


def across_groups(result: pl.DataFrame, top: int = 7) -> Any:
    """The first terms' rates: lines over years, bins or dates, and dots for other groups."""
    terms = result["term"].unique(maintain_order=True)
    labels = result["group"].cast(pl.String).unique(maintain_order=True)
    limits = _limits(result)
    rows = result.select("term", pl.col("group").cast(pl.String), "count", "per_million", *limits)
    grid = terms.head(top).to_frame().join(labels.to_frame(), how="cross", maintain_order="left")
    rows = grid.join(rows, on=["term", "group"], how="left", maintain_order="left")
    # Without --terms a zero has no row; but nor has a count that a threshold has cut off.
    if (result["count"] == 1).any():
        rows = rows.with_columns(
            pl.col("per_million").fill_null(pl.when(pl.col("count").is_null()).then(0))
        )
    places = extents(labels)
    if places is not None:
        axis, x = _axis(labels, *places)
        rows = rows.join(axis, on="group", maintain_order="left").sort("x", maintain_order=True)
    rows = rows.with_columns(labelled(rows["term"]), labelled(rows["group"]))
    names = rows["term"].unique(maintain_order=True).to_list()
    channels: dict[str, Any] = {
        "color": alt.Color("term:N", scale=scale_of(names, COLOURS)).legend(symbolOpacity=1),
        "shape": alt.Shape("term:N", scale=scale_of(names, SHAPES)),
        "tooltip": ["term:N", "group:N", *_tooltips(limits)],
    }
    rows, remark = _cut(rows, "Bars" if places is None else "Bands")
    first = f"The first {top} of {len(terms):,} terms." * (len(terms) > top)
    drawn = _dots(rows, channels) if places is None else _lines(rows, x, channels)
    return drawn.properties(title=title("Words across the groups", first, remark))


def commonest(result: pl.DataFrame, top: int = 30) -> Any:
    """The first terms' rates."""
    rows, limits = result.head(top), _limits(result)
    rows, remark = _cut(
        rows.select(labelled(rows["term"]), "count", "per_million", *limits), "Lines"
    )
    y = alt.Y("term:N", sort=rows["term"].to_list(), title=None).axis(labelLimit=240)
    base = chart(rows).encode(y=y, tooltip=["term:N", *_tooltips(limits)])
    drawn: Any = base.mark_bar(color=COLOURS[0]).encode(x=alt.X("per_million:Q", title=_RATE))
    if limits:
        drawn += base.mark_rule().encode(x=alt.X("low:Q", title=_RATE), x2="cut:Q")
    return drawn.properties(width=400, height=alt.Step(15), title=title("Frequencies", remark))


def _limits(result: pl.DataFrame) -> tuple[str, ...]:
    return _LIMITS if set(_LIMITS) <= set(result.columns) and result["high"].count() else ()


def _tooltips(limits: tuple[str, ...]) -> list[Any]:
    rates = (alt.Tooltip(f"{name}:Q", format=",.1f") for name in ("per_million", *limits))
    return ["count:Q", *rates]


def _cut(rows: pl.DataFrame, marks: str) -> tuple[pl.DataFrame, str]:
    """The rows with ``cut``, the upper limit as it is drawn, and a line that explains it."""
    if "high" not in rows.columns:
        return rows, ""
    most = pl.col("per_million").max() * _TALLEST_LIMIT
    rows = rows.with_columns(cut=pl.col("high").clip(None, pl.when(most > 0).then(most)))
    is_cut = (rows["cut"] < rows["high"]).any()
    return rows, f"{marks} show 95% limits{'; the highest are cut short' * is_cut}."


def _dots(rows: pl.DataFrame, channels: dict[str, Any]) -> Any:
    groups = rows["group"].unique(maintain_order=True).to_list()
    y = alt.Y("group:N", title=None, sort=groups).axis(grid=True, labelLimit=240)
    base, x = chart(rows).encode(y=y), alt.X("per_million:Q", title=_RATE)
    dots = base.mark_point(filled=True, size=70, opacity=0.85).encode(x=x, **channels)
    if "cut" not in rows.columns:
        return dots.properties(width=480, height=alt.Step(20))
    bars = base.mark_rule().encode(
        x=alt.X("low:Q", title=_RATE), x2="cut:Q", color=channels["color"]
    )
    apart = alt.layer(*(each.encode(yOffset="term:N") for each in (bars, dots)))
    return apart.properties(width=480, height=len(groups) * (12 + 9 * rows["term"].n_unique()))


def _lines(rows: pl.DataFrame, x: Any, channels: dict[str, Any]) -> Any:
    """A line and a band for each term in each run of periods that has no gap."""
    colour, layers = channels["color"], []
    if "cut" in rows.columns:
        known = pl.col("cut").is_not_null()
        beside = (known.shift(step, fill_value=False).over("term", "run") for step in (1, -1))
        rows = rows.with_columns(alone=~pl.any_horizontal(beside))
    base = chart(rows).encode(x=x)
    if "cut" in rows.columns:
        limits = base.encode(y=alt.Y("low:Q", title=_RATE), y2="cut:Q", color=colour)
        layers.append(limits.mark_area(opacity=0.15).encode(detail="run:N"))
        layers.append(limits.transform_filter("datum.alone").mark_rule(opacity=0.3, strokeWidth=4))
    rates = base.encode(y=alt.Y("per_million:Q", title=_RATE))
    layers.append(rates.mark_line(strokeWidth=1.5).encode(color=colour, detail="run:N"))
    layers.append(rates.mark_point(filled=True, size=35, opacity=1).encode(**channels))
    return alt.layer(*layers).properties(width=600, height=320)


def _axis(labels: pl.Series, starts: Floats, ends: Floats) -> tuple[pl.DataFrame, Any]:
    """Each ``group`` with its ``x`` and its ``run`` between gaps, and the axis for them."""
    order = np.argsort(starts, kind="stable")
    labels, starts, ends = labels.gather(order), starts[order], ends[order]
    gaps = starts[1:] > ends[:-1] + 1e-9
    x = alt.X("x:Q", title=None).scale(zero=False, nice=False, padding=8)
    if not labels.cast(pl.Float64, strict=False).has_nulls():
        places, gaps = starts, _skipped(starts)
        x = x.axis(format="~f", tickMinStep=1 if not (starts % 1).any() else alt.Undefined)
    elif labels.str.starts_with("[").all() or (ends - starts > 2 / 365).all():
        places, ticks = starts, slice(None, None, -(-len(labels) // _MOST_TICKS))
        values, texts = starts[ticks].tolist(), json.dumps(labels[ticks].to_list())
        spell = f"{texts}[indexof({json.dumps(values)}, datum.value)]"
        x = x.axis(values=values, labelExpr=spell, labelAngle=-40)
    elif (ends == starts).all() and not labels.str.contains(":").any():
        places, gaps = starts, _skipped(starts)  # Numbers with units or separators.
    else:
        places = _milliseconds(starts)
        gaps = _skipped(places)
        spelling = next(text for years, text in _SPELLINGS if starts[-1] - starts[0] >= years)
        x = alt.X("x:T", title=None).scale(type="utc", padding=8)
        x = x.axis(format=spelling, tickCount=7, labelOverlap=True, labelSeparation=6)
    return pl.DataFrame({"group": labels, "x": places, "run": np.append(0, gaps.cumsum())}), x


def _skipped(places: Floats) -> NDArray[np.bool_]:
    """Where points in steps of one length, such as years or days, leave a step out."""
    steps = np.diff(places)
    multiples: Floats = steps / steps[steps > 0].min(initial=np.inf)
    return (multiples > 1.5) & np.allclose(multiples, multiples.round(), rtol=0, atol=1e-6)


def _milliseconds(years: Floats) -> Floats:
    """Years with their fractions as times since 1970, to the second."""
    whole = np.floor(years).astype(np.int64) - 1970
    first, last = ((whole + n).astype("M8[Y]").astype("M8[D]").astype(float) for n in (0, 1))
    times: Floats = ((first + years % 1 * (last - first)) * _DAY).round(-3)
    return times
