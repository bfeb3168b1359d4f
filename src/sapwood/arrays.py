"""What every layer shares about arrays."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

Record = Any
"""One element of a structured array. It is a view: assigning to a field changes the array."""


def by_appearance(keys: Array) -> Array:
    """Number the distinct keys from 0, in order of first appearance, and return each item's number."""
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]
