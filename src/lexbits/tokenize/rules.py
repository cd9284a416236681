"""The definition of a token: ICU's word boundaries, tailored.

Text is cut at white space into chunks, and each chunk is split on its own. `scanner` gives the
same result faster for the chunks that it understands, and sends the others here. A chunk that
ends in a full stop keeps a space after it if a number comes next, as in ``Fig. 3``.
"""

import re
import unicodedata
from collections.abc import Iterator

from icu4py.breakers import WordBreaker

from lexbits.tokenize.languages import Language, language

SPACES = "\t\v\f\r\x1c\x1d\x1e\x1f \xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
LINE_BREAKS = "\n\x85\u2028"
PARAGRAPH_BREAK = "\u2029"
HYPHENS = "-\u2010\u2011\u05be"
# ICU takes these for symbols. Many keyboards have an acute accent where the apostrophe should be,
# and Greek is often typed with a koronis or a breathing.
_ACCENTS = ("´", "\N{GREEK KORONIS}", "\N{GREEK PSILI}")
APOSTROPHES = "'’‘ʼʻ＇" + "".join(_ACCENTS)
# Soft hyphen, joiners, direction marks and variation selectors: they start no token.
INVISIBLE = "\xad\u034f\u061c\u200c\u200e\u200f" + "".join(
    map(chr, (*range(0x202A, 0x202F), *range(0x2060, 0x2070), *range(0xFE00, 0xFE10)))
)
# Thai, Lao, Myanmar, Khmer, kana and Han, as the inside of a character class.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
EMOTICON = r"[:;=]'?-?(?:\)+|\(+|[DPpO/|\]\[])|:3|<3+|\^_*\^|-_+-"

_WORD = rf"[^\W{UNSPACED}]"
_IN_URL = r"""[^\x00-\x20<>"`()\[\]{}«»\u2000-\U0010ffff]"""
_ADDRESS = (  # Slow to compile, so that is left until a text needs it.
    rf"""(?x)(?<!{_WORD})(?:
        (?:[A-Za-z]{{2,12}}://|[Ww]{{3}}\.(?=\w))(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,;:!?'*])
      | {_WORD}(?:{_WORD}|[.+-]){{0,63}}@{_WORD}(?:{_WORD}|-){{0,62}}
        (?:\.{_WORD}(?:{_WORD}|-){{0,62}})+(?<!-)
    )"""
)
# An emoticon stands alone, or is a plain smile or frown that ends a word with no open bracket.
_EMOTICON = re.compile(rf"()({EMOTICON})([.,!?]*)|([^(]*(?:[^\W\d_]|[.!?]))(:-?[()]|;-\))([.,!?]*)")
_MOUTHS = frozenset("()DPpO/|][3^-")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_END = "\0", True
_AT_ONCE = 1 << 16  # Characters. Each of ICU's segments is an object.
_CONTEXT = 1 << 10
_TAILORED = re.compile(f"[.:_#@{APOSTROPHES}{HYPHENS[::-1]}]")
_RECUT = re.compile(rf"[.:][^\W\da-z]|[_{''.join(_ACCENTS)}]")
_UNDERSCORED = re.compile(r"(_*)(.*[^_])(_*)", re.DOTALL)
_INNER_STOP = re.compile("([.:])")
_CONNECTORS = frozenset("." + HYPHENS)
_JOINABLE = re.compile(rf"[^\W_{UNSPACED}]")


def split_chunks(chunks: bytes, code: str) -> bytes:
    """Split NUL-terminated chunks: a space follows each token, and a NUL each chunk."""
    lists, done = language(code), []
    parts: list[tuple[str, bool]] = []
    size = 0
    for chunk in chunks.decode().split("\0")[:-1]:
        for part in _parts(chunk):
            parts.append(part)
            if (size := size + len(part[0])) > _AT_ONCE:
                done.append(_split_parts(parts, lists))
                parts, size = [], 0
        parts.append(_END)
    return b"".join([*done, _split_parts(parts, lists)])


def _split_parts(parts: list[tuple[str, bool]], lists: Language) -> bytes:
    # Starting ICU costs more than a short text does, and no word crosses a line break.
    split = dict.fromkeys([text for text, whole in parts if not whole and len(text) > 1], "")
    segmented = " ".join(WordBreaker("\n".join(split).replace(" ", ""), "")).split(" \n ")
    for text, segments in zip(split, segmented, strict=False):
        tailored = _TAILORED.search(text)
        split[text] = " ".join(_tailor(text, segments.split(" "), lists)) if tailored else segments
    spelt = [text if whole else split.get(text, text) for text, whole in parts]
    return " ".join([*spelt, ""]).replace("\0 ", "\0").encode()


def split_chunk(chunk: str, lists: Language) -> list[str]:
    """The tokens of a run of text that holds no white space."""
    return [
        token
        for text, whole in _parts(chunk)
        for token in (
            [text] if whole else _tailor(text, [*WordBreaker(text.rstrip(" "), "")], lists)
        )
    ]


