"""Finding the table in a file's first rows: what is a title, which row is the header, and where the data start."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest

from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.words import PADDING, fold, fold_name, is_missing_word

HEAD_ROWS = 200
_MOST_TITLE_ROWS = 40
_ENOUGH_TO_RECUR = 20
"""With this many rows, it is unusual for a category to appear only once."""
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_VALUE = re.compile(
    rf"[-+−(]?[$€£¥￥]?\s?-?[.,]?\d[-\d.,:/' \u00a0\u202f年月日TZ+]*(?:e[-+]?\d+)?"
    r"\s?(?:[%％€元)]|[ap]m)?|[-+]?inf(?:inity)?"
    rf"|(?:\d+[- ]{_MONTH}|{_MONTH} \d+,?)[- ]\d[\d: apm]*",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[（].*[)\]）]|[kcm]?[gm]|m?[ls]|[%$€£¥￥℃元岁天]|°[CF]|USD|EUR|years|days|min|单位.*")

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Rows count from 0, blank ones included."""

    header: Row | None
    """As typed."""
    start: int
    """The first row after the header."""
    skipped: list[int]
    """Rows before `start` that hold titles or units."""
    doubtful: bool = False


def find_layout(head: Sequence[Row], options: ReadOptions, expected: Expected) -> Layout:
    """Return the layout of a file whose first rows are `head`, at least one of which is not blank."""
    return _Head(head, options, expected).layout()


def is_value(cell: str) -> bool:
    """Return whether a cell looks like a number or a date, which a column name seldom does."""
    return _VALUE.fullmatch(cell) is not None


def _filled(row: Row) -> int:
    return len(row) - row.count("")


