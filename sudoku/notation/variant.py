"""A puzzle's variant: its box, symbols and rules, where they are not the default ones.

Every format records it as the same JSON object, and `Rules` alone knows what is under "rules".
"""

import re
from functools import lru_cache
from typing import Any

from sudoku.errors import Malformed
from sudoku.notation.spec import Spec, spec_of
from sudoku.notation.symbols import DEFAULT
from sudoku.rules import RULE_NAMES, Layout, Rules, layout_of, without_repeats

KEYS = {"box": list, "symbols": str, "rules": dict}  # with the JSON type of each
# The start of the object, or as much as a cut line has left; or a key where it does not belong.
_START = rf'(?i)[{{,]\s*"+({"|".join([*KEYS, *RULE_NAMES])})"+\s*:|\{{\s*"*\w*"*$'


def variant_of(layout: Layout, symbols: str) -> dict[str, Any]:
    """The object to record; empty for a plain puzzle."""
    variant: dict[str, Any] = {}
    if layout.box and layout.box != layout_of(layout.side).box:
        variant["box"] = layout.box
    if not DEFAULT.startswith(symbols):
        variant["symbols"] = symbols
    if not layout.is_classic:
        variant["rules"] = layout.rules.to_dict()
    return variant


@lru_cache(maxsize=16)
def variant_text(layout: Layout, symbols: str) -> str:
    """That object on one line and without spaces, or "" for a plain puzzle.

    >>> variant_text(layout_of(6, (3, 2), Rules(diagonal=True)), "123456")
    '{"box":[3,2],"rules":{"diagonal":true}}'
    """
    if not (variant := variant_of(layout, symbols)):
        return ""
    import json

    return json.dumps(variant, separators=(",", ":"))


def with_variant(variant: dict[str, Any], spec: Spec) -> Spec:
    """The spec and a recorded variant together. They may add to each other, but not disagree."""
    try:
        if unknown := variant.keys() - KEYS.keys():
            raise ValueError(f"its keys are {', '.join(KEYS)}, not {min(unknown)!r}")
        rules = Rules.from_dict(variant.get("rules", {}))
        own = spec_of(variant.get("box"), variant.get("symbols"), rules)
        recorded, given = (
            {"box": each.box, "symbols": each.symbols, **each.rules.to_dict()}
            for each in (own, spec)
        )
        for name, value in given.items():
            if value and (recorded.get(name) or value) != value:
                raise ValueError(f"it disagrees with the {name} given")
        rules = rules.replace(**spec.rules.to_dict())
        return spec_of(own.box or spec.box, own.symbols or spec.symbols, rules)
    except (TypeError, ValueError) as error:
        raise Malformed(f"cannot use the puzzle's recorded variant: {error}") from None


def has_variant(text: str) -> bool:
    return "{" in text and bool(re.search(_START, text))


def split_variant(text: str, spec: Spec) -> tuple[str, Spec]:
    """A line without the variant that it may hold, and the spec with it."""
    if not (start := "{" in text and re.search(_START, text)):
        return text, spec
    after, spec = _leading_variant(text[start.start() :], spec)
    return text[: start.start()] + after, spec


@lru_cache(maxsize=16)
def _leading_variant(text: str, spec: Spec) -> tuple[str, Spec]:
    import json

    if text[0] != "{":
        raise Malformed("the line is a JSON object; leave out the text above, or give --from json")
    if re.match(r'\{\s*""', text):  # in a quoted field of CSV
        text = text.replace('""', '"')
    try:
        variant, end = json.JSONDecoder(object_pairs_hook=without_repeats).raw_decode(text)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"the puzzle's recorded variant is damaged: {error}") from None
    return text[end:], with_variant(variant, spec)
