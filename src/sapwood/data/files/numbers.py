"""Numbers as people write them: decimal commas, thousands marks, percent and currency signs, and units."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

CODE = r"^0[0-9]+$"
"""A whole number with a leading zero, which is a label rather than an amount."""

HOURS = "h:mm"
"""The unit of times of day, which are read as hours."""

SCALES = (HOURS, "%", "‰", "k", "K", "M", "B", "w", "W", "千", "万", "亿", "万元", "亿元")
"""Units that a bare number in the same column cannot be assumed to share."""

_CURRENCY = r"(?:[A-Z]{1,2}\$|\p{Sc}|USD|EUR|GBP|CNY|RMB|JPY|CHF|元|円|zł|Kč|kr)"
_COMMON_UNIT = r"%|‰|[kmcµμ]?[gm]|m?[lLs]|min|h|lbs?|°[CF]?|℃|岁|天|米|厘米|克|千克|公斤|小时|分钟|[万亿]元?"
NUMBER_START = rf"[^\p{{L}}]*(?:{_CURRENCY}[^\p{{L}}]*)?\d"
_DRESSED = (
    rf"^(?<open>\()?(?<sign>[-+])?\s*(?:(?<currency>{_CURRENCY})\s*)?(?<late_sign>[-(])?"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:[eE][-+]?[0-9]+)?)(?<minus>-)?"
    r"\s*(?<unit>[%‰℃㎡\p{Sc}]|°[CF]?|\p{L}[\p{L}/²³]{0,7})?(?<close>\))?$"
)
_ACCOUNTING_ZERO = r"^(?:(\p{Sc}) *-|- *(\p{Sc}))$"
_WIDE = dict(
    zip("０１２３４５６７８９．。，％＋－−–（）￥’\u00a0\u202f\u2009", "0123456789..,%+---()¥'   ", strict=True)
)


def _valid(point: str, group: str) -> str:
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:(?:{group}[0-9]{{3}})+|(?:[' ][0-9]{{3}})+|(?:{group}[0-9]{{2}})+{group}[0-9]{{3}})"
    )
    return rf"^[-+]?(?:(?:[0-9]+|{grouped})(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?$"


_VALID = {".": _valid(r"\.", ","), ",": _valid(",", r"\.")}
_WHOLE = re.compile(r" *[-+]?(0|[1-9][0-9]{0,17})")
_FRACTION = re.compile(r" *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_EITHER = r"^ *[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


@dataclass(frozen=True)
class Numbers:
    values: pl.Series
    """Null where a cell is not a number."""
    units: pl.Series
    """The sign or unit beside each number, or ""."""
    mark: str | None
    """The decimal mark, if it made a difference."""
    doubtful: pl.Series
    """Which cells, such as 1,234, could be read both ways with nothing to decide between them."""


def read_numbers(cells: pl.Series, given: str | None, likely: str | None, points_are_decimal: bool) -> Numbers:
    """Read `cells`, whose decimal mark is the `given` one, or else the one that they show, or else the `likely` one."""
    digits, units = _undress(cells)
    point, comma = (_with_mark(digits, mark) for mark in ".,")
    shown = [
        mark
        for mark, own, other in ((".", point, comma), (",", comma, point))
        if (own.is_not_null() & other.is_null()).any()
    ]
    differ = (point != comma).fill_null(False)
    mark = given or (shown[0] if len(shown) == 1 else None if shown else likely)
    if mark is None and not shown:
        only_points = not digits.str.contains(",", literal=True).any()
        mark = "." if (only_points and points_are_decimal) or units.is_in(["$", "£", "¥", "元"]).any() else None
    first, second = (comma, point) if mark == "," else (point, comma)
    text = first if given else first.fill_null(second)
    mattered = bool(shown or differ.any())
    return Numbers(_values(text, cells, units), units, mark if mattered else None, differ & (mark is None))


def _undress(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return each cell's signed digits and its unit."""
    dressed = ~cells.str.contains(r"^[-+]?[0-9.,]+$").fill_null(True)
    units = pl.repeat("", cells.len(), eager=True)
    if not dressed.any():
        return cells, units
    text = cells.set(~dressed, None).str.replace_many(_WIDE).str.replace(_ACCOUNTING_ZERO, "${1}0${2}")
    parts = text.str.extract_groups(_DRESSED).struct.unnest()
    bracketed = pl.col("open").is_not_null() | pl.col("late_sign").eq_missing("(")
    signs = [
        bracketed,
        pl.col("sign").eq_missing("-"),
        pl.col("late_sign").eq_missing("-"),
        pl.col("minus").is_not_null(),
    ]
    minuses = pl.sum_horizontal(signs)
    sound = (bracketed == pl.col("close").is_not_null()) & (minuses < 2)
    parts = parts.select(
        digits=pl.when(sound).then(pl.when(minuses == 1).then("-" + pl.col("digits")).otherwise("digits")),
        unit=pl.concat_str("currency", "unit", ignore_nulls=True).fill_null(""),
    )
    return parts["digits"].zip_with(dressed, cells), parts["unit"]


