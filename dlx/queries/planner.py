"""Which engines answer a question, and on what form of the problem.

1. The tree goes first, alone, for a few milliseconds. Most calls end there.
2. The problem is reduced: forced options are taken, blocked ones dropped, independent parts
   separated, and tight packings given fillers.
3. The tree, still on the problem as it was given, races the other engines on what is left.

A matrix that was made from a network is also searched as that network.

A count adds the ways around the tree in shortcuts.py. For least cost, the tree races HiGHS.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING

from dlx.driver.merging import MergingRace
from dlx.driver.product import OPTION_WORK, product_of
from dlx.driver.race import Race
from dlx.engines.jobs import Jobs, Mark
from dlx.engines.kernel import starts_on_bits
from dlx.engines.tree.contender import tree_turns
from dlx.engines.tree.kernels import kernels
from dlx.engines.tree.search import Search
from dlx.engines.turns import Contender, Turn
from dlx.model.literals import Cover, Literals
from dlx.model.matrix import Matrix

if TYPE_CHECKING:
    from dlx.engines.costs.standings import Standings
    from dlx.model.network.network import Network

TREE_ENGINES = ("auto", "links", "bits")
RIVAL_ENGINES = ("weighted", "sat", "linear")  # in order of rank
SEARCH_ENGINES = (*TREE_ENGINES, *RIVAL_ENGINES)
ENGINES = (*SEARCH_ENGINES, "lanes")

# The tree's head start: about 2 ms, and a few times what the others' set-up costs.
HEAD_START = 3_000_000
HEAD_START_AN_ENTRY = 40
MAX_SOLO_ENTRIES = 20_000  # beyond this, the set-up of the tree outweighs that of a race
# A library starts later still, as its import alone takes longer than most searches.
# Under bounds HiGHS does not wait, as its relaxation is then the likeliest to win.
LIBRARY_DELAY = 3_000_000
MODULAR_DELAY = LIBRARY_DELAY // 2  # a proof by parity is quicker than that import
LIBRARIES = {"sat": "dlx.engines.sat", "linear": "dlx.engines.linear.deciding"}
MAX_LIBRARY_ENTRIES = 4_000_000  # beyond this, one takes gigabytes
SUBMATRIX_WORK = 50  # for each entry
# A tree whose latest half of work got through less than this share of it will not finish, and can
# only be lucky. Where items are short, the weighted engine has the same luck at little more cost.
STALLED_SHARE = 1e-3
SHORT_ITEM = 32  # options
STALLED_HANDICAP = 8
# Where the reduction leaves less than this share of the options, it will pay at other nodes too.
PRUNED_SHARE = 0.9
MAX_PARTS = 32  # more are dealt into so many groups, each of which is split again if need be

# The search on a small network is many times as fast as any on its matrix. The others are there for
# what takes a counting argument or learning, so they join after half a second, with small shares.
# Past so many variables, a set of them takes so many words that the weighted engine is as good.
MAX_SMALL_NETWORK = 256
DOMAINS_HEAD_START = 750_000_000
OUTSIDERS_HANDICAP, LARGE_OUTSIDERS_HANDICAP = 32, 4
TREE_HANDICAP = 8  # without conditions the tree goes first, and it is the quicker to list many

COST_ENGINES = (*TREE_ENGINES, "linear")
# For least cost the head start is short, as the relaxation takes little longer and prunes far more.
COST_HEAD_START = 2_000_000
# An open pass keeps its full share for 30 ms, and then while each doubling gets through 1% more.
# Where items are long and solutions short, as in a packing, that trial is its head start.
OPEN_PASS_TRIAL, OPEN_PASS_SHARE, OPEN_PASS_HANDICAP = 45_000_000, 0.01, 32
PASSES_HANDICAP = 16
# The search for any solution, whatever it costs, joins after about 20 ms, with a small share.
ANY_SOLUTION_DELAY = 120_000_000
ANY_SOLUTION_HANDICAP = 64

# Lanes beat the tree from 24 hard jobs up, but only from about 200 easy ones. Between the two, the
# tree first takes the jobs that it can finish in a few visits.
MIN_LANE_JOBS, MIN_EASY_LANE_JOBS, EASY_VISITS = 24, 200, 12
MAX_LANE_LENGTH = 32  # options an item on average; `bits` is faster on denser matrices
MAX_LANE_OPTIONS = 1 << 20
MAX_LANE_ITEMS = 1 << 16


def require(engine: str, able: tuple[str, ...], task: str) -> None:
    """Refuse an engine that is unknown, or cannot do the task."""
    if engine not in able:
        cause = f"cannot {task}" if engine in ENGINES else "is unknown"
        raise ValueError(f"engine {engine!r} {cause}; choose from {', '.join(able)}")


def batch_engine(matrix: Matrix, jobs: Jobs, engine: str) -> str | None:
    """The engine for a first pass over all jobs, if each is not to be searched on its own."""
    require(engine, ENGINES, "solve a batch")
    if engine in RIVAL_ENGINES:
        return None
    fits_lanes = not (
        matrix.is_colored
        or matrix.is_bounded
        or matrix.n_options > MAX_LANE_OPTIONS
        or matrix.n_primary > MAX_LANE_ITEMS
    )
    # Lanes report a solution only once they know it to be the only one.
    if engine == "lanes" and jobs.wants_first:
        raise ValueError("engine 'lanes' cannot pick one of several solutions")
    if engine == "lanes" and not fits_lanes:
        raise ValueError(
            f"engine 'lanes' cannot do colors, bounds, over {MAX_LANE_OPTIONS:,} options "
            f"or over {MAX_LANE_ITEMS:,} primary items"
        )
    if engine == "auto" and suits_domains(matrix):  # a job that is deferred has to start again
        return engine if len(jobs.status) > 1 else None
    if engine == "auto" and fits_lanes and not jobs.wants_first:
        is_sparse = matrix.n_entries <= MAX_LANE_LENGTH * matrix.n_items
        return "lanes" if is_sparse and jobs.status.count(Mark.PENDING) >= MIN_LANE_JOBS else engine
    return engine


def first_engine(matrix: Matrix, engine: str) -> str:
    """The one that is named as the winner, unless another takes over."""
    if engine != "auto":
        return engine
    return "domains" if suits_domains(matrix) else "bits" if starts_on_bits(matrix) else "links"


def suits_domains(matrix: Matrix, literals: Literals = ()) -> bool:
    """Whether the matrix has a network that says more than its items."""
    return has_network(matrix, literals) and bool(matrix.network.conditions)


def has_network(matrix: Matrix, literals: Literals) -> bool:
    """One that is worth searching, and on whose variables all the literals are."""
    network = matrix.network
    if network is None or not (network.conditions or network.n_variables <= MAX_SMALL_NETWORK):
        return False
    n_values = network.n_variables * network.size
    return not literals or -n_values <= min(literals) <= max(literals) < n_values


def race_on_network(network: Network, literals: Literals) -> MergingRace:
    return MergingRace(_on_network(network, literals, 1), DOMAINS_HEAD_START)


def _on_network(network: Network, literals: Literals, delay: int) -> list[Contender]:
    from dlx.engines.domains.contender import domain_turns

    return [domain_turns(network, literals), _outsiders(network, literals, delay)]


def _outsiders(network: Network, literals: Literals, delay: int) -> Contender:
    yield Turn("weighted", delay)
    matrix, is_small = network.matrix(), network.n_variables <= MAX_SMALL_NETWORK
    handicap = OUTSIDERS_HANDICAP if is_small else LARGE_OUTSIDERS_HANDICAP
    with closing(MergingRace([rivals(matrix, literals, "auto")]).turns()) as turns:
        for turn in turns:
            yield turn._replace(handicap=handicap)
    return None


def head_start(matrix: Matrix) -> int:
    return HEAD_START + HEAD_START_AN_ENTRY * matrix.n_entries


def solo_work(matrix: Matrix) -> int:
    """How much of the head start is worth running before there is a race, which repeats it."""
    return HEAD_START // 3 if matrix.n_entries <= MAX_SOLO_ENTRIES else 0


def loaded_tree(matrix: Matrix, literals: Literals) -> tuple[Search, str]:
    """The tree that `auto` starts with, and the name of its first kernel."""
    first, successor = kernels(matrix, "auto")
    search = Search(first, successor)
    search.load(literals)
    return search, "bits" if successor is None else "links"


class Outlook:
    """Judges a tree each time that its work has doubled, by the share that it got through."""

    def __init__(self, first_look: float, least_share: float, stalled_handicap: int) -> None:
        self.next_look, self.least_share = first_look, least_share
        self.stalled_handicap = stalled_handicap
        self.work, self.done, self.is_stalled = 0, 0.0, False

    def handicap(self, more_work: int, share_done: Callable[[], float]) -> int:
        self.work += more_work
        if self.work >= self.next_look:
            before, self.done, self.next_look = self.done, share_done(), 2 * self.work
            self.is_stalled = self.done - before < self.least_share
        return self.stalled_handicap if self.is_stalled else 1


def outlook_for(matrix: Matrix) -> Outlook:
    """Of the plain tree."""
    first_look = head_start(matrix) if matrix.mean_length <= SHORT_ITEM else inf
    return Outlook(first_look, STALLED_SHARE, STALLED_HANDICAP)


def race_of(tree: Search, name: str, matrix: Matrix, literals: Literals) -> MergingRace:
    turns = _judged(tree_turns(tree, name), outlook_for(matrix), lambda: 1 - tree.share_left())
    if has_network(matrix, literals):
        turns = _held_back(turns, TREE_HANDICAP, head_start(matrix))
        others = _on_network(matrix.network, literals, DOMAINS_HEAD_START)
        return MergingRace([turns, *others], head_start(matrix))
    return MergingRace([turns, rivals(matrix, literals, "auto")], head_start(matrix))


def _held_back(turns: Contender, handicap: int, free_work: int) -> Contender:
    for turn in turns:
        yield turn if free_work > 0 else turn._replace(handicap=max(turn.handicap, handicap))
        free_work -= turn.work
    return None


def _judged(turns: Contender, outlook: Outlook, share_done: Callable[[], float]) -> Contender:
    for turn in turns:
        handicap = outlook.handicap(turn.work, share_done)
        yield turn if handicap == 1 else turn._replace(handicap=handicap)
    return None


def rivals(matrix: Matrix, literals: Literals, engine: str) -> Contender:
    """Reduces the problem, and hands over to one of RIVAL_ENGINES or, for "auto", to all."""
    from dlx.engines.weighted.reduction import reduced

    name = "weighted" if engine == "auto" else engine
    reduction = yield from reduced(matrix, literals, name)
    if reduction is None:
        return None
    forced, residual = reduction
    groups = sorted(residual.parts(MAX_PARTS), key=len)
    if not groups:
        yield Turn(name, 1, [forced])
        return None
    factors = []
    for options in groups:
        part = residual.submatrix(options)
        yield Turn(name, SUBMATRIX_WORK * (part.n_entries + 1))
        if len(groups) == 1:
            contenders = _contenders(part, engine)
            if (
                engine == "auto"
                and contenders
                and len(forced) + len(options) < PRUNED_SHARE * matrix.n_options
            ):
                contenders[0] = _favored(contenders[0])
            return [_lifted(contender, options, forced) for contender in contenders] or None
        factors.append(_lifted(_race_on_part(part, engine), options, ()))
    return [_lifted(product_of(factors), range(matrix.n_options), forced)]


def _race_on_part(part: Matrix, engine: str) -> Contender:
    if engine == "auto":
        return (yield from race_of(*loaded_tree(part, ()), part, ()).turns())
    if contenders := _contenders(part, engine):
        yield from MergingRace(contenders).turns()
    return None


def _contenders(part: Matrix, engine: str) -> list[Contender]:
    """For a part that is reduced but for its fillers. Empty if it has no solution."""
    from dlx.engines.weighted.contender import weighted_turns
    from dlx.model.fillers import with_fillers

    if (filled := with_fillers(part)) is None:
        return []
    if engine != "auto":
        return [weighted_turns(filled) if engine == "weighted" else _library(engine, filled, 1)]
    libraries = LIBRARIES if part.n_entries <= MAX_LIBRARY_ENTRIES else ()
    delays = {"sat": LIBRARY_DELAY, "linear": 1 if part.is_bounded else LIBRARY_DELAY}
    delayed = [_library(name, filled, delays[name]) for name in libraries]
    return [weighted_turns(filled), _frontier(part), *delayed, _modular(filled)]


def _favored(contender: Contender) -> Contender:
    """With a double share. It must not withdraw."""
    with closing(contender):
        for turn in contender:
            yield turn._replace(work=(turn.work + 1) // 2)
    return None


def _frontier(part: Matrix) -> Contender:
    yield Turn("frontier", LIBRARY_DELAY)
    from dlx.engines.frontier.contender import frontier_turns

    return (yield from frontier_turns(part))


def _modular(matrix: Matrix) -> Contender:
    yield Turn("modular", MODULAR_DELAY)
    from dlx.engines.modular.contender import modular_turns

    return (yield from modular_turns(matrix))


def _library(engine: str, matrix: Matrix, delay: int) -> Contender:
    yield Turn(engine, delay)
    return (yield from _in_background(engine, LIBRARIES[engine], matrix))


def _in_background(engine: str, module: str, *arguments: object) -> Contender:
    """The import too is left to the library's thread, since it may take long."""
    from dlx.engines.background import in_background

    return in_background(engine, lambda channel: import_module(module).search(*arguments, channel))


