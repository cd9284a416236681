"""Making a report."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, Unpack

import numpy as np
import polars as pl

from lexbits._calls import calling
from lexbits._errors import OptionError
from lexbits._notes import note
from lexbits._options import FilteringOptions, Source, whole_number
from lexbits.analysis.view import open_view
from lexbits.output.replacing import check_writable, replacing
from lexbits.web.report.evidence import Line, lines_of
from lexbits.web.report.findings import (
    ASSOCIATION_MEASURES,
    KEYNESS_MEASURES,
    PAIRS_A_MEASURE,
    Contrasts,
    find_contrasts,
    find_pairs,
)
from lexbits.web.report.html import page
from lexbits.web.report.methods import command, methods

_ROOM_FOR_PAIRS, _ROOM_FOR_KEYWORDS = (
    1_000_000,
    2_600_000,
)  # Bytes of lines: a report can be mailed.


@calling()
def report(
    source: Source,
    output: str | PathLike[str],
    *,
    by: str | None = None,
    target: str | float | Iterable[str | float] | None = None,
    min_count: int = 5,
    seed: int = 0,
    **options: Unpack[FilteringOptions],
) -> Path:
    """Write one HTML file that works offline: the findings, their lines, and the methods.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        output: The file, whose name ends in ``.html``.
        by: The column that groups the documents. Without it or a ``target``, the report has no
            keywords and no distances.
        target: As in `keywords`: groups or a condition to set against the rest.
        min_count: List only terms that occur at least this often.
        seed: The seed for drawing lines and for the chance levels.

    Returns:
        The file's path.
    """
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"A report is a web page, so end the name {output} in .html.")
    check_writable(path)
    min_count, seed = whole_number("min_count", min_count, 0), whole_number("seed", seed, 0)
    given = {"by": by, "target": target, **options, "min_count": min_count, "seed": seed}
    view = open_view(source, options, FilteringOptions)
    grouped = by is not None or target is not None
    contrasts = find_contrasts(view, by, target, min_count, seed) if grouped else None
    pairs = find_pairs(view, min_count)
    counts = view.lexicon.per_word(view.type_counts, None)
    findings = {
        "title": PurePath(source).name or "." if isinstance(source, str | PathLike) else "Corpus",
        "overview": {
            "documents": view.contents.documents,
            "words": int(counts.sum()),
            "distinct words": int(np.count_nonzero(counts)),
            "pairs frequent enough": pairs.total,
        },
        "pairs": {
            "measures": ASSOCIATION_MEASURES,
            "each": PAIRS_A_MEASURE,
            "rows": _rows(
                pairs.rows, lines_of(pairs.view, pairs.rows, None, seed, _ROOM_FOR_PAIRS)
            ),
        },
        "contrasts": contrasts and _contrasts(contrasts, seed),
        "methods": methods(view, int(counts.sum()), contrasts, given),
        "command": command(source, given | {"output": path.name}),
    }
    with replacing(path) as file:
        file.write_bytes(page(findings))
    note(f"Wrote {output}. It quotes the corpus, so share it only where the texts may go.")
    return path


def _contrasts(found: Contrasts, seed: int) -> dict[str, Any]:
    lines = lines_of(found.view, found.keywords, found.groups, seed, _ROOM_FOR_KEYWORDS)
    return {
        "measures": KEYNESS_MEASURES,
        "each": found.each,
        "groups": _rows(found.sizes),
        "groupCount": len(found.groups),
        "keywords": _rows(found.keywords, lines),
        "distances": _rows(found.distances),
    }


def _rows(frame: pl.DataFrame, lines: list[list[Line]] | None = None) -> dict[str, Any]:
    """A table as its column names and its rows, which is smaller than an object a row."""
    floats = pl.col(pl.Float64)
    rows = frame.with_columns(pl.when(floats.is_finite()).then(floats).name.keep()).rows()
    if lines is None:
        return {"columns": frame.columns, "rows": rows}
    rows = [(*row, own) for row, own in zip(rows, lines, strict=True)]
    return {"columns": [*frame.columns, "lines"], "rows": rows}
