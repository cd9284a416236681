"""Scores for counts that were made elsewhere."""

from collections.abc import Sequence

import polars as pl

from lexbits._errors import InputError, listing
from lexbits._notes import silence
from lexbits._options import Sink, Source, whole_number
from lexbits.analysis.ranking import hand_over
from lexbits.analysis.scoring import Scorer
from lexbits.measures.association import ASSOCIATION
from lexbits.measures.pairs import Pairs
from lexbits.readers import Reading, match_column, read_table

_SIGNATURE = ("count", "count1", "count2", "total")
# 1,234 and 1.234 are a thousand in some places and a fraction in others; counts are rarely
# fractions, so neither is guessed. Two separators, or a space, can only part thousands.
_AMBIGUOUS = r"^[1-9]\d{0,2}[.,]\d{3}$"
_GROUPED = r"^[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:\.\d{3}){2,}|(?:[\s'’_]\d{3})+)$"


def score(
    table: Source,
    *,
    measure: str | Sequence[str] = ("salience", "pmi", "llr"),
    encoding: str = "utf-8",
    top: int | None = None,
    quiet: bool = False,
    sink: "Sink | None" = None,
) -> pl.DataFrame:
    """A table of counts with measures added, strongest first by the first measure.

    Args:
        table: A file or data frame with the columns ``count`` (the pair), ``count1`` and
            ``count2`` (each word, the pair included) and ``total``. Other columns are kept.
        measure: The measures, a column each.

    Returns:
        The table's columns and the measures. Rows that tie stay in their order.
    """
    scorer = Scorer(ASSOCIATION.select(measure))
    top = None if top is None else whole_number("top", top, 0)
    with silence(quiet):
        frame = (
            table
            if isinstance(table, pl.DataFrame)
            else read_table(table, Reading(encoding=encoding))
        )
        names = {match_column(name, frame.columns): name for name in _SIGNATURE}
        if missing := [name for name in _SIGNATURE if match_column(name, frame.columns) is None]:
            raise InputError(
                f"The table needs the columns {listing(_SIGNATURE)}, and lacks {listing(missing)}. "
                f"It has: {listing(frame.columns)}."
            )
        frame = frame.rename({str(found): name for found, name in names.items()})
        frame = frame.with_columns(_numbers(frame[name]) for name in _SIGNATURE)
        count, count1, count2, total = (frame[name].to_numpy() for name in _SIGNATURE)
        pairs = Pairs(count, count1, count2, total, frame.height)
        pairs.check()
        frame = frame.with_columns(scorer.columns(pairs))
        scorer.explain_nulls(
            "A count there is zero or a fraction, or a word fills the whole sample."
        )
    order = scorer.order
    frame = frame.sort(
        list(order), descending=list(order.values()), nulls_last=True, maintain_order=True
    )
    return hand_over(iter([frame]), frame.height, {"top": top, "sink": sink})


def _numbers(column: pl.Series) -> pl.Series:
    """A column of counts as numbers: integers, unless some are not."""
    if column.dtype.is_numeric():
        return column if column.dtype.is_integer() else column.cast(pl.Float64)
    text = column.cast(pl.String).str.strip_chars()
    text = text.str.replace_all(r"\D", "").zip_with(text.str.contains(_GROUPED), text)
    numbers = text.cast(pl.Float64, strict=False)
    for wrong, why in (
        (
            text.str.contains(_AMBIGUOUS),
            "could be a thousand times more or less. Drop the separator",
        ),
        (numbers.is_null(), "is not a number. Write counts with digits alone"),
    ):
        if wrong.any():
            row = int(wrong.arg_true()[0])
            raise InputError(f"Row {row + 1:,}: the {column.name} {column[row] or ''!r} {why}.")
    return (
        numbers.cast(pl.Int64) if ((numbers % 1 == 0) & (numbers.abs() < 2**62)).all() else numbers
    )
