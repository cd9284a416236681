import pytest

import lexbits as lb
from lexbits.runtime.budget import Budget, parse_size


@pytest.mark.parametrize(
    ("text", "size"),
    [("2GB", 2 * 10**9), ("1.5 gb", 15 * 10**8), ("512MiB", 2**29), ("300M", 3 * 10**8), (7, 7)],
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "0", "-1GB", "1,5GB", "2 gigs"])
def test_bad_sizes(text):
    with pytest.raises(lb.OptionError):
        parse_size(text)


def test_many_cores_do_not_multiply_the_budget():
    budget = Budget.share(10**9, 256)
    assert budget.jobs * budget.task_bytes <= 10**9 / 4
