"""The puzzles of a file or a stream, in order, with every fault in its place."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO, TypeAlias

from sudoku.errors import Malformed, Unreadable
from sudoku.grid import Grid
from sudoku.notation.spec import spec_of
from sudoku.notation.words import could_be_puzzle
from sudoku.reading.formats import parsed
from sudoku.reading.results import Entry, Run
from sudoku.reading.source import Source
from sudoku.rules import Box, Rules

File: TypeAlias = str | os.PathLike[str] | IO[bytes]


def read(
    path: File,
    *,
    format: str | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    column: str | int | None = None,
    on_skip: Callable[[int, str], object] | None = None,
) -> Iterator[Grid]:
    """The puzzles of a file or binary stream, lazily. The first damaged one raises Malformed.

    `column` picks the puzzles of a table by name or by number from 1, or those of JSON by key.
    `on_skip` gets the number and text of each line of prose among them.

    >>> list(read(io.BytesIO(b"id,puzzle\\n7,.2.4.4.221434321\\n")))
    [Grid('.2.4.4.221434321')]
    """
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "<input>")
    for item in scan(
        path, format=format, box=box, symbols=symbols, rules=rules, column=column, on_skip=on_skip
    ):
        if isinstance(item, Run):
            yield from item.grids()
        elif isinstance(item.puzzle, Grid):
            yield item.puzzle
        else:
            raise Malformed(f"{name}:{item.line}: {item.puzzle}")


def scan(
    source: File,
    *,
    format: str | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    column: str | int | None = None,
    on_skip: Callable[[int, str], object] | None = None,
) -> Iterator[Run | Entry]:
    """Like `read`, but damage is reported in its place, and clean lines come in bulk."""
    spec = spec_of(box, symbols, rules)
    if isinstance(source, io.TextIOBase):
        raise TypeError("puzzles are read from a path or a binary stream; open the file with 'rb'")
    with ExitStack() as opened:
        if isinstance(source, str | os.PathLike):
            source = opened.enter_context(open(source, "rb"))
        contents, has_begun = Source(source), False
        try:
            for item in parsed(contents, format, spec, column):
                if isinstance(item, Run):
                    has_begun = True
                    yield item
                elif not isinstance(found := item[1], str):
                    has_begun = True
                    yield Entry(item[0], found if isinstance(found, Malformed) else Grid.of(*found))
                elif on_skip and (has_begun or could_be_puzzle(found)):  # else it is a title
                    on_skip(item[0], found)
        except Malformed as error:
            yield Entry(contents.line, Unreadable(f"{error}; reading stops here"))
        else:
            if not has_begun:
                yield Entry(1, Unreadable("found no puzzle in the input"))
