"""Which spellings count as one word."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexbits as lb
from lexbits.tokenize.kinds import fold

ZWNJ, ZWJ = "\u200c", "\u200d"


def counts(text, **options):
    return dict(lb.frequencies([text], **options)["term", "count"].rows())


@pytest.mark.parametrize(
    ("spellings", "word", "options"),
    [
        ("İnek inek İNEK I\u0307nek", "inek", {"language": "tr"}),
        ("Irmak ırmak IRMAK", "ırmak", {"language": "az"}),
        ("İzmir Izmir i\u0307zmir", "izmir", {}),
        ("first ﬁrst firſt ｆｉｒｓｔ 𝐅𝐢𝐫𝐬𝐭", "first", {}),
        ("First Ｆｉｒｓｔ", "First", {"keep_case": True}),
        ("ĳs IJs", "ijs", {}),
        ("ｶﾞｽ ガス", "ガス", {}),
        ("⼈ 人", "人", {}),
        ("col·legi coŀlegi", "col·legi", {"language": "ca"}),
        ("كتاب كتـــاب ﻛﺘﺎﺏ", "كتاب", {}),
        (f"کتاب کتاب{ZWNJ} {ZWNJ}کتاب \u061cکتاب", "کتاب", {}),
        (f"می{ZWNJ}رود می{ZWNJ}{ZWNJ}رود", f"می{ZWNJ}رود", {}),
        (f"Auf{ZWNJ}lage auf\u034flage auflage\ufe0f auf{ZWJ}lage", "auflage", {}),
        ("葛\U000e0100 葛", "葛", {}),
        ("❤\ufe0f ❤", "❤", {}),
        ("мʼясо м’ясо м'ясо", "м'ясо", {}),
        ("Oʻzbek O‘zbek o'zbek", "o'zbek", {}),
        ("σ᾽αυτό σ᾿αυτό σ’αυτό σ'αυτό", "σ'αυτό", {}),
        ("don´t don＇t don't", "don't", {}),
        ('צה״ל צה"ל', 'צה"ל', {}),
        ("ג׳ון ג'ון", "ג'ון", {}),
        ("בית־ספר בית-ספר", "בית-ספר", {}),
        ("كتاب كِتَاب كتـــاب", "كتاب", {"ignore_accents": True}),
        ("أحمد احمد", "احمد", {"ignore_accents": True}),
        ("שָׁלוֹם שלום", "שלום", {"ignore_accents": True}),
        ("за\u0301мок замо\u0301к замок", "замок", {"ignore_accents": True}),
        ("ёлка елка ѐлка", "елка", {"ignore_accents": True}),
        ("CAFÉ cafe\u0301 cafe", "cafe", {"ignore_accents": True}),
        ("Łódź lodz", "lodz", {"ignore_accents": True}),
        ("Việt viet", "viet", {"ignore_accents": True}),
        ("ΚΟΣΜΟΣ κόσμος κόσμος", "κοσμος", {"ignore_accents": True}),
    ],
)
def test_one_word(spellings, word, options):
    each = spellings.split()
    assert counts(spellings, **options) == {word: len(each)}
    assert lb.concordance([spellings], each[0], **options)["match"].len() == len(each)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("nº no ½ ㅋㅋ ﷺ น้ำ maße masse", {}),
        (f"کتاب{ZWNJ}ها کتابها അവന്{ZWJ} അവന് 👩{ZWJ}👧 👩 👧", {}),
        ("🏴 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", {}),
        ("мой мои їх іх ѓ г काम कम कुल ガス カス 한국 سئل", {"ignore_accents": True}),
        ("año ano", {"ignore_accents": True, "language": "es"}),
        ("får far", {"ignore_accents": True, "language": "sv"}),
    ],
)
def test_words_that_stay_as_they_are(text, options):
    assert counts(text, **options) == dict.fromkeys(text.split(), 1)


@given(
    st.lists(st.text(f"aIİıi\u0307\u0301éﬁſΣσ’ʼ´{ZWJ}{ZWNJ}\xad\ufe0fـك്َйѝ1-", max_size=6)),
    st.booleans(),
    st.sampled_from(["en", "tr"]),
    st.booleans(),
)
def test_a_listed_word_is_folded_already(forms, keep_case, language, ignore_accents):
    once = fold(pl.Series(forms, dtype=pl.String), keep_case, language, ignore_accents)
    assert fold(once, keep_case, language, ignore_accents).to_list() == once.to_list()


def test_what_cannot_be_seen_is_no_word():
    assert counts("good \ufe0f day -\ufe0f ـــ \u3164") == {"good": 1, "day": 1}
    assert counts(f"good \ufe0f {ZWNJ} day", size=2) == {"good day": 1}


def test_a_label_before_a_number_ends_no_sentence():
    assert set(counts("see Fig. 3 (No. 5, p.7) “Fig. 4”", size=2)) == {
        *["see fig.", "fig. 3", "no. 5", "p. 7", "fig. 4"]
    }
    assert set(counts("A fig. No. Then", size=2)) == {"a fig"}


def test_emphasis_and_a_missing_space():
    assert set(counts("_very_ good")) == {"very", "good"}
    assert set(counts("was clean.The bed", size=2)) == {"was clean", "the bed"}


@pytest.mark.parametrize(("query", "lines"), [("ΚΌΣ*", 3), ("*Σ", 2), ("*ΟΣ", 2), ("κ*Σ*Υ", 1)])
def test_a_sigma_beside_a_wildcard(query, lines):
    assert lb.concordance(["κόσμος ΚΌΣΜΟΣ κόσμου"], query).height == lines


def test_a_stop_list_follows_the_language():
    options = {"language": "tr", "keep_case": True, "stopwords": "tr"}
    assert set(counts("İçin BAZI Irmak", **options)) == {"Irmak"}
