"""Queries: words, phrases, ``*`` and ``|``, compiled to the types that match them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError
from lexbits.corpus.lexicon import Lexicon
from lexbits.tokenize.kinds import fold
from lexbits.tokenize.rules import INVISIBLE, UNSPACED
from lexbits.tokenize.tokenizer import Tokenizer

Types = NDArray[np.intp]

_MOST_TOKENS = 100
_LONGEST_NAME = 12  # Characters of a query that is looked for however the text was segmented.
_UNSPACED = f"[{UNSPACED}]{{2,{_LONGEST_NAME}}}"  # Slow to compile, and seldom needed.
START, END = 0, 1 << 30


@dataclass(frozen=True)
class Step:
    """One token of a match, leading from a state to a later one."""

    source: int
    target: int
    types: Types
    joined: bool = False
    """Whether no space may stand before the token."""


@dataclass(frozen=True)
class Query:
    """A match is a run of tokens that leads from `START` to `END`."""

    steps: tuple[Step, ...]
    """Sorted by their source, so every way into a state comes before the ways out."""
    inner: str | None = None
    """The text to mark, if a match's first and last token may reach beyond it."""

    @property
    def longest(self) -> int:
        """The most tokens in a match."""
        lengths = {START: 0}
        for step in self.steps:
            lengths[step.target] = max(lengths.get(step.target, 0), lengths.get(step.source, 0) + 1)
        return max(lengths.values())

    def tagged(self, tags: Sequence[NDArray[np.bool_]]) -> "Query":
        """The matches that have one token for each tag, and fit them."""
        places = len(tags)
        steps = [
            Step(
                step.source * places + place,
                END if step.target == END else step.target * places + place + 1,
                step.types[fits[step.types]],
                step.joined,
            )
            for step in self.steps
            for place, fits in enumerate(tags)
            if (step.target == END) == (place == places - 1)
            and (step.source == START) == (place == 0)
        ]
        return replace(self, steps=tuple(steps))


def parse_query(
    query: str | Sequence[str], lexicon: Lexicon, tokenizer: Tokenizer, literal: bool = False
) -> Query:
    """Compile a query. A list is literal tokens.

    A piece of a string that is a word of the corpus means just that word, so every listed term
    finds its own lines. The exception is a lone Chinese, Japanese or Thai word, which is found
    however the text was cut, unless ``literal``.
    """
    pieces = query.split() if isinstance(query, str) else query
    if not (isinstance(pieces, Sequence) and all(isinstance(piece, str) for piece in pieces)):
        raise OptionError(f"A query is a string or a list of tokens, not {query!r}.")
    if not all(map(_is_unicode, pieces)):
        raise OptionError(f"The query {query!r} is not valid text. Check the terminal's encoding.")
    if not any(piece.strip(INVISIBLE) for piece in pieces):
        raise OptionError('The query is empty. Give a word or a phrase, such as "social security".')
    _check_length(len(pieces))
    compiler = _Compiler(lexicon, tokenizer)
    if not isinstance(query, str):
        compiler.chain([compiler.exactly(token) for token in pieces], START, END)
    elif len(pieces) == 1 and not literal:
        compiler.piece(pieces[0], START, END, recut=True)
    else:
        for phrase in compiler.alternatives(pieces):
            states = compiler.states(len(phrase), START, END)
            for piece, source, target in zip(phrase, states[:-1], states[1:], strict=True):
                compiler.piece(piece, source, target, recut=False)
    return compiler.query()


def _is_unicode(text: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in text)


def _check_length(tokens: int) -> None:
    if tokens > _MOST_TOKENS:
        raise OptionError(f"A query may have {_MOST_TOKENS} tokens, and this one has {tokens:,}.")


