"""From a file to a dataset, and to one tree."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

from sapwood.data.dataset import Dataset, make_dataset
from sapwood.data.files import TrainingTable, read_training
from sapwood.kernels.runtime import interpreted, is_warm
from sapwood.language import Message
from sapwood.learn.fit import fit_model
from sapwood.model.model import Model
from sapwood.options.resolve import resolve
from sapwood.workflow.jobs import Data, Listener

_CELLS_WORTH_COMPILING = 30_000
"""Plain Python grows trees over about this many in the time that Numba takes to start."""
_PATIENCE = 2.0
"""Seconds. Size alone does not tell how long a table takes, so a job that proves slow goes on compiled."""


def compiled_if_worth_it(cells: int) -> AbstractContextManager[None]:
    return interpreted(_PATIENCE if cells < _CELLS_WORTH_COMPILING and not is_warm() else 0)


def load(data: Data, listener: Listener) -> tuple[TrainingTable, Dataset]:
    listener.stage(Message("cli.reading"))
    table = read_training(data.path, data.options, data.roles)
    for note in (table.reading.summary(), *table.notes):
        listener.note(note)
    dataset = make_dataset(table.features, table.target, table.weight, table.categorical, class_order=data.class_order)
    dataset.source = table.source
    return table, dataset


def fit(data: Data, algorithm: str, options: Mapping[str, Any], threads: int, listener: Listener) -> Model:
    _, dataset = load(data, listener)
    settings = resolve(algorithm, options, dataset.target, dataset.n_rows)
    listener.stage(Message("cli.growing"))
    with compiled_if_worth_it(2 * dataset.n_cells):
        model = fit_model(dataset, settings, threads)
    for note in model.remarks():
        listener.note(note)
    return model
