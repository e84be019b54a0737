"""What `solve_many` returns."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Batch(NamedTuple):
    """`status` holds N `Status` values; `solutions` is (N, side, side), zero unless UNIQUE."""

    status: NDArray[np.uint8]
    solutions: NDArray[np.uint8]


@cache
def array_types() -> tuple[Any, Any]:
    """NumPy is imported only once a batch needs it."""
    import numpy as np

    return np.ndarray, np.dtype(np.uint8)
