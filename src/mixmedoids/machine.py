"""How many threads and how much memory a computation may use."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from numbers import Integral
from pathlib import Path

from mixmedoids.errors import InputError

# Below this many matrix entries, waking a thread costs more than it saves.
ENTRIES_PER_THREAD = 1_000_000
_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def thread_count() -> int:
    """Return the limit in force, else the one in the environment, else the cores at hand."""
    if limit := _limit.get():
        return limit
    for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"):
        if os.environ.get(name, "").isdecimal():
            return max(1, int(os.environ[name]))
    return core_count()


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threads_for(n_jobs: int | None, place: str = "n_jobs") -> int | None:
    """Read a number of threads as scikit-learn does: -1 is all cores, -2 all but one."""
    if n_jobs is None:
        return None
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"{place} is {n_jobs!r}. Use a positive number, or -1 for all cores.")
    return int(n_jobs) if n_jobs > 0 else max(1, core_count() + 1 + n_jobs)


@contextmanager
def limited_threads(count: int | None) -> Iterator[None]:
    token = _limit.set(count or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


@cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """Return a pool of this process: a forked child cannot use its parent's threads."""
    return ThreadPoolExecutor(workers, initializer=_limit.set, initargs=(1,))


def in_slices(work: Callable[[int, int], object], length: int, entries: int) -> None:
    """Call work(begin, end) on slices that cover range(length), in threads if that pays."""
    if entries < 2 * ENTRIES_PER_THREAD or (threads := thread_count()) == 1:
        work(0, length)
        return
    parts = min(threads, length, entries // ENTRIES_PER_THREAD)
    edges = [length * part // parts for part in range(parts + 1)]
    list(_pool(os.getpid(), threads).map(work, edges, edges[1:]))


def free_memory() -> int:
    """Return the bytes that this process can still get, within any container or ulimit."""
    import psutil

    process = psutil.Process()
    free = [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS"):
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            free.append(limit - process.memory_info().vms)
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            free.append(int(Path("/sys/fs/cgroup", name).read_text()) - process.memory_info().rss)
    return max(0, min(free))


def check_matrix_fits(rows: int, columns: int, remedy: str) -> None:
    needed = 8 * rows * columns
    if needed > 2**28 and needed > (free := free_memory()):
        raise InputError(
            f"The {rows:,} x {columns:,} distance matrix needs {needed / 1e9:,.1f} GB of memory, "
            f"but {free / 1e9:,.1f} GB is free. {remedy}"
        )
