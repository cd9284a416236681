import re
import sys

import pytest

import lexbits as lb
from lexbits.tokenize import segmenters


def words(texts, **options):
    return set(lb.frequencies(texts, **options)["term"])


def test_a_function_of_the_users():
    corpus = lb.read(["New-York, big. Apple\n\npie"], tokenizer=re.compile(r"\w+|\S").findall)
    assert set(lb.collocations(corpus, window=2, min_count=1)["term"]) == {
        "new york",
        "new big",
        "york big",
    }
    assert lb.concordance(corpus, "New-York").row(0)[3:] == ("New-York", ", big. Apple pie")
    with pytest.raises(lb.OptionError, match="list of strings"):
        lb.read(["text"], tokenizer=str.lower)


def test_sudachi_gives_lemmas_and_tags():
    text = ["猫が走った。猫は走らない。"]
    assert words(text, tokenizer="sudachi", layer="lemma", pos="動詞") == {"走る"}
    assert words(["猫" + "が走る、猫" * 10_000], tokenizer="sudachi") == {"猫", "が", "走る"}


def test_jieba_gives_names_and_tags():
    corpus = lb.read(["宋江来到北京。"], tokenizer="jieba")
    assert words(corpus) == {"宋江", "来到", "北京"}
    assert words(corpus, pos="ns") == {"北京"}


@pytest.mark.parametrize(("text", "name"), [("猫が走った。", "sudachi"), ("我爱北京。", "jieba")])
def test_icu_recommends_them(caplog, text, name):
    lb.read([text])
    assert f"--tokenizer {name}" in caplog.text


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    segmenters.named.cache_clear()
    with pytest.raises(lb.MissingExtraError, match=r"pip install .*\[jieba\]"):
        lb.read(["北京"], tokenizer="jieba")
