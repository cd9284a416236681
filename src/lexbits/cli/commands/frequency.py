"""The commands that count terms and describe documents."""

from collections.abc import Mapping
from typing import Any

from lexbits._options import ListingOptions
from lexbits.cli.command import Command, Parameter, Table
from lexbits.cli.options import BY, SOURCE, min_count, names_of


def _frequencies_table(given: Mapping[str, Any]) -> Table:
    return Table(rows=None if "terms" in given else 20)


COMMANDS = (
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
)
