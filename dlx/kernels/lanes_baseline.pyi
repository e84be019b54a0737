from typing import Self, final

from dlx.kernels.jobs import Jobs
from dlx.kernels.matrix import Matrix
from dlx.overlaps import Run

@final
class Lanes:
    nodes: int
    def __new__(cls, matrix: Matrix, runs: list[Run]) -> Self: ...
    def serve(self, jobs: Jobs, work: int, patience: int) -> bool: ...
