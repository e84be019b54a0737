"""OpenSudoku's XML, read piece by piece so that memory stays flat."""

from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from sudoku.errors import Malformed
from sudoku.notation.blocks import Found
from sudoku.notation.cells import Parts, attempt, parse_line
from sudoku.notation.spec import Spec
from sudoku.notation.words import puzzle_words
from sudoku.reading.source import MAX_DEPTH, MAX_VALUE, Source


def opensudoku_puzzles(source: Source, spec: Spec) -> Iterator[Found]:
    """The `data` of each `game` element."""
    parser = expat.ParserCreate()
    found: list[Found] = []
    depth = fed = last_game = 0

    def on_start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, last_game
        depth += 1
        if depth > MAX_DEPTH:
            raise Malformed("it is nested too deeply")
        if name.casefold() == "game":
            last_game, data = parser.CurrentByteIndex, attributes.get("data", "")
            found.append((parser.CurrentLineNumber, attempt(_parse_game, data, spec)))
        else:
            on_text(" ".join(attributes.values()))

    def on_text(text: str) -> None:
        if not text.isspace():
            found.extend((parser.CurrentLineNumber, word) for word in puzzle_words(text))

    def on_end(name: str) -> None:
        nonlocal depth
        depth -= 1

    def on_entity(*declaration: object) -> None:
        raise Malformed("it declares an entity")

    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    parser.CharacterDataHandler, parser.EntityDeclHandler = on_text, on_entity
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


def _parse_game(data: str, spec: Spec) -> Parts:
    """A saved game has, for each cell, its value, some notes, and 1 if the player may edit it."""
    if not data.startswith("version:"):
        return parse_line("".join(data.split()), spec)
    fields = [field for field in data.split()[-1].split("|") if field]
    step, spare = divmod(len(fields), 81)
    if step < 3 or spare or not set(fields[step - 1 :: step]) <= {"0", "1"}:
        raise Malformed("the saved game does not describe 81 cells")
    cells = zip(fields[::step], fields[step - 1 :: step], strict=True)
    return parse_line("".join(value if edits == "0" else "." for value, edits in cells), spec)
