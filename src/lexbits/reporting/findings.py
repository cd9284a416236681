"""The results that a report holds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexbits._errors import OptionError
from lexbits._notes import silence
from lexbits._ranges import float_sums
from lexbits.analysis.collocations import collocations
from lexbits.analysis.compare import compared
from lexbits.analysis.keyword_table import Keying, judge_all, prepare, table
from lexbits.analysis.sides import split_into_groups
from lexbits.analysis.study import Study
from lexbits.corpus.corpus import Corpus
from lexbits.corpus.groups import Groups
from lexbits.measures.permutation import DEALS

ASSOCIATION_MEASURES = ("salience", "pmi", "log_dice", "llr")
KEYNESS_MEASURES = ("residual", "log_ratio", "llr")
PAIRS_A_MEASURE = 150
GROUPS_LISTED = 40
GROUPS_COMPARED = 16

_KEYWORDS_A_MEASURE = 1000  # Shared out among the groups.
_MOST_KEYWORDS = 100
_MOST_PERMUTATIONS = 999
_WORDS_DEALT = 10**10  # About twenty seconds' work.
_LISTING = ("keep_case", "stem", "layer", "pos", "stopwords", "min_documents")


@dataclass(frozen=True)
class Collocations:
    """The strongest pairs by each measure."""

    study: Study
    rows: pl.DataFrame
    total: int


@dataclass(frozen=True)
class Contrasts:
    """What sets the groups apart."""

    study: Study
    groups: Groups
    sizes: pl.DataFrame
    """``group``, ``documents`` and ``words`` of the largest groups."""

    keywords: pl.DataFrame
    each: int
    """How many keywords a group has by each measure, at most."""

    tested: int
    distances: pl.DataFrame
    permutations: int


def find_pairs(study: Study, running: dict[str, Any], min_count: int) -> Collocations:
    """The collocations."""
    study = _tagged(study, 2)
    listing = {name: value for name, value in study.options.items() if name in _LISTING}
    best = _Best(ASSOCIATION_MEASURES, PAIRS_A_MEASURE, pl.col("total"))  # It has one value.
    options: Any = running | listing | {"sink": best}
    collocations(Corpus(study.contents), measure=best.measures, min_count=min_count, **options)
    return Collocations(study, best.rows, best.total)


def find_contrasts(
    study: Study, by: str | None, target: object, min_count: int, seed: int
) -> Contrasts:
    """The keywords and the distances."""
    contents, groups = split_into_groups(study.contents, by, target)
    study, keying = replace(_tagged(study, 1), contents=contents), Keying(min_count=min_count)
    tally, groups, judge = prepare(study, groups, [study.ngrams(1, 1)], keying, "word")
    sizes = pl.DataFrame(
        {
            "group": groups.labels,
            "documents": judge.documents.astype(np.int64),
            "words": float_sums(groups.of_document, tally.sizes, len(groups)).astype(np.int64),
        }
    )
    rank = pl.col("words").rank("ordinal", descending=True)
    listed = sizes.filter(rank <= GROUPS_LISTED)
    each = min(_KEYWORDS_A_MEASURE // listed.height, _MOST_KEYWORDS)
    best = _Best(KEYNESS_MEASURES, each, pl.col("group"), listed["group"])
    judged = judge_all(study, tally, groups, judge)
    with silence():
        table(replace(study, options=study.options | {"sink": best}), judged, keying)
    chosen = sizes.select(rank <= GROUPS_COMPARED).to_series().to_numpy()
    work = int(sizes["words"].filter(chosen).sum()) * (int(chosen.sum()) - 1)
    permutations = min(max(_WORDS_DEALT // work, DEALS - 1), _MOST_PERMUTATIONS)
    distances = compared(
        *_among(study, groups, chosen), "radius", "equal", 0, permutations, seed, False
    )
    return Contrasts(study, groups, listed, best.rows, each, judged.tests, distances, permutations)


def _tagged(study: Study, size: int) -> Study:
    """Of a pair's two tags, a single word takes the last; a single tag serves for both."""
    tags = (study.options.get("pos") or "").split()
    if len(tags) > 2:
        raise OptionError('A report has pairs and words, so --pos takes two tags, as "ADJ NOUN".')
    pattern = " ".join((tags[:1] + tags[-1:])[-size:])
    return replace(study, options=study.options | {"pos": pattern}) if tags else study


def _among(study: Study, groups: Groups, chosen: Any) -> tuple[Study, Groups]:
    kept = chosen[groups.of_document]
    edges = np.cumsum([shard.documents for shard in study.contents.shards])[:-1]
    numbers = (chosen.cumsum() - 1).astype(np.int32)[groups.of_document[kept]]
    contents = study.contents.select(np.split(kept, edges))
    return replace(study, contents=contents), Groups(groups.labels.filter(chosen), numbers)


@dataclass
class _Best:
    """A sink that keeps, in each part, the rows that are among the best by any measure."""

    measures: tuple[str, ...]
    most: int
    part: pl.Expr
    parts: pl.Series | None = None

    def __call__(self, batches: Any, total: int) -> None:
        ranks = (
            pl.col(name).rank("ordinal", descending=True).over(self.part) <= self.most
            for name in self.measures
        )
        among_the_best, kept = pl.any_horizontal(ranks), list[pl.DataFrame]()
        for batch in batches:
            wanted = pl.lit(True) if self.parts is None else self.part.is_in(self.parts.implode())
            kept = [pl.concat([*kept, batch.filter(wanted)]).filter(among_the_best)]
        self.rows, self.total = kept[0], total
