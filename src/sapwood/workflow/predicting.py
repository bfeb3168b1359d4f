"""Answers the rows of a file, a batch at a time."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
import polars as pl

from sapwood.data.files import NewTable, ReadOptions, append_columns, read_new
from sapwood.data.frames.features import encode_new
from sapwood.describe.detours import note_column
from sapwood.describe.explanations import reason_columns
from sapwood.errors import SapwoodError
from sapwood.language import Language, Message, abridged
from sapwood.model.model import Model
from sapwood.model.prediction import predict
from sapwood.validate.classes.evaluation import ClassEvaluation, evaluate_classes, join_evaluations
from sapwood.workflow.jobs import Listener
from sapwood.workflow.training import compiled_if_worth_it


@dataclass(frozen=True)
class Wanted:
    """What to add to each row besides its prediction."""

    proba: bool = False
    explain: bool = False
    lang: Language = "en"


def open_new(model: Model, path: str, options: ReadOptions, labelled: bool = False) -> NewTable:
    needed = {model.columns[j].name for j in model.tested_columns}
    return read_new(path, options, model.columns, needed, model.source, model.target.column if labelled else None)


def predict_file(
    model: Model, path: str, options: ReadOptions, wanted: Wanted, threads: int, listener: Listener
) -> Iterator[pl.DataFrame]:
    """Yield the file's rows as typed, with `prediction` and `note` added."""
    table = open_new(model, path, options)
    notes: dict[tuple[str, str | None], Message] = {}
    n_rows = 0
    for batch in table:
        with _routing(model, batch.values.height):
            values = encode_new(batch.values, model, by_name=True)
            answers = predict(model.tree, values, n_jobs=threads)
            added = {"prediction": model.target.answer_series(answers.answers)}
            if wanted.proba:
                by_class = zip(model.classes, answers.outputs.T, strict=True)
                added |= {f"probability_{name}": pl.Series(shares) for name, shares in by_class}
            if wanted.explain:
                added |= reason_columns(model, values, answers, wanted.lang)
            added["note"], summaries = note_column(model, values, batch.values, wanted.lang)
        for summary in summaries:
            subject = summary.key, summary.values.get("column")
            notes[subject] = _merged(notes[subject], summary) if subject in notes else summary
        n_rows += values.n_rows
        listener.stage(Message("cli.predicting", count=n_rows))
        yield append_columns(batch.original, added)
    for note in (*table.notes, *notes.values()):
        listener.note(note)


def _merged(first: Message, later: Message) -> Message:
    """Join two batches' summaries of one column. The first batch's values serve as the examples."""
    if "column" not in first.values:
        return max(first, later, key=lambda summary: summary.values["count"])
    return Message(first.key, **first.values | {"count": first.values["count"] + later.values["count"]})


def evaluate_file(model: Model, path: str, options: ReadOptions, threads: int, listener: Listener) -> ClassEvaluation:
    table, evaluations = open_new(model, path, options, labelled=True), []
    classes, n_unlabelled = model.classes, 0
    for batch in table:
        n_unlabelled += batch.values[model.target.name].null_count()
        labelled = batch.values.filter(batch.values[model.target.name].is_not_null())
        if labelled.height:
            with _routing(model, labelled.height):
                answers = predict(model.tree, encode_new(labelled, model, by_name=True), n_jobs=threads)
            evaluations.append(evaluate_classes(model, answers, labelled[model.target.name], classes=classes))
            classes = evaluations[-1].classes
    if not evaluations:
        raise SapwoodError("cli.nothing_labelled", file=path, column=model.target.name)
    notes = list(table.notes)
    if n_unlabelled:
        notes.append(Message("tables.unlabelled", column=model.target.name, count=n_unlabelled))
    if unknown := list(classes[len(model.classes) :]):
        notes.append(Message("cli.unknown_classes", names=abridged(unknown, 10)))
    for note in notes:
        listener.note(note)
    return join_evaluations(evaluations)


def node_of_row(model: Model, path: str, row: int) -> int:
    """Return the node at which one row of a file ends. Rows count from 1."""
    passed = 0
    for batch in open_new(model, path, ReadOptions()):
        if passed < row <= passed + batch.values.height:
            with _routing(model, 1):
                return int(
                    predict(model.tree, encode_new(batch.values.slice(row - passed - 1, 1), model, by_name=True)).ends[
                        0
                    ]
                )
        passed += batch.values.height
    raise SapwoodError("cli.no_such_row", file=path, row=row, count=passed)


def _routing(model: Model, n_rows: int) -> AbstractContextManager[None]:
    """A row's step down a tree costs about a quarter of what one cell costs in growing it."""
    tree = model.tree
    return compiled_if_worth_it(int(n_rows * np.sum(tree.node_weights[~tree.is_leaf]) / tree.node_weights[0]) // 4)
