import gzip
import io
import json
import re
from functools import partial

import pandas as pd
import pytest

from sudoku import classic, generator
from sudoku.cli import main
from sudoku.grid import Grid
from sudoku.reading import read
from sudoku.rules import Rules
from sudoku.writing import FORMATS
from tests.support.commands import on_terminal, outcome_of, press_ctrl_c, process_of

run = partial(outcome_of, main)

EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
SLOW_FOR_NAIVE = "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9"
TWO = ".2.4.4.221434321"
BOTH = ["1234341221434321", "3214143221434321"]
MIXED = [EASY, "." * 81, "11" + "." * 79, "531" + EASY[3:], EASY[1:], EASY]
FAILURES = ["multiple", "conflict", "unsolvable", "malformed"]


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file_of(lines, name="in.txt"):
    with open(name, "w") as file:
        file.writelines(line + "\n" for line in lines)
    return name


def grids_in(text):
    return list(read(io.BytesIO(text.encode())))


@pytest.mark.parametrize("engine", ["auto", "links", "bits", "sat", "lanes", *classic.ENGINES])
@pytest.mark.parametrize(("command", "answer"), [("solve", SOLVED), ("check", "unique")])
def test_each_puzzle_keeps_its_line(command, answer, engine):
    status, out, err = run(command, file_of(MIXED), "--engine", engine)
    assert (status, out.split()) == (2, [answer, *FAILURES, answer])
    assert err.splitlines() == [
        "in.txt:2: more than one solution",
        "in.txt:3: r1c1 and r1c2 are both 1, in one row",
        "in.txt:4: no solution",
        "in.txt:5: found 80 cells; a 9x9 grid has 81",
    ]


@pytest.mark.parametrize("command", ["solve", "check", "grade"])
def test_arguments_files_and_stdin_agree(command, tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress("\n".join(MIXED).encode()))
    expected = run(command, *MIXED)[:2]
    assert run(command, file_of(MIXED))[:2] == expected
    assert run(command, "in.gz")[:2] == expected
    assert run(command, stdin="\n".join(MIXED))[:2] == expected


def test_gathered_grids_keep_their_places():
    grids = [Grid(puzzle).pretty() + "\n" for puzzle in (EASY, "." * 81, EASY, TWO)]
    status, out, err = run("solve", file_of(grids))
    assert (status, out.split()) == (1, [SOLVED, "multiple", SOLVED, "multiple"])
    assert re.findall(r":(\d+):", err) == ["16", "44"]


def test_a_long_file_keeps_its_order_and_line_numbers():
    status, out, err = run("check", file_of([SOLVED] * 40_000 + ["." * 81, EASY]))
    assert (status, err) == (1, "in.txt:40001: more than one solution\n")
    assert out.split() == ["unique"] * 40_000 + ["multiple", "unique"]


def test_grade_and_count():
    graded = ["easy\tnaked single", *FAILURES, "easy\tnaked single"]
    assert run("grade", file_of(MIXED)).out.splitlines() == graded
    assert run("count", "in.txt", "--limit", 9).out.split() == [*"1900", "malformed", "1"]
    status, out, err = run("count", "." * 16, "11" + "." * 14, "--no-memo")
    assert (status, out) == (0, "288\n0\n")
    assert err.startswith("<argument>:2: r1c1 and r1c2")


@pytest.mark.parametrize("engine", ["auto", "mrv"])
def test_several_solutions(engine):
    solve = partial(run, "solve", "--engine", engine)
    assert sorted(solve(TWO, "--all").out.split()) == BOTH
    assert solve(TWO, "--limit", 1).out.strip() in BOTH
    status, out, _ = solve(TWO, "123....4........", "11" + "." * 14, "--limit", 5)
    assert (status, out.split("\n\n")[1:]) == (1, ["unsolvable", "conflict\n"])
    alone = solve(TWO, "--no-unique")
    assert (alone.status, alone.out.strip() in BOTH) == (0, True)
    in_lot = solve(file_of([TWO, "123....4........", TWO]), "--no-unique")
    assert in_lot[:2] == (1, f"{alone.out}unsolvable\n{alone.out}")


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "parquet"])
def test_formats_read_back_and_keep_places(format):
    name = file_of([EASY, EASY])
    assert grids_in(run("solve", name, "--format", format).out) == [Grid(SOLVED)] * 2
    assert grids_in(run("convert", name, "--to", format).out) == [Grid(EASY)] * 2
    assert re.findall("|".join(FAILURES), run("solve", *MIXED, "--format", format).out) == FAILURES


