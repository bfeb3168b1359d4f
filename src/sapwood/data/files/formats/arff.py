"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import io
import re
from collections.abc import Iterator

import polars as pl

from sapwood.data.files.content import FileContent
from sapwood.data.files.formats.text.encodings import as_utf8, detect_encoding, encoding_error
from sapwood.data.files.options import ModelHints, ReadOptions
from sapwood.data.files.raw_table import LINE, RawTable, working_name
from sapwood.data.words import shorten
from sapwood.errors import SapwoodError

_SIGNATURE = re.compile(rb"(\xef\xbb\xbf)?(\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_KEYWORD = re.compile(r"\s*(@\w+)\s+")
_TYPE = re.compile(r"""(?i)(@attribute (?:'.*?'|".*?"|\S+)\s+)(integer|real|numeric|date|string)\b.*""")
_LISTED_NAME = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")
_REMARK = re.compile(r"(?<=\})\s*%[^}]*$")
_UNSPACED_LEVELS = re.compile(r"""(?i)(@attribute (?:'[^']*'|"[^"]*"|[^\s{'"]+))\{""")


class ArffTable(RawTable):
    format = "arff"
    title = "ARFF"
    suffixes = (".arff",)
    place_key = "tables.place_line"
    declares_types = True

    @staticmethod
    def has_signature(head: bytes, name: str) -> bool:
        return _SIGNATURE.match(head) is not None

    def __init__(self, content: FileContent, options: ReadOptions, hints: ModelHints) -> None:
        super().__init__(content, options, hints)
        self.encoding = options.encoding or detect_encoding(content, hints.words)
        content = as_utf8(content, self.encoding)
        try:
            with io.TextIOWrapper(content.open(), "utf-8-sig") as text:
                self._frame = self._parse(_ArffLines(text))
        except UnicodeDecodeError:
            raise encoding_error(content, self.encoding) from None

    def batches(self) -> Iterator[pl.DataFrame]:
        yield self._frame

    def _parse(self, lines: "_ArffLines") -> pl.DataFrame:
        import arff

        try:
            parsed = arff.load(iter(lines), return_type=arff.DENSE_GEN)
            self.name_columns([name for name, _ in parsed["attributes"]])
            rows = [(*row, lines.number) for row in parsed["data"]]
        except (UnicodeDecodeError, SapwoodError):
            raise  # Both are ValueErrors, but say nothing of the syntax.
        except (arff.ArffException, ValueError, IndexError):
            raise SapwoodError("tables.bad_arff", place=self.place(lines.number), value=shorten(lines.text)) from None

        self.declared_inputs = lines.inputs
        self.declared_targets = lines.outputs
        schema = {}
        for position, (_, declared) in enumerate(parsed["attributes"]):
            schema[working_name(position)] = _column_type(declared)
        schema[LINE] = pl.UInt32()
        return pl.DataFrame(rows, schema=schema, orient="row")


class _ArffLines:
    """Feeds the parser, and remembers the last line given, for messages."""

    def __init__(self, file: io.TextIOWrapper) -> None:
        self._file = file
        self.number = 0
        self.text = ""
        self.inputs: list[str] = []
        self.outputs: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._file:
            self.number += 1
            self.text = line.strip()
            keyword = _KEYWORD.match(line)
            if keyword:
                yield self._declaration(keyword[1], line[keyword.end() :].strip())
            elif self.text.endswith(","):
                yield self.text[:-1]
            else:
                yield line

    def _declaration(self, keyword: str, rest: str) -> str:
        """Take note of KEEL's lists of columns, which the parser does not know."""
        listed = {"@input": self.inputs, "@output": self.outputs}.get(keyword.lower().removesuffix("s"))
        if listed is None:
            return _plain_declaration(keyword, rest)
        listed += [name.strip("'\"") for name in _LISTED_NAME.findall(rest)]
        return ""


def _plain_declaration(keyword: str, rest: str) -> str:
    """Reword what the parser refuses or, for integers, truncates."""
    if keyword.lower() == "@relation":
        return "@relation table"

    line = _UNSPACED_LEVELS.sub(r"\1 {", f"{keyword} {rest}")
    line = _REMARK.sub("", line)
    typed = _TYPE.fullmatch(line)
    if line.endswith("}") or not typed:
        return line
    is_text = typed[2].lower() in ("date", "string")
    return typed[1] + ("string" if is_text else "numeric")


def _column_type(declared: str | list[str | None]) -> pl.DataType:
    if isinstance(declared, list):
        levels = dict.fromkeys(level for level in declared if level is not None)
        return pl.Enum(list(levels))
    return pl.String() if declared == "STRING" else pl.Float64()
