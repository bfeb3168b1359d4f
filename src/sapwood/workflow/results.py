"""A search and an evaluation as plain data, for `result.json`, `grid.csv` and `--json`."""

from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl

from sapwood.language import Language, Message
from sapwood.model.model import Model
from sapwood.search.result import Search
from sapwood.validate.classes.evaluation import ClassEvaluation, class_evaluation
from sapwood.version import __version__


def to_json(data: dict[str, Any]) -> bytes:
    """An undefined number becomes null."""
    return msgspec.json.format(msgspec.json.encode(data)) + b"\n"


def search_result(search: Search, notes: Sequence[Message], lang: Language) -> dict[str, Any]:
    cells, dataset = _cells(search), search.dataset
    return {
        "target": dataset.target.name,
        "features": [column.name for column in dataset.columns],
        "classes": dataset.target.column.levels,
        "rows": dataset.n_rows,
        "algorithm": search.grid.base.algorithm,
        "scoring": search.scoring.name,
        "validation": search.folds.description.text(lang),
        "select": search.select,
        "seed": search.seed,
        "baseline": search.baseline,
        "expected_score": search.expected_score._asdict(),
        "best": cells[search.best],
        "chosen": cells[search.chosen] | tree_size(search.model),
        "standard_error": search.standard_error,
        "notes": [note.text(lang) for note in notes],
        **evaluation_result(class_evaluation(search.evaluation())),
        "importance": {
            each.name: share
            for each, share in zip(dataset.columns, search.model.importance_shares.tolist(), strict=True)
        },
        "grid": cells,
        "sapwood_version": __version__,
    }


def tree_size(model: Model) -> dict[str, int]:
    return {"leaves": model.tree.n_leaves, "splits": model.tree.n_splits, "depth": int(model.tree.depth[-1])}


def evaluation_result(evaluation: ClassEvaluation) -> dict[str, Any]:
    return {
        "classes": evaluation.classes,
        "confusion": evaluation.confusion.tolist(),
        "measures": {
            name: {"by_class": line[:-2].tolist(), "macro": float(line[-2]), "micro": float(line[-1])}
            for name, line in evaluation.measures.items()
        },
        "scores": evaluation.scores,
        "auc": {str(curve.label): curve.auc for curve in evaluation.roc},
    }


def grid_frame(search: Search) -> pl.DataFrame:
    folds = {f"fold_{fold + 1}": scores for fold, scores in enumerate(search.fold_scores)}
    marks = {search.best: "best", search.chosen: "best, chosen" if search.best == search.chosen else "chosen"}
    extra = {"mean_leaves": search.mean_leaves, **folds, "mark": [marks.get(i) for i in range(len(search.scores))]}
    return pl.DataFrame(_cells(search), infer_schema_length=None).hstack(pl.DataFrame(extra)).fill_nan(None)


def _cells(search: Search) -> list[dict[str, Any]]:
    return [
        {"criterion": cell.criterion, "max_splits": cell.max_splits, **params, "score": score}
        for cell, params, score in zip(search.grid.cells, search.grid.params, search.scores.tolist(), strict=True)
    ]
