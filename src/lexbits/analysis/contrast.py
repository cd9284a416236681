"""How does the company of two words differ?"""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._errors import OptionError
from lexbits._options import Listing, Source
from lexbits.analysis.keyword_table import Keying, judge_all, prepare, table
from lexbits.analysis.keywords import windows_around
from lexbits.analysis.study import open_study
from lexbits.corpus.groups import Groups
from lexbits.measures.discrimination import Priors


def contrast(
    source: Source,
    node1: str | Sequence[str],
    node2: str | Sequence[str],
    *,
    left: int = 5,
    right: int = 5,
    divergence: str = "radius",
    priors: Priors = "size",
    smoothing: float = 0,
    measure: str | Sequence[str] = "residual",
    min_count: int = 5,
    max_q: float | None = None,
    **options: Unpack[Listing],
) -> pl.DataFrame:
    """The collocates that tell two nodes apart, such as *strong* and *powerful*.

    The two nodes' windows are the groups, and the counts are those of `collocates`. The test's
    units are each node's windows in each document. The other arguments are those of `keywords`.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        node1: A query, which may use ``*`` and ``|``, or a list of literal tokens.
        node2: The query to set against it.
        left: The words before a node that a window takes in.
        right: The words after it.

    Returns:
        The columns of `keywords`.
    """
    keying = Keying(divergence, priors, smoothing, measure, min_count, max_q)
    with open_study(source, options) as study:
        slots = [windows_around(study, node, left, right) for node in (node1, node2)]
        labels = [node if isinstance(node, str) else " ".join(node) for node in (node1, node2)]
        if study.lexicon.fold(labels).n_unique() == 1:
            raise OptionError(f"Both nodes are {labels[0]!r}. Give two that differ.")
        sides = np.repeat(np.arange(2, dtype=np.int32), study.contents.documents)
        groups = Groups(pl.Series("group", labels), sides)
        return table(
            study, judge_all(study, *prepare(study, groups, slots, keying, "collocate")), keying
        )
