"""Every public call and command on a small, a large and a ten times larger input.

Each row runs in a fresh process, so its peak memory counts the interpreter and the input too.
"""

import gzip
import math
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import dlx
import sudoku
from bench import families, puzzles
from bench.measure import Case, Timing, best, run
from dlx.simd.builds import runnable_builds
from sudoku.writing import FORMATS, LINKS, write

# A call is (name, sizes, setup, timed statement). In it, `n` is the size and `{kind}` is the path
# of an input of that size; see `Inputs`.
PROGRAM = """
import io, pickle, time, numpy as np, dlx, sudoku
from bench import families, puzzles
n = {n}
{setup}
start = time.perf_counter()
{statement}
print(time.perf_counter() - start)
"""
LINES = "lines = open('{line}').read().split()"
ARRAY = "a = np.fromfile('{line}', 'u1').reshape(n, 82)[:, :81].clip(48) - 48"
CHAIN = "p = dlx.read('{chain}')"
QUEENS = "p = families.queens(n)"
DOMINO = "p = families.domino(n, n)"
MANY, SOME, FEW = (10, 10_000, 100_000), (1, 1000, 10_000), (1, 100, 1000)
HANDFUL, BOARDS = (1, 10, 100), (8, 12, 13)
KILLERS = "killers = list(sudoku.read('{killers}'))"
# Two corners of one color are missing, so no dominoes cover it.
MUTILATED = "cells = families.board([n, n])[1:-1]; p = dlx.tiling(cells, ['##'], counts=(0, None))"
TILED = "p = dlx.tiling((n, n), ['##'], counts=(0, None))"
PENTOMINOES = (
    "shapes = dict((k, v.replace('/', chr(10))) for k, v in families.PENTOMINOES.items()); "
    "p = dlx.tiling((n, 60 // n), shapes)"
)
PATTERN = "xx..x....x..xxx....xx....x.x...x...xx..x.x..xx...x...x.x....xx....xxx..x....x..xx"
REQUESTS = {
    "killer": "kind='killer'",
    "easy killer": "kind='killer', difficulty='easy'",
    "rated killer": "kind='killer', symmetry='rotate180', rating=(1.5, 4.4)",
    "jigsaw": "kind='jigsaw'",
    "rating": "rating=(4, 6)",
    "technique": "technique='XY-wing'",
    "pattern": f"pattern='{PATTERN}'",
}

