"""`sapwood tune`."""

from argparse import Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

from sapwood import disk
from sapwood.cli.arguments import filled, input_files, picture_formats, training_data, tree_options
from sapwood.cli.console import Console
from sapwood.cli.fit import small_tree
from sapwood.errors import SapwoodError
from sapwood.language import Message, abridged
from sapwood.report import conclusion
from sapwood.search.run import SearchRequest
from sapwood.threads import count_threads
from sapwood.validate.folds import Validation
from sapwood.workflow.cluster import connect
from sapwood.workflow.jobs import TuneJob
from sapwood.workflow.tuning import Run, tune


def run(arguments: Namespace, console: Console) -> None:
    if arguments.holdout is not None and arguments.folds is not None:
        raise SapwoodError("cli.not_together", first="--holdout", second="--folds")
    if arguments.predict == "-":
        raise SapwoodError("cli.predict_from_input")
    job = TuneJob(
        data=training_data(arguments),
        request=SearchRequest(
            arguments.algorithm, tree_options(arguments), arguments.scoring, arguments.select, arguments.seed
        ),
        validation=filled(Validation, arguments),
        predict=arguments.predict,
        predict_sheet=arguments.predict_sheet,
        other_inputs=input_files(arguments),
        pictures=picture_formats(arguments),
        out_of_fold=arguments.out_of_fold,
        lang=console.lang,
    )
    threads = count_threads(arguments.jobs)
    with ExitStack() as stack:
        client = stack.enter_context(connect(arguments.cluster)) if arguments.cluster else None
        folder = Path(arguments.out) if arguments.out else disk.new_folder(".", "sapwood-run")
        if not arguments.out:
            stack.callback(_remove_if_empty, folder)
        finished = tune(job, folder, threads, console.listener(), client)
    console.result("" if console.json else _summary(finished, folder, console), finished.result)
    if console.json:
        console.note(Message("cli.saved_in", folder=str(folder), names=finished.written))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _summary(finished: Run, folder: Path, console: Console) -> str:
    parts = ["\n".join(conclusion(finished.search, console.lang)), small_tree(finished.search.model, console)]
    if finished.predicted:
        counts = [f"{name} {count:,}" for name, count in finished.predicted.items() if count]
        parts.append(console.say("cli.predicted", count=sum(finished.predicted.values()), counts=abridged(counts, 20)))
    parts.append(console.say("cli.saved_in", folder=str(folder), names=finished.written))
    return "\n" + "\n\n".join(filter(None, parts))
