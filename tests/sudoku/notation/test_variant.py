import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sudoku import Grid, Rules
from sudoku.notation.spec import spec_of
from sudoku.notation.variant import split_variant, variant_text
from sudoku.rules import RULE_NAMES

cells = st.lists(st.tuples(*[st.integers(0, 5)] * 2), min_size=2, max_size=6, unique=True)
rules = st.builds(
    Rules,
    diagonal=st.booleans(),
    anti_knight=st.booleans(),
    regions=st.none() | st.permutations("abcdef" * 6),
    extra_regions=st.lists(cells, max_size=2),
    cages=st.lists(st.tuples(st.integers(1, 21), cells), max_size=2),
)


def test_every_keyword_of_rules_is_recorded():
    assert {*RULE_NAMES, "own_kinds"} == set(inspect.signature(Rules).parameters)


@pytest.mark.parametrize("quote", ['"', '""'])
@given(rules, st.sampled_from([None, (3, 2)]), st.sampled_from([None, "0-5", "PLANET"]))
def test_a_variant_survives_its_text(quote, rules, box, symbols):
    grid = Grid([1] + [0] * 35, box=None if rules.regions else box, symbols=symbols, rules=rules)
    text = variant_text(grid.layout, grid.symbols).replace('"', quote)
    rest, spec = split_variant(f"a,{text},b", spec_of(None, None, None))
    assert (rest, spec.layout(6), spec.symbols) == ("a,,b", grid.layout, symbols and grid.symbols)
