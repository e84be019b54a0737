from collections.abc import Callable
from typing import final

from typing_extensions import disjoint_base

from dlx.engines.frontier.metered import Metered
from dlx.engines.frontier.sweep import Sweep

@disjoint_base
class Walk(Metered):
    def __init__(self, sweep: Sweep, check: Callable[[], None]) -> None: ...
    def walk_leg(self) -> int: ...

@final
class Marginals(Walk):
    counts: list[int]

@final
class Unranking(Walk):
    covers: list[list[int]]
    def __init__(self, sweep: Sweep, check: Callable[[], None], ranks: list[int]) -> None: ...
