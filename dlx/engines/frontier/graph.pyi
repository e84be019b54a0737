from collections.abc import Callable
from typing import Self, final

from dlx.engines.frontier.metered import Metered
from dlx.model.matrix import Matrix

@final
class Graph(Metered):
    def __new__(cls, matrix: Matrix, check: Callable[[], None]) -> Self: ...
