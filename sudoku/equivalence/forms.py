"""The canonical form of one puzzle, or of many."""

from __future__ import annotations

from collections.abc import Iterable

from dlx.extension import Check, Monitor, in_chunks
from sudoku.equivalence._minlex import LARGEST_SIDE, Minlex
from sudoku.errors import Malformed, Status
from sudoku.grid import Grid, PuzzleLike, as_grid
from sudoku.notation.cells import with_marks
from sudoku.notation.symbols import DEFAULT
from sudoku.rules import Box, Layout, Rules
from sudoku.solving.gathering import gathered

CHUNK = 512  # grids between two looks at Ctrl-C: a few milliseconds, which also repay a thread


def canonical(
    puzzle: PuzzleLike,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
) -> Grid:
    """The least of the puzzle's equivalents, which is the same for all of them.

    It need not have one solution, or any. Raises ValueError for a classic grid beyond 9×9, and
    for rules with lines or outside clues.

    >>> canonical("4.....2..1......")
    Grid('.......1..2..3..')
    """
    grid = as_grid(puzzle, box, symbols, rules)
    if not grid.layout.is_classic:
        from sudoku.equivalence.variants import least_image

        return least_image(grid)
    minlex = _minlex_of(grid.layout)
    if grid.marks:
        marks = list(minlex.of_marks(grid.marks))
        return Grid.of(*with_marks(marks, grid.layout, DEFAULT[: grid.side]))
    cells = bytearray(grid.cells)
    minlex.of_clues(cells)
    return Grid.of(bytes(cells), grid.layout)


def canonical_many(
    puzzles: Iterable[PuzzleLike],
    threads: int | None = None,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
) -> list[Grid]:
    """The canonical forms of puzzles of one size, in order. A malformed one raises Malformed.

    >>> len(set(canonical_many(["1234341221434321", "4321214334121234", "1234341223414123"])))
    2
    """
    monitor = Monitor(threads=threads)
    if iter(puzzles) is puzzles:  # a faulty one is read again, for the reason
        puzzles = list(puzzles)
    layout, cells, status, special = gathered(puzzles, box, symbols, rules, monitor.threads)
    size, apart = layout.side**2, {k: g for grids in special.values() for k, g in grids.items()}
    index = -1
    while (index := status.find(Status.MALFORMED, index + 1)) >= 0:
        if index not in apart:
            raise Malformed(f"puzzle {index}: {_fault(list(puzzles)[index], box, symbols, rules)}")
        cells[index * size : (index + 1) * size] = bytes(size)
    if len(apart) < len(status):
        if layout.is_classic:
            canonicalize_cells(cells, layout, monitor.threads)
        else:
            plain = (k for k in range(len(status)) if k not in apart)
            apart |= {k: Grid.of(bytes(cells[k * size : (k + 1) * size]), layout) for k in plain}
    values, digits, grid_of = bytes(cells), DEFAULT[: layout.side], Grid.of
    forms = [grid_of(values[at : at + size], layout, digits) for at in range(0, len(values), size)]
    for index, grid in apart.items():
        forms[index] = canonical(grid)
    return forms


def canonicalize_cells(cells: bytearray, layout: Layout, threads: int | None = None) -> None:
    """Replace many classic grids, given as `side * side` values each, with their forms."""

    def replace(chunk: slice, _: Check) -> None:
        _minlex_of(layout).of_clues(memoryview(cells)[chunk])

    in_chunks(replace, len(cells), CHUNK * layout.side**2, Monitor(threads=threads).threads)


def has_minlex_form(layout: Layout) -> bool:
    return layout.is_classic and layout.side <= LARGEST_SIDE


def _minlex_of(layout: Layout) -> Minlex:
    side = layout.side
    if not has_minlex_form(layout):
        raise ValueError(
            f"a classic grid has a canonical form up to {LARGEST_SIDE}×{LARGEST_SIDE}, "
            f"not at {side}×{side}; only shuffle can transform it"
        )
    assert layout.box
    return Minlex(*layout.box)


def _fault(puzzle: PuzzleLike, box: Box | None, symbols: str | None, rules: Rules | None) -> str:
    try:
        as_grid(puzzle, box, symbols, rules)
    except (Malformed, TypeError) as error:
        return str(error)
    return "it is not a grid of this size"
