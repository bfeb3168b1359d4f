"""Writes down a job twice over: as the command, and as the Python script, that repeat it."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from sapwood.data.files import TrainingTable
from sapwood.language import say
from sapwood.workflow.jobs import Data, TuneJob

_LINE = 100
_LISTS = ("names", "missing", "features", "ignore", "categorical", "class_order")


def as_command(job: TuneJob) -> str:
    """Files go by their names alone, since the command stands in a report that is sent to others."""
    data, request = job.data, job.request
    options = _changed(data.options) | _changed(data.roles) | {"class_order": data.class_order}
    options |= _search_options(job) | {"seed": request.seed}
    words = ["sapwood", "tune", _file_word(data)]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            text = _option_text(name, value)
            words += [f"--{flag}={text}"] if text.startswith("-") or not text else [f"--{flag}", text]
    return subprocess.list2cmdline(words) if os.name == "nt" else " ".join(map(_quoted, words))


def _file_word(data: Data) -> str:
    if _is_built_in(data.path):
        return data.path
    name = data.name or Path(data.path).name
    return f"./{name}" if name.startswith("-") else name


def _quoted(word: str) -> str:
    """`shlex` would also quote every Chinese word, which needs no quotes."""
    return word if word and all(letter.isalnum() or letter in "-_=:,./" for letter in word) else shlex.quote(word)


def _option_text(name: str, value: Any) -> str:
    if name in _LISTS:
        return ",".join('"' + each.replace('"', '""') + '"' if set(each) & set(',，"') else each for each in value)
    if isinstance(value, Mapping):
        pairs = [
            (key if inner is None else f"{key}->{inner}", amount)
            for key, row in value.items()
            for inner, amount in (row.items() if isinstance(row, Mapping) else [(None, row)])
        ]
        return ",".join(f"{key}={_option_text(name, amount)}" for key, amount in pairs)
    if isinstance(value, range):
        return f"{value.start}:{value[-1]}" + (f":{value.step}" if value.step > 1 else "")
    if isinstance(value, list | tuple):
        return ",".join(_option_text(name, each) for each in value)
    return "none" if value is None else str(value)


def as_script(job: TuneJob, table: TrainingTable) -> str:
    """Everything of the user's goes through `repr`, so that it stays data."""
    data, roles, target = job.data, job.data.roles, table.target.name
    features = table.features.columns
    by_role = {"sample_weight": table.weight, "groups": table.group, "time": table.time}
    left_out = [column.name for column in table.reading.columns if column.role == "ignored"]
    reading = {"categorical": roles.categorical or None, "ignore": left_out or None}
    renamed = {"folds": "cv", "seed": "random_state"}
    search = {renamed.get(name, name): value for name, value in _search_options(job).items()}
    search |= {"categorical_features": table.categorical or None, "class_order": data.class_order}
    search["random_state"] = job.request.seed
    path = data.path if _is_built_in(data.path) else str(Path(data.path).resolve())
    fitting = [
        "X",
        "table[TARGET]",
        *(f"{role}=table[{each.name!r}]" for role, each in by_role.items() if each is not None),
    ]
    lines = [
        f'"""{say("cli.script_title", job.lang)}"""',
        "",
        *["from pathlib import Path", ""] * bool(data.name),
        "from sapwood import TreeSearchCV, read_table",
        "",
        f"DATA = Path(__file__).parent / {data.name!r}" if data.name else f"DATA = {path!r}",
        f"TARGET = {target!r}",
        _wrapped("FEATURES = [", [repr(name) for name in features], "]"),
        "",
        _wrapped("table = read_table(", ["DATA", "target=TARGET", *_keywords(reading | _changed(data.options))], ")"),
        *["table = table.filter(table[TARGET].is_not_null())"] * (table.rows is not None),
        "X = {name: table[name] for name in FEATURES}",
        "",
        _wrapped("search = TreeSearchCV(", _keywords(search), ")"),
        _wrapped("search.fit(", fitting, ")"),
        "",
        "print(search.best_params_, search.expected_score_)",
        'search.save("retrained.json")',
    ]
    return "\n".join(lines) + "\n"


def _search_options(job: TuneJob) -> dict[str, Any]:
    request = _changed(job.request)
    options = request.pop("options", {})
    return {"algorithm": request.get("algorithm"), **options, **_changed(job.validation), **request}


def _changed(record: Any) -> dict[str, Any]:
    usual = type(record)()
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {name: value for name, value in values.items() if value != getattr(usual, name)}


def _keywords(values: Mapping[str, Any]) -> list[str]:
    listed = {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
    return [f"{name}={value!r}" for name, value in listed.items() if value is not None]


def _wrapped(opening: str, items: Sequence[str], closing: str) -> str:
    line = opening + ", ".join(items) + closing
    return line if len(line) <= _LINE else "\n".join([opening, *(f"    {item}," for item in items), closing])


def _is_built_in(path: str) -> bool:
    return path == "-" or path.startswith("example:")