def _with_mark(digits: pl.Series, mark: str) -> pl.Series:
    """Return `digits` as a program would write them, or null where they make no sense with this decimal mark."""
    valid = digits.set(~digits.str.contains(_VALID[mark]).fill_null(False), None)
    return valid.str.replace_many({" ": "", "'": "", ",": ""} if mark == "." else {" ": "", "'": "", ".": "", ",": "."})


def _values(text: pl.Series, cells: pl.Series, units: pl.Series) -> pl.Series:
    values = text.cast(pl.Float64, strict=False)
    percent = units == "%"
    if percent.any():
        # Moving the point in the text gives exactly 0.07 for 7%, as dividing would not always.
        values = (text + "e-2").cast(pl.Float64, strict=False).fill_null(values / 100).zip_with(percent, values)
    infinite = cells.str.replace("∞", "inf", literal=True).cast(pl.Float64, strict=False)
    values = values.fill_null(infinite.set(~infinite.is_infinite().fill_null(False), None))
    whole = text.cast(pl.Int64, strict=False)
    return whole if whole.null_count() == values.null_count() and not percent.any() else values


def is_currency(unit: str) -> bool:
    return bool(pl.Series([unit]).str.contains(f"^{_CURRENCY}$").item())


def is_common_unit(unit: str) -> bool:
    return re.fullmatch(_COMMON_UNIT, unit) is not None or is_currency(unit)


def shown_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that some of a file's cells show and none contradicts."""
    distinct = pl.Series(list({cell.strip() for cell in cells if "." in cell or "," in cell}), dtype=pl.String)
    digits, _ = _undress(distinct)
    point, comma = (digits.str.contains(_VALID[mark]) for mark in ".,")
    shown = [mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()]
    return shown[0] if len(shown) == 1 else None


def plain_type(cells: Sequence[str], mark: str | None) -> type[pl.DataType] | None:
    """Return the type of a column whose first `cells` are all numbers as a program writes them."""
    filled = [cell for cell in cells if cell]
    if filled and all(map(_WHOLE.fullmatch, filled)):
        return pl.Int64
    if mark == "," or not all(map(_FRACTION.fullmatch, filled)):
        return None
    fractions = (cell for cell in filled if not cell.strip(" +-").isdigit())
    return pl.Float64 if any(mark or not re.match(_EITHER, cell) for cell in fractions) else None


def plain_numbers(cells: pl.Series) -> pl.Series | None:
    """Return `cells` as numbers if all are written as a program writes them, and none is a code."""
    if cells.head(5).cast(pl.Float64, strict=False).null_count() > cells.head(5).null_count():
        return None
    whole = cells.cast(pl.Int64, strict=False)
    if whole.null_count() == cells.null_count():
        return None if (cells.str.starts_with("0") & (cells.str.len_bytes() > 1)).any() else whole
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count() or cells.str.contains(r"^[0-9]+$|(?i)^nan$").all():
        return None
    return values


def could_be_thousands(cells: pl.Series) -> bool:
    """Return whether every point in `cells` might be a thousands mark, as in 1.234."""
    return bool(cells.filter(cells.str.contains(".", literal=True)).str.contains(_EITHER).all())


def may_hold_codes(block: bytes, separator: str) -> bool:
    """Return whether any field of a block of CSV starts with a zero and another digit."""
    if len(block) < 100_000:
        return re.search(rb'(?:^|[\s"%b])0[0-9]' % re.escape(separator.encode()), block) is not None
    import numpy as np

    data = np.frombuffer(block, np.uint8)
    # Pieces that stay in the processor's cache make this several times faster than a regular expression.
    for start in range(0, data.size, 2**17):
        piece = data[start : start + 2**17 + 2]
        before = piece[:-2]
        found = (before <= ord('"')) | (before == ord(separator))
        found &= piece[1:-1] == ord("0")
        if found.any() and (found & (piece[2:] - ord("0") < 10)).any():
            return True
    return block[:1] == b"0" and block[1:2].isdigit()
