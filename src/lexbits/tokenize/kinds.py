"""What a type is (word, punctuation or sentence end), and the form in which it is counted."""

from typing import Final

import polars as pl

from lexbits.tokenize.rules import EMOTICON, HYPHENS, INVISIBLE

# A word's code is its number, from 0. The index format fixes the other two.
WORD: Final = 0
PUNCTUATION: Final = -1
TERMINATOR: Final = -2

FOLDING_VERSION: Final = 1
"""Goes up whenever `fold` or `kind_of` changes, so that an index's saved words are not used."""

# Pictographs, less those that plain text uses as marks, arrows and bullets.
_EMOJI = r"[\p{Extended_Pictographic}--[©®™‼⁉〰〽\u2190-\u25ff]]|[\p{Emoji_Presentation}\ufe0f]"
_WORD = rf"[\p{{L}}\p{{N}}]|{_EMOJI}|^(?:{EMOTICON})$"
_TERMINATOR = rf"^[\p{{Sentence_Terminal}}…][{INVISIBLE}]*$"


def kind_of(form: pl.Expr) -> pl.Expr:
    """The kind of each form."""
    return (
        pl.when(form.str.contains(_WORD))
        .then(WORD)
        .when(form.str.contains(_TERMINATOR))
        .then(TERMINATOR)
        .otherwise(PUNCTUATION)
        .cast(pl.Int8)
    )


def fold(forms: pl.Series, keep_case: bool) -> pl.Series:
    """Forms as they are counted: in NFC and lower case, with one apostrophe and one hyphen."""
    folded = forms.clone() if keep_case else forms.str.to_lowercase()
    beyond_ascii = (folded.str.len_bytes() != folded.str.len_chars()).arg_true()
    if beyond_ascii.is_empty():
        return folded
    plain = {"’": "'"} | dict.fromkeys(HYPHENS[1:], "-") | dict.fromkeys(INVISIBLE, "")
    mended = folded.gather(beyond_ascii).str.replace_many(plain).str.normalize("NFC")
    return folded.scatter(beyond_ascii, mended)


def closes(form: pl.Expr) -> pl.Expr:
    """Whether each form is a closing quote or bracket, which may follow a sentence's end."""
    return form.str.contains(r"""^["'\p{Pe}\p{Pf}]$""")
