import gzip
import io
import random

import pandas as pd
import pytest

from sudoku.errors import Malformed, Status
from sudoku.grid import Grid
from sudoku.reading import read
from sudoku.rules import Rules, layout_of
from sudoku.writing import FORMATS, lines_of, write, write_answers, write_dataset

EVERY_RULE = Rules(
    diagonal=True,
    windoku=True,
    anti_knight=True,
    anti_king=True,
    regions=[row for row in range(9) for _ in range(9)],
    extra_regions=["r1c1 r5c5"],
    cages=[(3, "r1c1 r1c2")],
)
SMALL = ".2.4.4.221434321"


def solved(side):
    height, width = layout_of(side).box
    return [(r * width + r // height + c) % side + 1 for r in range(side) for c in range(side)]


def read_back(grids, format, **options):
    stream = io.BytesIO()
    write(grids, stream, format)
    stream.seek(0)
    return list(read(stream, **options))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("side", [4, 6, 8, 9, 10, 12, 16, 25, 27, 36, 64])
def test_every_format_reads_back_equal(side, format):
    rng = random.Random(side)
    full = solved(side)
    puzzle = [value * (rng.random() < 0.4) for value in full]
    marked = [[], *(value or rng.sample(range(1, side + 1), 3) for value in puzzle[1:])]
    grids = [Grid(cells) for cells in (puzzle, full, [0, *full[1:]], [0] * side**2)]
    assert read_back(grids, format) == grids
    assert read_back([Grid(marked)], format) == [Grid(marked)]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("count", [1, 4, 16, 17, 100])
@pytest.mark.parametrize("line", [SMALL, "." * 16])
def test_any_number_of_small_grids_stay_apart(line, count, format):
    grids = [Grid(line)] * count
    assert read_back(grids, format) == grids


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("side", "options"),
    [
        (4, {"symbols": "WORD"}),
        (9, {"symbols": "0-8"}),
        (16, {"symbols": "0-F"}),
        (25, {"symbols": "a-y"}),
        (6, {"box": (3, 2)}),
        (4, {"rules": Rules(regions="AAAB ABBB CCCD CDDD")}),
        (9, {"symbols": "WORKSPLAY", "rules": EVERY_RULE}),
    ],
)
def test_a_variant_reads_back_with_or_without_keywords(side, options, format):
    full = solved(side)
    grids = [Grid(cells, **options) for cells in (full, [0, 0, *full[2:]], [[1, 2], *full[1:]])]
    assert repr(read_back(grids, format)) == repr(grids)
    assert read_back(grids, format, **options) == grids
    if format not in ("jsonl", "parquet"):  # as version 0.1.0 wrote it
        stream = io.BytesIO()
        write_answers(grids, stream, format, variants=False)
        assert b"{" not in stream.getvalue()
        assert list(read(io.BytesIO(stream.getvalue()), **options)) == grids


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("side", "count"), [(4, 1), (4, 4), (9, 1), (9, 2), (9, 9)])
def test_rows_that_count_up_are_not_taken_for_candidates(side, count, format):
    for counting in range(side + 1):
        cells = list(range(1, side + 1)) * counting + [0] * side * (side - counting)
        assert read_back([Grid(cells)] * count, format) == [Grid(cells)] * count


def test_a_frame_carries_the_box():
    grid = Grid("1".ljust(36, "."), box=(3, 2))
    assert read_back([grid], "grid") == [grid]


@pytest.mark.parametrize(("side", "symbols"), [(4, None), (9, None), (9, "0-8"), (16, None)])
@pytest.mark.parametrize("blanks", [0, 1, 5])
def test_a_grid_survives_the_guesses_of_pandas(side, symbols, blanks):
    solution = Grid(solved(side), symbols=symbols)
    puzzle = Grid([0] * blanks + solved(side)[blanks:], symbols=symbols)
    stream = io.StringIO()
    write_dataset([(puzzle, solution, "easy")], stream)
    [row] = pd.read_csv(io.StringIO(stream.getvalue())).itertuples(index=False)
    assert Grid(row.puzzle, symbols=symbols) == puzzle
    assert Grid(row.solution, symbols=symbols) == solution
    assert (row.clues, row.grade) == (side * side - blanks, "easy")


@pytest.mark.parametrize(("side", "symbols"), [(9, None), (9, "A-I"), (16, None)])
def test_lines_of(side, symbols):
    grid = Grid([0, *solved(side)[1:]], symbols=symbols)
    text = lines_of(
        bytearray(grid.cells * len(Status)), bytes(Status.__members__.values()), side, grid.symbols
    )
    assert text == f"unsolvable\n{grid}\nmultiple\ntimeout\nconflict\nmalformed"
    with pytest.raises(ValueError, match="one status for each grid"):
        lines_of(grid.cells, b"\1\1", side, grid.symbols)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("count", [1, 4])
