"""The `sat` engine: exact cover for MiniCard, a clause-learning solver in python-sat.

MiniCard is MiniSat with "at most k" built in, so a long or bounded item needs no encoding.
"""

import sys
from functools import partial
from itertools import combinations

from pysat.solvers import Solver

from dlx.engines.background import Channel
from dlx.engines.turns import TURN_WORK, Turn
from dlx.model.matrix import Matrix
from dlx.support.headroom import Headroom

# As python-sat compiles it for Windows, MiniCard reads stray memory once it prunes its learned
# clauses. So there plain MiniSat searches, and "at most k" is encoded.
HAS_MINICARD = sys.platform != "win32"
MAX_COUNTED = 1000  # options of an item whose bounds above 1 are encoded; more take too long

# Work, as fitted to Latin squares, colorings, tables and packings.
ITEM_WORK = 6000
ENTRY_WORK = 200
COLORED_ENTRY_WORK = 1200
PROPAGATION_WORK = 200
CONFLICT_WORK = 8000
PAIR_WORK = 800
LONG_ITEM = 250  # options; a propagation takes twice as long here, and then grows with the square

BYTES_AN_ENTRY = 300
MAX_PAIRWISE = 16  # options; on killers, a clause for each pair is 2.5 times as fast as "at most 1"
GROWTH = 4  # a turn is this part of all before it, since each begins with a restart
# Long items make long clauses, which prune little: with these, the tree wins nearly always.
DENSE_ITEM = 64
DENSE_HANDICAP = 6
HANDICAP = 2  # elsewhere the weighted engine wins more often, and is seldom far behind


def search(matrix: Matrix, channel: Channel) -> bool:
    """Variable o + 1 is option o. False if the problem cannot be encoded."""
    if not HAS_MINICARD and any(map(partial(_is_too_long, matrix), range(matrix.n_primary))):
        return False
    headroom = Headroom()
    headroom.require(BYTES_AN_ENTRY * matrix.n_entries)
    solver = Solver(name="minicard" if HAS_MINICARD else "minisat-gh")
    channel.interrupt, channel.check = solver.interrupt, headroom.require
    length = matrix.mean_length
    handicap = DENSE_HANDICAP if length > DENSE_ITEM else HANDICAP

    work, n_variables = 0, matrix.n_options
    solver.add_clause([n_variables, -n_variables])  # declares even the options that are free
    for item in range(matrix.n_items):
        n_variables, spent = _encode(solver, matrix, item, n_variables)
        work += spent
        if work > TURN_WORK:
            if not channel.end_turn(Turn("sat", work, handicap=handicap)):
                return True
            work = 0

    price = PROPAGATION_WORK * (LONG_ITEM**2 + length**2) // LONG_ITEM**2
    before = solver.accum_stats()
    while True:
        least = max(2 * TURN_WORK // price, 4 * n_variables)  # enough for a whole assignment
        solver.prop_budget(max(least, before["propagations"] // GROWTH))
        outcome = solver.solve_limited(expect_interrupt=True)
        after = solver.accum_stats()
        work += price * (after["propagations"] - before["propagations"] + 1)
        work += CONFLICT_WORK * (after["conflicts"] - before["conflicts"])
        covers = []
        if outcome:
            model = solver.get_model()[: matrix.n_options]
            covers.append(tuple(variable - 1 for variable in model if variable > 0))
            # Only under bounds can one solution hold another.
            solver.add_clause([-v for v in model if v > 0 or matrix.is_bounded])
            work += ENTRY_WORK * n_variables
        turn = Turn("sat", work, covers, after["decisions"] - before["decisions"], handicap)
        if not channel.end_turn(turn) or outcome is False:
            return True
        work, before = 0, after


def _is_too_long(matrix: Matrix, item: int) -> bool:
    length = matrix.length_of(item)
    return length > MAX_COUNTED and (matrix.lows[item] > 1 or 1 < matrix.highs[item] < length)


def _encode(solver: Solver, matrix: Matrix, item: int, n_variables: int) -> tuple[int, int]:
    """Add an item's constraints. Returns the new number of variables, and the work."""
    variables, work = [], ITEM_WORK
    for color, options in matrix.options_by_color(item).items():
        work += len(options) * (COLORED_ENTRY_WORK if color else ENTRY_WORK)
        if color and len(options) > 1:
            n_variables += 1
            variables.append(n_variables)
            for option in options:
                solver.add_clause((~option, n_variables))
        else:
            variables += [option + 1 for option in options]
    is_primary = item < matrix.n_primary
    low, high = (matrix.lows[item], matrix.highs[item]) if is_primary else (0, 1)
    if high == 1 and len(variables) <= MAX_PAIRWISE:
        for pair in combinations([-variable for variable in variables], 2):
            solver.add_clause(pair)
        work += PAIR_WORK * len(variables) ** 2 // 2
    elif high < len(variables):
        n_variables = _add_at_most(solver, variables, high, n_variables)
    if low == 1:
        solver.add_clause(variables)
    elif low:
        absent = [-variable for variable in variables]
        n_variables = _add_at_most(solver, absent, len(variables) - low, n_variables)
    return n_variables, work


def _add_at_most(solver: Solver, literals: list[int], most: int, n_variables: int) -> int:
    """Returns the new number of variables."""
    if HAS_MINICARD:
        solver.add_atmost(literals, most)
    elif most < 0:
        solver.add_clause([])
    else:
        from pysat.card import CardEnc, EncType

        encoding = EncType.seqcounter if most == 1 else EncType.kmtotalizer
        formula = CardEnc.atmost(literals, most, top_id=n_variables, encoding=encoding)
        solver.append_formula(formula.clauses)
        n_variables = max(n_variables, formula.nv)
    return n_variables
