"""Conditions on documents: ``party=D``, ``president!=Ford,Carter``, ``year>=1977``."""

import datetime
import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from lexbits._errors import OptionError, unknown
from lexbits.readers import match_column

_CONDITION = re.compile(
    r"(?P<column>[^<>=!]+?)\s*(?P<sign>[<>!=]=|[<>=])\s*(?P<value>.*)", re.DOTALL
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_DATE = r"^\d{4}-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])([T ]\d\d:\d\d.*)?)?$"


def label(value: object) -> str:
    """A Python value as it is written among the metadata."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def find_column(name: str, columns: Sequence[str]) -> str:
    """The column that a name means, whatever its case and spacing."""
    found = match_column(name, columns)
    if found is None:
        raise unknown("column", name, columns)
    return found


def as_number(labels: pl.Expr) -> pl.Expr:
    """Labels as numbers, null where they are none."""
    return pl.when(labels.str.contains(_NUMBER)).then(labels.cast(pl.Float64, strict=False))


def year_or_number(labels: pl.Expr) -> pl.Expr:
    """Labels as numbers, a date standing for its year."""
    return as_number(pl.when(labels.str.contains(_DATE)).then(labels.str.head(4)).otherwise(labels))


@dataclass(frozen=True)
class Condition:
    """A test of one column."""

    column: str
    sign: str
    values: tuple[str, ...]
    text: str

    @classmethod
    def parse(cls, text: str, columns: Sequence[str]) -> "Condition":
        """Read a condition as it is typed."""
        match = _CONDITION.fullmatch(text.strip()) if isinstance(text, str) else None
        if not match:
            raise OptionError(
                f"Cannot read the condition {text!r}. Write it like party=D, party!=D, "
                'president=Ford,Carter or "year>=1977"; in a shell, quote < and >.'
            )
        value = label(match["value"])
        sign = "=" if match["sign"] == "==" else match["sign"]
        if sign in _ORDERS and not (re.match(_NUMBER, value) or re.match(_DATE, value)):
            raise OptionError(
                f"In {text!r}, {sign} needs a number or a date such as 2020-12-31, not {value!r}."
            )
        # A label may hold a comma itself, so the whole value is a candidate too.
        values = (value,) if sign in _ORDERS else (*map(label, value.split(",")), value)
        column = find_column(match["column"], columns)
        return cls(column, sign, tuple(dict.fromkeys(values)), text.strip())

    @classmethod
    def equals(cls, name: str, value: object, columns: Sequence[str]) -> "Condition":
        """The condition that a column has a value, or one of several."""
        several = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        values = tuple(map(label, several))
        return cls(find_column(name, columns), "=", values, f"{name}={','.join(values)}")

    @property
    def is_ordering(self) -> bool:
        """Whether it compares numbers or dates."""
        return self.sign in _ORDERS

    def test(self) -> pl.Expr:
        """True or false for each document; null where a label cannot be put in order."""
        labels = pl.col(self.column)
        if not self.is_ordering:
            listed = labels.fill_null("").is_in(self.values)
            return listed if self.sign == "=" else ~listed
        value = self.values[0]
        if re.match(_NUMBER, value):
            return _ORDERS[self.sign](year_or_number(labels), float(value))  # type: ignore[no-any-return]
        # ISO dates sort as text. With labels cut to the value's length, <=2020-06 holds all June.
        dates = pl.when(labels.str.contains(_DATE)).then(labels.str.replace("T", " "))
        return _ORDERS[self.sign](dates.str.head(len(value)), value.replace("T", " "))  # type: ignore[no-any-return]
