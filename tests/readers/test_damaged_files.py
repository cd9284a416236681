"""Whatever a file holds, it is read or refused clearly."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexbits as lb
from tests.readers.samples import SOUND

MARKS = [*"\n\t\r\"',;:<>/[]{}#=-_&\\ 09\x1f\0\ufeff\u2028é北", "\n\n", "<s>", "</text>", "1-9\t"]
pieces = st.one_of(st.sampled_from(MARKS).map(str.encode), st.binary(max_size=2))
edits = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 12), pieces), min_size=1, max_size=5
)


@pytest.mark.parametrize("name", SOUND)
@settings(max_examples=settings().max_examples // 3)
@given(edits=edits, skip_bad=st.booleans(), in_place=st.booleans())
def test_a_damaged_file(tmp_path, name, edits, skip_bad, in_place):
    content = bytearray(SOUND[name] if isinstance(SOUND[name], bytes) else SOUND[name].encode())
    for place, length, piece in edits:
        at = place * 7919 % (len(content) + 1)
        content[at : at + (len(piece) if in_place else length)] = piece
    (tmp_path / name).write_bytes(content)
    with suppress(lb.LexbitsError):
        corpus = lb.read(tmp_path / name, skip_bad=skip_bad, jobs=1, quiet=True)
        assert corpus.documents["doc"].count() == len(corpus)
        term, count = lb.frequencies(corpus).row(0)[:2]
        assert lb.concordance(corpus, [term]).height == count
    if name.endswith(("sv", "txt")):
        with suppress(lb.LexbitsError):
            assert lb.keywords(["a"], tmp_path / name, min_count=1, quiet=True).height
