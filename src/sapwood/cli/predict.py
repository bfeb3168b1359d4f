"""`sapwood predict`."""

from argparse import Namespace
from contextlib import nullcontext
from typing import Any

from sapwood import disk
from sapwood.cli.arguments import filled, input_files
from sapwood.cli.console import Console
from sapwood.data.files import ReadOptions, TableWriter
from sapwood.language import Message
from sapwood.model.file.reading import load_model
from sapwood.threads import count_threads
from sapwood.workflow.jobs import Listener
from sapwood.workflow.predicting import Wanted, predict_file


def run(arguments: Namespace, console: Console) -> None:
    out = None if arguments.out == "-" else arguments.out
    as_json = console.json and not out
    writer = None if as_json else TableWriter(out)
    if out:
        disk.check_output(out, input_files(arguments))
    wanted = Wanted(arguments.proba, arguments.explain, console.lang)
    # A progress bar would tangle with rows printed to the same terminal.
    listener = console.listener() if out else Listener(note=console.note)
    model, options = load_model(arguments.model), filled(ReadOptions, arguments)
    n_rows, rows = 0, list[dict[str, Any]]()
    with writer or nullcontext():
        for batch in predict_file(model, arguments.data, options, wanted, count_threads(arguments.jobs), listener):
            n_rows += batch.height
            if writer:
                writer.write(batch)
            else:
                rows += batch.to_dicts()
    if out:
        console.note(Message("cli.wrote_rows", count=n_rows, path=out))
    console.result("", {"rows": n_rows, "out": out} if out else {"rows": n_rows, "predictions": rows})