@dataclass
class _Compiler:
    lexicon: Lexicon
    tokenizer: Tokenizer
    steps: list[Step] = field(default_factory=list)
    inner: str | None = None
    last_state: int = START

    def query(self) -> Query:
        """The steps that some type can take, each state's ways in before its ways out."""
        waiting = [step for step in self.steps if len(step.types)]
        ordered: list[Step] = []
        while waiting:
            unfinished = {step.target for step in waiting}
            ordered += [step for step in waiting if step.source not in unfinished]
            waiting = [step for step in waiting if step.source in unfinished]
        return Query(tuple(ordered), self.inner)

    def states(self, steps: int, source: int, target: int) -> list[int]:
        """The states of a path of so many steps."""
        self.last_state += steps - 1
        return [source, *range(self.last_state - steps + 2, self.last_state + 1), target]

    def chain(self, tokens: Sequence[Types], source: int, target: int) -> None:
        _check_length(len(tokens))
        states = self.states(len(tokens), source, target)
        self.steps += map(Step, states[:-1], states[1:], tokens)

    def alternatives(self, pieces: Sequence[str]) -> list[list[str]]:
        """The phrases that a lone ``|`` parts, unless the corpus counts that as a word."""
        phrases: list[list[str]] = [[]]
        for piece in pieces:
            if piece == "|" and self.lexicon.find(piece) is None:
                phrases.append([])
            else:
                phrases[-1].append(piece)
        if not all(phrases):
            raise OptionError('| needs a word or phrase on each side, as in "tea | black coffee".')
        return phrases

    def piece(self, piece: str, source: int, target: int, recut: bool) -> None:
        known = self.lexicon.find(piece) is not None
        choices = [piece] if known else [choice for choice in piece.split("|") if choice] or [piece]
        _check_length(len(choices))
        for choice in choices:
            unspaced = recut and not choice.isascii() and re.fullmatch(_UNSPACED, choice)
            if unspaced and not self.tokenizer.all_words:
                self.any_segmentation(choice, source, target, alone=len(choices) == 1)
            elif self.lexicon.find(choice) is not None:
                self.chain([self.exactly(choice)], source, target)
            elif "*" in choice:
                pattern = ".*".join(map(pl.escape_regex, self.folded(choice).split("*")))
                self.chain(
                    [self.words(self.lexicon.words.str.contains(f"^{pattern}$"))], source, target
                )
            else:
                tokens = self.tokenizer.split(choice) or [choice]
                self.chain([self.exactly(token) for token in tokens], source, target)

    def any_segmentation(self, text: str, source: int, target: int, alone: bool) -> None:
        """Every way to cut a text into tokens.

        If the tokenizer does not know the text as one word, it may also have glued an end of it
        to a neighbour, as in 宋|江道 for 宋江 and 道.
        """
        whole = self.lexicon.find(text) is not None and len(self.tokenizer.split(text)) == 1
        text = self.folded(text)
        states, words = self.states(len(text), source, target), self.lexicon.words
        for start, stop in combinations(range(len(text) + 1), 2):
            part, first, last = text[start:stop], start == 0, stop == len(text)
            if whole or not (first or last):
                types = self.exactly(part)
            elif first and last:
                types = self.words(words.str.contains(part, literal=True))
            else:
                types = self.words(
                    words.str.ends_with(part) if first else words.str.starts_with(part)
                )
            self.steps.append(Step(states[start], states[stop], types, joined=not first))
        self.inner = text if alone and not whole else None

    def folded(self, text: str) -> str:
        return str(self.lexicon.fold([text])[0])

    def words(self, chosen: pl.Series) -> Types:
        """The types of some words."""
        return np.flatnonzero(np.append(chosen.to_numpy(), [False, False])[self.lexicon.forms])

    def exactly(self, token: str) -> Types:
        """The types of one word, or of one mark of punctuation."""
        word = self.lexicon.find(token)
        if word is not None:
            return np.flatnonzero(self.lexicon.codes == word)
        if any(map(str.isalnum, token)):
            return np.empty(0, np.intp)
        marks = np.flatnonzero(self.lexicon.forms < 0)
        forms = fold(self.lexicon.vocabulary.table["form"].gather(marks), self.lexicon.keep_case)
        return marks.compress(forms == self.folded(token))
