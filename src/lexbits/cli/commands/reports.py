"""The command that writes a page to explore."""

from pathlib import Path
from typing import Any

import lexbits
from lexbits._errors import OptionError
from lexbits._options import FilteringOptions
from lexbits.cli.command import Command, Parameter
from lexbits.cli.options import BY, SEED, SOURCE, TARGET, min_count, names_of


def _report(given: dict[str, Any]) -> None:
    if "output" not in given:
        raise OptionError("Name the file for the report, as in -o report.html.")
    lexbits.report(**given)


COMMANDS = (
    Command(
        "report",
        "Write one HTML file to explore: collocations, keywords and their lines.",
        "sample:python --by group -o report.html",
        (SOURCE,),
        (
            Parameter("output", "The HTML file to write.", Path, "FILE", short="-o"),
            BY,
            TARGET,
            min_count(5),
            SEED,
        ),
        names_of(FilteringOptions),
        run=_report,
    ),
)
