"""Puzzles from files: text in any common layout, CSV, JSON or OpenSudoku XML, gzipped or not."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import IO, TypeAlias

from sudoku.errors import Malformed
from sudoku.grid import Grid
from sudoku.parsing import Hints, hints_of
from sudoku.reading.results import Entry, Run
from sudoku.reading.source import Source
from sudoku.reading.text import TextReader
from sudoku.rules import Box, Rules

__all__ = ["Entry", "Run", "only_grid", "read", "scan"]

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

_JSON = re.compile(rb'\s*(\{\s*(["}]|\Z)|\[\s*([][{"]|\d\d?\s*,|null|\Z))')
_XML = re.compile(rb"\s*<([?!]|[A-Za-z]+[\s/>])")


def read(
    path: File,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    column: str | int | None = None,
) -> Iterator[Grid]:
    """The puzzles of a file or binary stream, lazily. The first damaged one raises Malformed.

    `column` picks the puzzles of a table by name or by number from 1, or those of JSON by key.

    >>> list(read(io.BytesIO(b"id,puzzle\\n7,.2.4.4.221434321\\n")))
    [Grid('.2.4.4.221434321')]
    """
    for item in scan(path, box=box, symbols=symbols, rules=rules, column=column):
        if isinstance(item, Run):
            yield from item.grids()
        elif isinstance(item.puzzle, Grid):
            yield item.puzzle
        else:
            name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "<input>")
            raise Malformed(f"{name}:{item.line}: {item.puzzle}")


def scan(
    source: File,
    *,
    name: str | None = None,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    column: str | int | None = None,
) -> Iterator[Run | Entry]:
    """Like `read`, but damage is reported in its place, and clean lines come in bulk.

    `name` is what the file is called if it turns out to hold no puzzle.
    """
    hints = hints_of(box, symbols, rules)
    if isinstance(source, io.TextIOBase):
        raise TypeError("puzzles are read from a path or a binary stream; open the file with 'rb'")
    with ExitStack() as opened:
        if isinstance(source, str | os.PathLike):
            source = opened.enter_context(open(source, "rb"))
        yield from _items(Source(source), hints, column, name or "the input")


def only_grid(text: str, hints: Hints) -> Grid:
    """The one puzzle that `text` holds, in any layout."""
    source = Source(io.BytesIO(text.encode(errors="replace")))
    found = list(islice(_items(source, hints, None, "the text"), 2))
    puzzles = [item.puzzle for item in found if isinstance(item, Entry)]
    for puzzle in puzzles:
        if isinstance(puzzle, Malformed):
            raise puzzle
    if len(found) > 1 or not isinstance(puzzles[0], Grid):
        raise Malformed("the text holds more than one puzzle")
    return puzzles[0]


def _items(
    source: Source, hints: Hints, column: str | int | None, name: str
) -> Iterator[Run | Entry]:
    items = _reader_for(source, hints, column)
    try:
        yield next(items, Entry(1, Malformed(f"found no puzzle in {name}")))
        yield from items
    except Malformed as error:
        yield Entry(source.line, Malformed(f"{error}; reading stops here"))


def _reader_for(source: Source, hints: Hints, column: str | int | None) -> Iterator[Run | Entry]:
    head = source.head()
    if _JSON.match(head):
        from sudoku.reading.documents import json_entries

        yield from json_entries(source, hints, column)
    elif _XML.match(head):
        from sudoku.reading.documents import xml_entries

        yield from xml_entries(source, hints)
    else:
        yield from TextReader(hints, column).items(source)
