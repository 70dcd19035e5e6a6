"""Runs batches of work on several cores, or in this process when that is quicker."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from typing import Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Is told the name of a stage, the work done and the work in all.
Progress = Callable[[str, int, int], None]

START_METHOD_VARIABLE = "SITE_BUILD_START_METHOD"


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Results come in the order of the batches, so output never depends on `jobs`."""

    def __init__(self, jobs: int | None = None, progress: Progress | None = None) -> None:
        self._jobs = jobs or _cores()
        self._progress = progress
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(
        self, stage: str, work: Callable[[Item], Result], batches: Sequence[Item]
    ) -> Iterator[Result]:
        alone = self._jobs == 1 or len(batches) < 2
        results = map(work, batches) if alone else self._spread(work, batches)
        for done, result in enumerate(results, start=1):
            if self._progress:
                self._progress(stage, done, len(batches))
            yield result

    def prepare(self, warm_up: Callable[[], object]) -> None:
        """Gives idle workers, if there are any, something to do while this process is busy."""
        if self._pool:
            for _ in range(self._jobs):
                self._pool.submit(warm_up)

    def _spread(self, work: Callable[[Item], Result], batches: Sequence[Item]) -> Iterator[Result]:
        pool = self._pool = self._pool or _start_pool(self._jobs)
        # A short queue keeps finished batches from piling up in memory.
        queue: deque[Future[Result]] = deque()
        try:
            for batch in batches:
                queue.append(pool.submit(work, batch))
                if len(queue) > 4 * self._jobs:
                    yield queue.popleft().result()
            while queue:
                yield queue.popleft().result()
        finally:
            # After a failure, no worker may still be writing while the caller cleans up.
            wait([future for future in queue if not future.cancel()])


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


def _start_pool(jobs: int) -> Executor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context(os.environ.get(START_METHOD_VARIABLE))
    return ProcessPoolExecutor(jobs, context, initializer=_prepare_worker)


def _prepare_worker() -> None:
    # Runs form no cycles, and looking for some would triple the cost of loading.
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker that outlived a killed build would hold its lock and write into its folder."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
