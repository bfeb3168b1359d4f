"""A job as the command that repeats it. Values are spelled as `options.parsing` reads them."""

import os
import shlex
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sapwood.workflow.jobs import TrainingFile, TuneJob
from sapwood.workflow.reproduce.options import changed_fields, search_options

_SAFE_IN_A_SHELL = "-_=:,./"
_UNSAFE_IN_A_LIST = ',，"'


def as_command(job: TuneJob) -> str:
    """Files go by their names alone, since the command stands in a report that is sent to others."""
    data = job.data
    words = ["sapwood", "tune", _file_word(data)]

    table_options = changed_fields(data.options) | changed_fields(data.roles) | {"class_order": data.class_order}
    for name, value in table_options.items():
        words += _option_words(name, value, _names_text)

    tuning_options = search_options(job) | {"seed": job.request.seed}
    for name, value in tuning_options.items():
        words += _option_words(name, value, _value_text)

    if os.name == "nt":
        return subprocess.list2cmdline(words)
    return " ".join(map(_quoted_for_shell, words))


def _file_word(data: TrainingFile) -> str:
    if not data.is_on_disk:
        return data.path
    name = data.name or Path(data.path).name
    return f"./{name}" if name.startswith("-") else name


def _option_words(name: str, value: Any, spell: Callable[[Any], str]) -> list[str]:
    flag = name.replace("_", "-")
    if value is None:
        return []
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]

    text = spell(value)
    if not text or text.startswith("-"):
        return [f"--{flag}={text}"]
    return [f"--{flag}", text]


def _names_text(value: Any) -> str:
    """Spell one of the user's own words, or a list of them."""
    if isinstance(value, list | tuple):
        return ",".join(map(_quoted_for_list, value))
    return str(value)


def _value_text(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, Mapping):
        return _mapping_text(value)
    if isinstance(value, range):
        ends = f"{value.start}:{value[-1]}"
        return f"{ends}:{value.step}" if value.step > 1 else ends
    if isinstance(value, list | tuple):
        return ",".join(map(_value_text, value))
    return str(value)


def _mapping_text(mapping: Mapping[Any, Any]) -> str:
    """Return `a=1,b=2`, or `a->b=1` where a value is itself a mapping."""
    pairs = []
    for key, value in mapping.items():
        if isinstance(value, Mapping):
            pairs += [f"{key}->{inner}={_value_text(amount)}" for inner, amount in value.items()]
        else:
            pairs.append(f"{key}={_value_text(value)}")
    return ",".join(pairs)


def _quoted_for_list(name: str) -> str:
    if not any(mark in name for mark in _UNSAFE_IN_A_LIST):
        return name
    escaped = name.replace('"', '""')
    return f'"{escaped}"'


def _quoted_for_shell(word: str) -> str:
    """`shlex` would also quote every Chinese word, which needs no quotes."""
    if word and all(letter.isalnum() or letter in _SAFE_IN_A_SHELL for letter in word):
        return word
    return shlex.quote(word)
