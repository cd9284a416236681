"""Counts against the plain counters, at any shard size and thread count, and their evidence."""

import math
from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import lexbits as lb
from tests import plain

marginals = st.sampled_from(["slots", "words"])


def signature(texts, slots, gram, kind):
    """The cut of a phrase with the greatest expected count, leftmost on a tie."""
    cuts = []
    for cut in range(1, len(gram)):
        head, tail = gram[:cut], gram[cut:]
        if kind == "slots":
            first = sum(n for other, n in slots.items() if other[:cut] == head)
            second = sum(n for other, n in slots.items() if other[cut:] == tail)
        else:
            first = plain.count(texts, plain.ngrams, len(head))[head]
            second = plain.count(texts, plain.ngrams, len(tail))[tail]
        cuts.append((" ".join(head), " ".join(tail), slots[gram], first, second))
    total = slots if kind == "slots" else plain.count(texts, plain.ngrams, 1)
    return (*max(cuts, key=lambda cut: cut[3] * cut[4]), total.total())


def signatures(frame):
    columns = ["part1", "part2", "count", "count1", "count2", "total"]
    return dict(zip(frame["term"], frame.select(columns).rows(), strict=True))


@given(plain.documents, plain.machines, st.integers(2, 5), marginals, st.integers(1, 2))
def test_phrases(texts, machine, size, kind, least):
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        found = lb.collocations(texts, size=size, marginals=kind, min_count=least)
    slots = plain.count(texts, plain.ngrams, size)
    listed = [gram for gram in slots if slots[gram] >= least]
    assert signatures(found) == {" ".join(g): signature(texts, slots, g, kind) for g in listed}
    order = [
        (-salience, -n, term) for salience, n, term in found["salience", "count", "term"].rows()
    ]
    assert order == sorted(order)


@given(plain.documents, plain.machines, st.integers(1, 4), marginals, st.integers(1, 3))
def test_pairs_in_a_window(texts, machine, window, kind, least):
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        found = lb.collocations(
            texts, window=window, marginals=kind, min_count=1, min_documents=least
        )
    slots = plain.count(texts, plain.window_pairs, window)
    holders = Counter(pair for text in texts for pair in set(plain.window_pairs(text, window)))
    listed = [pair for pair in slots if holders[pair] >= least]
    assert signatures(found) == {" ".join(p): signature(texts, slots, p, kind) for p in listed}
    for row in found.iter_rows(named=True):
        observed = row["count"] / (window if kind == "words" else 1)
        assert row["pmi"] == pytest.approx(math.log2(observed / row["expected"]), abs=1e-12)


nodes = st.sampled_from(["a", "b", "a b", "a a"])
sides = st.integers(0, 4)


@given(plain.documents, plain.machines, nodes, sides, sides)
def test_collocates(texts, machine, node, left, right):
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        found = lb.collocates(texts, node, left=left, right=right, min_count=1, measure="dice")
    inside, elsewhere, hits = plain.around(texts, node.split(), left, right)
    assert set(found["term", "count", "count1", "count2", "total"].rows()) == {
        (word, n, inside.total(), elsewhere[word], elsewhere.total()) for word, n in inside.items()
    }
    for word, dice in found["term", "dice"].rows():
        assert dice == pytest.approx(2 * min(inside[word], hits) / (hits + elsewhere[word]))


@given(plain.documents, plain.machines, st.integers(1, 3), st.booleans())
def test_frequencies(texts, machine, size, by_group):
    groups = [str(row % 2) if by_group else "" for row in range(len(texts))]
    table = pl.DataFrame({"text": texts, "g": groups})
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        found = lb.frequencies(table, size=size, by="g" if by_group else None, text_column="text")
    expected = {}
    for group in set(groups):
        members = [text for text, label in zip(texts, groups, strict=True) if label == group]
        each = [Counter(plain.ngrams(text, size)) for text in members]
        words = [len(list(plain.ngrams(text, 1))) for text in members]
        pooled = sum(each, Counter())
        for gram, n in pooled.items():
            gaps = (abs(c[gram] / n - w / sum(words)) for c, w in zip(each, words, strict=True))
            rate = n / pooled.total()
            row = (
                n,
                n * 1e6 / sum(words),
                sum(gram in c for c in each),
                -math.log2(rate),
                sum(gaps) / 2,
            )
            expected[" ".join(gram), group] = pytest.approx(row, rel=1e-12, abs=1e-12)
    rows = found.rows(named=True)
    assert {(r.pop("term"), r.pop("group", "")): tuple(r.values()) for r in rows} == expected


