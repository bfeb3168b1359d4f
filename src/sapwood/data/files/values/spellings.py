"""Deciding when two spellings in a column are one value: Yes and yes are, but the genotypes AA and Aa are not."""

from collections import Counter
from collections.abc import Iterable

from sapwood.data.words import fold, is_genotype, tidy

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
    if is_genotype(folded):
        return True
    is_short_code = sum(map(str.isalpha, folded)) <= 2 and folded not in _SHORT_WORDS
    others_are_rare = _RARE * sum(counts[1:]) <= counts[0]
    return is_short_code and not others_are_rare
