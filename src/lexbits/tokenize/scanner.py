"""The fast path: finds the tokens of alphabetic text, and sets aside the chunks that need ICU."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbits._gaps import JOINED, LINE, PARAGRAPH, SPACE
from lexbits._kernels import eight_bytes, inline, kernel, trailing_zeros
from lexbits.tokenize import rules
from lexbits.tokenize.interner import PADDING
from lexbits.tokenize.languages import language

Bytes = NDArray[np.uint8]

# Classes of characters. The order matters: the kernel tests ranges.
_LOWER, _UPPER, _DIGIT, _UNDERSCORE, _MARK = range(5)
_IN_LETTERS, _IN_EITHER, _IN_NUMBERS, _HYPHEN, _OTHER, _HARD = range(5, 11)
_SPACE, _LINE, _PARAGRAPH, _END = range(11, 15)

# Scripts whose letters and marks follow Unicode's default word rules with no exception.
_ALPHABETS = (
    (0x41, 0x2AF),  # Latin
    (0x300, 0x58F),  # combining marks, Greek, Cyrillic, Armenian
    (0x620, 0x6D3),  # Arabic
    (0x900, 0xDFF),  # Devanagari to Sinhala
    (0x10D0, 0x10FA),  # Georgian
    (0x1E00, 0x1FFF),  # more Latin and Greek
)
_PLAIN_PUNCTUATION = "¡¢£§«°±»¿×÷–—―“”„†•…‹›€№−│─।॥؟؛"
_LONGEST_ABBREVIATION = 8
_PADDING_BYTES = len(PADDING)


class Scan(NamedTuple):
    """Where the tokens of a text are."""

    bounds: NDArray[np.uint32]
    """A row a token: its first byte and the one past its last."""
    gaps: Bytes
    hard: NDArray[np.uint32]
    """A row a chunk left to ICU: its two bounds, its gap, and the number of tokens before it."""
    ends: NDArray[np.uint32]
    """A row a document: the numbers of tokens and of hard chunks up to its end."""


def scan(data: Bytes, documents: int, code: str | None) -> Scan:
    """Scan NUL-terminated documents that end in `PADDING`; with no language, cut at spaces only."""
    return Scan(*_scan(data, documents, code is None, *_tables(code or "")))


@cache
def _tables(code: str) -> tuple[Bytes, Bytes, NDArray[np.int64], int]:
    lists = language(code)
    classes = np.full(0x10000, _HARD, np.uint8)
    classes[:128] = _OTHER
    for first, last in _ALPHABETS:
        for point in range(first, last + 1):
            category = unicodedata.category(chr(point))
            if category in ("Lu", "Ll", "Lo") and unicodedata.is_normalized("NFC", chr(point)):
                classes[point] = _UPPER if category == "Lu" else _LOWER
            elif category in ("Mn", "Mc"):
                classes[point] = _MARK
    for characters, kind in (
        ("0123456789", _DIGIT),
        ("_", _UNDERSCORE),
        (":", _IN_LETTERS),
        (".'‘’", _IN_EITHER),
        (",;", _IN_NUMBERS),
        (rules.HYPHENS, _HYPHEN),
        (_PLAIN_PUNCTUATION, _OTHER),
        ("#@" + ("'‘’" if lists.elisions else ""), _HARD),
        (rules.SPACES, _SPACE),
        (rules.LINE_BREAKS, _LINE),
        (rules.PARAGRAPH_BREAK, _PARAGRAPH),
        ("\0", _END),
    ):
        classes[[ord(character) for character in characters]] = kind

    # An abbreviation is packed into one integer, a byte a letter, to be looked up exactly.
    # It is negative if it needs a number after it.
    alphabet = np.zeros(0x10000, np.uint8)
    for number, letter in enumerate(sorted(set("".join(lists.abbreviations | lists.numbered))), 1):
        alphabet[[ord(letter), ord(letter.upper())]] = number
    packed = [
        sign * int.from_bytes(bytes(alphabet[list(map(ord, word))]))
        for sign, words in ((1, lists.abbreviations), (-1, lists.numbered))
        for word in words
    ]
    return classes, alphabet, np.array(packed, np.int64), ord(lists.not_initials or "\0")


@inline
def _decode(data: Bytes, at: int) -> tuple[int, int]:
    """The code point at a byte, and its width. Past U+FFFF it is U+FFFF, which is hard."""
    lead = np.int64(data[np.uint64(at)])
    if lead < 0x80:
        return lead, 1  # type: ignore[return-value]
    second = np.int64(data[at + 1] & 0x3F)
    if lead < 0xE0:
        return (lead & 0x1F) << 6 | second, 2  # type: ignore[return-value]
    if lead < 0xF0:
        return (lead & 0xF) << 12 | second << 6 | data[at + 2] & 0x3F, 3
    return 0xFFFF, 4


@inline
def _past_ascii_letters(data: Bytes, at: int) -> int:
    """The end of a run of ASCII letters, found eight bytes at a time."""
    each, tops = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
    while True:
        word = eight_bytes(data, at)
        lower = (word | each * np.uint64(0x20)) & ~tops
        # A byte's top bit ends up set if it was set, or the byte is below "a" or above "z".
        others = (
            word | ~(lower + each * np.uint64(0x80 - 97)) | lower + each * np.uint64(0x7F - 122)
        )
        letters = trailing_zeros(others & tops) >> 3
        at += letters
        if letters < 8:
            return at


@inline
def _space_before_number(data: Bytes, at: int) -> bool:
    return data[at] == 32 and 48 <= data[at + 1] <= 57  # type: ignore[no-any-return]


@inline
def _keeps_stop(
    data: Bytes,
    start: int,
    stop: int,
    may_be_initial: bool,
    classes: Bytes,
    alphabet: Bytes,
    abbreviations: NDArray[np.int64],
    not_initial: int,
) -> int:
    """1 if a full stop after this segment is part of it, 0 if not, -1 if `rules` must decide."""
    packed = letters = run = stops = point = 0
    listed = dotted = True
    while start < stop:
        point, width = _decode(data, start)
        start += width
        if classes[point] == _MARK:
            return -1
        if classes[point] <= _UPPER:
            letters += 1
            run += 1
            dotted &= run <= 2
        else:
            dotted &= point == 46
            stops += 1
            run = 0
        listed &= alphabet[point] != 0
        packed = packed << 8 | alphabet[point]
    if stops:
        return 1 if dotted and run == 1 else 0
    if letters == 1 and classes[point] == _UPPER:
        return 1 if may_be_initial and point != not_initial else 0
    if listed and letters <= _LONGEST_ABBREVIATION:
        numbered = may_be_initial and (
            48 <= data[stop + 1] <= 57 or _space_before_number(data, stop + 1)
        )
        for abbreviation in abbreviations:
            if abbreviation == packed or (numbered and abbreviation == -packed):
                return 1
    return 0


@inline
def _is_special(data: Bytes, at: int, first: bool, classes: Bytes) -> bool:
    """Whether the punctuation at a byte may belong to a URL or an emoticon."""
    this, then = data[at], data[at + 1]
    if this == 58 or this == 59 or (first and this == 61):  # : ; =
        if then == 40 or then == 41 or then == 45 or then == 47:  # ( ) - /
            return True
        # ' [ ] | 3, or D P O in either case; those only matter if no word goes on from them.
        mouth = then == 39 or then == 91 or then == 93 or then == 124
        letter = then == 51 or then | 32 == 100 or then | 32 == 111 or then | 32 == 112
        return first and (mouth or (letter and classes[data[at + 2]] > _DIGIT))
    # <3  ^^  ^_^  -_-
    return first and (
        (this == 60 and then == 51)
        or (this == 94 and (then == 95 or (then == 94 and data[at + 2] != 94)))
        or (this == 45 and then == 95)
    )


@kernel
def _scan(
    data: Bytes,
    documents: int,
    whole_chunks: bool,
    classes: Bytes,
    alphabet: Bytes,
    abbreviations: NDArray[np.int64],
    not_initial: int,
) -> tuple[NDArray[np.uint32], Bytes, NDArray[np.uint32], NDArray[np.uint32]]:
    size = len(data) - _PADDING_BYTES
    bounds = np.empty((size + 1, 2), np.uint32)
    gaps = np.empty(size + 1, np.uint8)
    hard = np.empty((size // 2 + 1, 4), np.uint32)
    ends = np.empty((documents, 2), np.uint32)
    tokens = chunks = document = at = lines = 0
    gap = JOINED
    chunk_start = chunk_tokens = 0
    while at < size:
        # Most tokens of most text are a space, then ASCII letters up to the next space.
        while data[np.uint64(at)] == 32:
            gap = max(gap, SPACE)
            chunk_start, chunk_tokens = at + 1, tokens
            at = _past_ascii_letters(data, chunk_start)
            if at == chunk_start or data[np.uint64(at)] != 32:
                at = chunk_start
                continue
            row = np.uint64(tokens)
            bounds[row, 0], bounds[row, 1], gaps[row] = chunk_start, at, gap
            tokens += 1
            gap, lines = JOINED, 0

        point, width = _decode(data, at)
        kind = classes[point]
        if kind >= _SPACE:
            at += width
            if kind == _SPACE:
                gap = max(gap, SPACE)
            elif kind == _END:
                ends[document, 0] = tokens
                ends[document, 1] = chunks
                document += 1
                gap = PARAGRAPH
            else:
                lines += 1 if kind == _LINE else 2
                gap = max(gap, LINE if lines == 1 else PARAGRAPH)
            chunk_start, chunk_tokens = at, tokens
            continue

        start = at
        gaps[tokens] = gap
        gap = JOINED
        lines = 0
        easy = not whole_chunks
        if kind <= _DIGIT and easy:
            segment = at
            may_be_initial = True
            while True:
                past = _past_ascii_letters(data, at)
                kind, at = _LOWER if past > at else kind, past
                point, width = _decode(data, at)
                following = classes[point]
                if following <= _MARK:
                    if following != _MARK:
                        kind = following
                    at += width
                    continue
                if following > _HYPHEN:
                    break
                beyond = classes[_decode(data, at + width)[0]]
                if point == 46 and at >= 3 and eight_bytes(data, at - 3) & 0xDFDFDF == 0x575757:
                    easy = False  # www.
                    break
                if following == _HYPHEN:
                    if kind > _DIGIT or beyond > _DIGIT:
                        break
                    may_be_initial = False
                    segment = at + width
                elif not (
                    (kind <= _UPPER and beyond <= _UPPER and following <= _IN_EITHER)
                    or (kind == _DIGIT and beyond == _DIGIT and following >= _IN_EITHER)
                ):
                    if point != 46:
                        break
                    keeps = _keeps_stop(
                        data, segment, at, may_be_initial,
                        classes, alphabet, abbreviations, not_initial,
                    )  # fmt: skip
                    at += keeps == 1
                    easy = keeps == 0 or (keeps == 1 and beyond != _HYPHEN)
                    break
                elif (
                    beyond == _UPPER
                    and point in (46, 58)
                    and at > segment + 1
                    and data[at - 2] != 46
                ):
                    easy = False  # clean.The
                    break
                at += width
            easy = easy and kind != _UNDERSCORE
        else:
            easy = easy and _MARK < kind < _HARD
            easy = easy and not _is_special(data, at, at == chunk_start, classes)
            at += width

        if not easy:
            while True:
                point, width = _decode(data, at)
                if classes[point] >= _SPACE:
                    break
                at += width
            if not whole_chunks:
                tokens = chunk_tokens
                hard[chunks, 0] = chunk_start
                hard[chunks, 1] = at + (data[at - 1] == 46 and _space_before_number(data, at))
                hard[chunks, 2] = gaps[tokens]
                hard[chunks, 3] = tokens
                chunks += 1
                continue
        bounds[tokens, 0] = start
        bounds[tokens, 1] = at
        tokens += 1
    return bounds[:tokens], gaps[:tokens], hard[:chunks], ends[:document]
