"""The groups that are compared: two sources, a target and the rest, or a column's values."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import InputError, OptionError, listing, unknown
from lexbits._notes import counted, note
from lexbits._options import ListingOptions, Source
from lexbits.analysis.view import View, open_view
from lexbits.corpus.build.merging import joined
from lexbits.corpus.contents import Contents
from lexbits.corpus.documents.conditions import Condition, label
from lexbits.corpus.documents.groups import Groups, grouped
from lexbits.corpus.documents.selection import outcomes_of, selected
from lexbits.engine.corpus import unwrapped
from lexbits.engine.loading import Loading, load
from lexbits.runtime.cache import Cache

_SHARE_OF_MEMORY = 0.02


def open_groups(
    source: Source,
    other: Source | None,
    by: str | None,
    target: object,
    options: Mapping[str, Any],
    group: Any = ListingOptions,
) -> tuple[View, Groups]:
    """A view of the documents that have a group, and those groups; there are two or more.

    They are the two sources; or a target, first, and ``rest``; or the values of a column.
    """
    if other is not None and (by is not None or target is not None):
        raise OptionError("Give either a second source or --by and --target, but not both.")
    unfiltered = options if other is None else {**options, "where": None}
    view = open_view(source, unfiltered, group)
    if other is None:
        contents, groups = split_into_groups(view.contents, by, target)
        return replace(view, contents=contents), groups
    # The two together last for one call, so the engine's cache must not keep them alive.
    view = replace(view, runner=replace(view.runner, cache=Cache(view.runner.budget.spare // 20)))
    contents, groups = _two_sources(view, other, names_of(source, other), Loading.of(options))
    return replace(view, contents=contents), groups


def split_into_groups(
    contents: Contents, by: str | None, target: object
) -> tuple[Contents, Groups]:
    """The documents that have a group, in the groups of a column or as a target and the rest."""
    is_condition = isinstance(target, str) and bool(set(target) & set("<=>"))
    if by is not None:
        contents, groups = grouped(contents, by)
        if len(groups) == 1:
            raise InputError(
                f"Every document has the {by} {groups.labels[0]!r}, so there is one group only. "
                "Group by another column, or give a second source."
            )
        if target is None:
            return contents, groups
        if not is_condition or target in groups.labels:
            return contents, _listed_against_rest(groups, by, target)
    if not is_condition:
        raise OptionError(
            "Say what to compare: --by COLUMN, a second source, or a condition such as "
            f'--target "year>=1977". The columns are: {listing(contents.columns)}.'
        )
    return _condition_against_rest(contents, Condition.parse(str(target), contents.columns))


def _listed_against_rest(groups: Groups, by: str, target: object) -> Groups:
    if isinstance(target, Iterable) and not isinstance(target, str):
        values = list(map(label, target))
    else:
        whole = label(target)
        values = [whole] if whole in groups.labels else list(map(label, whole.split(",")))
    for value in values or [""]:
        if value not in groups.labels:
            raise unknown(f"target {by}", value, groups.labels)
    return _against_rest(
        ",".join(values), groups.labels.is_in(values).to_numpy()[groups.of_document]
    )


def _condition_against_rest(contents: Contents, condition: Condition) -> tuple[Contents, Groups]:
    outcomes = outcomes_of(contents, condition)
    if not condition.is_ordering and "" not in condition.values:
        # A document with no label is on neither side.
        tables = zip(outcomes, contents.tables([condition.column]), strict=True)
        outcomes = [outcome.set(table.to_series().is_null(), None) for outcome, table in tables]
        if missing := sum(outcome.null_count() for outcome in outcomes):
            note(f"Left out {counted(missing, 'document')} with no {condition.column}.")
    contents = contents.select(outcome.is_not_null().to_numpy() for outcome in outcomes)
    return contents, _against_rest(condition.text, pl.concat(outcomes).drop_nulls().to_numpy())


def _against_rest(name: str, inside: NDArray[np.bool_]) -> Groups:
    if inside.all() or not inside.any():
        raise InputError(
            f"The target {name} holds {'every' if inside.any() else 'no'} document, so one side is "
            "empty. Choose a target that parts the documents."
        )
    labels = [name, "the others" if name == "rest" else "rest"]
    return Groups(pl.Series("group", labels), (~inside).astype(np.int32))


def names_of(source: Source, other: Source) -> tuple[str, str]:
    """Labels for two sources: the ends of their paths, as long as it takes to tell them apart."""
    roles = ("source", "reference")
    paths = [
        PurePath(each).parts if isinstance(each, str | PathLike) else (role,)
        for each, role in zip((source, other), roles, strict=True)
    ]
    for length in range(1, max(map(len, paths)) + 1):
        first, second = (PurePath(*parts[-length:]).as_posix() for parts in paths)
        if first != second:
            return first, second
    return roles


def _two_sources(
    view: View, other: Source, names: tuple[str, str], loading: Loading
) -> tuple[Contents, Groups]:
    """A condition applies to each source that has its column."""
    sides = [view.contents, load(unwrapped(other), replace(loading, where=()), view.runner)]
    columns = list(dict.fromkeys(sides[0].columns + sides[1].columns))
    conditions = [Condition.parse(text, columns) for text in loading.where]
    first, second = (
        selected(side, (c for c in conditions if c.column in side.columns)) for side in sides
    )
    labels = pl.Series("group", names)
    of_document = np.repeat(np.arange(2, dtype=np.int32), [first.documents, second.documents])
    return joined(first, second, view.runner.store(_SHARE_OF_MEMORY)), Groups(labels, of_document)
