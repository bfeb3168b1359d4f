"""Telling formats apart by their content, since a name may be absent or wrong."""

import importlib
import pkgutil
import re
from functools import cache
from typing import Any

from sapwood.data.files import formats
from sapwood.data.files.content import FileContent, open_content
from sapwood.data.files.formats.delimited import DelimitedTable
from sapwood.data.files.options import ModelHints, ReadOptions
from sapwood.data.files.raw_table import RawTable
from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError

_UNREADABLE = {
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
"""How files that would otherwise be taken for text begin. They are tried last, so a new format need not edit them."""


def open_table(source: AnyPath, options: ReadOptions, hints: ModelHints) -> RawTable:
    content = open_content(source)
    file_format = _detect_format(content)
    return file_format(content, options, hints)


@cache
def known_formats() -> dict[str, type[RawTable]]:
    """Return every format by its name, in alphabetical order."""
    found = {}
    for entry in pkgutil.iter_modules(formats.__path__):
        module = importlib.import_module(f"{formats.__name__}.{entry.name}")
        for member in vars(module).values():
            if _is_format(member):
                found[member.format] = member
    return dict(sorted(found.items()))


def _is_format(member: Any) -> bool:
    return isinstance(member, type) and issubclass(member, RawTable) and hasattr(member, "format")


def _detect_format(content: FileContent) -> type[RawTable]:
    head = content.head()
    if not head:
        raise SapwoodError("tables.empty_file", file=content.name)

    for file_format in known_formats().values():
        if file_format.has_signature(head, content.name):
            return file_format
    for file_format in known_formats().values():
        if content.name.lower().endswith(file_format.suffixes):
            return file_format
    for title, signature in _UNREADABLE.items():
        if re.match(signature, head):
            raise SapwoodError("tables.other_format", file=content.name, format=title)
    return DelimitedTable
