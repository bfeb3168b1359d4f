"""The fields that price a tree's mistakes: one for each kind where the classes are few, and else one for each class."""

from collections.abc import Sequence
from typing import Any

from sapwood.app.forms.fields import field_key, field_text, read_field
from sapwood.app.stored import Form
from sapwood.columns import Level
from sapwood.language import Message

_MOST_CLASSES_PAIRED = 8
_MOST_CLASSES_PRICED = 100
_PREFIX = "cost"
_USUAL_PRICE = 1


def is_offered(classes: Sequence[Level]) -> bool:
    return 1 < len(classes) <= _MOST_CLASSES_PRICED


def is_by_pair(classes: Sequence[Level]) -> bool:
    return len(classes) <= _MOST_CLASSES_PAIRED


def cost_field(*classes: Level) -> str:
    """Return the name of the field for a missed class, or for a true class and a wrong answer."""
    return _PREFIX + field_key(*classes)


def is_cost_field(name: str) -> bool:
    return name.startswith(_PREFIX)


def read_costs(form: Form, classes: Sequence[Level]) -> dict[str, Any]:
    """Return the prices that are not 1, as the option `cost` takes them."""
    if not is_by_pair(classes):
        return _unusual_prices(form, {true: cost_field(true) for true in classes})

    costs = {}
    for true in classes:
        prices = _unusual_prices(form, {answer: cost_field(true, answer) for answer in classes})
        if prices:
            costs[str(true)] = prices
    return costs


def _unusual_prices(form: Form, field_by_class: dict[Level, str]) -> dict[str, float]:
    prices = {}
    for name, field in field_by_class.items():
        text = field_text(form, field)
        price = read_field(text, float, Message("app.cost")) if text else _USUAL_PRICE
        if price != _USUAL_PRICE:
            prices[str(name)] = price
    return prices
