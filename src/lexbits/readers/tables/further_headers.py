"""Rows under a table's header that describe its columns, as survey tools export them."""

import re

import polars as pl

from lexbits.readers.tables.columns import name_key

_ROWS = 3
_TYPE = re.compile(
    r"<?(?:str(?:ing)?|text|ch(?:a?r|aracter)|varchar(?:\(\d+\))?|int(?:eger|\d\d)?|long|float\d*"
    r"|double|dbl|num(?:eric|ber)?|decimal|bool(?:ean)?|logical|lgl|date(?:time)?|time(?:stamp)?"
    r"|dttm|factor|fct|categor(?:y|ical)|nominal|ordinal|discrete|continuous|object|#q2:types"
    r"|[iuf](?:8|16|32|64)|utf8|posix[cl]t|real|bigint|(?:free|open)[ -]?text|scale)>?",
    re.IGNORECASE,
)
_ORANGE_ROLE = re.compile(r"meta|class|ignore|weight|include=True|title=True")
_HXL_TAG = re.compile(r"#[a-z]\w*(?:\s*\+\w+)*")
_QUALTRICS_ID = ('{"ImportId"', "{'ImportId'")
_QUALTRICS_COLUMNS = {"startdate", "enddate", "responseid", "recordeddate"}
_SURVEYMONKEY = {"Open-Ended Response", "Response", "Other (please specify)"}


def further_headers(frame: pl.DataFrame) -> int:
    """How many of a table's first rows are of questions, import ids or types."""
    count = 0
    for at, row in enumerate(frame.head(_ROWS).iter_rows()):
        cells = [(cell or "").strip() for cell in row]
        filled = list(filter(None, cells))
        if any(cell.startswith(_QUALTRICS_ID) for cell in filled):
            count = at + 1
        elif at == 1 and _is_orange(frame.row(0), filled):
            count = 2
        elif at == count and filled:
            is_role = at > 0 and _are_roles(filled)
            count += (
                is_role or _is_typing(filled) or (at == 0 and _is_wording(frame.columns, cells))
            )
    return count


def _are_roles(cells: list[str]) -> bool:
    return bool(cells) and all(map(_ORANGE_ROLE.fullmatch, " ".join(cells).split()))


def _is_orange(types: tuple[str | None, ...], roles: list[str]) -> bool:
    """Orange may give a type by its first letter, or as the values that a column takes."""
    return not {"c", "d", "s", "t", "string"}.isdisjoint(types) and _are_roles(roles)


def _is_typing(cells: list[str]) -> bool:
    has_attribute = any("+" in cell for cell in cells)
    return len(cells) > 1 and (
        all(map(_TYPE.fullmatch, cells)) or (has_attribute and all(map(_HXL_TAG.fullmatch, cells)))
    )


def _is_wording(names: list[str], cells: list[str]) -> bool:
    """Qualtrics spells some of the names again; SurveyMonkey has no id beside its subheads."""
    pairs = zip(map(name_key, names), map(name_key, cells), strict=True)
    again = {name for name, cell in pairs if name == cell}
    is_legacy = names[0] == "V1" and name_key(cells[0]) == "responseid"
    has_subheads = not cells[0] and not _SURVEYMONKEY.isdisjoint(cells)
    return bool(again & _QUALTRICS_COLUMNS) or len(again) > 1 or is_legacy or has_subheads
