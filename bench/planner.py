"""A first solution and least cost, on problems that defeat one method or another.

Our times include reading the file, with imports done. Each row is the median of shuffled copies.
"""

import math
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import dlx
from bench import families, peers, priced, stubborn
from bench.measure import BenchError, Case, Timing, mean_of, run, timed
from bench.solvers import shown

SLACK = 0.05  # seconds, beyond a target's ratio
IMPORT_SECONDS = 0.7  # a solver's process may take so much longer
TUNED = [
    "coloring300x3",
    "quasigroup30x320",
    "csp50x8x180",
    "kakuro20",
    "roster30x28",
    "packing11x11",
]
BY_PARITY = ["langford17", "transversal18", "steiner17", "hooks18x18"]
UNTUNED = ["costas13", "mate9", "triples1500", "nonogram16", "timetable12x20", "pigeons30"]
# The second of each pair has about ten times the options.
PRICED = [
    *(
        "nurses10x7",
        "nurses30x28",
        "setcover40x400",
        "setcover400x4000",
        "crews15x50",
        "crews30x500",
    ),
    *("assignment32", "assignment100", "pairing32", "pairing100", "tiles3x8", "tiles4x15"),
]
ENGINES = ["bits", "links", "weighted", "sat", "linear"]


def first(args: Namespace) -> Iterator[Case]:
    """Find a solution or prove that there is none, against Knuth's programs, CP-SAT and HiGHS."""
    contests = []
    for name, paths in _copies(args, args.inputs or [*TUNED, *UNTUNED, *BY_PARITY], stubborn.named):
        problem = dlx.read(paths[0])
        rivals = {"HiGHS": partial(_solver, sys.executable, "highs", "solve")}
        if args.cpsat:
            rivals["CP-SAT"] = partial(_solver, args.cpsat, "cpsat", "solve")
        for program in _programs_for(problem) if args.knuth else ():
            rivals[program] = partial(_knuth, program)
        theirs = cache(partial(_fastest, args, paths, rivals))
        auto = cache(partial(_median, args, paths, partial(_ours, _solvable, "auto")))
        contests.append(Case(f"{name} solve", auto, "", theirs, 1 / 3, SLACK))
        yield contests[-1]
        if auto().answer == "0":
            count = partial(_median, args, paths, partial(_ours, _counted, "auto"))
            yield Case(f"{name} count", count, "", theirs, 1 / 3, SLACK)
        engines = {engine: partial(_ours, _solvable, engine) for engine in ENGINES}
        own_best = partial(_fastest, args, paths, engines)
        yield Case(f"{name} engine", auto, "", own_best, 1 / 4, SLACK)
    yield _mean(args, contests, "fastest rival", 2)


def cheapest(args: Namespace) -> Iterator[Case]:
    """Prove a least cost, against HiGHS."""
    sides = partial(_ours, _least, "auto"), partial(_solver, sys.executable, "highs", "cheapest")
    contests = []
    for name, paths in _copies(args, args.inputs or PRICED, priced.named):
        ours, theirs = (cache(partial(_median, args, paths, side)) for side in sides)
        contests.append(Case(f"{name} cheapest", ours, "HiGHS", theirs, 1 / 1.5, SLACK))
        yield contests[-1]
    yield _mean(args, contests, "HiGHS", 4)


def _mean(args: Namespace, contests: list[Case], peer: str, target: float) -> Case:
    ours = partial(mean_of, [case.ours for case in contests], args.timeout)
    theirs = partial(mean_of, [case.theirs for case in contests], args.timeout)
    return Case("geometric mean", ours, peer, theirs, target)


Side = Callable[[Namespace, Path], Timing]


def _copies(
    args: Namespace, sources: list[str], named: Callable[[str, int], dlx.Problem]
) -> Iterator[tuple[str, list[Path]]]:
    for module in "linear.deciding", "linear.optimizing", "sat", "weighted.contender":
        import_module(f"dlx.engines.{module}")
    families.costs(3, 5).cheapest(engine="linear")
    families.queens(4).solve(engine="sat")
    for source in sources:
        problem = dlx.read(source) if Path(source).is_file() else named(source, 0)
        if getattr(args, "floats", False):
            problem = priced.with_floats(problem)
        paths = [args.scratch / f"{Path(source).stem}.{k}.dlx" for k in range(args.repeat)]
        for seed, path in enumerate(paths):
            dlx.write(families.shuffled(problem, seed), path)
        yield Path(source).stem, paths


def _median(args: Namespace, paths: list[Path], side: Side) -> Timing:
    """It stops once most copies have timed out."""
    timings: list[Timing] = []
    for path in paths:
        timings.append(side(args, path))
        if 2 * sum(timing.seconds == math.inf for timing in timings) > len(paths):
            return Timing(math.inf)
    if len({timing.answer for timing in timings if timing.seconds < math.inf}) > 1:
        raise BenchError(f"the copies of {paths[0].name} get different answers")
    return sorted(timings, key=lambda timing: timing.seconds)[len(paths) // 2]


def _fastest(args: Namespace, paths: list[Path], sides: dict[str, Side]) -> Timing:
    """Each side is given up once it is slower than the best so far. The limit starts low."""
    limit = 0.25
    while True:
        best, limit = Timing(math.inf), min(limit, args.timeout)
        for name, side in sides.items():
            brief = Namespace(**vars(args) | {"timeout": min(limit, best.seconds)})
            if (timing := _median(brief, paths, side)).seconds < best.seconds:
                best = replace(timing, by=name)
        if best.seconds <= limit or limit == args.timeout:
            return best
        limit *= 4


def _solvable(problem: dlx.Problem, **keywords: object) -> str:
    try:
        return str(int(problem.solve(**keywords) is not None))
    except ValueError:  # too large for the engine
        raise dlx.SearchTimeout from None


def _counted(problem: dlx.Problem, **keywords: object) -> str:
    return str(problem.count(**keywords))


def _least(problem: dlx.Problem, **keywords: object) -> str:
    return shown(next((cost for cost, _ in problem.cheapest(**keywords)), None))


def _ours(ask: Callable[..., str], engine: str, args: Namespace, path: Path) -> Timing:
    return timed(lambda: ask(dlx.read(path), engine=engine, threads=1, timeout=args.timeout))


def _programs_for(problem: dlx.Problem) -> list[str]:
    if problem.bounds:
        return ["ssmcc-wtd", "ssmcc-frb", "dlx3"]
    entries = (entry for label in problem.labels for entry in problem.option(label))
    is_colored = any(isinstance(entry, dlx.Colored) for entry in entries)
    return ["ssxcc-wtd", "ssxcc-frb", "dlx2" if is_colored else "dlx1"]


def _knuth(program: str, args: Namespace, path: Path) -> Timing:
    try:
        timing = peers.knuth(args, program, path, "t1")
    except BenchError:  # beyond its built-in limits
        return Timing(math.inf)
    return replace(timing, answer=None if timing.answer is None else str(timing.answer))


def _solver(python: object, solver: str, task: str, args: Namespace, path: Path) -> Timing:
    allowance = args.timeout + IMPORT_SECONDS
    process = run([python, "-m", "bench.solvers", solver, task, path], allowance)
    if process.seconds == math.inf:
        return Timing(math.inf)
    seconds, answer = process.stdout.split()
    return Timing(float(seconds), answer)
