"""Recognising the rows that close a table without belonging to it: totals, statistics, footnotes and signatures."""

import re
from collections.abc import Sequence

from sapwood.data.files.layout.cells import is_value
from sapwood.data.files.raw_table import Row
from sapwood.data.words import fold, is_missing_word

MOST_FOOTER_ROWS = 10
SUBTOTALS = [first + gap + last for first in "小合总總" for gap in ("", " ", "  ", "\u3000") for last in "计計"]
"""These open a row of sums wherever it stands. The English words do not: an operation may be "Subtotal"."""
_TOTAL = re.compile(r"((grand |sub)?totals?|summe|gesamt|[合总總小共][计計]|汇总|总和)( ?\(.*\))? ?:?")
_STATISTIC = re.compile(
    r"(sum|average|avg|mean|median|maximum|minimum|std|stdev"
    r"|平均[值数分]?|均值|中位数|最[大小]值|最[高低]分|标准差|方差|计数|求和):?"
)
"""These may also be values, or the names of rows."""
_ONLY_BELOW_NUMBERS = ("max", "min", "sd", "count", "n")
"""Max is a person, and SD a state."""
_FOOTNOTE = re.compile(
    r"(notes?|sources?|注|备注|(填表)?说明|(数据|资料)?来源|(制表|填表|填报|审核|复核|负责)人?"
    r"|(制表|填表|填报|导出|打印)(时间|日期)) ?:|```|# |\x1a|\(\d+ rows|共计? ?\d+ ?[条行]"
)


def footer_start(rows: Sequence[Row], lines: Sequence[int], earlier: Sequence[Row]) -> int:
    """Return how many of a table's last `rows` are data. `earlier` holds some of the rows above them."""
    start = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        row = rows[index]
        above = [*earlier, *rows[:index]]
        follows_blank = lines[index] > lines[index - 1] + 1
        if _is_total(row, above) or _is_footnote(row, above):
            start = index
        elif not _is_lone_text(row):
            break
        elif follows_blank and is_value(above[0][0]):
            start = index
    return start


def _is_lone_text(row: Row) -> bool:
    """Return whether a row has only words in its first cell, as the second line of a footnote does."""
    return not any(row[1:]) and not is_value(row[0]) and not is_missing_word(row[0])


def _is_footnote(row: Row, above: Sequence[Row]) -> bool:
    position = next((position for position, cell in enumerate(row) if cell), 0)
    if not _FOOTNOTE.match(fold(row[position])):
        return False
    if is_value(above[0][position]) or not any(row[1:]):
        return True
    # A column of remarks may hold such words too, but then its row has data beside them.
    return position == 0 and not all(row) and not any(map(is_value, row))


def _is_total(row: Row, above: Sequence[Row]) -> bool:
    """Return whether `row` sums up the table rather than belongs to it."""
    words = [cell for cell in row if _is_filled(cell) and not is_value(cell)]
    if len(words) != 1:
        return False
    word = fold(words[0])
    position = row.index(words[0])
    if any(row[:position]) or any(fold(other[position]) == word for other in above):
        return False
    if _TOTAL.fullmatch(word):
        return True

    data_row = above[0]
    is_below_numbers = is_value(data_row[position])
    lacks_cells = any(_is_filled(usual) and not _is_filled(cell) for cell, usual in zip(row, data_row, strict=True))
    if _STATISTIC.fullmatch(word):
        return is_below_numbers or lacks_cells
    return word in _ONLY_BELOW_NUMBERS and is_below_numbers and lacks_cells


def _is_filled(cell: str) -> bool:
    return bool(cell) and not is_missing_word(cell)