def race_for_least_cost(matrix: Matrix, standings: Standings, engine: str) -> Race:
    """On a reduced problem."""
    from dlx.engines.costs.passes import is_deep

    if engine == "linear":
        return Race([_optimizer(matrix, standings)])
    contenders = [_open_pass(matrix, standings), _widening(matrix, standings)]
    if matrix.n_entries <= MAX_LIBRARY_ENTRIES:
        contenders.append(_optimizer(matrix, standings))
    suits_open_pass = matrix.mean_length > SHORT_ITEM and not is_deep(matrix)
    head_start = OPEN_PASS_TRIAL if suits_open_pass else COST_HEAD_START
    return Race([*contenders, _any_solution(matrix, standings)], head_start)


def _optimizer(matrix: Matrix, standings: Standings) -> Contender:
    return (yield from _in_background("linear", "dlx.engines.linear.optimizing", matrix, standings))


def _open_pass(matrix: Matrix, standings: Standings) -> Contender:
    from dlx.engines.costs.passes import OpenPass, is_deep

    tree = OpenPass(matrix, standings)
    outlook = Outlook(OPEN_PASS_TRIAL, OPEN_PASS_SHARE, OPEN_PASS_HANDICAP)
    for turn in _judged(tree.turns(), outlook, tree.share_done):
        yield turn
        if outlook.work > COST_HEAD_START and is_deep(matrix):
            return []
    return None


