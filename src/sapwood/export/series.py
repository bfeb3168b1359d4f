"""Levels as a Polars column."""

from collections.abc import Sequence

import polars as pl

from sapwood.columns import Level


def level_series(levels: Sequence[Level]) -> pl.Series:
    """A column has one type, so classes that mix text with numbers all become text."""
    return pl.Series(list(levels), strict=False)
