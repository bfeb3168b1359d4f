"""One plain rule for each leaf.

`leaf_rules` is complete for rows without missing or unseen values, and with each rule's `also` for every row under
cart. For the other algorithms `closing_lines` says what becomes of a row that meets no rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from sapwood.columns import Level
from sapwood.describe.conditions import Path, Unstated, condition_text, join_conditions, paths, unstated, value_text
from sapwood.describe.long_lists import MOST_LISTED, long_list
from sapwood.language import Language, say
from sapwood.language.spelling import either, one_line
from sapwood.model.condition import Condition
from sapwood.model.model import Model
from sapwood.targets.summary import NodeSummary

if TYPE_CHECKING:
    import polars as pl

_WIDTH_OF_LISTS = 100
_ALSO_KEYS = {
    Unstated(missing=True, unseen=False): "conditions.also_missing",
    Unstated(missing=True, unseen=True): "conditions.also_either",
    Unstated(missing=False, unseen=True): "conditions.also_unseen",
}


@dataclass(frozen=True)
class Rule:
    """The figures count training rows, unweighted. They are None where there were none to count."""

    summary: NodeSummary
    conditions: tuple[str, ...]
    text: str
    """The whole of "IF ... THEN ..."."""
    why: str | None
    """A sentence, if the answer would look like a mistake beside the leaf's rows."""
    also: str | None
    """A sentence, if the rule also takes missing or unseen values that its conditions do not mention."""

    @property
    def node(self) -> int:
        return self.summary.node

    @property
    def prediction(self) -> Level:
        return self.summary.answer

    @property
    def rows(self) -> float:
        return self.summary.rows

    @property
    def coverage(self) -> float | None:
        return self.summary.coverage

    @property
    def figures(self) -> dict[str, float | None]:
        """How well the answer fits. The names depend on the kind of target."""
        return self.summary.rule_figures()

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.why, self.also) if note]


def leaf_rules(model: Model, lang: Language, abridge: bool = True) -> list[Rule]:
    """Return the rules in the order that the tree is read, left to right."""
    # Neighbouring leaves share most of their conditions.
    text_of = cache(partial(condition_text, model, lang=lang, abridge=abridge))
    unstated_of = cache(partial(unstated, model))

    rules = []
    for node, path in paths(model):
        if node in model.tree.splits:
            continue
        summary = model.summary(node)
        conditions = tuple(map(text_of, path.values()))
        rule = Rule(
            summary=summary,
            conditions=conditions,
            text=_if_then(model, conditions, summary, lang),
            why=summary.caveat(lang),
            also=_also(model, path, unstated_of, lang),
        )
        rules.append(rule)
    return rules


def closing_lines(model: Model, lang: Language) -> list[str]:
    """Return what becomes of a row that meets no rule: a sentence, then any further rules. Empty if none can."""
    tree = model.tree
    if tree.shares_rows:
        return [say("conditions.rules_are_shared", lang)]
    if not any(split.stops for split in tree.splits.values()):
        return []

    answers = tree.statistics.answers.tolist()
    parents = tree.parent.tolist()
    text_of = cache(partial(condition_text, model, lang=lang, in_full=True))
    rules = []
    for node, path in paths(model):
        # A node that answers as its parent does needs no line: the parent's catches its rows.
        if node and node in tree.splits and answers[node] != answers[parents[node]]:
            conditions = tuple(map(text_of, path.values()))
            rules.append(_if_then(model, conditions, model.summary(node), lang))

    otherwise = say("conditions.otherwise", lang, answer=_conclusion(model, model.summary(0)))
    return [say("conditions.rules_fall_back", lang), *reversed(rules), otherwise]


