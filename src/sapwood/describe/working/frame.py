"""The working as a frame."""

from typing import Any

import polars as pl

from sapwood.describe.working.candidates import candidate_figures
from sapwood.describe.working.nodes import node_workings
from sapwood.language import Language
from sapwood.model.model import Model

_NODE_FIELDS: dict[str, Any] = {"node": int, "path": str, "rows": float, "counts": str, "impurity": float}


def working_frame(model: Model, lang: Language) -> pl.DataFrame:
    """Return one line for each node and candidate column, and one for a node that has no candidates."""
    candidate_fields: dict[str, Any] = {
        "column": str,
        "split": str,
        **dict.fromkeys(candidate_figures(model), float),
        "winner": bool,
        "tied": bool,
        "remark": str,
    }

    lines = []
    for work in node_workings(model, lang):
        of_node = [getattr(work, name) for name in _NODE_FIELDS]
        outcome = work.verdict[-1]
        for candidate in work.candidates:
            of_candidate = [getattr(candidate, name) for name in candidate_fields]
            lines.append([*of_node, *of_candidate, outcome])
        if not work.candidates:
            blanks = [None] * len(candidate_fields)
            lines.append([*of_node, *blanks, outcome])
    return pl.DataFrame(lines, schema=_NODE_FIELDS | candidate_fields | {"outcome": str}, orient="row")
