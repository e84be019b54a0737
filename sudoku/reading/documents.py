"""JSON and OpenSudoku XML, read piece by piece so that memory stays flat."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any
from xml.parsers import expat

from sudoku.errors import Malformed
from sudoku.grid import Grid
from sudoku.parsing import Hints, parse_line, parse_nested
from sudoku.reading.lines import PUZZLE_NAMES, SMALL_PUZZLES, looks_like_cells
from sudoku.reading.results import Entry, attempt
from sudoku.reading.source import MAX_LINE, Source
from sudoku.rules import MAX_SIDE

MAX_VALUE = 4 * MAX_LINE  # characters of a JSON value, other than a list at the top
MAX_DEPTH = 32
_SPACE = re.compile(r"\s*")
_SOLUTION_KEY = re.compile("sol[uv]|answer", re.IGNORECASE)


class _JsonValues:
    """`text[offset:]` is unread. The source keeps the line number."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.chunks = codecs.iterdecode(source.rest(), "utf-8", "replace")
        self.text = ""
        self.offset = 0

    def peek(self) -> str:
        """The next character other than white space, or "" at the end."""
        while True:
            space = _SPACE.match(self.text, self.offset)
            self._advance(space.end() if space else self.offset)
            if self.offset < len(self.text) or not self._fill():
                return self.text[self.offset : self.offset + 1]

    def value(self) -> tuple[int, Any]:
        """The next value and its line."""
        self.peek()
        line = self.source.line
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self.text, self.offset)
            except json.JSONDecodeError as error:
                # No token spans lines, so more text cannot mend a fault on a finished line.
                if self.text.find("\n", error.pos) >= 0 or not self._fill():
                    self._advance(error.pos)
                    raise Malformed(f"invalid JSON: {error.msg}") from None
            except (RecursionError, ValueError):
                raise Malformed("the JSON is nested too deeply or has a huge number") from None
            else:
                may_go_on = end == len(self.text) and isinstance(value, int)
                if not (may_go_on and self._fill()):
                    self._advance(end)
                    return line, value

    def elements(self) -> Iterator[tuple[int, Any]]:
        """The values in the list that comes next."""
        self.offset += 1
        while self.peek() != "]":
            yield self.value()
            if self.peek() not in (",", "]"):
                raise Malformed("invalid JSON: expecting ',' or ']'")
            self.offset += self.peek() == ","
        self.offset += 1

    def _advance(self, offset: int) -> None:
        self.source.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def _fill(self) -> bool:
        if len(self.text) - self.offset > MAX_VALUE:
            raise Malformed(f"a JSON value is longer than {MAX_VALUE:,} characters")
        if chunk := next(self.chunks, ""):
            self.text, self.offset = self.text[self.offset :] + chunk, 0
        return bool(chunk)


def json_entries(source: Source, hints: Hints, column: str | int | None) -> Iterator[Entry]:
    """The puzzles in a series of JSON values: boards, lists of them, or objects that hold them."""
    keys = PUZZLE_NAMES if column is None else (str(column).casefold(),)
    for line, value in _top_values(_JsonValues(source), hints):
        found = _puzzles_in(value, keys, hints, 0)
        yield Entry(line, next(found, Malformed("found no puzzle in this JSON value")))
        yield from (Entry(line, puzzle) for puzzle in found)


def _top_values(values: _JsonValues, hints: Hints) -> Iterator[tuple[int, Any]]:
    """Each value at the top, with a list of puzzles taken apart."""
    while opener := values.peek():
        if opener != "[":
            yield values.value()
            continue
        line, elements = values.source.line, values.elements()
        head: list[tuple[int, Any]] = []
        try:
            for element in elements:
                head.append(element)
                if len(head) > MAX_SIDE or _is_whole(element[1]):
                    break
        except Malformed:
            yield from head if _is_collection([value for _, value in head], hints) else ()
            raise
        if _is_collection([value for _, value in head], hints):
            yield from chain(head, elements)
        elif head:
            yield line, [value for _, value in chain(head, islice(elements, MAX_SIDE**2))]
            if next(elements, None):
                raise Malformed("the list is longer than any grid")


