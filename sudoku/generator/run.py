"""One run of the generator: the attempts in order, less the misses and the repeats."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import blake2b
from itertools import chain, repeat
from typing import TypeVar

from dlx.extension import Check, Monitor, side_by_side
from sudoku.generator.attempts import Attempts, Found
from sudoku.generator.census import census_of
from sudoku.generator.exhaustion import Misses, none_left, streak_of_designs
from sudoku.generator.request import Request
from sudoku.rules import Layout

# Attempts are made in chunks. The work of one is taken to be its cells squared: a check for each
# cell, in time that grows with the cells.
FIRST_CHUNK_WORK = 5 << 18  # 200 attempts at 9×9, so that a slow variant gives puzzles soon
FIRST_QUICK_CHUNK = 1000  # attempts on a light classic grid: they fill the lanes, for 30 ms
MIN_THREAD_WORK = 1 << 19  # a few milliseconds, which repay the start of a thread
CHUNK_SECONDS = 0.5  # chunks double up to this time, which is the most that a timeout loses
MAX_CHUNK_CELLS = 1 << 20  # bounds the memory
# Up to this side, a kind or a pattern spends its time in Python, where threads only get in the way.
MAX_LIGHT_SIDE = 9

T = TypeVar("T")


class Seen:
    """A set of puzzles that keeps eight bytes of each, where a `set` would keep over a hundred.

    Two more bytes of the hash choose a bucket. A collision would only pass over a new puzzle.
    """

    def __init__(self) -> None:
        self._buckets: dict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, cells: bytes) -> bool:
        """Whether the puzzle is new."""
        digest = blake2b(cells, digest_size=10).digest()
        bucket, rest = self._buckets[digest[:2]], digest[2:]
        if rest in bucket:
            return False
        bucket += rest
        return True


class Run:
    """All that decides the next puzzle is counted in attempts, never in chunks or seconds."""

    def __init__(self, request: Request, key: int, wanted: int, monitor: Monitor) -> None:
        self.request, self.key, self.wanted, self.monitor = request, key, wanted, monitor
        self.made, self.seen = 0, Seen()

    def puzzles(self) -> Iterator[tuple[Layout, Found]]:
        self.monitor.restart()
        request = self.request
        is_plain = request.kind is None and request.pattern is None
        supply = zip(repeat(request.layout), self._supply()) if is_plain else self._designs()
        while self.made < self.wanted:
            found = next(supply)
            self.made += 1
            yield found

    def _check(self) -> None:
        self.monitor.check(self.made, self.made, lambda: self.made / self.wanted)

    def _supply(self) -> Iterator[Found]:
        """New puzzles, until it raises Exhausted."""
        attempts, misses = Attempts(self.request, self._check), Misses(self.request)
        layout, work, may_take_census = self.request.layout, attempts.size**2, True
        is_quick = layout.is_classic and layout.side <= MAX_LIGHT_SIDE
        first_chunk = FIRST_QUICK_CHUNK if is_quick else max(1, FIRST_CHUNK_WORK // work)
        for clues, found in self._in_order(attempts.make, work, first_chunk, self.monitor.threads):
            if found and self.seen.add(found[0]):
                misses.end_streak()
                yield found
                continue
            misses.add(clues, is_repeat=bool(found))
            if may_take_census and misses.suggest_few_puzzles():
                may_take_census = False
                census = census_of(self.request, attempts.keeps_clues_for_grade, self._check)
                if census is not None:
                    for found in census.shuffled(self.key):
                        self._check()
                        if self.seen.add(found[0]):
                            yield found
                    raise none_left(self.made)
            if self.monitor.timeout is None:
                misses.give_up_if_hopeless()

    def _designs(self) -> Iterator[tuple[Layout, Found]]:
        """The same, where attempts differ much in their work."""
        from sudoku.generator.designs import designs

        request, streak = self.request, streak_of_designs(self.request)
        is_light = request.layout.side <= MAX_LIGHT_SIDE and request.target is None
        threads = 1 if is_light else self.monitor.threads
        for work, layout, found in self._in_order(
            partial(designs, request), FIRST_CHUNK_WORK, 1, threads
        ):
            if found and self.seen.add(found[0] + repr(layout.rules).encode()):
                streak.end(work)
                yield layout, found
                continue
            streak.extend(work)
            if self.monitor.timeout is None and streak.is_overdue():
                raise streak.exhausted()

    def _in_order(
        self,
        make: Callable[[int, int, int, Check], list[T]],
        work: int,
        capacity: int,
        most_threads: int,
    ) -> Iterator[T]:
        """Every attempt. A chunk has about as many as the missing puzzles are likely to take."""
        size, first = self.request.layout.side**2, 0
        while True:
            likely = (self.wanted - self.made) * (first + 1) // (self.made + 1)
            threads = min(most_threads, 1 + likely * work // MIN_THREAD_WORK, likely)
            count, started = min(capacity, -(-likely // threads)), self.monitor.seconds
            tasks = [partial(make, self.key, first + k * count, count) for k in range(threads)]
            yield from chain.from_iterable(side_by_side(tasks, self._check))
            first += count * threads
            if count == capacity and self.monitor.seconds - started < CHUNK_SECONDS / 2:
                capacity = min(2 * capacity, MAX_CHUNK_CELLS // size)
