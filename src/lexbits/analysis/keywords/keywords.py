"""Which terms tell groups of documents apart, and is that more than chance?"""

from collections.abc import Iterable, Sequence
from typing import Unpack

from lexbits._errors import InputError, OptionError
from lexbits._limits import SIZE
from lexbits._options import ListingOptions, Source, build, check_names, whole_number
from lexbits.analysis.keywords.groups import names_of, open_groups
from lexbits.analysis.keywords.reference_list import score_against
from lexbits.analysis.keywords.table import Keyness, prepare, score_all, table
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.view import View, open_view
from lexbits.counting.slots import Slots
from lexbits.counting.windows import Windows
from lexbits.measures.discrimination import Priors
from lexbits.readers import Reading
from lexbits.readers.frequency_list import frequency_list


@analysis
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
    **options: Unpack[ListingOptions],
) -> Result:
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
    keyness = Keyness(divergence, priors, smoothing, measure, min_count, max_q)
    if whole_number("size", size, 1, SIZE) > 1 and near is not None:
        raise OptionError(f"--near counts single words, and --size is {size}. Drop one.")
    if near is None and (left, right) != (5, 5):
        raise OptionError("--left and --right size the windows of --near NODE. Add it.")

    def slots(view: View) -> Slots:
        return view.ngrams(size, 1) if near is None else windows_around(view, near, left, right)

    check_names(options, ListingOptions)
    listed = frequency_list(reference, build(Reading, options))
    if listed is not None and by is None and target is None:
        view = open_view(source, options)
        scored = score_against(view, slots(view), listed, names_of(source, reference), keyness)
        return table(view, scored, keyness)
    view, groups = open_groups(source, reference, by, target, options)
    noun = "term" if near is None else f"word near {near!r}"
    return table(
        view, score_all(view, *prepare(view, groups, [slots(view)], keyness, noun)), keyness
    )


def windows_around(view: View, node: str | Sequence[str], left: int, right: int) -> Windows:
    """The windows of a node, which must occur."""
    windows = view.windows(node, left, right)
    if not windows.hits:
        raise InputError(view.absent(node))
    return windows
