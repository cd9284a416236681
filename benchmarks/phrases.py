"""Raw text to text with its phrases joined, against gensim."""

import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import corpus
from benchmarks.timing import (
    LEXBITS,
    at_least,
    hardware,
    print_targets,
    print_timings,
    run,
    side_by_side,
)

_GENSIM = (
    "import sys, pathlib; from benchmarks.rivals import join_with_gensim; "
    "join_with_gensim(*map(pathlib.Path, sys.argv[1:3]), int(sys.argv[3]))"
)


def _passes(passes: int, output: Path) -> str:
    ours = (*LEXBITS, "phrases", "--split", "lines", "--passes", str(passes), "-o", output)
    run((*ours, corpus("small")))  # Compiles.
    theirs = (sys.executable, "-c", _GENSIM, corpus("english"), output, str(passes))
    timings = side_by_side({"lexbits": (*ours, corpus("english")), "gensim": theirs}, 1)
    print_timings(timings)
    ratio = timings["gensim"].seconds / timings["lexbits"].seconds
    return at_least(f"`phrases --passes {passes}` against gensim", ratio, 10, "×")


if __name__ == "__main__":
    print(hardware(), end="\n\n")
    with tempfile.TemporaryDirectory() as folder:
        print_targets([_passes(passes, Path(folder, "joined.txt")) for passes in (1, 2)])
