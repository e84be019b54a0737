"""The killer strings of JSudoku and SumoCue: 3x3, d for diagonals, k, and a number for each cell.

That number is 256 times the total of the cell's cage, plus a label. A total of 0 is no cage.
"""

import re
from collections import defaultdict

from sudoku.errors import Malformed
from sudoku.notation.cells import Parts, parse_values
from sudoku.notation.foreign.signs import KILLER
from sudoku.notation.spec import Spec
from sudoku.notation.variant import with_variant
from sudoku.rules import name_of

_SIDE = 9


def parse_killer(text: str, spec: Spec) -> Parts:
    text = "".join(line.strip() for line in text.splitlines())
    (start, *others), (_, rest, *_) = re.findall(KILLER, text), re.split(KILLER, text)
    if others:
        raise Malformed("the text holds more than one puzzle")
    if (flags := start.split(":")[1]) not in ("", "d"):
        raise Malformed(f"the killer string has the flag {flags[:20]!r}, which is not supported")
    # Forums break a long word with spaces. Other text may follow the last colon.
    *fields, last = re.split(r"[^\d: ]", rest, maxsplit=1)[0].split(":")
    fields = [field.replace(" ", "") for field in fields]
    if len(fields) == _SIDE**2 - 1:
        fields += last.split()[:1]
    if len(fields) != _SIDE**2:
        raise Malformed(f"the killer string has {len(fields)} numbers, not {_SIDE**2}")
    cages, totals = defaultdict(list), dict[int, int]()
    for cell, field in enumerate(fields):
        name = name_of(cell, _SIDE)
        if not 0 < len(field) <= 5:
            raise Malformed(f"the killer string has {field[:20]!r} for {name}")
        total, label = divmod(int(field), 256)
        if total:
            if totals.setdefault(label, total) != total:
                raise Malformed(f"the cage of {name} has the totals {totals[label]} and {total}")
            cages[label].append(name)
    rules = {"diagonal": bool(flags), "cages": [(totals[k], cells) for k, cells in cages.items()]}
    return parse_values([0] * _SIDE**2, with_variant({"rules": rules}, spec))
