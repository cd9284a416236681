"""The definition of a token: ICU's word boundaries, tailored.

Text is cut at white space into chunks, and each chunk is split on its own. `scanner` gives the
same result faster for the chunks that it understands, and sends the others here.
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
HYPHENS = "-\u2010\u2011"
# Soft hyphen, word joiner and direction marks: they change no word.
INVISIBLE = "\xad\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
# Thai, Lao, Myanmar, Khmer, kana and Han, as the inside of a character class.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
EMOTICON = r"[:;=]'?-?(?:\)+|\(+|[DPpO/|\]\[])|:3|<3+|\^_*\^|-_+-"

_WORD = rf"[^\W{UNSPACED}]"
_IN_URL = r"""[^\x00-\x20<>"`()\[\]{}«»\u2000-\U0010ffff]"""
_ADDRESS = re.compile(
    rf"""(?<!{_WORD})(?:
        (?:[A-Za-z]{{2,12}}://|[Ww]{{3}}\.(?=\w))(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,;:!?'*])
      | {_WORD}(?:{_WORD}|[.+-]){{0,63}}@{_WORD}(?:{_WORD}|-){{0,62}}
        (?:\.{_WORD}(?:{_WORD}|-){{0,62}})+(?<!-)
    )""",
    re.VERBOSE,
)
# An emoticon stands alone, or is a plain smile or frown that ends a word with no open bracket.
_EMOTICON = re.compile(rf"()({EMOTICON})([.,!?]*)|([^(]*(?:[^\W\d_]|[.!?]))(:-?[()]|;-\))([.,!?]*)")
_MOUTHS = frozenset("()DPpO/|][3^-")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_APOSTROPHE = re.compile("['’]")
_END = "\0", True
_TAILORED = re.compile(f"[.#@'’{HYPHENS[::-1]}]")
_CONNECTORS = frozenset("." + HYPHENS)
_JOINABLE = re.compile(rf"[^\W_{UNSPACED}]")


def split_chunks(chunks: bytes, code: str) -> bytes:
    """Split NUL-terminated chunks: a space follows each token, and a NUL each chunk."""
    lists = language(code)
    parts = [part for chunk in chunks.decode().split("\0")[:-1] for part in (*_parts(chunk), _END)]
    # Starting ICU costs more than a short text does, and no word crosses a line break.
    texts = "\n".join([text for text, whole in parts if not whole])
    segmented = iter(" ".join(WordBreaker(texts, "")).split(" \n "))
    spelt = []
    for text, whole in parts:
        if not whole:
            segments = next(segmented)
            tailored = _TAILORED.search(text)
            text = " ".join(_tailor(segments.split(" "), lists)) if tailored else segments
        spelt.append(text)
    return " ".join([*spelt, ""]).replace("\0 ", "\0").encode()


def split_chunk(chunk: str, lists: Language) -> list[str]:
    """The tokens of a run of text that holds no white space."""
    return [
        token
        for text, whole in _parts(chunk)
        for token in ([text] if whole else _tailor(list(WordBreaker(text, "")), lists))
    ]


def _parts(chunk: str) -> Iterator[tuple[str, bool]]:
    """Emoticons and addresses, which are whole tokens, and the stretches between them."""
    text, after = chunk.lstrip(INVISIBLE), []
    if text.rstrip(".,!?")[-1:] in _MOUTHS and (face := _EMOTICON.fullmatch(text)):
        text, emoticon, marks = (part for part in face.groups() if part is not None)
        after = [emoticon, *marks]
    done = 0
    if "@" in text or "://" in text or "www." in text.lower():
        for address in _ADDRESS.finditer(text):
            if address.start() > done:
                yield text[done : address.start()], False
            yield address.group(), True
            done = address.end()
    if len(text) > done:
        yield text[done:], False
    for token in after:
        yield token, True


def _tailor(segments: list[str], lists: Language) -> Iterator[str]:
    """Join tags, full stops and hyphens to their words, and part elisions."""
    count = len(segments)
    segments = [*segments, "", "", ""]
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
            stopped = segments[at] == "." and _is_abbreviation(segment, lists, may_be_initial)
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


def _is_abbreviation(segment: str, lists: Language, may_be_initial: bool) -> bool:
    word = unicodedata.normalize("NFC", segment)
    if len(word) == 1 and word.isupper():
        return may_be_initial and word not in lists.not_initials
    return word.lower() in lists.abbreviations or ("." in word and bool(_DOTTED.fullmatch(word)))
