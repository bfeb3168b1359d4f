"""The type aliases that every layer shares."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

Record = Any
"""One element of a structured array. It is a view: assigning to a field changes the array."""
