"""The lines behind a number."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._errors import OptionError, unknown
from lexbits._limits import WINDOW
from lexbits._notes import note
from lexbits._options import Source, Writing, as_list, whole_number
from lexbits._ranges import offsets_of
from lexbits.analysis.page import SORT_KEYS, Page
from lexbits.analysis.ranking import deliver, hand_over
from lexbits.analysis.scoring import PUBLIC
from lexbits.analysis.study import Study, open_study
from lexbits.corpus.conditions import find_column
from lexbits.corpus.query import Query
from lexbits.corpus.shard import spans_of
from lexbits.counting.lines import InWindows, Lines, Occurrences, PairsInWindow, find_lines
from lexbits.readers import match_column
from lexbits.runtime.store import Held

_SHARE_OF_MEMORY = 0.1
_USUAL_SIDE = 5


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
    lengths: bool = False,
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
        lengths: Add ``document_length``, the tokens in each line's document.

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
        page = Page(
            study,
            context,
            node.inner,
            list(dict.fromkeys(shown)),
            _sort_key(sort, columns),
            lengths,
        )

        search = _search(study, node, near, left, right, window)
        spans = spans_of(
            study.contents.shards, max(study.runner.budget.rows(80) // (window or 1), 1)
        )
        work = partial(find_lines, search, study.runner.store(_SHARE_OF_MEMORY))
        # An index's forms take as long to read as its tokens to search, so do both at once.
        forms = study.runner.here.executor.submit(attrgetter("table"), study.contents.vocabulary)
        found = list(study.runner.map(work, spans, "Searching"))
        forms.result()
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
        keys = [f"_key{place}" for place in range(SORT_KEYS)]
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
