"""Exact cover: Dancing Links, narrowing bitsets and SIMD batches behind one `Problem`."""

from typing import TYPE_CHECKING

from dlx.batch import Batch, Status
from dlx.engines import cpu_build
from dlx.errors import SearchTimeout
from dlx.kernels.builder import Colored
from dlx.problem import Problem
from dlx.version import __version__
from dlx.watch import Progress, Stats

__all__ = [
    "Batch",
    "Colored",
    "Estimate",
    "Problem",
    "Progress",
    "SearchTimeout",
    "Stats",
    "Status",
    "__version__",
    "cpu_build",
    "read",
    "write",
]

if TYPE_CHECKING:
    from dlx.sampling import Estimate
    from dlx.text import read, write
else:
    from dlx.lazy import exports

    __getattr__, __dir__ = exports(__name__, Estimate="sampling", read="text", write="text")
