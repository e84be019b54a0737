"""Problems on which the choice of method matters more than its speed.

Each family takes its sizes and a source of randomness, and is named like `coloring300x3`.
"""

from collections.abc import Callable
from itertools import combinations, permutations, product
from random import Random

from bench import families
from bench.families import PENTOMINOES, TETROMINOES, board, placements
from dlx import Colored, Problem

# The mean degree of a random graph at which so many colors stop sufficing.
CRITICAL_DEGREE = {3: 4.7, 4: 8.8, 5: 13.6}


def coloring(rng: Random, n: int, k: int) -> Problem:
    """Color a random graph at the threshold."""
    pairs = rng.sample(list(combinations(range(n), 2)), round(CRITICAL_DEGREE[k] * n / 2))
    options = ([v, *((e, c) for e in pairs if v in e)] for v in range(n) for c in range(k))
    return Problem(options, range(n), list(product(pairs, range(k))))


def random_latin_square(rng: Random, n: int) -> list[list[int]]:
    """From the cyclic square, by swapping cycles between two rows, in all three directions.

    Where n is prime, every such cycle is a whole row, so the square only gets relabeled.
    """
    square = [[(r + c) % n for c in range(n)] for r in range(n)]
    for _ in range(3 * n):
        for _ in range(n):
            a, b = rng.sample(square, 2)
            cycle = [rng.randrange(n)]
            while b[cycle[-1]] != a[cycle[0]]:
                cycle.append(a.index(b[cycle[-1]]))
            for column in cycle:
                a[column], b[column] = b[column], a[column]
        square = [[row.index(v) for row in square] for v in range(n)]
    return square


def quasigroup(rng: Random, n: int, holes: int) -> Problem:
    """Complete a Latin square with holes spread evenly."""
    square, pattern = random_latin_square(rng, n), random_latin_square(rng, n)
    blank = sorted(sorted(board([n, n]), key=lambda cell: pattern[cell[0]][cell[1]])[:holes])
    in_row = {(r, square[r][c]) for r, c in blank}
    in_column = {(c, square[r][c]) for r, c in blank}
    return Problem(
        [("cell", r, c), ("row", r, v), ("column", c, v)]
        for r, c in blank
        for v in range(n)
        if (r, v) in in_row and (c, v) in in_column
    )


def graceful(rng: Random, clique: int, path: int) -> Problem:
    """Label the product of a clique and a path so that the edges' differences are 1, 2, ..."""
    vertices = board([clique, path])
    edges = [
        (a, b)
        for a, b in combinations(vertices, 2)
        if a[1] == b[1] or (a[0] == b[0] and b[1] - a[1] == 1)
    ]
    labels = range(len(edges) + 1)
    options = (
        [(a, b), abs(x - y), Colored(a, x), Colored(b, y), Colored(f"{x}", a), Colored(f"{y}", b)]
        for a, b in edges
        for x, y in permutations(labels, 2)
    )
    return Problem(options, [*edges, *labels[1:]], [*vertices, *map(str, labels)])


def csp(rng: Random, n: int, values: int, constraints: int) -> Problem:
    """Random tables on pairs of variables, so tight that one solution is expected."""
    allowed = round(values ** (2 - n / constraints))
    scopes = rng.sample(list(combinations(range(n), 2)), constraints)
    options = (
        [scope, *map(Colored, scope, row)]
        for scope in scopes
        for row in sorted(rng.sample(board([values] * 2), allowed))
    )
    return Problem(options, scopes, range(n))


def kakuro(rng: Random, n: int) -> Problem:
    """Runs of up to four distinct digits, with the sums of a random filling."""
    digits: dict[tuple[int, ...], int] = {}

    def run_before(r: int, c: int, down: int) -> list[tuple[int, ...]]:
        cell = r - down, c - 1 + down
        return [*run_before(*cell, down), cell] if cell in digits else []

    for r, c in board([n, n]):
        runs = [run_before(r, c, down) for down in (0, 1)]
        if max(map(len, runs)) < 4 and rng.random() < 0.97:
            used = {digits[cell] for run in runs for cell in run}
            digits[r, c] = rng.choice([d for d in range(1, 10) if d not in used])
    runs = [
        (*run_before(r, c, down), (r, c))
        for r, c in digits
        for down in (0, 1)
        if (r + down, c + 1 - down) not in digits
    ]
    options = (
        [number, *map(Colored, run, row)]
        for number, run in enumerate(runs)
        for total in [sum(map(digits.__getitem__, run))]
        for row in permutations(range(1, 10), len(run))
        if sum(row) == total
    )
    return Problem(options, range(len(runs)), list(digits))


def pigeons(rng: Random, n: int) -> Problem:
    """One job more than there are machines."""
    return Problem(product(range(n + 1), range(-n, 0)), secondary=range(-n, 0))


