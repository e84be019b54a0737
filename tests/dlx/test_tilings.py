import pickle
from collections import namedtuple

import numpy as np
import pytest

import dlx
from bench import structured

SOMA = ["##\n#", "###\n#", "###\n.#", "##\n.##", "##\n#\n\n.#", "##\n#\n\n..\n#", "##\n#\n\n#"]
ANY = 0, None


def test_soma_cube():
    problem = dlx.tiling((3, 3, 3), SOMA)
    assert problem.count() == 11_520
    assert problem.count(distinct=True) == len(list(problem.solutions(distinct=True))) == 240


@pytest.mark.parametrize(
    ("sides", "orbits"), [((6, 10), 2339), ((2, 3, 10), 12), ((3, 4, 5), 3940)]
)
def test_pentominoes(sides, orbits):
    assert structured.packing(*sides).count(distinct=True) == orbits


def test_a_board_with_a_hole():
    board = "\n".join(["#" * 8] * 3 + ["###..###"] * 2 + ["#" * 8] * 3)
    assert dlx.tiling(board, structured.SHAPES).count(distinct=True) == 65


def test_one_sided_pieces():
    hook, twin = "###\n#", "###\n..#"
    both_ways = dlx.tiling((2, 4), [hook], counts=2)
    assert (both_ways.count(), both_ways.count(distinct=True)) == (2, 1)
    assert dlx.tiling((2, 4), [hook], counts=2, reflect=False).count() == 1
    twins = dlx.tiling((2, 4), [hook, twin], counts=(0, 2), reflect=False)
    assert (twins.count(), twins.count(distinct=True)) == (2, 1)
    uneven = dlx.tiling((2, 4), [hook, twin], counts={0: (0, 2), 1: (0, 3)}, reflect=False)
    assert uneven.count(distinct=True) == 2


def test_mirror_images_in_space_must_be_asked_for():
    left, right = SOMA[4:6]
    assert dlx.tiling(left, [right]).count() == 0
    assert dlx.tiling(left, [right], reflect=True).count() == 1


def test_counts():
    assert dlx.tiling((8, 8), ["##"], counts=ANY).count() == 12_988_816
    assert dlx.tiling((6, 6), ["##"], counts=ANY).count(distinct=True) == 930
    assert dlx.tiling((1, 5), {"a": "#", "b": "##"}, counts={"b": 2}).count() == 3
    assert dlx.tiling((1, 2), {"a": "#", "b": "#"}, counts=ANY).count(distinct=True) == 3


@pytest.mark.parametrize(
    "board",
    [
        "##\n#.",
        "\n    ##\n    #\n  ",
        "\t##\r\n\t# \r\n",
        [(0, 0), (0, 1), (1, 0)],
        {(1, 0), (0, 1), (0, 0)},
        list(map(namedtuple("Cell", "row column")._make, [(0, 0), (0, 1), (1, 0)])),
        [[True, True], [True, False]],
        ((True, True), (True, False)),
        [[1, 1, 0, 0], [1, 0, 0, 0]],
        np.array([[1, 1], [1, 0]], bool),
        list(map(tuple, np.argwhere([[1, 1], [1, 0]]))),
    ],
)
def test_ways_to_give_a_shape(board):
    assert dlx.tiling(board, [[(5, 5), (5, 4), (4, 5)]]).solve() == ((0, ((0, 0), (0, 1), (1, 0))),)


def test_layers_of_a_mask_and_cells_as_lists():
    assert dlx.tiling(np.ones((2, 2, 2)), [[[[1, 1]]]], counts=ANY).count() == 9
    assert dlx.tiling((2, 3), [[[0, 0], [0, 1], [0, 2]]], counts=2).count() == 1


def test_pictures():
    problem = dlx.tiling("##\n#.\n\n#", {"V": "##\n#", "dot": "#"})
    problem = problem.restrict([("dot", ((1, 0, 0),))])
    copy = pickle.loads(pickle.dumps(problem))
    assert copy.picture(copy.solve()).splitlines() == [
        "┌───────────┐",
        "│  V     V  │",
        "│     ┌─────┘",
        "│  V  │",
        "└─────┘",
        "",
        "┌─────┐",
        "│ dot │",
        "└─────┘",
    ]


@pytest.mark.parametrize(
    ("board", "pieces", "keywords", "message"),
    [
        ("...", ["#"], {}, "the board has no cells"),
        ("#\t#", ["#"], {}, "use '.' for a gap"),
        ([(0, 0), (0, 0)], ["#"], {}, "twice"),
        ([(0, 0), (0, 0, 1)], ["#"], {}, "coordinates"),
        ((2, 2), {"tall": "#\n\n#"}, {}, "piece 'tall' has several layers"),
        ((2, 2), ["#"], {"counts": {"a": 1}}, "'a' has a count"),
        ((2, 2), ["#"], {"counts": -1}, "bounds need"),
        ((2, 2), {(0, 1): "#"}, {}, "both a piece and a cell"),
        ((10**6, 10**6), ["#"], {}, "more than"),
        ((2, 3), [[[1, 1], [1, 0]]], {}, "piece 0 has rows of 0 and 1, which may be cells or a"),
        (np.array([[1, 1, 1], [1, 0, 0]]), ["#"], {}, "may be cells or a mask"),
        ([[False] * 2] * 2, ["#"], {}, "the board has no cells"),
        (["##", "##"], ["#"], {}, "must be one string"),
    ],
)
def test_faults(board, pieces, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        dlx.tiling(board, pieces, **keywords)


def test_a_list_of_counts_is_not_taken_for_bounds():
    with pytest.raises(TypeError, match="or a mapping from pieces"):
        dlx.tiling((2, 2), ["##", "#"], counts=[1, 2])
