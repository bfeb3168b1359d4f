"""Recognising the rows that close a table without belonging to it: totals, statistics, footnotes and signatures."""

import re
from collections.abc import Sequence

from sapwood.data.files.layout import Row, is_value
from sapwood.data.files.words import fold, is_missing_word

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
        row, above = rows[index], [*earlier, *rows[:index]]
        alone = not any(row[1:])
        apart = lines[index] > lines[index - 1] + 1
        if _is_total(row, above) or _is_footnote(row, above):
            start = index
        elif not alone or is_value(row[0]) or is_missing_word(row[0]):
            break
        elif apart and is_value(above[0][0]):
            start = index
    return start


def _is_footnote(row: Row, above: Sequence[Row]) -> bool:
    position, first = next(((at, cell) for at, cell in enumerate(row) if cell), (0, ""))
    if not _FOOTNOTE.match(fold(first)):
        return False
    # A column of remarks may hold such words too, but then its row has data beside them.
    return is_value(above[0][position]) or not any(row[1:]) or not (position or all(row) or any(map(is_value, row)))


def _is_total(row: Row, above: Sequence[Row]) -> bool:
    """Return whether `row` sums up the table rather than belongs to it."""
    words = [cell for cell in row if _is_filled(cell) and not is_value(cell)]
    if len(words) != 1:
        return False
    word, position = fold(words[0]), row.index(words[0])
    if any(row[:position]) or any(fold(other[position]) == word for other in above):
        return False
    lacks_cells = any(_is_filled(other) and not _is_filled(cell) for cell, other in zip(row, above[0], strict=True))
    if is_value(above[0][position]):
        return bool(_TOTAL.fullmatch(word) or _STATISTIC.fullmatch(word)) or (
            lacks_cells and word in _ONLY_BELOW_NUMBERS
        )
    return bool(_TOTAL.fullmatch(word) or (lacks_cells and _STATISTIC.fullmatch(word)))


def _is_filled(cell: str) -> bool:
    return bool(cell) and not is_missing_word(cell)
