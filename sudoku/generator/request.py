"""What a run of the generator asks for, checked and in a normal form."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple

from dlx.extension import at_least, integer
from sudoku.grading import DIFFICULTIES
from sudoku.notation.spec import Spec
from sudoku.rules import MIN_SIDE, Layout, checked_rules, layout_of, name_of

if TYPE_CHECKING:
    from sudoku.grading.target import Target

MAX_MINIMAL_SIDE = 12  # on larger grids, a clue stays if proving it needless is too much work
# Singles stall only where each row and column with a blank has two.
_FEWEST_BLANKS_TO_STALL = 4

# Each takes (row, column) to its partner, given the last row's number.
_MOVES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "rotate180": lambda row, column, last: (last - row, last - column),
    "rotate90": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}
SYMMETRIES = tuple(_MOVES)
KINDS = "killer", "jigsaw"
MAX_KIND_SIDE = 16  # beyond it, hardly any attempt is filled or proved unique in time
_FEWEST_CLUES = {4: 4, 6: 8, 8: 14, 9: 17}  # of classic grids, known from exhaustive searches


class Request(NamedTuple):
    """A puzzle has `fewest` to `most` clues, which fill whole orbits of the symmetry."""

    layout: Layout
    orbits: list[list[int]]
    fewest: int
    most: int
    is_minimal: bool
    difficulty: str | None
    target: Target | None = None
    kind: str | None = None
    pattern: tuple[int, ...] | None = None  # its cells, outside which there are no orbits
    symmetry: str | None = None  # of a killer's cages

    @property
    def has_ceiling(self) -> bool:
        """Whether a puzzle can be too hard."""
        return self.difficulty not in (None, "expert") or bool(
            self.target and self.target.has_ceiling
        )

    def key(self, seed: int | None) -> int:
        """The source of a run's random choices. Other requests with this seed get other keys."""
        text = secrets.token_hex() if seed is None else hex(integer(seed, "seed"))
        text += f" {self}"
        for name in self._field_defaults:  # what is not asked for changes no puzzle
            text = text.replace(f", {name}=None", "")
        return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def layout_for(kind: str | None, side: int, spec: Spec) -> Layout:
    """What the puzzles of a kind share. Rows stand in for a jigsaw's regions."""
    if kind is None:
        return spec.layout(side)
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    if not MIN_SIDE <= side <= MAX_KIND_SIDE:
        raise ValueError(
            f"a generated {kind} has a side from {MIN_SIDE} to {MAX_KIND_SIDE}, not {side}"
        )
    rules = checked_rules(spec.rules)
    if kind == "killer":
        if rules.cages:
            raise ValueError("a killer makes its own cages; to keep these, leave out the kind")
        return spec.layout(side)
    if rules.regions or spec.box:
        raise ValueError("a jigsaw makes its own regions, so it takes neither regions nor a box")
    return layout_of(side, None, rules.replace(regions=[cell // side for cell in range(side**2)]))


def sample_of(kind: str | None, layout: Layout) -> Layout:
    """A layout with every kind of rule that the puzzles will have, and so with their techniques."""
    if kind != "killer":
        return layout
    return layout_of(layout.side, layout.box, layout.rules.replace(cages=[(3, "r1c1 r1c2")]))


def request_of(
    layout: Layout,
    symmetry: str | None,
    clues: int | tuple[int, int] | range | None,
    difficulty: str | None,
    target: Target | None = None,
    kind: str | None = None,
    pattern: tuple[int, ...] | None = None,
) -> Request:
    """Raises ValueError for what is known to be impossible without a search."""
    if difficulty not in (None, *DIFFICULTIES):
        raise ValueError(f"difficulty must be one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
    if kind == "killer" and (clues is not None or pattern is not None):
        raise ValueError("a killer has no given digits, so it takes neither clues nor a pattern")
    orbits = _orbits(layout.side, symmetry, pattern)
    if pattern is not None and clues is None:
        clues = len(pattern)
    fewest, most = _clue_range(clues, layout, orbits)
    is_nearly_full = layout.side**2 - fewest < _FEWEST_BLANKS_TO_STALL
    is_trivial = is_nearly_full or (layout.is_classic and layout.side == 4 and not kind)
    if is_trivial and difficulty not in (None, "easy"):
        raise ValueError(f"every such puzzle is easy, so none is {difficulty}")
    if target and difficulty and not target.allows(difficulty):
        raise ValueError(f"no {difficulty} puzzle has such a rating or technique")
    request = Request(
        layout, orbits, fewest, most, clues is None, difficulty, target, kind, pattern
    )
    return request._replace(symmetry=symmetry) if kind == "killer" else request


def images_of(cell: int, side: int, symmetry: str | None) -> list[int]:
    """The cell, and where the symmetry takes it once, twice and three times."""
    if symmetry is None:
        return [cell]
    places = [divmod(cell, side)]
    for _ in range(3):
        places.append(_MOVES[symmetry](*places[-1], side - 1))
    return [row * side + column for row, column in places]


def _orbits(side: int, symmetry: str | None, pattern: tuple[int, ...] | None) -> list[list[int]]:
    """The sets of cells that are filled or blank together."""
    if symmetry not in (None, *SYMMETRIES):
        raise ValueError(f"symmetry must be one of {', '.join(SYMMETRIES)}, not {symmetry!r}")
    cells, orbits = set(pattern or range(side * side)), []
    for cell in sorted(cells):
        orbit = sorted(set(images_of(cell, side, symmetry)))
        if lacking := [image for image in orbit if image not in cells]:
            raise ValueError(
                f"the pattern lacks the symmetry {symmetry}: "
                f"it has {name_of(cell, side)} but not {name_of(lacking[0], side)}"
            )
        if cell == orbit[0]:
            orbits.append(orbit)
    return orbits


def _clue_range(
    clues: int | tuple[int, int] | range | None, layout: Layout, orbits: list[list[int]]
) -> tuple[int, int]:
    side = layout.side
    if clues is None:
        return 0, side * side
    if isinstance(clues, range) and clues.step == 1:
        clues = clues.start, clues.stop - 1
    bounds: Any = clues if isinstance(clues, Iterable) else (clues, clues)
    if isinstance(bounds, str | range) or len(bounds) != 2:
        raise TypeError(f"clues must be a number, (low, high) or a range of step 1, not {clues!r}")
    low, high = (at_least(0, bound, "clues") for bound in bounds)
    # With two values missing from the clues, they could be swapped.
    fewest = _FEWEST_CLUES.get(side, side - 1) if layout.is_classic else side - 1
    fewest = 0 if layout.conditions else fewest
    if not max(low, fewest) <= min(high, side * side):
        wanted = low if low == high else f"{low} to {high}"
        raise ValueError(
            f"no unique {side}×{side} puzzle has {wanted} clues; it takes {fewest} to {side * side}"
        )
    totals = 1  # bit k: some orbits have k cells in all
    for orbit in orbits:
        totals |= totals << len(orbit)
    possible = [k for k in range(max(low, fewest), min(high, side * side) + 1) if totals >> k & 1]
    if low >= totals.bit_length():
        raise ValueError(
            f"the pattern has {totals.bit_length() - 1} cells, too few for {low} clues"
        )
    if not possible:
        raise ValueError(f"no pattern with this symmetry has {clues} clues")
    return possible[0], possible[-1]
