"""Finds the options that a job was given, since only those need repeating."""

from dataclasses import fields
from typing import Any

from sapwood.workflow.jobs import TuneJob


def changed_fields(record: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that are not at their defaults."""
    usual = type(record)()
    changed = {}
    for field in fields(record):
        value = getattr(record, field.name)
        if value != getattr(usual, field.name):
            changed[field.name] = value
    return changed


def search_options(job: TuneJob) -> dict[str, Any]:
    """Return the options of the tree, the folds and the search, in that order. None stands for a default."""
    request = changed_fields(job.request)
    algorithm = request.pop("algorithm", None)
    tree_options = request.pop("options", {})
    return {"algorithm": algorithm, **tree_options, **changed_fields(job.validation), **request}
