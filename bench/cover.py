"""The exact-cover suite. Our times include reading the file."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import dlx
from bench import families, peers
from bench.measure import Case, Timer, Timing, best, timed

# The wanted ratio to the faster of Knuth's two programs, or to dlx5 where there are costs.
TARGETS = {
    "pentomino6x10": 12, "partitions12": 12, "pentomino2x3x10": 8, "queens14": 8,
    "langford12": 6, "random50": 6, "domino8x8": 4, "ypentomino10x16": 2, "edges4x4": 4,
    "words4x4": 4, "tetromino6x8": 3, "dominate8": 3, "costs6x10": 2,
}  # fmt: skip
UNTUNED = ["matchings16", "tromino8x9", "pentomino4x15", "words3x5", "queens13", "latin6"]
MEMO_PAYS = ("domino", "partitions", "matchings", "tromino")
TOO_MANY_TO_LIST = ["domino14x14"]


def cover(args: Namespace) -> Iterator[Case]:
    """Count, enumerate and optimize, against Knuth's programs and xcover."""
    for source in args.inputs or [*TARGETS, *TOO_MANY_TO_LIST, *UNTUNED]:
        problem = dlx.read(source) if Path(source).is_file() else families.named(source)
        if args.shuffle is not None:
            problem = families.shuffled(problem, args.shuffle)
        path = args.scratch / f"{Path(source).stem}.dlx"
        dlx.write(problem, path)
        for case in _cases(args, path):
            yield replace(case, name=f"{path.stem} {case.name}")


def _cases(args: Namespace, path: Path) -> Iterator[Case]:
    problem, target = dlx.read(path), TARGETS.get(path.stem)
    can_list = path.stem not in TOO_MANY_TO_LIST

    def ours(search: Callable[..., object], **keywords: object) -> Timer:
        keywords = {"threads": 1, "timeout": args.timeout} | keywords
        return best(lambda: timed(lambda: search(dlx.read(path), **keywords)), args.repeat)

    def knuth(program: str) -> Timer | None:
        return args.knuth and best(partial(peers.knuth, args, program, path), args.repeat)

    if problem.costs:
        auto = ours(_least_cost)
        yield Case("cheapest", auto, "dlx5", knuth("dlx5"), target)
        yield Case("two threads", ours(_least_cost, threads=2), "one thread", auto, 1.8)
        return

    memo = ours(dlx.Problem.count)
    if not problem.bounds:
        target_with_memo = 2 if path.stem.startswith(MEMO_PAYS) else None
        dlx6 = knuth("dlx6")
        yield Case(
            "memo", partial(_wrapped, memo), "dlx6", dlx6 and partial(_wrapped, dlx6),
            target_with_memo,
        )  # fmt: skip
    if not can_list:
        return

    count = partial(ours, dlx.Problem.count, memo=False)
    auto, links, bits = (count(engine=engine) for engine in ("auto", "links", "bits"))
    dancing, sparse = _programs_for(problem)
    his_links = knuth(dancing)
    his_best = his_links and _faster(his_links, knuth(sparse))
    yield Case("auto", auto, f"{dancing}/{sparse}", his_best, target)
    yield Case("bits", bits, f"{dancing}/{sparse}", his_best)
    yield Case("links", links, dancing, his_links, 1)
    yield Case("choice of engine", auto, "links/bits", _faster(links, bits), 1 / 1.1)
    yield Case("memo overhead", memo, "memo=False", auto, 1 / 1.15)
    yield Case("two threads", count(threads=2), "one thread", auto, 1.8)
    if not problem.bounds:
        xcover = args.xcover and best(partial(peers.xcover, args, problem), args.repeat)
        yield Case("tuples", ours(_listed), "xcover", xcover, 3)


def _programs_for(problem: dlx.Problem) -> tuple[str, str]:
    """Knuth's simplest Dancing Links program that can solve it, and his sparse-set one."""
    if problem.bounds:
        return "dlx3", "ssmcc"
    entries = (entry for label in problem.labels for entry in problem.option(label))
    return "dlx2" if any(isinstance(e, dlx.Colored) for e in entries) else "dlx1", "ssxcc"


def _faster(*timers: Timer) -> Timer:
    return lambda: min((timer() for timer in timers), key=lambda timing: timing.seconds)


def _wrapped(timer: Timer) -> Timing:
    """The count in the 64 bits that dlx6 keeps."""
    timing = timer()
    return replace(timing, answer=timing.answer and timing.answer % 2**64)


def _least_cost(problem: dlx.Problem, **keywords: object) -> float | None:
    return next((cost for cost, _ in problem.cheapest(**keywords)), None)


def _listed(problem: dlx.Problem, **keywords: object) -> int:
    return sum(1 for _ in problem.solutions(**keywords))
