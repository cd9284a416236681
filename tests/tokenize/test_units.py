from hypothesis import given
from hypothesis import strategies as st

from lexbits.tokenize.units import units

TEXTS = st.lists(st.sampled_from(["word", "Word", ".", " ", " ", "\n", "。", ","])).map("".join)


@given(TEXTS, TEXTS, st.booleans())
def test_more_text_changes_only_the_last_unit(start, more, by_lines):
    whole = list(units(start + more, by_lines, 12))
    assert "".join(whole) == start + more
    assert all(len(unit.lstrip()) <= 12 for unit in whole)
    *done, last = list(units(start, by_lines, 12)) or [""]
    assert [*done, *units(last + more, by_lines, 12)] == whole


def test_a_long_paragraph_is_cut_after_a_sentence_and_not_an_abbreviation():
    text = "They all went home. Then Mr. Smith came\nback."
    assert list(units(text, False, 36)) == ["They all went home.", " Then Mr. Smith came\nback."]
