"""Worker processes, for the work that holds the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from joblib.externals.loky import get_reusable_executor

R = TypeVar("R")


def in_process(processes: int, function: Callable[..., R], *arguments: Any) -> R:
    """Call a function in one of a pool of processes, and wait for it.

    Unlike `multiprocessing`, loky does not import the user's script again in each worker.
    """
    return cast(R, get_reusable_executor(processes).submit(function, *arguments).result())
