from benchmarks.rivals import with_nltk, with_polars


def test_rivals_fold_case_keep_the_minimum_and_stay_within_a_line(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("Green tea\n" * 7 + "long-term plan\n" * 5 + "rare pair\n" * 4, "utf-8")
    assert with_polars(path) == [("green tea", 7), ("long-term plan", 5)]
    assert [term for term, _ in with_nltk(path)] == ["green tea", "long-term plan"]
