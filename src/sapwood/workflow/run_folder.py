"""The files that `tune` writes into a run's folder."""

from collections.abc import Collection
from pathlib import Path

from sapwood import disk
from sapwood.plot.catalogue import PICTURES, Picture, pictures_for
from sapwood.targets.target import Target
from sapwood.workflow.jobs import TuneJob

MODEL = "model.json"
RESULT = "result.json"
GRID = "grid.csv"
REPORT = "report.html"
SCRIPT = "train.py"
OUT_OF_FOLD = "out_of_fold.csv"
PREDICTIONS_SHEET = "predictions.xlsx"
PREDICTIONS_PARQUET = "predictions.parquet"

_PREDICTIONS = (PREDICTIONS_SHEET, PREDICTIONS_PARQUET)
_USUAL_PICTURES = ("heatmap", "tree")


def check_outputs(job: TuneJob, folder: Path) -> None:
    """Refuse a folder in which the job might replace an input or fail to write, whatever its target proves to be."""
    names = _file_names(job, PICTURES.values())
    if job.predict:
        names += _PREDICTIONS

    inputs = [job.data.path, job.predict, *job.other_inputs]
    for name in names:
        disk.check_output(folder / name, inputs)


def search_files(job: TuneJob, target: Target) -> list[str]:
    """Return the names of all that the job writes, but for the predictions."""
    return _file_names(job, pictures_for(target))


def picture_files(job: TuneJob, pictures: Collection[Picture]) -> dict[str, Picture]:
    """Return the pictures to write, by the names of their files."""
    files = {f"{name}.png": PICTURES[name] for name in _USUAL_PICTURES}
    for suffix in job.pictures:
        for picture in pictures:
            files[f"{picture.name}.{suffix}"] = picture
    return files


def stale_predictions(folder: Path, written: Collection[str]) -> list[str]:
    """Return the files of predictions that an earlier run left."""
    return [name for name in _PREDICTIONS if name not in written and (folder / name).exists()]


def _file_names(job: TuneJob, pictures: Collection[Picture]) -> list[str]:
    names = [MODEL, RESULT, GRID, REPORT, SCRIPT, *picture_files(job, pictures)]
    if job.out_of_fold:
        names.append(OUT_OF_FOLD)
    return names
