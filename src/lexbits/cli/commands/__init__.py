"""The commands, in the order of the help."""

from lexbits.cli.commands import bits, indexes, keywords, phrases, reports, words

COMMANDS = (
    *words.COMMANDS,
    *keywords.COMMANDS,
    *bits.COMMANDS,
    *phrases.COMMANDS,
    *reports.COMMANDS,
    *indexes.COMMANDS,
)
