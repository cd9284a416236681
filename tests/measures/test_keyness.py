"""Keyness measures and the document test, against published values and simulation."""

import json
import math

import numpy as np
import polars as pl
import pytest
from pytest import approx

from lexbits.inference import saddlepoint
from lexbits.inference.null_model import Draws, Lengths
from lexbits.measures.keyness import KEYNESS, Marks
from lexbits.runtime.store import Held


def score(name, *columns, tests=1):
    columns = np.broadcast_arrays(*(np.atleast_1d(np.asarray(c, float)) for c in columns))
    return KEYNESS.select(name)[0](Marks(*columns, tests, *[columns[0] * np.nan] * 3))


def test_the_two_log_likelihoods():
    assert score("llr", 10, 2, 1000, 2000) == approx(12.834909, abs=5e-7)
    assert score("llr_two_cell", 10, 2, 1000, 2000) == approx(12.780637, abs=5e-7)
    assert score("llr_two_cell", 2, 10, 2000, 1000) == approx(-12.780637, abs=5e-7)


def test_formulas_at_zero():
    assert score("log_ratio", 4, 0, 100, 200) == approx(4)
    assert score("simple_maths:k=100", 0, 1, 10, 10**4) == approx(0.5)
    odds = math.log(8 / 392) - math.log(4 / 496)
    assert score("log_odds_z", 4, 0, 100, 200) == approx(odds / math.sqrt(1 / 8 + 1 / 4))


def test_published_values(data):
    names = {
        "ll_two_cell": "llr_two_cell",
        "log_ratio": "log_ratio",
        "simple_maths": "simple_maths",
    }
    cases = json.loads((data / "scores/published_values.json").read_text("utf-8"))
    cases = [case for case in cases if case["measure"] in names]
    assert len(cases) > 15
    for case in cases:
        inputs = (case["inputs"][key] for key in ("f_target", "f_ref", "n_target", "n_ref"))
        value = score(names[case["measure"]], *inputs)
        assert abs(value) == approx(abs(float(case["recomputed"])), rel=1e-9)


@pytest.mark.parametrize(
    ("name", "column"),
    [("llr", "G2"), ("simple_maths:k=100", "SM"), ("conservative_log_ratio", "LRC")],
)
def test_everts_keyness_table(data, name, column):
    table = pl.read_csv(
        data / "scores/evert2022_mrsa_keyness.tsv",
        separator="\t",
        quote_char=None,
        infer_schema_length=None,
    )
    found = score(name, table["f1"], table["f2"], 1177, 341805, tests=20109)
    assert found == approx(table[column].to_numpy(), rel=1e-8, abs=1e-8)


def test_every_measure_is_documented():
    for measure in KEYNESS:
        for heading in ("Formula", "Unit", "Range", "At zero", "Source", "Other tools"):
            assert f"{heading}:" in measure.function.__doc__


@pytest.mark.parametrize(("share", "boost"), [(0.1, 1.0), (0.1, 2.6), (0.5, 1.8), (0.9, 12)])
def test_p_is_the_tail_of_the_stated_model(share, boost):
    random = np.random.default_rng(3)
    sizes = random.integers(50, 3000, 200)
    inside = np.arange(200) < 200 * share
    counts = random.poisson(sizes / 2000 * random.gamma(1, 1, 200) * np.where(inside, boost, 1))
    r, pi = counts - sizes * counts.sum() / sizes.sum(), sizes[inside].sum() / sizes.sum()
    u = r[inside].sum()
    # Importance sampling: documents are drawn with tilted odds, and the draws weighted back.
    odds = pi / (1 - pi) * np.exp(r * u / (pi * (1 - pi) * (r @ r)))
    tilted = odds / (1 + odds)
    drawn = random.random((40_000, 200)) < tilted
    weights = np.exp(drawn @ np.log(pi / tilted) + ~drawn @ np.log((1 - pi) / (1 - tilted)))
    tail = (weights * (np.sign(u) * (drawn @ r) >= abs(u))).mean()

    holders = np.flatnonzero(counts)
    postings = np.array([0, len(holders)]), holders.astype(np.uint32), counts[holders]
    one = np.zeros(1, np.int64)
    lengths = Lengths.of(sizes, np.zeros(200, np.int32), Held)
    test = saddlepoint.Test(lengths, Draws.of_groups(one, one, *np.full((2, 1), pi), Held))
    (p,), _ = test.tails(postings, one, one, [counts[inside].sum()])
    assert p == approx(tail, rel=0.2, abs=0)
