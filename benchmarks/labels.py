"""Selecting and grouping many documents by their labels."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

import lexbits as lb
from benchmarks.timing import hardware
from lexbits.corpus.documents.groups import grouped, memberships
from lexbits.corpus.documents.scales import measured, ranks


def labelled(size: int) -> lb.Corpus:
    """Posts of one word, each with a time of its own in several spellings."""
    random = np.random.default_rng(0)
    seconds = pl.Series(random.integers(1_200_000_000, 1_700_000_000, size))
    times = pl.from_epoch(seconds)
    topics = pl.Series(random.integers(0, 90, (size, 2))).cast(pl.List(pl.String))
    table = {
        "text": "w" + seconds.cast(pl.String),
        "party": random.choice(["red", "blue", "green"], size),
        "user": "user" + pl.Series(random.integers(0, size // 10, size)).cast(pl.String),
        "year": times.dt.year(),
        "day": times.dt.to_string("%d/%m/%Y"),
        "iso": times.dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
        "tweeted": times.dt.to_string("%a %b %d %H:%M:%S +0000 %Y"),
        "created_utc": seconds,
        "price": "$" + pl.Series(random.integers(0, 100_000, size) / 100).cast(pl.String),
        "topics": topics,
    }
    return lb.read(pl.DataFrame(table), quiet=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_400_000)
    corpus = labelled(parser.parse_args().documents)
    contents = corpus._contents
    conditions = ["party=red", "year>=2015", "day>=2015-06", "iso>=2015-06", "price>10", "topics=7"]
    groupings = ["party", "user", "year:10", "day:month", "iso:month", "tweeted:month"]
    jobs: dict[str, Callable[[], object]] = {}
    jobs |= {f"--where {text}": partial(corpus.filter, text) for text in conditions}
    for by in (*groupings, "created_utc:month", "doc"):
        jobs[f"--by {by}"] = partial(grouped, contents, by)
    jobs["by=[...]"] = partial(grouped, contents, corpus.documents["party"].to_list())
    jobs["--each of topics"] = partial(memberships, contents, "topics")
    jobs["--over iso"] = partial(measured, contents, "iso")
    jobs["--sort iso"] = partial(ranks, contents, "iso")
    print(hardware(), "\n\n| job | seconds | CPU seconds |\n|---|---|---|")
    for name, job in jobs.items():
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        print(f"| `{name}` | {time.perf_counter() - wall:.2f} | {time.process_time() - cpu:.2f} |")


if __name__ == "__main__":
    main()
