"""Which chart a result gets."""

from typing import TYPE_CHECKING, Any

import polars as pl

from lexbits._errors import InputError, listing, require
from lexbits._options import one_of, whole_number

if TYPE_CHECKING:
    import altair as alt


def plot(result: Any, kind: str | None = None, *, top: int | None = None) -> "alt.TopLevelMixin":
    """A result as an Altair chart, which shows in a notebook. Needs the ``plot`` extra.

    | result | kinds |
    |---|---|
    | `keywords`, `contrast` | ``bars``, ``scatter`` |
    | `collocations` | ``scatter`` |
    | `collocates` | ``scatter``; with ``positions=True`` also ``positions`` |
    | `compare` | ``heatmap`` |
    | `concordance` | ``dispersion``, best with ``lengths=True`` |
    | `frequencies` | ``lines`` with ``by``, else ``bars`` |
    | `explain` | ``bars`` |

    Args:
        result: A frame that one of those functions gave, or some of its rows; pandas too.
        kind: One chart; all that the result has, side by side, if not given.
        top: How many terms, groups or documents to name.
    """
    altair = require("altair", "plot", "A chart")
    if not isinstance(result, pl.DataFrame) and hasattr(result, "to_dict"):
        result = pl.DataFrame(result.to_dict("list"), strict=False).fill_nan(None)
    charts = _charts(result.columns if isinstance(result, pl.DataFrame) else [])
    if result.is_empty():
        raise InputError("The result has no rows, so there is nothing to draw.")
    options = {} if top is None else {"top": whole_number("top", top, 1)}
    kinds = list(charts) if kind is None else [one_of("kind", kind, charts)]
    drawn = [charts[name](result, **options) for name in kinds]
    if len(drawn) > 1:
        apart = dict.fromkeys(("color", "fill", "shape", "opacity", "size"), "independent")
        drawn = [altair.hconcat(*drawn, spacing=40).resolve_scale(**apart)]
    chart: alt.TopLevelMixin = (
        drawn[0]
        .configure_view(stroke=None)
        .configure_title(anchor="start", fontSize=15, subtitleColor="#555", offset=12)
        .configure_axis(gridColor="#eee", labelFontSize=11, titleFontWeight="normal")
    )
    return chart


def _charts(columns: list[str]) -> dict[str, Any]:
    from lexbits.output.charts import (
        association,
        dispersion,
        distances,
        frequencies,
        keyness,
        surprisal,
    )

    known: list[tuple[str, dict[str, Any]]] = [
        ("term group count count_rest support log_ratio q", keyness.CHARTS),
        ("term count expected", association.charts_of(columns)),
        ("group1 group2 divergence chance excess p", {"heatmap": distances.heatmap}),
        ("doc position match", {"dispersion": dispersion.dispersion}),
        ("term group count per_million", {"lines": frequencies.across_groups}),
        ("term count per_million", {"bars": frequencies.commonest}),
        ("quantity value", {"bars": surprisal.drop}),
    ]
    for needed, charts in known:
        if set(needed.split()) <= set(columns):
            return charts
    raise InputError(
        "plot takes the frame that keywords, contrast, collocations, collocates, compare, "
        f"concordance, frequencies or explain gave. This has the columns: {listing(columns)}."
    )
