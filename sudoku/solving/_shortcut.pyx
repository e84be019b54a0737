"""The way from a plain puzzle to its answer, with no Python in between.

A `Shortcut` stands in front of a function of single.py or batch.py. It passes on any call that it
is not sure of, and any puzzle that takes long, so every complaint about an argument comes from that
function.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_SetObject
from cpython.object cimport Py_TYPE, PyObject
from cpython.ref cimport Py_INCREF
from libc.string cimport memcpy, memset

from dlx.extension cimport DEFERRED, TreeWorker, i64, u64
from sudoku.cover._cells cimport CellJobs
from sudoku.notation._plain cimport PlainForms, clue_of, side_of

from functools import lru_cache, update_wrapper
from types import MethodType

from dlx.extension import MIN_LANE_JOBS, PENDING
from sudoku.errors import Conflict, Malformed, MultipleSolutions, Status
from sudoku.grid import Grid, as_grid
from sudoku.notation.spec import spec_of
from sudoku.notation.symbols import DEFAULT
from sudoku.rules.network import KEPT_LAYOUTS
from sudoku.solving.results import Batch, array_types
from sudoku.solving.solvers import solver_of


cdef extern from "Python.h":
    ctypedef void* vectorcallfunc
    ctypedef struct Type "PyTypeObject":
        Py_ssize_t tp_vectorcall_offset
        unsigned long tp_flags
        object (*tp_alloc)(Type*, Py_ssize_t)
        int (*tp_descr_set)(object, object, object) except -1
    unsigned long Py_TPFLAGS_HAVE_VECTORCALL
    Py_ssize_t PyVectorcall_NARGS(size_t)
    PyObject* PyObject_Vectorcall(object, PyObject**, size_t, PyObject*)
    object PyVectorcall_Call(object, object, object)


cdef enum Question:
    SOLVE
    CHECK
    IS_UNIQUE
    COUNT
    SOLVE_MANY

cdef enum:
    # Of the patience of a batch. That leaves about a millisecond: what any timeout allows a puzzle,
    # and little to lose if the search has to start again.
    PATIENCE_SHARE = 4

__all__ = ["SEVERAL", "batch_of", "no_solution", "with_shortcut"]

SEVERAL = "the puzzle has more than one solution"

cdef dict QUESTIONS = {
    "solve": SOLVE, "check": CHECK, "is_unique": IS_UNIQUE, "count": COUNT, "solve_many": SOLVE_MANY
}
cdef int MANY = MIN_LANE_JOBS
cdef tuple STATUSES = tuple(Status)
cdef object UNSURE = object(), MULTIPLE = object(), GRID = Grid, NEW_TUPLE = tuple.__new__
cdef object CELLS = Grid._cells, LAYOUT = Grid._layout, SYMBOLS = Grid._symbols, MARKS = Grid._marks


def no_solution(grid):
    """The error for a puzzle that has none."""
    from sudoku._conflicts import conflict_finder

    return conflict_finder(grid.layout).error(grid.cells, grid.symbols)


@cython.final
cdef class SingleJob(CellJobs):
    """Room for one puzzle, and the worker that solves it."""

    cdef TreeWorker worker
    cdef u64* own_marks


@cython.final
cdef class Route:
    """All that calls need for one layout and spelling."""

    cdef object layout, symbols, solver
    cdef PlainForms forms
    cdef i64 patience
    cdef list idle

    def __cinit__(self, layout, symbols):
        self.layout, self.symbols = layout, symbols or DEFAULT[: layout.side]
        self.solver, self.forms = solver_of(layout), PlainForms(layout.side, symbols)
        self.patience, self.idle = self.solver.patience // PATIENCE_SHARE, []

    cdef SingleJob take_job(self):
        """None if the layout's matrix has no quick worker."""
        with cython.critical_section(self.idle):
            if self.idle:
                return self.idle.pop()
        worker, size = self.solver.quick_worker(), self.forms.side * self.forms.side
        if worker is None:
            return None
        cdef SingleJob job = SingleJob(
            self.solver.matrix, self.forms.side, bytearray(size), bytearray([PENDING]),
            bytes(8 * size),
        )
        job.worker, job.own_marks = worker, <u64*>job.candidates
        return job


cdef object route_of = lru_cache(maxsize=KEPT_LAYOUTS)(Route)


@cython.final
cdef class Request:
    """The keywords that choose a route. They are compared by identity."""

    cdef int side
    cdef object box, symbols, rules
    cdef Route route


cdef Request latest = Request()  # a Request never changes once it is here
cdef object LATEST_LOCK = object()  # a critical section is free where there is a GIL


