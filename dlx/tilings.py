"""Covering a board with pieces, in two or three dimensions."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import pairwise, product
from operator import sub
from typing import Any, NamedTuple, cast

from dlx.model.shapes import Drawn, Motion, Shape, cells_of, motions, normalized, pieces_of, shifted
from dlx.problem import Problem

Placement = tuple[Hashable, Shape]
Span = tuple[int, int | None] | int

ANY_NUMBER = 0, None
CORNERS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by which of the walls above, right, below and left meet there


class _Forms(NamedTuple):
    """The ways in which a piece may lie, and their mirror images."""

    own: frozenset[Shape]
    mirrored: frozenset[Shape]


class Tiling(Problem):
    """A problem whose options are labeled (piece, cells). `dlx.tiling` makes one."""

    __slots__ = ()

    def picture(self, solution: Iterable[Hashable]) -> str:
        """The pieces of a solution, with walls between them; in 3-D, layer below layer.

        >>> problem = tiling((2, 3), {"L": "##\\n#"}, counts=2)
        >>> print(problem.picture(problem.solve()))
        ┌───────┬───┐
        │ L   L │ L │
        │   ┌───┘   │
        │ L │ L   L │
        └───┴───────┘
        """
        if solution is None:
            raise TypeError("there is no solution to draw")
        placements = cast(Iterable[Placement], self._labeled(self._numbered(solution)))
        owner = {cell: (name, cells) for name, cells in placements for cell in cells}
        if not owner:
            return ""
        *outer, rows, columns = (range(min(a), max(a) + 1) for a in zip(*owner, strict=True))
        width = max(len(str(name)) for name, _ in owner.values()) + 2
        layers = (
            [[owner.get((*layer, row, column)) for column in columns] for row in rows]
            for layer in product(*outer)
        )
        return "\n\n".join("\n".join(_lines(layer, width)).rstrip() for layer in layers)


def _lines(layer: list[list[Placement | None]], width: int) -> Iterator[str]:
    margin: list[Placement | None] = [None] * (len(layer[0]) + 2)
    rows = [margin, *([None, *row, None] for row in layer), margin]
    for above, below in pairwise(rows):
        walls = names = ""
        for nw, ne, sw, se in zip(above, above[1:], below, below[1:], strict=False):
            walls += CORNERS[(nw != ne) + 2 * (ne != se) + 4 * (sw != se) + 8 * (nw != sw)]
            walls += width * ("─" if ne != se else " ")
            names += ("│" if sw != se else " ") + (str(se[0]) if se else "").center(width)
        yield walls.rstrip()
        if below is not margin:
            yield names.rstrip()


def tiling(
    board: Drawn,
    pieces: str | Mapping[Any, Drawn] | Iterable[Drawn],
    *,
    counts: Span | Mapping[Any, Span] = 1,
    reflect: bool | None = None,
) -> Tiling:
    """The problem of covering `board` with turned and shifted `pieces`, and its symmetries.

    A shape is a picture, a list of cells, a mask, or the sides of a box. `pieces` maps names to
    shapes, or is one picture in which each letter draws a piece. `counts` says how often each piece
    is used, as bounds do. `reflect` allows mirror images, which by default only a flat board does.

    >>> dominoes = tiling((4, 4), ["##"], counts=(0, None))
    >>> dominoes.count(), dominoes.count(distinct=True)
    (36, 9)
    """
    cells = cells_of(board, "the board")
    shapes = pieces_of(pieces, len(cells[0]))
    spans = _spans(shapes, counts)
    if clashes := set(cells).intersection(shapes):
        raise ValueError(f"{min(clashes)} names both a piece and a cell")
    may_reflect = len(cells[0]) == 2 if reflect is None else reflect
    forms = {name: _forms_of(shape, may_reflect) for name, shape in shapes.items()}
    bounds = {name: span for name, span in spans.items() if span != ANY_NUMBER}
    options = {
        (name, placed): (name, *placed) if name in bounds else placed
        for name in shapes
        for placed in _placements(forms[name].own, cells)
    }
    twins = _twins(forms, spans)
    symmetries = [
        moves | {name: twins[name] for name in bounds} if twins and motion.is_mirror else moves
        for motion, moves in _generators(cells, may_mirror=twins is not None)
    ]
    return Tiling(options, [*bounds, *cells], bounds=bounds, symmetries=symmetries)


def _spans(names: Iterable[Hashable], counts: Span | Mapping[Any, Span]) -> dict[Hashable, Span]:
    if isinstance(counts, list):  # [1, 2] may be meant as a count for each piece
        raise TypeError("counts is a number, a tuple (low, high), or a mapping from pieces")
    given = counts if isinstance(counts, Mapping) else dict.fromkeys(names, counts)
    spans: dict[Hashable, Span] = dict.fromkeys(names, (1, 1))
    for name, span in given.items():
        if name not in spans:
            raise ValueError(f"{name!r} has a count, but is not a piece")
        spans[name] = cast(Span, tuple(span)) if isinstance(span, Iterable) else (span, span)
    return spans


def _forms_of(shape: Shape, may_reflect: bool) -> _Forms:
    turned, mirrored = (
        frozenset(normalized(m.moved(shape)) for m in motions(len(shape[0])) if m.is_mirror == hand)
        for hand in (False, True)
    )
    return _Forms(*[turned | mirrored] * 2) if may_reflect else _Forms(turned, mirrored)


def _placements(forms: Iterable[Shape], board: Shape) -> Iterator[Shape]:
    """They share the board's own tuples, which saves most of their memory."""
    own = {cell: cell for cell in board}
    for form in sorted(forms):
        placed = [[anchor] for anchor in board]
        for cell in form[1:]:
            images = shifted([cells[0] for cells in placed], map(sub, cell, form[0]))
            for cells, image in zip(placed, images, strict=True):
                cells.append(own.get(image, ()))
            if not (placed := [cells for cells in placed if cells[-1]]):
                break
        yield from map(tuple, placed)


def _generators(board: Shape, may_mirror: bool) -> Iterator[tuple[Motion, dict[Any, Any]]]:
    """Of the motions that map the board to itself, with where each cell goes."""
    probe = (1, 2, 3)[: len(board[0])]  # each motion takes it somewhere else
    chosen, reached = [], {probe}
    for motion in motions(len(probe)):
        if (motion.is_mirror and not may_mirror) or reached.issuperset(motion.moved([probe])):
            continue
        moved = motion.moved(board)
        images = shifted(moved, map(sub, board[0], min(moved)))
        if sorted(images) == list(board):
            yield motion, dict(zip(board, images, strict=True))
            chosen.append(motion)
            while more := {cell for each in chosen for cell in each.moved(reached)} - reached:
                reached |= more


def _twins(
    forms: dict[Hashable, _Forms], spans: dict[Hashable, Span]
) -> dict[Hashable, Hashable] | None:
    """The piece that each becomes in a mirror; None if a one-sided piece has no twin."""
    alike: dict[tuple[frozenset[Shape], Span], list[Hashable]] = {}
    for name in forms:
        alike.setdefault((forms[name].own, spans[name]), []).append(name)
    twins: dict[Hashable, Hashable] = {}
    for (_, span), names in alike.items():
        others = alike.get((forms[names[0]].mirrored, span), [])
        if len(others) != len(names):
            return None
        twins.update(zip(names, others, strict=True))
    return twins