CALLS = [
    ("solve_many strings", (1, 10, 100, 10**5, 10**6), LINES, "sudoku.solve_many(lines)"),
    ("solve_many array", MANY, ARRAY, "sudoku.solve_many(a)"),
    ("solve_many lists", SOME, ARRAY + "; a = a.reshape(n, 9, 9).tolist()", "sudoku.solve_many(a)"),
    ("solve_many Grids", SOME, "g = list(sudoku.read('{line}'))", "sudoku.solve_many(g)"),
    ("solve_many Series", MANY, LINES + "; import pandas; s = pandas.Series(lines)",
     "sudoku.solve_many(s)"),
    *((verb, SOME, LINES, f"for line in lines: sudoku.{verb}(line)")
      for verb in ("Grid", "solve", "check", "is_unique", "count", "grade", "to_cover")),
    ("from_cover", SOME, "cover = sudoku.to_cover('.' * 81).solve()",
     "for _ in range(n): sudoku.from_cover(cover)"),
    ("solutions", MANY, "", "for _ in sudoku.solutions('.' * 81, n): pass"),
    *((f"solve {engine}", FEW, LINES, f"for line in lines: sudoku.solve(line, engine='{engine}')")
      for engine in ("links", "bits", "weighted", "sat", "linear", "propagate")),
    *((verb, FEW, LINES, f"for line in lines: sudoku.{verb}(line)")
      for verb in ("explain", "hint", "redundant_clues", "svg_of")),
    *((verb, SOME, LINES, f"for line in lines: sudoku.{verb}(line)")
      for verb in ("canonical", "shuffle")),
    ("rating", SOME, LINES, "for line in lines: sudoku.grade(line).rating"),
    ("true_candidates", FEW, LINES,
     "for line in lines: sudoku.true_candidates('.' * 18 + line[18:])"),
    ("grade_many", SOME, LINES, "sudoku.grade_many(lines)"),
    ("canonical_many", MANY, LINES, "sudoku.canonical_many(lines)"),
    *((f"{verb} killers", HANDFUL, KILLERS, f"for killer in killers: sudoku.{verb}(killer)")
      for verb in ("solve", "true_candidates", "explain", "hint", "canonical", "shuffle")),
    *((f"{verb} killers", HANDFUL, KILLERS, f"sudoku.{verb}(killers)")
      for verb in ("solve_many", "grade_many")),
    *((f"write {kind}", FEW if kind == LINKS else SOME, "g = list(sudoku.read('{line}'))",
       f"sudoku.write(g, '{{scratch}}', '{kind}')") for kind in (*FORMATS, LINKS)),
    (f"read {LINKS}", FEW, "", f"for _ in sudoku.read('{{{LINKS}}}'): pass"),
    ("read killers", HANDFUL, "", KILLERS),
    ("book", (10, 100, 1000), LINES,
     "sudoku.write_sheets(dict(A=lines[::2], B=lines[1::2]), '{scratch}.pdf', answers=True)"),
    *((f"solve_many {side}x{side}", FEW,
       f"lines = puzzles.lines_of(puzzles.punched({side}, n, 0.65))", "sudoku.solve_many(lines)")
      for side in (4, 16, 25)),
    *((f"read {kind}", SOME, "", f"for _ in sudoku.read('{{{kind}}}'): pass")
      for kind in (*FORMATS, "gz")),
    *((f"generate {grade}", HANDFUL if grade == "hard" else FEW, "",
       f"sudoku.generate(n, 1, difficulty='{grade}')")
      for grade in ("easy", "medium", "hard", "expert")),
    *((f"generate {rule}", HANDFUL, "", f"sudoku.generate(n, 1, rules=sudoku.Rules({rule}=True))")
      for rule in ("diagonal", "windoku", "anti_knight", "anti_king")),
    *((f"generate {name}", HANDFUL, "", f"sudoku.generate(n, 1, {keywords})")
      for name, keywords in REQUESTS.items()),
    ("dlx Problem", MANY, "options = [(i, i + 1) for i in range(n)]", "dlx.Problem(options)"),
    ("dlx read", MANY, "", CHAIN),
    ("dlx write", MANY, CHAIN, "dlx.write(p, io.StringIO())"),
    ("dlx pickle", MANY, CHAIN, "pickle.loads(pickle.dumps(p))"),
    ("dlx to and from matrix", MANY, CHAIN + "; import scipy.sparse",
     "dlx.Problem.from_matrix(p.to_matrix(sparse=True))"),
    ("dlx solve", MANY, CHAIN, "p.solve()"),
    ("dlx is_unique", MANY, CHAIN, "p.is_unique()"),
    ("dlx restrict", MANY, CHAIN, "p.restrict(exclude=p.labels[1::2]).solve()"),
    ("dlx solutions", (10, 10**5, 10**6), "p = families.domino(8, 8)",
     "for _ in p.solutions(n): pass"),
    ("dlx solve_many", MANY, "p = families.queens(8); r = [[i % 8, 8 + i % 7] for i in range(n)]",
     "p.solve_many(r)"),
    ("dlx count queens", BOARDS, QUEENS, "p.count()"),
    ("dlx count dominoes", (4, 12, 14), DOMINO, "p.count()"),
    *((f"dlx solve {engine}", (8, 30, 60), QUEENS, f"p.solve(engine='{engine}')")
      for engine in ("auto", "weighted", "sat", "linear")),
    ("dlx conflict", (4, 10, 32), MUTILATED, "p.conflict()"),
    ("dlx backbone", (4, 10, 32), DOMINO, "p.backbone()"),
    ("dlx backbone chain", MANY, CHAIN, "p.backbone()"),
    ("dlx marginals", (4, 12, 14), DOMINO, "p.marginals()"),
    ("dlx marginals chain", MANY, CHAIN, "p.marginals()"),
    ("dlx marginals queens", BOARDS, QUEENS, "p.marginals()"),
    ("dlx tiling", (4, 32, 100), "", TILED),
    ("dlx count distinct dominoes", (4, 12, 14), TILED, "p.count(distinct=True)"),
    ("dlx count distinct pentominoes", (3, 4, 6), PENTOMINOES, "p.count(distinct=True)"),
    ("dlx solutions distinct", (3, 4, 6), PENTOMINOES, "list(p.solutions(distinct=True))"),
    ("dlx cheapest", HANDFUL, "p = families.costs(4, 15)", "p.cheapest(n)"),
    ("dlx cheapest floats", (10, 20, 30),
     "from bench import priced; p = priced.with_floats(priced.named('nurses%dx28' % n, 0))",
     "p.cheapest()"),
    ("dlx solve by parity", (6, 18, 58), "p = dlx.tiling((n, n), ['###' + chr(10) + '#'], "
     "counts=(0, None))", "p.solve()"),
    ("dlx sample", SOME, "p = families.domino(8, 8)", "p.sample(n, 1)"),
    ("dlx split", FEW, "p = families.queens(12)", "p.split(n)"),
    ("dlx estimate", MANY, "p = families.queens(20)", "p.estimate(1, probes=n)"),
]  # fmt: skip

