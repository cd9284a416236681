"""The results that a report holds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexbits._errors import OptionError
from lexbits._notes import silence
from lexbits._ranges import float_sums
from lexbits.analysis.association.collocations import ranked_phrases
from lexbits.analysis.keywords.compare import compared
from lexbits.analysis.keywords.groups import split_into_groups
from lexbits.analysis.keywords.table import Keyness, prepare, score_all, table
from lexbits.analysis.result import Result
from lexbits.analysis.scoring import Scorer
from lexbits.analysis.view import View
from lexbits.corpus.documents.groups import Groups
from lexbits.inference.permutation import DEALS
from lexbits.measures.association import ASSOCIATION

ASSOCIATION_MEASURES = ("salience", "pmi", "log_dice", "llr")
KEYNESS_MEASURES = ("residual", "log_ratio", "llr")
PAIRS_A_MEASURE = 150
GROUPS_LISTED = 40
GROUPS_COMPARED = 16

_KEYWORDS_A_MEASURE = 1000  # Shared out among the groups.
_MOST_KEYWORDS = 100
_MOST_PERMUTATIONS = 999
_WORDS_DEALT = 10**10  # About twenty seconds' work.


@dataclass(frozen=True)
class Collocations:
    """The strongest pairs by each measure."""

    view: View
    rows: pl.DataFrame
    total: int


@dataclass(frozen=True)
class Contrasts:
    """What sets the groups apart."""

    view: View
    groups: Groups
    sizes: pl.DataFrame
    """``group``, ``documents`` and ``words`` of the largest groups."""

    keywords: pl.DataFrame
    each: int
    """How many keywords a group has by each measure, at most."""

    tested: int
    distances: pl.DataFrame
    permutations: int


def find_pairs(view: View, min_count: int) -> Collocations:
    """The collocations."""
    view = _tagged(view, 2)
    result = ranked_phrases(view, Scorer(ASSOCIATION.select(ASSOCIATION_MEASURES)), min_count)
    whole = pl.col("total")  # It has one value.
    rows = _best(result, ASSOCIATION_MEASURES, PAIRS_A_MEASURE, whole)
    return Collocations(view, rows, result.total)


def find_contrasts(
    view: View, by: str | None, target: object, min_count: int, seed: int
) -> Contrasts:
    """The keywords and the distances."""
    contents, groups = split_into_groups(view.contents, by, target)
    view, keyness = replace(_tagged(view, 1), contents=contents), Keyness(min_count=min_count)
    tally, groups, scorer = prepare(view, groups, [view.ngrams(1, 1)], keyness, "word")
    sizes = pl.DataFrame(
        {
            "group": groups.labels,
            "documents": scorer.documents.astype(np.int64),
            "words": float_sums(groups.of_document, tally.sizes, len(groups)).astype(np.int64),
        }
    )
    rank = pl.col("words").rank("ordinal", descending=True)
    listed = sizes.filter(rank <= GROUPS_LISTED)
    each = min(_KEYWORDS_A_MEASURE // listed.height, _MOST_KEYWORDS)
    scored = score_all(view, tally, groups, scorer)
    with silence():
        result = table(view, scored, keyness)
    best = _best(result, KEYNESS_MEASURES, each, pl.col("group"), listed["group"])
    chosen = sizes.select(rank <= GROUPS_COMPARED).to_series().to_numpy()
    work = int(sizes["words"].filter(chosen).sum()) * (int(chosen.sum()) - 1)
    permutations = min(max(_WORDS_DEALT // work, DEALS - 1), _MOST_PERMUTATIONS)
    distances = compared(
        *_among(view, groups, chosen), "radius", "equal", 0, permutations, seed, False
    )
    return Contrasts(view, groups, listed, best, each, scored.tests, distances, permutations)


def _tagged(view: View, size: int) -> View:
    """Of a pair's two tags, a single word takes the last; a single tag serves for both."""
    tags = (view.matching.pos or "").split()
    if len(tags) > 2:
        raise OptionError('A report has pairs and words, so --pos takes two tags, as "ADJ NOUN".')
    pattern = " ".join((tags[:1] + tags[-1:])[-size:])
    return replace(view, matching=replace(view.matching, pos=pattern)) if tags else view


def _among(view: View, groups: Groups, chosen: Any) -> tuple[View, Groups]:
    kept = chosen[groups.of_document]
    numbers = (chosen.cumsum() - 1).astype(np.int32)[groups.of_document[kept]]
    contents = view.contents.select_documents(kept)
    return replace(view, contents=contents), Groups(groups.labels.filter(chosen), numbers)


def _best(
    result: Result,
    measures: tuple[str, ...],
    most: int,
    part: pl.Expr,
    parts: pl.Series | None = None,
) -> pl.DataFrame:
    """In each part, the rows that are among the best by any measure."""
    ranks = (pl.col(name).rank("ordinal", descending=True).over(part) <= most for name in measures)
    among_the_best, kept = pl.any_horizontal(ranks), list[pl.DataFrame]()
    wanted = pl.lit(True) if parts is None else part.is_in(parts.implode())
    for batch in result.batches:
        kept = [pl.concat([*kept, batch.filter(wanted)]).filter(among_the_best)]
    return kept[0]
