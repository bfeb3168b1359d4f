"""Deciding when two spellings in a column are one value: Yes and yes are, but the genotypes AA and Aa are not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sapwood.columns import Level
from sapwood.data.files.words import PADDING, fold, tidy

_GENOTYPE = re.compile(r"(?:([a-z])[/ ]?\1 ?)+")
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_TRUTHS = {"true": "1", "false": "0"}
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_SHORT_WORDS = ("no", "ok", "ja", "si")
_RARE = 5
"""A short code in another case is a slip only if the usual case is this many times as common."""


def merge_spellings(values: Iterable[tuple[str, int]]) -> dict[str, str]:
    """Return the usual spelling for each stray one, given a column's values with their counts."""
    counts: Counter[str] = Counter()
    for value, count in values:
        counts[value] += count
    groups: dict[str, list[str]] = {}
    for value, _ in counts.most_common():
        groups.setdefault(fold(value), []).append(value)
    are_initials = any(groups.keys() <= initials for initials in _INITIALS)

    merged = {}
    for folded, spellings in groups.items():
        if len(spellings) == 1:
            continue
        case_matters = not are_initials and _case_matters(folded, [counts[spelling] for spelling in spellings])
        commonest: dict[str, str] = {}
        for spelling in spellings:
            usual = commonest.setdefault(tidy(spelling) if case_matters else folded, spelling)
            if usual != spelling:
                merged[spelling] = usual
    return merged


def _case_matters(folded: str, counts: list[int]) -> bool:
    """`counts` are those of a value's spellings, the commonest first."""
    if _GENOTYPE.fullmatch(folded):
        return True
    is_short_code = sum(map(str.isalpha, folded)) <= 2 and folded not in _SHORT_WORDS
    others_are_rare = _RARE * sum(counts[1:]) <= counts[0]
    return is_short_code and not others_are_rare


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
            level = known.get(key(typed))
            if level is not None:
                return level
        return None


def _number(text: str) -> str:
    """Return one spelling for all the ways to write a number or a truth value, and "" for other text."""
    text = text.strip(PADDING)
    text = _TRUTHS.get(text.lower(), text)
    return repr(float(text)) if _NUMBER.fullmatch(text) else ""


def _unrivalled(pairs: Iterable[tuple[str, Level]]) -> dict[str, Level | None]:
    found: dict[str, Level | None] = {"": None}
    for key, level in pairs:
        found[key] = None if key in found else level
    return found