def test_json_with_failures_is_json():
    run("solve", file_of(MIXED), "-o", "out.json")
    with open("out.json") as file:
        assert json.load(file) == [Grid(SOLVED).rows(), *FAILURES, Grid(SOLVED).rows()]


def test_grid_flags():
    rules = file_of(['{"cages": [[1, ["r1c1"]]]}'], "rules.json")
    assert run("count", "." * 16, "--diagonal").out == "48\n"
    assert run("count", "." * 16, "--diagonal", "--rules", rules).out == "12\n"
    assert run("solve", "abcdcdabb.d.d.ba", "--symbols", "a-d").out == "abcdcdabbadcdcba\n"
    clash = "1" + "." * 12 + "1" + "." * 22
    assert run("check", clash).out == "multiple\n"
    assert run("check", clash, "--box", "3x2").out == "conflict\n"
    table = file_of(["a,b", f"{EASY},{'.' * 81}"])
    assert run("check", table, "--column", "b").out == "multiple\n"
    assert run("check", table, "--column", 1).out == "unique\n"


def test_a_timeout_is_told_apart_and_the_rest_are_answered():
    for inputs in [SLOW_FOR_NAIVE, SOLVED], [file_of([SLOW_FOR_NAIVE, SOLVED])]:
        status, out, err = run("solve", *inputs, "--engine", "naive", "--timeout", 0.05)
        assert (status, out.split()) == (3, ["timeout", SOLVED])
        assert err.endswith(":1: timed out\n")


@pytest.mark.parametrize(
    ("argv", "out", "cause"),
    [
        (["solve", "12.45"], "malformed\n", "found 5 cells"),
        (["solve", "WORD" * 3 + "WOR_D", "--symbols", "WORD"], "malformed\n", "found 17 cells"),
        (["solve", "puzzels"], "", "puzzels: No such file"),
        (["solve", "top95"], "", "top95: No such file"),
        (["solve", "the hardest puzzles"], "", "the hardest puzzles: No such file"),
        (["solve", "absent.txt", EASY], SOLVED + "\n", "absent.txt: No such file"),
        (["solve", "."], "", "Is a directory"),
        (["solve", "-"], "malformed\n", "no puzzle"),
        (["solve", EASY, "--box", "3"], "", "2x3"),
        (["solve", EASY, EASY, "--symbols", "112"], "", "symbols"),
        (["solve", EASY, "--rules", "absent.json"], "", "absent.json"),
        (["solve", EASY, "-o", "absent/out"], "", "absent/out: No such file"),
        (["solve", EASY, "--diagonal", "--engine", "naive"], "", "naive"),
        (["solve", EASY, "-o", "out.pdf"], "", "convert --to pdf"),
        (["convert", EASY, EASY, "--to", "dlx"], "", "one puzzle"),
        (["convert", "12.45", "--to", "dlx"], "", "nothing was written"),
        (["generate", "--title", "Friday"], "", "--title is for pdf and svg"),
        (["generate", "--clues", 16], "", "17"),
        (["compare", "--diagonal"], "", "built-in"),
        (["compare", "--plot", "absent/chart.png"], "", "absent"),
        (["frobnicate"], "", "invalid choice"),
    ],
)
def test_bad_input_or_usage(argv, out, cause):
    result = run(*argv)
    assert result[:2] == (2, out)
    assert cause in result.err


@pytest.mark.parametrize(
    "argv",
    [
        ["solve", "absent.txt"],
        ["convert", "old.svg"],
        ["convert", EASY, "12.45", "--to", "line"],
        ["generate", "--clues", 16],
        ["generate", "--clues", 17, "--timeout", 0.05],
    ],
)
def test_a_failed_run_leaves_the_old_file(argv, tmp_path):
    assert run(*argv, "-o", file_of(["old"], "old.svg")).status >= 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]


@pytest.mark.parametrize(
    "command", ["solve", "check", "count", "generate", "grade", "compare", "convert"]
)
def test_help(command):
    assert command in run("--help").out
    assert run(command, "--help").out.startswith(f"usage: sudoku {command}")


