from dataclasses import replace
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given

import dlx
from bench import families
from dlx.queries.listing import first_solutions
from tests.support.cover_cases import Case, small_cases


def can_cover(case, items):
    bounds = {i: (case.span(i)[0] * (i in items), case.span(i)[1]) for i in case.primary}
    return bool(replace(case, bounds=bounds).brute_force())


@pytest.mark.parametrize("engine", ["auto", "weighted"])
@given(case=small_cases())
def test_a_conflict_is_one_and_is_minimal(engine, case):
    items = case.problem().conflict(engine=engine)
    assert (items is None) == bool(case.brute_force())
    if items is not None:
        assert not can_cover(case, items)
        assert all(can_cover(case, set(items) - {item}) for item in items)


def test_a_small_conflict_is_found_in_a_large_problem():
    board = families.domino(30, 30)
    jobs = [[f"job {job}", machine] for job in range(13) for machine in "ABCDEFGHIJKL"]
    problem = dlx.Problem([*map(board.option, board.labels), *jobs], secondary=list("ABCDEFGHIJKL"))
    assert problem.conflict() == tuple(f"job {job}" for job in range(13))


@pytest.mark.parametrize("seed", range(40))
def test_rotation_finds_only_needed_items(seed):
    """Jobs outnumber the places for them, so that most are needed."""
    rng = Random(seed)
    jobs, machines, tools = list(range(5)), list("ab"), list("xy")
    options = [
        {job: None, rng.choice(machines): None} | {rng.choice(tools): rng.choice([None, 1, 1, 2])}
        for job in 2 * jobs
    ]
    bounds = {"a": (0, 2), "b": (0, rng.randint(1, 2)), 0: (rng.randint(1, 2), 2)}
    chosen, dropped = rng.sample(range(10), 2)
    case = Case(options, jobs + machines, tools, bounds)
    if seed % 2:
        case = replace(case, include=(chosen,), exclude=(dropped,))
    items = case.problem().conflict()
    assert not can_cover(case, items)
    assert all(can_cover(case, set(items) - {item}) for item in items)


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