COMMANDS = [
    ("sudoku solve {line}", MANY),
    ("sudoku solve {csv}", MANY),
    ("sudoku check {line}", MANY),
    ("sudoku count {line}", SOME),
    ("sudoku grade {line}", SOME),
    ("sudoku solve {parquet}", MANY),
    ("sudoku solve {fpuzzles}", FEW),
    ("sudoku solve {killers}", HANDFUL),
    ("sudoku grade --rating {line}", SOME),
    ("sudoku explain {line}", FEW),
    ("sudoku hint {line}", FEW),
    ("sudoku candidates {line}", FEW),
    ("sudoku redundant {line}", FEW),
    ("sudoku canonical {line}", MANY),
    ("sudoku convert --to grid {line}", SOME),
    ("sudoku convert --to fpuzzles {line}", FEW),
    ("sudoku convert --to parquet {line} --output {scratch}", MANY),
    ("sudoku convert --to pdf --section A {line} --output {scratch}", HANDFUL),
    ("sudoku generate {n} --seed 1 --kind killer", HANDFUL),
    ("sudoku generate {n} --seed 1 --format csv", SOME),
    ("sudoku compare --timeout 0.01 {line}", HANDFUL),
    ("sudoku generate {n} --seed 1", SOME),
    ("sudoku generate {n} --seed 1 --format pdf --output {scratch}", HANDFUL),
    ("dlx solve {chain}", MANY),
    ("dlx solve --all {queens}", BOARDS),
    ("dlx count {queens}", BOARDS),
    ("dlx count --distinct {tiled}", (4, 12, 14)),
    ("dlx estimate {queens}", BOARDS),
]

# These calls run again at their largest size on the baseline build.
VECTORIZED = ("solve_many array", "solve", "generate expert", "dlx count queens", "dlx cheapest")


class Inputs(dict[str, object]):
    """The input files of size n, each written when a template first names it."""

    def __init__(self, folder: Path, n: int) -> None:
        super().__init__(n=n, scratch=folder / "output")
        self.folder, self.n = folder, n

    def __missing__(self, kind: str) -> Path:
        path = self[kind] = self.folder / f"{self.n}.{kind}"
        if kind == "line":
            puzzles.saved(path, puzzles.copies(puzzles.generated(), self.n))
        elif kind == "gz":
            path.write_bytes(gzip.compress(self["line"].read_bytes()))
        elif kind == "chain":
            dlx.write(families.domino(1, self.n), path)
        elif kind == "queens":
            dlx.write(families.queens(self.n), path)
        elif kind == "tiled":
            dlx.write(dlx.tiling((self.n, self.n), ["##"], counts=(0, None)), path)
        elif kind == "killers":
            write(sudoku.generate(self.n, 1, kind="killer"), path)
        else:
            write(sudoku.read(self["line"]), path, kind)
        return path


def wide(args: Namespace) -> Iterator[Case]:
    """Time every public call and command at three sizes, with peak memory."""
    inputs = cache(partial(Inputs, args.scratch))
    for name, sizes, setup, statement in CALLS:
        for n in sizes:
            call = partial(_call, args, inputs(n), setup, statement)
            ours = best(call, args.repeat)
            yield Case(f"{name}, n={n}", ours)
        if name in VECTORIZED and "avx2" in runnable_builds:
            baseline = best(partial(call, DLX_CPU="baseline"), args.repeat)
            if dlx.cpu_build != "avx2":
                ours = best(partial(call, DLX_CPU="avx2"), args.repeat)
            yield Case(f"{name}, baseline build", baseline, "AVX2 build", ours, 1 / 2.5)
    for template, sizes in COMMANDS:
        name = template.partition(" --output")[0].replace(" --seed 1", "")
        for n in sizes:
            command = best(partial(_command, args, inputs(n), template), args.repeat)
            yield Case(f"$ {name.replace('{', '').replace('}', '')}, n={n}", command)


def _call(args: Namespace, inputs: Inputs, setup: str, statement: str, **env: str) -> Timing:
    program = PROGRAM.format(n=inputs.n, setup=setup, statement=statement).format_map(inputs)
    process = run([sys.executable, "-c", program], args.timeout, env=env)
    return Timing(float(process.stdout or math.inf), megabytes=process.megabytes)


def _command(args: Namespace, inputs: Inputs, template: str) -> Timing:
    words = [word.format_map(inputs) for word in template.split()]
    process = run([sys.executable, "-m", *words], args.timeout)
    return Timing(process.seconds, megabytes=process.megabytes)
