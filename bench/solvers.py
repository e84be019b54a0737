"""A .dlx file for a general solver, on one thread. Usage: python -m bench.solvers SOLVER TASK FILE

It prints the seconds for reading, modeling and solving, and then the answer: for `solve` 1 or 0,
and for `cheapest` the least cost or None. It is a process of its own because OR-Tools and highspy
each bring their own HiGHS.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Hashable
from importlib import import_module

import dlx

Row = tuple[int, int, list[int], list[int]]  # low <= these variables less those <= high


def rows_of(problem: dlx.Problem) -> tuple[int, list[Row]]:
    """The usual model: a variable for each option and for each color of an item."""
    users: dict[Hashable, list[int]] = defaultdict(list)
    for label in problem.labels:
        for entry in problem.option(label):
            users[entry].append(label)
    n, rows, bounds = len(problem.labels), [], problem.bounds
    for entry in [entry for entry in users if isinstance(entry, dlx.Colored)]:
        users[entry.item].append(n)
        rows += [(-1, 0, [option], [n]) for option in users[entry]]
        n += 1
    rows += [(*bounds.get(item, (1, 1)), users[item], []) for item in problem.primary]
    return n, rows + [(0, 1, users[item], []) for item in problem.secondary]


def shown(cost: float | None) -> str:
    """To the digits on which an exact solver and one in floating point should agree."""
    return "None" if cost is None else f"{cost:z.3f}"


def highs(problem: dlx.Problem, task: str) -> object:
    import highspy

    n, rows = rows_of(problem)
    solver = highspy.Highs()
    for name, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(name, value)
    solver.addVars(n, [0] * n, [1] * n)
    solver.changeColsIntegrality(n, range(n), [1] * n)
    if task == "cheapest":
        solver.changeColsCost(len(problem.costs), problem.labels, problem.costs)
    lows, highs, starts, columns, values = [], [], [], [], []
    for low, high, added, subtracted in rows:
        lows.append(low)
        highs.append(high)
        starts.append(len(columns))
        columns += added + subtracted
        values += [1] * len(added) + [-1] * len(subtracted)
    solver.addRows(len(rows), lows, highs, len(columns), starts, columns, values)
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    if task == "solve":
        return int(is_solved)
    return shown(solver.getInfo().objective_function_value if is_solved else None)


def cpsat(problem: dlx.Problem, task: str) -> object:
    from ortools.sat.python import cp_model

    n, rows = rows_of(problem)
    model = cp_model.CpModel()
    x = [model.new_bool_var("") for _ in range(n)]
    for low, high, added, subtracted in rows:
        terms = [x[k] for k in added]
        if subtracted:
            model.add_implication(terms[0], x[subtracted[0]])
        elif high == 1:
            (model.add_exactly_one if low else model.add_at_most_one)(terms)
        else:
            model.add_linear_constraint(cp_model.LinearExpr.sum(terms), low, high)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return int(solver.solve(model) == cp_model.OPTIMAL)


SOLVERS = {"highs": (highs, "highspy"), "cpsat": (cpsat, "ortools.sat.python.cp_model")}

if __name__ == "__main__":
    (solve, library), read = SOLVERS[sys.argv[1]], dlx.read
    import_module(library)
    start = time.perf_counter()
    answer = solve(read(sys.argv[3]), sys.argv[2])
    print(time.perf_counter() - start, answer)
