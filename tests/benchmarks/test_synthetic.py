import math
import re

from benchmarks.synthetic import generate


def texts(folder):
    return [path.read_text("ascii") for path in sorted(folder.iterdir())]


def test_text_is_seeded_and_has_exactly_the_words_asked_for(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        generate(1003, tmp_path / name, seed)
    groups = texts(tmp_path / "a")
    assert groups == texts(tmp_path / "b") != texts(tmp_path / "c")
    assert len(set(groups)) == 8
    assert len("".join(groups).split()) == 1003
    assert re.fullmatch(r"([A-Z][a-z]+(,? [a-z]+)*\.[ \n])+", "".join(groups))


def test_the_vocabulary_grows_by_heaps_law(tmp_path):
    generate(1_000_000, tmp_path)
    words = re.findall("[a-z]+", "".join(texts(tmp_path)).lower())
    assert 0.5 < math.log(len(set(words)) / len(set(words[:250_000])), 4) < 0.75
