import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbits.output.digits import format_floats


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([12345.678, 99.12], ["12,345.7", "99.1"]),
        ([12.3456, -3.2, -0.0], ["12.35", "-3.20", "0.00"]),
        ([0.5, 0.0123, 3e-05, 4.5048e-18], ["0.5000", "0.0123", "3.00e-05", "4.50e-18"]),
        ([0.00354, 5.08e-4, 0.0], ["0.003540", "0.000508", "0"]),
        ([14307668.0, 18.377968, 5.87e-3], ["14,307,668", "18.38", "0.00587"]),
        ([1e6, 20.0, 0.01234, 7.891], ["1,000,000", "20", "0.0123", "7.89"]),
        ([math.inf, -math.inf, math.nan, None, 1e300], ["∞", "-∞", "NaN", "", "1.00e+300"]),
    ],
)
def test_digits_suit_the_column(values, expected):
    assert format_floats(values) == expected


@given(st.lists(st.floats(-1e300, 1e300, allow_subnormal=False) | st.floats(-9, 9)))
def test_every_value_keeps_three_digits(values):
    shown = [float(text.replace(",", "")) for text in format_floats(values)]
    assert shown == pytest.approx(values, rel=0.00501, abs=1e-320)
