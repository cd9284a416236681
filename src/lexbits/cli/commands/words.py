"""The commands that count words and their company."""

from collections.abc import Mapping
from typing import Any

from lexbits._options import ListingOptions, WritingOptions
from lexbits.cli.command import Command, Parameter, Table
from lexbits.cli.options import (
    BY,
    LEFT,
    MARGINALS,
    RIGHT,
    SEED,
    SOURCE,
    WINDOW,
    association_measure,
    min_count,
    names_of,
)

_MARGINALS = ("count1", "count2", "total")


def _frequencies_table(given: Mapping[str, Any]) -> Table:
    return Table(rows=None if "terms" in given else 20)


COMMANDS = (
    Command(
        "collocations",
        "List the phrases whose words belong together.",
        "sample:python --size 3 --stopwords en",
        (SOURCE,),
        (
            Parameter("size", "Words in a phrase, 2 to 5.", int, "N", 2),
            WINDOW,
            association_measure("salience,pmi,llr"),
            min_count(5),
            MARGINALS,
        ),
        (*names_of(ListingOptions), "plot"),
        Table(hidden=("part1", "part2", *_MARGINALS)),
    ),
    Command(
        "collocates",
        "List the words around a word or phrase.",
        "sample:python exception --left 3 --right 0",
        (SOURCE, Parameter("node", "A word or phrase; * and | work.", metavar="NODE")),
        (
            LEFT,
            RIGHT,
            association_measure("llr,pmi,log_dice"),
            min_count(5),
            Parameter("positions", "Add each word's count at each distance.", bool),
        ),
        (*names_of(ListingOptions), "plot"),
        Table(hidden=_MARGINALS),
        charted={"positions": r"^(left|right)\d+$"},
    ),
    Command(
        "concordance",
        "Show the lines behind a count.",
        'sample:python "event loop" --sort left',
        (SOURCE, Parameter("query", "A word or phrase; * and | work.", metavar="QUERY")),
        (
            Parameter("near", "Only lines with this word nearby.", str, "WORD"),
            Parameter(
                "left", "With --near: words before, as in collocates; 5 if not given.", int, "N"
            ),
            Parameter("right", "With --near: words after; 5 if not given.", int, "N"),
            Parameter("window", "With --near: words after, as in collocations.", int, "N"),
            Parameter("sort", "left, match, right or a column.", str, "KEY"),
            Parameter("context", "Tokens on each side.", int, "N", 10),
            Parameter("sample", "So many lines, drawn at random.", int, "N"),
            SEED,
            Parameter("show", "Add a metadata column; repeats.", list[str], "COLUMN"),
            Parameter("lengths", "Add the length of each line's document.", bool),
        ),
        (*names_of(WritingOptions), "plot"),
        Table(lines=True),
        charted={"lengths": "document_length"},
    ),
    Command(
        "frequencies",
        "Count terms, or follow chosen ones across groups.",
        'sample:python --by group --terms "file,thread*"',
        (SOURCE,),
        (
            Parameter("size", "Words in a term, 1 to 5.", int, "N", 1),
            BY,
            Parameter("terms", "Follow these words or phrases, zeros included.", list[str], "LIST"),
            min_count(1),
        ),
        (*names_of(ListingOptions), "plot"),
        _frequencies_table,
    ),
    Command(
        "score",
        "Add measures to a table of counts.",
        "counts.csv --measure pmi,fisher",
        (Parameter("table", "Has the columns count, count1, count2 and total.", metavar="TABLE"),),
        (association_measure("salience,pmi,llr"),),
        ("encoding", "quiet", "top", "offset", "format", "output"),
    ),
)
