"""One plain rule for each leaf.

`leaf_rules` is complete for rows without missing or unseen values, and with each rule's `also` for every row under
cart. For the other algorithms `closing_lines` says what becomes of a row that meets no rule.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sapwood.columns import Level
from sapwood.describe.conditions import Path, condition_text, join_conditions, paths, unstated
from sapwood.language import Language, say
from sapwood.language.spelling import count_rows, either, one_line, percent
from sapwood.model.condition import Condition
from sapwood.model.model import Model
from sapwood.targets.classes.statistics import class_statistics

if TYPE_CHECKING:
    import polars as pl

_Z = 1.959963984540054
"""For a 95% interval."""


@dataclass(frozen=True)
class Rule:
    """The figures count training rows, unweighted. They are None where there were none to count."""

    node: int
    conditions: tuple[str, ...]
    text: str
    """The whole of "IF ... THEN ..."."""
    prediction: Level
    rows: float
    coverage: float | None
    accuracy: float | None
    low: float | None
    high: float | None
    """With `low`, Wilson's 95% interval on the accuracy."""
    why: str | None
    """A sentence, if costs or weights made the answer other than the commonest class."""
    also: str | None
    """A sentence, if the rule also takes missing or unseen values that its conditions do not mention."""


def leaf_rules(model: Model, lang: Language) -> list[Rule]:
    """Return the rules in the order that the tree is read, left to right."""
    tree, word = model.tree, _cached_words(model, lang)
    unsaid = cache(lambda condition: unstated(model, condition))
    labels, totals = tree.statistics.answers.tolist(), tree.statistics.rows.tolist()
    rules = []
    for node, path in paths(model):
        if not tree.is_leaf[node]:
            continue
        conditions, rows, label = tuple(map(word, path.values())), totals[node], labels[node]
        accuracy = float(class_statistics(tree.statistics).counts[node, label]) / rows if rows else None
        low, high = (None, None) if accuracy is None else wilson_interval(accuracy, rows)
        text, coverage = _if_then(model, conditions, label, lang), rows / totals[0] if totals[0] else None
        why, also = model.summary(node).caveat(lang), _also(model, path, unsaid, lang)
        rules.append(Rule(node, conditions, text, model.classes[label], rows, coverage, accuracy, low, high, why, also))
    return rules


def closing_lines(model: Model, lang: Language) -> list[str]:
    """Return what becomes of a row that meets no rule: a sentence, then any further rules. Empty if none can."""
    if model.tree.shares_rows:
        return [say("conditions.rules_are_shared", lang)]
    splits, labels, parents = model.tree.splits, model.tree.statistics.answers.tolist(), model.tree.parent.tolist()
    if not any(split.stops for split in splits.values()):
        return []
    # A node that answers as its parent does needs no line: the parent's catches its rows.
    word = _cached_words(model, lang, in_full=True)
    lines = [
        _if_then(model, tuple(map(word, path.values())), labels[node], lang)
        for node, path in paths(model)
        if node and node in splits and labels[node] != labels[parents[node]]
    ]
    last = say("conditions.otherwise", lang, answer=_answer(model, labels[0]))
    return [say("conditions.rules_fall_back", lang), *reversed(lines), last]


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    spread = _Z * _Z / rows
    middle, reach = share + spread / 2, math.sqrt(spread * max(share * (1 - share), 0) + spread * spread / 4)
    return max((middle - reach) / (1 + spread), 0.0), min((middle + reach) / (1 + spread), 1.0)


def rules_frame(model: Model, lang: Language) -> "pl.DataFrame":
    import polars as pl

    rules = leaf_rules(model, lang)
    notes = [say("conditions.space", lang).join(filter(None, (rule.why, rule.also))) or None for rule in rules]
    nodes = [rule.node for rule in rules]
    figures = ("rows", "coverage", "accuracy", "low", "high")
    return pl.DataFrame(
        {
            "leaf": nodes,
            "rule": [rule.text for rule in rules],
            "prediction": model.target.answer_series(model.tree.statistics.answers[nodes]),
            **{name: pl.Series([getattr(rule, name) for rule in rules], dtype=pl.Float64) for name in figures},
            "note": pl.Series(notes, dtype=pl.String),
        }
    )


def rules_text(model: Model, lang: Language) -> str:
    blocks = ["\n    ".join(_rule_lines(rule, lang)) for rule in leaf_rules(model, lang)]
    blocks.append("\n    ".join(closing_lines(model, lang)))
    if model.tree.has_counts:
        blocks.append(say("conditions.figures_note", lang))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _rule_lines(rule: Rule, lang: Language) -> Iterator[str]:
    yield rule.text
    if rule.accuracy is not None:
        figures = {name: percent(getattr(rule, name)) for name in ("coverage", "accuracy", "low", "high")}
        yield say("conditions.figures", lang, node=rule.node, rows=count_rows(rule.rows, lang), **figures)
    elif rule.coverage is not None:
        yield say("conditions.no_figures", lang, node=rule.node)
    yield from filter(None, (rule.why, rule.also))


def _cached_words(model: Model, lang: Language, in_full: bool = False) -> Callable[[Condition], str]:
    return cache(lambda condition: condition_text(model, condition, lang, in_full))


def _if_then(model: Model, conditions: tuple[str, ...], label: int, lang: Language) -> str:
    if not conditions:
        return say("conditions.always", lang, answer=_answer(model, label))
    joined = join_conditions(conditions, "conditions.rule_and", lang)
    return say("conditions.rule", lang, conditions=joined, answer=_answer(model, label))


def _answer(model: Model, label: int) -> str:
    return f"{one_line(model.target.name)} = {one_line(model.classes[label])}"


def _also(model: Model, path: Path, unsaid: Callable[[Condition], tuple[bool, bool]], lang: Language) -> str | None:
    kinds = {(True, False): "also_missing", (True, True): "also_either", (False, True): "also_unseen"}
    names: dict[str, list[str]] = {}
    for condition in path.values():
        if kind := kinds.get(unsaid(condition)):
            names.setdefault(kind, []).append(one_line(model.columns[condition.column].name))
    cases = [say(f"conditions.{kind}", lang, columns=either(columns, lang)) for kind, columns in names.items()]
    return say("conditions.also", lang, cases=say("conditions.or_when", lang).join(cases)) if cases else None
