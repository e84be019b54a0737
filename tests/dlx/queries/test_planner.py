"""The race and the reductions: right answers, one order, and no cliff."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
import sudoku
from bench import families, stubborn
from tests.support.commands import ROOT
from tests.support.cover_cases import Case, medium_case, small_cases
from tests.support.platforms import IS_WINDOWS, needs_posix
from tests.support.racing import hasty

# Far more than any of these takes; without the planner, each takes hours.
PATIENCE = 60


def side_by_side(cases):
    """One case with the options of them all, on items of their own."""
    whole = Case([], [], [], {})
    for k, case in enumerate(cases):
        whole.options.extend({(k, i): c for i, c in option.items()} for option in case.options)
        whole.primary.extend((k, item) for item in case.primary)
        whole.secondary.extend((k, item) for item in case.secondary)
        whole.bounds.update({(k, item): span for item, span in case.bounds.items()})
    return whole


@pytest.mark.parametrize("settings", [{}, {"PLENTY": 2}, {"MAX_REMEMBERED": 20}], ids=str)
@given(case=small_cases(), limit=st.integers(0, 4))
def test_the_race_lists_each_solution_once_in_one_order(settings, case, limit):
    problem, expected = case.problem(), case.brute_force()
    with hasty(**settings):
        found = list(problem.solutions(threads=1))
        assert sorted(found) == expected
        for threads in 1, 2, 8:
            assert list(problem.solutions(threads=threads)) == found
            assert list(problem.solutions(limit, threads=threads)) == found[:limit]
            assert problem.solve(threads=threads) == next(iter(found), None)
            assert problem.count(threads=threads) == len(expected)
            assert problem.is_unique(threads=threads) == (len(expected) == 1)


@pytest.mark.parametrize("engine", ["auto", "weighted", "sat"])
@given(cases=st.lists(small_cases(restricted=False), min_size=2, max_size=3))
def test_independent_parts_multiply(engine, cases):
    total = 1
    for case in cases:
        total *= len(case.brute_force())
    whole = side_by_side(cases)
    with hasty():
        found = list(whole.problem().solutions(200, engine=engine, threads=2))
        assert found == list(whole.problem().solutions(200, engine=engine, threads=1))
    assert len(set(found)) == len(found) == min(200, total)
    assert all(map(whole.is_solved_by, found))


@pytest.mark.parametrize("engine", ["auto", "weighted", "sat"])
@pytest.mark.parametrize("n", [70, 129, 257, 600])
@pytest.mark.parametrize(("colors", "bounds"), [(False, False), (True, False), (True, True)])
def test_deeper_trees_with_restarts(engine, n, colors, bounds):
    case = medium_case(n, n, colors, bounds)
    with hasty():
        assert sorted(case.problem().solutions(engine=engine)) == case.algorithm_x()


def test_a_hard_part_does_not_hide_an_impossible_one():
    hard, small = stubborn.costas(Random(0), 24), stubborn.coloring(Random(1), 60, 4)
    assert small.count(engine="links") == 0
    options = [*map(hard.option, hard.labels)]
    options += [[("small", item) for item in small.option(label)] for label in small.labels]
    secondary = [*hard.secondary, *(("small", item) for item in small.secondary)]
    assert dlx.Problem(options, secondary=secondary).solve(timeout=PATIENCE) is None


def understaffed(shifts):
    options = [[shift, -1 - nurse] for shift in range(shifts) for nurse in range(shifts - 1)]
    bounds = dict.fromkeys(range(shifts), 3) | dict.fromkeys(range(1 - shifts, 0), (0, 3))
    return dlx.Problem(options, bounds=bounds)


IMPOSSIBLE = {
    "pigeons": lambda: stubborn.pigeons(Random(0), 30),
    "understaffed": lambda: understaffed(20),
    "coloring": lambda: stubborn.coloring(Random(0), 260, 3),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
@pytest.mark.parametrize("threads", [1, 2])
def test_every_way_of_asking_finds_that_there_is_none(name, threads, tmp_path):
    problem, settings = IMPOSSIBLE[name](), {"timeout": PATIENCE, "threads": threads}
    assert problem.solve(**settings) is None
    assert not problem.is_unique(**settings)
    assert list(problem.solutions(**settings)) == list(problem.solutions(1, **settings)) == []
    assert [problem.count(limit, **settings) for limit in (2, 1000, None)] == [0, 0, 0]
    assert problem.count(checkpoint=tmp_path / "count", **settings) == 0
    assert problem.count(checkpoint=tmp_path / "count", engine="links", **settings) == 0
    assert problem.solve_many([[]], **settings).status == [dlx.Status.UNSOLVABLE]


def test_the_race_takes_up_where_the_first_steps_left_off():
    problem = families.pentomino(4, 15)
    found = list(problem.solutions())
    assert sorted(found) == sorted(problem.solutions(engine="bits"))
    for limit in 1, 2, 5, 40, 1100:
        assert list(problem.solutions(limit)) == found[:limit]


def test_the_winner_is_named():
    stats = dlx.Stats()
    for problem, engine in (families.queens(8), "bits"), (understaffed(20), "linear"):
        for call in problem.solve, problem.count, partial(problem.solve_many, [[]]):
            call(stats=stats)
            assert stats.engine == engine


@pytest.mark.parametrize(
    "problem",
    [
        lambda: stubborn.packing(Random(0), 11, 11),
        lambda: stubborn.roster(Random(0), 30, 28),
        lambda: stubborn.quasigroup(Random(0), 30, 400),
        lambda: stubborn.timetable(Random(0), 12, 20),
    ],
)
def test_solutions_that_are_hard_to_find_come_in_one_order(problem):
    problem = problem()
    found = list(problem.solutions(3, threads=1, timeout=PATIENCE))
    assert len(set(found)) == 3
    assert all(problem.restrict(solution).count(engine="links") for solution in found)
    assert list(problem.solutions(3, threads=3, timeout=PATIENCE)) == found
    assert problem.solve(timeout=PATIENCE) == found[0]


def test_the_work_of_every_turn_is_the_same_on_each_cpu_build():
    code = """
