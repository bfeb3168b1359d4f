"""Headers of two rows: group names above the names, or units, column numbers or a line below them."""

import re
from collections import Counter
from itertools import zip_longest

from sapwood.data.files.layout.cells import is_unit
from sapwood.data.files.layout.first_rows import FirstRows
from sapwood.data.files.raw_table import Row
from sapwood.data.words import fold, is_blank, is_missing_word


def is_second_header(first: FirstRows, index: int) -> bool:
    """Return whether the row below a header is no data either."""
    if index == first.last or first.options.header is not None:
        return False
    if _is_ruler(first, index):
        return True

    words = [word for word in first.words_over_numbers(index) if not _starts_like_amount(word)]
    if len(words) < 2 and not any(map(is_unit, words)):
        return False
    return first.is_clear_header(index) and first.known_levels.isdisjoint(map(fold, first.rows[index]))


def names_are_in_lower_row(first: FirstRows, upper: int, lower: int) -> bool:
    """Names are more varied than the group names above them or the units below them."""
    if _is_ruler(first, lower):
        return False
    upper_variety = len(set(first.rows[upper]) - {""})
    lower_variety = len(set(first.rows[lower]) - {""})
    if any(is_unit(cell) or is_missing_word(cell) for cell in first.rows[lower]):
        return lower_variety > upper_variety
    return lower_variety >= upper_variety


def merged_header(first: FirstRows, names: int, other: int | None) -> Row:
    """Return the row of `names`, completed from the `other` row of a two-row header."""
    typed = first.typed[names]
    if other is None or first.n_filled(other) < 2:
        return list(typed)

    upper, lower = sorted([names, other])
    grouped = _prefix_groups(first.rows[upper], first.rows[lower])
    if grouped:
        return grouped
    pairs = zip_longest(typed, first.rows[other][: len(typed)], fillvalue="")
    return [spare if is_blank(cell) else cell for cell, spare in pairs]


def _starts_like_amount(word: str) -> bool:
    return word[0].isdigit() or word[0] in "<>"


def _is_ruler(first: FirstRows, index: int) -> bool:
    """Return whether a row only underlines the header, or numbers the columns as printed forms do."""
    row = first.rows[index]
    counts_up = all(cell.strip("()（）") == str(number) for number, cell in enumerate(row, 1))
    numbers_columns = counts_up and len(row) > 2 and not all(first.numeric)
    is_dashes = first.n_filled(index) > 1 and not "".join(row).strip("-=:")
    underlines = is_dashes and any(first.numeric)
    return (numbers_columns or underlines) and not any(first.recurrences(index))


def _prefix_groups(groups: Row, names: Row) -> Row | None:
    """Return a header whose `names` start again under each of the `groups`, with the group's name before each."""
    counts = Counter(name for name in names if name and not is_unit(name) and not is_missing_word(name))
    repeated = [name for name in names if counts[name] > 1]
    if not repeated or all(groups):
        return None
    pairs = list(zip_longest(groups, names, fillvalue=""))
    if not all(group for group, name in pairs if name == repeated[0]):
        return None
    if any(re.search("[:：]", group) for group in groups):  # Details of the export, such as "Date: 1 May".
        return None

    header = []
    current_group = ""
    for group, name in pairs:
        current_group = group or current_group
        if counts[name] > 1:
            header.append(f"{current_group} {name}")
        else:
            header.append(name or group)
    return header