def _is_whole(value: Any) -> bool:
    """Whether a value is too much to be a cell or a row."""
    if not isinstance(value, str | list):
        return isinstance(value, dict)
    if len(value) > MAX_SIDE:
        return True
    rows = (item for item in value if isinstance(item, str | list) and len(item) == len(value))
    open_cell = list(range(1, len(value) + 1))  # as long as a row, but a board has one at most
    return len(value) >= 4 and sum(row != open_cell for row in rows) * 2 > len(value)


def _is_collection(items: list[Any], hints: Hints) -> bool:
    """Whether a list holds puzzles, and not the rows or the cells of one."""
    if any(map(_is_whole, items)):
        return True
    if all(isinstance(item, list) and len(item) == len(items) for item in items):
        return False
    small = [item for item in items if isinstance(item, str | list) and len(item) in SMALL_PUZZLES]
    sound = sum(isinstance(_puzzle(item, hints), Grid) for item in small)
    return sound * 2 >= len(items)


def _puzzle(value: Any, hints: Hints) -> Grid | Malformed:
    if isinstance(value, str):
        return attempt(parse_line, "".join(value.split()), hints)
    if isinstance(value, list):
        return attempt(parse_nested, value, hints)
    return Malformed(f"expected a string or a list, found {json.dumps(value)[:40]}")


def _puzzles_in(
    value: Any, keys: tuple[str, ...], hints: Hints, depth: int
) -> Iterator[Grid | Malformed]:
    if depth > MAX_DEPTH:
        raise Malformed("the JSON is nested too deeply")
    if isinstance(value, dict):
        children = _members(value, keys)
    elif isinstance(value, list) and _is_collection(value, hints):
        children = value
    else:
        yield _puzzle(value, hints)
        return
    for child in children:
        yield from _puzzles_in(child, keys, hints, depth + 1)


def _members(members: dict[str, Any], keys: tuple[str, ...]) -> list[Any]:
    """The member with a puzzle's name, or else those that may hold puzzles."""
    folded = {key.casefold(): value for key, value in members.items()}
    if named := [folded[key] for key in keys if key in folded]:
        return named[:1]
    others = [value for key, value in members.items() if not _SOLUTION_KEY.search(key)]
    if keys is not PUZZLE_NAMES:
        return [value for value in others if _holds_objects(value)]
    return [value for value in others if _holds_objects(value) or _may_be_puzzles(value)]


def _holds_objects(value: Any) -> bool:
    return any(isinstance(item, dict) for item in (value if isinstance(value, list) else [value]))


def _may_be_puzzles(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) in (*SMALL_PUZZLES, *range(65, 1 << 7)) and looks_like_cells(value)
    return isinstance(value, list) and (
        len(value) >= 9 or any(isinstance(item, list) or _may_be_puzzles(item) for item in value)
    )


def xml_entries(source: Source, hints: Hints) -> Iterator[Entry]:
    """The `data` of each `game` element."""
    parser = expat.ParserCreate()
    found: list[Entry] = []
    depth = fed = last_game = 0

    def on_start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, last_game
        depth += 1
        if depth > MAX_DEPTH:
            raise Malformed("it is nested too deeply")
        if name.casefold() == "game":
            last_game = parser.CurrentByteIndex
            found.append(
                Entry(parser.CurrentLineNumber, _puzzle(attributes.get("data", ""), hints))
            )

    def on_end(name: str) -> None:
        nonlocal depth
        depth -= 1

    def on_entity(*declaration: object) -> None:
        raise Malformed("it declares an entity")

    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    parser.EntityDeclHandler = on_entity
    for chunk in chain(source.rest(), [b""]):
        try:
            parser.Parse(chunk if fed else chunk.lstrip(), not chunk)
            fed += len(chunk)
            if fed - last_game > MAX_VALUE:
                raise Malformed(f"it has no game in {MAX_VALUE:,} bytes")
        except (expat.ExpatError, ValueError, LookupError) as error:
            yield from found
            source.line = parser.CurrentLineNumber
            raise Malformed(f"cannot read the XML: {error}") from None
        yield from found
        found.clear()
