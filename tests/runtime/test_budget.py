import re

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


def test_a_vocabulary_that_cannot_fit_is_refused_with_a_budget_that_will_do(tmp_path):
    text = tmp_path / "forms.txt"
    text.write_text("\n".join(f"w{number:x}" for number in range(600_000)))
    with pytest.raises(lb.OptionError, match=r"about 6[0-4]0,000 distinct forms") as refusal:
        lb.frequencies(text, memory="270MB", quiet=True)
    least = re.search(r"--memory (\d+MB)", str(refusal.value))[1]
    assert lb.frequencies(text, memory=least, quiet=True).height == 600_000

    lb.index(text, tmp_path / "index", quiet=True)
    with pytest.raises(lb.OptionError, match=r"600,000 distinct forms.*--memory 280MB"):
        lb.frequencies(tmp_path / "index", memory="250MB")


def test_a_large_vocabulary_leaves_less_for_the_work():
    budget = Budget.share(10**9, 2)
    assert budget.beside(10**8) == budget
    assert budget.beside(5 * 10**8).spare * 3 // 4 + 5 * 10**8 == budget.spare
