import polars as pl
import pytest

import lexbits as lb


@pytest.fixture
def folder(tmp_path):
    for name in ("a/one.txt", "a/Two.txt", "b/three.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("some words\nand more")
    return tmp_path


@pytest.mark.parametrize(
    "names",
    [
        ["a/one.txt", "a/Two.txt", "b/three.txt"],
        ["one", "two", "THREE"],
        ["a\\one.txt", "C:\\texts\\a\\Two.txt", "./b/three.txt"],
    ],
)
def test_file_names_as_people_type_them(folder, names):
    table = pl.DataFrame({"year": ["007", "NA", "1"], "File name": names})
    documents = lb.read(folder, metadata=table).documents
    assert dict(documents.select("file", "year").rows()) == {
        "a/one.txt": "007",
        "a/Two.txt": "NA",
        "b/three.txt": "1",
    }


def test_a_table_among_its_files_is_no_document_and_labels_every_part(folder, caplog):
    (folder / "about.csv").write_text("name;era\none;old\ntwo;new\nfour;new\n")
    corpus = lb.read(folder, metadata=folder / "about.csv", split="lines")
    assert (len(corpus), len(corpus.filter(era="new"))) == (6, 2)
    assert "no row for 1 of 3: b/three.txt" in caplog.text
    assert "No document fits 1 row of --metadata: four" in caplog.text


def test_doubt_is_an_error(folder):
    with pytest.raises(lb.InputError, match=r"rows that differ for a/one\.txt"):
        lb.read(folder, metadata=pl.DataFrame({"file": ["one", "one"], "n": [1, 2]}))
    with pytest.raises(lb.InputError, match="No column"):
        lb.read(folder, metadata=pl.DataFrame({"file": ["none"], "n": [1]}))
    (folder / "b/one.txt").write_text("again")
    with pytest.raises(lb.InputError, match="could mean any of"):
        lb.read(folder, metadata=pl.DataFrame({"file": ["one"], "n": [1]}))
