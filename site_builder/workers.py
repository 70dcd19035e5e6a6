"""Runs batches of work on several cores, or in this process when that is quicker."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Is told the name of a stage, the work done and the work in all.
Progress = Callable[[str, int, int], None]

# Windows refuses a larger pool.
_MOST_ON_WINDOWS = 61
START_METHOD_VARIABLE = "SITE_BUILD_START_METHOD"

# In a worker: what to do with a batch, and the batches that it was forked with.
_assignment: tuple[Callable[[Any], object], Sequence[object]]


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Results come in the order of the batches, so output never depends on `jobs`."""

    def __init__(self, jobs: int | None = None, progress: Progress | None = None) -> None:
        self._jobs = min(
            jobs or _cores(), _MOST_ON_WINDOWS if sys.platform == "win32" else sys.maxsize
        )
        self._progress = progress
        self._chores: list[Callable[[], object]] = []

    def meanwhile(self, chore: Callable[[], object]) -> None:
        """Gives this process something to do when it next waits for workers, if it does."""
        self._chores.append(chore)

    def map(
        self,
        stage: str,
        work: Callable[[Item], Result],
        batches: Sequence[Item],
        *,
        portable: bool = True,
    ) -> Iterator[Result]:
        """Work that is not `portable` holds too much to send, so only forked workers share it."""
        alone = self._jobs == 1 or len(batches) < 2 or not (portable or _start_method() == "fork")
        results = map(work, batches) if alone else _spread(work, batches, self._jobs, self._chores)
        for done, result in enumerate(results, start=1):
            if self._progress:
                self._progress(stage, done, len(batches))
            yield result


def in_batches(
    items: Iterable[Item], weigh: Callable[[Item], int], capacity: int
) -> list[list[Item]]:
    """Consecutive items, up to `capacity` in weight. A heavier item is a batch by itself."""
    batches: list[list[Item]] = []
    room = 0
    for item in items:
        weight = weigh(item)
        if weight > room or not batches:
            batches.append([])
            room = capacity
        batches[-1].append(item)
        room -= weight
    return batches


def _start_method() -> str | None:
    return os.environ.get(START_METHOD_VARIABLE) or ("fork" if sys.platform == "linux" else None)


def _spread(
    work: Callable[[Item], Result],
    batches: Sequence[Item],
    jobs: int,
    chores: list[Callable[[], object]],
) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Workers that are forked now already have the batches, and need only be told which to do.
    forked = _start_method() == "fork"
    context = multiprocessing.get_context(_start_method())
    given = (work, batches if forked else ())
    pool = ProcessPoolExecutor(min(jobs, len(batches)), context, _prepare_worker, given)
    started: Iterator[Future[Result]] = (
        pool.submit(_do_own, number) if forked else pool.submit(_do, batch)
        for number, batch in enumerate(batches)
    )
    try:
        # A short queue keeps finished batches from piling up in memory.
        queue = deque(islice(started, 16 * jobs))
        while chores:
            chores.pop()()
        while queue:
            queue.extend(islice(started, 1))
            yield queue.popleft().result()
    finally:
        # After a failure, no worker may still be writing while the caller cleans up.
        pool.shutdown(cancel_futures=True)


def _do(batch: object) -> Any:
    return _assignment[0](batch)


def _do_own(number: int) -> Any:
    return _do(_assignment[1][number])


def _prepare_worker(work: Callable[[Any], object], batches: Sequence[object]) -> None:
    global _assignment
    _assignment = work, batches
    # Runs form no cycles, and looking for some would triple the cost of loading.
    gc.disable()
    # A collection would write to every object that is shared with the parent, and so copy it.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker that outlived a killed build would hold its lock and write into its folder."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
