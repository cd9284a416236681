import pytest

from lexbits.output.cells import crop, printable, wrap


def test_controls_are_spelt_out_and_the_rest_is_kept():
    assert printable("\x1b[31m\u202e\x9b\n\udcff") == r"\x1b[31m\u202e\x9b\n\udcff"
    kept = "[bold]किताब می\u200cروم 👩\u200d🔬 C:\\new"
    assert printable(kept) == kept


@pytest.mark.parametrize("grapheme", ["e\u0301", "👩\u200d🔬", "🇧🇷", "कि", "北"])
@pytest.mark.parametrize("keep_end", [False, True])
def test_cropping_keeps_graphemes_whole(grapheme, keep_end):
    for width in range(1, 9):
        assert crop(grapheme * 20, width, keep_end=keep_end).replace(grapheme, "") == "…"


def test_wrapping_breaks_at_spaces_or_else_between_characters():
    assert wrap("a cup of 我爱北京天 tea", 6) == ["a cup", "of", "我爱北", "京天", "tea"]
