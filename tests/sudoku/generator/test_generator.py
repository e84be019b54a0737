import pickle
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest

import sudoku
from sudoku import classic, generator

MOVES = {
    None: lambda a: a,
    "rotate180": lambda a: np.rot90(a, 2),
    "rotate90": np.rot90,
    "mirror": np.fliplr,
    "diagonal": np.transpose,
}


def n_clues(puzzle):
    return np.count_nonzero(np.asarray(puzzle))


@pytest.mark.parametrize("symmetry", MOVES)
@pytest.mark.parametrize(("side", "n"), [(4, 20), (6, 20), (9, 60)])
def test_unique_symmetric_and_minimal(symmetry, side, n):
    move = MOVES[symmetry]
    for puzzle in sudoku.generate(n, 5, symmetry, side=side)[-12:]:
        assert classic.search(puzzle, "propagate", 2).solutions == [puzzle.solution]
        clues = np.asarray(puzzle)
        assert (move(clues > 0) == (clues > 0)).all()
        for cell in np.flatnonzero(clues):
            orbit = np.arange(side * side).reshape(side, side) == cell
            for _ in range(3):
                orbit = orbit | move(orbit)
            assert classic.search(clues * ~orbit, "propagate", 2).count == 2


def test_a_seed_gives_one_sequence():
    state = random.getstate()
    long = sudoku.generate(3000, seed=1, threads=3)
    assert random.getstate() == state
    assert len(set(long)) == len({puzzle.solution for puzzle in long}) == 3000
    assert sudoku.generate(3, seed=1) == long[:3]
    assert sudoku.generate(200, seed=1, threads=1) == long[:200]
    assert not set(sudoku.generate(20, seed=2)) & set(long)
    assert sudoku.generate(1) != sudoku.generate(1)
    assert list(islice(generator.stream(10**12, seed=1), 5)) == long[:5]


def test_small_puzzles_do_not_repeat():
    assert len(set(sudoku.generate(2000, seed=1, side=4))) == 2000


def test_one_seed_with_other_arguments_gives_other_grids():
    requests = [
        {},
        {"clues": 36},
        {"clues": 30},
        {"clues": (30, 36)},
        {"difficulty": "easy"},
        {"difficulty": "expert"},
        {"symmetry": "mirror"},
        {"symmetry": "rotate180"},
        {"rules": sudoku.Rules(extra_regions=["r1c1 r1c2"])},
    ]
    grids = [p.solution.cells for request in requests for p in sudoku.generate(20, 1, **request)]
    assert len(set(grids)) == len(grids)


@pytest.mark.parametrize(
    "change",
    [
        {"symbols": "ABCDEFGHI"},
        {"timeout": 60},
        {"threads": 2},
        {"side": 9, "box": (3, 3), "rules": sudoku.Rules()},
        {"clues": range(30, 31)},
        {"seed": np.int64(1)},
    ],
)
def test_how_a_request_is_spelled_or_run_does_not_matter(change):
    request = {"seed": 1, "clues": 30}
    assert sudoku.generate(5, **request | change) == sudoku.generate(5, **request)


def test_every_small_grid_comes_up():
    assert len({puzzle.solution for puzzle in sudoku.generate(6000, seed=1, side=4)}) == 288


@pytest.mark.parametrize(
    ("clues", "symmetry", "expected"),
    [
        (23, None, {23}),
        (81, None, {81}),
        ((30, 33), None, {30, 31, 32, 33}),
        (range(30, 33), "mirror", {30, 31, 32}),
        (31, "rotate180", {31}),
        ((30, 36), "rotate90", {32, 33, 36}),
    ],
)
def test_clues(clues, symmetry, expected):
    puzzles = sudoku.generate(60, 1, symmetry, clues=clues)
    assert set(map(n_clues, puzzles)) == expected
    assert all(classic.search(puzzle, "propagate", 2).count == 1 for puzzle in puzzles)


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard", "expert"])
def test_difficulty(difficulty):
    puzzles = sudoku.generate(20, seed=1, difficulty=difficulty)
    assert Counter(str(sudoku.grade(puzzle)) for puzzle in puzzles) == {difficulty: 20}
    assert sudoku.generate(2, seed=1, difficulty=difficulty) == puzzles[:2]


