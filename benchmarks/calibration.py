"""Are the tests honest? Random splits should give no keywords, and random dates no trends.

It needs LEXBITS_TEST_DATA, the folder that holds corpora/brown.jsonl.gz and
corpora/state_of_the_union.jsonl.gz.
"""

import argparse
import re
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

import lexbits as lb
from benchmarks.corpora import outside_data
from benchmarks.designs import Case, cases, labelled, real
from benchmarks.timing import at_least, at_most, print_table, print_targets, row

_LEVEL = 0.05
_DESIGNS = {"50/50": (0.5, 0.5), "10/90": (0.1, 0.9), "five groups": (0.2,) * 5}
_LONGER = 10

Split = Callable[[np.random.Generator], pl.DataFrame]


def texts_of(name: str) -> pl.DataFrame:
    """One of the two corpora."""
    return pl.read_ndjson(outside_data(f"corpora/{name}.jsonl.gz"))


def random_split(texts: pl.Series, shares: tuple[float, ...], longer: bool) -> Split:
    """Whole texts in random groups. If ``longer``, the first group's are joined in tens."""

    def split(random: np.random.Generator) -> pl.DataFrame:
        group = np.searchsorted(np.cumsum(shares), (np.arange(len(texts)) + 0.5) / len(texts))
        document = np.arange(len(texts))
        if longer:
            document = np.where(group == 0, document // _LONGER, document)
        shuffled = texts.gather(random.permutation(len(texts)))
        frame = pl.DataFrame({"text": shuffled, "group": group, "document": document})
        joined = pl.col("text").str.join("\n\n")
        return frame.group_by("group", "document", maintain_order=True).agg(joined)

    return split


def _false_keywords(frame: pl.DataFrame) -> tuple[int | None, int]:
    """How many terms pass the document test, if there is one, and how many pass G²."""
    found = lb.keywords(frame, by="group", quiet=True).unique("term")
    groups = frame["group"].n_unique()
    p = np.minimum(stats.chi2.sf(found["llr"].abs(), 1) * (groups if groups > 2 else 1), 1)
    ours = (found["q"] <= _LEVEL).sum() if found["q"].count() else None
    return ours, int((stats.false_discovery_control(p) <= _LEVEL).sum())


def _keywords(corpora: dict[str, pl.DataFrame], splits: int) -> Iterator[str]:
    rows = []
    for longer in (False, True):
        failures = 0
        for name, frame in corpora.items():
            for design, shares in _DESIGNS.items():
                split, random = (
                    random_split(frame["text"], shares, longer),
                    np.random.default_rng(0),
                )
                ours, theirs = zip(
                    *(_false_keywords(split(random)) for _ in range(splits)), strict=True
                )
                failures += (failed := sum(map(bool, ours)))
                untested = f" ({ours.count(None)} untested)" if None in ours else ""
                rows.append(
                    row(
                        name,
                        design + ", one side ten times as long" * longer,
                        f"{failed} of {splits}{untested}",
                        f"{sum(map(bool, theirs))} of {splits}",
                        f"{statistics.median(theirs):,.0f}",
                    )
                )
        work = "splits with a false keyword" + ", unequal lengths" * longer
        yield at_most(work, failures, 45 * splits / 100, f"of {6 * splits}")
    print_table(["corpus", "split", "any `q` ≤ 0.05", "any by G²", "G²'s median number"], rows)
    news = lb.keywords(corpora["brown"], by="genre", target="news", max_q=_LEVEL, quiet=True)
    yield at_least("keywords for Brown's news", news.height, 200, "terms")


def _compare(corpora: dict[str, pl.DataFrame], splits: int) -> None:
    rows = []
    for name, frame in corpora.items():
        for design, longer in (("50/50", False), ("10/90", False), ("50/50", True)):
            split = random_split(frame["text"], _DESIGNS[design], longer)
            random = np.random.default_rng(1)
            found = pl.concat(
                lb.compare(split(random), by="group", permutations=199, seed=seed, quiet=True)
                for seed in range(splits)
            )
            rows.append(
                row(
                    name,
                    design + ", one side ten times as long" * longer,
                    f"{found['divergence'].mean():.4f}",
                    f"{found['chance'].mean():.4f}",
                    f"{(found['p'] <= _LEVEL).sum()} of {splits}",
                    f"{stats.kstest(found['p'], 'uniform').pvalue:.2f}",
                )
            )
    print_table(["corpus", "split", "divergence", "chance", "p ≤ 0.05", "uniform (KS p)"], rows)


def _findings(case: Case, source: Any, options: dict[str, Any]) -> int | None:
    """How many rows pass the test, if there is one."""
    if case.function is lb.compare:
        found = lb.compare(source, by="g", permutations=189, quiet=True, **options)["p"]
    else:
        column = {"over" if case.function is lb.trends else "by": "g"}
        found = case.function(source, quiet=True, **column, **options)["q"]
    return int((found <= _LEVEL).sum()) if found.count() else None


def _designs(splits: int, only: str, naive: int) -> Iterator[str]:
    print(row("study", "design", "any `q` ≤ 0.05", "any without it"), row(*["---"] * 4), sep="\n")
    for case in (case for case in cases() if re.search(only, case.name)):
        random, right, wrong = np.random.default_rng(2), [], []
        plain = {k: v for k, v in case.design.items() if k not in ("unit", "strata")}
        for split in range(splits):
            source, options = case.make(random)
            right.append(_findings(case, source, options | case.design))
            if split < naive and plain != case.design:
                wrong.append(_findings(case, source, options | plain))
        failed, untested = sum(map(bool, right)), right.count(None)
        cells = (
            " ".join(f"`--{k} {v}`" for k, v in case.design.items() if k not in plain),
            f"{failed} of {splits}" + f" ({untested} untested)" * bool(untested),
            f"{sum(map(bool, wrong))} of {len(wrong)}" if wrong else "",
        )
        print(row(case.name, *cells), flush=True)
        yield at_most(case.name, 100 * failed / splits, 7.5, "%")
    print()


def _power() -> Iterator[str]:
    options: dict[str, Any] = {"by": "genre", "target": "news", "max_q": _LEVEL, "quiet": True}
    plain = lb.keywords(real("brown")[0], **options)["term"]
    for strata in (2, 5, 10, 20):
        block = np.random.default_rng(3).permutation(500) % strata
        corpus, columns = labelled("brown", block=block)
        found = lb.keywords(corpus, strata="block", **columns, **options)["term"]
        kept = 100 * plain.is_in(found.implode()).sum() / len(plain)
        yield at_least(f"keywords of news that {strata} random strata keep", kept, 90, "%")
    found = lb.trends(real("state_of_the_union")[0], over="year", max_q=_LEVEL, quiet=True)["term"]
    yield at_least("trends in the State of the Union", len(found), 700, "terms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=100, help="for each design (default 100)")
    parser.add_argument("--only", metavar="REGEX", help="just the designs whose names match")
    parser.add_argument("--naive", type=int, default=20, help="splits also run without the design")
    given = parser.parse_args()
    if given.only is None:
        corpora = {name: texts_of(name) for name in ("brown", "state_of_the_union")}
        print_targets(list(_keywords(corpora, given.splits)))
        _compare(corpora, given.splits)
    rates = list(_designs(given.splits, given.only or "", given.naive))
    print_targets([*(rate for rate in rates if "missed" in rate), *_power()])


if __name__ == "__main__":
    main()
