"""Counting solutions: on this machine's threads or on an executor, with or without checkpoints."""

from contextlib import ExitStack
from math import inf
from os import PathLike
from typing import Any, Protocol

from dlx.crew import Crew, Literals, Subtree
from dlx.engines import kernels
from dlx.kernels.matrix import Matrix
from dlx.kernels.search import Search
from dlx.watch import Watch, at_least

DEFAULT_MEMO_BYTES = 1 << 30


class Count(Protocol):
    """A count in progress. The total is `solutions` plus the solutions in `untried()`."""

    @property
    def solutions(self) -> int: ...
    @property
    def is_done(self) -> bool: ...
    def advance(self, wanted: float) -> None: ...
    def untried(self) -> list[Subtree]: ...
    def fraction(self) -> float: ...


class LocalCount(Crew):
    def __init__(self, matrix: Matrix, subtrees: list[Subtree], memo: int, watch: Watch) -> None:
        def new_search() -> Search:
            share = memo // watch.threads
            return Search(*kernels(matrix, watch.engine), listing=False, memo_bytes=share)

        super().__init__(new_search, subtrees, watch)

    @property
    def solutions(self) -> int:
        return self.count

    @property
    def is_done(self) -> bool:
        return not self.pieces

    def advance(self, wanted: float) -> None:
        """Work for a moment, or until there are `wanted` more solutions."""
        self.wanted = wanted
        self.work_shift()
        self.collect()


def memo_bytes(memo: bool | int) -> int:
    return DEFAULT_MEMO_BYTES if memo is True else min(at_least(0, memo, "memo"), 1 << 40)


def count(
    matrix: Matrix,
    literals: Literals,
    limit: int | None,
    memo: bool | int,
    checkpoint_path: str | PathLike[str] | None,
    executor: Any,
    watch: Watch,
) -> int:
    earlier, subtrees, checkpoint = 0, [(literals, 1.0)], None
    if checkpoint_path is not None:
        from dlx.checkpoint import Checkpoint

        checkpoint = Checkpoint(checkpoint_path, matrix, literals)
        earlier, subtrees = checkpoint.open()

    with ExitStack() as cleanup:
        counter: Count
        if executor is None:
            counter = LocalCount(matrix, subtrees, memo_bytes(memo), watch)
        else:
            from dlx.cluster import RemoteCount

            counter = RemoteCount(matrix, subtrees, memo_bytes(memo), executor, watch)
            cleanup.callback(counter.close)

        has_begun = False
        while True:
            total = earlier + counter.solutions
            is_done = counter.is_done or (limit is not None and total >= limit)
            # Only here, between shifts, do the total and the untried subtrees agree.
            if checkpoint and (is_done or watch.seconds_left <= 0 or checkpoint.is_due()):
                checkpoint.save(total, counter.untried())
            if is_done:
                return total if limit is None else min(total, limit)
            if has_begun:
                watch.check(total, total, counter.fraction)
            counter.advance(inf if limit is None else limit - total)
            has_begun = True
