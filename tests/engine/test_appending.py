import lexbits as lb


def test_an_append_reads_and_labels_as_the_index_did(tmp_path):
    for name, row in {"a": "01/02/2020,<b>geese</b>", "b": "03/02/2020,<i>geese</i>"}.items():
        (tmp_path / f"{name}.csv").write_text(f"date,text\n{row}\n")
    folder, options = tmp_path / "index", {"markup": "html", "keep_all": True}
    lb.index(tmp_path / "a.csv", folder, date_format="%d/%m/%Y", **options)
    corpus = lb.index(tmp_path / "b.csv", folder, append=True)
    assert lb.frequencies(corpus).select("term", "count").rows() == [("geese", 2)]
    assert len(corpus.filter("date>=2020-02-02")) == 1