from itertools import islice
from random import Random
from bench import families, stubborn
from dlx.queries import planner
for p in families.pentomino(6, 10), stubborn.csp(Random(0), 30, 6, 99), families.tetromino(6, 8):
    race = planner.race_of(*planner.loaded_tree(p._matrix, ()), p._matrix, ())
    print([(t.engine, t.work, t.covers) for t in islice((t for t in race.turns() if t.work), 40)])
"""
    outputs = {
        subprocess.run(
            [sys.executable, "-c", code],
            env=os.environ | {"DLX_CPU": build},
            cwd=ROOT,
            capture_output=True,
            check=True,
        ).stdout
        for build in ("baseline", "")
    }
    assert len(outputs) == 1


def test_the_rivals_cost_an_easy_call_nothing():
    code = """
import sys, dlx
problem = dlx.Problem([["a"], ["a"], ["b"]])
problem.solve(), problem.count(), list(problem.solutions()), problem.solve_many([[0]])
print([name for name in sys.modules if name.endswith(("numpy", "pysat", "weighted"))])
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize("engine", ["sat", "linear"])
def test_a_library_is_silent_and_lets_python_exit_in_mid_search(engine):
    code = f"""
import dlx
from bench import families
solutions = families.queens(8).solutions(engine={engine!r})
next(solutions)
try:
    families.pentomino(3, 4, 5).count(engine={engine!r}, timeout=0.5)
except dlx.SearchTimeout:
    pass
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@needs_posix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="hangs under ASan, with a thread alive")
def test_a_forked_child_carries_on_without_the_librarys_thread():
    expected = list(families.queens(6).solutions(engine="sat"))
    solutions = families.queens(6).solutions(engine="sat")
    next(solutions)
    if not (child := os.fork()):
        signal.alarm(PATIENCE)
        os._exit(0 if list(solutions) == expected[1:] else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert list(solutions) == expected[1:]


def test_a_dropped_iterator_ends_the_librarys_thread():
    before = set(threading.enumerate())
    next(families.queens(8).solutions(engine="linear"))
    deadline = time.monotonic() + PATIENCE
    while set(threading.enumerate()) - before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_many_optional_items_need_no_race():
    n, stats = 30_000, dlx.Stats()
    problem = dlx.Problem([[i] for i in range(n)], bounds=dict.fromkeys(range(n), (0, 1)))
    assert problem.solve(timeout=PATIENCE, stats=stats) is not None
    assert stats.nodes < 3 * n


def test_a_large_bound_is_one_constraint_for_sat():
    problem = dlx.Problem([["a"]] * 10_000, bounds={"a": 1000})
    if IS_WINDOWS:  # where it would have to be encoded
        with pytest.raises(ValueError, match="use 'auto'"):
            problem.solve(engine="sat")
    assert len(problem.solve(engine="auto" if IS_WINDOWS else "sat", timeout=PATIENCE)) == 1000


def hard_rows():
    if "DLX_DATA" not in os.environ:
        return []
    lines = Path(os.environ["DLX_DATA"], "hard", "index.tsv").read_text().splitlines()
    return [row[:3] for line in lines if (row := line.split("\t"))[2] in ("found", "none", "0")]


@pytest.mark.parametrize(("name", "task", "answer"), hard_rows())
def test_public_hard_problems(name, task, answer):
    problem = dlx.read(Path(os.environ["DLX_DATA"], "hard", name))
    if task == "count":
        assert problem.count(timeout=PATIENCE) == 0
    elif (solution := problem.solve(timeout=PATIENCE)) is None:
        assert answer == "none"
    else:
        assert answer == "found"
        assert problem.restrict(solution).count(1, engine="links") == 1


@pytest.mark.skipif("DLX_DATA" not in os.environ, reason="needs the public data")
def test_the_public_impossible_jigsaw():
    rules = sudoku.Rules.load(Path(os.environ["DLX_DATA"], "variants", "impossible_jigsaw.json"))
    settings = {"rules": rules, "timeout": PATIENCE}
    assert sudoku.count("." * 81, **settings) == sudoku.count("." * 81, 2, **settings) == 0
    assert list(sudoku.solutions("." * 81, 1, **settings)) == []


def test_sat_lasts_beyond_the_pruning_of_its_clauses():
    odd = dlx.Problem(list(combinations(range(61), 2)))
    with pytest.raises(dlx.SearchTimeout):
        odd.solve(engine="sat", timeout=1)
