"""Reading: indexing a treebank, and a folder of many tiny files."""

import argparse
import tempfile
from pathlib import Path

import lexbits as lb
from benchmarks.corpora import corpus, outside_data
from benchmarks.timing import LEXBITS, at_least, at_most, hardware, print_targets, side_by_side


def write_treebank(path: Path, tokens: int) -> int:
    """The English treebank, repeated to about so many tokens. Returns their number."""
    source = outside_data("formats/en_ewt-ud-dev.conllu")
    size = int(dict(lb.info(source, quiet=True).rows())["tokens"])
    copies, text = max(tokens // size, 1), source.read_bytes()
    with path.open("wb") as file:
        for copy in range(copies):
            file.write(text.replace(b"# newdoc id = ", b"# newdoc id = %d-" % copy))
    return copies * size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    print(hardware(), end="\n\n")
    with tempfile.TemporaryDirectory() as folder:
        treebank = Path(folder, "treebank.conllu")
        tokens = write_treebank(treebank, given.tokens)
        commands = {
            "treebank": [*LEXBITS, "index", treebank, "-o", Path(folder, "index")],
            "files": [*LEXBITS, "collocations", corpus("tiny-files")],
        }
        side_by_side({"files": commands["files"]}, 1)  # Fills the system's file cache.
        timings = side_by_side(commands, given.repeats)
    speed = tokens / timings["treebank"].seconds / 1e6
    print_targets(
        [
            at_least(f"indexing {tokens:,} tokens of CoNLL-U", speed, 2, "M tokens/s"),
            at_most("collocations of 50,000 tiny files", timings["files"].seconds, 3, "s"),
        ]
    )


if __name__ == "__main__":
    main()
