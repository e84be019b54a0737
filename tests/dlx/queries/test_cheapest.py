import os
import pickle
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from bench import priced
from bench.priced import with_costs
from tests.support.cover_cases import medium_case, small_cases
from tests.support.racing import hasty

PATIENCE = 60  # far more than any of these takes


def assert_cheapest(case, found, solutions, k):
    assert [cost for cost, _ in found] == sorted(map(case.cost, solutions))[:k]
    assert all(cost == case.cost(solution) for cost, solution in found)
    assert len({solution for _, solution in found} & set(solutions)) == len(found)


@given(case=small_cases(costs=True), k=st.integers(1, 4))
def test_highs_alone(case, k):
    assert_cheapest(case, case.problem().cheapest(k, engine="linear"), case.brute_force(), k)


@pytest.mark.parametrize("deep", [0, 32])
@given(case=small_cases(costs=True), k=st.integers(1, 4))
def test_the_race_on_any_threads(deep, case, k):
    with hasty(), patch("dlx.engines.costs.passes.DEEP", deep):
        found = case.problem().cheapest(k, threads=1)
        assert_cheapest(case, found, case.brute_force(), k)
        assert case.problem().cheapest(k, threads=2) == found
        assert case.problem().cheapest(k, threads=8) == found


@pytest.mark.parametrize("offset", [10**6, 10**12, 10**30, -(10**12)])
@given(case=small_cases(costs=True), k=st.integers(1, 3))
def test_near_ties(offset, case, k):
    case = replace(case, costs=[offset + int(cost) % 2 for cost in case.costs])
    with hasty():
        assert_cheapest(case, case.problem().cheapest(k), case.brute_force(), k)


@pytest.mark.parametrize("engine", ["auto", "linear"])
@pytest.mark.parametrize(("colors", "bounds"), [(False, False), (True, False), (True, True)])
def test_deeper_trees(engine, colors, bounds):
    case = medium_case(129, 129, colors, bounds)
    with hasty():
        assert_cheapest(case, case.problem().cheapest(2, engine=engine), case.algorithm_x(), 2)


def test_costs_too_fine_for_highs_stay_exact():
    plain = priced.assignment(Random(0), 30)
    [(least, _)] = plain.cheapest()
    fine = with_costs(plain, [10**12 + cost for cost in plain.costs])
    assert fine.cheapest(timeout=PATIENCE)[0][0] == 30 * 10**12 + least


@pytest.mark.parametrize("rivals", [0, 1, 8])
@pytest.mark.parametrize("margin", [3, 1000])
@given(case=small_cases(costs=True), k=st.integers(1, 3), data=st.data())
def test_highs_takes_costs_digit_by_digit(rivals, margin, case, k, data):
    prices = data.draw(st.lists(st.integers(-300, 300), min_size=1, max_size=8))
    case = replace(case, costs=[data.draw(st.sampled_from(prices)) for _ in case.options])
    with (
        patch.multiple("dlx.engines.linear.digits", MAX_WEIGHT=5, RADIX=4, LEAST_MARGIN=margin),
        patch("dlx.engines.linear.optimizing.MOST_RIVALS", rivals),
    ):
        assert_cheapest(case, case.problem().cheapest(k, engine="linear"), case.brute_force(), k)


FINE_COSTS = {
    "tenths": lambda cost, rng: cost * 0.1,
    "thirds": lambda cost, rng: -cost / 3,
    "random": lambda cost, rng: cost * rng.uniform(1, 1.1),
    "roots": lambda cost, rng: (cost % 10) ** 0.5,
    "jitter": lambda cost, rng: cost + 1e-9 * rng.random(),
    "offset": lambda cost, rng: cost + 10**12,
    "spread": lambda cost, rng: cost * 10.0 ** rng.randrange(-300, 300),
}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *product(
            ["assignment9", "crews20x200", "pairing10"], sorted(FINE_COSTS.keys() - {"spread"})
        ),
        ("assignment5", "spread"),  # which only a small tree can settle
    ],
)
def test_highs_agrees_with_the_tree_on_fine_costs(name, kind):
    plain, rng = priced.named(name, 0), Random(0)
    fine = with_costs(plain, [FINE_COSTS[kind](cost, rng) for cost in plain.costs])
    exact = [Fraction(repr(cost)) for cost in fine.costs]
    cheapest = partial(fine.cheapest, 2, timeout=PATIENCE)
    by_highs, by_the_tree = (
        [sum(exact[label] for label in solution) for _, solution in cheapest(engine=engine)]
        for engine in ("linear", "bits")
    )
    assert by_highs == by_the_tree


