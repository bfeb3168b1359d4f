"""Writing CSV and TSV."""

import codecs
from collections.abc import Callable

import polars as pl

from sapwood.data.files.values.native import as_text

_ROWS_AT_ONCE = 100_000
_FORMULA = r"^[\s\x00]*[-+=@＝＋－＠]|^[\t\r]"
_HARMLESS = r"^ *(?:[-+]\p{Sc}?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)? ?[%\p{Sc}]?|[-+]) *$"


class DelimitedSink:
    def __init__(self, write_bytes: Callable[[bytes], object], separator: str, for_spreadsheet: bool) -> None:
        self._write_bytes = write_bytes
        self._separator = separator
        self._for_spreadsheet = for_spreadsheet
        self._started = False

    def write(self, frame: pl.DataFrame, header: list[str]) -> None:
        if not self._started:
            if self._for_spreadsheet:
                # Without the mark, Excel reads the file in the local code page.
                self._write_bytes(codecs.BOM_UTF8)
            self._write_rows(pl.DataFrame([header], schema=frame.columns, orient="row"))
            self._started = True
        for piece in frame.iter_slices(_ROWS_AT_ONCE):
            self._write_rows(piece)

    def _write_rows(self, frame: pl.DataFrame) -> None:
        frame = pl.DataFrame([self._writable(column) for column in frame.iter_columns()])
        text = frame.write_csv(include_header=False, separator=self._separator)
        self._write_bytes(text.encode())

    def _writable(self, column: pl.Series) -> pl.Series:
        # A spreadsheet would take -inf for a formula.
        may_run = self._for_spreadsheet and column.dtype.is_float() and column.is_infinite().any()
        if column.dtype.is_numeric() and not may_run:
            return column

        text = as_text(column)
        if self._for_spreadsheet:
            text = _with_formulas_quoted(text)
        # Polars writes an empty text in quotes, to tell it from a null.
        empty = (text == "").fill_null(False)
        return text.set(empty, None) if empty.any() else text


def _with_formulas_quoted(text: pl.Series) -> pl.Series:
    suspects = text.str.contains(_FORMULA).fill_null(False)
    if not suspects.any():
        return text
    formulas = suspects & ~text.str.contains(_HARMLESS)
    if not formulas.any():
        return text
    return ("'" + text).zip_with(formulas, text).alias(text.name)
