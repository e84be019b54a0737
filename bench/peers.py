"""Running other solvers and reading what they print."""

import json
import math
import re
from argparse import Namespace
from pathlib import Path

from bench.measure import BenchError, Timing, run
from dlx import Colored, Problem

# Runs in xcover's own interpreter. The first call leaves compilation out of the time.
XCOVER = """
import json, sys, time, xcover
arguments = json.load(sys.stdin)
next(xcover.covers(**arguments), None)
start = time.perf_counter()
count = sum(1 for _ in xcover.covers(**arguments))
print(time.perf_counter() - start, count)
"""


def knuth(args: Namespace, program: str, path: Path, *flags: str) -> Timing:
    """The answer is the number of solutions, or for dlx5 the least cost."""
    process = run([args.knuth / program, *flags], args.timeout, path)
    if process.seconds == math.inf:
        return Timing(math.inf)
    pattern = r"optimum cost is \$(\d+)" if program == "dlx5" else r"Altogether (\d+) solution"
    match = re.search(pattern, process.stderr)
    if not match:
        raise BenchError(f"{program} gave no answer for {path}:\n{process.stderr[-1000:]}")
    # The system time that dlx6 spends on its huge, mostly empty cache is not held against it.
    # A run of a few clock ticks has no user time to speak of.
    is_long_dlx6 = program == "dlx6" and process.seconds > 0.05
    seconds = process.user_seconds if is_long_dlx6 else process.seconds
    return Timing(seconds, int(match[1]), process.megabytes)


def xcover(args: Namespace, problem: Problem) -> Timing:
    """The time to enumerate the solutions of a problem whose items and colors are strings."""
    options = [
        [f"{e.item}:{e.color}" if isinstance(e, Colored) else e for e in problem.option(label)]
        for label in problem.labels
    ]
    arguments = {
        "options": options,
        "primary": list(problem.primary),
        "secondary": list(problem.secondary),
        "colored": any(":" in entry for option in options for entry in option),
    }
    path = args.scratch / "xcover.json"
    path.write_text(json.dumps(arguments))
    process = run([args.xcover, "-I", "-c", XCOVER], args.timeout, path)
    if process.seconds == math.inf:
        return Timing(math.inf)
    seconds, count = process.stdout.split()
    return Timing(float(seconds), int(count))


def tdoku(args: Namespace, path: Path) -> Timing:
    """The time for one puzzle, by tdoku's own clock. It fails if a puzzle has no solution."""
    flags = f"-s tdoku -r 0 -c 1 -w 1 -t 1 -n {args.puzzles}".split()
    process = run([args.tdoku, *flags, path], args.timeout)
    if process.seconds == math.inf:
        return Timing(math.inf)
    return Timing(float(process.stdout.split(",")[-3]) / 1e6)


def qqwing(args: Namespace, *flags: object, **streams: Path) -> Timing:
    return Timing(run([args.qqwing, "--one-line", *flags], args.timeout, **streams).seconds)
