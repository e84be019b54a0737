"""Sudoku of any size and many variants, solved as exact cover by `dlx`."""

from typing import TYPE_CHECKING

from dlx import SearchTimeout, Stats, __version__
from sudoku.errors import Conflict, Malformed, MultipleSolutions, PuzzleError, Status, Unsolvable
from sudoku.grid import Grid
from sudoku.rules import Rules
from sudoku.solving.batch import solve_many
from sudoku.solving.results import Batch
from sudoku.solving.single import check, count, is_unique, solutions, solve

__all__ = [
    "Batch",
    "Conflict",
    "Exhausted",
    "Grade",
    "Grid",
    "Malformed",
    "MultipleSolutions",
    "Puzzle",
    "PuzzleError",
    "Rules",
    "SearchTimeout",
    "Stats",
    "Status",
    "Step",
    "Unsolvable",
    "__version__",
    "canonical",
    "canonical_many",
    "check",
    "classic",
    "compare",
    "count",
    "explain",
    "from_cover",
    "generate",
    "generator",
    "grade",
    "grade_many",
    "grading",
    "hint",
    "is_unique",
    "read",
    "redundant_clues",
    "scan",
    "shuffle",
    "solutions",
    "solve",
    "solve_many",
    "svg_of",
    "to_cover",
    "true_candidates",
    "write",
    "write_dataset",
    "write_sheets",
]

if TYPE_CHECKING:
    from sudoku import classic, generator, grading
    from sudoku.comparison import compare
    from sudoku.cover import from_cover, to_cover
    from sudoku.drawing import svg_of, write_sheets
    from sudoku.equivalence import canonical, canonical_many, shuffle
    from sudoku.generator import Exhausted, Puzzle, generate
    from sudoku.grading import Grade, grade, grade_many
    from sudoku.reading import read, scan
    from sudoku.solving.setting import redundant_clues, true_candidates
    from sudoku.steps import Step, explain, hint
    from sudoku.writing import write, write_dataset
else:
    from dlx.extension import exports

    __getattr__, __dir__ = exports(
        __name__,
        canonical="sudoku.equivalence",
        canonical_many="sudoku.equivalence",
        shuffle="sudoku.equivalence",
        classic="sudoku.classic",
        compare="sudoku.comparison",
        svg_of="sudoku.drawing",
        from_cover="sudoku.cover",
        to_cover="sudoku.cover",
        write_sheets="sudoku.drawing",
        generator="sudoku.generator",
        Exhausted="sudoku.generator",
        Puzzle="sudoku.generator",
        generate="sudoku.generator",
        grading="sudoku.grading",
        Grade="sudoku.grading",
        grade="sudoku.grading",
        grade_many="sudoku.grading",
        read="sudoku.reading",
        scan="sudoku.reading",
        Step="sudoku.steps",
        explain="sudoku.steps",
        hint="sudoku.steps",
        redundant_clues="sudoku.solving.setting",
        true_candidates="sudoku.solving.setting",
        write="sudoku.writing",
        write_dataset="sudoku.writing",
    )
