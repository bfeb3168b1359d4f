"""A reason for every prediction, and a note wherever a value was missing or unseen."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from sapwood.arrays import Array
from sapwood.data.frames.features import encode_new
from sapwood.describe.conditions import Condition, Path, describe, path_to
from sapwood.describe.rules import join_conditions, why_not_commonest
from sapwood.describe.wording import class_counts, one_line
from sapwood.export.series import level_series
from sapwood.language import Language, Message, say
from sapwood.model.model import Model
from sapwood.model.prediction import Answers, answer, first_detours
from sapwood.model.splits import splits_of
from sapwood.model.tree import LEVELS, SHARE, STOP
from sapwood.model.values import Values

_MOST_VALUES_NAMED = 5
_MOST_COLUMNS_NAMED = 5
_GAP = "\0"
"""Holds a value's place in a sentence. `one_line` keeps it out of column names."""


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
    answers = answer(model.tree, values)
    prediction = level_series(model.classes).gather(answers.labels)
    return pl.DataFrame({"prediction": prediction, **reason_columns(model, values, answers, lang)})


def reason_columns(model: Model, values: Values, answers: Answers, lang: Language) -> dict[str, pl.Series]:
    """Return `reason`, `leaf`, `training_rows` and `training_counts`. A row that stopped early has that node's."""
    tree, memo = model.tree, _MEMOS.setdefault(model, {}).setdefault(lang, _Memo())
    # The short wording leaves out missing and unseen values, and would be false of a row that has one.
    keys = 2 * answers.ends.astype(np.int64) + (first_detours(tree, values) >= 0)
    totals = tree.counts.sum(axis=1)
    columns = {
        "reason": _spread(keys, lambda key: _reason(model, key // 2, bool(key % 2), memo, lang), memo.reasons),
        "leaf": pl.Series(answers.ends),
        "training_rows": pl.Series((totals if tree.shares_rows else totals.astype(np.int64)).take(answers.ends)),
        "training_counts": _spread(
            answers.ends, lambda node: class_counts(model.classes, tree.counts[node].tolist(), lang), memo.counts
        ),
    }
    return {name: series.alias(name) for name, series in columns.items()}


def note_column(model: Model, values: Values, table: pl.DataFrame, lang: Language) -> tuple[pl.Series, list[Message]]:
    """Return each row's note on the first missing or unseen value that it met, or null, and a summary by column."""
    detours = first_detours(model.tree, values)
    rows = np.flatnonzero(detours >= 0)
    nodes = detours[rows]
    places = model.tree.nodes["column"][nodes]
    touched: list[Array] = []
    notes: list[pl.Series] = []
    unseen: list[Message] = []
    missing: list[Message] = []
    for j in np.flatnonzero(np.bincount(places)).tolist():
        name, own_rows, own_nodes = model.columns[j].name, rows[places == j], nodes[places == j]
        blank = np.isnan(values.column(j)[own_rows])
        if blank.any():
            touched.append(own_rows[blank])
            notes.append(_spread(own_nodes[blank], lambda node: _note(model, node, None, lang), {}))
            missing.append(Message("explain.missing_summary", column=one_line(name), count=int(blank.sum())))
        if not blank.all():
            touched.append(own_rows[~blank])
            found = table[name].gather(touched[-1]).cast(pl.String)
            notes.append(_unseen_notes(model, own_nodes[~blank], found, lang))
            unseen.append(_unseen_summary(name, found))
    index = np.zeros(values.n_rows, np.uint32)
    if touched:
        index[np.concatenate(touched)] = np.arange(1, len(rows) + 1)
    column = pl.concat([pl.Series([None], dtype=pl.String), *notes]).gather(index).alias("note")
    return column, _first_few(unseen, "explain.more_unseen") + _first_few(missing, "explain.more_missing")


def _spread(keys: Array, word: Callable[[int], str], known: dict[int, str]) -> pl.Series:
    """Return each key's sentence. Rows share the text of their sentences, so a row costs only a reference."""
    present = np.bincount(keys) > 0
    distinct = np.flatnonzero(present).tolist()
    known.update({key: word(key) for key in distinct if key not in known})
    return pl.Series([known[key] for key in distinct], dtype=pl.String).gather((present.cumsum() - 1).take(keys))


def _reason(model: Model, node: int, in_full: bool, memo: _Memo, lang: Language) -> str:
    conditions = []
    for condition in path_to(model, node, memo.paths).values():
        if (condition, in_full) not in memo.conditions:
            memo.conditions[condition, in_full] = describe(model, condition, lang, in_full)
        conditions.append(memo.conditions[condition, in_full])
    key, split = "explain.because" if conditions else "explain.no_splits", splits_of(model.tree).get(node)
    if split is not None:
        lack = "explain.fits_no_branch" if split.test == LEVELS else "conditions.is_missing"
        conditions.append(say(lack, lang, column=one_line(model.columns[split.column].name)))
        key = "explain.because_shared" if split.missing == SHARE else "explain.because_stopped"
    reason = say(key, lang, conditions=join_conditions(tuple(conditions), "conditions.and", lang))
    why = None if key == "explain.because_shared" else why_not_commonest(model, node, lang)
    return reason if why is None else say("explain.with_why", lang, reason=reason, why=why)


def _note(model: Model, node: int, value: str | None, lang: Language) -> str:
    split = splits_of(model.tree)[node]
    route = split.missing if value is None else split.unseen
    fate = {STOP: "stopped", SHARE: "shared"}.get(route, "with_blanks" if split.saw_missing else "with_most")
    column, then = one_line(model.columns[split.column].name), say(f"explain.{fate}", lang)
    key = "explain.missing" if value is None else "explain.unseen"
    return say(key, lang, column=column, value=value, node=node, fate=then)


def _unseen_notes(model: Model, nodes: Array, found: pl.Series, lang: Language) -> pl.Series:
    before = _spread(nodes, lambda node: _note(model, node, _GAP, lang).partition(_GAP)[0], {})
    after = _spread(nodes, lambda node: _note(model, node, _GAP, lang).partition(_GAP)[2], {})
    return before + found + after


def _unseen_summary(name: str, found: pl.Series) -> Message:
    distinct = found.unique(maintain_order=True)
    named = [f"'{one_line(value)}'" for value in distinct.head(_MOST_VALUES_NAMED)]
    named += ["…"] * (len(distinct) > len(named))
    return Message("explain.unseen_summary", column=one_line(name), count=len(found), values=named)


def _first_few(messages: list[Message], key: str) -> list[Message]:
    rest = len(messages) - _MOST_COLUMNS_NAMED
    return [*messages[:_MOST_COLUMNS_NAMED], Message(key, count=rest)] if rest > 1 else messages
