"""The scores, under scikit-learn's names. Higher is always better.

Each is a function of sums over held-out rows. So a fold, all folds and a bootstrap sample are scored alike, for
every cell at once: the leading axes of `sums` and `truth` are free, and an undefined score is NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Message

Terms = Literal["correct", "cost", "log_probability", "predictions", "placements"]
"""What is summed. The first three have one sum. "predictions" has two a class: the weight wrongly and rightly given
that class. "placements" has three a class: for rows outside and inside it, the share of the others that they are
ranked rightly against; and for all rows, the class's AUC."""


@dataclass(frozen=True)
class Score:
    name: str
    terms: Terms
    formula: Callable[[Array, Array], Array]

    @property
    def needs_probabilities(self) -> bool:
        return self.terms in ("log_probability", "placements")

    @property
    def is_loss(self) -> bool:
        """Whether people know it by its opposite, a loss, where lower is better."""
        return self.name.startswith("neg_")

    @property
    def title(self) -> Message:
        return Message(f"scores.{self.name}")

    @property
    def is_percentage(self) -> bool:
        return self.name in ("f1_micro", "accuracy", "balanced_accuracy")

    @property
    def remark(self) -> Message | None:
        """What a conclusion says of it once, so that it can go by `plain_title` from then on."""
        return Message("report.micro_is_accuracy") if self.name == "f1_micro" else None

    @property
    def plain_title(self) -> Message:
        return Message("scores.accuracy") if self.name == "f1_micro" else self.title

    def shown(self, score: float) -> float:
        """Return a score as `title` names it."""
        return 0.0 - score if self.is_loss else score

    def best_blind_score(self, truth: Array) -> float:
        """Return the best score of guessing: always one class, by the classes' shares, or evenly.

        Under F1 and its kin, that beats always giving the commonest class. Otherwise it does not, and this is -inf.
        """
        if self.terms != "predictions":
            return -np.inf
        guesses = np.vstack((np.eye(len(truth)), truth / truth.sum(), np.full(len(truth), 1 / len(truth))))
        sums = np.hstack((guesses * (truth.sum() - truth), guesses * truth))
        return float(np.fmax.reduce(self.score(sums, truth[None]), initial=-np.inf))

    def score(self, sums: Array, truth: Array) -> Array:
        """`truth` is the weight of each true class."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(truth.sum(axis=-1) > 0, self.formula(sums, truth), np.nan)


def _mean(sums: Array, truth: Array) -> Array:
    return sums[..., 0] / truth.sum(axis=-1)


def _right_and_predicted(sums: Array) -> tuple[Array, Array]:
    wrong, right = np.split(sums, 2, axis=-1)
    return right, wrong + right


def _averaged(rate: str, average: str, sums: Array, truth: Array) -> Array:
    right, predicted = _right_and_predicted(sums)
    whole = predicted if rate == "precision" else truth if rate == "recall" else (predicted + truth) / 2
    by_class = np.where(whole > 0, right / whole, 0.0)
    if average == "last":
        return by_class[..., -1]
    weights = truth if average == "weighted" else truth > 0 if average == "true" else predicted + truth > 0
    return (by_class * weights).sum(axis=-1) / weights.sum(axis=-1)


def _chance_corrected(like_matthews: bool, sums: Array, truth: Array) -> Array:
    right, predicted = _right_and_predicted(sums)
    total = truth.sum(axis=-1, keepdims=True)
    truth, predicted = truth / total, predicted / predicted.sum(axis=-1, keepdims=True)
    chance = (predicted * truth).sum(axis=-1)
    beyond_chance = (right / total).sum(axis=-1) - chance
    if not like_matthews:
        return np.where(chance < 1, beyond_chance / (1 - chance), np.nan)
    spread = (1 - (predicted**2).sum(axis=-1)) * (1 - (truth**2).sum(axis=-1))
    return np.where(spread > 0, beyond_chance / np.sqrt(spread), 0.0)


def _area(weighted: bool, sums: Array, truth: Array) -> Array:
    """The mean placement inside a class and the mean outside it both equal its AUC. On a bootstrap sample they stray
    from it by independent errors, which add up to the sample's own (DeLong, DeLong and Clarke-Pearson, 1988)."""
    outside, inside, whole = np.split(sums, 3, axis=-1)
    total = truth.sum(axis=-1, keepdims=True)
    by_class = np.clip(inside / truth + outside / (total - truth) - whole / total, 0, 1)
    defined = (truth > 0) & (np.count_nonzero(truth, axis=-1, keepdims=True) > 1)
    weights = defined * truth if weighted else defined
    return np.where(defined, by_class * weights, 0.0).sum(axis=-1) / weights.sum(axis=-1)


SCORES = {
    measure.name: measure
    for measure in (
        Score("f1_micro", "correct", _mean),
        Score("accuracy", "correct", _mean),
        Score("balanced_accuracy", "predictions", partial(_averaged, "recall", "true")),
        *(
            Score(rate + suffix, "predictions", partial(_averaged, rate, average))
            for rate in ("f1", "precision", "recall")
            for suffix, average in (("_macro", "macro"), ("_weighted", "weighted"), ("", "last"))
        ),
        Score("matthews_corrcoef", "predictions", partial(_chance_corrected, True)),
        Score("cohen_kappa", "predictions", partial(_chance_corrected, False)),
        Score("roc_auc", "placements", partial(_area, False)),
        Score("roc_auc_ovr", "placements", partial(_area, False)),
        Score("roc_auc_ovr_weighted", "placements", partial(_area, True)),
        Score("neg_log_loss", "log_probability", _mean),
        Score("neg_mean_cost", "cost", _mean),
    )
}
_ALIASES = {
    "mcc": "matthews_corrcoef",
    "kappa": "cohen_kappa",
    "cohen_kappa_score": "cohen_kappa",
    "auc": "roc_auc",
    "log_loss": "neg_log_loss",
    "cost": "neg_mean_cost",
}


def offered_scores() -> list[Score]:
    """Return the scores that a form offers besides the default."""
    names = ("balanced_accuracy", "f1_macro", "f1_weighted", "matthews_corrcoef", "cohen_kappa", "roc_auc")
    return [SCORES[name] for name in (*names, "neg_log_loss")]


def choose_measure(scoring: object, n_classes: int, has_cost: bool) -> Score:
    if scoring is None:
        return SCORES["neg_mean_cost" if has_cost else "f1_micro"]
    if not isinstance(scoring, str):
        raise SapwoodError("search.scoring_by_name", names=list(SCORES))
    name = _ALIASES.get(scoring, scoring)
    if name not in SCORES:
        raise SapwoodError("settings.unknown", option="scoring", value=scoring, hint=suggestion(scoring, SCORES))
    if name in ("f1", "precision", "recall") and n_classes != 2:
        raise SapwoodError("search.two_classes_only", name=name, count=n_classes)
    return SCORES[name]
