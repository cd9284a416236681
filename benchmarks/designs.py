"""Null studies with authors, strata and dates. With the right design, they should give nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

import lexbits as lb
from benchmarks.corpora import outside_data

Random = np.random.Generator
Numbers = NDArray[Any]
Study = tuple[Any, dict[str, Any]]
"""A source, and the options that give it its columns."""

_WORDS = 2000
_HABITS = 2.0  # The shape of the gamma law by which an author's rate of each word varies.


@dataclass(frozen=True)
class Case:
    """A way to make a study in which ``g`` has no effect, and the options that suit it."""

    name: str
    make: Callable[[Random], Study]
    design: dict[str, Any]
    function: Callable[..., pl.DataFrame] = lb.keywords


@cache
def real(name: str) -> tuple[lb.Corpus, pl.DataFrame]:
    """A corpus, read once, and its table."""
    table = pl.read_ndjson(outside_data(f"corpora/{name}.jsonl.gz"))
    table = table.with_columns(id=pl.format("text {}", pl.int_range(pl.len())))
    return lb.read(table, quiet=True), table


def labelled(name: str, **columns: Numbers) -> Study:
    """A real corpus with more columns."""
    corpus, table = real(name)
    return corpus, {"metadata": table.select("id").with_columns(**columns)}


def numbers(name: str, column: str) -> Numbers:
    """A column of a real corpus, as numbers from 0."""
    return real(name)[1][column].rank("dense").to_numpy().astype(int) - 1


def simulated(random: Random, author: Numbers, lengths: Numbers, g: Numbers) -> Study:
    """Documents by authors who each have their own rate for every word."""
    rates = random.gamma(_HABITS, 1, (author.max() + 1, _WORDS)) / np.arange(2, _WORDS + 2)
    edges = (rates / rates.sum(axis=1, keepdims=True)).cumsum()
    document = np.repeat(np.arange(len(author)), np.maximum(lengths, 1).astype(int))
    words = np.searchsorted(edges, author[document] + random.random(len(document))) % _WORDS
    tokens = pl.DataFrame({"document": document, "word": words})
    text = pl.format("w{}", "word").str.join(" ")
    texts = tokens.group_by("document", maintain_order=True).agg(text=text)
    return texts.select("text").with_columns(author=author, g=g), {}


def _dealt(random: Random, units: int, shares: tuple[float, ...] = (0.5, 0.5)) -> Numbers:
    return random.permutation(np.searchsorted(np.cumsum(shares), (np.arange(units) + 0.5) / units))


def _presidents(random: Random, dated: bool = False) -> Study:
    president = numbers("state_of_the_union", "president")
    count = president.max() + 1
    values = random.permutation(count) if dated else _dealt(random, count)
    return labelled("state_of_the_union", g=values[president])


def _authors(
    random: Random,
    count: int,
    spread: float = 0.0,
    shares: tuple[float, ...] = (0.5, 0.5),
    longer: float = 1,
    dated: bool = False,
) -> Study:
    """Authors on one side each. Their outputs are log-normal, and on the first side ``longer``."""
    side = _dealt(random, count, shares)
    output = random.lognormal(0, spread, count) * np.where(side == 0, longer, 1)
    author = np.repeat(np.arange(count), np.ceil(output / output.sum() * 600).astype(int))
    values = random.random(count) - side if dated else side
    return simulated(random, author, random.lognormal(4.5, 0.5, len(author)), values[author])


def _within_authors(
    random: Random, count: int, each: int, spread: float = 0.0, longer: float = 1, sides: int = 2
) -> Study:
    """Every author writes on several sides, and most on one more than on the others."""
    author = np.repeat(np.arange(count), each)
    side = np.where(
        random.random(len(author)) < 0.6, author, random.integers(0, sides, len(author))
    )
    side = (
        (side + (np.arange(len(author)) % each == 0)) % sides
        if each > 2
        else np.arange(2 * count) % 2
    )
    lengths = random.lognormal(0, spread, len(author)) * np.where(side == 0, longer, 1)
    return simulated(random, author, lengths / lengths.sum() * 80_000, side)


def _confounded(random: Random, sides: int = 2) -> Study:
    genre = numbers("brown", "genre")
    usual = random.integers(0, sides, genre.max() + 1)[genre]
    g = np.where(random.random(len(genre)) < 0.6, usual, random.integers(0, sides, len(genre)))
    return labelled("brown", g=g)


def _small_strata(random: Random, size: int, dated: bool = False) -> Study:
    """Neighbours in Brown, which are alike, with one of them on the first side."""
    block = np.arange(500) // size
    place = np.lexsort((random.random(500), block)) % size
    return labelled("brown", block=block, g=place if dated else place.clip(max=1))


def _dates(random: Random, name: str, draw: Callable[[Random, int], Numbers]) -> Study:
    return labelled(name, g=draw(random, real(name)[1].height))


def _shuffled_years(random: Random, _: int) -> Numbers:
    return random.permutation(real("state_of_the_union")[1]["year"].to_numpy())


def _skewed(random: Random, count: int) -> Numbers:
    return (2020 - random.lognormal(1, 1.5, count)).round(2)


def _tied(random: Random, count: int) -> Numbers:
    return _dealt(random, count, (0.05, 0.1, 0.85)) + 2000


def _shrinking(random: Random) -> Study:
    """Passages from inside Brown's texts, the shorter the later they are."""
    table = real("brown")[1].select("text").with_columns(g=random.random(500))
    words = pl.col("text").str.split(" ").list.slice(500, (1000 * 0.03 ** pl.col("g")).cast(int))
    return table.with_columns(words.list.join(" ")), {}


