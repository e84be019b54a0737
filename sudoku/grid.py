"""The grid: its clues, its pencil marks, and the layout that they obey."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from sudoku.errors import Conflict
from sudoku.notation._plain import side_of
from sudoku.notation.cells import NO_CANDIDATES, Marks, Parts, parse_line, plain_forms
from sudoku.notation.spec import Spec, spec_of
from sudoku.notation.symbols import BLANKS, DEFAULT, USABLE, encoding
from sudoku.rules import Box, Layout, Rules, checked_rules, layout_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

_T = TypeVar("_T")

_NINE = layout_of(9)
_DIGITS = DEFAULT[:9]
_NINES = plain_forms(9, None)


class Grid:
    """An immutable puzzle or solution, from a string, nested or flat lists, or an array.

    Grids are equal when their values, marks and layouts are; the symbols are only a spelling.

    >>> grid = Grid([[0, 2, None, 4], [".", "4", 0, 2], [2, 1, 4, 3], [4, 3, 2, 1]])
    >>> grid
    Grid('.2.4.4.221434321')
    >>> grid.side, grid.box
    (4, (2, 2))
    """

    __slots__ = ("_cells", "_layout", "_marks", "_symbols")
    _cells: bytes
    _layout: Layout
    _symbols: str
    _marks: Marks | None

    def __init__(
        self,
        puzzle: PuzzleLike,
        *,
        box: Box | None = None,
        symbols: str | None = None,
        rules: Rules | None = None,
    ) -> None:
        is_usual = box is None and symbols is None and rules is None and side_of(puzzle) == 9
        if is_usual and (cells := _NINES.cells_of(puzzle)):
            parts: Parts = cells, _NINE, _DIGITS, None
        else:
            parts = _parts_of(puzzle, spec_of(box, symbols, rules), keep_rules=rules is None)
        self._cells, self._layout, self._symbols, self._marks = parts

    @classmethod
    def of(
        cls, cells: bytes, layout: Layout, symbols: str | None = None, marks: Marks | None = None
    ) -> Self:
        """A grid made of parts that are known to be valid. Nothing is checked."""
        grid = object.__new__(cls)
        grid._cells = cells
        grid._layout = layout
        grid._symbols = symbols or DEFAULT[: layout.side]
        grid._marks = marks
        return grid

    @property
    def cells(self) -> bytes:
        """The value of each cell, row by row; 0 is a blank."""
        return self._cells

    @property
    def marks(self) -> Marks | None:
        """The candidates of each cell, with bit v - 1 for value v; None without pencil marks."""
        return self._marks

    @property
    def layout(self) -> Layout:
        """The houses, cliques and constraints."""
        return self._layout

    @property
    def symbols(self) -> str:
        """The character for each value from 1 up."""
        return self._symbols

    @property
    def side(self) -> int:
        """The number of rows, of columns and of values."""
        return self._layout.side

    @property
    def box(self) -> Box | None:
        """The height and width of a box; None for a jigsaw."""
        return self._layout.box

    @property
    def rules(self) -> Rules:
        """The variant."""
        return self._layout.rules

    def rows(self) -> list[list[int]]:
        """The values as nested lists, with 0 for a blank.

        >>> Grid(".2.4.4.221434321").rows()
        [[0, 2, 0, 4], [0, 4, 0, 2], [2, 1, 4, 3], [4, 3, 2, 1]]
        """
        return [list(row) for row in pieces(self._cells, self.side)]

    def candidates(self) -> list[list[int]]:
        """The values that each cell's clue or pencil marks allow.

        >>> Grid(".2.4.4.221434321").candidates()[:2]
        [[1, 2, 3, 4], [2]]
        """
        values = range(1, self.side + 1)
        if self._marks is None:
            return [[clue] if clue else list(values) for clue in self._cells]
        return [[value for value in values if mark >> value - 1 & 1] for mark in self._marks]

    def line(self) -> str:
        """`str(grid)`; with pencil marks, one character for each candidate of each cell.

        >>> Grid([[1, 3], 2, 0, 4] + [0] * 12).line()[:16]
        '1.3..2..1234...4'
        """
        if self._marks is None:
            return str(self)
        spelling = list(enumerate(self._symbols))
        return "".join(s if mark >> bit & 1 else "." for mark in self._marks for bit, s in spelling)

    def pretty(self, *, marks: bool = False) -> str:
        """The grid in a frame. Candidates are shown if it has pencil marks, or on request.

        >>> print(Grid(".2.4.4.221434321").pretty())
        +-----+-----+
        | . 2 | . 4 |
        | . 4 | . 2 |
        +-----+-----+
        | 2 1 | 4 3 |
        | 4 3 | 2 1 |
        +-----+-----+
        """
        words = list(str(self))
        if marks or self._marks:
            spelled = ("".join(self._symbols[v - 1] for v in cell) for cell in self.candidates())
            words = [word or NO_CANDIDATES for word in spelled]
        return "\n".join(_framed(words, self.box or (self.side, self.side), self.side))

    def conflict(self) -> Conflict | None:
        """The first rule that the clues break by themselves or that no values could meet.

        >>> Grid("11..............").conflict()
        Conflict('r1c1 and r1c2 are both 1, in one row')
        """
        from sudoku._conflicts import conflict_finder

        return conflict_finder(self._layout).conflict(self._cells, self._symbols)

    def __str__(self) -> str:
        return self._cells.translate(encoding(self._symbols)).decode()

    def __repr__(self) -> str:
        arguments = [repr(self.line())]
        if self.box and self.box != layout_of(self.side).box:
            arguments.append(f"box={self.box}")
        if not DEFAULT.startswith(self._symbols):
            arguments.append(f"symbols={self._symbols!r}")
        if not self._layout.is_classic:
            arguments.append(f"rules={self.rules}")
        return f"Grid({', '.join(arguments)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        same_content = self._cells == other._cells and self._marks == other._marks
        return same_content and self._layout == other._layout

    def __hash__(self) -> int:
        return hash(self._cells)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        view = np.frombuffer(self._cells, np.uint8).reshape(self.side, self.side)
        return np.array(view, dtype, copy=copy is not False)

    def _repr_svg_(self) -> str:
        from sudoku.picture.svg import annotated

        return annotated(self)


PuzzleLike: TypeAlias = "Grid | str | bytes | Iterable[Any] | NDArray[np.generic]"


def as_grid(
    puzzle: PuzzleLike,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
) -> Grid:
    """`puzzle` itself if it is a Grid and nothing is overridden, and otherwise a new Grid."""
    if isinstance(puzzle, Grid) and box is None and symbols is None and rules is None:
        return puzzle
    return Grid(puzzle, box=box, symbols=symbols, rules=rules)


def pieces(items: Sequence[_T], size: int) -> list[Sequence[_T]]:
    """`items` cut into consecutive slices of `size`."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def _parts_of(puzzle: Any, spec: Spec, keep_rules: bool) -> Parts:
    if isinstance(puzzle, Grid):
        if keep_rules:
            spec = spec._replace(rules=checked_rules(puzzle.rules, spec.box))
        layout = spec._replace(box=spec.box or puzzle.box).layout(puzzle.side)
        return puzzle.cells, layout, spec.symbols or puzzle.symbols, puzzle.marks
    side = side_of(puzzle)
    is_expected = side and spec.side in (None, side)
    if is_expected and (cells := plain_forms(side, spec.symbols).cells_of(puzzle)):
        return cells, spec.layout(side), spec.symbols or DEFAULT[:side], None
    if isinstance(puzzle, bytes | bytearray):
        puzzle = puzzle.decode(errors="replace")
    if isinstance(puzzle, str):
        if not puzzle.strip().strip(USABLE + BLANKS) and "N4I" not in puzzle:  # as in a link's data
            return parse_line(puzzle.strip(), spec)
        from sudoku.notation.blocks import parse_text

        return parse_text(puzzle, spec)
    from sudoku.notation.arrays import parse_nested, parse_number

    if hasattr(puzzle, "__float__") and not isinstance(puzzle, Iterable) and 1e11 < puzzle < 1e100:
        return parse_number(puzzle, spec)
    if isinstance(puzzle, Mapping | Set) or not isinstance(puzzle, Iterable):
        raise TypeError(f"a puzzle is a Grid, string, list or array, not {type(puzzle).__name__}")
    return parse_nested(puzzle, spec)


def _framed(words: list[str], box: Box, side: int) -> Iterator[str]:
    widths = [max(map(len, words[column::side])) for column in range(side)]
    rule = "+".join("-" * (sum(stack) + len(stack) + 1) for stack in pieces(widths, box[1]))
    yield f"+{rule}+"
    for band in pieces(pieces(words, side), box[0]):
        for row in band:
            padded = list(map(str.ljust, row, widths))
            yield f"| {' | '.join(map(' '.join, pieces(padded, box[1])))} |"
        yield f"+{rule}+"
