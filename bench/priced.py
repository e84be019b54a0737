"""Problems with costs. Each family takes a source of randomness and its sizes."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import dist
from random import Random

from bench import families, stubborn
from dlx import Problem


def with_costs(problem: Problem, costs: Sequence[float]) -> Problem:
    options = map(problem.option, problem.labels)
    return Problem(options, problem.primary, problem.secondary, problem.bounds, costs)


def with_floats(problem: Problem) -> Problem:
    """Each cost is raised by up to a tenth, to all the digits of a float."""
    rng = Random(0)
    return with_costs(problem, [cost * rng.uniform(1, 1.1) for cost in problem.costs])


def nurses(rng: Random, nurses: int, days: int) -> Problem:
    """A roster, with a wage for each nurse and a dislike for each of her shifts."""
    roster = stubborn.roster(rng, nurses, days)
    wages = {("load", nurse): rng.randrange(90, 130) for nurse in range(nurses)}
    return with_costs(
        roster, [wages[roster.option(k)[1]] + rng.randrange(60) for k in roster.labels]
    )


def setcover(rng: Random, items: int, sets: int, prices: int = 100) -> Problem:
    """Each item lies in twenty random sets."""
    options: list[list[int]] = [[] for _ in range(sets)]
    for item in range(items):
        for option in rng.sample(options, 20):
            option.append(item)
    costs = [rng.randint(1, prices) for _ in options]
    return Problem(options, bounds=dict.fromkeys(range(items), (1, None)), costs=costs)


def crews(rng: Random, flights: int, duties: int) -> Problem:
    """Partition flights into duties of a few that follow each other closely. Waiting costs."""
    options, costs = [[flight] for flight in range(flights)], [900] * flights
    while len(options) < duties:
        duty = [rng.randrange(flights)]
        while len(duty) < 6 and (flight := duty[-1] + rng.randint(1, 12)) < flights:
            duty.append(flight)
            if rng.random() < 0.2:
                break
        options.append(duty)
        costs.append(300 + 10 * (duty[-1] - duty[0]) + rng.randrange(200))
    return Problem(options, costs=costs)


def assignment(rng: Random, n: int) -> Problem:
    options = [[worker, ~job] for worker, job in families.board([n, n])]
    return Problem(options, costs=[rng.randrange(1000) for _ in options])


def pairing(rng: Random, n: int) -> Problem:
    """Pair random points of a square, at least total distance."""
    pairs = list(combinations([(rng.random(), rng.random()) for _ in range(n)], 2))
    return Problem(pairs, costs=[round(1000 * dist(*pair)) for pair in pairs])


def tiles(rng: Random, *sides: int) -> Problem:
    """Pentominoes with a random price for each placement."""
    plain = families.pentomino(*sides)
    return with_costs(plain, [rng.randrange(1000) for _ in plain.labels])


FAMILIES: dict[str, Callable[..., Problem]] = {
    family.__name__: family for family in (nurses, setcover, crews, assignment, pairing, tiles)
}


def named(name: str, seed: int) -> Problem:
    return families.named(name, FAMILIES, Random(seed))
