"""Parquet, through pyarrow. A row is read as a JSON object is, and its number is its line."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

from sudoku.errors import Malformed
from sudoku.notation.blocks import Found
from sudoku.notation.cells import attempt, parse_line
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import DEFAULT, certain_decoding
from sudoku.notation.variant import KEYS
from sudoku.reading._scanner import Scanner
from sudoku.reading.json_values import puzzles_in
from sudoku.reading.lines import PUZZLE_NAMES
from sudoku.reading.results import Run
from sudoku.reading.source import Source

try:
    import pyarrow
    from pyarrow.parquet import ParquetFile
except ModuleNotFoundError as error:
    raise ImportError("Parquet needs pyarrow: pip install 'dlx-engine[parquet]'") from error

_BATCH_ROWS = 1 << 14  # enough to fill the lanes, and some megabytes as Python objects


def parquet_puzzles(source: Source, spec: Spec, wanted: str | None) -> Iterator[Run | Found]:
    with TemporaryFile() as copy:  # the index is at the end, and a pipe cannot go back
        copy.writelines(source.rest())
        try:
            table = ParquetFile(copy, pre_buffer=False)  # which would start threads
            names = [name.casefold() for name in table.schema_arrow.names]
            if wanted and wanted.isdecimal() and int(wanted) <= len(names):
                wanted = names[int(wanted) - 1]
            if wanted and wanted not in names:
                raise Malformed(f"the table has no column {wanted!r}")
            name = wanted or next((name for name in PUZZLE_NAMES if name in names), "")
            is_plain = name in names and {"variant", *KEYS}.isdisjoint(names)
            # The others are left unread, since they may be as large as a picture of each puzzle.
            columns = [table.schema_arrow.names[names.index(name)]] if is_plain else None
            for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
                if is_plain and (run := _run(source.line, batch[0], spec)):
                    source.line += len(run)
                    yield run
                    continue
                for record in batch.to_pylist():
                    yield from puzzles_in(source.line, _without_nulls(record), spec, wanted)
                    source.line += 1
        except MemoryError:  # Arrow's own is an ArrowException too, but no fault of the file
            raise
        except (pyarrow.ArrowException, OSError) as error:
            raise Malformed(f"cannot read the Parquet data: {error}") from None


def _run(line: int, column: Any, spec: Spec) -> Run | None:
    """A column's puzzles in bulk, if all are clean lines in the default or the given symbols."""
    texts = column.to_pylist()
    if set(map(type, texts)) != {str} or isinstance(
        first := attempt(parse_line, texts[0], spec), Malformed
    ):
        return None
    layout, table = first[1], certain_decoding(first[1].side, spec.symbols)
    scanner = Scanner(ord("\n"), 0, layout.side, table, b"", needs_blank=False, is_chosen=True)
    data = "\n".join([*texts, ""]).encode()
    cells, end = scanner.scan(data, 0)
    run = Run(line, cells, layout, spec.symbols or DEFAULT[: layout.side])
    return run if (end, len(run)) == (len(data), len(texts)) else None


def _without_nulls(record: dict[str, Any]) -> dict[str, Any]:
    """A column of rules has every key in every row, with null where a puzzle lacks the rule."""
    if isinstance(rules := record.get("rules"), dict):
        record["rules"] = {name: value for name, value in rules.items() if value is not None}
    return record
