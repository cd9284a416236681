import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexbits.measures.association import fisher
from lexbits.measures.pairs import Pairs
from tests.measures import reference


def agrees(*signature):
    wanted = pytest.approx(reference.fisher(*signature), rel=1e-10, abs=1e-300)
    assert fisher(Pairs(*signature, 1))[0] == wanted


@given(*[st.integers(0, 60)] * 3, st.integers(1, 60))
def test_small_tables_match_exact_fractions(a, b, c, d):
    ways = sum(math.comb(a + b, k) * math.comb(c + d, a + c - k) for k in range(a, a + c + 1))
    p = Fraction(ways, math.comb(a + b + c + d, a + c))
    log_p = math.log(p) if p < 0.5 else math.log1p(p - 1)
    got = fisher(Pairs(a, a + b, a + c, a + b + c + d, 1))[0]
    assert got == pytest.approx(-log_p / math.log(10), rel=1e-11, abs=0)


@settings(max_examples=150)
@given(st.floats(1, 10), st.floats(0.001, 0.999), st.floats(0.001, 0.999), st.floats(-30, 30))
def test_any_size_and_distance_from_chance(digits, share1, share2, z):
    total = int(10**digits)
    count1, count2 = math.ceil(total * share1), math.ceil(total * share2)
    deviation = math.sqrt(total * share1 * share2 * (1 - share1) * (1 - share2))
    count = round(count1 * count2 / total + z * deviation)
    agrees(min(max(count, 0, count1 + count2 - total), count1, count2), count1, count2, total)


@pytest.mark.parametrize("expected", [9_900, 10_100, 10_600])
@pytest.mark.parametrize("excess", [-600, -480, -100, -1, 0, 1, 2, 100, 480, 600])
def test_both_sides_of_the_change_from_sum_to_integral(expected, excess):
    agrees(expected + excess, 1000 * expected, 10**9, 10**12)


@pytest.mark.parametrize(
    "signature",
    [
        (10**8, 10**10, 10**10, 10**12),
        (10**8 - 10**5, 10**10, 10**10, 10**12),
        (10**8 + 10**6, 10**10, 10**10, 10**12),
        (10**10, 10**10, 10**10, 10**12),
        (25 * 10**10 + 1, 5 * 10**11, 5 * 10**11, 10**12),
        (1, 10**12 - 1, 1, 10**12),
        (1, 1, 1, 10**12),
        (1, 10**7, 10**7, 10**12),
    ],
)
def test_huge_tables(signature):
    agrees(*signature)


def test_strong_pairs_do_not_tie():
    counts = np.arange(1000, 2000)
    assert (np.diff(fisher(Pairs(counts, 2000, 2000, 10**9, 1))) > 0).all()
