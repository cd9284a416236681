"""The arguments and options that commands share, each declared once."""

from pathlib import Path
from typing import Any

from lexbits.cli.command import Command, Parameter

SOURCE_HELP = "A file, folder, glob, archive or index; - for standard input; or sample:python."
SOURCE = Parameter("source", SOURCE_HELP, list[str], "SOURCE")
"""A shell may turn a glob into many arguments, so this takes them all."""
ONE_SOURCE = Parameter("source", SOURCE_HELP, str, "SOURCE")

BY = Parameter(
    "by", "The column that groups the documents; year:10 and date:month make bins.", str, "COLUMN"
)
TARGET = Parameter(
    "target",
    'Set these groups, or a condition such as "year>=1977", against the rest.',
    str,
    "WHICH",
)
WINDOW = Parameter("window", "Count pairs up to so many words apart.", int, "N")
MARGINALS = Parameter("marginals", "slots, or words as in NLTK.", str, "KIND", "slots")
LEFT = Parameter("left", "Words before the node.", int, "N", 5)
RIGHT = Parameter("right", "Words after the node.", int, "N", 5)
CQL = Parameter("cql", """Read queries as CQL: '[pos="ADJ"] "tea"'.""", bool)
SEED = Parameter("seed", "The seed of the random draws.", int, "N", 0)


def min_count(default: int) -> Parameter:
    """--min-count, with a command's default."""
    return Parameter("min_count", "List only terms that occur this often.", int, "N", default)


def association_measure(default: str) -> Parameter:
    """--measure, for the commands that score pairs."""

    def describe() -> str:
        from lexbits.measures.association import ASSOCIATION

        names = ", ".join(ASSOCIATION.names)
        return f"Measures, parted by commas; the first sorts the rows. Any of: {names}."

    return Parameter("measure", describe, list[str], "NAME", default)


SECTIONS = {
    "Output": (
        Parameter("top", "Only the first rows.", int, "N"),
        Parameter("offset", "Skip so many rows first.", int, "N", 0),
        Parameter("format", "table, csv, tsv or json.", str, "NAME"),
        Parameter(
            "output", "Write to .csv, .tsv, .json, .parquet or .xlsx.", Path, "FILE", short="-o"
        ),
        Parameter("plot", "Also draw a chart: .svg, .png, .pdf or .html.", Path, "FILE"),
        Parameter("plot_kind", "Which of a result's charts to draw.", str, "NAME"),
    ),
    "Words": (
        Parameter("stopwords", "List no term that starts or ends with one.", str, "LANG|FILE"),
        Parameter("min_documents", "List only terms in so many documents.", int, "N", 1),
        Parameter("keep_case", "Count The and the apart.", bool),
        Parameter("ignore_accents", "Count café and cafe as one; drop vowel marks.", bool),
        Parameter("lemmas", "Group forms by a dictionary, or by a list.", str, "LANG|FILE"),
        Parameter("stem", "Group the forms of a word; show the commonest.", str, "LANG"),
        Parameter("layer", "word; in annotated text also lemma, pos or tag.", str, "NAME", "word"),
        Parameter("pos", 'Parts of speech in annotated text, as "ADJ NOUN".', str, "TAGS"),
    ),
    "Documents": (
        Parameter("where", 'Keep documents: party=D, "year>=1977"; repeats.', list[str], "TEST"),
        Parameter("dedupe", "Drop documents that repeat an earlier one.", bool),
        Parameter("split", "Cut documents into lines, paragraphs or so many words.", str, "UNIT"),
        Parameter("metadata", "A table of file names and their attributes.", str, "TABLE"),
        Parameter("name_pattern", "Metadata from file names: '{year}_{party}'.", str, "PATTERN"),
        Parameter("date_format", "How dates are spelt, as %d/%m/%Y.", str, "FORMAT"),
        Parameter("label_separator", "What parts several labels in one cell.", str, "TEXT"),
        Parameter("decimal_mark", "The decimal mark of labels such as 1,200.", str, "MARK"),
    ),
    "Reading": (
        Parameter(
            "language", "Picks abbreviations, elisions, case and sort order.", str, "LANG", "en"
        ),
        Parameter(
            "tokenizer",
            "icu, whitespace, tagged, sudachi, jieba or spacy:MODEL.",
            str,
            "NAME",
            "icu",
        ),
        Parameter("text_column", "The column of a table that holds the text.", str, "COLUMN"),
        Parameter("sheet", "The sheet of a workbook that holds the table.", str, "NAME"),
        Parameter("input_format", "The format, where no extension says it.", str, "NAME"),
        Parameter("markup", "html, for texts that hold tags and entities.", str, "KIND"),
        Parameter("columns", "A vertical file's columns, as word,lemma,pos.", str, "NAMES"),
        Parameter("keep_all", "Also count licences, stage directions and the like.", bool),
        Parameter("remove", "Take out what matches before counting; repeats.", list[str], "REGEX"),
        Parameter("encoding", "The encoding of the files.", str, "NAME", "utf-8"),
        Parameter("encoding_errors", "strict, or replace bad bytes.", str, "MODE", "strict"),
        Parameter("skip_bad", "Go on past broken files and lines, and count them.", bool),
    ),
    "Running": (
        Parameter("jobs", "Threads; all cores if not given.", int, "N"),
        Parameter(
            "memory", "A budget such as 2GB; half of what is free if not given.", str, "SIZE"
        ),
        Parameter("scheduler", "Run on this Dask cluster.", str, "ADDRESS"),
        Parameter("scratch", "The folder for temporary files.", Path, "DIR"),
        Parameter("quiet", "No notes and no progress.", bool),
    ),
}
"""The shared options, under the headings of the help."""
SHARED = {parameter.name: parameter for section in SECTIONS.values() for parameter in section}


def shared_options(command: Command) -> tuple[str, ...]:
    """The names of the shared options that a command takes."""
    return (*command.shared, *["plot_kind"] * ("plot" in command.shared))


def names_of(group: Any) -> tuple[str, ...]:
    """The shared options of one of the library's groups. Its sink is --format and -o here."""
    names = set(group.__annotations__)
    if "sink" in names:
        names |= {"format", "output"}
    return tuple(name for name in SHARED if name in names)
