"""Numbers as programs write them, which Polars can parse with none of our rules."""

import re
from collections.abc import Sequence

import polars as pl

_WHOLE = re.compile(r" *[-+]?(0|[1-9][0-9]{0,17})")
_FRACTION = re.compile(r" *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_MAYBE_THOUSANDS = r"^ *[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def plain_type(cells: Sequence[str], mark: str | None) -> type[pl.DataType] | None:
    """Return the type of a column whose first `cells` are all plain numbers. `mark` is the decimal mark, if known."""
    filled = [cell for cell in cells if cell]
    if filled and all(map(_WHOLE.fullmatch, filled)):
        return pl.Int64
    if mark == "," or not all(map(_FRACTION.fullmatch, filled)):
        return None

    fractions = (cell for cell in filled if not cell.strip(" +-").isdigit())
    has_clear_fraction = any(mark or not re.match(_MAYBE_THOUSANDS, cell) for cell in fractions)
    return pl.Float64 if has_clear_fraction else None


def plain_numbers(cells: pl.Series) -> pl.Series | None:
    """Return `cells` as numbers if all are plain, and none is a code."""
    head = cells.head(5)
    if head.cast(pl.Float64, strict=False).null_count() > head.null_count():
        return None

    whole = cells.cast(pl.Int64, strict=False)
    if whole.null_count() == cells.null_count():
        leading_zeros = cells.str.starts_with("0") & (cells.str.len_bytes() > 1)
        return None if leading_zeros.any() else whole

    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count():
        return None
    may_be_codes = cells.str.contains(r"^[0-9]+$|(?i)^nan$").all()
    return None if may_be_codes else values


def could_be_thousands(cells: pl.Series) -> bool:
    """Return whether every point in `cells` might be a thousands mark, as in 1.234."""
    with_points = cells.filter(cells.str.contains(".", literal=True))
    return bool(with_points.str.contains(_MAYBE_THOUSANDS).all())
