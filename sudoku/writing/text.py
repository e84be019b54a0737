"""Grids as lines, in frames, and as a JSON list."""

from collections.abc import Iterable, Iterator, Sequence

from sudoku.grid import Grid, pieces
from sudoku.notation.variant import variant_of, variant_text


def texts_of(answers: Iterable[Grid | str], format: str, variants: bool) -> Iterator[str]:
    """The pieces of a file. A string among the answers is written as it is."""
    if format == "json":
        yield from _json_list(answers, variants)
        return
    for number, answer in enumerate(answers):
        gap = "\n" if number and format != "line" else ""
        if isinstance(answer, str):
            yield f"{gap}{answer}\n"
            continue
        variant = variants and variant_text(answer.layout, answer.symbols)
        if format == "line":
            yield f"{answer.line()} {variant}\n" if variant else answer.line() + "\n"
        else:
            comment = f"# {variant}\n" if variant else ""
            yield f"{gap}{comment}{answer.pretty(marks=format == 'marks')}\n"


def _json_list(answers: Iterable[Grid | str], variants: bool) -> Iterator[str]:
    import json

    yield "["
    for number, answer in enumerate(answers):
        value = answer if isinstance(answer, str) else _board(answer, variants)
        yield "," * bool(number) + "\n" + json.dumps(value)
    yield "\n]\n"


def _board(grid: Grid, variants: bool) -> object:
    rows: Sequence[Sequence[object]]
    if grid.marks is None:
        rows = grid.rows()
    else:
        cells = [clue or values for clue, values in zip(grid.cells, grid.candidates(), strict=True)]
        rows = pieces(cells, grid.side)
    variant = variants and variant_of(grid.layout, grid.symbols)
    # In a bare list, a board of such rows would read as one row of cells with every candidate.
    has_twin_rows = rows.count(list(range(1, grid.side + 1))) > 1
    return {"puzzle": rows, **(variant or {})} if variant or has_twin_rows else rows
