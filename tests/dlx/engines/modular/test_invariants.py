from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from bench import families, stubborn
from dlx.engines.modular.invariants import Invariants
from dlx.extension import matrix_of
from tests.support.cover_cases import small_cases

PATIENCE = 60  # far more than any of these takes


def is_refuted(problem, most_columns=4096, work=10**12):
    invariants = Invariants(matrix_of(problem), most_columns)
    while (verdict := invariants.step(work)) is None:
        pass
    return verdict


@given(
    case=small_cases(), most_columns=st.sampled_from([1, 4096]), work=st.sampled_from([1, 10**6])
)
def test_a_problem_with_a_solution_is_never_refuted(case, most_columns, work):
    assert not (is_refuted(case.problem(), most_columns, work) and case.brute_force())


@pytest.mark.parametrize("seed", range(20))
def test_nor_is_a_larger_one(seed):
    rng = Random(seed)
    options = [rng.sample(range(60), rng.randint(2, 30)) for _ in range(rng.randint(30, 70))]
    needs = {item: sum(item in option for option in options[::3]) for item in range(60)}
    assert not is_refuted(dlx.Problem(options, range(60), bounds=needs))


@given(
    options=st.lists(st.sets(st.integers(0, 3), min_size=1), max_size=6),
    needs=st.tuples(*[st.integers(0, 4)] * 4),
)
def test_every_argument_is_found(options, needs):
    """With four items, no determinant of zeros and ones exceeds 3."""

    def sums_to_zero(weights, items, modulus):
        return sum(weights[item] for item in items) % modulus == 0

    needs = [min(need, sum(item in o for o in options)) for item, need in enumerate(needs)]
    demanded = [item for item, need in enumerate(needs) for _ in range(need)]
    has_argument = any(
        all(sums_to_zero(weights, option, modulus) for option in options)
        and not sums_to_zero(weights, demanded, modulus)
        for modulus in (3, 4, 5, 7)
        for weights in product(range(modulus), repeat=4)
    )
    problem = dlx.Problem(map(sorted, options), range(4), bounds=dict(enumerate(needs)))
    assert is_refuted(problem) == has_argument


@pytest.mark.parametrize("n", range(3, 20))
def test_known_conditions(n):
    assert is_refuted(stubborn.named(f"langford{n}", 0)) == (n % 4 in (1, 2))
    assert is_refuted(stubborn.named(f"transversal{n}", 0)) == (n % 2 == 0)
    assert is_refuted(stubborn.named(f"steiner{n}", 0)) == (n % 6 not in (1, 3))
    assert is_refuted(stubborn.named(f"hooks{n + 1}x6", 0)) == ((n + 1) % 4 != 0)


@pytest.mark.parametrize("name", ["langford30", "transversal24", "steiner17", "hooks18x18"])
def test_the_race_ends_by_parity(name):
    problem, stats = families.shuffled(stubborn.named(name, 0), 1), dlx.Stats()
    assert problem.solve(stats=stats, threads=1, timeout=PATIENCE) is None
    assert stats.engine == "modular"
    assert problem.count(timeout=PATIENCE) == 0


def test_a_board_too_large_for_weights_is_judged_by_its_area():
    assert is_refuted(families.tromino(10, 10), most_columns=1)
    assert not is_refuted(families.tromino(10, 12), most_columns=1)
    assert families.tromino(70, 70).solve(timeout=PATIENCE) is None
