"""The concordance lines of a report's rows."""

import polars as pl

from lexbits.analysis.concordance.lines import Layout
from lexbits.analysis.view import View
from lexbits.corpus.documents.groups import Groups
from lexbits.search.examples import examples

MOST_LINES = 20

_CONTEXT = 9
_CHARACTERS = 60

Line = list[str]


def lines_of(
    view: View, rows: pl.DataFrame, groups: Groups | None, seed: int, room: int
) -> list[list[Line]]:
    """Lines for each row, as document, left, match and right, in about ``room`` bytes of JSON."""
    if rows.is_empty():
        return []
    columns = ("term",) if groups else ("part1", "part2")
    terms = pl.DataFrame({name: list(map(view.lexicon.find, rows[name])) for name in columns})
    if groups is not None:
        terms = terms.with_columns(rows["group"].cast(pl.Enum(groups.labels)).to_physical())
    of_document = None if groups is None else groups.of_document
    for most in (MOST_LINES, 12, 8, 5, 3, 2, 1):
        # Short of the first, each try costs a pass; the guess at a line's size saves most of them.
        if most > 1 and 130 * int(rows["count"].clip(0, most).sum()) > room:
            continue
        found, owners = examples(
            view.contents, view.lexicon, view.runner, terms, of_document, most, seed
        )
        frame = pl.concat(Layout(view, _CONTEXT).frames(found, range(len(found)))).select(
            pl.col("doc", "left").str.tail(_CHARACTERS),
            pl.col("match", "right").str.head(_CHARACTERS),
        )
        spelt = frame.to_struct().struct.json_encode().str.replace_all("<", "______", literal=True)
        if spelt.str.len_bytes().sum() - 26 * frame.height <= room:  # Less the keys.
            break
    lines: list[list[Line]] = [[] for _ in range(rows.height)]
    for owner, line in zip(owners, frame.iter_rows(), strict=True):
        lines[owner].append(list(line))
    return lines
