"""How a command is declared. Declarations import nothing heavy, so that help is quick."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Parameter:
    """An argument or option, under the name of the library's parameter.

    An option that is not given is not passed on, so the library's default holds. ``default``
    only shows it in the help.
    """

    name: str
    help: str | Callable[[], str]
    type: Any = str
    """What turns the text into a value; ``list[str]`` repeats, and a tuple takes several."""

    metavar: str | None = None
    default: object = None
    optional: bool = False
    """For an argument, whether it may be left out."""
    short: str | None = None


@dataclass(frozen=True)
class Table:
    """How the terminal shows a result."""

    hidden: tuple[str, ...] = ()
    """The columns that a reader can do without."""
    rows: int | None = 20
    """How many rows to show without --top; all of them if None."""
    dim: "Callable[[pl.DataFrame], list[bool]] | None" = None
    """Which rows to set apart."""
    pick: "Callable[[Iterator[pl.DataFrame], int | None], pl.DataFrame] | None" = None
    """Chooses about so many rows from the whole result, if the first ones are not the ones."""
    lines: bool = False
    """Whether the rows are a concordance."""
    sketch_of: str | None = None
    """If the rows are a word sketch, of what."""
    plain: bool = False
    """Whether the result is plain text, unless a format is asked for."""


@dataclass(frozen=True)
class Command:
    """A command, which calls the library's function of the same name."""

    name: str
    summary: str
    example: str
    arguments: tuple[Parameter, ...]
    options: tuple[Parameter, ...] = ()
    shared: tuple[str, ...] = ()
    """The names of the shared options that it takes."""
    table: Table | Callable[[Mapping[str, Any]], Table] = field(default_factory=Table)
    """How to show the frame that the function gives; it may depend on the parameters given."""
    charted: Mapping[str, str] = field(default_factory=dict)
    """The options that --plot turns on, each with a pattern for the columns that it adds."""

    run: Callable[[dict[str, Any]], None] | None = None
    """For a command whose result is no frame: does the work, given the parameters."""
