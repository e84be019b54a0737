"""The Sudoku suites. Times are for one puzzle unless a row says otherwise."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import numpy as np

import dlx
import sudoku
from bench import peers, puzzles
from bench.measure import BenchError, Case, Timer, Timing, best, run, timed
from sudoku.cli import main

DESIGNS = {
    "killer": {"kind": "killer"},
    "jigsaw": {"kind": "jigsaw"},
    "pattern of 23": {
        "pattern": "......... .xx...xx. x..x.x..x x...x...x x.......x "
        ".x.....x. ..x.x.x.. ...x.x... x...x...x"
    },
}
# The wanted ratios to tdoku for each corpus, by CPU build: in a batch, and one puzzle a call.
CORPORA = ("kaggle_easy", "17_clue", "serg_multiple", "top1465", "hardest_11plus", "hardest_1106")
TARGETS = {
    "avx512": ((8, 10, 4.5, 5.5, 4.5, 4.5), (1.5, 1.7, 1, 1.1, 1, 1)),
    "avx2": ((3, 4, 2.4, 2.2, 2, 2), (1.1, 1.1, 0.5, 0.6, 0.65, 0.55)),
}
BATCH_TARGETS, SINGLE_TARGETS = (
    dict(zip(CORPORA, ratios, strict=False)) for ratios in TARGETS.get(dlx.cpu_build, ((), ()))
)
COMMAND = [sys.executable, "-m", "sudoku"]


def batches(args: Namespace) -> Iterator[Case]:
    """Solve 9×9 puzzles and prove them unique, against tdoku."""
    for name, grids in corpora_of(args):
        lines = list(puzzles.copies(grids, args.puzzles))
        path = puzzles.saved(args.scratch / f"{name}.txt", lines)
        tdoku = args.tdoku and best(partial(peers.tdoku, args, path), args.repeat)
        one, two = (best(partial(_batch, lines, threads), args.repeat) for threads in (1, 2))
        singly = best(partial(_singly, lines), args.repeat)
        yield Case(f"{name} batch", one, "tdoku", tdoku, BATCH_TARGETS.get(name))
        yield Case(f"{name} one a call", singly, "tdoku", tdoku, SINGLE_TARGETS.get(name))
        yield Case(f"{name} two threads", two, "one thread", one, 1.8)
        fives = best(partial(_in_fives, lines), args.repeat)
        yield Case(f"{name} five a call", fives, "one a call", singly, 1)


def corpora_of(args: Namespace) -> Iterator[tuple[str, np.ndarray]]:
    for path in args.inputs:
        yield Path(path).stem, puzzles.corpus(path)
    if not args.inputs:
        yield "minimal", puzzles.generated()


def _batch(lines: list[str], threads: int) -> Timing:
    """The answer is the number of unique puzzles."""
    timing = timed(lambda: sudoku.solve_many(lines, threads=threads))
    status, solutions = np.asarray(timing.answer.status), timing.answer.solutions
    unique = np.flatnonzero(status == sudoku.Status.UNIQUE)
    if len(unique) + np.sum(status == sudoku.Status.MULTIPLE) < len(lines):
        raise BenchError("a puzzle was not solved")
    puzzles.verify([lines[k] for k in unique], solutions[unique])
    return Timing(timing.seconds / len(lines), len(unique))


def _in_fives(lines: list[str]) -> Timing:
    fives = [lines[k : k + 5] for k in range(0, len(lines), 5)]

    def solve_each() -> None:
        solve_many = sudoku.solve_many
        for five in fives:
            solve_many(five)

    return timed(solve_each).per(len(lines))


def _singly(lines: list[str]) -> Timing:
    def solve_each() -> None:
        solve, several = sudoku.solve, sudoku.MultipleSolutions
        for line in lines:
            try:  # noqa: SIM105 (suppress would be timed too)
                solve(line)
            except several:
                pass

    return timed(solve_each).per(len(lines))


def large(args: Namespace) -> Iterator[Case]:
    """Find a first solution of 16×16 and 25×25 grids, and look for a second."""
    made = ((f"{side}x{side}", puzzles.punched(side)) for side in (16, 25))
    for name, grids in corpora_of(args) if args.inputs else made:
        lines = puzzles.lines_of(grids[: args.puzzles])
        for verb, search, limit in ("first", _first, 1), ("check", _check, 2):
            ours = [best(partial(search, args, line), args.repeat) for line in lines]
            if grids.shape[1] <= 16:
                his = [best(partial(_ssxcc, args, line, limit), args.repeat) for line in lines]
                yield Case(f"{name} {verb}", _mean(ours), "ssxcc", args.knuth and _mean(his), 2)
            else:
                yield Case(f"{name} {verb}", _mean(ours))
            yield Case(f"{name} {verb}, slowest", _slowest(ours), "allowance", lambda: Timing(2), 1)


def _first(args: Namespace, line: str) -> Timing:
    timing = timed(lambda: sudoku.solve(line, unique=False, timeout=args.timeout))
    if timing.answer is None:
        return timing
    puzzles.verify([line], np.asarray(timing.answer)[None])
    return replace(timing, answer=1)


def _check(args: Namespace, line: str) -> Timing:
    return timed(lambda: 1 if sudoku.is_unique(line, timeout=args.timeout) else 2)


def _ssxcc(args: Namespace, line: str, limit: int) -> Timing:
    """It is spared the reading of the clues and of the options that they rule out."""
    cover, path = sudoku.to_cover(line), args.scratch / "large.dlx"
    settled = {item for label in cover.included for item in cover.option(label)}
    options = filter(settled.isdisjoint, map(cover.option, cover.labels))
    dlx.write(dlx.Problem(options, [item for item in cover.primary if item not in settled]), path)
    return peers.knuth(args, "ssxcc", path, f"t{limit}")


def _mean(timers: list[Timer]) -> Timer:
    def mean() -> Timing:
        answers = [timer().answer for timer in timers]
        seconds = fmean(timer().seconds for timer in timers)
        return Timing(seconds, None if None in answers else answers)

    return mean


def _slowest(timers: list[Timer]) -> Timer:
    return lambda: Timing(max(timer().seconds for timer in timers))


def cli(args: Namespace) -> Iterator[Case]:
    """Time whole processes: one puzzle, and a long file less the start-up."""
    corpora = list(corpora_of(args))
    puzzle = next(puzzles.copies(corpora[0][1], 1))
    bare = best(partial(_process, args, sys.executable, "-c", "pass"), 10 * args.repeat)
    start = best(partial(_process, args, *COMMAND, "solve", puzzle), 10 * args.repeat)
    yield Case("start-up", start, "python + 40 ms", lambda: Timing(bare().seconds + 0.04), 1)
    for name, grids in corpora:
        lines = cache(lambda grids=grids: list(puzzles.copies(grids, args.puzzles)))
        ours = best(lambda lines=lines: _file(args, lines(), start()), args.repeat)
        library = best(lambda lines=lines: _batch(lines(), 1), args.repeat)
        yield Case(f"{name} file", ours, "solve_many", library, 1 / 1.3)


def _process(args: Namespace, *command: object) -> Timing:
    process = run(command, args.timeout, ok=(0, 1))
    return Timing(process.seconds, megabytes=process.megabytes)


def _file(args: Namespace, lines: list[str], start: Timing) -> Timing:
    path = puzzles.saved(args.scratch / "long.txt", lines)
    process = run([*COMMAND, "solve", "--threads", 1, path], args.timeout, ok=(0, 1))
    solved = sum(map(str.isdigit, process.stdout.split()))
    return Timing(process.seconds - start.seconds, solved, process.megabytes).per(len(lines))


def generate(args: Namespace) -> Iterator[Case]:
    """Generate minimal puzzles and grade them, against qqwing."""
    n, few = args.puzzles, max(1, args.puzzles // 20)

    def ours(count: int = n, **keywords: object) -> Timer:
        make = partial(sudoku.generate, count, 1, **keywords)
        return best(lambda: Timing(timed(make).seconds / count), args.repeat)

    def qqwing(count: int, *flags: object, **streams: Path) -> Timer | None:
        timer = partial(peers.qqwing, args, *flags, **streams)
        return args.qqwing and best(lambda: timer().per(count), args.repeat)

    one = ours(threads=1)
    yield Case("minimal", one, "qqwing", qqwing(few, "--generate", few), 80)
    yield Case("minimal two threads", ours(threads=2), "one thread", one, 1.8)
    turned = qqwing(few, "--generate", few, "--symmetry", "rotate180")
    yield Case("rotate180", ours(threads=1, symmetry="rotate180"), "qqwing", turned)
    for name, keywords in DESIGNS.items():
        yield Case(name, ours(max(1, n // 40), threads=1, **keywords))
    for name, grids in corpora_of(args):
        lines = list(puzzles.copies(grids, n))
        path = puzzles.saved(args.scratch / f"{name}.txt", lines)
        theirs = qqwing(n, "--solve", "--stats", stdin=path)
        command = best(partial(_grading_file, args, path, len(lines)), args.repeat)
        yield Case(f"{name} grade file", command, "qqwing", theirs, 10)
        single = best(partial(_grading, lines), args.repeat)
        yield Case(f"{name} grade, one a call", single, "qqwing", theirs)


def _grading_file(args: Namespace, path: Path, n: int) -> Timing:
    """The command in this process, since qqwing has no start-up to speak of."""
    words = ["grade", str(path), "--threads", "1", "--output", str(args.scratch / "grades.txt")]
    return Timing(timed(lambda: main(words)).seconds / n)


def _grading(lines: list[str]) -> Timing:
    return Timing(timed(lambda: list(map(sudoku.grade, lines))).seconds / len(lines))