def _parts(chunk: str) -> Iterator[tuple[str, bool]]:
    """Emoticons and addresses, which are whole tokens, and the stretches between them."""
    text, after = chunk.lstrip(INVISIBLE).rstrip(" "), []
    if text.rstrip(".,!?")[-1:] in _MOUTHS and (face := _EMOTICON.fullmatch(text)):
        text, emoticon, marks = (part for part in face.groups() if part is not None)
        after = [emoticon, *marks]
    done = 0
    if "://" in text or ("@" in text and "." in text) or "www." in text.lower():
        for address in re.finditer(_ADDRESS, text):
            if address.start() > done:
                yield text[done : address.start()], False
            yield address.group(), True
            done = address.end()
    while len(text) - done > _AT_ONCE and (cut := _free_boundary(text, done + _AT_ONCE // 2)):
        yield text[done:cut], False
        done = cut
    if len(text) > done:
        yield text[done:] + " " * (chunk[-1] == " " and not after), False
    for token in after:
        yield token, True


def _free_boundary(text: str, start: int) -> int | None:
    """A word boundary far enough into some text that nothing before ``start`` bears on it."""
    for at in range(start, len(text) - _CONTEXT, _CONTEXT):
        segments = list(WordBreaker(text[at : at + _CONTEXT], ""))
        before, after = segments[: len(segments) // 2], segments[len(segments) // 2 :]
        if len(before) > 2 and not _TAILORED.search(before[-1] + after[0]):
            return at + len("".join(before))
    return None


def _recut(segments: list[str]) -> Iterator[str]:
    """Part a word from the underscores around it, and from a sentence that runs on after it."""
    at = 0
    while at < len(segments):
        segment, start = segments[at], at
        at += 1
        while at + 1 < len(segments) and segments[at] in _ACCENTS:
            if not all(c.isupper() or c.islower() for c in (segment[-1], segments[at + 1][0])):
                break
            segment, at = segment + segments[at] + segments[at + 1], at + 2
        in_tag = start > 0 and segments[start - 1] in "#@"
        if in_tag or not (_RECUT.search(segment) and any(map(str.isalpha, segment))):
            yield segment
        elif edges := _UNDERSCORED.fullmatch(segment):
            parts = _INNER_STOP.split(edges[2])
            runs_on = all(map(_starts_sentence, parts[:-1:2], parts[2::2]))
            yield from filter(None, (edges[1], *(parts if runs_on else [edges[2]]), edges[3]))


def _starts_sentence(before: str, after: str) -> bool:
    """Whether a stop between two runs of letters lacks its space: clean.The, but not Ph.D."""
    if len(before) < 2 or not after[0].isupper():
        return False
    if len(after) == 1 or after[1] in APOSTROPHES:
        return before[-1].islower() and (len(before) > 2 or before.islower())
    return after[1].islower() and (len(before) > 2 or len(after) > 2 or before.islower())


def _tailor(text: str, segments: list[str], lists: Language) -> Iterator[str]:
    """Join tags, full stops and hyphens to their words, and part elisions."""
    if _RECUT.search(text):
        segments = list(_recut(segments))
    count = len(segments)
    segments = [*segments, "0" * (text[-1] == " "), "", ""]
    at = 0
    while at < count:
        start = at
        if segments[at + 1] not in _CONNECTORS and segments[at] not in "#@" and not lists.elisions:
            yield segments[at]
            at += 1
            continue
        if segments[at] in "#@" and _opens_tag(segments[at - 1], segments[at + 1]):
            at += 1
        elif lists.elisions:
            while elided := _elision(segments[at], lists):
                yield elided
                segments[at] = segments[at][len(elided) :]
        may_be_initial = at == start
        while True:
            segment = segments[at]
            at += 1
            stopped = segments[at] == "." and (
                _is_abbreviation(segment, lists, may_be_initial)
                or (may_be_initial and _is_label(segment, segments[at + 1], lists))
            )
            at += stopped
            hyphen = segments[at] and segments[at] in HYPHENS
            if not (hyphen and _ends_word(segment) and _JOINABLE.match(segments[at + 1])):
                break
            at += 1
            may_be_initial = stopped
        yield segments[start] if at == start + 1 else "".join(segments[start:at])


def _opens_tag(before: str, after: str) -> bool:
    return not _ends_word(before) and any(map(str.isalpha, after))


def _elision(segment: str, lists: Language) -> str:
    mark = _APOSTROPHE.search(segment, 0, 10)
    if mark and mark.end() < len(segment) and segment[: mark.start()].lower() in lists.elisions:
        return segment[: mark.end()]
    return ""


def _ends_word(segment: str) -> bool:
    """Whether the last character, marks aside, is a letter or digit of a spaced script."""
    if segment.isascii():
        return segment[-1:].isalnum()
    for character in reversed(segment):
        if unicodedata.category(character) not in ("Mn", "Mc", "Cf"):
            return bool(_JOINABLE.match(character))
    return False


def _is_label(segment: str, after: str, lists: Language) -> bool:
    return (
        "0" <= after[:1] <= "9" and unicodedata.normalize("NFC", segment).lower() in lists.numbered
    )


def _is_abbreviation(segment: str, lists: Language, may_be_initial: bool) -> bool:
    word = unicodedata.normalize("NFC", segment)
    if len(word) == 1 and word.isupper():
        return may_be_initial and word not in lists.not_initials
    return word.lower() in lists.abbreviations or ("." in word and bool(_DOTTED.fullmatch(word)))
