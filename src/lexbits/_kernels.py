"""How hot loops become native code.

Numba's cache does not notice a change in another file, so a kernel calls only kernels, and reads
only constants, of its own file or ones that the index format fixes.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from lexbits._notes import note

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function of arrays on first use; it runs without the GIL."""
    try:
        compiled = numba.njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        compiled = numba.njit(nogil=True, error_model="numpy")(function)
    return cast(F, compiled)


def inline(function: F) -> F:
    """Compile a small function into the kernels that call it."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause of a first run."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("lexbits."):
            self.said = True
            note("Compiling for this machine, once: a few seconds.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
