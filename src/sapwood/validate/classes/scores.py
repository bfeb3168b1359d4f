"""The scores for classes. Their order here is the order in which they are listed and offered."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.targets.classes.target import Classes
from sapwood.targets.target import Target
from sapwood.validate.classes import formulas
from sapwood.validate.classes.terms import PlacementTerms, PredictionTerms
from sapwood.validate.held_out import HeldOutAnswers
from sapwood.validate.scoring import Score
from sapwood.validate.terms import Buckets, RowTerm

_LEAST_PROBABILITY = np.finfo(np.float64).eps
"""Where scikit-learn's log loss clips."""


@dataclass(frozen=True, kw_only=True)
class ClassScore(Score):
    task = Classes.task

    needs_two_classes: bool = False

    def check(self, target: Target) -> None:
        n_classes = len(target.column.levels)
        if self.needs_two_classes and n_classes != 2:
            raise SapwoodError("search.two_classes_only", name=self.name, count=n_classes)

    def totals(self, answers: HeldOutAnswers, buckets: Buckets) -> Array:
        """Return the weight of each true class."""
        totals = np.zeros((buckets.n_buckets, 1, answers.n_outputs))
        slots = answers.y.astype(np.int32)[:, None]
        buckets.add(slots, np.ones((answers.n_groups, 1)), totals)
        return totals


def _is_right(answers: HeldOutAnswers, cost: Array | None) -> Array:
    return answers.predicted == answers.true


def _log_probability(answers: HeldOutAnswers, cost: Array | None) -> Array:
    of_true_class = answers.distinct_outputs[answers.index, answers.true]
    return np.log(np.clip(of_true_class, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


def _negative_cost(answers: HeldOutAnswers, cost: Array | None) -> Array:
    if cost is None:
        return np.where(answers.predicted == answers.true, 0.0, -1.0)
    return -cost[answers.true, answers.predicted]


CLASS_SCORES = (
    ClassScore(
        name="f1_micro",
        terms=RowTerm(_is_right),
        is_default=True,
        is_percentage=True,
        same_as="accuracy",
        remark=Message("report.micro_is_accuracy"),
    ),
    ClassScore(
        name="accuracy",
        terms=RowTerm(_is_right),
        is_listed=True,
        is_percentage=True,
    ),
    ClassScore(
        name="balanced_accuracy",
        terms=PredictionTerms(),
        formula=formulas.balanced_accuracy,
        is_listed=True,
        is_offered=True,
        is_percentage=True,
    ),
    ClassScore(
        name="f1_macro",
        terms=PredictionTerms(),
        formula=partial(formulas.macro_average, formulas.f1_scores),
        is_listed=True,
        is_offered=True,
    ),
    ClassScore(
        name="f1_weighted",
        terms=PredictionTerms(),
        formula=partial(formulas.weighted_average, formulas.f1_scores),
        is_offered=True,
    ),
    ClassScore(
        name="f1",
        terms=PredictionTerms(),
        formula=partial(formulas.of_last_class, formulas.f1_scores),
        needs_two_classes=True,
    ),
    ClassScore(
        name="precision_macro",
        terms=PredictionTerms(),
        formula=partial(formulas.macro_average, formulas.precisions),
    ),
    ClassScore(
        name="precision_weighted",
        terms=PredictionTerms(),
        formula=partial(formulas.weighted_average, formulas.precisions),
    ),
    ClassScore(
        name="precision",
        terms=PredictionTerms(),
        formula=partial(formulas.of_last_class, formulas.precisions),
        needs_two_classes=True,
    ),
    ClassScore(
        name="recall_macro",
        terms=PredictionTerms(),
        formula=partial(formulas.macro_average, formulas.recalls),
    ),
    ClassScore(
        name="recall_weighted",
        terms=PredictionTerms(),
        formula=partial(formulas.weighted_average, formulas.recalls),
    ),
    ClassScore(
        name="recall",
        terms=PredictionTerms(),
        formula=partial(formulas.of_last_class, formulas.recalls),
        needs_two_classes=True,
    ),
    ClassScore(
        name="matthews_corrcoef",
        terms=PredictionTerms(),
        formula=formulas.matthews_correlation,
        aliases=("mcc",),
        is_listed=True,
        is_offered=True,
    ),
    ClassScore(
        name="cohen_kappa",
        terms=PredictionTerms(),
        formula=formulas.cohen_kappa,
        aliases=("kappa", "cohen_kappa_score"),
        is_listed=True,
        is_offered=True,
    ),
    ClassScore(
        name="roc_auc",
        terms=PlacementTerms(),
        formula=formulas.macro_auc,
        aliases=("auc",),
        is_listed=True,
        is_offered=True,
    ),
    ClassScore(
        name="roc_auc_ovr",
        terms=PlacementTerms(),
        formula=formulas.macro_auc,
    ),
    ClassScore(
        name="roc_auc_ovr_weighted",
        terms=PlacementTerms(),
        formula=formulas.weighted_auc,
    ),
    ClassScore(
        name="neg_log_loss",
        terms=RowTerm(_log_probability, needs_probabilities=True),
        aliases=("log_loss",),
        is_listed=True,
        is_offered=True,
    ),
    ClassScore(
        name="neg_mean_cost",
        terms=RowTerm(_negative_cost),
        aliases=("cost",),
        is_for_costs=True,
    ),
)