def rules_frame(model: Model, lang: Language) -> "pl.DataFrame":
    import polars as pl

    rules = leaf_rules(model, lang)
    leaves = [rule.node for rule in rules]
    figures = [{"rows": rule.rows, "coverage": rule.coverage, **rule.figures} for rule in rules]
    space = say("conditions.space", lang)

    columns = [
        pl.Series("leaf", leaves),
        pl.Series("rule", [rule.text for rule in rules]),
        model.target.answer_series(model.tree.statistics.answers[leaves]).alias("prediction"),
    ]
    for name in figures[0]:
        columns.append(pl.Series(name, [of_rule[name] for of_rule in figures], dtype=pl.Float64))
    columns.append(pl.Series("note", [space.join(rule.notes) or None for rule in rules], dtype=pl.String))
    if _whole_lists(model, lang):
        columns.append(pl.Series("whole_rule", [rule.text for rule in leaf_rules(model, lang, abridge=False)]))
    return pl.DataFrame(columns)


def rules_text(model: Model, lang: Language) -> str:
    blocks = [_rule_lines(rule, lang) for rule in leaf_rules(model, lang)]
    if closing := closing_lines(model, lang):
        blocks.append(closing)
    if model.tree.has_counts:
        blocks.append([model.summary(0).rule_figures_note(lang)])
    if whole_lists := _whole_lists(model, lang):
        blocks += [[say("conditions.whole_lists", lang)], *whole_lists]
    return "\n\n".join("\n    ".join(lines) for lines in blocks) + "\n"


def _whole_lists(model: Model, lang: Language) -> list[list[str]]:
    """Return lines for each condition that the rules cut short: its text there, then all of its list."""
    if not any(len(model.columns[place].levels) > MOST_LISTED for place in model.tested_columns):
        return []

    splits = model.tree.splits
    has_closing_rules = any(split.stops for split in splits.values())
    stated = (path for node, path in paths(model) if node not in splits or has_closing_rules)
    conditions = dict.fromkeys(condition for path in stated for condition in path.values())

    blocks = []
    for condition in conditions:
        column = model.columns[condition.column]
        levels = long_list(column, condition)
        if levels is not None and levels.n_hidden:
            words = [value_text(column, value) for value in levels.values]
            blocks.append([condition_text(model, condition, lang), *_wrapped(words, lang)])
    return blocks


def _wrapped(words: list[str], lang: Language) -> list[str]:
    """Return a list as lines, which never break inside a value."""
    n_per_line = max(1, _WIDTH_OF_LISTS // (max(map(len, words)) + 2))
    starts = range(0, len(words), n_per_line)
    return [say("conditions.list", lang, items=words[start : start + n_per_line]) for start in starts]


def _rule_lines(rule: Rule, lang: Language) -> list[str]:
    lines = [rule.text]
    if rule.rows:
        lines.append(rule.summary.rule_figures_text(lang))
    elif rule.coverage is not None:
        lines.append(say("conditions.no_figures", lang, node=rule.node))
    return lines + rule.notes


def _if_then(model: Model, conditions: Sequence[str], summary: NodeSummary, lang: Language) -> str:
    conclusion = _conclusion(model, summary)
    if not conditions:
        return say("conditions.always", lang, answer=conclusion)
    joined = join_conditions(conditions, "conditions.rule_and", lang)
    return say("conditions.rule", lang, conditions=joined, answer=conclusion)


def _conclusion(model: Model, summary: NodeSummary) -> str:
    return f"{one_line(model.target.name)} = {summary.answer_text}"


def _also(model: Model, path: Path, unstated_of: Callable[[Condition], Unstated], lang: Language) -> str | None:
    names_by_key: dict[str, list[str]] = {}
    for condition in path.values():
        key = _ALSO_KEYS.get(unstated_of(condition))
        if key is not None:
            name = one_line(model.columns[condition.column].name)
            names_by_key.setdefault(key, []).append(name)
    if not names_by_key:
        return None

    cases = [say(key, lang, columns=either(names, lang)) for key, names in names_by_key.items()]
    return say("conditions.also", lang, cases=say("conditions.or_when", lang).join(cases))
