"""Deciding whether a column of a training file holds numbers, dates or categories."""

import re
from dataclasses import dataclass, field

import polars as pl

from sapwood.data.files.cells import Cells, as_text, plain_native
from sapwood.data.files.conventions import Conventions
from sapwood.data.files.dates import COMPACT, DATE_START, as_days_if_whole, read_hours
from sapwood.data.files.identifiers import is_identifier_name
from sapwood.data.files.numbers import CODE, HOURS, NUMBER_START, SCALES, Numbers, is_common_unit, is_currency
from sapwood.data.files.spellings import merge_spellings
from sapwood.data.files.words import is_missing_word, shorten
from sapwood.errors import SapwoodError
from sapwood.language import Message

_FEW_VALUES = 10
"""Up to this many, numbers mixed with words are taken for categories, such as 1, 2, 3 and "4 or more"."""
_MOST_LEVELS_COMPARED = 50_000
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|day|dob)|date$|birth|日期|时间|生日|出生|日$")
_BOUND = r"^[<>≤≥＜＞]=? ?[0-9.,]+$"
_MACHINE_WRITTEN = r"^ *(-?[0-9]\.[0-9]{6,}e[-+][0-9]+|NaN|nan) *$"


@dataclass
class Typed:
    """A column, and what was found while reading it."""

    name: str
    values: pl.Series
    notes: list[Message] = field(default_factory=list)
    """They may quote values, so they are shown only if the column is used."""
    problem: SapwoodError | None = None
    """Why the column, which was left as text, cannot be used as it stands."""
    mark: str | None = None
    order: str | None = None
    unit: str = ""

    @property
    def kind(self) -> str:
        dtype = self.values.dtype
        if dtype.is_numeric():
            return "number"
        if dtype in (pl.String, pl.Enum, pl.Boolean):
            return "category"
        return "date" if dtype == pl.Date else "datetime" if dtype == pl.Datetime else "other"


