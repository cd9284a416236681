"""`index --tokenizer spacy:MODEL` against `nlp.pipe` alone, with as many processes.

spaCy is tuned as lexbits tunes it: no entity recogniser, small batches, and one thread a process.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import corpus
from benchmarks.timing import LEXBITS, at_most, hardware, print_targets, print_timings, side_by_side

_PIPE = """
import os, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import spacy
path, model, processes = sys.argv[1:]
texts = (" ".join(line.split()) for line in open(path, encoding="utf-8"))  # A paragraph a line.
for doc in spacy.load(model, exclude=["ner"]).pipe(texts, n_process=int(processes), batch_size=32):
    pass
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=5)
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, corpus("english").open("rb") as english:
        text, index = Path(folder, "text.txt"), Path(folder, "index")
        text.write_bytes(english.read(int(options.megabytes * 1e6)).rpartition(b"\n")[0])
        ours = "--tokenizer", f"spacy:{options.model}", "--jobs", options.jobs, "-o", index
        commands = {
            "nlp.pipe": [sys.executable, "-c", _PIPE, text, options.model, options.jobs],
            "lexbits index": [*LEXBITS, "index", text, *ours],
        }
        timings = side_by_side(commands, options.repeats)
    print(hardware(), end="\n\n")
    print_timings(timings)
    ratio = timings["lexbits index"].seconds / timings["nlp.pipe"].seconds
    print_targets([at_most(f"annotating {options.megabytes:g} MB", ratio, 1.15, "× nlp.pipe")])


if __name__ == "__main__":
    main()
