"""Turns the form on a table's page into the job that the command would build."""

from collections.abc import Callable, Mapping
from typing import Any

from sapwood.app.preview import Preview, key
from sapwood.app.records import Form
from sapwood.errors import SapwoodError
from sapwood.kernels.split.criteria import CRITERIA
from sapwood.language import Language, Message
from sapwood.options import parsing
from sapwood.options.algorithms import ALGORITHMS, recipe_of
from sapwood.options.table import OPTIONS
from sapwood.search.run import SearchRequest
from sapwood.validate.folds import Validation
from sapwood.workflow.jobs import TuneJob

PRESETS = {"coarse": 4, "medium": 20, "fine": 100}
"""The most splits, as in MATLAB's Classification Learner."""
AXES: dict[str, Callable[[str], Any]] = {
    "max_splits": parsing.whole_numbers,
    "max_depth": parsing.whole_numbers,
    "min_samples_leaf": parsing.whole_numbers,
    "min_samples_split": parsing.whole_numbers,
    "ccp_alpha": parsing.decimals,
    "confidence": parsing.decimals,
}
MOST_CLASSES_PAIRED, MOST_CLASSES_PRICED = 8, 100
_SETTINGS = (
    "algorithm",
    "size",
    "scoring",
    "select",
    "class_weight",
    "criterion",
    "validation",
    "folds",
    "repeats",
    "seed",
)


def algorithms_with(option: str) -> list[str]:
    """The page hides a field from the other algorithms, and a hidden field does not count."""
    if option == "criterion":
        return [name for name, recipe in ALGORITHMS.items() if recipe.only_criterion is None]
    return list(OPTIONS[option].defaults)


def is_changed(form: Form) -> bool:
    """Return whether any setting of the search is not its default, which the form leaves empty."""
    return any(name in _SETTINGS or name.startswith("cost") for name in form)


def make_job(preview: Preview, form: Form, lang: Language, cell: Mapping[str, Any] | None = None) -> TuneJob:
    if preview.fault:
        raise SapwoodError(preview.fault)
    algorithm, seed = form.get("algorithm", "cart"), _given(form, seed=int)
    options = {
        name: value for name, value in _options(form, preview, algorithm).items() if algorithm in algorithms_with(name)
    }
    request = SearchRequest(
        algorithm, options, form.get("scoring") or None, cell or form.get("select", "simplest"), **seed
    )
    return TuneJob(preview.data, request, Validation(**_validation(form), **seed), lang=lang)


def _options(form: Form, preview: Preview, algorithm: str) -> dict[str, Any]:
    only = recipe_of(algorithm).only_criterion
    criteria, size = [only] if only else list(CRITERIA), form.get("size", "")
    options: dict[str, Any] = {}
    if size in PRESETS:
        options["max_splits"] = PRESETS[size]
    elif size == "grid":
        options |= _given(form, **{name: read for name, read in AXES.items() if algorithm in algorithms_with(name)})
    if form.get("criterion") in criteria:
        options["criterion"] = form["criterion"]
    if form.get("class_weight"):
        options["class_weight"] = form["class_weight"]
    if algorithm in algorithms_with("cost") and (cost := _cost(form, [str(name) for name in preview.classes])):
        options["cost"] = cost
    return options


def _validation(form: Form) -> dict[str, Any]:
    if form.get("validation") != "holdout":
        return _given(form, folds=int, repeats=int)
    percent = _given(form, holdout=float).get("holdout", 25)
    if not 0 < percent < 100:
        raise SapwoodError("app.bad_holdout", value=form["holdout"])
    return {"holdout": percent / 100, **_given(form, repeats=int)}


def _cost(form: Form, classes: list[str]) -> dict[str, Any]:
    """Return the prices that are not 1: by kind of error where the classes are few, and else by missed class."""

    def priced(fields: dict[str, str]) -> dict[str, float]:
        amounts = {name: _read("cost", form.get(field, "").strip() or "1", float) for name, field in fields.items()}
        return {name: amount for name, amount in amounts.items() if amount != 1}

    if len(classes) > MOST_CLASSES_PAIRED:
        return priced({true: f"cost{key(true)}" for true in classes})
    rows = {true: priced({answer: f"cost{key(true, answer)}" for answer in classes}) for true in classes}
    return {true: row for true, row in rows.items() if row}


def _given(form: Form, **readers: Callable[[str], Any]) -> dict[str, Any]:
    return {name: _read(name, text, read) for name, read in readers.items() if (text := form.get(name, "").strip())}


def _read(name: str, text: str, read: Callable[[str], Any]) -> Any:
    try:
        return read(text)
    except SapwoodError:
        raise
    except ValueError:
        option = Message(f"scores.{name}" if name in AXES else f"app.{name}")
        raise SapwoodError(
            "app.bad_value", option=option, value=text, form=Message(f"cli.form_{read.__name__}")
        ) from None
