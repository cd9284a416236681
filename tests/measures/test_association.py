import csv
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexbits.measures.association import ASSOCIATION
from lexbits.measures.pairs import Pairs
from tests.measures import reference

pytestmark = pytest.mark.filterwarnings("error")
INF, NAN = math.inf, math.nan
NEED_A_TABLE = {"mutual_information", "llr", "chi2", "fisher", "log_odds"}
NEED_A_TABLE |= {"delta_p_forward", "delta_p_backward"}
SMALL_TABLES = [
    (a, a + b, a + c, a + b + c + d) for a, b, c, d in np.ndindex(4, 4, 4, 4) if a + b + c + d
]


def score(spec, *signature, tests=1, **options):
    [selected] = ASSOCIATION.select(spec)
    return selected(Pairs(*signature, tests, **options))


@st.composite
def signatures(draw):
    total = draw(st.integers(2, 10 ** draw(st.integers(1, 15))))
    count1, count2 = (draw(st.integers(1, total - 1)) for _ in range(2))
    low, high = max(1, count1 + count2 - total), min(count1, count2)
    near_chance = st.integers(-2, 2).map(lambda step: count1 * count2 // total + step)
    count = draw(st.integers(low, high) | near_chance | st.just(high))
    return min(max(count, low), high), count1, count2, total


@settings(max_examples=300)
@given(signatures())
@example((10**8 + 1, 10**10, 10**10, 10**12))
@example((10**8, 10**10 + 1, 10**10 - 1, 10**12))
@example((10**10, 10**10, 10**10, 10**12))
@example((10**12 - 2, 10**12 - 1, 10**12 - 1, 10**12))
@example((10**6, 2**14 * 10**6, 2**14 * 10**6 + 1, 10**12))
@example((1000, 10**11 + 1, 10**10, 10**12))
@example((7 / 3, 10, 12, 1000))
def test_closed_forms_match_high_precision(signature):
    wanted = reference.scores(*signature)
    assert {*wanted, "fisher", "conservative_pmi"} == set(ASSOCIATION.names)
    got = {name: score(name, *signature)[0] for name in wanted}
    assert got == pytest.approx(wanted, rel=1e-11, abs=0)


@pytest.mark.parametrize("measure", list(ASSOCIATION), ids=ASSOCIATION.names)
def test_every_measure_conforms(measure):
    for heading in ("Formula", "Unit", "Range", "At zero", "Source", "Other tools"):
        assert f"{heading}: " in measure.function.__doc__
    assert f"Unit: {measure.unit}" in measure.function.__doc__

    [selected] = pickle.loads(pickle.dumps(ASSOCIATION.select(measure.name)))
    count, count1, count2, total = np.array(SMALL_TABLES, np.uint32).T
    scores = selected(Pairs(count, count1, count2, total, 1))
    assert (scores.dtype, scores.shape) == (np.float64, count.shape)
    assert not np.signbit(scores[scores == 0]).any()
    assert not np.isnan(scores[(count1 % total > 0) & (count2 % total > 0)]).any()
    one_by_one = [selected(Pairs(*row, 1))[0] for row in SMALL_TABLES[::7]]
    np.testing.assert_allclose(one_by_one, scores[::7], rtol=1e-14)
    assert selected(Pairs([], [], [], 0, 0)).shape == (0,)

    weaker, stronger = selected(Pairs([20, 40], 50, 60, 10_000, 1))
    assert (stronger > weaker) == selected.descending
    mirror = measure.name.replace("forward", "backward")
    if "backward" not in measure.name:
        np.testing.assert_allclose(score(mirror, count, count2, count1, total), scores, rtol=1e-12)

    negative, fractional, sound = selected(Pairs([2, 2.5, 2], [9, 5, 5], [9, 5, 5], 10, 1))
    assert math.isnan(negative) == (measure.name in NEED_A_TABLE)
    assert math.isnan(fractional) == (measure.name == "fisher")
    assert math.isfinite(sound)


@pytest.mark.parametrize(
    ("name", "never_together", "unseen_word", "only_this_pair"),
    [
        ("pmi", -INF, NAN, 0),
        ("salience", 0, 0, 0),
        ("npmi", -1, -1, 1),
        ("local_mi", 0, 0, 0),
        ("mi3", -INF, NAN, 4),
        ("conservative_pmi", 0, 0, 0),
        ("mutual_information", 1, 0, 0),
        ("surprisal_forward", INF, NAN, 0),
        ("surprisal_backward", INF, INF, 0),
        ("delta_p_forward", -1, NAN, NAN),
        ("delta_p_backward", -1, 0, NAN),
        ("llr", -8 * math.log(2), 0, 0),
        ("t_score", -INF, NAN, 0),
        ("z_score", -1, NAN, 0),
        ("chi2", -4, 0, 0),
        ("fisher", 0, 0, 0),
        ("dice", 0, 0, 1),
        ("log_dice", -INF, -INF, 14),
        ("log_odds", -math.log2(25), 0, math.log2(9)),
    ],
)
def test_empty_cells(name, never_together, unseen_word, only_this_pair):
    got = score(name, [0, 0, 4], [2, 0, 4], [2, 2, 4], 4)
    np.testing.assert_allclose(got, [never_together, unseen_word, only_this_pair], rtol=1e-14)


@pytest.mark.parametrize(
    ("name", "signature", "wanted"),
    [
        ("llr", (4, 5, 4, 5), "0.000000000000"),  # ha | ha ha, in "ha ha ha ha ha ha ok"
        ("npmi", (1, 1, 1, 6), "1.000000000000"),
        ("fisher", (20, 20, 20, 1000), "41.53"),
        ("llr", (10, 1000, 12, 3000), "12.834909"),
        ("pmi", (20, 42, 20, 14_307_668), "18.377968"),
        ("surprisal_forward", (20, 42, 20, 14_307_668), "1.070389"),
        ("surprisal_backward", (20, 42, 20, 14_307_668), "0.000000"),
    ],
)
def test_known_values(name, signature, wanted):
    assert f"{score(name, *signature)[0]:.{len(wanted.partition('.')[2])}f}" == wanted


@pytest.mark.parametrize(
    ("signature", "side"),
    [
        ((20, 42, 20, 14_307_668), -1),
        ((0, 1000, 1000, 10_000), 1),
        ((30, 1000, 1000, 10_000), 1),
        ((10**8 + 10**5, 10**10, 10**10, 10**12), -1),
    ],
)
def test_conservative_pmi_takes_the_bound_nearer_to_chance(signature, side):
    count, count1, count2, total = signature
    bound = reference.poisson_bound(count, 0.01 / 2 / 1000, side)
    wanted = float(mp.log(bound * total / count1 / count2, 2))
    got = score("conservative_pmi:alpha=0.01", *signature, tests=1000)[0]
    assert got == pytest.approx(wanted, rel=1e-9, abs=0)


def test_more_tests_widen_the_interval_until_it_holds_chance():
    assert score("conservative_pmi", 130, 1000, 1000, 10_000)[0] > 0
    assert score("conservative_pmi", 130, 1000, 1000, 10_000, tests=1000)[0] == 0


def test_only_dice_reads_the_node_count():
    for name in ASSOCIATION.names:
        count1 = 12 if "dice" in name else 100
        assert score(name, 9, 100, 30, 1000, node_count=12) == score(name, 9, count1, 30, 1000)


PUBLISHED_AS = {
    "chi_square": "chi2",
    "signed_chi_square": "chi2",
    "g2": "llr",
    "signed_g2": "llr",
    "fisher_neglog10_p": "fisher",
    "fisher_right_p": "fisher",
    "log_odds_ratio": "log_odds",
    "delta_p_2_given_1": "delta_p_forward",
    "delta_p_1_given_2": "delta_p_backward",
}


def test_published_values(data):
    rows = json.loads((data / "scores/published_values.json").read_text(encoding="utf-8"))
    rows = [row for row in rows if "f1" in row["inputs"]]
    assert len(rows) > 40
    for row in rows:
        given = row["inputs"]
        count1 = given["f1"] * given.get("window", 1)
        name = PUBLISHED_AS.get(row["measure"], row["measure"])
        [got] = score(name, given["f"], count1, given["f2"], given.get("N", 10**9))
        if name != "fisher" and "log10" in row["convention"]:
            got *= math.log10(2)
        if row["measure"] == "fisher_right_p":
            got = 10**-got
        assert got == pytest.approx(float(row["recomputed"]), rel=1e-12, abs=0), row
        assert got == pytest.approx(float(row["printed"]), rel=1e-12, abs=row["abs_tol"]), row


@pytest.mark.parametrize(
    ("name", "column", "factor"),
    [
        ("pmi", "MI", math.log10(2)),
        ("mi3", "MI3", math.log10(2)),
        ("local_mi", "local.MI", math.log10(2)),
        ("log_odds", "odds.ratio.disc", math.log10(2)),
        ("mutual_information", "average.MI", math.log10(2) * 191_998),
        ("llr", "log.likelihood", 1),
        ("chi2", "chi.squared", 1),
        ("t_score", "t.score", 1),
        ("z_score", "z.score", 1),
        ("fisher", "Fisher.pv", 1),
        ("dice", "Dice", 1),
    ],
)
def test_scores_of_the_ucs_toolkit(data, name, column, factor):
    lines = (data / "scores/ucs-gold-100.ds").read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if not line.startswith("#")]
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) >= 90
    got = score(name, *([int(row[key]) for row in rows] for key in ("f", "f1", "f2", "N")))
    wanted = [float(row[f"am.{column}"]) for row in rows]
    # UCS's four-cell sums carry an absolute rounding error.
    np.testing.assert_allclose(got * factor, wanted, rtol=1e-9, atol=1e-10)


def test_the_default_measures_load_no_heavy_library():
    script = """
import sys
from lexbits.measures.association import ASSOCIATION, Pairs
for measure in ASSOCIATION.select("salience,pmi,llr,log_dice"):
    measure(Pairs(2, 3, 4, 50, 1))
print(sorted({"numba", "scipy", "polars"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_manual_lists_every_measure():
    page = (Path(__file__).parents[2] / "docs/measures.md").read_text(encoding="utf-8")
    section = page.partition("## The measures")[2].partition("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:3] == "| `"]
    wanted = [(f"`{measure.name}`", measure.unit, measure.summary) for measure in ASSOCIATION]
    assert [(name, unit, summary) for name, _, unit, summary in rows] == wanted
