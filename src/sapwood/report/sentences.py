"""What a search found, in plain sentences."""

import math
from typing import TYPE_CHECKING, Any

from sapwood.language import Language, Message, say
from sapwood.language.spelling import one_line
from sapwood.model.model import Model
from sapwood.plot.charts.heatmap import setting_text
from sapwood.plot.numbers import score_text, share_text

if TYPE_CHECKING:
    from sapwood.search.result import Search


def conclusion(search: "Search", lang: Language) -> list[str]:
    """Return what to expect on new rows, the baseline, the tree's size and how it was chosen."""
    lines = [*_expectation(search, lang), _size(search.model, lang), _choice(search, lang)]
    remark = search.scoring.remark
    return lines if remark is None else [*lines, remark.text(lang)]


def spell_score(search: "Search", score: float) -> str:
    """Return a score as people say it: an accuracy as a percentage, and a loss without its minus sign."""
    return share_text(score, 1) if search.scoring.is_percentage else score_text(search.scoring.shown(score))


def spell_interval(search: "Search") -> dict[str, str]:
    low, high = sorted(search.expected_score[1:], key=search.scoring.shown)
    return {"low": spell_score(search, low), "high": spell_score(search, high)}


def score_name(search: "Search") -> Message:
    """The conclusion says once that micro-F1 is accuracy, and from then on it is called that."""
    return search.scoring.plain_title


def cell_text(search: "Search", cell: int, lang: Language) -> str:
    """Return a cell's settings, such as "gini, at most 3 splits"."""
    parts = [_setting(name, value, lang) for name, value in search.grid.params[cell].items()]
    return say("conditions.list", lang, items=parts)


def _setting(name: str, value: Any, lang: Language) -> str:
    if name == "criterion":
        return value
    if name == "max_splits" and value is not None:
        return say("report.at_most", lang, count=value)
    return say("report.setting", lang, name=say(f"scores.{name}", lang), value=setting_text(value, lang))


def _expectation(search: "Search", lang: Language) -> list[str]:
    measure, value = search.scoring, search.expected_score.value
    if math.isnan(value):
        return [say("report.expected_unknown", lang, score=score_name(search))]
    lines = [
        say(
            "report.expected",
            lang,
            score=score_name(search),
            value=spell_score(search, value),
            **spell_interval(search),
        )
    ]
    if not math.isnan(search.baseline):
        name = one_line(search.baseline_answer)
        key = "report.baseline_loss" if measure.is_loss else "report.baseline"
        lines.append(say(key, lang, name=name, value=spell_score(search, search.baseline)))
    return lines


def _size(model: Model, lang: Language) -> str:
    tree = model.tree
    if not tree.n_splits:
        return say("report.single_leaf", lang, name=one_line(model.classes[tree.statistics.answers[0]]))
    sizes = {"count": tree.n_splits, "leaves": tree.n_leaves, "used": len(model.tested_columns)}
    columns = say("report.columns", lang, count=len(model.columns))
    return say("report.size", lang, target=one_line(model.target.name), columns=columns, **sizes)


def _choice(search: "Search", lang: Language) -> str:
    cell = search.chosen
    if len(search.scores) == 1:
        key = "only_cell"
    elif search.named_cell is not None:
        key = "chose_by_hand"
    elif math.isnan(search.scores[cell]):
        key = "chose_smallest"
    else:
        key = "chose_best" if cell == search.best else "chose_simplest"
    scores = {name: spell_score(search, search.scores[at]) for name, at in (("value", cell), ("best", search.best))}
    tried = {"cells": len(search.scores), "folds": search.folds.description}
    return say(f"report.{key}", lang, cell=cell_text(search, cell, lang), **scores, **tried)
