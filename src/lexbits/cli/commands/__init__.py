"""The commands, in the order of the help."""

from lexbits.cli.commands import words

COMMANDS = words.COMMANDS
