"""The `tune` job: search, choose, refit, draw, save and predict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from sapwood import disk
from sapwood.data.dataset import Dataset
from sapwood.data.files import ReadOptions, TableWriter, TrainingTable, fits_a_sheet, read_new, write_table
from sapwood.data.frames.targets import encode_groups, encode_times
from sapwood.language import Message
from sapwood.model.file.writing import save_model
from sapwood.plot.catalogue import PICTURES
from sapwood.report import Provenance, build_report
from sapwood.search.result import Search
from sapwood.search.run import run_search
from sapwood.validate.folds import Folds, make_folds
from sapwood.workflow.jobs import Listener, TuneJob
from sapwood.workflow.pictures import save_pictures
from sapwood.workflow.predicting import Wanted, predict_file
from sapwood.workflow.reproduce import as_command, as_script
from sapwood.workflow.results import grid_frame, search_result, to_json
from sapwood.workflow.training import compiled_if_worth_it, load

_ALWAYS = ("model.json", "result.json", "grid.csv", "report.html", "train.py")
_PREDICTIONS = ("predictions.xlsx", "predictions.parquet")


@dataclass(frozen=True)
class Run:
    search: Search
    result: dict[str, Any]
    """What `result.json` holds."""
    written: list[str]
    predicted: dict[Any, int]
    """How many new rows got each class."""


def tune(job: TuneJob, folder: Path, threads: int, listener: Listener, client: Any = None) -> Run:
    """`result.json` is written last but for the predictions, so a folder that has it holds a finished search."""
    names = [*_ALWAYS, *_picture_names(job), *["out_of_fold.csv"] * job.out_of_fold]
    for name in [*names, *_PREDICTIONS * bool(job.predict)]:
        disk.check_output(folder / name, [job.data.path, job.predict, *job.other_inputs])
    table, dataset = load(job.data, listener)
    if name := job.data.name or "":
        notes = [renamed(note, job.data.path, name) for note in table.notes]
        table = replace(table, notes=notes, reading=replace(table.reading, file=name))
    predictions = _predictions_name(job, dataset)
    folds = _folds(job, table, dataset)
    with compiled_if_worth_it(dataset.n_cells * (len(folds) + 1)):
        listener.stage(Message("cli.searching"))
        search = run_search(dataset, job.request, folds, threads, client, listener.progress)
        listener.stage(Message("cli.growing"))
        result = search_result(search, [*table.notes, *search.notes], job.lang)
        for note in search.notes:
            listener.note(note)
        save_model(search.model, folder / "model.json")
        listener.stage(Message("cli.writing"))
        _write_account(job, table, search, folder, listener)
    disk.write_bytes(folder / "result.json", to_json(result))

    predicted = _write_predictions(job, search, folder / predictions, threads, listener) if predictions else {}
    if stale := [name for name in _PREDICTIONS if name != predictions and (folder / name).exists()]:
        listener.note(Message("cli.stale", names=stale))
    return Run(search, result, names + [predictions] * bool(predictions), predicted)


def renamed(message: Message, path: str, name: str) -> Message:
    """Return `message` with the user's `name` for a file wherever it has the `path` of our copy."""

    def swapped(field: str, value: Any) -> Any:
        if isinstance(value, Message):
            return renamed(value, path, name)
        return name if field in ("file", "path") and value in (path, Path(path).name) else value

    return Message(message.key, **{field: swapped(field, value) for field, value in message.values.items()})


def _folds(job: TuneJob, table: TrainingTable, dataset: Dataset) -> Folds:
    groups = None if table.group is None else encode_groups(table.group, dataset.n_rows)
    times = None if table.time is None else encode_times(table.time, dataset.n_rows)
    return make_folds(dataset, job.validation, groups, times)


def _picture_names(job: TuneJob) -> list[str]:
    every = (f"{name}.{suffix}" for suffix in job.pictures for name in PICTURES)
    return list(dict.fromkeys(["heatmap.png", "tree.png", *every]))


def _write_account(job: TuneJob, table: TrainingTable, search: Search, folder: Path, listener: Listener) -> None:
    write_table(grid_frame(search), folder / "grid.csv")
    if job.out_of_fold:
        answers = search.out_of_fold()
        rows = answers["row"] if table.rows is None else table.rows.gather(answers["row"])
        write_table(answers.with_columns(row=rows + 1, fold=answers["fold"] + 1), folder / "out_of_fold.csv")
    disk.write_text(folder / "train.py", as_script(job, table))
    provenance = Provenance(as_command(job), Path(table.reading.file).name, table.reading, table.notes)
    disk.write_text(folder / "report.html", build_report(search, provenance, job.lang))
    drawings = {folder / name: drawing(Path(name).stem, search, job) for name in _picture_names(job)}
    save_pictures(drawings, listener.note)


def drawing(name: str, search: Search, job: TuneJob) -> Callable[[], Any]:
    """Return what draws one of `PICTURES`."""
    picture = PICTURES[name]
    return partial(picture.plot, picture.subject.of(search), lang=job.lang)


def _new_file_options(job: TuneJob) -> ReadOptions:
    return replace(job.data.options, names=(), header=None, sheet=job.predict_sheet)


def _predictions_name(job: TuneJob, dataset: Dataset) -> str:
    """Open the new file before the search, so that a slip in it costs no waiting, and see whether it fits a sheet."""
    if not job.predict:
        return ""
    n_rows = 0
    for batch in read_new(job.predict, _new_file_options(job), dataset.columns, (), dataset.source):
        n_rows += batch.original.height
        if not fits_a_sheet(n_rows, batch.original.width + 2):
            return _PREDICTIONS[1]
    return _PREDICTIONS[0]


def _write_predictions(job: TuneJob, search: Search, path: Path, threads: int, listener: Listener) -> dict[Any, int]:
    counts = dict.fromkeys(search.model.classes, 0)
    batches = predict_file(
        search.model, job.predict or "", _new_file_options(job), Wanted(lang=job.lang), threads, listener
    )
    with TableWriter(path) as writer:
        for batch in batches:
            writer.write(batch)
            for name, count in batch["prediction"].value_counts().iter_rows():
                counts[name] += count
    return counts
