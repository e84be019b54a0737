"""Threads, timeouts, Ctrl-C, memory: what must hold whatever the kernel."""

import gc
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

import dlx
import dlx.driver.scheduler
from bench import families, stubborn
from dlx.engines.fields.masks import Masks
from tests.support.commands import ROOT
from tests.support.platforms import IS_WINDOWS, needs_posix

HOPELESS = stubborn.coloring(random.Random(0), 400, 5)
BOUNDED = "dominate4" if IS_WINDOWS else "dominate5"  # Wine takes milliseconds to start a thread
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
UNSANITIZED = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan owns the allocator")


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def hasty(monkeypatch):
    """Share, pause and regroup all the time, even on a small tree."""
    monkeypatch.setattr(dlx.driver.scheduler, "SOLO_SECONDS", 0)
    monkeypatch.setattr(dlx.driver.scheduler, "EPOCH_SECONDS", 0.0005)
    monkeypatch.setattr(dlx.driver.scheduler, "SLICE", 3000)
    monkeypatch.setattr(dlx.driver.scheduler, "MAX_WAITING", 500)
    monkeypatch.setattr(dlx.driver.scheduler, "REGROUP_SECONDS", 0)


@pytest.mark.parametrize("engine", ["links", "bits"])
@pytest.mark.parametrize(
    "name", ["queens9", "langford7", "domino4x6", "tetromino4x5", BOUNDED, "edges3x3"]
)
def test_threads_change_nothing(hasty, name, engine):
    problem = families.named(name)
    expected = list(problem.solutions(threads=1))
    for threads in (2, 5):
        settings = {"threads": threads, "engine": engine}
        assert list(problem.solutions(**settings)) == expected
        assert list(problem.solutions(7, **settings)) == expected[:7]
        assert problem.solve(**settings) == next(iter(expected), None)
        assert problem.count(**settings) == problem.count(memo=False, **settings) == len(expected)
        assert problem.count(9, **settings) == min(9, len(expected))


@pytest.mark.parametrize("kinds", [1, 3, 1000])
def test_threads_break_ties_in_cost_alike(hasty, kinds):
    queens = families.queens(9)
    options = [queens.option(label) for label in queens.labels]
    costs = [label**3 % 1009 % kinds for label in queens.labels]
    problem = dlx.Problem(options, secondary=queens.secondary, costs=costs)
    best = problem.cheapest(5, threads=1)
    totals = sorted(sum(costs[label] for label in solution) for solution in problem.solutions())
    assert [cost for cost, _ in best] == totals[:5]
    assert problem.cheapest(5, threads=3) == problem.cheapest(5, threads=8) == best
    by_tree = problem.cheapest(5, engine="bits", threads=1)
    assert [cost for cost, _ in by_tree] == totals[:5]
    assert problem.cheapest(5, engine="links", threads=3) == by_tree


def test_a_large_problem_moves_to_bits_and_keeps_its_order():
    problem = families.latin(24)
    assert list(problem.solutions(3000)) == list(problem.solutions(3000, engine="links"))
    strip = families.domino(2, 3000)
    previous, tilings = 1, 1
    for _ in range(2999):
        previous, tilings = tilings, previous + tilings
    assert strip.count() == tilings


def test_bits_refuses_a_huge_table():
    problem = dlx.Problem([[item] for item in range(70_000)])
    with pytest.raises(ValueError, match="too large for engine 'bits'"):
        problem.solve(engine="bits")