def roster(rng: Random, nurses: int, days: int) -> Problem:
    """Three shifts a day, with limits on work and nights, and no early shift after a night."""
    demand = [nurses * share // 30 for share in (8, 7, 4)]
    load = sum(demand) * days // nurses
    options = [
        [("shift", day, shift), ("load", nurse), ("day", nurse, day)]
        + [("rest", nurse, day + 1), ("nights", nurse)] * (shift == 2)
        + [("rest", nurse, day)] * (shift == 0)
        for nurse, day, shift in board([nurses, days, 3])
        if rng.random() < 0.8
    ]
    bounds: dict[tuple, tuple[int, int] | int] = {}
    bounds |= {("shift", day, shift): demand[shift] for day, shift in board([days, 3])}
    bounds |= {("load", nurse): (load, load + 1) for nurse in range(nurses)}
    bounds |= {("nights", nurse): (0, demand[2] * days // nurses + 1) for nurse in range(nurses)}
    secondary = dict.fromkeys(item for option in options for item in option if item not in bounds)
    return Problem(options, list(bounds), list(secondary), bounds)


def packing(rng: Random, height: int, width: int) -> Problem:
    """Fit as many L and T tetrominoes into a board as its area allows."""
    count = height * width // 4
    options = [[p, *cells] for p in "LT" for cells in placements(TETROMINOES[p], (height, width))]
    bounds = {"L": count - count // 2, "T": count // 2}
    return Problem(options, list(bounds), board([height, width]), bounds)


def pentacubes(rng: Random, n: int) -> Problem:
    """Fill a box of 5 by 5 by n with copies of the N pentomino."""
    return Problem(placements(PENTOMINOES["N"], (5, 5, n)), board([5, 5, n]))


def costas(rng: Random, n: int) -> Problem:
    """A permutation in which no two pairs of places have the same difference vector."""
    options = (
        [(a, b), ("vector", b - a, y - x), Colored(a, x), Colored(b, y)]
        for a, b in combinations(range(n), 2)
        for x, y in permutations(range(n), 2)
    )
    vectors = [("vector", step, rise) for step in range(1, n) for rise in range(1 - n, n) if rise]
    return Problem(options, list(combinations(range(n), 2)), [*range(n), *vectors])


def mate(rng: Random, n: int) -> Problem:
    """A Latin square orthogonal to a random one, with its first row in order."""
    square = random_latin_square(rng, n)
    return Problem(
        [("cell", r, c), ("row", r, v), ("column", c, v), ("pair", square[r][c], v)]
        for r, c, v in board([n] * 3)
        if r or v == c
    )


def triples(rng: Random, n: int) -> Problem:
    """Positive 1-in-3 satisfiability at its threshold: each item lies in three random options."""
    options: list[list[int]] = [[] for _ in range(n)]
    for item in range(round(0.62 * n)):
        for option in rng.sample(options, 3):
            option.append(item)
    return Problem(options)


def nonogram(rng: Random, n: int) -> Problem:
    """Each line takes one of the patterns that have its runs."""

    def patterns(runs: list[int], length: int) -> list[list[int]]:
        if not runs:
            return [[0] * length]
        return [
            ([0] * gap + [1] * runs[0] + [0, *rest])[:length]
            for gap in range(length - sum(runs) - len(runs) + 2)
            for rest in patterns(runs[1:], length - gap - runs[0] - 1)
        ]

    picture = {cell: rng.random() < 0.4 for cell in board([n, n])}
    lines = [[(k, c) for c in range(n)] for k in range(n)]
    lines += [[(r, k) for r in range(n)] for k in range(n)]
    options = (
        [number, *map(Colored, line, pattern)]
        for number, line in enumerate(lines)
        for text in ["".join(" #"[picture[cell]] for cell in line)]
        for pattern in patterns(list(map(len, text.split())), n)
    )
    return Problem(options, range(len(lines)), list(picture))


def timetable(rng: Random, groups: int, periods: int) -> Problem:
    """Fill every group's week with lessons, with as many teachers as groups and none idle."""
    lessons = [
        (group, teacher)
        for _ in range(periods)
        for group, teacher in enumerate(rng.sample(range(groups), groups))
    ]
    options = (
        [lesson, ("group", group, period), ("teacher", teacher, period)]
        for lesson, (group, teacher) in enumerate(lessons)
        for period in range(periods)
        if period == lesson // groups or rng.random() < 0.3
    )
    places = list(product(["group", "teacher"], range(groups), range(periods)))
    return Problem(options, range(len(lessons)), places)


def langford(rng: Random, n: int) -> Problem:
    """It has no solution if n is 1 or 2 modulo 4."""
    return families.langford(n)


def transversal(rng: Random, n: int) -> Problem:
    """Of the cyclic Latin square, which has none if n is even."""
    return Problem([(0, r), (1, c), (2, (r + c) % n)] for r, c in product(range(n), repeat=2))


def steiner(rng: Random, n: int) -> Problem:
    """Triples that hold each pair once. There are none unless n is 1 or 3 modulo 6."""
    return Problem(combinations(triple, 2) for triple in combinations(range(n), 3))


def hooks(rng: Random, *sides: int) -> Problem:
    """L-tetrominoes, which fill no rectangle unless 8 divides its area."""
    return Problem(placements("###/#", sides), board(sides))


FAMILIES: dict[str, Callable[..., Problem]] = {
    family.__name__: family
    for family in (
        *(coloring, quasigroup, graceful, csp, kakuro, pigeons, roster, packing, pentacubes),
        *(costas, mate, triples, nonogram, timetable, langford, transversal, steiner, hooks),
    )
}


def named(name: str, seed: int) -> Problem:
    return families.named(name, FAMILIES, Random(seed))
