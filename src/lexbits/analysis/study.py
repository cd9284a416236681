"""What every analysis starts from: a corpus, its words under the options, and a runner."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lexbits._errors import InputError, OptionError, listing
from lexbits._limits import SIZE, WINDOW
from lexbits._notes import counted, note
from lexbits._options import Listing, Source, check_names, pick, whole_number
from lexbits.corpus.contents import Contents
from lexbits.corpus.lexicon import Lexicon
from lexbits.corpus.query import Query, parse_query
from lexbits.corpus.reading import load, running_options
from lexbits.corpus.stopwords import load_stopwords
from lexbits.corpus.type_counts import type_counts
from lexbits.counting.sieve import Funnel, Sieve
from lexbits.counting.slots import Counts, NGrams, Places, Slots
from lexbits.counting.tally import Tally, document_sizes, tally
from lexbits.counting.variants import Fitting
from lexbits.counting.windows import Windows
from lexbits.runtime.runner import Runner, running


@dataclass(frozen=True)
class Study:
    """One call's view of a corpus."""

    contents: Contents
    runner: Runner
    options: Listing

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words."""
        lexicon = Lexicon.of(self.contents.vocabulary, self.options, self.type_counts)
        if lexicon.words.is_empty():
            raise InputError("The corpus is empty: it holds punctuation, but no words.")
        return lexicon

    @cached_property
    def places(self) -> Places:
        """The words at each place of a slot, as workers read them."""
        return Places.of(self.lexicon, self.runner)

    def type_counts(self) -> Counts:
        """How often each type occurs."""
        return type_counts(self.contents, self.runner)

    def ngrams(self, size: int, usual: int, padded: bool = False) -> NGrams:
        """The slots of n-grams. If ``size`` is the usual one, a longer ``pos`` pattern sets it."""
        size = whole_number("size", size, usual, SIZE)
        if size == usual and len(self.lexicon.tags) <= SIZE:
            size = max(size, len(self.lexicon.tags))
        self.lexicon.check_pattern(size, "a term")
        return NGrams(self.places, size, padded and size > 2)

    def windows(self, node: Query, left: int, right: int) -> Windows:
        """The slots around a node."""
        self.lexicon.check_pattern(1, "a collocate")
        left, right = whole_number("left", left, 0, WINDOW), whole_number("right", right, 0, WINDOW)
        return Windows(self.places, node, left, right)

    def query(self, query: str | Sequence[str], literal: bool = False) -> Query:
        """A query, compiled."""
        return parse_query(query, self.lexicon, self.contents.tokenizer, literal)

    def tally(
        self, *slots: Slots, by_document: bool = False, places: tuple[int, ...] | None = None
    ) -> Tally:
        """Count the terms in some slots."""
        return tally(
            self.contents, self.lexicon, self.runner, *slots, by_document=by_document, places=places
        )

    def fitting(self, size: int) -> Slots:
        """The n-grams in which every word has the one tag that ``pos`` gives, if it gives one."""
        self.lexicon.check_pattern(1, "a term")
        slots = NGrams(self.places, size)
        return Fitting(slots, self.lexicon.other) if self.lexicon.tags else slots

    def word(self, text: str) -> int:
        """The number of one word, which the selected documents must hold."""
        if not isinstance(text, str) or not text.strip():
            raise OptionError(f"Give one word, not {text!r}.")
        word, lexicon = self.lexicon.find(text.strip()), self.lexicon
        if word is None or not self.type_counts()[lexicon.codes == word].any():
            tokens = [t for piece in text.split() for t in self.contents.tokenizer.split(piece)]
            hint = f" It is {len(tokens)} tokens: {listing(tokens, 5)}." if tokens[1:] else ""
            raise InputError(
                f"{text!r} is not a word of the selected documents.{hint or self._nearest(text)}"
            )
        return word

    def document_sizes(self, size: int = 1) -> Counts:
        """The n-grams in each document, whatever their tags."""
        untagged = Places(self.places.codes[:1], self.places.other)
        return document_sizes(self.contents, self.runner, NGrams(untagged, size))

    def sieve(self, min_count: int) -> Sieve:
        """The filters that the options ask for."""
        stopwords = cast(list[str] | None, self.options.get("stopwords"))
        stopped = None if stopwords is None else self.runner.share(self.listed(stopwords))
        least = max(whole_number("min_count", min_count, 0), 1)
        return Sieve(least, self.options.get("min_documents", 1), stopped, self.lexicon.other)

    def listed(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """For each word, whether a list has it in any case; then False for what is no word."""
        lexicon = self.lexicon
        words = lexicon.words.str.to_lowercase() if lexicon.keep_case else lexicon.words
        found = words.is_in(lexicon.fold(texts).str.to_lowercase().implode())
        return np.append(found.to_numpy(), [False, False])

    def explain_no_rows(self, funnel: Funnel, sieve: Sieve, noun: str) -> None:
        """If a filter removed every row, say which."""
        if funnel.listed:
            return
        tagged = " with those tags" if self.lexicon.tags else ""
        if not funnel.counted:
            reason = f"there are no {noun}s to count"
        elif not funnel.frequent:
            reason = f"no {noun}{tagged} reaches --min-count {sieve.min_count}"
        elif not funnel.unstopped:
            reason = f"--stopwords removed the {counted(funnel.frequent, noun)} frequent enough"
        else:
            reason = (
                f"--min-documents {sieve.min_documents} removed the last "
                f"{counted(funnel.unstopped, noun)}; the corpus has "
                f"{counted(self.contents.documents, 'document')}"
            )
        note(f"No rows: {reason}.")

    def explain_no_hits(self, query: str | Sequence[str]) -> None:
        """Say that a query does not occur, and suggest a word that is spelt nearly so."""
        note(f"No rows: {self.absent(query)}")

    def absent(self, query: str | Sequence[str]) -> str:
        """The sentence for a query that does not occur."""
        return f"{query!r} does not occur in the selected documents.{self._nearest(query)}"

    def _nearest(self, query: str | Sequence[str]) -> str:
        if not isinstance(query, str) or len(query.split()) != 1:
            return ""
        if self.lexicon.find(query) is not None:
            return ""
        words, word = self.lexicon.words, self.lexicon.fold([query.strip()])[0]
        alike = words.filter(
            words.str.starts_with(word[:1])
            & ((words.str.len_chars().cast(int) - len(word)).abs() < 3)
        )
        nearest = difflib.get_close_matches(word, alike.head(20_000).to_list(), n=1, cutoff=0.8)
        return f" Did you mean {nearest[0]!r}?" if nearest else ""


@contextmanager
def open_study(source: Source, options: Mapping[str, Any], group: Any = Listing) -> Iterator[Study]:
    """Check the shared options against their group, then read the source under them."""
    check_names(options, group)
    given = pick(options, Listing)
    if "top" in given:
        given["top"] = whole_number("top", given["top"], 0)
    if "min_documents" in given:
        given["min_documents"] = whole_number("min_documents", given["min_documents"], 0)
    if "stopwords" in given:
        given["stopwords"] = load_stopwords(cast(Any, given["stopwords"]))
    with running(running_options(source, given)) as runner:
        yield Study(load(source, given, runner), runner, given)
