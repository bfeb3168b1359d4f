"""The rules that the report has room for."""

from dataclasses import replace

from sapwood.describe.conditions import route_notes
from sapwood.describe.rules import Rule, closing_lines, leaf_rules
from sapwood.language import Language
from sapwood.model.model import Model
from sapwood.plot.text import shorten

_MOST_RULES = 200
_MOST_CHARACTERS = 100_000
_MOST_CLOSING_CHARACTERS = 10_000
_LONGEST_CONDITION = 600
_MARKUP_PER_CONDITION = 20


def widest_rules(model: Model, lang: Language) -> list[Rule]:
    """Return the rules that cover the most training rows, in that order."""
    ranked = sorted(leaf_rules(model, lang), key=lambda rule: -rule.rows)

    rules = []
    n_characters = 0
    for rule in ranked[:_MOST_RULES]:
        conditions = tuple(shorten(condition, 1, _LONGEST_CONDITION) for condition in rule.conditions)
        n_characters += sum(len(condition) + _MARKUP_PER_CONDITION for condition in conditions)
        if n_characters > _MOST_CHARACTERS:
            break
        rules.append(replace(rule, conditions=conditions))
    return rules


def lines_under_rules(model: Model, lang: Language) -> list[str]:
    """Return what becomes of a row that meets no rule. Where that is long, the notes on routes say the same."""
    if model.tree.n_leaves <= _MOST_RULES:
        lines = closing_lines(model, lang)
        if lines and sum(map(len, lines)) < _MOST_CLOSING_CHARACTERS:
            return lines
    return route_notes(model, lang)
