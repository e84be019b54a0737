"""The puzzles that a command line names, in order, each with the place that it came from."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain, groupby, islice
from typing import IO, Any, NamedTuple

from dlx.extension import Console, Exit, keywords, reason_for
from sudoku.cli.outputs import exists, file_status, refuse_overwriting
from sudoku.errors import Malformed, Unreadable
from sudoku.grid import Grid
from sudoku.notation.spec import spec_of
from sudoku.rules import CLASSIC, MIN_SIDE, Layout, Rules

VARIANT_FLAGS = {
    "diagonal": "both diagonals hold every value",
    "windoku": "so do the windows between the boxes",
    "anti_knight": "cells a knight's move apart differ",
    "anti_king": "cells that touch at a corner differ",
}
_SAMPLE_BYTES = 1 << 20  # enough lines of any size for their mean length
_NAMED_ALIKE = 3  # skipped lines that differ only in numbers; more would bury the faults
_MAX_SHAPES = 1000  # of skipped lines remembered, so that memory stays flat
# Puzzles in a pack, by the time that one may take: progress and answers come after each pack.
_QUICK_PACK, _SLOW_PACK, _HUGE_PACK = 1 << 15, 256, 16
_GATHERED_PACK = 1024  # reading these singly costs more than solving them, so more gains nothing


class Single(NamedTuple):
    name: str
    line: int
    puzzle: Grid | Malformed


class Pack(NamedTuple):
    """Sound puzzles of one kind from one file, to be solved in one call."""

    name: str
    lines: Sequence[int]
    cells: bytearray
    layout: Layout
    symbols: str

    def span(self, index: int) -> slice:
        """Where one puzzle lies in `cells`."""
        area = self.layout.side**2
        return slice(index * area, (index + 1) * area)

    def grid(self, index: int) -> Grid:
        return Grid.of(bytes(self.cells[self.span(index)]), self.layout, self.symbols)


def grid_keywords(args: Namespace) -> dict[str, Any]:
    """The box, symbols and rules that the flags give."""
    flags = keywords(args, *VARIANT_FLAGS)
    rules = Rules.load(args.rules) if args.rules else CLASSIC
    rules = rules.replace(**{name: True for name, given in flags.items() if given})
    spec_of(args.box, args.symbols, rules)  # a bad flag is one error, not one for each puzzle
    return {"box": args.box, "symbols": args.symbols, "rules": None if rules == CLASSIC else rules}


class Inputs:
    """Iterates over the puzzles, shows how far it has come, and reports files that it cannot read.

    With `in_packs`, sound puzzles come in packs where they can; otherwise all come singly.
    `is_slow` says that the command takes far longer over a puzzle than solving does.
    """

    def __init__(
        self, args: Namespace, console: Console, *, in_packs: bool = False, is_slow: bool = False
    ) -> None:
        if not args.inputs and sys.stdin.isatty():
            raise ValueError("give a PUZZLE, a FILE, or - to type puzzles")
        self._sources: list[str] = [*chain(*map(_matches_of, args.inputs))] or ["-"]
        refuse_overwriting(args, self._sources)
        self._args = args
        self._console = console
        self._in_packs, self._is_slow = in_packs, is_slow
        self._keywords = grid_keywords(args)
        self._done = 0
        statuses = (file_status(source, sys.stdin) for source in self._sources)
        self._sizes = [status.st_size if status else 0 for status in statuses]
        self._skipped: Counter[str] = Counter()
        self._unnamed = 0
        self._total_bytes = sum(self._sizes)
        self._bytes_behind = 0
        self.typed = "-" in self._sources and sys.stdin.isatty()

    def __iter__(self) -> Iterator[Single | Pack]:
        all_read = True
        for number, (source, size) in enumerate(zip(self._sources, self._sizes, strict=True), 1):
            has_puzzle = False
            try:
                is_file = source == "-" or exists(source)
                pieces = self._file(source, size) if is_file else self._argument(source, number)
                for piece in pieces:
                    fault = piece.puzzle if isinstance(piece, Single) else None
                    has_puzzle = has_puzzle or not isinstance(fault, Malformed)
                    all_read = all_read and not isinstance(fault, Unreadable)
                    yield piece
            except OSError as error:
                all_read = False
                self._console.complain(f"sudoku: {reason_for(error)}", Exit.BAD_INPUT)
            all_read = all_read and has_puzzle
            self._bytes_behind += size
        if not all_read and self._args.output not in (None, "-"):
            raise ValueError(f"{self._args.output} was not written")

    def singles(self) -> Iterator[Single]:
        for piece in self:
            yield from singles_of(piece)

    def _argument(self, text: str, number: int) -> list[Single]:
        try:
            return [Single("<argument>", number, Grid(text, **self._keywords))]
        except Malformed as error:
            from sudoku.notation.foreign import is_wholly_foreign

            if looks_like_a_path(text) and not is_wholly_foreign(text):
                os.stat(text)  # raises the reason that there is no such file
            return [Single("<argument>", number, error)]

    def _file(self, path: str, size: int) -> Iterator[Single | Pack]:
        from sudoku.reading import Run, scan

        name = "<stdin>" if path == "-" else path
        reading = self._keywords | {"format": self._args.from_format, "column": self._args.column}
        reading["on_skip"] = partial(self._name_skipped, name)
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            line_bytes = _mean_line_bytes(stream) if size else None
            pieces: Iterable[Single | Pack] = (
                Pack(name, range(it.line, it.line + len(it)), it.cells, it.layout, it.symbols)
                if isinstance(it, Run)
                else Single(name, *it)
                for it in scan(stream, **reading)
            )
            if self._in_packs and size:  # on a pipe, waiting for more could hold an answer back
                pieces = self._gathered(pieces)
            for piece in (part for whole in pieces for part in self._parts_of(whole)):
                lines = piece.lines if isinstance(piece, Pack) else [piece.line]
                self._show_progress(line_bytes and min(size, (lines[0] - 1) * line_bytes))
                yield piece
                self._done += len(lines)
        if self._unnamed:
            more, self._unnamed = self._unnamed, 0
            self._console.complain(f"{name}: skipped {more:,} more like those", Exit.ANSWERED)
        self._skipped.clear()

    def _name_skipped(self, name: str, line: int, text: str) -> None:
        from sudoku.notation.words import could_be_puzzle

        if len(self._skipped) == _MAX_SHAPES:
            self._skipped.clear()
        excerpt = text.strip()[:60]
        shape = re.sub(r"\d+", "", excerpt)
        self._skipped[shape] += 1
        if self._skipped[shape] <= _NAMED_ALIKE or could_be_puzzle(text):
            self._console.complain(f"{name}:{line}: skipped {excerpt!r}", Exit.ANSWERED)
        else:
            self._unnamed += 1

    def _pack_size(self, layout: Layout) -> int:
        """As many as fill the lanes when puzzles are quick; few when each may take a while."""
        if layout.side <= 9 and not layout.conditions and self._args.engine in ("auto", "lanes"):
            return _GATHERED_PACK if self._is_slow else _QUICK_PACK
        return _SLOW_PACK if layout.side <= 16 else _HUGE_PACK

    def _gathered(self, pieces: Iterable[Single | Pack]) -> Iterator[Single | Pack]:
        for kind, alike in groupby(pieces, _kind_of):
            if kind is None:
                yield from alike
                continue
            singles: Iterator[Any] = alike
            while some := list(islice(singles, _GATHERED_PACK)):
                cells = bytearray().join(single.puzzle.cells for single in some)
                yield Pack(some[0].name, [single.line for single in some], cells, *kind)

    def _parts_of(self, piece: Single | Pack) -> Iterator[Single | Pack]:
        if isinstance(piece, Single) or not self._in_packs or len(piece.lines) == 1:
            yield from singles_of(piece)
            return
        size, area = self._pack_size(piece.layout), piece.layout.side**2
        if len(piece.lines) <= size:
            yield piece
            return
        for start in range(0, len(piece.lines), size):
            cells = piece.cells[start * area : (start + size) * area]
            yield piece._replace(lines=piece.lines[start : start + size], cells=cells)

    def _show_progress(self, position: float | None) -> None:
        if not self.typed:
            behind = self._bytes_behind
            fraction = None if position is None else (behind + position) / self._total_bytes
            self._console.show_progress(fraction, f"{self._done:,} puzzles")


def singles_of(piece: Single | Pack) -> Iterator[Single]:
    if isinstance(piece, Single):
        yield piece
    else:
        yield from (Single(piece.name, line, piece.grid(i)) for i, line in enumerate(piece.lines))


def _kind_of(piece: Single | Pack) -> tuple[Layout, str] | None:
    """What single puzzles must share to make a pack; None for what cannot join one."""
    if isinstance(piece, Single) and isinstance(piece.puzzle, Grid) and not piece.puzzle.marks:
        return piece.puzzle.layout, piece.puzzle.symbols
    return None


def looks_like_a_path(text: str) -> bool:
    """A separator, an extension, or a word; a damaged puzzle has mostly digits and blanks."""
    if "\n" in text or len(re.findall(r"[.0-9]", text)) >= 32:
        return False
    if len(text) < MIN_SIDE**2:  # too short for any grid
        return bool(re.search(r"/|[^\W\d_xX]", text))
    has_word = len(text) < 64 and re.search(r"[a-wyz]{3}", text)
    text = text.replace(os.sep, "/")
    return bool(has_word or re.search(r"/|\.[a-z]{2,}$|[A-Za-z]{4}.*\.|\..*[A-Za-z]{4}", text))


def _matches_of(argument: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    if sys.platform == "win32" and re.search(r"[*?]", argument) and looks_like_a_path(argument):
        from glob import glob

        return sorted(glob(argument.replace("[", "[[]"))) or [argument]
    return [argument]


def _mean_line_bytes(stream: IO[bytes]) -> float | None:
    """Turns a line number into a position. The reader is too far ahead to be asked for one."""
    start, sample = stream.tell(), stream.read(_SAMPLE_BYTES)
    stream.seek(start)
    lines = sample.count(b"\n")
    return len(sample) / lines if lines > 1 and b"\0" not in sample else None
