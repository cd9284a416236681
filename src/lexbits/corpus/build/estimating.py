"""The size of a vocabulary that does not fit in memory, from a sample of its types."""

from collections.abc import Iterable

from lexbits.tokenize.interner import split_at_nul

_ONE_IN = 64
_MARGIN = 1.03  # Over three standard errors at a million types.


def estimated_size(batches: Iterable[bytes]) -> tuple[int, int]:
    """The distinct types among batches of NUL-terminated ones, and their bytes; a little high.

    A hash decides which are sampled, so a type is in the sample every time or never.
    """
    sample: set[str] = set()
    for types in map(split_at_nul, batches):
        sample.update(types.filter(types.hash() % _ONE_IN == 0))
    scale = _ONE_IN * _MARGIN
    return int(scale * len(sample)), int(scale * sum(len(each.encode()) + 1 for each in sample))
