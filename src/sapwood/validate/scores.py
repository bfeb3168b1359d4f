"""The one table of scores. Each kind of target has its entries in its own folder."""

from collections.abc import Mapping
from typing import Any

from sapwood.errors import SapwoodError, suggestion
from sapwood.targets.target import Target
from sapwood.validate.classes.scores import CLASS_SCORES
from sapwood.validate.scoring import Score

SCORES: dict[str, Score] = {score.name: score for score in CLASS_SCORES}


def scores_for(target: Target) -> list[Score]:
    return [score for score in SCORES.values() if score.task == target.task]


def offered_scores(target: Target | None) -> list[Score]:
    """Return the scores that a form offers besides the default. Until the target is known, any may prove to apply."""
    scores = SCORES.values() if target is None else scores_for(target)
    return [score for score in scores if score.is_offered]


def listed_scores(target: Target, has_cost: bool) -> list[Score]:
    """Return the scores that an evaluation lists."""
    return [score for score in scores_for(target) if score.is_listed or (has_cost and score.is_for_costs)]


def choose_score(name: object, target: Target, options: Mapping[str, Any]) -> Score:
    """Return the score of that name or alias. For None, return the default under the tree `options` given."""
    scores = scores_for(target)
    if name is None:
        if options.get("cost") is not None:
            for score in scores:
                if score.is_for_costs:
                    return score
        return next(score for score in scores if score.is_default)

    names = [score.name for score in scores]
    if not isinstance(name, str):
        raise SapwoodError("search.scoring_by_name", names=names)
    for score in scores:
        if name == score.name or name in score.aliases:
            score.check(target)
            return score
    raise SapwoodError("settings.unknown", option="scoring", value=name, hint=suggestion(name, names))
