"""Deciding when two spellings in a column are one value: Yes and yes are, but the genotypes AA and Aa are not."""

import re
from collections.abc import Iterable, Sequence

from sapwood.columns import Level
from sapwood.data.files.words import PADDING, fold, tidy

_GENOTYPE = re.compile(r"(?:([a-z])[/ ]?\1 ?)+")
_SHORT_WORDS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_RARE = 5
"""A short code in another case is a slip only if the usual case is this many times as common."""


def merge_spellings(values: Iterable[tuple[str, int]]) -> dict[str, str]:
    """Return the usual spelling for each stray one, given a column's values with their counts."""
    counts: dict[str, int] = {}
    for value, count in values:
        counts[value] = counts.get(value, 0) + count
    groups: dict[str, list[str]] = {}
    for value in sorted(counts, key=counts.__getitem__, reverse=True):
        groups.setdefault(fold(value), []).append(value)
    abbreviated = any(groups.keys() <= words for words in _SHORT_WORDS)
    merged = {}
    for key, spellings in groups.items():
        if len(spellings) > 1:
            rare = _RARE * sum(map(counts.__getitem__, spellings[1:])) <= counts[spellings[0]]
            short = sum(map(str.isalpha, key)) <= 2 and key not in ("no", "ok", "ja", "si") and not abbreviated
            case_matters = bool(_GENOTYPE.fullmatch(key)) or (short and not rare)
            usual: dict[str, str] = {}
            for spelling in spellings:
                merged[spelling] = usual.setdefault(tidy(spelling) if case_matters else key, spelling)
    return {stray: usual for stray, usual in merged.items() if stray != usual}


class Levels:
    """Finds a model's level from the way that a new file spells it."""

    def __init__(self, levels: Sequence[Level]) -> None:
        self.exact = {str(level): level for level in levels}
        self.tidied = _unrivalled((tidy(text), level) for text, level in self.exact.items())
        folded = ((fold(text), level) for text, level in self.exact.items())
        self.folded = _unrivalled((key, level) for key, level in folded if not _GENOTYPE.fullmatch(key))
        # A workbook gives 1.5 where a CSV gave 1.50. A code such as 01 is not the number 1.
        self.numbers = _unrivalled((_number(text), level) for text, level in self.exact.items())

    def find(self, typed: str) -> Level | None:
        for known, key in ((self.exact, str), (self.tidied, tidy), (self.folded, fold), (self.numbers, _number)):
            if (level := known.get(key(typed))) is not None:
                return level
        return None


def _number(text: str) -> str:
    """Return one spelling for all the ways to write a number or a truth value, and "" for other text."""
    text = {"true": "1", "false": "0"}.get(text.strip(PADDING).lower(), text.strip(PADDING))
    return repr(float(text)) if re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]*)?([eE][-+]?[0-9]+)?", text) else ""


def _unrivalled(pairs: Iterable[tuple[str, Level]]) -> dict[str, Level | None]:
    found: dict[str, Level | None] = {"": None}
    for key, level in pairs:
        found[key] = None if key in found else level
    return found