awkward = st.lists(
    st.sampled_from(
        [
            "J.",
            "j.",
            "U.S.",
            "Mr.",
            ":D",
            "#tea",
            "x@y.org",
            "l'eau",
            "don’t",
            "a|b",
            "*",
            "|",
            "3,000.5",
            "宋江道",
            "宋",
            "江",
            "中国",
            "running",
            "runs",
            "run",
            "Tea",
            "tea,",
            "tea.",
            "İ",
            "ß",
            "é",
            "é",
            "👍🏽",
            "long-term",
            "\n",
            "\n\n",
        ]
    ),
    min_size=2,
    max_size=14,
).map(lambda pieces: [" ".join(["tea", *pieces])] * 2)
readings = st.sampled_from([{}, {"tokenizer": "whitespace"}, {"language": "fr"}, {"split": 3}])
matchings = st.sampled_from([{}, {"keep_case": True}, {"stem": "en"}])


@settings(max_examples=40)
@given(plain.documents | awkward, plain.machines, readings, matchings, st.integers(1, 3))
def test_every_row_has_as_many_lines_as_its_count(texts, machine, reading, matching, reach):
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, (machine[0], max(machine[1], 9), *machine[2:]))
        corpus = lb.read(texts, **reading)
        listing = {"min_count": 1, "top": 5, **matching}

        def lines(query, **options):
            return lb.concordance(corpus, query, **options, **matching).height

        for term, n in lb.collocations(corpus, size=reach + 1, **listing)["term", "count"].rows():
            assert lines(term) == n
        pairs = lb.collocations(corpus, window=reach, **listing)
        for first, second, n in pairs["part1", "part2", "count"].rows():
            assert lines(first, near=second, window=reach) == n
        node = texts[-1].split()[0]
        for term, n in lb.collocates(corpus, node, left=reach, right=2, **listing)[
            "term", "count"
        ].rows():
            assert lines(node, near=term, left=reach, right=2) == n


@settings(max_examples=30)
@given(plain.documents, plain.machines, st.none() | st.integers(0, 12))
def test_a_sink_and_top_get_the_rows_of_the_whole_result(texts, machine, top):
    whole = lb.collocations(texts, window=3, min_count=1)
    got = []
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        lb.collocations(
            texts[::-1],
            window=3,
            min_count=1,
            top=top,
            sink=lambda b, n: got.extend([pl.concat(b), n]),
        )
    assert_frame_equal(got[0], whole if top is None else whole.head(top), check_exact=True)
    assert got[1] == whole.height


@given(plain.documents, plain.machines, st.sampled_from(["lines", "paragraphs", 1, 4]))
def test_splitting(texts, machine, split):
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        corpus = lb.read(texts, split=split)
        found = lb.collocations(corpus, window=2, min_count=1)
    parts = {
        f"{row}#{number}": part
        for row, text in enumerate(texts, 1)
        for number, part in enumerate(filter(str.strip, plain.split(text, split)), 1)
    }
    assert corpus.documents["doc"].to_list() == list(parts)
    expected = plain.count(parts.values(), plain.window_pairs, 2)
    assert dict(found["term", "count"].rows()) == {" ".join(p): n for p, n in expected.items()}


def test_positions_share_out_the_count():
    found = lb.collocates(
        ["b, a x y, a. a x", "x y b c a"], "x y", left=2, right=2, positions=True, min_count=1
    )
    places = found.select("term", "left2", "left1", "right1", "right2").sort("term")
    assert places.rows() == [("a", 0, 1, 1, 0), ("b", 1, 0, 1, 0), ("c", 0, 0, 0, 1)]


@given(plain.documents, plain.machines)
def test_positions_add_up_on_any_machine(texts, machine):
    options = {"left": 3, "right": 2, "positions": True, "min_count": 1, "quiet": True}
    usual = lb.collocates(texts, "b", **options)
    with pytest.MonkeyPatch.context() as patch:
        plain.use_machine(patch, machine)
        assert lb.collocates(texts, "b", **options).equals(usual)
    assert [sum(row[-5:]) for row in usual.rows()] == usual["count"].to_list()
