"""The compiled decoders take a part of what the general parsers do, and agree with them on it."""

import io
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sudoku
from sudoku.notation import cells, rows
from sudoku.notation._rows import plain_row
from sudoku.notation.arrays import parse_nested
from sudoku.notation.spec import spec_of

SPECS = [
    spec_of(*given, None)
    for given in [(None, None), ((3, 3), None), ((2, 2), None), (None, "A-I"), (None, "0-8")]
]
WORDS = [
    st.sampled_from([*"0123456789._", ""]),
    st.sampled_from([*"19AgxX.-!"]),
    st.sets(st.sampled_from("123456789"), min_size=1).map(sorted).map("".join),
    st.integers(0, 25).map(str),
    st.text("0129.", min_size=3, max_size=3),
    st.text("0123456789._", min_size=4, max_size=10),
]


@st.composite
def row_texts(draw):
    count = draw(st.sampled_from([1, 2, 3, 4, 6, 9, 9, 12, 16]))
    words = draw(st.lists(draw(st.sampled_from(WORDS)), min_size=count, max_size=count))
    if draw(st.booleans()):
        words[draw(st.integers(0, count - 1))] = draw(st.one_of(WORDS))
    gaps = draw(st.sampled_from([[" "], [","], [";"], ["\t"], [" ", " | ", "|"], [",", " ", "|"]]))
    edge = st.sampled_from(["", "", " ", "| ", ","])
    inner = "".join(draw(st.sampled_from(gaps)) + word for word in words[1:])
    return draw(edge) + words[0] + inner + draw(edge)


@given(st.lists(row_texts(), min_size=10, max_size=10), st.sampled_from(SPECS))
def test_a_plain_row_is_the_row_that_the_whole_rule_finds(texts, spec):
    found = [rows.row_of(text, spec) for text in texts]
    with patch.object(rows, "plain_row", lambda *_: None):
        assert found == [rows.row_of(text, spec) for text in texts]


@pytest.mark.parametrize(
    ("text", "words", "box_width"),
    [
        ("003020600", "003020600", 0),
        ("...|.8.|...", "....8....", 3),
        (" 2 . . | . . . | . 4 5", "2......45", 3),
        (",1,,4", ["", "1", "", "4"], 0),
        ("| 14 3 | 124 2 |", ["14", "3", "124", "2"], 2),
    ],
)
def test_the_usual_rows_are_plain(text, words, box_width):
    assert plain_row(text, SPECS[0]) == (list(words), box_width)


def test_a_sound_row_is_no_date():
    blanks = ".........\n" * 8
    assert str(sudoku.Grid("1934.5.67\n" + blanks)) == "1934.5.67" + "." * 72
    dated = io.BytesIO(f"2003.1.12\n5........\n{blanks}".encode())
    assert list(map(str, sudoku.read(dated))) == ["5" + "." * 80]


@pytest.mark.parametrize("side", [4, 6, 9, 16])
@given(data=st.data())
def test_lists_and_arrays(side, data):
    values = list(data.draw(st.binary(min_size=side * side, max_size=side * side)))
    array = np.array(values, data.draw(st.sampled_from(["u1", "i2", ">i4", "i8"]))) % (side + 1)
    array = array.astype(data.draw(st.sampled_from(["u1", "i1", "i2", ">i4", "u4", "i8"])))
    square = array.reshape(side, side)
    for form in array, array[::-1], square, square.T, square.tolist(), tuple(array.tolist()):
        assert sudoku.Grid(form).cells == parse_nested(form, SPECS[0])[0]


@pytest.mark.parametrize("side", [4, 6, 9])
@given(data=st.data())
def test_lines_of_candidates(side, data):
    size = side * side
    marks = data.draw(st.lists(st.integers(1, 2**side - 1), min_size=size, max_size=size))
    text = "".join(str(v + 1) if mark >> v & 1 else "." for mark in marks for v in range(side))
    assert cells.plain_forms(side, None).marks_of(text) == marks
    assert sudoku.Grid(text) == sudoku.Grid(text.replace(".", "_"))
    assert list(sudoku.read(io.BytesIO(f"{text}\n".encode() * 3))) == [sudoku.Grid(text)] * 3
