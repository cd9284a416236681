"""Running a function over many items, in order and within a budget."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Protocol, TypeVar

from numpy.typing import NDArray

from lexbits._errors import OptionError
from lexbits._notes import progress, silence
from lexbits._options import Running, whole_number
from lexbits.runtime.budget import Budget, parse_size
from lexbits.runtime.store import Held, Store, Stored

T = TypeVar("T")
R = TypeVar("R")

_NO_MORE = object()


class _Pending(Protocol):
    def result(self) -> Any: ...


class _Executor(Protocol):
    def submit(self, function: Callable[[Any], Any], item: Any, /) -> _Pending: ...


@dataclass(frozen=True)
class Runner:
    """Threads or a cluster, and the stores of one piece of work."""

    budget: Budget
    executor: _Executor
    scratch: Path | None
    cleanup: ExitStack
    local: "Runner | None" = None
    """Beside a cluster, the threads of this process."""

    @property
    def here(self) -> "Runner":
        """The runner for work that needs this process's objects."""
        return self.local or self

    @property
    def remote(self) -> bool:
        """Whether tasks run in other processes, which share only files with this one."""
        return self.local is not None

    def map(
        self, function: Callable[[T], R], items: Iterable[T], description: str | None = None
    ) -> Iterator[R]:
        """Results in the order of the items, with only a few under way at a time."""
        total = len(items) if isinstance(items, Sized) else None
        waiting: deque[_Pending] = deque()
        with progress(description or "", total) as advance:
            for item in chain(items, repeat(_NO_MORE)):
                if item is not _NO_MORE:
                    waiting.append(self.executor.submit(function, item))
                    if len(waiting) <= 2 * self.budget.jobs:
                        continue
                if not waiting:
                    return
                yield waiting.popleft().result()
                if description:
                    advance(1)

    def store(self, share: float, lasting: bool = False) -> Store:
        """A store with this share of the spare memory. Unless lasting, it ends with the work."""
        store = Store(0 if self.remote else int(self.budget.spare * share), self.scratch)
        self.cleanup.push(lambda failure, *_: store.close() if failure or not lasting else None)
        return store

    def share(self, array: NDArray[Any]) -> Stored:
        """An array that every task reads, in a form that is cheap to send."""
        return self.store(0).keep(array) if self.remote else Held(array)


@contextmanager
def running(options: Running) -> Iterator[Runner]:
    """Start what the running options ask for; stop it and remove its files on the way out."""
    jobs, memory, scratch = options.get("jobs"), options.get("memory"), options.get("scratch")
    folder = None if scratch is None else Path(scratch)
    if folder is not None and not folder.is_dir():
        raise OptionError(f"--scratch needs a folder that exists, and {str(folder)!r} is none.")
    given = None if memory is None else parse_size(memory)
    cores = _cores() if jobs is None else whole_number("jobs", jobs, 1)
    # The stores are cleaned up last, when no task can write to them any more.
    with silence(bool(options.get("quiet"))), ExitStack() as stores, ExitStack() as executors:
        budget = Budget.share(given or _default_memory(), cores)
        threads = ThreadPoolExecutor(budget.jobs, thread_name_prefix="lexbits")
        executors.callback(threads.shutdown, cancel_futures=True)
        runner = Runner(budget, threads, folder, stores)
        if options.get("scheduler") is not None:
            from lexbits.runtime.cluster import Cluster

            cluster = Cluster(options["scheduler"], folder, executors)
            runner = Runner(cluster.budget(budget, given), cluster, folder, stores, runner)
        yield runner


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _default_memory() -> int:
    """Half of what is free, in the machine or in the container."""
    import psutil

    free: int = psutil.virtual_memory().available
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        if os.access(path, os.R_OK) and (limit := Path(path).read_bytes().strip()).isdigit():
            free = min(free, int(limit))
    return max(free // 2, 400_000_000)
