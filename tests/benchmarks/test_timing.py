import sys

import pytest

from benchmarks.timing import at_least, at_most, run


def test_memory_is_that_of_the_child():
    timing = run([sys.executable, "-c", "import time; held = b'x' * 100_000_000; time.sleep(0.5)"])
    assert 100 < timing.anonymous <= timing.resident < 160


def test_a_failed_process_gives_no_figure():
    with pytest.raises(SystemExit, match="status 1:\nbroken"):
        run([sys.executable, "-c", "raise SystemExit('broken')"])


def test_targets_are_judged_in_the_right_direction():
    assert at_most("help", 0.31, 0.3, "s") == "| help | 0.31 s | at most 0.3 s | **missed** |"
    assert at_least("speed", 25, 20, "×") == "| speed | 25.00 × | at least 20 × | met |"
