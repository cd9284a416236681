import math

import numpy as np
import pytest

from lexbits.measures.poisson import bounds
from tests.measures.reference import poisson_bound


@pytest.mark.parametrize(
    ("count", "tail"),
    [(1, 0.025), (2.5, 1e-8), (9_999, 1e-12), (10_000, 1e-12), (10**7, 1e-8), (10**10, 0.025)],
)
def test_bounds_match_the_gamma_integral(count, tail):
    got = [bound[0] for bound in bounds(np.array([count], float), tail)]
    wanted = [float(poisson_bound(count, tail, side)) for side in (-1, 1)]
    assert got == pytest.approx(wanted, rel=1e-13, abs=0)


def test_zero_and_repeated_counts_keep_their_rows():
    lower, upper = bounds(np.array([1.0, 0.0, 1.0]), 0.025)
    assert lower == pytest.approx([-math.log(0.975), 0, -math.log(0.975)])
    assert upper[1] == pytest.approx(-math.log(0.025))
