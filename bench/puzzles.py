"""Sudoku inputs: corpora, random copies of them, and a check of solutions."""

from collections.abc import Iterator, Sequence
from math import isqrt
from pathlib import Path

import numpy as np

import sudoku
from bench.measure import BenchError

SYMBOLS = np.frombuffer(b".123456789ABCDEFGHIJKLMNOP", np.uint8)
CHUNK = 10_000


def corpus(path: str | Path) -> np.ndarray:
    return np.array([np.asarray(grid) for grid in sudoku.read(path)], np.uint8)


def generated(n: int = 200, **keywords: object) -> np.ndarray:
    return np.array([np.asarray(grid) for grid in sudoku.generate(n, 1, **keywords)], np.uint8)


def punched(side: int, n: int = 10, share: float = 0.45) -> np.ndarray:
    """Solvable grids that keep a random share of their cells."""
    rng, box = np.random.default_rng(1), isqrt(side)
    rows, columns = np.indices((side, side))
    full = (rows * box + rows // box + columns) % side + 1
    return transformed((full * (rng.random((n, side, side)) < share)).astype(np.uint8), rng)


def transformed(grids: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each grid with its digits, rows, columns, bands and stacks permuted; half are transposed."""
    n, side, _ = grids.shape
    box, each = isqrt(side), np.arange(n)[:, None, None]

    def orders(*shape: int) -> np.ndarray:
        return rng.random((n, *shape)).argsort()

    def lines() -> np.ndarray:
        return (orders(box)[:, :, None] * box + orders(box, box)).reshape(n, side)

    grids = grids[each, lines()[:, :, None], lines()[:, None, :]]
    grids = np.where(rng.random((n, 1, 1)) < 0.5, grids, grids.transpose(0, 2, 1))
    digits = np.pad(orders(side) + 1, [(0, 0), (1, 0)]).astype(np.uint8)
    return digits[each, grids]


def copies(grids: np.ndarray, n: int) -> Iterator[str]:
    """n lines that use all the grids equally often, each time under a fresh transformation."""
    rng = np.random.default_rng(0)
    picks = np.resize(rng.permutation(len(grids)), n)
    for start in range(0, n, CHUNK):
        yield from lines_of(transformed(grids[picks[start : start + CHUNK]], rng))


def lines_of(grids: np.ndarray) -> list[str]:
    return [cells.tobytes().decode() for cells in SYMBOLS[grids]]


def saved(path: Path, lines: Iterator[str] | Sequence[str]) -> Path:
    with path.open("w") as stream:
        stream.writelines(f"{line}\n" for line in lines)
    return path


def verify(puzzles: Sequence[str], solutions: np.ndarray) -> None:
    """Raise unless each solution is a full, valid grid that keeps its puzzle's clues."""
    n, side, _ = solutions.shape
    box = isqrt(side)
    boxes = solutions.reshape(n, box, box, box, box).swapaxes(2, 3).reshape(n, side, side)
    houses = np.concatenate([solutions, solutions.swapaxes(1, 2), boxes], axis=1)
    clues = np.frombuffer("".join(puzzles).encode(), np.uint8).reshape(solutions.shape)
    kept = (clues == SYMBOLS[0]) | (clues == SYMBOLS[solutions])
    if not (kept.all() and (np.sort(houses) == np.arange(1, side + 1)).all()):
        raise BenchError("a wrong Sudoku solution")
