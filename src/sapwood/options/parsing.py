"""Reads the values of options: lists, ranges and amounts by class. Each raises ValueError on what it cannot read."""

import csv
import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any

from sapwood.errors import SapwoodError
from sapwood.limits import MAX_GRID_CELLS

# A Chinese keyboard types full-width punctuation.
_HALF_WIDTH = str.maketrans("，：＝", ",:=")
_AMOUNT = re.compile(r"\s*(.+?)\s*[=＝]\s*([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)\s*(?:[,，]|\Z)", re.DOTALL)


def names(text: str) -> list[str]:
    """`a,b,c`. A name that holds a comma goes in double quotes."""
    separator = "，" if "，" in text and "," not in text and '"' not in text else ","
    return [name.strip() for row in csv.reader([text], delimiter=separator, skipinitialspace=True) for name in row]


def words(text: str) -> str | list[str]:
    listed = [word.strip().lower() for word in text.translate(_HALF_WIDTH).split(",")]
    return listed if len(listed) > 1 else listed[0]


def whole_numbers(text: str) -> Any:
    return _numbers(text, int)


def decimals(text: str) -> Any:
    return text if text == "path" else _numbers(text, float)


def _numbers(text: str, kind: Callable[[str], Any]) -> Any:
    """`5`, `1,5,none` or `1:30`. Return one value, a range or a list; None, for no limit, is always in a list."""
    parts = [part.strip().lower() for part in text.translate(_HALF_WIDTH).split(",")]
    listed = [
        _range(part, kind) if ":" in part else [None if part in ("none", "inf") else kind(part)] for part in parts
    ]
    if len(listed) > 1:
        return [value for part in listed for value in part]
    return listed[0][0] if len(listed[0]) == 1 and listed[0][0] is not None else listed[0]


def _range(text: str, kind: Callable[[str], Any]) -> Any:
    """Both ends count. Of the last two of three numbers the smaller is the step, so MATLAB's order serves too."""
    try:
        start, *rest = (Decimal(str(kind(part))) for part in text.split(":"))
        step, stop = sorted(rest) if len(rest) > 1 else (Decimal(1), rest[0])
        if step <= 0 or stop < start:
            raise ValueError(text)
        count = int((stop - start) // step) + 1
    except (InvalidOperation, OverflowError):
        raise ValueError(text) from None
    if count > MAX_GRID_CELLS:
        raise SapwoodError("search.many_cells", limit=MAX_GRID_CELLS)
    if kind is int:
        return range(int(start), int(stop) + 1, int(step))
    return [float(start + step * i) for i in range(count)]


def amounts(text: str) -> str | dict[str, float]:
    """`bad=5,good=1`, where a class may itself hold `=` or `,`. Text with no amount is a keyword or a file."""
    pairs, position = {}, 0
    while match := _AMOUNT.match(text, position):
        pairs[match[1]], position = float(match[2]), match.end()
    if pairs and text[position:].strip():
        raise ValueError(text)
    return pairs or text


def selection(text: str) -> str | dict[str, Any]:
    """A rule, or one cell as `criterion=gini,max_splits=3`."""
    if "=" not in text:
        return text
    cell: dict[str, Any] = {}
    for part in text.translate(_HALF_WIDTH).split(","):
        name, value = (side.strip() for side in part.split("="))
        cell[name.replace("-", "_")] = value if name == "criterion" else None if value == "none" else float(value)
    return cell