cdef inline Route route_for(int side, box, symbols, rules):
    """For a Grid, `side` is 0 and `rules` is its layout.

    None if the keywords are at fault, or if the rules have conditions, which no quick worker takes.
    """
    global latest
    cdef Request request
    with cython.critical_section(LATEST_LOCK):
        request = latest
    if request.side == side and request.box is box and request.rules is rules:
        if request.symbols is symbols:
            return request.route
    request = Request.__new__(Request)
    request.side, request.box, request.symbols, request.rules = side, box, symbols, rules
    try:
        if side:
            spec = spec_of(box, symbols, rules)
            rules, symbols = spec.layout(side), spec.symbols
        request.route = None if rules.conditions else route_of(rules, symbols)
    except (Malformed, TypeError, ValueError):
        return None
    if box is None or type(box) is tuple:  # a list may change
        with cython.critical_section(LATEST_LOCK):
            latest = request
    return request.route


cdef inline grid_of(SingleJob job, Route route):
    """As `Grid.of` does, in a third of the time."""
    grid = (<Type*>GRID).tp_alloc(<Type*>GRID, 0)
    cdef Type* slot = <Type*>Py_TYPE(CELLS)
    slot.tp_descr_set(CELLS, grid, PyBytes_FromStringAndSize(<char*>job.values, job.n_cells))
    slot.tp_descr_set(LAYOUT, grid, route.layout)
    slot.tp_descr_set(SYMBOLS, grid, route.symbols)
    slot.tp_descr_set(MARKS, grid, None)
    return grid


cdef inline int fill(SingleJob job, Route route, puzzle) except -1:
    """Whether the puzzle is a Grid or plain."""
    cdef int cell
    cdef u64 mark, value, is_clue
    job.candidates = NULL
    if type(puzzle) is GRID:
        cells, marks = puzzle._cells, puzzle._marks
        if type(cells) is not bytes or len(<bytes>cells) != job.n_cells:
            return False
        memcpy(job.values, <char*><bytes>cells, job.n_cells)
        if marks is None:
            return True
        if type(marks) is not tuple or len(<tuple>marks) != job.n_cells:
            return False
        for cell in range(job.n_cells):
            job.own_marks[cell] = (<tuple>marks)[cell]
    elif route.forms.decode(puzzle, job.values):
        return True
    elif route.forms.decode_marks(puzzle, job.own_marks):
        memset(job.values, 0, job.n_cells)
    else:
        return False
    for cell in range(job.n_cells):  # a lone candidate is quicker as a clue
        mark = job.own_marks[cell]
        value = clue_of(mark)
        is_clue = (value != 0) & ((job.values[cell] == 0) | (job.values[cell] == value))
        job.values[cell] |= value & -is_clue
        job.own_marks[cell] = mark | -is_clue
    job.candidates = job.own_marks
    return True


cdef inline answer(Question question, puzzle, box, symbols, rules, int limit):
    """What the function would return, or else MULTIPLE or UNSURE. A `limit` of 3 is any above 2."""
    cdef Route route = None
    cdef int side, found = DEFERRED
    if type(puzzle) is not GRID:
        side = side_of(puzzle)
        route = route_for(side, box, symbols, rules) if side else None
    elif box is None and symbols is None and rules is None:
        route = route_for(0, None, puzzle._symbols, puzzle._layout)
    cdef SingleJob job = None if route is None else route.take_job()
    if job is None:
        return UNSURE
    if fill(job, route, puzzle):
        job.wants_first = limit == 1
        job.worker.answer_one(job, route.patience)
        found = job.outcome[0]
    solution = grid_of(job, route) if question == SOLVE and found == 1 else MULTIPLE
    route.idle.append(job)
    if found == DEFERRED or found == 2 and limit > 2:
        return UNSURE
    if question == IS_UNIQUE:
        return found == 1
    if found:
        return solution if question == SOLVE else STATUSES[found] if question == CHECK else found
    error = no_solution(as_grid(puzzle, box, symbols, rules))
    if question == SOLVE or question == COUNT and isinstance(error, Conflict):
        raise error
    return error.status if question == CHECK else 0


cpdef batch_of(bytearray cells, bytearray status, int side):
    """Its arrays are views of these."""
    view, byte = array_types()
    count = len(status)
    return NEW_TUPLE(Batch, (view(count, byte, status), view((count, side, side), byte, cells)))


