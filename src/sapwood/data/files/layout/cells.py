"""What a single cell looks like, before anything is known of its column."""

import re

from sapwood.data.files.raw_table import Row

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_VALUE = re.compile(
    rf"[-+−(]?[$€£¥￥]?\s?-?[.,]?\d[-\d.,:/' \u00a0\u202f年月日TZ+]*(?:e[-+]?\d+)?"
    r"\s?(?:[%％€元)]|[ap]m)?|[-+]?inf(?:inity)?"
    rf"|(?:\d+[- ]{_MONTH}|{_MONTH} \d+,?)[- ]\d[\d: apm]*",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[（].*[)\]）]|[kcm]?[gm]|m?[ls]|[%$€£¥￥℃元岁天]|°[CF]|USD|EUR|years|days|min|单位.*")


def is_value(cell: str) -> bool:
    """Return whether a cell looks like a number or a date, which a column name seldom does."""
    return _VALUE.fullmatch(cell) is not None


def is_unit(cell: str) -> bool:
    return _UNIT.fullmatch(cell) is not None


def count_filled(row: Row) -> int:
    return len(row) - row.count("")
