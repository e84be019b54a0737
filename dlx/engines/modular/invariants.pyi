from typing import Self, final

from dlx.model.matrix import Matrix

@final
class Invariants:
    work: int
    def __new__(cls, matrix: Matrix, most_columns: int) -> Self: ...
    def step(self, work: int) -> bool | None: ...
