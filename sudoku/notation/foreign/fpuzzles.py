"""The JSON of f-puzzles. Whatever in it may be a rule either becomes one, or is refused by name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, product
from math import isqrt
from typing import Any

from sudoku.errors import Malformed
from sudoku.notation.cells import Parts, with_marks
from sudoku.notation.foreign.vocabulary import DIRECTIONS, FLAGS, LINES, OUTSIDE, PAIRS, TWINS, ray
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import DEFAULT
from sudoku.notation.variant import with_variant
from sudoku.rules import MAX_SIDE, MIN_SIDE, Rules, layout_of
from sudoku.rules.places import Place

_COSMETICS = "line", "circle", "rectangle", "text", "cage"
# These change no solution: words about the puzzle, a solver's settings, and fog.
_NO_RULES = {"size", "grid", "title", "author", "ruleset", "solution", "successMessage"}
_NO_RULES |= {"disabledlogic", "truecandidatesoptions", "fogofwar", "foglight"}
_CELL_KEYS = {"value", "given", "givenPencilMarks", "region", "c", "cArray"}
_CELL_KEYS |= {"centerPencilMarks", "cornerPencilMarks", "candidates", "highlight"}  # a player's
_REMARK = r"(?i)(title|author|rules|solution|msg\w+|foganim):|(fow|foglight)$"  # as a cage's value
# Setters who do not need the site's solver often state these in words alone.
_IN_WORDS = {"anti_knight": "knight", "anti_king": "king"}
_MOST_NAMED = 6


def parse_fpuzzles(data: dict[str, Any], spec: Spec) -> Parts:
    reader = _Reader(data)
    variant = reader.variant()
    if problems := list(dict.fromkeys(reader.unknown))[:_MOST_NAMED]:
        raise Malformed(f"the puzzle has rules that are not supported: {', '.join(problems)}")
    if drawn := list(dict.fromkeys(reader.cosmetics()))[:_MOST_NAMED]:
        raise Malformed(
            f"the puzzle has cosmetics that may stand for rules: {', '.join(drawn)}; "
            "in f-puzzles, delete them or enter them as constraints"
        )
    spec = with_variant(variant, spec)
    for keyword, piece in _IN_WORDS.items():
        words = rf"(?i)anti.?{piece}\b|\b{piece}.?s?.?.move"
        if re.search(words, str(data.get("ruleset"))) and not getattr(spec.rules, keyword):
            raise Malformed(
                f"the puzzle's text speaks of a {piece}'s move, but it has no such constraint; "
                f"if the rule is anti-{piece}, add --anti-{piece} ({keyword}=True in Rules)"
            )
    side = reader.side
    return with_marks(reader.marks, spec.layout(side), spec.symbols or DEFAULT[:side])


class _Reader:
    """Takes each key that it knows out of `rest`, and lists in `unknown` what it cannot state."""

    def __init__(self, data: dict[str, Any]) -> None:
        rows = data["grid"]
        self.side = side = len(rows)
        if not MIN_SIDE <= side <= MAX_SIDE:
            raise Malformed(f"a grid's side is from {MIN_SIDE} to {MAX_SIDE}, not {side}")
        if str(data["size"]) != str(side) or any(len(_listed(row, "grid")) != side for row in rows):
            raise Malformed(f"the f-puzzles grid is not a square of size {data['size']!r:.20}")
        self.cells: list[dict[str, Any]] = _listed([*chain(*rows)], "grid", dict)
        self.rest = {key: value for key, value in data.items() if value and key not in _NO_RULES}
        self.drawings = {key: self._entries(key) for key in _COSMETICS}
        self.rules: defaultdict[str, Any] = defaultdict(list)
        self.unknown: list[str] = []
        self.marks = list(map(self._mark, self.cells))

    def variant(self) -> dict[str, Any]:
        self._take_flags()
        self._take_lines()
        self._take_pairs()
        self._take_outside()
        self._take_areas()
        self._take_parities()
        unread = chain(
            self.rest, (k for c in self.cells for k in c if c[k] and k not in _CELL_KEYS)
        )
        self.unknown += (f"{key!r:.40}" for key in unread)
        return self._blocks() | {"rules": dict(self.rules)}

    def cosmetics(self) -> Iterator[str]:
        """The names of those that do more than show a constraint that was read."""
        lines = {(*line,) for keyword in LINES.values() for line in self.rules[keyword]}
        twins = {TWINS[key] for key in TWINS.keys() & OUTSIDE if self.rules[OUTSIDE[key]]}
        for key, entries in self.drawings.items():
            for entry in entries:
                name = str(entry.get("fromConstraint") or "")
                if key == "line":
                    drawn = [(*self._places(line),) for line in _listed(entry.get("lines"), key)]
                    is_harmless = all(line in lines or line[::-1] in lines for line in drawn)
                elif key == "cage":
                    is_harmless = bool(re.match(_REMARK, str(entry.get("value"))))
                else:
                    is_harmless = name in twins
                if not is_harmless:
                    yield f"{key} ({name!r:.40})" if name else key
        colored = {
            divmod(number, self.side)
            for number, cell in enumerate(self.cells)
            if cell.get("c") or cell.get("cArray")
        }
        if colored.difference(*self.shaded):
            yield "colored cells"

    def _take_flags(self) -> None:
        for key, keyword in FLAGS.items():
            self.rules[keyword] = self._flag(key)
        last = self.side - 1
        diagonals = {
            "diagonal-": [(i, i) for i in range(self.side)],
            "diagonal+": [(i, last - i) for i in range(self.side)],
        }
        given = [cells for key, cells in diagonals.items() if self._flag(key)]
        self.rules["diagonal"] = len(given) == 2
        self.rules["extra_regions"] += given * (len(given) == 1)

    def _take_lines(self) -> None:
        gap = str(-(-self.side // 2))
        for key, keyword in (LINES | {"germanwhispers": "whispers"}).items():
            for entry in self._entries(key):
                if _value_of(entry) not in ("", gap * (keyword == "whispers")):
                    self._refuse(key, entry)
                self.rules[keyword] += self._lines(entry, key)
        for entry in self._entries("arrow"):
            circle, lines = self._places(entry.get("cells")), self._lines(entry, "arrow")
            if len(circle) != 1:
                self.unknown.append("'arrow' from a number of several digits")
            elif not lines or any(line[:1] != circle for line in lines):
                self.unknown.append("'arrow' without a line from its circle")
            self.rules["arrows"] += lines

    def _take_pairs(self) -> None:
        for key, usual in ("difference", "1"), ("ratio", "2"), ("xv", ""):
            for entry in self._entries(key):
                if keyword := PAIRS.get((key, _value_of(entry).upper() or usual)):
                    self.rules[keyword].append(self._places(entry.get("cells")))
                else:
                    self._refuse(key, entry)
        negatives = {*_listed(self.rest.pop("negative", []), "negative", str)} - {"foglight"}
        self.rules["all_xv"] = "xv" in negatives
        # Both of these hold only between cells without a dot.
        no_difference, no_ratio = self._flag("nonconsecutive"), "ratio" in negatives
        if no_difference and no_ratio:
            self.rules["all_dots"] = True
        elif no_difference and (self.rules["white_dots"] or self.rules["black_dots"]):
            self.unknown.append("'nonconsecutive' with dots but without a negative 'ratio'")
        elif no_ratio:
            self.unknown.append("negative 'ratio' without 'nonconsecutive'")
        else:
            self.rules["non_consecutive"] = no_difference
        self.unknown += (f"negative {key!r:.40}" for key in sorted(negatives - {"xv", "ratio"}))

    def _take_outside(self) -> None:
        for key, keyword in OUTSIDE.items():
            for entry in self._entries(key):
                [start] = self._places([entry.get("cell")])
                row, column = ((at < 0) - (at >= self.side) for at in start)
                step = (0, 0) if row and column else (row, column)
                if keyword == "sums":
                    step = DIRECTIONS.get(str(entry.get("direction")), (0, 0))
                if not (cells := ray(start, step, self.side)):
                    raise Malformed(f"the {key} at {entry['cell']} does not point into the grid")
                self._add_clued(key, keyword, entry, cells)

    def _take_areas(self) -> None:
        extras = self.rules["extra_regions"]
        extras += (self._places(entry.get("cells")) for entry in self._entries("extraregion"))
        self.shaded = list(extras)
        for entry in self._entries("killercage"):
            cells = self._places(entry.get("cells"))
            if _value_of(entry) not in ("", "0"):
                self._add_clued("killercage", "cages", entry, cells)
            elif len(cells) > 1:
                extras.append(cells)
            else:
                self.unknown.append("'killercage' of one cell without a value")
        for entry in self._entries("quadruple"):
            values = [self._digit(value) for value in _listed(entry.get("values"), "quadruple")]
            self.unknown += ["'quadruple' without values"] * (not values)
            self.rules["quads"].append((values, self._places(entry.get("cells"))))

    def _take_parities(self) -> None:
        for key, first in ("odd", 0), ("even", 1):
            for entry in self._entries(key):
                [(row, column)] = self._places([entry.get("cell")])
                if not (0 <= row < self.side and 0 <= column < self.side):
                    raise Malformed(f"the {key} cell {entry['cell']} is outside the grid")
                allowed = sum(1 << bit for bit in range(first, self.side, 2))
                self.marks[row * self.side + column] &= allowed

    def _blocks(self) -> dict[str, Any]:
        """The box if the regions are boxes. Otherwise they go into the rules."""
        side = self.side
        tilings = {
            (h, side // h): [r // h * h + c * h // side for r, c in product(range(side), repeat=2)]
            for h in range(1, side)
            if side % h == 0
        }
        usual = tilings[max(box for box in tilings if box[0] <= isqrt(side))]
        labels = [cell.get("region", own) for cell, own in zip(self.cells, usual, strict=True)]
        if None in labels:
            self.unknown.append("cells in no region")
            return {}
        labels = _listed(labels, "region", int)
        for box, tiling in tilings.items():
            if box[0] > 1 and len({*zip(labels, tiling, strict=True)}) == len({*labels}) == side:
                self._find_windows(box)
                return {"box": box}
        self.unknown += ["'disjointgroups' without boxes"] * self.rules["disjoint_groups"]
        self.rules["regions"] = labels
        return {}

    def _find_windows(self, box: tuple[int, int]) -> None:
        houses = layout_of(self.side, box, Rules(windoku=True)).houses
        windows = [[divmod(c, self.side) for c in h.cells] for h in houses if h.kind == "window"]
        extras = list(map(sorted, self.rules["extra_regions"]))
        if len(windows) > 1 and all(window in extras for window in windows):
            self.rules["windoku"] = True
            self.rules["extra_regions"] = [cells for cells in extras if cells not in windows]

    def _add_clued(self, key: str, keyword: str, entry: dict[str, Any], cells: list[Place]) -> None:
        if re.fullmatch("[0-9]{1,9}", value := _value_of(entry)):
            self.rules[keyword].append((int(value), cells))
        else:
            self._refuse(key, entry)

    def _refuse(self, key: str, entry: dict[str, Any]) -> None:
        value = _value_of(entry)
        self.unknown.append(f"{key!r} of {value[:20]!r}" if value else f"{key!r} without a value")

    def _mark(self, cell: dict[str, Any]) -> int:
        """A value that is not given is a player's."""
        if cell.get("given") and cell.get("value"):
            return 1 << self._digit(cell["value"]) - 1
        values = _listed(cell.get("givenPencilMarks") or [], "givenPencilMarks")
        return sum({1 << self._digit(value) - 1 for value in values}) or (1 << self.side) - 1

    def _digit(self, value: Any) -> int:
        if not re.fullmatch("[1-9][0-9]?", str(value)) or int(value) > self.side:
            raise Malformed(f"the f-puzzles data has {value!r:.20} for a value up to {self.side}")
        return int(value)

    def _flag(self, key: str) -> bool:
        return self.rest.get(key) is True and self.rest.pop(key)

    def _entries(self, key: str) -> list[dict[str, Any]]:
        return _listed(self.rest.pop(key, []), key, dict)

    def _lines(self, entry: dict[str, Any], key: str) -> list[list[Place]]:
        """A click beside a real line leaves one of a single cell, which shows nothing new."""
        lines = [self._places(line) for line in _listed(entry.get("lines"), key)]
        return [line for line in lines if len(line) > 1] or lines

    @staticmethod
    def _places(names: Any) -> list[Place]:
        places = []
        for name in _listed(names, "cells"):
            if not (found := re.fullmatch("(?i)R(-?[0-9]{1,3})C(-?[0-9]{1,3})", str(name))):
                raise Malformed(f"the f-puzzles data has {name!r:.20} for a cell")
            places.append((int(found[1]) - 1, int(found[2]) - 1))
        return places


def _listed(value: Any, key: str, kind: type = object) -> list[Any]:
    if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
        raise Malformed(f"the f-puzzles data has a damaged {key!r}: {value!r:.40}")
    return value


def _value_of(entry: dict[str, Any]) -> str:
    return "" if entry.get("value") is None else str(entry["value"]).strip()