def cases() -> Iterator[Case]:
    """Every study."""
    president, author = {"unit": "president"}, {"unit": "author"}
    yield Case("presidents dealt to two sides", _presidents, president)
    yield Case("the same, near *the*", _presidents, president | {"near": "the"})
    for name, settings in {
        "12 authors": {"count": 12},
        "24 authors of unequal output": {"count": 24, "spread": 1},
        "150 authors of very unequal output": {"count": 150, "spread": 1.5},
        "40 authors of very unequal output": {"count": 40, "spread": 1.5},
        "60 authors, 10/90": {"count": 60, "spread": 0.5, "shares": (0.1, 0.9)},
        "60 authors, five groups": {"count": 60, "spread": 0.5, "shares": (0.2,) * 5},
        "60 authors, one side's write ten times as much": {"count": 60, "longer": 10},
        "100 authors, five of whom write five times as much": {
            "count": 100,
            "shares": (0.05, 0.95),
            "longer": 5,
        },
    }.items():
        yield Case(name, partial(_authors, **settings), author)
    genre, block, within = {"strata": "genre"}, {"strata": "block"}, {"strata": "author"}
    yield Case("Brown, sides confounded with genre", _confounded, genre)
    yield Case("the same, four groups", partial(_confounded, sides=4), genre)
    yield Case("the same, `--each`", partial(_confounded, sides=4), genre | {"each": True})
    for size in (2, 3, 6):
        yield Case(f"Brown in strata of {size}", partial(_small_strata, size=size), block)
    for name, settings in {
        "20 authors, each once on both sides": {"count": 20, "each": 2},
        "100 authors in pairs of unequal length": {"count": 100, "each": 2, "spread": 1},
        "100 authors in pairs, one side five times as long": {"count": 100, "each": 2, "longer": 5},
        "50 authors with 5 texts of unequal length": {"count": 50, "each": 5, "spread": 1},
    }.items():
        yield Case(name, partial(_within_authors, **settings), within)

    speeches = "state_of_the_union"
    dated: dict[str, tuple[Callable[[Random], Study], dict[str, Any]]] = {
        "years shuffled": (partial(_dates, name=speeches, draw=_shuffled_years), {}),
        "speeches, skewed dates": (partial(_dates, name=speeches, draw=_skewed), {}),
        "speeches, tied dates": (partial(_dates, name=speeches, draw=_tied), {}),
        "Brown, skewed dates": (partial(_dates, name="brown", draw=_skewed), {}),
        "Brown, tied dates": (partial(_dates, name="brown", draw=_tied), {}),
        "Brown, texts that grow shorter": (_shrinking, {}),
        "presidents in random order": (partial(_presidents, dated=True), president),
        "40 authors of unequal output": (partial(_authors, count=40, spread=1, dated=True), author),
        "Brown, time confounded with genre": (partial(_confounded, sides=10), genre),
        "Brown in strata of 3": (partial(_small_strata, size=3, dated=True), block),
    }
    for name, (make, design) in dated.items():
        yield Case(f"trends: {name}", make, design, lb.trends)

    compared: dict[str, tuple[Callable[[Random], Study], dict[str, Any]]] = {
        "presidents": (_presidents, president),
        "40 authors of unequal output": (partial(_authors, count=40, spread=1), author),
        "Brown, sides confounded with genre": (_confounded, genre),
        "Brown in strata of 3": (partial(_small_strata, size=3), block),
        "50 authors in pairs": (partial(_within_authors, count=50, each=2, spread=0.5), within),
        "50 authors with 5 texts": (partial(_within_authors, count=50, each=5, spread=1), within),
    }
    for name, (make, design) in compared.items():
        yield Case(f"compare: {name}", make, design, lb.compare)
