"""The commands, in the order of the help."""

from lexbits.cli.commands import bits, frequency, indexes, keywords, phrases, reports, words

COMMANDS = (
    *words.COMMANDS,
    *frequency.COMMANDS,
    *keywords.COMMANDS,
    *bits.COMMANDS,
    *phrases.COMMANDS,
    *reports.COMMANDS,
    *indexes.COMMANDS,
)
