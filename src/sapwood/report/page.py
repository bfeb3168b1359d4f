"""Gathers the report's parts and fills its page."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from sapwood.describe.rules import Rule, closing_lines, leaf_rules
from sapwood.language import Language, Message, say
from sapwood.model.model import Model
from sapwood.plot.charts.importance import importance_scene
from sapwood.plot.charts.sizes import sizes_scene
from sapwood.plot.colours import category_colour
from sapwood.plot.targets.classes.confusion import commonest
from sapwood.plot.targets.classes.roc import roc_scene
from sapwood.plot.text import shorten
from sapwood.report.explorer import make_explorer
from sapwood.report.rendering import ASSETS, BASE_CSS, fill
from sapwood.report.sentences import conclusion, score_name, spell_interval, spell_score
from sapwood.report.svg import scene_svg
from sapwood.validate.classes.evaluation import class_evaluation
from sapwood.version import __version__

if TYPE_CHECKING:
    from sapwood.data.files import Reading
    from sapwood.search.result import Search
    from sapwood.validate.classes.evaluation import ClassEvaluation

MOST_BYTES = 3_000_000
_ROOMS = (2_100_000, 900_000, 300_000)
"""Bytes for what clicks show. Nearly every page fits with the first."""
_MOST_RULES, _MOST_RULE_CHARACTERS, _LONGEST_CONDITION, _MOST_MEASURED = 200, 100_000, 600, 100


@dataclass(frozen=True)
class Provenance:
    """Where a search came from."""

    command: str = ""
    source: str = ""
    """The name of the table's file."""
    reading: "Reading | None" = None
    notes: Sequence[Message] = ()
    """From reading the file."""


def build_report(search: "Search", provenance: Provenance, lang: Language) -> str:
    for room in _ROOMS:
        page = _page(search, provenance, room, lang)
        if len(page.encode()) < MOST_BYTES:
            break
    return page


def _page(search: "Search", provenance: Provenance, room: int, lang: Language) -> str:
    model, evaluation = search.model, class_evaluation(search.evaluation())
    script = "".join(_asset(f"{name}.js") for name in ("viewer", "report"))
    return fill(
        "report.html",
        lang,
        search=search,
        model=model,
        provenance=provenance,
        version=__version__,
        sentences=conclusion(search, lang),
        score_name=score_name(search),
        expected=spell_score(search, search.expected_score.value),
        interval=spell_interval(search),
        baseline=spell_score(search, search.baseline),
        notes=[note.text(lang) for note in search.notes],
        explorer=make_explorer(search, room, lang),
        rules=_heaviest_rules(model, lang),
        closing_lines=_closing_lines(model, lang),
        colours={name: category_colour(label) for label, name in enumerate(model.classes)},
        measures=_measures(evaluation, lang),
        scores=_scores(evaluation, lang),
        sizes=scene_svg(sizes_scene(search, lang), say("plot.sizes_title", lang)),
        roc=scene_svg(roc_scene(evaluation, lang), say("plot.roc_title", lang)),
        importance=scene_svg(importance_scene(model, lang), say("plot.importance_title", lang)),
        style=Markup(_asset(BASE_CSS.name) + _asset("report.css")),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


def _heaviest_rules(model: Model, lang: Language) -> list[Rule]:
    rules, room = [], _MOST_RULE_CHARACTERS
    for rule in sorted(leaf_rules(model, lang), key=lambda rule: -rule.rows)[:_MOST_RULES]:
        conditions = tuple(shorten(condition, 1, _LONGEST_CONDITION) for condition in rule.conditions)
        room -= sum(len(condition) + 20 for condition in conditions)
        if room < 0:
            break
        rules.append(replace(rule, conditions=conditions))
    return rules


def _closing_lines(model: Model, lang: Language) -> list[str]:
    """Where they are long, the sentences under the tree say the same."""
    lines = closing_lines(model, lang) if model.tree.n_leaves <= _MOST_RULES else []
    return lines if sum(map(len, lines)) < _MOST_RULE_CHARACTERS // 10 else []


def _measures(evaluation: "ClassEvaluation", lang: Language) -> dict[str, Any]:
    from sapwood.validate.classes.evaluation import COUNTS, RATES

    labels, table = commonest(evaluation.confusion.sum(axis=1), _MOST_MEASURED), evaluation.measures

    def line(name: Any, place: int) -> tuple[Any, list[float], list[float]]:
        return name, [table[each][place] for each in COUNTS], [table[each][place] for each in RATES]

    return {
        "headings": [say(f"scores.{name}", lang) for name in COUNTS + RATES],
        "classes": [line(evaluation.classes[label], label) for label in labels],
        "averages": [line(say("scores.macro", lang), -2), line(say("scores.micro", lang), -1)],
    }


def _scores(evaluation: "ClassEvaluation", lang: Language) -> list[tuple[str, float]]:
    from sapwood.validate.scores import SCORES

    return [(SCORES[name].title.text(lang), SCORES[name].shown(score)) for name, score in evaluation.scores.items()]
