"""Which words are like this one?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._notes import note
from lexbits._options import Listing, Source
from lexbits._ranges import float_sums
from lexbits.analysis.judging import relatedness
from lexbits.analysis.keyword_table import Keying, judge_all, prepare
from lexbits.analysis.ppmi import kept_words, ppmi_cells
from lexbits.analysis.ranking import deliver
from lexbits.analysis.sides import open_groups
from lexbits.analysis.study import Study, open_study
from lexbits.corpus.groups import Groups
from lexbits.counting.cells import cells_of
from lexbits.counting.chosen import hits_by_document
from lexbits.counting.grouping import add_at

_SHOWN = 5
_UNIT = 2.0**-30  # As whole multiples of this, sums do not depend on the order of their parts.
_DIGITS = 12  # Profiles that point the same way tie, and their strength decides.


def related(
    source: Source,
    word: str,
    *,
    by: str | None = None,
    window: int = 2,
    min_count: int = 5,
    max_q: float = 0.05,
    **options: Unpack[Listing],
) -> pl.DataFrame:
    """The words that are most like one word, by their contexts or by the groups that they mark.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        word: One word.
        by: Compare how words relate to this column's groups, among those that support the same
            group most. Without it, compare rows of `ppmi_matrix`.
        window: Without ``by``, the words on each side that are a word's contexts. A narrow window
            finds words that can stand in for each other, a wide one words of the same topic.
        min_count: Use only words that occur at least this often.
        max_q: With ``by``, list only words whose ``q`` in `keywords` is no more than this.

    Returns:
        ``term``, ``score`` (a cosine) and ``shared``: the groups, or the contexts that add most.
    """
    if by is None:
        with open_study(source, options) as study:
            return _ranked(study, _by_contexts(study, word, window, min_count))
    keying = Keying(min_count=min_count, max_q=max_q)
    with open_groups(source, None, by, None, options) as (study, groups):
        return _ranked(study, _by_groups(study, groups, word, keying))


def _ranked(study: Study, blocks: Iterator[pl.DataFrame]) -> pl.DataFrame:
    def render(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.select(study.lexicon.text([frame["word"]]).alias("term"), "score", "shared")

    order = {"score": True, "strength": True, "word": False}
    return deliver(blocks, order, render, study.runner, study.options)


def _by_contexts(study: Study, text: str, window: int, min_count: int) -> Iterator[pl.DataFrame]:
    word, kept = study.word(text), kept_words(study, min_count)
    wanted, kept[word] = kept[word], True
    blocks = ppmi_cells(study, kept, window, 0.75, 1)
    own = np.zeros(len(kept))
    for block in blocks:
        row = block.load().filter(word=word)
        own[row["context"].to_numpy()] = row["value"].to_numpy()
    squares, products = np.zeros((2, len(kept)), np.int64)
    best: list[pl.DataFrame] = []
    for block in blocks:
        words, contexts, values = (column.to_numpy() for column in block.load())
        parts = values * own[contexts]
        add_at(squares, words, np.rint(values * values / _UNIT))
        add_at(products, words, np.rint(parts / _UNIT))
        shared = pl.DataFrame({"word": words, "context": contexts, "part": parts})
        best.append(shared.filter((parts > 0) & (words != word)))
        if (
            sum(frame.height for frame in best)
            > study.runner.budget.rows(100) + _SHOWN * kept.sum()
        ):
            best = [_strongest(best)]
    rows = _strongest(best)
    rows = rows.with_columns(shared=study.lexicon.text([rows["context"]]))
    rows = rows.group_by("word").agg(pl.col("shared").str.join(", "))
    if rows.is_empty() or not wanted:
        cause = (
            "shares no context with another word" if rows.is_empty() else "is itself filtered out"
        )
        note(f"{text!r} {cause}. It may be too rare to compare; try a lower --min-count.")
    others = rows["word"].to_numpy()
    cosine = products[others] / np.sqrt(squares[others] * float(squares[word]))
    counts = study.lexicon.per_word(study.type_counts())
    yield rows.with_columns(score=np.minimum(cosine, 1), strength=counts[others])


def _strongest(parts: list[pl.DataFrame]) -> pl.DataFrame:
    ordered = pl.concat(parts).sort("word", -pl.col("part"), "context")
    return ordered.filter(pl.col("word").ne_missing(pl.col("word").shift(_SHOWN)))


def _by_groups(study: Study, groups: Groups, text: str, keying: Keying) -> Iterator[pl.DataFrame]:
    word, query = study.word(text), study.query([text.strip()])
    study.lexicon.check_pattern(1, "a term")
    tally, groups, judge = prepare(study, groups, [study.ngrams(1, 1)], keying, "word")
    query = query.tagged(study.lexicon.tags) if study.lexicon.tags else query
    (postings,) = hits_by_document(study.contents, study.runner, [query])
    cells = cells_of(postings, judge.groups.load(), len(groups))
    cells, scores, weights = relatedness(judge.scheme, cells, judge.documents)
    profile = float_sums(cells.group, weights, len(groups))
    homes = cells.group[scores.strongest]
    judged = judge_all(study, tally, groups, replace(judge, profile=profile))
    heads, listed = study.lexicon.heads, 0
    for frame in judged.frames():
        believed = pl.lit(True) if judged.adjust is None else pl.col("q") <= keying.max_q
        itself = pl.Series(heads[frame["_word0"].to_numpy()] == word)
        if frame.filter(itself & ~believed).height:
            note(
                f"That {text!r} leans to any group could be chance: its own q is above "
                f"{keying.max_q}."
            )
        frame = frame.filter(believed, ~itself, "_supports", pl.col("_group").is_in(homes.tolist()))
        listed += frame.height
        yield (
            frame.with_columns(shared=groups.labels.gather(frame["_group"]))
            .group_by(word="_word0")
            .agg(
                pl.col("shared").str.join(", "),
                score=pl.col("_likeness").first().round(_DIGITS),
                strength=pl.col("_relatedness").max(),
            )
        )
    if not listed:
        note(
            f"No rows: no other word with q up to {keying.max_q} supports a group that "
            f"{text!r} does."
        )
