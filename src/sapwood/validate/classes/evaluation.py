"""How good one tree's answers on labelled rows are: confusion matrix, measures by class and ROC curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Column, Level
from sapwood.data.frames.features import level_places
from sapwood.data.frames.targets import encode_target
from sapwood.model.model import Model
from sapwood.model.prediction import Predictions
from sapwood.targets.classes.target import check_class_count
from sapwood.validate.evaluation import Evaluation
from sapwood.validate.held_out import Grouped, group_answers, placements, pool, score_histograms, sum_terms, whole
from sapwood.validate.scores import SCORES, Score

if TYPE_CHECKING:
    import polars as pl

COUNTS = ("true_positive", "false_positive", "false_negative", "true_negative")
RATES = ("precision", "sensitivity", "specificity", "accuracy", "f_measure")
_SUMMARY = ("accuracy", "balanced_accuracy", "f1_macro", "matthews_corrcoef", "cohen_kappa", "roc_auc", "neg_log_loss")


@dataclass(frozen=True)
class Roc:
    """One class against the rest. A row counts as positive if its probability is at least the threshold."""

    label: Level
    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array
    auc: float


@dataclass(frozen=True, eq=False)
class ClassEvaluation(Evaluation):
    classes: tuple[Level, ...]
    answers: Grouped
    cost: Array | None = None
    repeats: int = 1
    """Each row was answered this many times, and counts once in all."""

    @cached_property
    def confusion(self) -> Array:
        """Rows are true classes and columns predicted ones. It sums weights where rows have them."""
        answers, n_classes = self.answers, len(self.classes)
        keys = answers.classes * n_classes + answers.labels[answers.index[:, 0]]
        return np.bincount(keys, answers.weights, n_classes**2).reshape(n_classes, n_classes) / self.repeats

    @cached_property
    def measures(self) -> dict[str, Array]:
        """The table of MATLAB's `statsOfMeasure`: for each measure the classes, then macro and micro. 0/0 is NaN."""
        confusion = self.confusion
        hit = confusion.diagonal()
        false_alarm, miss = confusion.sum(axis=0) - hit, confusion.sum(axis=1) - hit
        counts = np.array([hit, false_alarm, miss, np.maximum(confusion.sum() - hit - false_alarm - miss, 0)])
        hit, false_alarm, miss, rejection = np.column_stack((counts, counts.mean(axis=1)))
        with np.errstate(divide="ignore", invalid="ignore"):
            accuracy = np.full(len(hit), confusion.trace() / confusion.sum())
            f_measure = 2 * hit / (2 * hit + false_alarm + miss)
            rates = (hit / (hit + false_alarm), hit / (hit + miss), rejection / (rejection + false_alarm))
        lines = (hit, false_alarm, miss, rejection, *rates, accuracy, f_measure)
        return {name: np.insert(line, -1, line[:-1].mean()) for name, line in zip(COUNTS + RATES, lines, strict=True)}

    @cached_property
    def roc(self) -> list[Roc]:
        """A curve for each class that some rows are of and some are not."""
        curves = []
        for label, name in enumerate(self.classes):
            distinct, weights, _ = score_histograms(self.answers, label)
            met = weights[0].any(axis=0)
            passed = np.column_stack(([0, 0], weights[0][:, met][:, ::-1].cumsum(axis=1)))
            if passed[:, -1].all():
                thresholds, area = np.append(np.inf, distinct[met][::-1]), placements(self.answers, label)[1]
                false_rate, true_rate = passed / passed[:, -1:]
                curves.append(Roc(name, false_rate, true_rate, thresholds, float(area[0])))
        return curves

    @cached_property
    def scores(self) -> dict[str, float]:
        names = _SUMMARY + ("neg_mean_cost",) * (self.cost is not None)
        return {name: self.score(SCORES[name]) for name in names}

    def score(self, measure: Score) -> float:
        return float(measure.score(*sum_terms(self.answers, measure.terms, self.cost, whole(self.answers)))[0, 0])

    def confusion_frame(self) -> "pl.DataFrame":
        return _frame("true", [str(name) for name in self.classes], self.classes, self.confusion)

    def measures_frame(self) -> "pl.DataFrame":
        table = np.array(list(self.measures.values()))
        return _frame("measure", list(self.measures), (*self.classes, "macro", "micro"), table).fill_nan(None)


def evaluate_classes(
    model: Model, answers: Predictions, y: Any, weights: Array | None = None, classes: tuple[Level, ...] = ()
) -> ClassEvaluation:
    """A true class that the model never learnt is always answered wrongly.

    It is added after the `classes` met so far, which begin with the model's own.
    """
    true, codes = encode_target(y, len(answers.index))
    classes = classes or model.classes
    places = np.array(level_places(true.column.levels, Column("", "category", classes)), np.intp)
    unknown = np.flatnonzero(places < 0)
    places[unknown] = len(classes) + np.arange(len(unknown))
    classes = (*classes, *(true.column.levels[i] for i in unknown))
    check_class_count(model.target.name, len(classes))
    extra = (0, len(classes) - len(model.classes))
    widened = replace(answers, distinct_outputs=np.pad(answers.distinct_outputs, ((0, 0), extra)))
    cost = None if model.settings.cost is None else np.pad(model.settings.cost, extra, constant_values=1)
    return ClassEvaluation(classes, group_answers(widened, places[codes], weights), cost)


def join_evaluations(batches: Sequence[ClassEvaluation]) -> ClassEvaluation:
    last = batches[-1]
    return ClassEvaluation(last.classes, pool([each.answers.widened(len(last.classes)) for each in batches]), last.cost)


def class_evaluation(evaluation: Evaluation) -> ClassEvaluation:
    """Return an evaluation to code that serves classes alone."""
    assert isinstance(evaluation, ClassEvaluation)
    return evaluation


def _frame(corner: str, row_names: Sequence[str], column_names: Sequence[Level], table: Array) -> "pl.DataFrame":
    import polars as pl

    columns: dict[str, Any] = {corner: row_names}
    for name, column in zip(map(str, column_names), table.T, strict=True):
        while name in columns:  # A class may be called "macro".
            name += "_"
        columns[name] = column
    return pl.DataFrame(columns)