SEARCHES = {
    "solve": lambda **settings: HOPELESS.solve(**settings),
    "links": lambda **settings: HOPELESS.is_unique(engine="links", **settings),
    "sat": lambda **settings: HOPELESS.solve(engine="sat", **settings),
    "weighted": lambda **settings: HOPELESS.solve(engine="weighted", **settings),
    "linear": lambda **settings: HOPELESS.solve(engine="linear", **settings),
    "conflict": lambda **settings: HOPELESS.conflict(**settings),
    "count": lambda **settings: HOPELESS.count(memo=False, **settings),
    "solutions": lambda **settings: list(HOPELESS.solutions(**settings)),
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("search", [*SEARCHES, "batch"])
def test_ctrl_c_stops_every_thread(search, threads):
    run = SEARCHES.get(search) or (lambda **settings: HOPELESS.solve_many([[]] * 99, **settings))
    before = set(threading.enumerate())
    # Windows, too, raises the signal of Ctrl-C in a new thread.
    send = signal.raise_signal if IS_WINDOWS else lambda number: os.kill(os.getpid(), number)
    timer = threading.Timer(0.3, send, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        run(threads=threads, timeout=20)
    # A signal that lands inside Thread.start or Thread.join lets that worker end its slice.
    deadline = time.monotonic() + 2
    while set(threading.enumerate()) - before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_timeout_raises_and_fills_the_stats(search):
    stats = dlx.Stats()
    for timeout in 0.15, 1:  # a busy machine may spend the first on imports
        with pytest.raises(dlx.SearchTimeout):
            SEARCHES[search](timeout=timeout, threads=2, stats=stats)
        assert stats.seconds >= timeout
        if stats.nodes:
            break
    assert stats.nodes > 0


def test_a_timeout_in_a_batch_is_a_status():
    options = [HOPELESS.option(label) for label in HOPELESS.labels]
    problem = dlx.Problem([*options, HOPELESS.primary], secondary=HOPELESS.secondary)
    whole = len(options)
    batch = problem.solve_many([[whole], [], [whole, 0]], timeout=0.05)
    assert batch.status == [dlx.Status.UNIQUE, dlx.Status.TIMEOUT, dlx.Status.UNSOLVABLE]
    assert batch.solutions == [(whole,), None, None]


def test_progress_rises_and_may_stop_the_search():
    reports = []

    def report(progress):
        reports.append(progress)
        if len(reports) == 3:
            raise ZeroDivisionError

    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        families.queens(18).count(memo=False, threads=2, progress=report)
    assert set(threading.enumerate()) <= before
    for earlier, later in zip(reports[0], reports[2], strict=True):
        assert 0 < earlier < later
    assert reports[2].fraction < 1


def test_one_problem_serves_many_threads():
    problem = families.queens(8)

    def ask(k):
        batch = problem.solve_many([[label] for label in problem.labels])
        return problem.count(), list(problem.solutions()), batch

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(12))) == [ask(0)] * 12


def test_an_iterator_refuses_a_second_thread():
    errors = []

    def intrude(progress):
        with ThreadPoolExecutor(1) as pool:
            errors.append(pool.submit(next, solutions).exception())
        raise ZeroDivisionError

    solutions = HOPELESS.solutions(progress=intrude)
    with pytest.raises(ZeroDivisionError):
        next(solutions)
    assert "already executing" in str(errors[0])


