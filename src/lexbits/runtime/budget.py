"""How a memory budget is shared out."""

import re
from dataclasses import dataclass

from lexbits._errors import OptionError
from lexbits._notes import note

_UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)

_LIBRARIES = 200_000_000  # Python, Polars and Numba, before any text.
_MOST_BYTES = 1 << 60
_PROCESS = 100_000_000
_SMALLEST_TASK = 12_000_000
_ROWS_A_TASK = 1 << 21  # Larger tasks are no faster.
_BATCH_BYTES = 1 << 22


def parse_size(size: int | str) -> int:
    """Bytes from ``2GB``, ``500M``, ``1.5GiB`` or a plain number."""
    match = _SIZE.fullmatch(str(size))
    if not match or not float(match[1]):
        raise OptionError(f"Cannot read {size!r} as an amount of memory. Try 500MB or 2GB.")
    unit = (1024 if match[3] else 1000) ** _UNITS[(match[2] or "").lower()]
    return int(min(float(match[1]) * unit, _MOST_BYTES))


@dataclass(frozen=True)
class Budget:
    """The sizes that keep a run within its memory.

    Of what the libraries leave, a quarter goes to the running tasks, at most half to the stores
    and the cache, and the rest is for the vocabulary.
    """

    jobs: int
    spare: int
    task_bytes: int
    remote: bool = False
    saving: bool = False
    """Larger shards are a little slower to make, and quicker for every later question."""

    @classmethod
    def share(cls, memory: int, jobs: int) -> "Budget":
        """Share out ``memory`` bytes, with fewer jobs if they would not fit."""
        spare = max(memory - _LIBRARIES, 0)
        if spare < 4 * _SMALLEST_TASK:
            note(
                "lexbits itself needs about 250MB, which is more than --memory gives. "
                "Working in the smallest steps, with everything else on disk."
            )
        jobs = max(1, min(jobs, spare // (4 * _SMALLEST_TASK)))
        return cls(jobs, spare, max(spare // (4 * jobs), _SMALLEST_TASK))

    @property
    def _scale(self) -> int:
        """A large cluster takes larger steps: its files number shards times partitions."""
        return min(max(self.jobs // 4, 1), 16) if self.remote else 1

    @property
    def batch_bytes(self) -> int:
        """How much text one task tokenises."""
        return min(self.task_bytes // 32, _BATCH_BYTES * max(self._scale, 4 * self.saving))

    @property
    def processes(self) -> int:
        """How many worker processes there is room for; 1 means none beside this one."""
        return 1 if self.remote else max(1, min(self.jobs, self.spare // (8 * _PROCESS)))

    def rows(self, bytes_a_row: int) -> int:
        """How many rows one task takes, if it needs so much working memory for each."""
        return max(1, min(self.task_bytes // bytes_a_row, _ROWS_A_TASK * self._scale))
