import json
import math
import sys

import numpy as np
import pytest

import sudoku
from bench import families, puzzles
from bench.__main__ import parser
from bench.measure import BenchError, Case, Timing, run
from bench.report import measured
from tests.support.platforms import needs_posix

runs_programs = needs_posix("fork, with which the benchmarks time a program")


def bench(*words):
    args = parser().parse_args(map(str, words))
    args.action(args)


@pytest.mark.parametrize(
    ("name", "items", "options"),
    [
        ("pentomino6x10", 72, 2056),
        ("pentomino2x3x10", 72, 1528),
        ("ypentomino10x16", 160, 888),
        ("tetromino6x8", 53, 553),
        ("edges4x4", 56, 1024),
    ],
)
def test_sizes_of_families(name, items, options):
    problem = families.named(name)
    assert (len(problem.primary) + len(problem.secondary), len(problem.labels)) == (items, options)


def test_shuffling_keeps_each_cost_with_its_option():
    problem = families.costs(4, 5)
    shuffled = families.shuffled(problem, 1)
    assert shuffled.costs != problem.costs
    assert [c for c, _ in shuffled.cheapest(9)] == [c for c, _ in problem.cheapest(9)]


def test_copies_differ_and_stay_unique():
    lines = list(puzzles.copies(puzzles.generated(2), 50))
    solutions = sudoku.solve_many(lines).solutions
    assert len(set(lines)) == 50
    puzzles.verify(lines, solutions)
    for wrong in np.roll(solutions, 1, axis=0), np.zeros_like(solutions):
        with pytest.raises(BenchError):
            puzzles.verify(lines, wrong)


def test_a_row_needs_equal_answers_and_marks_a_missed_target():
    row = measured(Case("x", lambda: Timing(2, 7), "peer", lambda: Timing(3, 7), 2))
    assert str(row).split()[-3:] == ["1.50×", "2.00×", "SHORT"]
    with pytest.raises(BenchError, match="we answer 7, peer 8"):
        measured(Case("x", lambda: Timing(2, 7), "peer", lambda: Timing(3, 8)))


@runs_programs
def test_a_failed_or_stopped_program_gets_no_time():
    with pytest.raises(BenchError, match="oops"):
        run([sys.executable, "-c", "raise SystemExit('oops')"], 10)
    assert run(["sleep", 30], 1).seconds == math.inf


@pytest.mark.parametrize(
    "words",
    [
        ["cover", "queens6", "costs3x5", "dominate4x2", "edges2x2", "words2x3x30", "--shuffle", 1],
        ["counts", "aztec3", "cycle5x3", "packing3x20"],
        pytest.param(
            ["first", "pigeons4", "costas5", "timetable3x4", "--only", "pigeons4 solve|engine"],
            marks=runs_programs,
        ),
        pytest.param(["cheapest", "crews9x30"], marks=runs_programs),
        pytest.param(["cheapest", "crews9x30", "--floats"], marks=runs_programs),
        ["sudoku", "--puzzles", 20],
        ["large", "--puzzles", 1, "--only", "16x16"],
        pytest.param(["cli", "--puzzles", 20, "--only", "start-up"], marks=runs_programs),
        ["generate", "--puzzles", 20, "--only", "threads"],
        ["canonical", "--puzzles", 20],
        ["rating", "--puzzles", 20],
        pytest.param(["wide", "--only", "(strings|dlx solve chain), n=10$"], marks=runs_programs),
    ],
    ids=lambda words: words[0],
)
def test_suites_run_without_peers(words, tmp_path, capsys):
    bench(*words, "--repeat", 1, "--json", tmp_path / "rows.json")
    rows = json.loads((tmp_path / "rows.json").read_text())
    assert all(0 < row["seconds"] < math.inf for row in rows)
    assert len(capsys.readouterr().out.splitlines()) == len(rows) + 1 > 1


def test_chart(tmp_path):
    bench("cover", "queens6", "--only", "threads", "--json", tmp_path / "rows.json")
    bench("chart", tmp_path / "rows.json", "--only", "queens", "--output", tmp_path / "chart.svg")
    assert ">queens6 two threads<" in (tmp_path / "chart.svg").read_text()
