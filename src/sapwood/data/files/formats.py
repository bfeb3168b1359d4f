"""Telling formats apart by their content, since a name may be absent or wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sapwood.data.files.content import open_content
from sapwood.data.files.declared import ArffGrid, ParquetGrid
from sapwood.data.files.delimited import DelimitedGrid
from sapwood.data.files.grid import Grid
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(\xef\xbb\xbf)?(\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_OTHER_FORMATS = {
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "PDF": rb"%PDF-",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
    "SPSS": rb"\$FL[23]@",
    "SQLite": rb"SQLite format 3",
    "NumPy": rb"\x93NUMPY",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "HTML/XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)\b",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
}


def open_grid(source: AnyPath, options: ReadOptions, expected: Expected) -> Grid:
    content = open_content(source)
    head = content.head()
    if not head:
        raise SapwoodError("tables.empty_file", file=content.name)
    if head.startswith(_WORKBOOK):
        from sapwood.data.files.workbook import WorkbookGrid

        return WorkbookGrid(content, options, expected)
    if head.startswith(b"PAR1") and (b"\0" in head or content.name.lower().endswith(".parquet")):
        return ParquetGrid(content, options, expected)
    if _ARFF.match(head) or content.name.lower().endswith(".arff"):
        return ArffGrid(content, options, expected)
    for name, start in _OTHER_FORMATS.items():
        if re.match(start, head):
            raise SapwoodError("tables.other_format", file=content.name, format=name)
    return DelimitedGrid(content, options, expected)


@contextmanager
def reading(source: AnyPath) -> Iterator[None]:
    """Turn the system's refusal to read `source` into a user's error."""
    try:
        yield
    except OSError as error:
        raise SapwoodError("tables.cannot_read", file=str(source), reason=error.strerror or str(error)) from error
