"""A reason for every prediction."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from sapwood.data.frames.features import encode_new
from sapwood.describe.conditions import Path, condition_text, join_conditions, path_to
from sapwood.describe.sentence_column import sentence_column
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.condition import Condition
from sapwood.model.model import Model
from sapwood.model.prediction import Predictions, first_detours, predict
from sapwood.model.splits import Fallback, LevelSplit
from sapwood.model.values import Values
from sapwood.targets.classes.statistics import class_statistics
from sapwood.targets.classes.summary import class_amounts


@dataclass
class _Memo:
    """What has been worded for one model in one language. It outlives a batch of rows."""

    paths: dict[int, Path] = field(default_factory=dict)
    conditions: dict[tuple[Condition, bool], str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)
    counts: dict[int, str] = field(default_factory=dict)


_MEMOS: WeakKeyDictionary[Model, dict[Language, _Memo]] = WeakKeyDictionary()


def explain(model: Model, X: Any, lang: Language) -> pl.DataFrame:
    values = encode_new(X, model)
    answers = predict(model.tree, values)
    prediction = model.target.answer_series(answers.answers)
    return pl.DataFrame({"prediction": prediction, **reason_columns(model, values, answers, lang)})


def reason_columns(model: Model, values: Values, answers: Predictions, lang: Language) -> dict[str, pl.Series]:
    """Return `reason`, `leaf`, `training_rows` and `training_counts`. A row that stopped early has that node's."""
    tree, memo = model.tree, _MEMOS.setdefault(model, {}).setdefault(lang, _Memo())
    # The short wording leaves out missing and unseen values, and would be false of a row that has one.
    keys = 2 * answers.ends.astype(np.int64) + (first_detours(tree, values) >= 0)
    totals = tree.statistics.rows
    columns = {
        "reason": sentence_column(keys, lambda key: _reason(model, key // 2, bool(key % 2), memo, lang), memo.reasons),
        "leaf": pl.Series(answers.ends),
        "training_rows": pl.Series((totals if tree.shares_rows else totals.astype(np.int64)).take(answers.ends)),
        "training_counts": sentence_column(
            answers.ends,
            lambda node: class_amounts(model.classes, class_statistics(tree.statistics).counts[node].tolist(), lang),
            memo.counts,
        ),
    }
    return {name: series.alias(name) for name, series in columns.items()}


def _reason(model: Model, node: int, in_full: bool, memo: _Memo, lang: Language) -> str:
    conditions = []
    for condition in path_to(model, node, memo.paths).values():
        if (condition, in_full) not in memo.conditions:
            memo.conditions[condition, in_full] = condition_text(model, condition, lang, in_full)
        conditions.append(memo.conditions[condition, in_full])
    key, split = "explain.because" if conditions else "explain.no_splits", model.tree.splits.get(node)
    if split is not None:
        lack = "explain.fits_no_branch" if isinstance(split, LevelSplit) else "conditions.is_missing"
        conditions.append(say(lack, lang, column=one_line(model.columns[split.column].name)))
        key = "explain.because_shared" if split.missing == Fallback.SHARE else "explain.because_stopped"
    reason = say(key, lang, conditions=join_conditions(tuple(conditions), "conditions.and", lang))
    why = None if key == "explain.because_shared" else model.summary(node).caveat(lang)
    return reason if why is None else say("explain.with_why", lang, reason=reason, why=why)
