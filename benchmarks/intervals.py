"""How often the limits of `frequencies --intervals` hold the true rate.

A corpus is the population. Samples of its texts are drawn with replacement, and a word's true rate
is its rate in the whole corpus. Poisson's limits, which take words as independent, stand beside.
"""

import argparse
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import stats

import lexbits as lb
from benchmarks.calibration import texts_of
from benchmarks.timing import at_least, print_table, print_targets, row

_BANDS = list(pairwise([1, 5, 20, 100, 1000, 10**9]))
_WORDS_A_BAND = 2000
_DESIGNS = {
    "brown": ((5, False), (20, False), (100, False), (500, False), (50, True)),
    "state_of_the_union": ((3, False), (10, False), (65, False)),
}
"""The texts in a sample, and whether they are cut into parts that `--unit` puts together."""


def _words(texts: pl.Series, random: np.random.Generator) -> pl.DataFrame:
    """Words drawn from each band of frequency, with their true rates."""
    listed = lb.frequencies(texts, quiet=True).filter(pl.col("term").str.contains("^[a-z]+$"))
    bands = (
        listed.filter(pl.col("count").is_between(*ends, closed="left")).with_columns(band=band)
        for band, ends in enumerate(_BANDS)
    )
    drawn = pl.concat(each[random.permutation(each.height)[:_WORDS_A_BAND]] for each in bands)
    return drawn.select("term", "band", truth="per_million")


def _covered(texts: pl.Series, words: pl.DataFrame, in_parts: bool) -> pl.DataFrame:
    """For each word, whether each kind of limits from a sample holds its rate."""
    table = texts.to_frame("text").with_row_index("draw")
    corpus = lb.read(table, split=200 if in_parts else None, quiet=True)
    options = {"intervals": True, "unit": "draw" if in_parts else None, "quiet": True}
    listed = lb.frequencies(corpus, **options)
    absent = lb.frequencies(corpus, terms="nosuchword", **options)
    found = words.join(listed, "term", "left").with_columns(
        pl.col(name).fill_null(absent[name][0]) for name in ("count", "low", "high")
    )
    count, mean = found["count"].to_numpy(), found["truth"].to_numpy() * listed["count"].sum() / 1e6
    tail = np.minimum(stats.poisson.cdf(count, mean), stats.poisson.sf(count - 1, mean))
    return found.select("band", ours=pl.col("truth").is_between("low", "high"), plain=tail >= 0.025)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100, help="for each design (default 100)")
    samples, rows, lowest = parser.parse_args().samples, [], 1.0
    random = np.random.default_rng(1)
    for name, designs in _DESIGNS.items():
        texts = texts_of(name)["text"]
        words = _words(texts, random)
        for size, in_parts in designs:
            draws = random.integers(len(texts), size=(samples, size))
            covered = pl.concat(_covered(texts.gather(each), words, in_parts) for each in draws)
            shares = covered.group_by("band").mean().sort("band")
            lowest = min(lowest, *shares["ours"])
            cells = (f"{ours:.1%} ({plain:.0%})" for _, ours, plain in shares.rows())
            rows.append(row(name, f"{size}" + ", in parts, with `--unit`" * in_parts, *cells))
    bands = [f"{low:,} to {high - 1:,}" for low, high in _BANDS[:-1]] + [
        f"{_BANDS[-1][0]:,} or more"
    ]
    print("Coverage by a word's count in the whole corpus; Poisson's in brackets.", end="\n\n")
    print_table(["corpus", "texts", *bands], rows)
    print_targets([at_least("the lowest coverage of any band", 100 * lowest, 93, "%")])


if __name__ == "__main__":
    main()
