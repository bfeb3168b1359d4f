"""A column of sentences that many rows share."""

from collections.abc import Callable

import numpy as np
import polars as pl

from sapwood.arrays import Array


def sentence_column(keys: Array, word: Callable[[int], str], known: dict[int, str]) -> pl.Series:
    """Return each key's sentence. Rows share the text of their sentences, so a row costs only a reference.

    `word` is asked only for the keys that `known` lacks, and its sentences are added there.
    """
    is_present = np.bincount(keys) > 0
    distinct = np.flatnonzero(is_present).tolist()
    for key in distinct:
        if key not in known:
            known[key] = word(key)

    sentences = pl.Series([known[key] for key in distinct], dtype=pl.String)
    place_of_key = is_present.cumsum() - 1
    return sentences.gather(place_of_key.take(keys))
