"""A column of sentences that many rows share."""

from collections.abc import Callable

import numpy as np
import polars as pl

from sapwood.arrays import Array


def sentence_column(keys: Array, word: Callable[[int], str], known: dict[int, str]) -> pl.Series:
    """Return each key's sentence. Rows share the text of their sentences, so a row costs only a reference."""
    present = np.bincount(keys) > 0
    distinct = np.flatnonzero(present).tolist()
    known.update({key: word(key) for key in distinct if key not in known})
    return pl.Series([known[key] for key in distinct], dtype=pl.String).gather((present.cumsum() - 1).take(keys))
