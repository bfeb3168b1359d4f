"""The account of how a file was read, for `inspect`, the report and the app."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from sapwood.data.files.options import SEPARATOR_NAMES
from sapwood.language import Message

Role = Literal["target", "feature", "weight", "group", "time", "ignored"]


@dataclass(frozen=True)
class ColumnReading:
    name: str
    kind: str
    """"number", "date", "datetime", "category", or "other" for the likes of lists."""
    role: Role
    reason: Message | None
    """Why the column is left out, or cannot be used."""
    missing: int
    samples: tuple[str, ...]

    @property
    def kind_text(self) -> Message:
        return Message(f"tables.kind_{self.kind}")

    @property
    def role_text(self) -> Message:
        return Message(f"tables.role_{self.role}")


@dataclass(frozen=True)
class Reading:
    """`words` and the columns' `samples` are the user's data. Nothing else is."""

    file: str
    format: str
    """"text", "workbook", "parquet" or "arff"."""
    encoding: str | None
    words: tuple[str, ...]
    """A few that are not ASCII, by which a reader can judge the encoding."""
    separator: str | None
    decimal: str
    date_order: str | None
    header: bool
    sheet: str | None
    sheets: tuple[str, ...]
    rows: int
    columns: tuple[ColumnReading, ...]

    @property
    def separator_text(self) -> Message:
        for name, separator in SEPARATOR_NAMES.items():
            if separator == self.separator:
                return Message(f"tables.separator_{name}")
        return (
            Message("tables.separator_other", mark=self.separator)
            if self.separator
            else Message("tables.separator_none")
        )

    def details(self) -> list[Message | str]:
        """Return what was decided about the file as a whole, a few words each."""
        details: list[Message | str] = []
        if self.format in ("parquet", "arff"):
            details.append("ARFF" if self.format == "arff" else "Parquet")
        if self.sheet is not None:
            details.append(Message("tables.detail_sheet", sheet=self.sheet))
        if self.encoding:
            details.append(self.encoding.upper().removesuffix("-SIG"))
        if self.format == "text":
            details.append(self.separator_text)
        if self.format in ("text", "workbook"):
            details.append(Message("tables.detail_header" if self.header else "tables.detail_no_header"))
        if self.decimal == ",":
            details.append(Message("tables.detail_decimal_comma"))
        if self.date_order:
            details.append(Message(f"tables.order_{self.date_order}"))
        return details

    def summary(self) -> Message:
        """Return the line or two that every training run prints."""
        kinds = [column.kind.removesuffix("time") for column in self.columns if column.role == "feature"]
        counts = [
            Message(f"tables.count_{kind}", count=kinds.count(kind))
            for kind in ("number", "date", "category")
            if kind in kinds
        ]
        return Message(
            "tables.summary",
            file=PurePath(self.file).name,
            details=self.details(),
            count=self.rows,
            target=next((column.name for column in self.columns if column.role == "target"), ""),
            features=counts or "0",
            missing=sum(column.missing for column in self.columns if column.role == "feature"),
        )
