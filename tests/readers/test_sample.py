from collections import Counter

import lexbits as lb


def test_the_sample_has_groups_of_distinct_documents(documents):
    rows = documents("sample:python")
    sizes = Counter(row["group"] for row in rows)
    assert len(sizes) == 6
    assert min(sizes.values()) >= 10
    assert len({row["text"] for row in rows}) == len({row["doc"] for row in rows}) == len(rows)
    text = " ".join(row["text"] for row in rows)
    assert ">>>" not in text
    assert all(text.count(term) > 20 for term in ("event loop", "base class", "context manager"))


def test_the_sample_is_read_without_a_note(caplog):
    assert len(lb.read("sample:python")) > 100
    assert caplog.text == ""
