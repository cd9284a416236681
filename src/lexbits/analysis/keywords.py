"""Which terms tell groups of documents apart, and is that more than chance?"""

from collections.abc import Iterable, Sequence
from typing import Unpack

import polars as pl

from lexbits._errors import InputError, OptionError
from lexbits._limits import SIZE
from lexbits._notes import silence
from lexbits._options import Listing, Source, check_names, whole_number
from lexbits.analysis.against_list import judge_against
from lexbits.analysis.keyword_table import Keying, judge_all, prepare, table
from lexbits.analysis.sides import names_of, open_groups
from lexbits.analysis.study import Study, open_study
from lexbits.counting.chosen import hits_by_document
from lexbits.counting.slots import Slots
from lexbits.counting.windows import Windows
from lexbits.measures.discrimination import Priors
from lexbits.readers import Reading
from lexbits.readers.frequency_list import frequency_list


def keywords(
    source: Source,
    reference: Source = None,
    *,
    by: str | None = None,
    target: str | float | Iterable[str | float] | None = None,
    near: str | Sequence[str] | None = None,
    left: int = 5,
    right: int = 5,
    divergence: str = "radius",
    priors: Priors = "size",
    smoothing: float = 0,
    measure: str | Sequence[str] = "residual",
    size: int = 1,
    min_count: int = 5,
    max_q: float | None = None,
    **options: Unpack[Listing],
) -> pl.DataFrame:
    """The terms that tell groups apart, each with the group that it supports, strongest first.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        reference: A second source to set against the first; or a frequency list, as a table of
            terms and counts, AntConc's export, or a mapping.
        by: The column that groups the documents, or its bins, as in ``year:10``.
        target: A value of ``by``, several, or a condition such as ``year>=1977``, which is set
            against the rest.
        near: Count only the words in the windows around this query.
        left: With ``near``, the words before it that a window takes in.
        right: The words after it.
        divergence: ``radius``, for any number of groups; ``kl`` or ``jeffreys``, for two.
        priors: The groups' weights in the radius: ``size``, ``equal``, or numbers that make 1.
        smoothing: What to add to every count, over the joint vocabulary, for the divergence.
        measure: Further measures, a column each; the first sorts the rows.
        size: The words in a term, 1 to 5.
        min_count: Test and list only terms that occur this often in all groups together.
        max_q: List only terms with this false discovery rate or less.

    Returns:
        ``term``, ``group`` (a row for each if they tie, null if the term supports none), ``count``,
        ``count_rest``, ``documents``, ``support`` (bits for that group), ``residual`` (the term's
        part of the divergence), ``log_ratio``, ``llr``, ``p`` and ``q`` (with documents as the
        units), and the further measures.
    """
    keying = Keying(divergence, priors, smoothing, measure, min_count, max_q)
    if whole_number("size", size, 1, SIZE) > 1 and near is not None:
        raise OptionError(f"--near counts single words, and --size is {size}. Drop one.")
    if near is None and (left, right) != (5, 5):
        raise OptionError("--left and --right size the windows of --near NODE. Add it.")

    def slots(study: Study) -> Slots:
        return study.ngrams(size, 1) if near is None else windows_around(study, near, left, right)

    check_names(options, Listing)
    with silence(bool(options.get("quiet"))):
        listed = frequency_list(reference, Reading.of(options))
    if listed is not None and by is None and target is None:
        with open_study(source, options) as study:
            judged = judge_against(study, slots(study), listed, names_of(source, reference), keying)
            return table(study, judged, keying)
    with open_groups(source, reference, by, target, options) as (study, groups):
        noun = "term" if near is None else f"word near {near!r}"
        return table(
            study, judge_all(study, *prepare(study, groups, [slots(study)], keying, noun)), keying
        )


def windows_around(study: Study, node: str | Sequence[str], left: int, right: int) -> Windows:
    """The windows of a node, which must occur."""
    windows = study.windows(study.query(node), left, right)
    if not len(hits_by_document(study.contents, study.runner, [windows.node])[0].counts):
        raise InputError(study.absent(node))
    return windows