@needs_posix("fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_carries_on(hasty):
    problem = families.queens(9)
    solutions = problem.solutions(threads=2)
    assert len(list(islice(solutions, 100))) == 100
    if not (child := os.fork()):
        os._exit(0 if len(list(solutions)) == 252 and problem.count(threads=2) == 352 else 1)
    assert os.waitpid(child, 0)[1] == 0


def resident_megabytes():
    gc.collect()
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@LINUX
@UNSANITIZED
def test_abandoned_iterators_leak_nothing():
    problem = families.queens(6)
    next(problem.solutions())
    before = resident_megabytes()
    for _ in range(50_000):
        next(problem.solutions())
    assert resident_megabytes() < before + 2


@LINUX
@UNSANITIZED
def test_a_slow_consumer_bounds_the_memory():
    solutions = families.domino(12, 12).solutions(threads=4)
    before = resident_megabytes()
    for _ in range(10):
        assert sum(1 for _ in islice(solutions, 30_000)) == 30_000
        time.sleep(0.02)
    assert resident_megabytes() < before + 150


@LINUX
@UNSANITIZED
def test_failed_allocation_leaves_the_problem_usable():
    code = """
import resource, dlx
from bench import families
problem = dlx.Problem([[item] for item in range(300_000)])
strip, failures = families.domino(14, 14), 0
import dlx.queries.batch, dlx.queries.counting  # to load a module takes address space too
for spare in range(0, 40, 2):
    size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + (spare << 20), resource.RLIM_INFINITY))
    try:
        assert problem.count() == 1
        assert problem.solve_many([[0]]).status == [1]
    except MemoryError:
        failures += 1
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
print(failures > 0, len(problem.solve()))
"""
    assert python(code) == "True 300000\n"


@LINUX
@UNSANITIZED
@pytest.mark.parametrize("bounds", [(1, 1), (6, 9)])
def test_clause_learning_stops_before_memory_runs_out(bounds):
    code = f"""
import resource, dlx
dlx.Problem([["a"]] * 2).solve(engine="sat")  # the imports
problem, outcomes = dlx.Problem([["a"]] * 3000, bounds={{"a": {bounds}}}), set()
for spare in 1, 4, 9, 16, 24, 80, 130, 160, 210, 2000:
    size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + (spare << 20), resource.RLIM_INFINITY))
    try:
        outcomes.add(len(problem.solve(engine="sat")) in range({bounds[0]}, {bounds[1]} + 1))
    except MemoryError:
        outcomes.add("refused")
print(outcomes == {{True, "refused"}})
"""
    assert python(code) == "True\n"


def ragged_problem(seed, n_options):
    """Planted covers among options of any size, some empty and some with no primary item."""
    rng = random.Random(seed)
    primary = list(range(n_options // rng.choice([3, 5, 8])))
    secondary = [f"s{k}" for k in range(n_options // 4)]
    covers = []
    for _ in range(2):
        rest, cover = rng.sample(primary, len(primary)), []
        while rest:
            cover.append([rest.pop() for _ in range(min(len(rest), rng.randint(1, 7)))])
        for option, item in zip(cover[::2], rng.sample(secondary, len(secondary)), strict=False):
            option.append(item)
        covers.append(cover)
    options = covers[0] + covers[1]
    while len(options) < n_options:
        size = rng.choice([0, 2, 3, 4, 5, 6, 7])
        options.append(rng.sample(primary, size) + rng.sample(secondary, rng.randrange(3)))
    order = rng.sample(range(n_options), n_options)
    planted = [label for label, place in enumerate(order) if place < len(covers[0])]
    return dlx.Problem([options[place] for place in order], primary, secondary), planted


@pytest.mark.parametrize("n_options", [129, 191, 256, 768, 1500, 4096])
def test_batch_kernels_agree_on_ragged_matrices(n_options):
    problem, planted = ragged_problem(n_options, n_options)
    assert Masks.suit(problem._matrix)
    rng, labels = random.Random(0), problem.labels
    include = [rng.sample(planted, max(0, len(planted) - rng.randrange(30))) for _ in range(300)]
    include[::9] = [[*rng.sample(planted, len(planted) - 3), k] for k in rng.sample(labels, 34)]
    exclude = [rng.sample(labels, rng.randrange(9)) for _ in include]
    expected = problem.solve_many(include, exclude, engine="links")
    assert len(set(expected.status)) > 1
    for engine in "bits", "lanes":
        assert problem.solve_many(include, exclude, engine=engine, threads=2) == expected


def test_the_hash_seed_has_no_say():
    code = """
import dlx
from bench import families
queens = families.queens(7)
options = [set(map(repr, queens.option(label))) for label in queens.labels]
secondary = set(map(repr, queens.secondary))
for primary in None, set(map(repr, queens.primary)):
    problem = dlx.Problem(options, primary, secondary)
    print(list(problem.solutions()), problem.sample(3, seed=1), problem.solve(engine="sat"))
"""
    assert len({python(code, PYTHONHASHSEED=seed) for seed in "123"}) == 1


def test_the_cpu_build_has_no_say():
    code = """
import dlx, sudoku
from bench import families
problem = families.pentomino(3, 20)
print(list(problem.solutions()), families.queens(9).sample(3, seed=1))
print(problem.estimate(seed=1, probes=50)[:2], families.costs(3, 20).cheapest(2))
print(sudoku.generate(60, seed=1), sudoku.generate(1, seed=1, side=16))
"""
    assert python(code, DLX_CPU="baseline") == python(code, DLX_CPU="")
    assert python("import dlx; print(dlx.cpu_build)", DLX_CPU="baseline") == "baseline\n"


def test_regrouping_may_leave_nothing_to_do(hasty):
    for size in range(1, 30):
        problem = dlx.Problem([["a"]] * size)
        assert list(problem.solutions(threads=2)) == [(label,) for label in range(size)]
