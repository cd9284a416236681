from collections import Counter

import pytest

import lexbits as lb
from lexbits.tokenize.languages import language
from lexbits.tokenize.rules import INVISIBLE, split_chunk


def tokens(text, code="en"):
    return [token for chunk in text.split() for token in split_chunk(chunk, language(code))]


def words(text, **options):
    return set(lb.frequencies([text], **options)["term"])


@pytest.mark.parametrize(
    "token",
    [
        *[
            "long-term",
            "medí-lo",
            "don't",
            "U.S.",
            "Mr.",
            "3,000.5",
            "e.g.",
            "Ph.D.",
            "J.",
            "U.S.-led",
        ],
        *["https://t.co/x1", "www.a.org/b?c=1", "https://a.org/A_(b)", "ann.lee+x@a-b.org"],
        *["#tea", "@ann", ":D", ":-)", "<3", "^_^", "👩‍👩‍👧", "hot_dog", "किताब", "पढ़ो"],
    ],
)
def test_one_token(token):
    assert tokens(token) == [token]
    assert words(f"({token} )" if token[0].isalpha() else token) == {token.lower()}


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("(see http://a.org/b).", "en", "( see http://a.org/b ) ."),
        ("yes--no, C# #1", "en", "yes - - no , C # # 1"),
        ("good:) (note:)", "en", "good :) ( note : )"),
        ("So do I. No.", "en", "So do I . No ."),
        ("l'eau qu’il aujourd'hui", "fr", "l' eau qu’ il aujourd'hui"),
        ("dell'arte", "it", "dell' arte"),
        ("l'eau Sra.", "en", "l'eau Sra ."),
        ("Sra. Mr.", "pt", "Sra. Mr ."),
        ("_very_ _so good_. __init__ @_a_ _1", "en", "_ very _ _ so good _ . __ init __ @_a_ _1"),
        ("clean.The so.I'm Note:The Mr.Lee", "en", "clean . The so . I'm Note : The Mr. Lee"),
        ("a.org ASP.NET M.Sc Ph.D os.path.Join", "en", "a.org ASP.NET M.Sc Ph.D os.path.Join"),
        ("limpa.Então", "pt", "limpa . Então"),
        ("L'aigua d’or col·legi", "ca", "L' aigua d’ or col·legi"),
        ("lʼeau l´eau", "fr", "lʼ eau l´ eau"),
        ("σ'αγαπώ d'ith", "el", "σ' αγαπώ d'ith"),
        ("我爱北京", "en", "我 爱 北京"),
        ("猫が好き。", "en", "猫 が 好き 。"),
        ("ฉันรักแมว", "en", "ฉัน รัก แมว"),
        ("见http://a.org/b。", "en", "见 http://a.org/b 。"),
    ],
)
def test_several_tokens(text, code, expected):
    assert tokens(text, code) == expected.split()


def test_social_media():
    text = "so good :D #tea @ann https://t.co/x1"
    assert words(text) == set(text.lower().split())


def test_spellings_of_one_word_count_together():
    text = "Café cafe\u0301 ca\u00adfé\u00a0CAFÉ \u200ecafé don’t don't"
    assert lb.frequencies([text])["term", "count"].rows() == [("café", 5), ("don't", 2)]
    assert words(text, keep_case=True) == {"Café", "café", "CAFÉ", "don't"}


def test_hard_wrapped_chinese_reads_like_unwrapped():
    assert words("我爱北\n京\n天安\n门") == words("我爱北京天安门")
    assert words("北\n京", split="lines") == {"北", "京"}


def test_departures_from_unicodes_word_break_test(data):
    """docs/counting.md gives these figures."""
    kinds = Counter()
    for line in (data / "formats/WordBreakTest.txt").read_text("utf-8").splitlines():
        if spec := line.partition("#")[0].strip():
            parts = filter(str.strip, spec.split("÷"))
            segments = ["".join(chr(int(p, 16)) for p in part.split("×")) for part in parts]
            expected, found = [s for s in segments if s.strip()], tokens("".join(segments))
            if found == expected:
                kinds["same"] += 1
            elif found == [rest for s in expected if (rest := s.strip().lstrip(INVISIBLE))]:
                kinds["space or invisible character at the start"] += 1
            elif "_" in "".join(found) and "".join(found) == "".join(expected):
                kinds["underscore at an edge"] += 1
            else:
                kinds[" ".join(found)] += 1
    assert kinds == {
        "same": 1700,
        "underscore at an edge": 25,
        "space or invisible character at the start": 94,
        "A.": 1,
        "A\u0308.": 1,
        "✁\u200d ✁": 1,
        "a\u200d ✁": 1,
    }
