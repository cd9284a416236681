"""Slow counters, so plain that they are obviously right. The tests hold lexbits to them."""

import re
import unicodedata
from collections import Counter

from hypothesis import strategies as st

from lexbits.runtime import budget

WORDS = ["a", "b", "c", "A", "dé", "the"]
PIECES = [*WORDS, *WORDS, ",", "(", "!", "\n", "\n\n"]
documents = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join), min_size=1, max_size=5
).map(lambda texts: [*texts, "b"])
"""Texts of words and punctuation parted by spaces; never a corpus without a word."""

machines = st.tuples(
    st.sampled_from([1, 20, 10_000]),
    st.sampled_from([2, 9, 10_000]),
    st.sampled_from([1, 3]),
    st.booleans(),
)
"""Bytes a shard, rows a task, threads, and whether everything goes to disk."""


def use_machine(patch, machine):
    """Make lexbits work in steps of the given sizes."""
    batch_bytes, rows, jobs, on_disk = machine
    patch.setattr(budget.Budget, "batch_bytes", batch_bytes)
    patch.setattr(budget.Budget, "rows", lambda self, size: rows)
    patch.setattr(
        budget.Budget, "share", lambda *_: budget.Budget(jobs, 0 if on_disk else 10**9, 10**7)
    )


def sentences(text):
    """Lists of words, with None for the punctuation inside a sentence."""
    for sentence in re.split(r"!|\n\s*\n", text):
        tokens = unicodedata.normalize("NFC", sentence).lower().split()
        yield [token if token.isalpha() else None for token in tokens]


def ngrams(text, size):
    for sentence in sentences(text):
        for start in range(len(sentence) - size + 1):
            if None not in (gram := tuple(sentence[start : start + size])):
                yield gram


def window_pairs(text, window):
    for sentence in sentences(text):
        words = [word for word in sentence if word]
        for at, first in enumerate(words):
            yield from ((first, second) for second in words[at + 1 : at + 1 + window])


def count(texts, find, *arguments):
    return Counter(term for text in texts for term in find(text, *arguments))


def around(texts, node, left, right):
    """The words in the merged windows of a phrase, the words outside its hits, and its hits."""
    inside, elsewhere, hits = Counter(), Counter(), 0
    for sentence in (sentence for text in texts for sentence in sentences(text)):
        places = [at for at, word in enumerate(sentence) if word]
        taken, near = set(), set()
        for rank, at in enumerate(places):
            if sentence[at : at + len(node)] == node:
                hits += 1
                taken |= set(places[rank : rank + len(node)])
                near |= set(places[max(rank - left, 0) : rank + len(node) + right])
        inside.update(sentence[at] for at in near - taken)
        elsewhere.update(sentence[at] for at in set(places) - taken)
    return inside, elsewhere, hits


def split(text, unit):
    """A text in lines, paragraphs or parts of so many words."""
    if isinstance(unit, str):
        return re.split(r"\n" if unit == "lines" else r"\n\s*\n", text)
    cuts = [word.start() for word in re.finditer(r"\w+", text)][unit::unit]
    return [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
