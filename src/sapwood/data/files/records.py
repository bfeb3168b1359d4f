"""Splitting text into fields: which separator a file uses, and a tolerant reader for the files that Polars refuses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from sapwood.data.files.layout import HEAD_ROWS, Row
from sapwood.data.files.options import Expected
from sapwood.data.files.words import PADDING, fold_name
from sapwood.errors import SapwoodError

SPACES = " "
NO_SEPARATOR = "\x1f"
"""For a file of one column."""

_CANDIDATES = ",;\t|"
_LONGEST_FIELD = 2**24
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
_SPACED_FIELD = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')


def find_separator(sample: str, expected: Expected) -> str:
    """Return the separator of a file that starts with `sample`."""
    typed = list(islice(filter(None, (line.strip(PADDING) for line in io.StringIO(sample, None))), HEAD_ROWS))
    known = set(map(fold_name, expected.names))
    if typed and fold_name(typed[0].strip('"')) in known and not _names_on_one_line(typed[1:], known):
        return NO_SEPARATOR
    lines = [line for line in _QUOTED.sub("q", sample).splitlines() if line.strip(PADDING)][:HEAD_ROWS]
    body = lines[len(lines) // 2 :]
    usual = [mark for mark in _CANDIDATES if 2 * sum(mark in line for line in body) > len(body)]
    spaced = len(widths := {len(line.split()) for line in body}) == 1 and min(widths) > 1
    if spaced and (not usual or (usual == [","] and _commas_are_decimal(lines))):
        return SPACES
    everywhere = [mark for mark in usual if all(mark in line for line in lines)]
    if len(candidates := everywhere or usual) > 1:
        import clevercsv

        dialect = clevercsv.Detector().detect("\n".join(lines[:50])[:20_000].replace("\0", ""), delimiters=candidates)
        return dialect.delimiter if dialect and dialect.delimiter else candidates[-1]
    if candidates:
        return candidates[0]
    return _last_resort(lines)


def _names_on_one_line(lines: list[str], known: set[str]) -> bool:
    return any(fold_name(cell.strip('"')) in known for line in lines[:5] for cell in re.split("[,;\t|]", line))


def _commas_are_decimal(lines: list[str]) -> bool:
    """Tell `1,5 2,5 yes` from `1,5,stay in` and `2024-01-02 10:00,5`."""
    fields = [field for line in lines for field in line.split() if "," in field]
    return all(re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", field) for field in fields)


def _last_resort(lines: list[str]) -> str:
    """Judge a file whose rows share no usual separator: short rows, uneven spacing, or a single column."""
    for mark in (*_CANDIDATES, "，"):
        if lines and mark in lines[0] and (mark != "，" or all(mark in line for line in lines)):
            return mark
    usual, count = Counter(len(line.split()) for line in lines or [""]).most_common(1)[0]
    return SPACES if usual > 1 and count > 0.8 * len(lines) else NO_SEPARATOR


def split_records(
    lines: Iterable[str], separator: str, padded: bool, name: str, first_line: int = 1
) -> Iterator[tuple[int, Row]]:
    """Yield each record with the number of the line that it starts on. A stray quote inside a field is text.

    In a `padded` file, spaces may come between a separator and an opening quote.
    """
    if separator == SPACES:
        for number, line in enumerate(lines, first_line):
            yield number, _split_at_spaces(line)
        return
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line
        taken.append("")

    number = first_line
    try:
        for row in csv.reader(recorded(), delimiter=separator, skipinitialspace=padded):
            if len(taken) > 1:
                # A quote that was never closed would swallow the rows after it, so these must obey the rules.
                list(csv.reader(taken, delimiter=separator, skipinitialspace=padded, strict=True))
            yield number, row
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise SapwoodError("tables.open_quote", file=name, line=number) from None


def _split_at_spaces(line: str) -> Row:
    if line.startswith(("# ", "% ")):  # A comment, as Octave and NumPy write above a table.
        return [line.strip()]
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _SPACED_FIELD.findall(line)]
