"""`sapwood export`."""

from argparse import Namespace
from pathlib import Path

from sapwood import disk
from sapwood.cli.console import Console
from sapwood.errors import SapwoodError
from sapwood.export import export
from sapwood.language import Message
from sapwood.model.file.reading import load_model

_SHEETS = (".xlsx", ".csv", ".tsv", ".parquet")


def run(arguments: Namespace, console: Console) -> None:
    out = None if arguments.out == "-" else arguments.out
    if out:
        disk.check_output(out, [arguments.model])
    model = load_model(arguments.model)
    options = {"dialect": arguments.dialect, "table": arguments.table, "proba": arguments.proba}
    text = export(model, arguments.to, console.lang, **options)
    if not out:
        if console.json:
            console.result("", {"format": arguments.to, "text": text})
        else:
            console.verbatim(text)
        return
    if Path(out).suffix.lower() not in _SHEETS:
        disk.write_text(out, text)
    elif arguments.to == "rules":
        from sapwood.data.files import write_table
        from sapwood.describe.rules import rules_frame

        write_table(rules_frame(model, console.lang), out)
    else:
        raise SapwoodError("cli.only_rules_as_sheet", path=out, format=arguments.to)
    console.note(Message("cli.wrote", path=out))
    console.result("", {"format": arguments.to, "out": out})
