"""The lines behind a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError, unknown
from lexbits._gaps import GAP_BITS
from lexbits._limits import WINDOW
from lexbits._notes import note
from lexbits._options import Source, Writing, as_list, whole_number
from lexbits._ranges import offsets_of
from lexbits.analysis.ranking import deliver, hand_over
from lexbits.analysis.scoring import PUBLIC
from lexbits.analysis.study import Study, open_study
from lexbits.corpus.conditions import as_number, find_column
from lexbits.corpus.query import Query
from lexbits.corpus.shard import Block, Span, spans_of
from lexbits.corpus.text import space_before, stretches
from lexbits.counting.lines import InWindows, Lines, Occurrences, PairsInWindow, find_lines
from lexbits.readers import match_column
from lexbits.runtime.store import Held

_SHARE_OF_MEMORY = 0.1
_USUAL_SIDE = 5
_SORTED_TOKENS = 4
_OWN_COLUMNS = ("doc", "position", "left", "match", "right")


def concordance(
    source: Source,
    query: str | Sequence[str],
    *,
    near: str | Sequence[str] | None = None,
    left: int | None = None,
    right: int | None = None,
    window: int | None = None,
    sort: str | None = None,
    context: int = 10,
    sample: int | None = None,
    seed: int = 0,
    show: str | Sequence[str] | None = None,
    **options: Unpack[Writing],
) -> pl.DataFrame:
    """Each occurrence of a word or phrase in its context, as written.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        query: Words, which may use ``*`` and ``|``, or a list of literal tokens.
        near: Only lines with this word nearby: one for each that `collocates` counts or, with
            ``window``, one for each pair that `collocations` counts.
        left: How many words before the query ``near`` may stand; 5 if not given.
        right: How many words after it; 5 if not given.
        window: How many words after the query ``near`` may stand, counting every pair.
        sort: ``left``, ``match``, ``right`` or a metadata column; else the order of the corpus.
        context: The tokens shown on each side.
        sample: Show only this many lines, drawn at random.
        seed: The seed of that draw.
        show: Metadata columns to add.

    Returns:
        ``doc``, ``position`` (tokens before the match in its document), ``left``, ``match``,
        ``right`` and the columns shown. The three texts together are the line.
    """
    context = whole_number("context", context, 0, WINDOW)
    sample = None if sample is None else whole_number("sample", sample, 0)
    seed = whole_number("seed", seed, 0)
    if near is None and (left, right, window) != (None, None, None):
        raise OptionError("--left, --right and --window say where --near WORD may stand. Add it.")
    if window is not None and (left, right) != (None, None):
        raise OptionError(
            "Give --window for the lines of `collocations`, or --left and --right for those of "
            "`collocates`, but not both."
        )
    with open_study(source, options, Writing) as study:
        node = study.query(query, literal=window is not None)
        columns = study.contents.columns
        names = [
            name
            for names in as_list(show)
            for name in ([names] if names in columns else names.split(","))
        ]
        shown = [find_column(name, columns) for name in names]
        page = _Page(
            study, context, node.inner, list(dict.fromkeys(shown)), _sort_key(sort, columns)
        )

        search = _search(study, node, near, left, right, window)
        spans = spans_of(
            study.contents.shards, max(study.runner.budget.rows(80) // (window or 1), 1)
        )
        work = partial(find_lines, search, study.runner.store(_SHARE_OF_MEMORY))
        found = list(study.runner.map(work, spans, "Searching"))
        total = sum(lines.count for lines in found)
        if not total and near is None:
            study.explain_no_hits(query)
        elif not total:
            note(f"No rows: {near!r} does not occur that near to {query!r}.")
        if sample is not None and sample < total:
            note(f"A random sample of {sample:,} of the {total:,} lines.")
            found, total = _sampled(found, sample, seed), sample

        if sort is None:
            return hand_over(page.frames(found, study.options.get("top")), total, study.options)
        frames = page.frames(found, None)
        keys = [f"_key{place}" for place in range(_SORTED_TOKENS)]
        order = dict.fromkeys([*keys, "_line"], False)
        return deliver(frames, order, lambda f: f.select(PUBLIC), study.runner, study.options)


def _sort_key(sort: str | None, columns: Sequence[str]) -> str | None:
    if sort is None or sort in ("left", "match", "right"):
        return sort
    column = match_column(sort, columns)
    if column is None:
        raise unknown("sort order", sort, ["left", "match", "right", *columns])
    return column


def _search(
    study: Study,
    node: Query,
    near: str | Sequence[str] | None,
    left: int | None,
    right: int | None,
    window: int | None,
) -> Occurrences | PairsInWindow | InWindows:
    lexicon, tags = study.lexicon, study.lexicon.tags
    if near is None:
        if tags and len(tags) > node.longest > 0:
            lexicon.check_pattern(node.longest, "the query")
        return Occurrences(node.tagged(tags) if tags else node)
    neighbour = study.query(near, literal=True)
    if window is None:
        sides = (_USUAL_SIDE if side is None else side for side in (left, right))
        return InWindows(study.windows(node, *sides), neighbour)
    if tags:
        lexicon.check_pattern(2, "a pair")
        node, neighbour = node.tagged(tags[:1]), neighbour.tagged(tags[1:])
    window = whole_number("window", window, 1, WINDOW)
    return PairsInWindow(node, neighbour, window, study.places.codes[0])


def _sampled(found: list[Lines], size: int, seed: int) -> list[Lines]:
    offsets = offsets_of(np.array([lines.count for lines in found]))
    drawn = np.sort(np.random.default_rng(seed).choice(offsets[-1], size, replace=False))
    parts = np.split(drawn, np.searchsorted(drawn, offsets[1:-1]))
    return [
        replace(lines, rows=Held(lines.rows.load()[part - offset]), count=len(part))
        for lines, part, offset in zip(found, parts, offsets[:-1], strict=True)
    ]


@dataclass(frozen=True)
class _Page:
    """Turns positions into text."""

    study: Study
    context: int
    inner: str | None
    shown: list[str]
    sort: str | None

    def frames(self, found: list[Lines], most: int | None) -> Iterator[pl.DataFrame]:
        """The first lines, in the order of the corpus; at least one frame."""
        step = self.study.runner.budget.rows(200 * (self.context + 1))
        parts, done = [], 0
        for lines in found:
            count = lines.count if most is None else min(lines.count, most - done)
            parts += [(lines, at, min(at + step, count), done + at) for at in range(0, count, step)]
            done += count
        return self.study.runner.here.map(self._frame, parts or [(found[0], 0, 0, 0)], "Writing")

    def _frame(self, part: tuple[Lines, int, int, int]) -> pl.DataFrame:
        lines, first_row, last_row, lines_before = part
        block = lines.span.shard.load()
        starts, stops, neighbours = lines.rows.load()[first_row:last_row].T
        documents = block.document_at(starts)
        opening, closing = block.starts[documents], block.starts[documents + 1]
        lows = np.maximum(np.minimum(starts - self.context, neighbours), opening)
        highs = np.minimum(np.maximum(stops + self.context, neighbours + 1), closing)

        texts = stretches(
            block,
            self.study.contents.vocabulary.table["form"],
            np.concatenate([lows, starts, stops]),
            np.concatenate([starts, stops, highs]),
        )
        before, match, after = (texts.slice(i * len(starts), len(starts)) for i in range(3))
        before += space_before(block, starts, lows < starts)
        after = space_before(block, stops, stops < highs) + after
        if self.inner is not None:
            head, tail = match.str.splitn(self.inner, 2).struct.unnest()
            cut = tail.is_not_null()
            before, after = (
                (before + head).zip_with(cut, before),
                (tail + after).zip_with(cut, after),
            )
            match = match.set(cut, self.inner)

        table = lines.span.shard.table(["doc", *self.shown], documents)
        values = (table["doc"], starts - opening, before, match, after)
        frame = pl.DataFrame(dict(zip(_OWN_COLUMNS, values, strict=True))).with_columns(
            table[name].alias(f"{name}_metadata" if name in _OWN_COLUMNS else name)
            for name in self.shown
            if name != "doc"
        )
        if self.sort is None:
            return frame
        keys = self._keys(lines.span, block, documents, starts, stops)
        return frame.with_columns(
            *(key.alias(f"_key{place}") for place, key in enumerate(keys)),
            _line=np.arange(len(starts)) + lines_before,
        )

    def _keys(
        self,
        span: Span,
        block: Block,
        documents: NDArray[np.intp],
        starts: NDArray[np.int64],
        stops: NDArray[np.int64],
    ) -> list[pl.Series]:
        """The words outward from the match, punctuation first; or a label, numbers as numbers."""
        if self.sort not in ("left", "match", "right"):
            labels = span.shard.table([str(self.sort)], documents).to_series()
            number = pl.select(as_number(pl.lit(labels))).to_series()
            return [number, *[labels] * (_SORTED_TOKENS - 1)]
        origin, step = {"left": (starts - 1, -1), "match": (starts, 1), "right": (stops, 1)}[
            self.sort
        ]
        keys = []
        for place in range(_SORTED_TOKENS):
            at = origin + step * place
            inside = (block.starts[documents] <= at) & (at < block.starts[documents + 1])
            types = block.types[block.tokens.take(at, mode="clip") >> GAP_BITS]
            keys.append(pl.Series(np.where(inside, self.study.lexicon.forms[types], -3)))
        return keys