@dataclass
class Typist:
    conventions: Conventions
    lines: pl.Series

    def labels(self, name: str, column: pl.Series) -> Typed:
        """Read class labels, as they were typed."""
        column = plain_native(column, self.conventions.missing)
        native = column.dtype in (pl.Enum, pl.Boolean) or (
            column.dtype.is_numeric() and self.conventions.grid.format == "parquet"
        )
        return Typed(name, column) if native else self._categories(name, self._cells(_plain_labels(column)))

    def categories(self, name: str, column: pl.Series) -> Typed:
        """Read a column that the user declared categorical. Whole numbers stay numbers, to sort and export as such."""
        if column.dtype.is_numeric():
            return Typed(name, plain_native(column, self.conventions.missing))
        if column.dtype == pl.String:
            whole = self.conventions.plain_numbers(self._spread_text(column))
            if whole is not None and whole.dtype == pl.Int64 and not self.conventions.grid.declares_types:
                return Typed(name, whole)
        return self.labels(name, column)

    def feature(self, name: str, column: pl.Series) -> Typed:
        missing = self.conventions.missing
        if dated := self._compact_dates(name, column):
            return dated
        if column.dtype == pl.Time:
            column = column.cast(pl.String)
        if column.dtype != pl.String:
            native = plain_native(column, missing)
            return self._categories(name, self._cells(native)) if native.dtype == pl.String else Typed(name, native)
        if column.null_count() == column.len():
            return Typed(name, column)
        plain = self.conventions.plain_numbers(column)
        # Digits that a format declares to be text are codes.
        if plain is not None and not (plain.dtype == pl.Int64 and self.conventions.grid.declares_types):
            return Typed(name, plain_native(plain, missing))
        if plain is None and (marked := self._plain_but_for_missing_words(name, column)):
            return marked
        cells = self._cells(column)
        if plain is None and cells.stripped.str.contains(f"^(?:{NUMBER_START}|{DATE_START}|[上下]午)").any():
            typed = _hours(name, cells) or self._numbers(name, cells) or self._dates(name, cells)
            return typed or self._categories(name, cells)
        return self._categories(name, cells)

    def _compact_dates(self, name: str, column: pl.Series) -> Typed | None:
        """Read the likes of 20240131 as dates, where the column's name says that they are."""
        if self.conventions.grid.declares_types or not _DATE_NAME.search(name):
            return None
        if not as_text(column.head(20)).str.contains(COMPACT).any():
            return None
        typed = self._dates(name, self._cells(as_text(column)))
        return typed if typed and typed.kind == "date" else None

    def _plain_but_for_missing_words(self, name: str, column: pl.Series) -> Typed | None:
        """A short cut for the commonest untidy column, as R and Weka write it."""
        if not all(cell is None or is_missing_word(cell) or cell[-1:].isdigit() for cell in column.head(5)):
            return None
        marked = column.cast(pl.Float64, strict=False).is_null()
        words = column.filter(marked).drop_nulls()
        if not 0 < words.len() < column.count() or not is_missing_word(words[0]):
            return None
        distinct = words.unique(maintain_order=True)
        plain = (
            self.conventions.plain_numbers(column.set(marked, None)) if all(map(is_missing_word, distinct)) else None
        )
        if plain is None:
            return None
        return Typed(name, plain_native(plain, self.conventions.missing), [_missing_note(name, distinct, words.len())])

    def _cells(self, column: pl.Series) -> Cells:
        return Cells(column, self.conventions.missing)

    def _spread_text(self, column: pl.Series) -> pl.Series:
        cells = self._cells(column)
        return cells.spread(cells.text)

    def _categories(self, name: str, cells: Cells) -> Typed:
        text, notes = cells.text, _missing_notes(name, cells, cells.text)
        if text.len() <= _MOST_LEVELS_COMPARED:
            counted = zip(text.to_list(), cells.counts.to_list(), strict=True)
            if merged := merge_spellings((value, count) for value, count in counted if value is not None):
                stray, usual = next(iter(merged.items()))
                count = cells.rows(text.is_in(list(merged)))
                notes.append(
                    Message("tables.merged", column=name, stray=shorten(stray), usual=shorten(usual), count=count)
                )
                text = text.replace(merged)
        return Typed(name, cells.spread(text), notes)

    def _numbers(self, name: str, cells: Cells) -> Typed | None:
        present = cells.present
        if present.str.contains(r"^[0-9]+$").all() and present.str.contains(CODE + "|^[0-9]{19}").any():
            return None
        numbers = self.conventions.numbers(cells)
        readable = numbers.values.is_not_null()
        if not readable.any() or (numbers.values.dtype == pl.Int64 and present.str.contains(CODE).any()):
            return None
        unit, fitting = _shared_unit(cells, numbers)
        strays = present.is_not_null() & ~(readable & fitting)
        if strays.any():
            mixed = _is_measure(numbers.values) and not (present.is_not_null() & ~readable).any()
            if mixed and all(map(is_common_unit, set(numbers.units.unique()) - {""})):
                return self._refused("tables.mixed_units", name, cells, strays)
            return self._with_strays("tables.text_among_numbers", name, cells, strays, numbers.values)
        if unit and not is_common_unit(unit) and not _is_measure(numbers.values):
            return None
        if numbers.doubtful.any():
            return self._refused("tables.doubtful_number", name, cells, numbers.doubtful)
        notes = _missing_notes(name, cells, present)
        if unit:
            notes.append(Message("tables.percent" if unit == "%" else "tables.unit", column=name, unit=unit))
        return Typed(name, cells.spread(numbers.values), notes, mark=numbers.mark, unit=unit)

    def _dates(self, name: str, cells: Cells) -> Typed | None:
        if not cells.present.str.contains(r"\d[-/.年 ].*\d|\d{2}$").any():
            return None
        dates = self.conventions.dates(cells)
        strays = cells.present.is_not_null() & dates.values.is_null()
        if strays.any():
            return self._with_strays("tables.text_among_dates", name, cells, strays, dates.values)
        if dates.doubtful.any():
            return self._refused("tables.doubtful_date", name, cells, dates.doubtful)
        if (swapped := self.conventions.swapped_by_excel(cells, dates)).any():
            return self._refused("tables.swapped_dates", name, cells, swapped)
        notes = _missing_notes(name, cells, cells.present)
        if dates.assumed:
            notes.append(order_note(name, dates.order))
        return Typed(name, cells.spread(as_days_if_whole(dates.values)), notes, order=dates.order)

    def _with_strays(self, key: str, name: str, cells: Cells, strays: pl.Series, values: pl.Series) -> Typed | None:
        """Judge a column in which the `strays` are not like the rest: is it spoilt, or simply text?"""
        good = values.filter(~strays).drop_nulls()
        bad_rows, rows = cells.rows(strays), cells.rows(cells.present.is_not_null())
        # Codes such as 1001 and A17 come in many spellings. Slips and remarks such as "<0.1" come in few.
        spellings = (strays & ~cells.present.str.contains(_BOUND)).sum()
        varied = good.len() > _FEW_VALUES * (3 if good.dtype.is_integer() else 1)
        slips = bad_rows <= 0.1 * rows or (spellings <= 3 and (bad_rows < rows / 2 or varied))
        if values.dtype == pl.Datetime and good.len() > _FEW_VALUES:
            slips = bad_rows < rows / 2
        if not slips or is_identifier_name(name):
            return None
        if _is_measure(good):
            return self._refused(key, name, cells, strays)
        typed = self._categories(name, cells)
        if bad_rows <= max(1, 0.02 * rows):
            typed.notes.append(Message("tables.read_as_categories", column=name, value=shorten(cells.first(strays)[1])))
        return typed

    def _refused(self, key: str, name: str, cells: Cells, culprits: pl.Series) -> Typed:
        problem = self.conventions.refusal(key, name, self.lines, cells.first(culprits))
        return Typed(name, cells.spread(cells.text), problem=problem)


