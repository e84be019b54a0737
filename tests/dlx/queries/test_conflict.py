from dataclasses import replace
from itertools import combinations
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given

import dlx
from bench import families
from dlx.extension import matrix_of
from dlx.queries.listing import first_solutions
from dlx.queries.rotation import Rotation
from tests.support.cover_cases import Case, small_cases


def covers_of(case, items):
    bounds = {i: (case.span(i)[0] * (i in items), case.span(i)[1]) for i in case.primary}
    return replace(case, bounds=bounds).brute_force()


@pytest.mark.parametrize("engine", ["auto", "weighted"])
@given(case=small_cases())
def test_a_conflict_is_one_and_is_minimal(engine, case):
    items = case.problem().conflict(engine=engine)
    assert (items is None) == bool(case.brute_force())
    if items is not None:
        assert not covers_of(case, items)
        assert all(covers_of(case, set(items) - {item}) for item in items)


def test_a_small_conflict_is_found_in_a_large_problem():
    board = families.domino(30, 30)
    jobs = [[f"job {job}", machine] for job in range(13) for machine in "ABCDEFGHIJKL"]
    problem = dlx.Problem([*map(board.option, board.labels), *jobs], secondary=list("ABCDEFGHIJKL"))
    assert problem.conflict() == tuple(f"job {job}" for job in range(13))


@pytest.mark.parametrize("seed", range(20))
def test_rotation_reaches_only_items_without_which_the_rest_can_be_covered(seed):
    rng = Random(seed)
    jobs, machines, tools = list(range(5)), list("ab"), list("xy")
    options = [
        {job: None, rng.choice(machines): None} | {rng.choice(tools): rng.choice([None, 1, 1, 2])}
        for job in 2 * jobs
    ]
    bounds = {"a": (0, 3), "b": (0, rng.randint(1, 2)), 0: (rng.randint(1, 2), 2)}
    case = Case(options, jobs + machines, tools, bounds)
    matrix, literals = matrix_of(case.problem()), ()
    if seed % 2:
        chosen, dropped = rng.sample(range(10), 2)
        case, literals = replace(case, include=(chosen,), exclude=(dropped,)), (chosen, ~dropped)
    for core in map(set, rng.sample([*combinations(jobs, 3), *combinations(jobs, 4)], 4)):
        covers = {job: covers_of(case, core - {job}) for job in core}
        for job in core:
            for cover in covers[job]:
                reached = Rotation(matrix, literals, core, cover).needed_from(job, set())
                assert all(covers[other] for other in reached)


def test_a_large_conflict_takes_few_searches():
    cycle = dlx.Problem([[k, (k + 1) % 3001] for k in range(3001)])
    with patch("dlx.queries.conflict.first_solutions", wraps=first_solutions) as search:
        assert cycle.conflict() == cycle.primary
    assert search.call_count < 40


def test_a_timeout_keeps_the_conflict_so_far():
    cycle = dlx.Problem([[k, (k + 1) % 31] for k in range(31)])
    with (
        patch("dlx.queries.conflict.Rotation", side_effect=dlx.SearchTimeout),
        pytest.raises(dlx.SearchTimeout) as caught,
    ):
        cycle.conflict()
    assert caught.value.partial == cycle.primary
