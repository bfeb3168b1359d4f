"""Which classes are shown where there is no room for all."""

import numpy as np

from sapwood.arrays import Array


def commonest(totals: Array, most: int) -> list[int]:
    """Return the places of the `most` largest totals, in their own order."""
    ranked = np.argsort(-totals, kind="stable")
    return sorted(ranked[:most].tolist())
