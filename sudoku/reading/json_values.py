"""JSON and JSON Lines, read value by value so that memory stays flat."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from sudoku.errors import Malformed
from sudoku.notation.arrays import parse_nested
from sudoku.notation.blocks import Found, parse_text
from sudoku.notation.cells import Parts, attempt
from sudoku.notation.foreign import holds_foreign, is_fpuzzles
from sudoku.notation.spec import Spec
from sudoku.notation.variant import KEYS, split_variant, with_variant
from sudoku.notation.words import SMALL_PUZZLES, is_comment, puzzle_words
from sudoku.reading.lines import PUZZLE_NAMES
from sudoku.reading.source import MAX_DEPTH, MAX_VALUE, Source
from sudoku.rules import MAX_SIDE, without_repeats

_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)
_SPACE = re.compile(r"\s*")
_LINE_END = re.compile("[\r\n]")
_SOLUTION_KEY = re.compile("(?<!un)sol[uv]|answer", re.IGNORECASE)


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
                value, end = _DECODER.raw_decode(self.text, self.offset)
            except json.JSONDecodeError as error:
                # No token spans lines, so more text cannot mend a fault on a finished line.
                if self.text.find("\n", error.pos) >= 0 or not self._fill():
                    self._advance(error.pos)
                    raise Malformed(f"invalid JSON: {error.msg}") from None
            except Malformed:
                raise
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

    def rest_of_line(self) -> str:
        while not (end := _LINE_END.search(self.text, self.offset)) and self._fill():
            pass
        text = self.text[self.offset : end.start() if end else None]
        self.offset += len(text)
        return text

    def _advance(self, offset: int) -> None:
        self.source.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def _fill(self) -> bool:
        if len(self.text) - self.offset > MAX_VALUE:
            raise Malformed(f"a JSON value is longer than {MAX_VALUE:,} characters")
        if chunk := next(self.chunks, ""):
            self.text, self.offset = self.text[self.offset :] + chunk, 0
        return bool(chunk)


def json_puzzles(source: Source, spec: Spec, wanted: str | None) -> Iterator[Found]:
    for line, value in _top_values(_JsonValues(source), spec):
        yield from puzzles_in(line, value, spec, wanted)


def puzzles_in(line: int, value: Any, spec: Spec, wanted: str | None) -> Iterator[Found]:
    """The puzzles of a board, a list of them, or an object that holds them."""
    found = list(_puzzles_in(value, (wanted,) if wanted else PUZZLE_NAMES, spec, 0))
    return ((line, each) for each in found or [Malformed("found no puzzle in this value")])


def _top_values(values: _JsonValues, spec: Spec) -> Iterator[tuple[int, Any]]:
    """Each value at the top, with a list of puzzles taken apart."""
    while opener := values.peek():
        if opener in "#/`":
            line, text = values.source.line, values.rest_of_line()
            if not is_comment(text) or puzzle_words(text):
                yield line, text  # for a puzzle, or a fault
            continue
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
            yield from head if _is_collection([value for _, value in head], spec) else ()
            raise
        if _is_collection([value for _, value in head], spec):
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


def _is_collection(items: list[Any], spec: Spec) -> bool:
    """Whether a list holds puzzles, and not the rows or the cells of one."""
    if any(map(_is_whole, items)):
        return True
    if all(isinstance(item, list) and len(item) == len(items) for item in items):
        return False
    small = [item for item in items if isinstance(item, str | list) and len(item) in SMALL_PUZZLES]
    sound = sum(isinstance(_puzzle(item, spec), tuple) for item in small)
    return sound * 2 >= len(items)


def _puzzle(value: Any, spec: Spec) -> Parts | Malformed:
    if isinstance(value, str):
        return attempt(parse_text, value, spec)
    if isinstance(value, list):
        return attempt(parse_nested, value, spec)
    return Malformed(f"expected a string or a list, found {value!r:.40}")


def _puzzles_in(
    value: Any, keys: tuple[str, ...], spec: Spec, depth: int
) -> Iterator[Parts | Malformed | str]:
    if depth > MAX_DEPTH:
        raise Malformed("the JSON is nested too deeply")
    if isinstance(value, dict) and "size" in value and is_fpuzzles(value):
        from sudoku.notation.foreign.fpuzzles import parse_fpuzzles

        yield attempt(parse_fpuzzles, value, spec)
    elif isinstance(value, dict):
        yield from _puzzles_of_object(value, keys, spec, depth + 1)
    elif isinstance(value, list) and _is_collection(value, spec):
        for item in value:
            yield from _puzzles_in(item, keys, spec, depth + 1)
    else:
        yield _puzzle(value, spec)


def _puzzles_of_object(
    members: dict[str, Any], keys: tuple[str, ...], spec: Spec, depth: int
) -> Iterator[Parts | Malformed | str]:
    """Those of the member with a puzzle's name, or else of every member but the solutions."""
    others = {key.casefold(): value for key, value in members.items()}
    try:
        if variant := {k: others.pop(k) for k in KEYS if isinstance(others.get(k), KEYS[k])}:
            spec = with_variant(variant, spec)
        if isinstance(others.get("variant"), str):  # a table's column
            _, spec = split_variant(others.pop("variant"), spec)
    except Malformed as error:
        yield error
        return
    if name := next((key for key in keys if key in others), None):
        yield from _puzzles_in(others.pop(name), keys, spec, depth)
        if keys is not PUZZLE_NAMES or not others:
            return
    found = {
        key: list(_puzzles_in(value, keys, spec, depth))
        for key, value in members.items()
        if key.casefold() in others
        if not _SOLUTION_KEY.search(key) and _may_hold_puzzles(value, keys is PUZZLE_NAMES)
    }
    # Beside a puzzle, a member with full grids alone holds solutions, whatever its name.
    unsolved = [key for key, each in found.items() if not all(map(_is_full, each))]
    for key in unsolved if name or unsolved else found:
        if not name:
            yield from found[key]
        elif any(isinstance(each, tuple) for each in found[key]):
            yield f"{key}: {members[key]}"


def _is_full(found: Parts | Malformed | str) -> bool:
    return isinstance(found, tuple) and 0 not in found[0]


def _may_hold_puzzles(value: Any, bare: bool) -> bool:
    """Whether a value holds objects or, if `bare` ones are wanted, what looks like cells."""
    if isinstance(value, list):
        is_board = bare and (len(value) >= 16 or any(isinstance(row, list) for row in value))
        is_board |= bare and len(value) >= 9 and all(isinstance(row, str) for row in value)
        return is_board or any(_may_hold_puzzles(item, bare) for item in value)
    if bare and isinstance(value, str) and holds_foreign(value):
        return True
    if bare and isinstance(value, str):  # up to 20 digits may be a time or a serial number
        is_long = len(value) > 20 or len(value) in SMALL_PUZZLES
        return bool(is_long and puzzle_words(value)) or bool(re.match(r"[\d.]*\.\.\d", value))
    return isinstance(value, dict)
