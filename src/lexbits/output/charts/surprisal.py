"""The chart of `explain`."""

import math
import re
from typing import Any

import altair as alt
import polars as pl

from lexbits.output.charts.style import COLOURS, GREY, chart, label, title


def drop(result: pl.DataFrame, top: int | None = None) -> Any:
    """Each word's surprisal alone and beside the other, and the drop that they share."""
    value: Any = dict(result.select("quantity", "value").rows())
    meaning = dict(result.select("quantity", "meaning").rows()) if "meaning" in result else {}
    first, second = (_word(meaning.get(f"count{n}", ""), f"word {n}") for n in (1, 2))
    pmi = value.get("pmi")
    has_drop = pmi is not None and math.isfinite(pmi)
    change = "drop" if not has_drop or pmi >= 0 else "rise"
    bars = []
    for word, other, alone, given in (
        (second, f"after {first}", value.get("surprisal2"), value.get("surprisal_forward")),
        (first, f"before {second}", value.get("surprisal1"), value.get("surprisal_backward")),
    ):
        names = f"{word}, alone", f"{word}, {other}"
        for name, bits in zip(names, (alone, given), strict=True):
            finite = bits is not None and math.isfinite(bits)
            text = f"{bits:.2f}" if finite else "undefined" if bits is None else "∞"
            bars.append((name, "surprisal", 0.0, bits if finite else 0.0, text))
        if has_drop:
            bars.append((names[change == "drop"], change, min(alone, given), max(alone, given), ""))
    rows = pl.DataFrame(bars, ["name", "part", "start", "stop", "text"], orient="row")
    rows = rows.with_columns(end=pl.col("stop").max().over("name"))
    base = chart(rows).encode(y=alt.Y("name:N", sort=None, title=None).axis(labelLimit=400))
    parts = ["surprisal", change][: 1 + has_drop]
    scale = alt.Scale(domain=parts, range=[COLOURS[0], GREY])
    layers = (
        base.mark_bar().encode(
            x=alt.X("start:Q", title="surprisal (bits)"),
            x2="stop:Q",
            color=alt.Color("part:N", scale=scale, title=None).legend(orient="bottom"),
        ),
        base.mark_text(align="left", dx=5).encode(x="end:Q", text="text:N"),
    )
    subtitle = "The pair never occurs, so there is no drop to measure."
    if has_drop:
        subtitle = f"The {change} is the same for both words: PMI = {pmi:.2f} bits."
    return alt.layer(*layers).properties(
        width=460, height=alt.Step(32), title=title("What each word tells of the other", subtitle)
    )


def _word(sentence: str, otherwise: str) -> str:
    quoted = re.match("“(.*)”", sentence, re.DOTALL)
    return f"“{label(quoted[1])}”" if quoted else otherwise
