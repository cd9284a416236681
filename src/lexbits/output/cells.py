"""Text on a terminal's grid: made harmless, measured, padded, cropped and wrapped."""

import re

from icu4py.breakers import CharacterBreaker
from rich.cells import cell_len

_ELLIPSIS = "…"
# Controls, the marks that reorder a line, line and paragraph separators, and lone surrogates.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufff9-\ufffb]"
)


def printable(text: str) -> str:
    r"""The text on one line, with whatever a terminal would obey spelt out, as in ``\x1b``."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def escaped_for_json(text: str) -> str:
    """One line of JSON, with whatever a terminal would obey in JSON's own escapes."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def pad(text: str, width: int, *, right: bool = False) -> str:
    """Fill out to ``width`` cells, with the text at the left or at the ``right``."""
    filling = " " * (width - cell_len(text))
    return filling + text if right else text + filling


def crop(text: str, width: int, *, keep_end: bool = False) -> str:
    """At most ``width`` cells of whole graphemes, with an ellipsis where the rest was."""
    if cell_len(text) <= width:
        return text
    if width < 1:
        return ""
    graphemes = list(CharacterBreaker(text, "und"))
    if keep_end:
        return _ELLIPSIS + "".join(reversed(_fitting(graphemes[::-1], width - 1)))
    return "".join(_fitting(graphemes, width - 1)) + _ELLIPSIS


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most ``width`` cells, broken at spaces where there are any."""
    lines = [""]
    for word in text.split(" "):
        joined = f"{lines[-1]} {word}" if lines[-1] else word
        if cell_len(joined) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for grapheme in CharacterBreaker(word, "und"):
            if lines[-1] and cell_len(lines[-1] + grapheme) > width:
                lines.append("")
            lines[-1] += crop(grapheme, width)
    return lines


def _fitting(graphemes: list[str], width: int) -> list[str]:
    for count, grapheme in enumerate(graphemes):
        width -= cell_len(grapheme)
        if width < 0:
            return graphemes[:count]
    return graphemes
