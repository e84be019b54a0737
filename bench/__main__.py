"""Time this project and its peers in one run. A ratio above 1 means that we are faster."""

import json
import os
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import canonical, counts, cover, grids, planner, rating, report, variants, wide
from bench.measure import BenchError

# Each suite, with its default number of puzzles.
SUITES = {
    "sudoku": (grids.batches, 50_000),
    "cover": (cover.cover, None),
    "first": (planner.first, None),
    "cheapest": (planner.cheapest, None),
    "counts": (counts.counts, None),
    "large": (grids.large, 10),
    "cli": (grids.cli, 1_000_000),
    "generate": (grids.generate, 4000),
    "rating": (rating.rating, 2000),
    "canonical": (canonical.canonical, 10_000),
    "variants": (variants.variants, None),
    "wide": (wide.wide, None),
}
PEERS = {
    "tdoku": "tdoku's run_benchmark program",
    "knuth": "a folder with dlx1, dlx2, dlx3, dlx5, dlx6, and ssxcc and ssmcc with -wtd and -frb",
    "cpsat": "a Python interpreter that has ortools",
    "xcover": "a Python interpreter that has xcover",
    "ganak": "a Python interpreter that has pyganak",
    "frontier": "a script that prints the count of a .dlx file, and then a time like 0.013 s",
    "rust": "a program that times the canonical forms of the Rust sudoku crate",
    "skfr": "the skfr program",
    "iss": "a checkout of Interactive-Sudoku-Solver, to be run by the node on PATH",
    "qqwing": "the qqwing program (default: the one on PATH)",
}


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="python -m bench", description=__doc__)
    commands = top.add_subparsers(required=True)
    for name, (suite, puzzles) in SUITES.items():
        command = commands.add_parser(name, help=suite.__doc__, description=suite.__doc__)
        command.set_defaults(action=run_suite, suite=suite)
        add = command.add_argument
        if name == "cover":
            add("inputs", nargs="*", metavar="PROBLEM", help="a file, or a name like queens12")
            add("--shuffle", type=int, metavar="SEED", help="reorder the items and the options")
        elif name in ("counts", "first", "cheapest"):
            add("inputs", nargs="*", metavar="PROBLEM", help="a file, or a family and size")
        elif name == "variants":
            add(
                "inputs",
                nargs="+",
                metavar="FILE",
                help="JSON Lines; see docs/performance.md",
            )
        elif name != "wide":
            add("inputs", nargs="*", metavar="FILE", help="puzzles (default: generated ones)")
            add("--puzzles", type=int, default=puzzles, metavar="N", help=f"default: {puzzles:,}")
        if name == "cheapest":
            add("--floats", action="store_true", help="raise each cost by up to a tenth, at random")
        add("--only", default="", metavar="REGEX", help="run the rows whose names match")
        add(
            "--repeat",
            type=int,
            default=1 if name == "wide" else 3,
            help="runs, or shuffled copies",
        )
        add("--timeout", type=int, default=60, metavar="SECONDS", help="for each run (default: 60)")
        add("--json", type=Path, metavar="FILE", help="save the rows")
        for peer, what in PEERS.items():
            add(f"--{peer}", type=lambda p: Path(os.path.abspath(p)), metavar="PATH", help=what)
        command.set_defaults(qqwing=shutil.which("qqwing"))
    chart = commands.add_parser("chart", help="Draw saved rows as a bar chart.")
    chart.set_defaults(action=draw_chart)
    chart.add_argument("results", nargs="+", type=Path, metavar="JSON")
    chart.add_argument("--only", default=" (batch|auto|cheapest)$", metavar="REGEX")
    chart.add_argument("--output", required=True, metavar="SVG")
    return top


def run_suite(args: Namespace) -> None:
    print(report.HEADER)
    rows = []
    with TemporaryDirectory() as scratch:
        args.scratch = Path(scratch)
        for case in args.suite(args):
            if re.search(args.only, case.name):
                rows.append(report.measured(case))
                print(rows[-1], flush=True)
                if args.json:
                    args.json.write_text(json.dumps(list(map(asdict, rows)), indent=1))
    if not rows:
        raise BenchError(f"no row matches {args.only!r}")


def draw_chart(args: Namespace) -> None:
    rows = [report.Row(**row) for path in args.results for row in json.loads(path.read_text())]
    rows = [row for row in rows if row.ratio and re.search(args.only, row.name)]
    if not rows:
        raise BenchError(f"no row with a ratio matches {args.only!r}")
    report.draw(rows, args.output)


if __name__ == "__main__":
    arguments = parser().parse_args()
    try:
        arguments.action(arguments)
    except (BenchError, OSError, ValueError) as error:
        sys.exit(f"bench: {error}")
