"""A note for each row whose value was missing or unseen at a split, and a summary of them."""

import numpy as np
import polars as pl

from sapwood.arrays import Array
from sapwood.describe.sentence_column import sentence_column
from sapwood.language import Language, Message, say
from sapwood.language.spelling import one_line
from sapwood.model.model import Model
from sapwood.model.prediction import first_detours
from sapwood.model.splits import Fallback, Route
from sapwood.model.values import Values

_MOST_VALUES_NAMED = 5
_MOST_COLUMNS_NAMED = 5
_FATES: dict[Route, str] = {Fallback.STOP: "stopped", Fallback.SHARE: "shared"}
_GAP = "\0"
"""Holds a value's place in a sentence. `one_line` keeps it out of column names."""


def note_column(model: Model, values: Values, table: pl.DataFrame, lang: Language) -> tuple[pl.Series, list[Message]]:
    """Return each row's note on the first missing or unseen value that it met, or null, and a summary by column."""
    detours = first_detours(model.tree, values)
    rows = np.flatnonzero(detours >= 0)
    nodes = detours[rows]
    places = model.tree.nodes["column"][nodes]
    touched: list[Array] = []
    notes: list[pl.Series] = []
    unseen: list[Message] = []
    missing: list[Message] = []
    for j in np.flatnonzero(np.bincount(places)).tolist():
        name, own_rows, own_nodes = model.columns[j].name, rows[places == j], nodes[places == j]
        blank = np.isnan(values.column(j)[own_rows])
        if blank.any():
            touched.append(own_rows[blank])
            notes.append(sentence_column(own_nodes[blank], lambda node: _note(model, node, None, lang), {}))
            missing.append(Message("explain.missing_summary", column=one_line(name), count=int(blank.sum())))
        if not blank.all():
            touched.append(own_rows[~blank])
            found = table[name].gather(touched[-1]).cast(pl.String)
            notes.append(_unseen_notes(model, own_nodes[~blank], found, lang))
            unseen.append(_unseen_summary(name, found))
    index = np.zeros(values.n_rows, np.uint32)
    if touched:
        index[np.concatenate(touched)] = np.arange(1, len(rows) + 1)
    column = pl.concat([pl.Series([None], dtype=pl.String), *notes]).gather(index).alias("note")
    return column, _first_few(unseen, "explain.more_unseen") + _first_few(missing, "explain.more_missing")


def _note(model: Model, node: int, value: str | None, lang: Language) -> str:
    split = model.tree.splits[node]
    route = split.missing if value is None else split.unseen
    fate = _FATES.get(route, "with_blanks" if split.saw_missing else "with_most")
    column, then = one_line(model.columns[split.column].name), say(f"explain.{fate}", lang)
    key = "explain.missing" if value is None else "explain.unseen"
    return say(key, lang, column=column, value=value, node=node, fate=then)


def _unseen_notes(model: Model, nodes: Array, found: pl.Series, lang: Language) -> pl.Series:
    before = sentence_column(nodes, lambda node: _note(model, node, _GAP, lang).partition(_GAP)[0], {})
    after = sentence_column(nodes, lambda node: _note(model, node, _GAP, lang).partition(_GAP)[2], {})
    return before + found + after


def _unseen_summary(name: str, found: pl.Series) -> Message:
    distinct = found.unique(maintain_order=True)
    named = [f"'{one_line(value)}'" for value in distinct.head(_MOST_VALUES_NAMED)]
    named += ["…"] * (len(distinct) > len(named))
    return Message("explain.unseen_summary", column=one_line(name), count=len(found), values=named)


def _first_few(messages: list[Message], key: str) -> list[Message]:
    rest = len(messages) - _MOST_COLUMNS_NAMED
    return [*messages[:_MOST_COLUMNS_NAMED], Message(key, count=rest)] if rest > 1 else messages
