"""When a run ends short of the puzzles that were asked for, and what it then says."""

from __future__ import annotations

from math import sqrt

from sudoku.generator.request import Request
from sudoku.grid import Grid

# So many misses in a row cost about as much as finding out that there are too many grids to list.
CENSUS_STREAK = 256
# Misses in a row that end a run, for each cell squared, since larger grids have rarer puzzles. At
# 9×9 that is 1.7 million, where 20 clues take some 30,000 attempts a puzzle.
STREAK_PER_CELL_SQUARED = 256
MIN_REPEATS = 1024  # with no new puzzle among them, they end a run too
# A run that has found puzzles waits this many times as long as the next should take. The chance of
# giving up on a steady supply is e to the minus this.
WAITS = 32
# Digging ends at a nearly normal number of clues. This far below the mean, in standard deviations,
# lies one attempt in a billion. The sample gives the deviation to within about 6%.
HOPELESS_DEVIATIONS, SAMPLE = 6, 128
# Checks of a puzzle in a row that end a run with a kind or a pattern: some ten seconds at 9×9.
# Larger grids get fewer, as each check takes longer.
MAX_WASTE = 100_000

_MAY_EXIST = "one may still exist, and with a timeout the search goes on for that long"


class Exhausted(ValueError):
    """The generator has no more puzzles of the kind that was asked for.

    `is_proved` tells whether no more exist, or it only found none. From `generate`, `partial` holds
    the puzzles that it made; `stream` has yielded them.
    """

    def __init__(self, message: str, is_proved: bool = False) -> None:
        super().__init__(message)
        self.is_proved = is_proved
        self.partial: list[Grid] = []


def none_left(made: int) -> Exhausted:
    if not made:
        return Exhausted("no such puzzle exists", is_proved=True)
    there_are = "is only 1 such puzzle" if made == 1 else f"are only {made:,} such puzzles"
    return Exhausted(f"there {there_are}; no more exist", is_proved=True)


class Streak:
    """The attempts since the last one that gave a new puzzle, weighed by their work."""

    def __init__(self, request: Request, patience: int) -> None:
        noun = request.kind or "puzzle"
        self.wanted = noun if request.pattern is None else f"{noun} with this pattern"
        self.patience, self.made, self.earlier_work = patience, 0, 0
        self.length = self.work = 0

    def extend(self, work: int = 1) -> None:
        self.length += 1
        self.work += work

    def end(self, work: int = 1) -> None:
        self.made += 1
        self.earlier_work += self.work + work
        self.length = self.work = 0

    def is_overdue(self) -> bool:
        return self.work >= max(self.patience, WAITS * self.earlier_work // max(1, self.made))

    def exhausted(self, detail: str = "") -> Exhausted:
        return Exhausted(
            f"found no {'further' if self.made else 'such'} {self.wanted} "
            f"in {self.length:,} attempts{detail}; {_MAY_EXIST}"
        )


def streak_of_designs(request: Request) -> Streak:
    """For a kind or a pattern, whose work is counted in checks."""
    return Streak(request, MAX_WASTE * 9**2 // max(9, request.layout.side) ** 2)


class Misses:
    """Plain attempts that gave no new puzzle. Their repeats and clues may end a run sooner."""

    def __init__(self, request: Request) -> None:
        self.most_clues = request.most
        self.streak = Streak(request, STREAK_PER_CELL_SQUARED * request.layout.side**4)
        self.repeats = self.streak_repeats = 0
        self.clue_sum = self.clue_squares = 0
        self.fewest_clues = request.layout.side**2

    def add(self, clues: int, is_repeat: bool) -> None:
        self.streak.extend()
        self.streak_repeats += is_repeat
        self.repeats += is_repeat
        if not self.streak.made:
            self.clue_sum += clues
            self.clue_squares += clues * clues
            self.fewest_clues = min(self.fewest_clues, clues)

    def end_streak(self) -> None:
        self.streak.end()
        self.streak_repeats = 0

    def suggest_few_puzzles(self) -> bool:
        return self.repeats > self.streak.made or self.streak.length >= CENSUS_STREAK

    def give_up_if_hopeless(self) -> None:
        streak = self.streak
        if streak.length < SAMPLE:
            return
        only_repeats = self.streak_repeats >= max(MIN_REPEATS, WAITS * streak.made)
        needs_more_clues = not streak.made and self.fewest_clues > self.most_clues
        if streak.is_overdue() or only_repeats or (needs_more_clues and self._is_far_above_clues()):
            detail = f", which left {self.fewest_clues} clues or more"
            raise streak.exhausted(detail if needs_more_clues else "")

    def _is_far_above_clues(self) -> bool:
        mean = self.clue_sum / self.streak.length
        deviation = sqrt(max(1, self.clue_squares / self.streak.length - mean * mean))
        return self.most_clues < mean - HOPELESS_DEVIATIONS * deviation