class _Head:
    def __init__(self, head: Sequence[Row], options: ReadOptions, expected: Expected) -> None:
        self.typed = head
        self.options = options
        self.expected = expected
        stripped = ([cell.strip(PADDING) for cell in row] for row in head)
        self.rows = {index: row for index, row in enumerate(stripped) if any(row)}
        self.order = list(self.rows)
        # The later rows stand for the data, since titles come first.
        body = [self.rows[index] for index in self.order[min(len(self.order) // 2, _MOST_TITLE_ROWS) :]]
        self.full = sorted(map(_filled, body))[len(body) // 2]
        self.widest = max(map(len, body))
        self.numeric = [self._holds_values(column) for column in zip_longest(*body[:30], fillvalue="")]

    def layout(self) -> Layout:
        named = self._row_of_known_names()
        top = self._top() if named is None else named
        verdict = True if named is not None and self.options.header is None else self._is_header(top)
        above = [index for index in self.order if index < top]
        if verdict is False:
            # A first row with many blanks is still data.
            while above and self._fits_data(above[-1]):
                top = above.pop()
            return Layout(None, top, above)
        below = next((index for index in self.order if index > top), None)
        if below is None or not self._is_second_header(below):
            return Layout(
                self._completed(top, above[-1:] if above[-1:] == [top - 1] else []), top + 1, above, not verdict
            )
        # Names are more varied than the group names above them or the units below them.
        gain = len(set(self.rows[below]) - {""}) - len(set(self.rows[top]) - {""})
        units = any(_UNIT.fullmatch(cell) or is_missing_word(cell) for cell in self.rows[below])
        lower = named is None and gain >= units and not self._is_ruler(below)
        names, other = (below, top) if lower else (top, below)
        return Layout(self._completed(names, [other]), below + 1, [*above, other])

    @staticmethod
    def _holds_values(column: Sequence[str]) -> bool:
        cells = [cell for cell in column if cell and not is_missing_word(cell)]
        return sum(map(is_value, cells)) > 0.7 * len(cells)

    def _row_of_known_names(self) -> int | None:
        if self.options.header is False:
            return None
        known = set(map(fold_name, self.options.names or self.expected.names))
        if not known:
            return None
        best, most = None, 0
        for index in self.order[:_MOST_TITLE_ROWS]:
            row = self.rows[index]
            found = {cell for cell in row if cell and fold_name(cell) in known}
            telling = any(not is_value(cell) and fold(cell) not in self._levels for cell in found)
            only_names = len(found) == _filled(row) and (len(found) > 2 or not any(map(is_value, found)))
            whole = len(found) == len(known) or (only_names and index == self.order[0])
            if len(found) > most and (whole or (telling and not self.options.names and self._may_name(index))):
                best, most = index, len(found)
            if most and self._fits_data(index) and index != best:
                break
        return best

    def _may_name(self, index: int) -> bool:
        return 2 * _filled(self.rows[index]) > self.full

    @cached_property
    def _levels(self) -> set[str]:
        return set(map(fold, self.expected.levels))

    def _top(self) -> int:
        """Return the first row of the table proper."""
        early = self.order[:_MOST_TITLE_ROWS]
        top = next((index for index in early if self._spans_table(index)), early[0])
        # Details of an export can span a narrow table too, but its header is fuller, or follows a blank row.
        for before, index in pairwise(early[early.index(top) :]):
            above = [row for row in early if top <= row < index]
            fuller = all(_filled(self.rows[row]) < _filled(self.rows[index]) for row in above) and len(above) > 1
            apart = before < index - 1
            heads = self._is_clear_header if fuller or any(self.numeric) else self._is_unlike_text_below
            if (fuller or apart) and self._spans_table(index) and heads(index):
                has_data = len(above) > 1 and all(map(self._fits_data, above[1:]))
                if self.rows[index] != self.rows[top] and not has_data:
                    return index
        return top

    def _spans_table(self, index: int) -> bool:
        row = self.rows[index]
        remark = row[0].startswith(("#", "%", "//"))
        if (remark or _filled(row) > self.widest) and index != self.order[-1]:
            following = self.order[self.order.index(index) + 1]
            if (remark and len(row) != len(self.rows[following])) or self._is_clear_header(following):
                return False
        lacks_only_first = not row[0] and all(row[1:]) and len(row) >= self.full
        return 2 * _filled(row) > self.full or lacks_only_first

    def _over_numbers(self, index: int) -> list[str]:
        return [cell for cell, numeric in zip(self.rows[index], self.numeric, strict=False) if numeric and cell]

    def _words_over_numbers(self, index: int) -> list[str]:
        missing = self.options.missing
        cells = self._over_numbers(index)
        return [cell for cell in cells if not (is_value(cell) or is_missing_word(cell) or cell in missing)]

    def _is_clear_header(self, index: int) -> bool:
        words = self._words_over_numbers(index)
        return bool(words) and not any(map(is_value, self._over_numbers(index))) and not any(self._recurrences(index))

    def _is_unlike_text_below(self, index: int) -> bool:
        recurring = self._recurrences(index)
        return len(recurring) > 1 and not any(recurring) and len(self.order) > _ENOUGH_TO_RECUR

    def _recurrences(self, index: int) -> list[bool]:
        """Return, for each text column whose values repeat, whether the row's cell is among those below it."""
        row = self.rows[index]
        below = [self.rows[other] for other in self.order if other > index]
        # Files joined end to end repeat their header, which must not vouch for itself.
        if 5 * below.count(row) < len(below):
            below = [other for other in below if other != row]
        found = []
        for position, (cell, numeric) in enumerate(zip(row, self.numeric, strict=False)):
            if cell and not numeric:
                counts = Counter(other[position].casefold() for other in below if position < len(other))
                recurs = cell.casefold() in counts
                if recurs or len(counts) < 0.7 * counts.total():
                    found.append(recurs)
        return found

    def _fits_data(self, index: int) -> bool:
        row = self.rows[index]
        shaped = len(row) == len(self.rows[self.order[-1]]) and not self._words_over_numbers(index)
        return shaped and bool(self._over_numbers(index) or any(self._recurrences(index)))

    def _is_header(self, index: int) -> bool | None:
        """Return None where the row is taken for a header on weak evidence."""
        if self.options.header is not None:
            return self.options.header
        if self.options.names:
            return self._is_clear_header(index) and len(self._words_over_numbers(index)) > 1
        row = self.rows[index]
        if any(fold(cell) in self._levels for cell in row if cell and self._levels):
            return False
        recurring = self._recurrences(index)
        values = list(filter(is_value, self._over_numbers(index)))
        if words := self._words_over_numbers(index):
            # Otherwise it is a row of data with a slip in it, which typing the column will report.
            return not values or not (any(recurring) or (len(words) < len(values) and self._is_slip(values)))
        if values:
            # Had a new file's header been numbers, they would have matched the model's names.
            return False if self.expected.names else self._is_numbered_header(values, recurring)
        if self.expected.unnamed and not any(self.numeric):
            return False
        if recurring[-1:] == [False] and len(recurring) < 5 and len(self.order) > _ENOUGH_TO_RECUR:
            return None if any(recurring) else True
        if 2 * sum(recurring) > len(recurring) or all(is_missing_word(cell) for cell in row if cell):
            return False
        return None if any(recurring) else True

    @staticmethod
    def _is_slip(values: list[str]) -> bool:
        return any("." in value for value in values) and _steps(values) is None

    def _is_numbered_header(self, values: list[str], recurring: list[bool]) -> bool | None:
        """Judge a row such as `400,402,404,class` or `0,1,2,3,4`."""
        steps = _steps(values)
        if steps is None or any(recurring):
            return False
        even = max(steps) - min(steps) < 1e-9
        if recurring:
            return True if even and len(values) > 2 else None if steps == [1] or len(values) > 4 else False
        last = self._over_numbers(self.order[-1])
        unlike_data = len(values) > 5 or (len(values) > 2 and any("." in cell for cell in last))
        return None if unlike_data and values == [str(number) for number in range(len(values))] else False

    def _is_second_header(self, index: int) -> bool:
        if index == self.order[-1] or self.options.header is not None:
            return False
        if self._is_ruler(index):
            return True
        words = [word for word in self._words_over_numbers(index) if not word[0].isdigit() and word[0] not in "<>"]
        telling = len(words) > 1 or any(_UNIT.fullmatch(word) for word in words)
        return telling and self._is_clear_header(index) and not self._levels & set(map(fold, self.rows[index]))

    def _is_ruler(self, index: int) -> bool:
        """Return whether a row only underlines the header, or numbers the columns as printed forms do."""
        row = self.rows[index]
        counts = [cell.strip("()（）") for cell in row] == [str(at + 1) for at in range(len(row))]
        dashes = _filled(row) > 1 and not "".join(row).strip("-=:")
        shaped = (counts and len(row) > 2 and not all(self.numeric)) or (dashes and any(self.numeric))
        return shaped and not any(self._recurrences(index))

    def _completed(self, index: int, others: list[int]) -> Row:
        """Return a header, with blanks after its first name filled from the other row of a two-row header."""
        other = self.rows[others[0]] if others and _filled(self.rows[others[0]]) > 1 else []
        if other and (joined := _under_groups(*(self.rows[at] for at in sorted([index, others[0]])))):
            return joined
        pairs = zip_longest(self.typed[index], other[: len(self.typed[index])], fillvalue="")
        return [cell if cell.strip(PADDING) else spare for cell, spare in pairs]


def _under_groups(groups: Row, names: Row) -> Row | None:
    """Return a header whose `names` start again under each of the `groups`, with the group's name before each."""
    counts = Counter(name for name in names if name and not _UNIT.fullmatch(name) and not is_missing_word(name))
    pairs = list(zip_longest(groups, names, fillvalue=""))
    first = next((name for name in names if counts[name] > 1), None)
    if first is None or all(groups) or not all(group for group, name in pairs if name == first):
        return None
    if any(re.search("[:：]", group) for group in groups):  # Details of the export, such as "Date: 1 May".
        return None
    spans: Iterator[str] = accumulate((group for group, _ in pairs), lambda before, group: group or before)
    return [
        f"{span} {name}" if counts[name] > 1 else name or group
        for span, (group, name) in zip(spans, pairs, strict=True)
    ]


def _steps(values: list[str]) -> list[float] | None:
    """Return the differences between numbers that only rise or only fall, or else None."""
    try:
        steps = [after - before for before, after in pairwise(map(float, values))]
    except ValueError:
        return None
    return steps if steps and (min(steps) > 0 or max(steps) < 0) else None
