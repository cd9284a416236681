"""The forms that are counted together as one term."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits.corpus.contents import Contents
from lexbits.corpus.lexicon import Lexicon
from lexbits.counting.ngrams import NGrams
from lexbits.counting.slots import Places
from lexbits.counting.tally import Tally, tally
from lexbits.counting.terms import Terms
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored


@dataclass(frozen=True)
class _Grouping:
    heads: NDArray[np.uint32]


def tally_of_types(contents: Contents, lexicon: Lexicon, runner: Runner, size: int) -> Tally:
    """A count of n-grams by document, in which types are the forms of words as words are of stems.

    A type's form has the type's number, counted from the one after `Lexicon.other`.
    """
    first = lexicon.other + 1
    numbers = np.arange(first, first + len(lexicon.forms), dtype=np.int32)
    heads = np.concatenate([lexicon.heads, lexicon.codes], dtype=np.uint32, casting="unsafe")
    forms = np.where(lexicon.forms < 0, lexicon.forms, numbers)
    typed = replace(lexicon, forms=forms, stems=cast(Any, _Grouping(heads)))
    return tally(contents, typed, runner, NGrams(Places.of(typed, runner), size), by_document=True)


def form_counts(terms: Terms, chosen: NDArray[np.intp], groups: Stored) -> pl.DataFrame:
    """``_term`` (a place among the chosen), ``_group``, a ``form`` as a list and its ``count``."""
    places = np.full(len(terms.counts), -1)
    places[chosen] = np.arange(len(chosen))
    term, size = places[terms._terms], terms._layout.size
    rows = terms._rows.compress(term >= 0, axis=0)
    words = {f"word{place}": rows[:, size + place] for place in range(size)}
    keys = {"_term": term[term >= 0], "_group": groups.load()[rows[:, -2]].astype(np.int64)}
    frame = pl.DataFrame(keys | words | {"count": rows[:, -1].astype(np.int64)})
    frame = frame.group_by(*keys, *words).sum()
    return frame.select(*keys, "count", form=pl.concat_list(*words))
