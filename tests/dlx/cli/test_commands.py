import json
import re
import sys
import time
from functools import partial
from itertools import combinations

import pytest

import dlx
from bench import priced
from dlx.cli.commands import main
from tests.support.commands import on_terminal, outcome_of, press_ctrl_c, process_of

run = partial(outcome_of, main)

PRICED = "a b | x\na b |5\na x:red |1\nb x:red |2\n"


def matchings(points):
    pairs = (f"p{a} p{b}\n" for a, b in combinations(range(points), 2))
    return " ".join(f"p{a}" for a in range(points)) + "\n" + "".join(pairs)


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.dlx").write_text(matchings(60))
    return tmp_path / "endless.dlx"


def test_version_names_the_cpu_build():
    assert run("--version") == (0, f"dlx {dlx.__version__} ({dlx.cpu_build})\n", "")


def test_a_distinct_count_needs_symmetries():
    text = "a b\na\nb\na b\n"
    assert run("count", "--distinct", stdin="|@symmetry a:b b:a\n" + text) == (0, "2\n", "")
    status, out, error = run("count", "--distinct", stdin=text)
    assert (status, out) == (2, "")
    assert "|@symmetry" in error


def test_solve_prints_options():
    assert run("solve", stdin="a b\na\nb\n") == (0, "a\nb\n", "")
    status, out, _ = run("solve", "-", "--all", stdin=PRICED)
    assert (status, sorted(out.strip().split("\n\n"))) == (0, ["a b", "a x:red\nb x:red"])
    assert run("solve", "--limit", 4, "--json", stdin=matchings(6)).out.count("\n") == 4


def test_cheapest_come_in_order_of_cost():
    out = run("solve", "--cheapest", 5, "--json", stdin=PRICED).out
    assert list(map(json.loads, out.splitlines())) == [
        {"cost": 3, "labels": [1, 2], "options": [["a", "x:red"], ["b", "x:red"]]},
        {"cost": 5, "labels": [0], "options": [["a", "b"]]},
    ]


@pytest.mark.parametrize("flags", [[], ["--all"], ["--cheapest", 1]])
def test_no_solution(flags):
    reason = "dlx: no solution\ndlx: this item cannot be covered: b\n"
    assert run("solve", *flags, stdin="a b\na |1\n") == (1, "", reason)


def test_a_timeout_shows_the_best_cost_and_the_gap(monkeypatch):
    def cheapest(problem, k, **settings):
        timeout = dlx.SearchTimeout(partial=[(5, (0,))])
        timeout.bound = 3
        raise timeout

    monkeypatch.setattr(dlx.Problem, "cheapest", cheapest)
    gap = "dlx: timed out; best cost 5, bound 3, gap 40.00%\n"
    assert run("solve", "--cheapest", 1, stdin=PRICED) == (3, "| cost 5\na b\n", gap)


def test_the_bar_shows_the_best_cost_and_the_gap(tmp_path):
    dlx.write(priced.named("setcover500x2000x3", 0), tmp_path / "cover.dlx")
    with on_terminal("dlx", "solve", "--cheapest", 1, tmp_path / "cover.dlx") as (_, screen):
        assert re.search(r"best cost \d+, bound \d+, gap", screen("%"))


def test_an_overbooked_shift_is_named():
    text = "wed 2|mon tue | ann bob\nwed\nmon ann\nmon bob\ntue bob\n"
    assert run("solve", stdin=text).err.endswith("these items cannot all be covered: mon tue\n")


def test_the_search_for_a_reason_is_bounded(monkeypatch):
    def conflict(problem, timeout, threads):
        assert 0 < timeout <= 1
        raise dlx.SearchTimeout(partial=("a", "b"))

    monkeypatch.setattr(dlx.Problem, "conflict", conflict)
    status, _, err = run("solve", stdin="a b c\na\n")
    assert (status, err.splitlines()[1][-28:]) == (1, "(perhaps fewer suffice): a b")


@pytest.mark.parametrize("flags", [[], ["--no-memo"], ["--memo", "1.5MiB"], ["--engine", "sat"]])
def test_count(flags):
    assert run("count", *flags, stdin=matchings(8)) == (0, "105\n", "")
    assert run("count", "--limit", 7, *flags, stdin=matchings(8)).out == "7\n"


def test_a_count_is_printed_past_the_digit_limit():
    items = [f"i{n}" for n in range(700)]
    text = " ".join(items) + "\n" + "".join(f"{item}\n" * 10 for item in items)
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        assert run("count", stdin=text).out == "1" + "0" * 700 + "\n"
        assert sys.get_int_max_str_digits() == 640
    finally:
        sys.set_int_max_str_digits(limit)


def test_a_checkpoint_belongs_to_its_problem(tmp_path):
    flags = "count", "--checkpoint", tmp_path / "saved"
    assert run(*flags, stdin=matchings(8)).out == run(*flags, stdin=matchings(8)).out == "105\n"
    assert run(*flags, stdin=matchings(6))[:2] == (2, "")


def test_count_on_a_scheduler():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        result = run("count", "--scheduler", cluster.scheduler_address, stdin=matchings(10))
        assert result[:2] == (0, "945\n")
        assert cluster.scheduler.n_tasks > 0


def test_a_stopped_cluster_is_a_failure_in_one_line(endless, tmp_path):
    from distributed import LocalCluster

    saved = tmp_path / "saved.json"
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        flags = "--scheduler", cluster.scheduler_address, "--checkpoint", saved, "--engine", "links"
        with process_of("dlx", "count", endless, *flags) as process:
            while process.poll() is None and len(cluster.scheduler.tasks) < 2:
                time.sleep(0.01)
            cluster.close()
            out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (2, "")
    assert re.fullmatch("dlx: the executor did not finish the count: .+\n", err)
    assert json.loads(saved.read_text())["pieces"]


def test_estimate():
    figures = json.loads(run("estimate", "--seed", 1, "--json", stdin=matchings(8)).out)
    assert figures["solutions"] == pytest.approx(105)
    assert run("estimate", "--probes", 9, stdin=matchings(8)).out.startswith("solutions  105 +- 0")


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ([], "required"),
        (["solve", "absent.dlx"], "absent.dlx: No such file"),
        (["solve"], ":2: "),
        (["solve", "--cheapest", 1, "--limit", 2], "its own limit"),
        (["count", "--memo", "lots"], "--memo"),
        (["count", "--timeout", "nan"], "--timeout"),
        (["count", "--threads", 0], "--threads"),
    ],
)
def test_bad_input_or_usage(argv, cause):
    status, out, err = run(*argv, stdin="a b\na a\n")
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("argv", [["count"], ["solve"], ["solve", "--all"]])
def test_a_timeout_is_no_answer(argv):
    status, out, err = run(*argv, "--timeout", 0.05, "--engine", "links", stdin=matchings(61))
    assert (status, out) == (3, "")
    assert "time" in err


def test_long_work_shows_a_bar_and_obeys_ctrl_c(endless):
    with on_terminal("dlx", "count", endless, "--no-memo", "--threads", 1) as (process, screen):
        assert "%|" in screen(" left")
        press_ctrl_c(process)
        assert process.wait(10) == 130


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "many.dlx").write_text(matchings(30))
    with process_of("dlx", "solve", "--all", tmp_path / "many.dlx") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(10), process.stderr.read()) == (141, "")