def _widening(matrix: Matrix, standings: Standings) -> Contender:
    from dlx.engines.costs.passes import widening_turns

    for turn in widening_turns(matrix, standings):
        yield turn._replace(handicap=PASSES_HANDICAP)
    return None


def _any_solution(matrix: Matrix, standings: Standings) -> Contender:
    """Retires once anyone has a solution; or else proves that there is none."""
    yield Turn("weighted", ANY_SOLUTION_DELAY)
    if standings.best:
        return []
    with closing(race_of(*loaded_tree(matrix, ()), matrix, ()).turns()) as turns:
        for turn in turns:
            yield turn._replace(handicap=ANY_SOLUTION_HANDICAP)
            if turn.work and (turn.covers or standings.best):
                return []
    return None


def _lifted(contender: Contender, options: Sequence[int], forced: Cover) -> Contender:
    """With its solutions in the numbers of the whole problem, and without fillers."""
    size = len(options)
    try:
        while True:
            turn = next(contender)
            covers = [
                tuple(sorted([*forced, *[options[k] for k in cover if k < size]]))
                for cover in turn.covers
            ]
            work = turn.work + OPTION_WORK * sum(map(len, covers))
            yield turn._replace(covers=covers, work=work) if covers else turn
    except StopIteration as end:
        return None if end.value is None else []  # it has given up
    finally:
        contender.close()
