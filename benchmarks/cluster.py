"""How counting on Dask scales with its workers, and what it moves between them.

The cluster is on this machine, so it can have no more workers than there are cores.
"""

import argparse
import os
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

import lexbits as lb
from benchmarks.corpora import DATA, corpus
from benchmarks.interactive import indexed
from benchmarks.timing import hardware, print_table, row


def _measured(source: lb.Corpus, scratch: Path, **options: object) -> tuple[str, ...]:
    """The time, this process's share of it, the scratch files' peak, and the loopback traffic."""
    lb.collocations([corpus("small")], scratch=scratch, quiet=True, **options)  # Loads the kernels.
    finished, peak = threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.25):
            with suppress(OSError):
                peak = max(peak, sum(f.stat().st_size for f in scratch.glob("*/*")))

    watcher = threading.Thread(target=watch)
    watcher.start()
    sent, own, start = psutil.net_io_counters().bytes_sent, time.process_time(), time.perf_counter()
    lb.collocations(source, top=20, scratch=scratch, **options)
    seconds, own = time.perf_counter() - start, time.process_time() - own
    sent = psutil.net_io_counters().bytes_sent - sent
    finished.set()
    watcher.join()
    return f"{seconds:.1f} s", f"{own:.1f} s", f"{peak / 1e6:,.0f} MB", f"{sent / 1e6:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=sorted({1, os.cpu_count() or 1}))
    print(hardware(), end="\n\n")
    source, rows = indexed(), []
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        for workers in parser.parse_args().workers:
            rows.append(row(f"{workers} threads", *_measured(source, Path(folder), jobs=workers)))
            local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
            with LocalCluster(n_workers=workers, **local) as cluster, Client(cluster) as client:
                figures = _measured(source, Path(folder), scheduler=client)
            rows.append(row(f"{workers} workers", *figures))
    headers = "bigrams of 100 M words", "time", "CPU of your process", "scratch", "messages"
    print_table(headers, rows)


if __name__ == "__main__":
    main()
