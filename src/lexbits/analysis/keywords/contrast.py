"""How does the company of two words differ?"""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
import polars as pl

from lexbits._errors import OptionError
from lexbits._options import ListingOptions, Source
from lexbits.analysis.keywords.keywords import windows_around
from lexbits.analysis.keywords.table import Keyness, prepare, score_all, table
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.view import open_view
from lexbits.corpus.documents.groups import Groups
from lexbits.measures.discrimination import Priors


@analysis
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
    **options: Unpack[ListingOptions],
) -> Result:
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
    keyness = Keyness(divergence, priors, smoothing, measure, min_count, max_q)
    view = open_view(source, options)
    slots = [windows_around(view, node, left, right) for node in (node1, node2)]
    labels = [node if isinstance(node, str) else " ".join(node) for node in (node1, node2)]
    if view.lexicon.fold(labels).n_unique() == 1:
        raise OptionError(f"Both nodes are {labels[0]!r}. Give two that differ.")
    sides = np.repeat(np.arange(2, dtype=np.int32), view.contents.documents)
    groups = Groups(pl.Series("group", labels), sides)
    return table(
        view, score_all(view, *prepare(view, groups, slots, keyness, "collocate")), keyness
    )
