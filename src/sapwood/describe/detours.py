"""A note for each row whose value was missing or unseen at a split."""

import numpy as np
import polars as pl

from sapwood.arrays import Array
from sapwood.describe.detour_summaries import ColumnDetours, DetourCause, DetourSummary, first_few
from sapwood.describe.sentence_column import sentence_column
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.model import Model
from sapwood.model.prediction import first_detours
from sapwood.model.splits import Fallback, Route, Split
from sapwood.model.tree import Tree
from sapwood.model.values import Values

_MOST_VALUES_NAMED = 5
_GAP = "\0"
"""Holds a value's place in a sentence. `one_line` keeps it out of column names."""


def note_column(
    model: Model, values: Values, table: pl.DataFrame, lang: Language
) -> tuple[pl.Series, list[DetourSummary]]:
    """Return each row's note on the first missing or unseen value that it met, or null, and a summary by column."""
    nodes = first_detours(model.tree, values)
    notes: list[tuple[Array, pl.Series]] = []
    missing: list[ColumnDetours] = []
    unseen: list[ColumnDetours] = []

    for place, rows in _rows_by_column(model.tree, nodes).items():
        name = model.columns[place].name
        is_missing = np.isnan(values.column(place)[rows])

        missing_rows = rows[is_missing]
        if len(missing_rows):
            notes.append((missing_rows, _missing_notes(model, nodes[missing_rows], lang)))
            missing.append(ColumnDetours(cause=DetourCause.MISSING, column=name, n_rows=len(missing_rows)))

        unseen_rows = rows[~is_missing]
        if len(unseen_rows):
            found = table[name].gather(unseen_rows).cast(pl.String)
            notes.append((unseen_rows, _unseen_notes(model, nodes[unseen_rows], found, lang)))
            unseen.append(_unseen_summary(name, found))

    return _in_row_order(notes, values.n_rows), [*first_few(unseen), *first_few(missing)]


def _rows_by_column(tree: Tree, nodes: Array) -> dict[int, Array]:
    """Group the rows that have a node, and not -1, by the place of the column that it tests."""
    rows = np.flatnonzero(nodes >= 0)
    met = nodes[rows]

    column_of_node = np.zeros(len(tree), np.int32)
    for node in _distinct(met):
        column_of_node[node] = tree.splits[node].column
    places = column_of_node[met]
    return {place: rows[places == place] for place in _distinct(places)}


def _distinct(numbers: Array) -> list[int]:
    """Counting small numbers is quicker than sorting them."""
    return np.flatnonzero(np.bincount(numbers)).tolist()


def _in_row_order(notes: list[tuple[Array, pl.Series]], n_rows: int) -> pl.Series:
    """Make one column from pairs of rows and their notes."""
    pieces = [pl.Series([None], dtype=pl.String)]
    index = np.zeros(n_rows, np.uint32)
    start = 1
    for rows, texts in notes:
        pieces.append(texts)
        index[rows] = np.arange(start, start + len(rows))
        start += len(rows)
    return pl.concat(pieces).gather(index).alias("note")


def _missing_notes(model: Model, nodes: Array, lang: Language) -> pl.Series:
    def note(node: int) -> str:
        split = model.tree.splits[node]
        column = one_line(model.names[split.column])
        return say("explain.missing", lang, column=column, node=node, fate=_fate(split, split.missing, lang))

    return sentence_column(nodes, note, {})


def _unseen_notes(model: Model, nodes: Array, found: pl.Series, lang: Language) -> pl.Series:
    def around_value(node: int) -> list[str]:
        split = model.tree.splits[node]
        column = one_line(model.names[split.column])
        fate = _fate(split, split.unseen, lang)
        return say("explain.unseen", lang, column=column, value=_GAP, node=node, fate=fate).split(_GAP)

    before = sentence_column(nodes, lambda node: around_value(node)[0], {})
    after = sentence_column(nodes, lambda node: around_value(node)[1], {})
    return before + found + after


def _fate(split: Split, route: Route, lang: Language) -> str:
    if route is Fallback.STOP:
        return say("explain.stopped", lang)
    if route is Fallback.SHARE:
        return say("explain.shared", lang)
    if split.saw_missing:
        return say("explain.with_blanks", lang)
    return say("explain.with_most", lang)


def _unseen_summary(name: str, found: pl.Series) -> ColumnDetours:
    distinct = found.unique(maintain_order=True)
    return ColumnDetours(
        cause=DetourCause.UNSEEN,
        column=name,
        n_rows=len(found),
        examples=tuple(distinct.head(_MOST_VALUES_NAMED)),
        has_more_values=len(distinct) > _MOST_VALUES_NAMED,
    )