@pytest.mark.parametrize("kind", ["tenths", "jitter"])
def test_fine_costs_are_proved_least_on_a_roster(kind):
    plain, rng = priced.named("nurses20x14", 0), Random(0)
    fine = with_costs(plain, [FINE_COSTS[kind](cost, rng) for cost in plain.costs])
    [(_, solution)] = fine.cheapest(timeout=PATIENCE)
    assert sum(plain.costs[label] for label in solution) == plain.cheapest()[0][0]


def test_costs_of_too_many_digits_are_left_to_the_tree():
    plain, rng = priced.assignment(Random(0), 20), Random(0)
    fine = with_costs(plain, [rng.getrandbits(6000) for _ in plain.costs])
    with hasty():
        assert fine.cheapest() == fine.cheapest(engine="bits")
    with pytest.raises(ValueError, match="could not finish"):
        fine.cheapest(engine="linear")


@pytest.mark.parametrize("name", ["nurses10x7", "nurses20x14", "setcover100x400", "crews20x200"])
def test_ties_fall_alike_on_any_threads(name):
    problem = priced.named(name, 0)
    found = problem.cheapest(2, threads=1, timeout=PATIENCE)
    assert problem.cheapest(2, threads=2, timeout=PATIENCE) == found
    assert problem.cheapest(engine="linear", timeout=PATIENCE)[0][0] == found[0][0]


@pytest.mark.parametrize("engine", ["auto", "bits"])
def test_a_timeout_has_a_solution_and_a_proved_bound(engine):
    problem, reports = priced.named("setcover500x2000x3", 0), []

    def stop_at_a_solution(progress):
        reports.append(progress)
        if progress.best is not None:
            raise dlx.SearchTimeout

    with pytest.raises(dlx.SearchTimeout) as caught:
        problem.cheapest(engine=engine, progress=stop_at_a_solution, timeout=PATIENCE)
    [(cost, solution)] = caught.value.partial
    assert problem.restrict(solution).count(1, engine="links")
    assert 0 < reports[-1].bound <= caught.value.bound < cost <= reports[-1].best
    assert pickle.loads(pickle.dumps(caught.value)).bound == caught.value.bound
    assert len(reports[-1]) == 4


@given(small_cases(costs=True), st.integers(0, 12))
def test_the_bound_holds_wherever_the_search_stops(case, turns):
    def check(monitor, *_):
        nonlocal turns
        if (turns := turns - 1) < 0:
            raise dlx.SearchTimeout

    with hasty(), patch("dlx.driver.monitor.Monitor.check", check):
        try:
            bound = min((cost for cost, _ in case.problem().cheapest(2)), default=0)
        except dlx.SearchTimeout as timeout:
            bound = timeout.bound
    assert all(bound <= case.cost(solution) for solution in case.brute_force())


def public_rows():
    if "DLX_DATA" not in os.environ:
        return []
    lines = Path(os.environ["DLX_DATA"], "hard", "index.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if "cheapest" in line]
    return [(row[0], row[2]) for row in rows if row[0] not in ("air04.dlx", "air05.dlx")]


@pytest.mark.parametrize(("name", "answer"), public_rows())
def test_public_least_costs(name, answer):
    found = dlx.read(Path(os.environ["DLX_DATA"], "hard", name)).cheapest(timeout=PATIENCE)
    assert (str(found[0][0]) if found else "none") == answer
