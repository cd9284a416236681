"""The command line: one thin command a library call."""

from lexbits.cli.app import main

__all__ = ["main"]