def test_generate_passes_its_flags_on():
    out = run("generate", 3, "--seed", 5, "--box", "3x2", "--symmetry", "mirror", "--diagonal").out
    wishes = {"seed": 5, "box": (3, 2), "symmetry": "mirror", "rules": Rules(diagonal=True)}
    assert grids_in(out) == list(generator.stream(3, **wishes))


def test_a_dataset_reads_back_in_pandas():
    run("generate", 5, "--seed", 1, "--clues", "28-30", "--difficulty", "easy", "-o", "set.csv")
    table = pd.read_csv("set.csv", dtype={"puzzle": str, "solution": str})
    assert list(table) == ["puzzle", "solution", "clues", "grade", "rating"]
    assert run("solve", *table.puzzle).out.split() == list(map(str, table.solution))
    assert (table.clues.between(28, 30).all(), set(table.grade)) == (True, {"easy"})


def test_generate_keeps_what_it_made_before_a_timeout():
    status, _, err = run("generate", 10**9, "--side", 4, "--timeout", 0.3, "-o", "kept.json")
    with open("kept.json") as file:
        kept = len(json.load(file))
    assert (status, err) == (3, f"sudoku: timed out; kept {kept:,} of 1,000,000,000 puzzles\n")


def test_generate_finishes_its_output_after_ctrl_c():
    with process_of("sudoku", "generate", 10**9, "--format", "json") as process:
        out = process.stdout.read(1000)
        press_ctrl_c(process)
        kept = len(json.loads(out + process.stdout.read()))
        assert process.wait(10) == 130
        assert f"interrupted; kept {kept:,} of" in process.stderr.read()


def test_sheets(tmp_path):
    assert run("generate", 2, "--answers", "--per-page", 1, "-o", "a.pdf") == (0, "", "")
    assert b"/Count 3" in (tmp_path / "a.pdf").read_bytes()
    with process_of("sudoku", "convert", EASY, "--to", "svg", "--title", "A & B") as process:
        assert ">A &amp; B</text>" in process.stdout.read()


def test_compare(tmp_path):
    flags = "--engine", "bitmask", "--engine", "bits"
    status, out, _ = run("compare", file_of([EASY, "." * 81]), *flags, "--json", "--plot", "c.svg")
    (contest,) = json.loads(out)["contests"]
    assert [trial["answers"] for trial in contest["trials"]] == [[SOLVED, "multiple"]] * 2
    assert (status, "<svg" in (tmp_path / "c.svg").read_text()) == (0, True)
    assert "median" in run("compare", EASY, *flags).out


@pytest.mark.parametrize("spell", [str, Grid.pretty])
def test_a_pipe_is_answered_puzzle_by_puzzle_and_may_close(spell):
    with process_of("sudoku", "solve") as process:
        for puzzle in [spell(Grid(EASY))] * 3:
            print(puzzle, file=process.stdin, flush=True)
            assert process.stdout.readline() == SOLVED + "\n"
        process.stdout.close()
        print(EASY, file=process.stdin, flush=True)
        assert (process.wait(10), process.stderr.read()) == (141, "")


def test_a_terminal_gets_a_grid_for_a_lone_puzzle():
    with on_terminal("sudoku", "solve", file_of([EASY])) as (_, screen):
        assert screen("| 1 7 9 |").startswith("+-------+")
    with on_terminal("sudoku", "solve", EASY, EASY) as (_, screen):
        assert screen(SOLVED).startswith(SOLVED)


def test_one_puzzle_imports_little():
    with process_of("sudoku", "solve", EASY, python=["-X", "importtime"]) as process:
        out, err = process.communicate()
    assert out == SOLVED + "\n"
    loaded = set(re.findall(r"\| +(\S+)$", err.partition(" site\n")[2], re.M))
    assert "sudoku.cli" in loaded
    heavy = "numpy tqdm pysat dataclasses json csv pathlib shutil concurrent.futures inspect"
    assert not loaded & {*heavy.split(), "sudoku.drawing", "sudoku.comparison"}


def test_an_output_named_gz_is_gzipped():
    assert run("solve", EASY, "-o", "out.csv.gz").status == 0
    with gzip.open("out.csv.gz", "rt") as file:
        assert file.read() == f"puzzle\n{SOLVED}\n"
    assert "not gzipped" in run("convert", EASY, "-o", "out.pdf.gz").err
