import datetime

import polars as pl
import pytest

import lexbits as lb

pytest.importorskip("altair")


def drawn(labels, by="when", **options):
    """The chart's specification and its points."""
    table = pl.DataFrame({"when": labels * 2}).with_columns(text=pl.lit("tea and milk"))
    found = lb.frequencies(table, by=by, terms="tea", text_column="text", **options)
    chart = lb.plot(found.reverse()).to_dict()
    return chart, next(iter(chart["datasets"].values()))


@pytest.mark.parametrize(
    ("labels", "by", "runs"),
    [
        (["1999", "2000", "2002"], "when", [0, 0, 1]),
        (["1992", "1996", "2000", "2008"], "when", [0, 0, 0, 1]),
        (["1872", "1876", "1899"], "when", [0, 0, 0]),
        (["95", "105", "131"], "when:10", [0, 0, 1]),
        (["0.1", "0.7", "1.6"], "when:0.5", [0, 0, 1]),
        (["2019-12-30", "2020-01-31", "2020-03-01"], "when:month", [0, 0, 1]),
        (["2019-12-01", "2020-01-31", "2020-09-01"], "when:quarter", [0, 0, 1]),
        (["2020-12-30", "2021-01-05", "2021-01-20"], "when:week", [0, 0, 1]),
        (["2020-12-31", "2021-01-01", "2021-01-03"], "when:day", [0, 0, 1]),
    ],
)
def test_periods_are_in_order_and_an_empty_one_is_a_gap(labels, by, runs):
    _, points = drawn(labels, by)
    assert [point["run"] for point in points] == runs
    assert [point["x"] for point in points] == sorted({point["x"] for point in points})
    assert all(point["per_million"] for point in points)


def test_dates_are_spaced_by_time():
    days = ["1960-02-29", "2020-03-01", "2020-12-31"]
    times = [datetime.datetime.fromisoformat(f"{day}T00:00Z").timestamp() * 1000 for day in days]
    assert [point["x"] for point in drawn(days)[1]] == times


@pytest.mark.parametrize(("labels", "mark"), [(["1", "2"], "area"), (["north", "south"], "rule")])
def test_limits_are_drawn(labels, mark):
    chart, points = drawn(labels, intervals=True)
    assert chart["layer"][0]["mark"]["type"] == mark
    assert all(p["low"] < p["per_million"] < p["cut"] <= p["high"] for p in points)
    assert "95% limits" in chart["title"]["subtitle"][0]


def test_a_row_that_a_threshold_cut_off_is_no_zero():
    def rates(**options):
        found = lb.frequencies(["a a a b b", "a b b", "b b"], by=[1, 2, 3], **options)
        points = next(iter(lb.plot(found).to_dict()["datasets"].values()))
        return [point["per_million"] for point in points if point["term"] == "a"]

    assert rates() == pytest.approx([6e5, 1e6 / 3, 0])
    assert rates(min_group_count=2) == [6e5, None, None]
