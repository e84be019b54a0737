"""Running workers side by side for a short while.

No thread outlives the call that needs it, so there is nothing to leak, and nothing that a fork
could leave half alive.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threading import Thread

SLICE = 2_000_000  # work between two looks at the clock and at Ctrl-C: about a millisecond
SOLO_SECONDS = 0.002  # threads join only a job that has lasted this long
SHIFT_SECONDS = 0.04


class Shift:
    """Each worker is called again and again, until it returns False or the shift is over."""

    def __init__(self, seconds: float) -> None:
        self.end = perf_counter() + seconds
        self.failures: list[BaseException] = []
        self.threads: list[Thread] = []

    def stop(self) -> None:
        self.end = 0.0

    @property
    def is_over(self) -> bool:
        return perf_counter() >= self.end

    def others_are_busy(self, patience: float) -> bool:
        """For the first worker: wait for the other threads, but not for long."""
        for thread in self.threads:
            thread.join(patience)
            if thread.is_alive():
                return True
        return False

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