cdef answer_few(puzzles, box, symbols, rules):
    """The Batch of a short list of plain and solvable puzzles; else UNSURE."""
    if type(puzzles) is not list or not 0 < len(<list>puzzles) < MANY:
        return UNSURE
    cdef tuple few = tuple(<list>puzzles)
    cdef int k, size, side = side_of(few[0]) if few else 0
    cdef Route route = route_for(side, box, symbols, rules) if side else None
    cdef SingleJob job = None if route is None else route.take_job()
    if job is None:
        return UNSURE
    size, job.wants_first = job.n_cells, False
    cdef bytearray cells = zeros(len(few) * size), status = zeros(len(few))
    for k in range(len(few)):
        if type(few[k]) is GRID or not fill(job, route, few[k]):
            break
        job.worker.answer_one(job, route.patience)
        if job.outcome[0] in (0, DEFERRED):
            break
        status[k] = job.outcome[0]
        if job.outcome[0] == 1:
            memcpy(<char*>cells + k * size, job.values, size)
    route.idle.append(job)
    return batch_of(cells, status, side) if status[len(few) - 1] else UNSURE


cdef inline bytearray zeros(Py_ssize_t size):
    """As `bytearray(size)` does, without the call."""
    cdef bytearray made = PyByteArray_FromStringAndSize(NULL, size)
    memset(<char*>made, 0, size)
    return made


cdef inline bint is_thread_count(threads) except -1:
    return threads is None or type(threads) is int and threads >= 1


cdef inline int limit_of(limit) except -1:
    """0 if it is for the function to judge."""
    if limit is None:
        return 3
    return 0 if type(limit) is not int or limit < 1 else min(limit, 3)


cdef inline try_call(Question question, PyObject** args, Py_ssize_t count, tuple names):
    if count != 1 and (count != 2 or question not in (COUNT, SOLVE_MANY)):
        return UNSURE
    if count == 2 and question == SOLVE_MANY and not is_thread_count(<object>args[1]):
        return UNSURE
    cdef Py_ssize_t k
    cdef int limit = 2 if question != COUNT else limit_of(<object>args[1]) if count == 2 else 3
    cdef bint is_harmless
    cdef object box = None, symbols = None, rules = None
    for k in range(0 if names is None else len(names)):
        name, value = <str>names[k], <object>args[count + k]
        if name == "timeout":
            is_harmless = value is None or type(value) in (float, int) and value >= 0
        elif name == "threads":
            is_harmless = is_thread_count(value) and (count == 1 or question == COUNT)
        elif name == "rules":
            rules, is_harmless = value, True
        elif name == "limit":
            limit, is_harmless = limit_of(value), question == COUNT and count == 1
        elif name == "unique":
            limit, is_harmless = 1 + (value is True), question == SOLVE and type(value) is bool
        elif name == "box":
            box, is_harmless = value, True
        elif name == "symbols":
            symbols, is_harmless = value, True
        elif name == "engine":
            is_harmless = type(value) is str and <str>value == "auto"
        elif name == "memo":
            is_harmless = question == COUNT and type(value) is bool
        else:
            is_harmless = value is None and (
                name == "stats" or name == "progress" and question == COUNT
            )
        if not is_harmless:
            return UNSURE
    if question == SOLVE_MANY:
        return answer_few(<object>args[0], box, symbols, rules)
    return answer(question, <object>args[0], box, symbols, rules, limit) if limit else UNSURE


def with_shortcut(function):
    """A decorator for the QUESTIONS. Most calls then never reach the function."""
    return Shortcut(function)


@cython.final
cdef class Shortcut:
    cdef vectorcallfunc call  # so that the interpreter packs no tuple and no dict
    cdef object function
    cdef Question question
    cdef dict __dict__

    def __cinit__(self, function):
        self.call, self.function = <vectorcallfunc>call, function
        self.question = QUESTIONS[function.__name__]
        (<Type*>Py_TYPE(self)).tp_vectorcall_offset = <char*>&self.call - <char*><PyObject*>self
        (<Type*>Py_TYPE(self)).tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL
        update_wrapper(self, function)

    def __call__(self, /, *args, **keywords):
        return PyVectorcall_Call(self, args, keywords)

    def __get__(self, instance, owner):
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self):
        return self.__qualname__

    def __repr__(self):
        return repr(self.function)


cdef PyObject* call(
    PyObject* shortcut, PyObject** args, size_t flags, PyObject* names
) except? NULL:
    """Errors are returned and not raised, which would add a line to the traceback, slowly."""
    result = try_call(
        (<Shortcut>shortcut).question, args, PyVectorcall_NARGS(flags),
        <tuple>names if names else None,
    )
    if result is UNSURE:
        return PyObject_Vectorcall((<Shortcut>shortcut).function, args, flags, names)
    if result is MULTIPLE:
        PyErr_SetObject(MultipleSolutions, SEVERAL)
        return NULL
    Py_INCREF(result)
    return <PyObject*>result
