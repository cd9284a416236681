"""The commands that count words and their company."""

from dataclasses import replace

from lexbits._options import ListingOptions, WritingOptions
from lexbits.cli.command import Command, Parameter, Table
from lexbits.cli.commands.keywords import KEYNESS_OPTIONS, MAX_Q, keyword_table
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
        "contrast",
        "List the collocates that tell two words apart.",
        "sample:python function method --left 2 --right 0",
        (
            SOURCE,
            Parameter("node1", "A word or phrase; * and | work.", metavar="NODE1"),
            Parameter("node2", "The one to set against it.", metavar="NODE2"),
        ),
        (LEFT, RIGHT, *KEYNESS_OPTIONS),
        (*names_of(ListingOptions), "plot"),
        keyword_table,
    ),
    Command(
        "related",
        "List the words that are most like one word.",
        "sample:python list",
        (SOURCE, Parameter("word", "One word.", metavar="WORD")),
        (
            replace(BY, help="Compare words by the groups that they mark, not by their contexts."),
            Parameter("window", "Without --by: words of context on each side.", int, "N", 2),
            min_count(5),
            replace(MAX_Q, help="With --by: use only words with this q or less.", default=0.05),
        ),
        names_of(ListingOptions),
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
