"""The exceptions that lexbits raises, and the wording that they share."""

import difflib
import errno
import importlib
import sys
from collections.abc import Iterable
from types import ModuleType

_MOST_LISTED = 25


class LexbitsError(Exception):
    """The root of every error that lexbits raises on purpose."""


class InputError(LexbitsError, ValueError):
    """A source, table or array cannot be used as it is."""


class OptionError(LexbitsError, ValueError):
    """An option has a value that is not valid, alone or with the others."""


class StorageError(LexbitsError, OSError):
    """An index, a result or a temporary file cannot be written or opened."""


class ClusterError(LexbitsError, ConnectionError):
    """The Dask cluster cannot be reached or used."""


class MissingExtraError(LexbitsError, ImportError):
    """The work needs a library that comes with an extra."""


def is_closed_pipe(error: BaseException) -> bool:
    """Whether writing failed because the reader has gone, which Windows reports as EINVAL."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")


def listing(names: Iterable[object], most: int = _MOST_LISTED) -> str:
    """Names joined by commas, cut short with a count of the rest."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def unknown(what: str, given: object, valid: Iterable[object]) -> OptionError:
    """The error for a name that is not among the valid ones, with the nearest suggested."""
    names = [str(name) for name in valid]
    by_lower = {name.lower(): name for name in names}
    nearest = difflib.get_close_matches(str(given).lower(), by_lower, n=1)
    hint = f" Did you mean {by_lower[nearest[0]]!r}?" if nearest else ""
    return OptionError(f"Unknown {what} {given!r}.{hint} Choose from: {listing(names)}.")


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the {extra!r} extra, which brings {module.partition('.')[0]}. "
            f'Install it with: pip install "lexbits[{extra}]" '
            f'(in a checkout: pip install ".[{extra}]")'
        ) from error