def test_nearly_open_marks_read_back_from_a_path(tmp_path, format, count):
    cells = [[1, 3]] + [0] * 15
    write([cells] * count, tmp_path / "out", format)
    assert list(read(tmp_path / "out")) == [Grid(cells)] * count


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("first", [0, 1])
def test_each_puzzle_keeps_its_own_variant(format, first):
    kinds = [
        {},
        {"rules": Rules(diagonal=True)},
        {},
        {"rules": Rules(windoku=True)},
        {"symbols": "0-3"},
    ]
    grids = [Grid(Grid(SMALL), **kind) for kind in kinds[first:] for _ in range(30)]
    assert repr(read_back(grids, format)) == repr(grids)


@pytest.mark.parametrize("format", FORMATS)
def test_keywords_add_to_a_variant_but_may_not_contradict_it(format):
    grid = Grid("1".ljust(36, "."), box=(3, 2), rules=Rules(diagonal=True))
    [more] = read_back([grid], format, rules=Rules(anti_king=True))
    assert (more.box, more.rules) == ((3, 2), Rules(diagonal=True, anti_king=True))
    with pytest.raises(Malformed, match="disagrees with the box"):
        read_back([grid], format, box=(2, 3))


@pytest.mark.parametrize("format", ["line", "grid", "csv", "json", "jsonl"])
@pytest.mark.parametrize("damage", [("diagonal", "dragonal"), ("true", "tru"), ("true", "[2]")])
def test_a_damaged_variant_is_never_dropped(format, damage):
    stream = io.StringIO()
    write([Grid(SMALL, rules=Rules(diagonal=True))], stream, format)
    with pytest.raises(Malformed, match=r"variant|JSON"):
        list(read(io.BytesIO(stream.getvalue().replace(*damage).encode())))


def test_a_line_with_its_variant_makes_a_grid():
    grid, stream = Grid("1".ljust(36, "."), box=(3, 2)), io.StringIO()
    write([grid], stream)
    assert stream.getvalue() == f'{grid} {{"box":[3,2]}}\n'
    assert Grid(stream.getvalue()) == grid


@pytest.mark.parametrize(
    "text",
    [
        f"{SMALL}\n",
        f"puzzle\n{SMALL}\n",
        f"puzzle,solution,clues,grade\n{SMALL},1234341221434321,12,easy\n",
        "[\n[[0, 2, 0, 4], [0, 4, 0, 2], [2, 1, 4, 3], [4, 3, 2, 1]]\n]\n",
        "+-----+-----+\n| . 2 | . 4 |\n| . 4 | . 2 |\n+-----+-----+\n"
        "| 2 1 | 4 3 |\n| 4 3 | 2 1 |\n+-----+-----+\n",
        "+--------+--------+\n| 1234 2 | 1234 4 |\n| 1234 4 | 1234 2 |\n+--------+--------+\n"
        "| 2    1 | 4    3 |\n| 4    3 | 2    1 |\n+--------+--------+\n",
    ],
)
def test_files_of_version_0_1_0_open(text):
    assert list(read(io.BytesIO(text.encode()))) == [Grid(SMALL)]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", SMALL),
        ("a.CSV", "puzzle\n"),
        ("a.json", "[\n"),
        ("a.jsonl", '{"puzzle"'),
        ("a.ndjson.gz", '{"puzzle"'),
        ("a.parquet", "PAR1"),
        ("a.svg", "<svg"),
        ("a.pdf", "%PDF"),
    ],
)
def test_the_extension_chooses_the_format(tmp_path, name, start):
    write([SMALL], tmp_path / name)
    data = (tmp_path / name).read_bytes()
    assert (gzip.decompress(data) if name.endswith(".gz") else data).startswith(start.encode())


@pytest.mark.parametrize("name", ["a.png", "a.XLSX", "a.xml.gz", "a.txt.zip"])
def test_a_foreign_extension_is_refused_unless_the_format_is_given(tmp_path, name):
    with pytest.raises(ValueError, match="cannot write"):
        write([SMALL], tmp_path / name)
    assert not list(tmp_path.iterdir())
    write([SMALL], tmp_path / name, "line")
    assert list(read(tmp_path / name)) == [Grid(SMALL)]


@pytest.mark.parametrize(
    ("format", "load"),
    [
        ("csv", lambda stream: pd.read_csv(stream, dtype={"puzzle": str, "solution": str})),
        ("jsonl", lambda stream: pd.read_json(stream, lines=True, dtype=False)),
        ("parquet", pd.read_parquet),
    ],
)
def test_a_dataset_goes_through_pandas_with_its_variants(format, load):
    kinds = Rules(diagonal=True), Rules(anti_king=True)
    grids, stream = [Grid([0, 0, *solved(9)[2:]], rules=rules) for rules in kinds], io.BytesIO()
    write_dataset([(grid, Grid(solved(9)), "easy") for grid in grids], stream, format)
    table = load(io.BytesIO(stream.getvalue()))
    assert list(table.solution) == [str(Grid(solved(9)))] * 2 and list(table.clues) == [79, 79]
    assert list(read(io.BytesIO(table.to_parquet()))) == grids
