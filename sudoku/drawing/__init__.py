"""Pictures of grids, and sheets to print.

`board` turns a grid into shapes, `sheets` places boards on pages, and `svg` and `pdf` render them.
"""

from sudoku.drawing.sheets import write_sheets
from sudoku.drawing.svg import svg_of

__all__ = ["svg_of", "write_sheets"]
