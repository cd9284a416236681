import json
import re
import shlex

import polars as pl
import pytest

import lexbits as lb
from tests import plain


def findings_in(path):
    return json.loads(re.search(r'id="findings">(.*?)</script>', path.read_text("utf-8"))[1])


def objects(table):
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


@pytest.fixture(scope="module")
def corpus():
    return lb.read("sample:python")


def test_the_rows_and_lines_are_those_of_the_functions(corpus, tmp_path):
    found = findings_in(lb.report(corpus, tmp_path / "r.html", by="group", stem="en"))
    pairs = objects(found["pairs"]["rows"])
    for measure in found["pairs"]["measures"]:
        best = lb.collocations(corpus, measure=measure, stem="en", top=100)[measure].to_list()
        assert sorted((row[measure] for row in pairs), reverse=True)[:100] == best
    keywords = objects(found["contrasts"]["keywords"])
    first = lb.keywords(corpus, by="group", stem="en", top=1).row(0, named=True)
    assert first.items() <= keywords[0].items()
    for row in pairs[::60] + keywords[::200]:
        own = corpus.filter(group=row["group"]) if "group" in row else corpus
        lines = lb.concordance(own, row["term"], stem="en", context=9)
        every = {
            (doc, left[-60:], match, right[:60]) for doc, _, left, match, right in lines.rows()
        }
        assert set(map(tuple, row["lines"])) <= every
        assert lines.height == row["count"] >= len(row["lines"]) >= min(row["count"], 8)
    assert "lexbits.report(corpus, by='group'" in found["command"]


def test_the_command_remakes_it_on_any_machine(cli, tmp_path, monkeypatch):
    texts = [f"green tea (Applause.) cup {n % 3} " * (n + 1) for n in range(12)]
    pl.DataFrame({"text": texts, "year": range(12)}).write_csv(tmp_path / "my texts.csv")
    options = ("--target", "year>=6", "--remove", r"\(.*?\)", "--keep-case", "-o", "r.html")
    assert cli("report", "my texts.csv", *options)[0] == 0
    first = findings_in(tmp_path / "r.html")
    (tmp_path / "r.html").unlink()
    plain.use_machine(monkeypatch, (100, 50, 3, True))
    assert cli(*shlex.split(first["command"])[1:])[0] == 0
    assert findings_in(tmp_path / "r.html") == first
    assert all(part in first["methods"] for part in (lb.__version__, "Dunning 1993", "--remove"))


def test_a_corpus_too_small_for_any_row(tmp_path):
    table = pl.DataFrame({"text": ["one", "two"], "g": ["a", "b"]})
    found = findings_in(lb.report(table, tmp_path / "r.html", by="g"))
    assert found["pairs"]["rows"]["rows"] == found["contrasts"]["keywords"]["rows"] == []


def test_mistakes(cli):
    assert "-o report.html" in cli("report", "sample:python")[2]
    assert "end the name" in cli("report", "sample:python", "-o", "r.pdf")[2]
    assert (
        "Did you mean 'group'" in cli("report", "sample:python", "--by", "grop", "-o", "r.html")[2]
    )
