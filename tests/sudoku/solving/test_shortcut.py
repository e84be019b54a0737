"""The compiled way from a plain puzzle to its answer gives what the function behind it does."""

import inspect
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sudoku
from tests.support.random_grids import full_grid, thinned

CALLS = [sudoku.solve, sudoku.check, sudoku.is_unique, sudoku.count]
KEYWORDS = {
    "timeout": [None, 5, 2.5, -1, "1", True, float("nan")],
    "threads": [None, 1, 2, 0, 1.5],
    "engine": ["auto", "links", "none"],
    "unique": [True, False, 0],
    "limit": [0, 1, 2, 3, -1, 2.0],
    "memo": [True, False],
    "rules": [None, sudoku.Rules(), sudoku.Rules(diagonal=True), "diagonal"],
    "box": [None, (3, 2), [2, 2], (0, 0)],
    "symbols": [None, "1-6", "A-D", 7],
    "stats": [None],
}
PUZZLE = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."


def outcome(call, *args, **keywords):
    try:
        result = call(*args, **keywords)
    except Exception as error:
        return type(error), str(error).replace(call.__name__, "")
    return type(result), result, repr(result)


@st.composite
def puzzles(draw):
    rng = random.Random(draw(st.integers(0, 10**9)))
    box = rng.choice([(2, 2), (2, 3), (3, 3)])
    side = box[0] * box[1]
    values = list(thinned(full_grid(box, rng), rng.randrange(side * side * 3 // 5), rng))
    if rng.random() < 0.3:
        values[rng.randrange(len(values))] = rng.randrange(side + 2)
    line, square = "".join(f"{value:x}" for value in values), np.reshape(values, (side, side))
    forms = [line, line.replace("0", "."), values, square, square.tolist()]
    if max(values) <= side:
        marks = [value or rng.sample(range(1, side + 1), side - 1) for value in values]
        forms += [sudoku.Grid(values), sudoku.Grid(marks), sudoku.Grid(marks).line()]
    return rng.choice(forms)


@pytest.mark.parametrize("call", CALLS)
@given(
    puzzle=puzzles(), names=st.sets(st.sampled_from(sorted(KEYWORDS)), max_size=2), data=st.data()
)
def test_results_and_errors_are_those_of_the_function(call, puzzle, names, data):
    keywords = {name: data.draw(st.sampled_from(KEYWORDS[name])) for name in sorted(names)}
    for asked in {}, keywords:
        ours, general = (outcome(each, puzzle, **asked) for each in (call, call.__wrapped__))
        assert ours == general


@pytest.mark.parametrize("call", CALLS)
def test_a_plain_call_runs_no_python(call):
    keywords = {"timeout": 1.0, "threads": 1} | ({"limit": 2} if call is sudoku.count else {})
    frames = []
    call(PUZZLE, **keywords)
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame))
    try:
        call(PUZZLE, **keywords)
    finally:
        sys.setprofile(None)
    assert frames == []


@pytest.mark.parametrize("call", CALLS)
def test_it_passes_for_the_function(call):
    assert inspect.signature(call) == inspect.signature(call.__wrapped__)
    assert inspect.isroutine(call) and call.__doc__ == call.__wrapped__.__doc__
    assert pickle.loads(pickle.dumps(call)) is call
    assert call(puzzle=PUZZLE) == call(PUZZLE)


def test_threads_share_no_state():
    grids = [*sudoku.generate(40, 1), *sudoku.generate(40, 1, box=(2, 3))] * 10
    expected = [sudoku.solve(grid, engine="links") for grid in grids[:80]] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sudoku.solve, map(str, grids))) == expected


@given(
    some=st.lists(puzzles(), min_size=1, max_size=2),
    threads=st.sampled_from([(), (None,), (1,), (0,)]),
    names=st.sets(st.sampled_from(sorted(KEYWORDS)), max_size=2),
    data=st.data(),
)
def test_a_short_list_is_answered_as_any_other_batch(some, threads, names, data):
    def answers(call, **keywords):
        batch = call(some * 2, *threads, **keywords)
        return [type(batch), *((part.dtype, part.tolist()) for part in batch)]

    keywords = {name: data.draw(st.sampled_from(KEYWORDS[name])) for name in sorted(names)}
    calls = sudoku.solve_many, sudoku.solve_many.__wrapped__
    for asked in {}, keywords:
        ours, general = (outcome(answers, call, **asked) for call in calls)
        assert ours == general