@pytest.mark.parametrize("difficulty", [None, "easy", "hard"])
def test_sixteen(difficulty):
    [puzzle] = sudoku.generate(1, seed=1, side=16, difficulty=difficulty)
    assert sudoku.solve(puzzle, engine="sat") == puzzle.solution
    assert n_clues(puzzle) < 115
    assert difficulty in (None, str(sudoku.grade(puzzle)))


def test_a_grid_too_large_to_fill_from_nothing():
    first, second = sudoku.generate(2, seed=1, side=36, clues=1200)
    assert sudoku.solve(first) == first.solution
    assert np.mean(np.asarray(first.solution) == np.asarray(second.solution)) < 0.1


@pytest.mark.parametrize(
    "rules",
    [
        sudoku.Rules(diagonal=True),
        sudoku.Rules(windoku=True),
        sudoku.Rules(anti_knight=True),
        sudoku.Rules(anti_king=True, diagonal=True),
        sudoku.Rules(cages=[(3, ["r1c1", "r1c2"]), (24, ["r5c5", "r5c6", "r5c7"])]),
        sudoku.Rules(regions="aaabb aabbb cccdd ceedd ceeed"),
    ],
)
def test_variants(rules):
    for puzzle in sudoku.generate(2, seed=1, rules=rules):
        assert list(sudoku.solutions(puzzle, engine="sat")) == [puzzle.solution]
        assert puzzle.solution.conflict() is None
        for cell in np.flatnonzero(puzzle):
            fewer = np.asarray(puzzle).copy()
            fewer.flat[cell] = 0
            assert sudoku.count(fewer, 2, rules=rules, engine="links") == 2


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"clues": 16}, "17 to 81"),
        ({"clues": 82}, "17 to 81"),
        ({"clues": (30, 20)}, "30 to 20"),
        ({"clues": 30, "symmetry": "rotate90"}, "symmetry"),
        ({"side": 4, "difficulty": "hard"}, "easy"),
        ({"clues": 78, "difficulty": "medium", "rules": sudoku.Rules(diagonal=True)}, "easy"),
        ({"side": 4, "rules": sudoku.Rules(anti_king=True)}, "no grid"),
        ({"side": 9, "box": (2, 3)}, "6|box"),
        ({"symmetry": "spiral"}, "rotate180"),
        ({"difficulty": "evil"}, "expert"),
    ],
)
def test_what_cannot_be_met_is_refused(request_, cause):
    with pytest.raises(ValueError, match=cause):
        sudoku.generate(1, **request_)


def test_a_timeout_keeps_what_is_made():
    def stop_at_a_puzzle(progress):
        if progress.solutions:
            raise sudoku.SearchTimeout

    with pytest.raises(sudoku.SearchTimeout) as caught:
        sudoku.generate(10**9, seed=1, progress=stop_at_a_puzzle)
    made = caught.value.partial
    assert made and made[:9] == sudoku.generate(9, seed=1)[: len(made)]
    with pytest.raises(sudoku.SearchTimeout):
        sudoku.generate(10**9, timeout=0.01)


def test_a_puzzle_keeps_its_solution_when_pickled():
    [puzzle] = sudoku.generate(1, seed=1)
    assert pickle.loads(pickle.dumps(puzzle)).solution == puzzle.solution


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_variant_keeps_only_the_clues_that_keep_its_grade(difficulty):
    rules = sudoku.Rules(anti_knight=True)
    [puzzle] = sudoku.generate(1, seed=1, difficulty=difficulty, rules=rules, timeout=20)
    assert str(sudoku.grade(puzzle)) == difficulty and sudoku.count(puzzle, engine="links") == 1
    line = str(puzzle)
    for cell in (cell for cell in range(81) if line[cell] != "."):
        fewer = sudoku.Grid(line[:cell] + "." + line[cell + 1 :], rules=rules)
        assert not sudoku.is_unique(fewer) or str(sudoku.grade(fewer)) != difficulty


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_graded_variant_is_minimal_where_it_can_be(difficulty):
    rules = sudoku.Rules(diagonal=True)
    puzzles = sudoku.generate(4, seed=1, difficulty=difficulty, rules=rules)
    assert sudoku.generate(1, seed=1, difficulty=difficulty, rules=rules) == puzzles[:1]
    for puzzle in puzzles:
        assert str(sudoku.grade(puzzle)) == difficulty
        for cell in np.flatnonzero(puzzle):
            fewer = np.asarray(puzzle).copy()
            fewer.flat[cell] = 0
            assert sudoku.count(fewer, 2, rules=rules, engine="links") == 2
