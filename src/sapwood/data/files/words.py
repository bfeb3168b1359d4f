"""Words with a meaning of their own, and when two spellings are one word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

PADDING = " \t\r\n\0\u00a0\u2007\u2009\u200b\u200e\u200f\u202a\u202c\u202d\u202f\u3000\ufeff"

ALWAYS_MISSING = frozenset(
    {"?", "？", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D", "#¡DIV/0!", "#¡VALOR!"}
)
"""Marks that are no category either: the question mark, a database's null, and Excel's errors."""

MISSING_AMONG_NUMBERS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "(null)", "none", "nil", "missing", "unknown"}
    | {"-", "--", "---", "–", "—", "——", "－", ".", "..", "...", "…", "/", "\\", "*", "??", "(blank)", "k.a."}
    | {"无", "空", "缺", "缺失", "未知", "不详", "暂无", "未测", "空值", "缺失值", "無", "不詳"}
    | {"未填", "未填写", "未查", "未检", "未检测", "未记录", "无数据", "不适用", "缺考", "缺测", "／", "0000-00-00"}
)
"""In lower case. Among text these are real values: NA is North America."""

_UNMEANT = re.compile(r"(?<=\d)\.0+$|(?<=[^\W\d])[.。]$|(?<=[一-鿿]) (?=[一-鿿])")


def tidy(text: str) -> str:
    """Return `text` without the differences of spacing, character width and ending that nobody means."""
    return _UNMEANT.sub("", " ".join(unicodedata.normalize("NFKC", text).strip(PADDING).split()))


def fold(text: str) -> str:
    return tidy(text).casefold()


def fold_name(name: str) -> str:
    return fold(name.replace("_", " ")).replace(" ", "")


def is_missing_word(cell: str) -> bool:
    return cell in ALWAYS_MISSING or cell.lower() in MISSING_AMONG_NUMBERS


def shorten(value: object) -> str:
    """Return a value short and plain enough to quote in a message."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)[:41])
    return text if len(text) <= 40 else text[:39] + "…"


def unique_names(header: Sequence[str]) -> list[str]:
    """Return a name for each cell of a header: x3 for a blank third one, and size_2 for a second size."""
    typed = [re.sub(r"\s*[\r\n]\s*", " ", cell.strip(PADDING)) for cell in header]
    reserved = set(typed)
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, cell in enumerate(typed, 1):
        name = stem = cell or f"x{position}"
        while name in names or (name != cell and name in reserved):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}_{copies[stem]}"
        names[name] = None
    return list(names)


def match_names(wanted: Iterable[str], names: Sequence[str], others: Iterable[str] = ()) -> dict[str, int]:
    """Return where in `names` each of the `wanted` is, leaving out those that are not there.

    Case and spacing may differ where that leaves no doubt. A name that is exactly one of `others` belongs to that one.
    """
    exact = {name: position for position, name in enumerate(names)}
    found = {name: exact.get(name) for name in wanted}
    if None in found.values():
        claimed = {*found, *others}
        free = _by_fold(name for name in names if name not in claimed)
        seekers = _by_fold(name for name in claimed if name not in exact)
        for key, (name, *rivals) in seekers.items():
            if name in found and not rivals and len(free.get(key, ())) == 1:
                found[name] = exact[free[key][0]]
    return {name: position for name, position in found.items() if position is not None}


def _by_fold(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(fold_name(name), []).append(name)
    return groups
