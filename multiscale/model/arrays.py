"""Array types, and the guard that keeps a frozen value's arrays unchanged."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # a scipy.sparse.csr_array

Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    """Lock an array that the caller owns."""
    array.flags.writeable = False
    return array


def frozen_floats(values: ArrayLike) -> Floats:
    """Return a locked copy of some numbers."""
    return read_only(np.array(values, dtype=np.float64))
