"""Turns parsed arguments into what the workflow takes."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from sapwood.data.files import ReadOptions, Roles, read_table
from sapwood.errors import SapwoodError, suggestion
from sapwood.options.table import OPTIONS
from sapwood.workflow.jobs import Data

Record = TypeVar("Record")


def filled(kind: type[Record], arguments: Namespace) -> Record:
    """Make a dataclass from the options of the same names."""
    given = {field.name: getattr(arguments, field.name, None) for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in given.items() if value is not None})


def training_data(arguments: Namespace) -> Data:
    return Data(arguments.data, filled(ReadOptions, arguments), filled(Roles, arguments), arguments.class_order)


def tree_options(arguments: Namespace) -> dict[str, Any]:
    options = {name: value for name in OPTIONS if (value := getattr(arguments, name)) is not None}
    for name in options.keys() & {"class_weight", "prior", "cost"}:
        options[name] = _by_class(name, options[name])
    if "cost" in options:
        options["cost"] = _cost(options["cost"])
    return options


def input_files(arguments: Namespace) -> list[str]:
    named = [getattr(arguments, name, None) for name in ("data", "model", "predict", "highlight")]
    return [path for path in (*named, *(getattr(arguments, "cost", None) or ())) if isinstance(path, str)]


def picture_formats(arguments: Namespace) -> list[str]:
    from sapwood.plot.painting.files import FORMATS

    formats = [name.lower().lstrip(".") for name in arguments.pictures]
    for name in formats:
        if name not in FORMATS:
            raise SapwoodError("settings.unknown", option="--pictures", value=name, hint=suggestion("", FORMATS))
    return formats


def _by_class(name: str, given: list[Any]) -> Any:
    """Join the amounts of an option that was given several times."""
    if len(given) == 1:
        return given[0]
    for each in given:
        if isinstance(each, str):
            raise SapwoodError("cli.by_class", option=name.replace("_", "-"), value=each)
    return {key: amount for each in given for key, amount in each.items()}


def _cost(given: str | dict[str, float]) -> dict[str, Any]:
    """`true=5`, `true->predicted=5`, or a file whose first column names the true classes and header the predicted."""
    if isinstance(given, str):
        if not Path(given).is_file():
            raise SapwoodError("cli.cost_form", value=given)
        predicted = read_table(given, header=True).columns
        matrix = read_table(given, header=True, target=predicted[0])
        return {str(row[0]): dict(zip(predicted[1:], row[1:], strict=True)) for row in matrix.iter_rows()}
    costs: dict[str, Any] = {}
    for key, amount in given.items():
        true, arrow, predicted_class = (part.strip() for part in key.partition("->"))
        if true in costs and not (arrow and isinstance(costs[true], dict)):
            raise SapwoodError("cli.cost_twice", name=true)
        costs[true] = costs.get(true, {}) | {predicted_class: amount} if arrow else amount
    return costs
