"""The generator's two calls, and what they return."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from dlx import SearchTimeout
from dlx.extension import Monitor, Reporter, at_least, integer
from sudoku.generator.exhaustion import Exhausted
from sudoku.generator.patterns import pattern_of
from sudoku.generator.request import layout_for, request_of, sample_of
from sudoku.generator.run import Run
from sudoku.grid import Grid
from sudoku.notation.spec import spec_of
from sudoku.rules import Box, Rules


class Puzzle(Grid):
    """A generated grid, which knows its solution."""

    __slots__ = ("_solved",)
    _solved: bytes

    @property
    def solution(self) -> Grid:
        return Grid.of(self._solved, self.layout, self.symbols)


def generate(
    n: int,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | None = None,
    *,
    clues: int | tuple[int, int] | range | None = None,
    rating: float | tuple[float, float] | None = None,
    technique: str | None = None,
    kind: str | None = None,
    pattern: str | Grid | Iterable[Any] | None = None,
    side: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    progress: Reporter | None = None,
) -> list[Puzzle]:
    """`n` distinct unique puzzles, minimal unless `clues` (a number, or low and high) is given.

    `rating` is (low, high), with both included, and `technique` is that of the hardest step.
    A `kind`, "killer" or "jigsaw", makes its own cages or regions. `pattern` gives the cells of the
    clues, as a picture such as "x..x ...", a mask or a list.
    Raises Exhausted or dlx.SearchTimeout, whose `partial` holds the puzzles made so far.

    >>> [puzzle] = generate(1, seed=7, clues=30)
    >>> 81 - str(puzzle).count("."), "." in str(puzzle.solution)
    (30, False)
    """
    puzzles: list[Puzzle] = []
    try:
        puzzles += stream(
            n,
            seed,
            symmetry,
            difficulty,
            clues=clues,
            rating=rating,
            technique=technique,
            kind=kind,
            pattern=pattern,
            side=side,
            box=box,
            symbols=symbols,
            rules=rules,
            timeout=timeout,
            threads=threads,
            progress=progress,
        )
    except (SearchTimeout, Exhausted) as stopped:
        stopped.partial = puzzles
        raise
    return puzzles


def stream(
    n: int,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | None = None,
    *,
    clues: int | tuple[int, int] | range | None = None,
    rating: float | tuple[float, float] | None = None,
    technique: str | None = None,
    kind: str | None = None,
    pattern: str | Grid | Iterable[Any] | None = None,
    side: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    progress: Reporter | None = None,
) -> Iterator[Puzzle]:
    """The puzzles of `generate`, lazily. A bad request is refused at once."""
    spec = spec_of(box, symbols, rules)
    chosen = None if pattern is None else pattern_of(pattern)
    usual_side = spec.side or (chosen and chosen.side) or 9
    layout = layout_for(kind, usual_side if side is None else integer(side, "side"), spec)
    if spec.side not in (None, layout.side):
        raise ValueError(f"side is {side}, but the box, symbols or rules are for {spec.side}")
    target = None
    if rating is not None or technique is not None:
        from sudoku.grading.target import target_of

        target = target_of(sample_of(kind, layout), rating, technique)
    cells = None if chosen is None else chosen.cells(layout)
    request = request_of(layout, symmetry, clues, difficulty, target, kind, cells)
    monitor = Monitor("auto", timeout, threads, progress)
    run = Run(request, request.key(seed), at_least(0, n, "n"), monitor)

    def puzzles() -> Iterator[Puzzle]:
        for own_layout, (cells, solved) in run.puzzles():
            puzzle = Puzzle.of(cells, own_layout, spec.symbols)
            puzzle._solved = solved
            yield puzzle

    return puzzles()
