"""`sapwood inspect`."""

from argparse import Namespace
from dataclasses import asdict

from sapwood.cli.arguments import filled
from sapwood.cli.console import Console, aligned
from sapwood.data.files import ColumnReading, ReadOptions, Roles, inspect_table

_LONGEST_SAMPLE = 24


def run(arguments: Namespace, console: Console) -> None:
    reading, notes, _ = inspect_table(arguments.data, filled(ReadOptions, arguments), filled(Roles, arguments))
    lines = [console.say("cli.inspected", file=reading.file, count=reading.rows, details=reading.details())]
    if reading.words:
        lines.append(console.say("cli.decoded_words", words=list(reading.words)))
    if len(reading.sheets) > 1:
        lines.append(console.say("cli.sheets", names=list(reading.sheets)))
    header = [console.say(f"cli.heading_{name}") for name in ("column", "type", "role", "missing", "values")]
    table = aligned([header, *(_row(column, console) for column in reading.columns)], numeric_from=len(header))
    for note in notes:
        console.note(note)
    data = asdict(reading)
    for column in data["columns"]:
        column["reason"] = column["reason"] and column["reason"].text(console.lang)
    console.result("\n".join([*lines, "", table]), data)


def _row(column: ColumnReading, console: Console) -> list[str]:
    role = column.role_text.text(console.lang)
    if column.reason:
        role += f" ({column.reason.text(console.lang)})"
    samples = [each if len(each) <= _LONGEST_SAMPLE else each[: _LONGEST_SAMPLE - 1] + "…" for each in column.samples]
    cells = [column.name, column.kind_text.text(console.lang), role, f"{column.missing:,}", " | ".join(samples)]
    return [" ".join(cell.split()) for cell in cells]
