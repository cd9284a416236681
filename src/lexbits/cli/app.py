"""From declarations to a Typer application, and from errors to messages."""

import gc
import inspect
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import lexbits
from lexbits._errors import LexbitsError
from lexbits._notes import logger
from lexbits._options import flag
from lexbits.cli.command import Command, Parameter
from lexbits.cli.commands import COMMANDS
from lexbits.cli.options import SHARED

_MISTAKE = 2


def main() -> None:
    """Run the command line."""
    # A pipe would get the locale's encoding, which may lack most of the world's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Leaving by an exception removes the temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle BLAS threads spin at start-up.
    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(2e-4)  # A thread back from a kernel waits this long for the GIL.
    logger.addHandler(Notes())
    logger.propagate = False
    try:
        application(sys.argv[1:2])(prog_name="lexbits")
    finally:
        gc.freeze()  # Spares the collection of every module at exit.


def application(wanted: Collection[str] | None = None) -> typer.Typer:
    """The application; only the ``wanted`` commands get their parameters, which takes time."""
    app = typer.Typer(
        help="Measure words in bits: collocations, keywords, entropy and divergences.",
        epilog="Try: lexbits collocations sample:python",
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def options(
        version: Annotated[
            bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
        ] = False,
    ) -> None:
        pass

    for command in COMMANDS:
        function = _function(command) if wanted is None or command.name in wanted else lambda: None
        example = f"\b\nExample: lexbits {command.name} {command.example}"
        app.command(command.name, help=command.summary, epilog=example)(function)
    return app


def _version(wanted: bool) -> None:
    if wanted:
        print(f"lexbits {lexbits.__version__}")
        raise typer.Exit


def _function(command: Command) -> Callable[..., None]:
    def run(**values: Any) -> None:
        given = {name: v for name, v in values.items() if v is not None and v is not False}
        if isinstance(paths := given.get("source"), list):
            given["source"] = paths[0] if len(paths) == 1 else [Path(path) for path in paths]
        _run(command, given)

    options = (*command.options, *(SHARED[name] for name in command.shared))
    parameters = [*map(_argument, command.arguments), *map(_option, options)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _argument(parameter: Parameter) -> inspect.Parameter:
    declared = typer.Argument(
        None if parameter.optional else ...,
        help=str(parameter.help),
        metavar=parameter.metavar,
        show_default=False,
    )
    return _typed(parameter, declared)


def _option(parameter: Parameter) -> inspect.Parameter:
    text = parameter.help if isinstance(parameter.help, str) else parameter.help()
    declared = typer.Option(
        False if parameter.type is bool else None,
        *filter(None, (flag(parameter.name), parameter.short)),
        help=text if parameter.default is None else f"{text}  [default: {parameter.default}]",
        metavar=parameter.metavar,
        show_default=False,
        parser=parameter.parser,
    )
    return _typed(parameter, declared)


def _typed(parameter: Parameter, declared: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(parameter.name, kind, default=declared, annotation=parameter.type)


def _run(command: Command, given: dict[str, Any]) -> None:
    try:
        if command.run is not None:
            command.run(given)
        else:
            from lexbits.cli.delivery import deliver

            deliver(command, given)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except LexbitsError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"The system refused: {error}")
    except MemoryError:
        _fail("Out of memory. Give a smaller --memory, so that more goes to disk.")


def _fail(message: str) -> NoReturn:
    _say("Error", message)
    raise typer.Exit(_MISTAKE)


def _say(kind: str, message: str) -> None:
    from lexbits.output.terminal import printable

    print(f"{kind}:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


class Notes(logging.Handler):
    """Shows notes on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        _say("Note", record.getMessage())
