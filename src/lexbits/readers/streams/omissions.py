"""The record of what was left out of a source, told once at the end."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from lexbits._errors import InputError, listing
from lexbits._notes import counted, note

T = TypeVar("T")

_NAMED = 3


@dataclass
class _Tally:
    count: int = 0
    first: list[str] = field(default_factory=list)


class Omissions:
    """Stops at what is broken or, with ``skip_bad``, counts it."""

    def __init__(self, skip_bad: bool) -> None:
        self._skip_bad = skip_bad
        self._tallies: dict[tuple[str, str], _Tally] = {}
        self.used: set[str] = set()
        """The reading options that some reader has had a use for."""

    def add(self, wording: str, noun: str, example: str, count: int = 1) -> None:
        """Count towards one note, in whose ``wording`` ``{}`` stands for the number and noun."""
        tally = self._tallies.setdefault((wording, noun), _Tally())
        tally.count += count
        if len(tally.first) < _NAMED and example not in tally.first:
            tally.first.append(example)

    def broken_line(self, name: str, line: int, problem: str) -> None:
        """Refuse a line, or count it as skipped."""
        if not self._skip_bad:
            raise InputError(f"{name}, line {line}: {problem} Mend it, or use --skip-bad.")
        self.add("Skipped {}", "broken line", f"{name} line {line}")

    def until_broken(self, name: str, parts: Iterator[T]) -> Iterator[T]:
        """The parts of a file; with ``skip_bad``, those before any fault."""
        wording = "Skipped {}"
        try:
            for part in parts:
                yield part
                wording = "Read only the start of {}"
        except InputError:
            if not self._skip_bad:
                raise
            self.add(wording, "broken file", name)

    def tell(self) -> None:
        """Give one note for each kind of omission."""
        for (wording, noun), tally in self._tallies.items():
            lead = "such as " if tally.count > len(tally.first) == _NAMED else ""
            note(f"{wording.format(counted(tally.count, noun))} ({lead}{listing(tally.first)}).")
