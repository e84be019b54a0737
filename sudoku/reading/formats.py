"""The format of an input, chosen once from its beginning, and the parser for it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Literal

from dlx.extension import why_not_text
from sudoku.errors import Malformed
from sudoku.notation.blocks import Blocks, Found
from sudoku.notation.cells import attempt, parse_line
from sudoku.notation.foreign import is_foreign
from sudoku.notation.rows import row_of
from sudoku.notation.spec import Spec
from sudoku.notation.words import SMALL_PUZZLES, is_comment, is_one_word, puzzle_words
from sudoku.reading.lines import Lines, Table, header_of
from sudoku.reading.results import Run
from sudoku.reading.source import Source
from sudoku.rules import MAX_SIDE, MIN_SIDE

FORMATS = ("line", "grid", "marks", "csv", "json", "jsonl", "parquet", "opensudoku", "fpuzzles")
_DECISIVE_LEAD = 16  # lines: a few damaged ones, or one grid above a list, must not settle it
_SIGNATURES = {  # by the first byte, so that other files compile none
    b"P": ("parquet", rb"PAR1"),
    b"{": ("json", rb'\{\s*(["}]|\Z)'),
    b"[": ("json", rb'\[(?!\[ ?\d+ +\d)\s*([][{"]|-?\d\d?\s*,|null|\Z)'),
    b"<": ("opensudoku", rb"<([?!]|[A-Za-z]+[\s/>])"),
}


def parsed(
    source: Source, format: str | None, spec: Spec, column: str | int | None
) -> Iterator[Run | Found]:
    if format not in (None, *FORMATS):
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    wanted = None if column is None else str(column).strip().casefold()
    if wanted is not None and re.fullmatch(r"0*|-\d+", wanted):
        raise ValueError(f"column must be a name or a number from 1, not {column!r}")
    if format == "fpuzzles":  # as links or as JSON
        format = _signed_format(source.head()) or "line"
    format = format or _signed_format(source.head())
    if format == "parquet":
        from sudoku.reading.parquet import parquet_puzzles

        return parquet_puzzles(source, spec, wanted)
    if cause := why_not_text(source.head()):
        raise Malformed(cause)
    if format in ("json", "jsonl"):
        from sudoku.reading.json_values import json_puzzles

        return json_puzzles(source, spec, wanted)
    if format == "opensudoku":
        from sudoku.reading.opensudoku import opensudoku_puzzles

        return opensudoku_puzzles(source, spec)
    if format in (None, "csv") and not wanted:  # CSV is also a list without a header, or a sheet
        format = _text_format(source, spec)
    if format in ("grid", "marks"):
        return Blocks(spec).puzzles(source.lines())
    is_table = wanted or format == "csv"
    return (Table(source, spec, wanted) if is_table else Lines(source, spec)).puzzles()


def _signed_format(head: bytes) -> str | None:
    format, start = _SIGNATURES.get(head[:1], (None, b""))
    return format if re.match(start, head) else None


def _text_format(source: Source, spec: Spec) -> str:
    """Whether most of the first lines are rows or puzzles, and then whether they have a header."""
    kinds: Counter[str | None] = Counter()
    has_header = False
    with closing(source.lines_ahead()) as lines, suppress(Malformed):  # the parser meets it again
        for text in lines:
            if text is None:  # a pause: the writer may be waiting for an answer
                if kinds["puzzle"] or kinds["row"] >= MIN_SIDE:
                    break
            elif not is_comment(text):
                has_header = has_header or (not kinds["puzzle"] and bool(header_of(text, None)))
                kinds[_kind_of(text, spec)] += 1
                if abs(kinds["row"] - kinds["puzzle"]) >= _DECISIVE_LEAD:
                    break
    # One or two rows make no grid. Where nothing tells, the parser of grids takes lines too.
    if kinds["row"] > max(kinds["puzzle"], 2) or (kinds.keys() <= {None} and not has_header):
        return "grid"
    return "csv" if has_header else "line"


def _kind_of(text: str, spec: Spec) -> Literal["row", "puzzle", "either"] | None:
    if is_foreign(text):
        return "puzzle"
    if (len(text) > MAX_SIDE and is_one_word(text)) or not (row := row_of(text, spec)):
        return "puzzle" if puzzle_words(text) else None
    if row.is_faint or len(row.words) > MAX_SIDE:
        return None if row.is_faint else "puzzle"
    if len(row.words) not in SMALL_PUZZLES or len(row.words) == spec.side:
        return "row"
    # Sixteen 4x4 puzzles look like one 16x16 grid, but its rows have larger values.
    is_packed = len(text.split()) < len(row.words) and text.count(",") < MIN_SIDE
    small = attempt(parse_line, "".join(row.words), spec)
    if isinstance(small, Malformed) or not (is_packed or spec.side):
        return "row"
    return "puzzle" if any(small[0]) or spec.side else "either"
