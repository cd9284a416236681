"""How many digits a column of numbers shows."""

import math
from collections.abc import Sequence

_SMALLEST_FIXED = 1e-3
_SMALLEST_SHARED = 1e-6  # In a column that holds only small numbers.
_LARGEST_FIXED = 1e15
_MOST_DIGITS = 7


def format_floats(values: Sequence[float | None]) -> list[str]:
    """Every value to three significant digits or more, with the points in line where they can be.

    Values of very different sizes get their own decimals, so that a total of millions does not
    take on those of a probability.
    """
    sizes = [abs(value) for value in values if value and math.isfinite(value)]
    if sizes and _SMALLEST_SHARED <= min(sizes) <= max(sizes) < 0.1:
        decimals = _decimals(min(sizes))
        return [f"{v:z.{decimals}f}" if v and math.isfinite(v) else _format(v, 0) for v in values]
    sizes = [size for size in sizes if _is_fixed(size)]
    largest = max(sizes, default=0)
    needed = max(map(_decimals, sizes), default=0)
    shared = max(needed, 2 if largest < 1000 else 1) if needed else 0
    fits = len(str(int(largest))) + shared <= _MOST_DIGITS or needed == 1
    return [_format(value, shared if fits else None) for value in values]


def _is_fixed(value: float) -> bool:
    return _SMALLEST_FIXED <= abs(value) < _LARGEST_FIXED


def _decimals(value: float) -> int:
    return 0 if value.is_integer() else max(1, 2 - math.floor(math.log10(abs(value))))


def _format(value: float | None, decimals: int | None) -> str:
    if value is None:
        return ""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and not _is_fixed(value):
        return f"{value:.2e}"
    if decimals is None:
        decimals = max(_decimals(value), 2 * (abs(value) < 1000 and not value.is_integer()))
    return f"{value:z,.{decimals}f}"