def _hours(name: str, cells: Cells) -> Typed | None:
    present = cells.present
    # 1:10 and 1:20 are ratios.
    if not present.str.contains("[:：]").all() or present.str.contains("^1:[0-9]+$").all():
        return None
    hours = read_hours(present)
    if hours.null_count() > present.null_count():
        return None
    notes = [*_missing_notes(name, cells, present), Message("tables.hours", column=name)]
    return Typed(name, cells.spread(hours), notes, unit=HOURS)


def _plain_labels(column: pl.Series) -> pl.Series:
    """Return labels as text. Nobody typed the 1.0000000e+00 that MATLAB and NumPy write for the class 1."""
    text = as_text(column)
    if all(part.str.contains(_MACHINE_WRITTEN).all() for part in (text.head(5), text)):
        return as_text(text.str.strip_chars().cast(pl.Float64))
    return text


def order_note(name: str, order: str | None) -> Message:
    return Message("tables.order_assumed", column=name, order=Message(f"tables.order_{order}"))


def _is_measure(values: pl.Series) -> bool:
    """Return whether distinct `values` are too many or too fine to be a set of categories."""
    values = values.drop_nulls()
    if values.dtype == pl.Datetime:
        return values.len() > 1
    return values.len() > _FEW_VALUES or (values.dtype.is_float() and bool((values != values.round()).any()))


def _shared_unit(cells: Cells, numbers: Numbers) -> tuple[str, pl.Series]:
    """Return a column's unit, and which of its cells agree with it."""
    units, readable = numbers.units, numbers.values.is_not_null()
    bare = units == ""
    written = units.filter(readable & ~bare)
    if written.is_empty():
        return "", bare
    unit = written.mode().sort()[0]
    if not is_currency(unit) and cells.rows(readable & (units == unit)) <= cells.rows(readable & bare):
        return "", bare
    return unit, (units == unit) | (bare & (numbers.values == 0) if unit in SCALES else bare)


def _missing_notes(name: str, cells: Cells, kept: pl.Series) -> list[Message]:
    if not kept.has_nulls():
        return []
    marked = kept.is_null() & (cells.stripped != "")
    words = cells.stripped.filter(marked).unique(maintain_order=True)
    return [_missing_note(name, words, cells.rows(marked))] if words.len() else []


def _missing_note(name: str, words: pl.Series, count: int) -> Message:
    return Message(
        "tables.missing_words",
        column=name,
        words=[Message("tables.quoted", text=shorten(word)) for word in words[:5]],
        count=count,
    )
