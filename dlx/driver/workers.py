"""Running workers side by side for a short while.

No thread outlives the call that needs it, so there is nothing to leak, and nothing that a fork
could leave half alive.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threading import Thread

SLICE = 2_000_000  # work between two looks at the clock and at Ctrl-C: about a millisecond
SOLO_SECONDS = 0.002  # threads join only a job that has lasted this long
EPOCH_SECONDS = 0.04

Check = Callable[[], None]  # called now and then; it raises to stop the work
T = TypeVar("T")


class Epoch:
    """Each worker is called again and again, until it returns False or the epoch is over."""

    def __init__(self, seconds: float) -> None:
        self.end = perf_counter() + seconds
        self.failures: list[BaseException] = []
        self.threads: list[Thread] = []

    def stop(self) -> None:
        self.end = 0.0

    @property
    def is_over(self) -> bool:
        return perf_counter() >= self.end

    def run(self, workers: Sequence[Callable[[], bool]]) -> None:
        """The calling thread is the first worker, so that it is the one to see Ctrl-C."""
        if len(workers) == 1:
            self._work(workers[0])
            return
        from threading import Thread

        threads = self.threads
        try:
            for worker in workers[1:]:
                thread = Thread(target=self._work_in_thread, args=(worker,), name="dlx worker")
                try:
                    thread.start()
                except RuntimeError as error:
                    raise MemoryError("could not start a thread") from error
                threads.append(thread)
            self._work(workers[0])
            for thread in threads:
                thread.join()
        finally:
            self.stop()
            for thread in threads:
                thread.join()
        if self.failures:
            raise self.failures[0]

    def _work(self, worker: Callable[[], bool]) -> None:
        while worker() and not self.is_over:
            pass

    def _work_in_thread(self, worker: Callable[[], bool]) -> None:
        try:
            self._work(worker)
        except BaseException as failure:
            self.failures.append(failure)
            self.stop()


class _Abandoned(Exception):
    """Unwinds a task whose result is no longer wanted."""


def side_by_side(tasks: Sequence[Callable[[Check], T]], check: Check) -> list[T]:
    """The results of tasks that each get a thread, and a check to call now and then.

    Only the caller's thread runs `check`. If that or a task raises, the other tasks stop.
    """
    epoch, results = Epoch(inf), {}

    def check_epoch() -> None:
        if epoch.is_over:
            raise _Abandoned

    def run(index: int) -> bool:
        with suppress(_Abandoned):
            results[index] = tasks[index](check_epoch if index else check)
        for thread in () if index else epoch.threads:
            thread.join(EPOCH_SECONDS)
            while thread.is_alive():
                check()
                thread.join(EPOCH_SECONDS)
        return False

    epoch.run([partial(run, index) for index in range(len(tasks))])
    return [results[index] for index in range(len(tasks))]


def in_chunks(task: Callable[[slice, Check], None], size: int, step: int, threads: int) -> None:
    """Run the task on slices of `step` that cover `size`. Each goes to the next free thread."""
    starts = count(0, step)  # threads may share this, but not the iterator of a range

    def work(check: Check) -> None:
        while (start := next(starts)) < size:
            check()
            task(slice(start, start + step), check)

    side_by_side([work] * max(1, min(threads, -(-size // step))), lambda: None)
