"""`--where`: the documents that meet some conditions."""

from collections.abc import Iterable

import polars as pl

from lexbits._errors import OptionError, listing, unknown
from lexbits._notes import counted, note
from lexbits.corpus.contents import Contents
from lexbits.corpus.documents.conditions import Condition


def selected(contents: Contents, conditions: Iterable[Condition]) -> Contents:
    """The documents that meet every condition."""
    left = contents
    for condition in conditions:
        left = left.select(o.fill_null(False).to_numpy() for o in outcomes_of(left, condition))
        if not left.shards:
            raise OptionError(
                f"No document is left by {condition.text}. The values of {condition.column} are: "
                f"{listing(contents.labels(condition.column))}."
            )
    return left


def outcomes_of(contents: Contents, condition: Condition) -> list[pl.Series]:
    """A condition's outcome in each shard, null for the documents that it cannot judge."""
    column = condition.column
    outcomes = [table.select(condition.test()).to_series() for table in contents.tables([column])]
    unjudged = sum(outcome.null_count() for outcome in outcomes)
    if unjudged == contents.documents:
        raise OptionError(
            f"{condition.text} needs numbers or dates such as 2020-12-31, but {column} holds "
            f"{listing(contents.labels(column), 5) or 'nothing'}."
        )
    if unjudged:
        note(
            f"Left out {counted(unjudged, 'document')} whose {column} is missing or cannot "
            f"be compared in {condition.text}."
        )
    if condition.sign in ("=", "!="):
        _check_values(contents.labels(column), condition)
    return outcomes


def _check_values(labels: pl.Series, condition: Condition) -> None:
    """A value that no document has is most likely misspelt."""
    absent = [value for value in condition.values if value and value not in labels]
    if len(absent) == len(condition.values) and condition.sign == "=":
        raise unknown(condition.column, absent[0], labels)
    whole = condition.values[-1]
    if ("," not in whole or whole in absent) and (absent := [v for v in absent if "," not in v]):
        note(f"No document has the {condition.column} {listing(map(repr, absent))}.")
