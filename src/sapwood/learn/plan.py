"""Translates a table and an algorithm's recipe into the records that the growing kernels read."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.kernels import codes, records
from sapwood.kernels.codes import BY_CUT, BY_DECLARED_VALUE, BY_VALUE
from sapwood.kernels.records import Table
from sapwood.kernels.split.criteria import CRITERIA
from sapwood.learn.weighting import Weighting, weigh
from sapwood.options.algorithms import ALGORITHMS, Recipe
from sapwood.options.table import Settings

MOST_ROWS_WORKED_IN_FULL = 1000
"""Up to here the working shows every column's true best cut, which on a larger table would slow the fit."""
_MANY_LEVELS = 0.3
"""C4.5 leaves a column with this many levels a row out of its average gain."""
_C45_GAP, _C45_NARROW = 1e-5, 1e-3
"""C4.5 cuts only between values more than the gap apart. We spare narrow columns, which that would leave unused."""
_EXACT_BIN_COST, _INEXACT_BIN_COST = 0.2, 0.25
"""What one bin of one class costs at a node, in rows sorted."""


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    settings: Settings
    recipe: Recipe
    weighting: Weighting
    table: Table
    rules: Array
    level_room: Array
    """By column, the most levels that a node can hold, with one more for missing values. 0 where it is cut."""
    declared_levels: dict[int, Array]
    shares_rows: bool


def make_plan(dataset: Dataset, settings: Settings, rows: Array | None = None, thorough: bool = False) -> Plan:
    """Plan a tree on some `rows` exactly as if they were the whole table."""
    recipe, bins, weighting = ALGORITHMS[settings.algorithm], dataset.bins(), weigh(dataset, settings, rows)
    rows = weighting.rows
    columns = np.zeros(len(dataset.columns), records.COLUMN)
    level_room, declared = np.zeros(len(columns), np.int64), {}
    for j, column in enumerate(dataset.columns):
        if column.kind == "category":
            columns["method"][j], level_room[j] = recipe.categories, len(column.levels) + 1
            if recipe.categories == BY_DECLARED_VALUE:
                declared[j] = _declared_levels(dataset, j, rows)
                columns["n_declared"][j] = len(declared[j])
        elif recipe.most_values_branched and _has_few_values(dataset, j, rows, recipe.most_values_branched):
            columns["method"][j], level_room[j] = BY_VALUE, recipe.most_values_branched + 1
        elif recipe.ranks_by_gain_ratio and _spans_more_than(dataset.values.column(j), rows, _C45_NARROW):
            columns["gap"][j] = _C45_GAP
    columns["level_start"] = level_room.cumsum() - level_room
    if recipe.ranks_by_gain_ratio:
        few_levels = columns["n_declared"] < _MANY_LEVELS * len(rows)
        columns["averaged"] = few_levels | (not few_levels.any())

    binning = bins.columns
    # Only a search for the one best cut can use bins of several values; C4.5 must also count all the cuts.
    usable = (binning["n_bins"] > 1) & (
        (binning["exact"] > 0) | ((columns["method"] == BY_CUT) & (not recipe.ranks_by_gain_ratio))
    )
    columns["first_bin"], columns["exact"], columns["n_bins"] = (
        binning["first_bin"],
        binning["exact"],
        usable * binning["n_bins"],
    )

    shares_rows = recipe.missing == codes.SHARE_OUT and any(
        np.isnan(dataset.values.column(j)).any() for j in range(len(columns))
    )
    first_bins = binning["first_bin"].astype(np.uint32)
    table = Table(
        dataset.values.layout, dataset.y, weighting.weights, bins.codes, first_bins, bins.edges, columns, _xlogx()
    )
    rules = np.zeros(1, records.RULES)
    rule = rules[0]
    rule["criterion"], rule["missing_policy"] = CRITERIA[settings.criterion].code, recipe.missing
    rule["zero_gain"], rule["gain_ratio"] = recipe.splits_without_gain, recipe.ranks_by_gain_ratio
    rule["min_leaf"], rule["quantum"] = settings.min_samples_leaf, weighting.quantum
    rule["key_unit"], rule["most_levels"] = weighting.total * codes.TIE, level_room.max()
    rule["min_weight"] = (settings.min_weight_fraction_leaf or 0) * weighting.total
    rule["thorough"] = thorough and len(rows) <= MOST_ROWS_WORKED_IN_FULL
    rule["rows_per_class"] = _rows_per_class(binning, usable)
    if recipe.ranks_by_gain_ratio:
        rule["declared_classes"] = getattr(dataset.target, "n_declared", None) or np.count_nonzero(dataset.totals(rows))
    return Plan(dataset, settings, recipe, weighting, table, rules, level_room, declared, shares_rows)


def _rows_per_class(binning: Array, usable: Array) -> float:
    n_usable = np.count_nonzero(usable)
    if 8 * n_usable < len(usable):
        return np.inf
    return float(binning["n_bins"] @ np.where(binning["exact"], _EXACT_BIN_COST, _INEXACT_BIN_COST)) / n_usable


def _declared_levels(dataset: Dataset, j: int, rows: Array) -> Array:
    if j in dataset.declared_columns:
        return np.arange(len(dataset.columns[j].levels), dtype=np.float64)
    found = dataset.values.column(j)[rows]
    return np.flatnonzero(np.bincount(found[found >= 0].astype(np.intp))).astype(np.float64)


def _has_few_values(dataset: Dataset, j: int, rows: Array, limit: int) -> bool:
    binning = dataset.bins().columns[j]
    if binning["exact"] and 0 < binning["n_bins"] <= limit + 1:
        return True
    column = dataset.values.column(j)
    return all(np.count_nonzero(~np.isnan(np.unique(column[some]))) <= limit for some in (rows[:200], rows))


def _spans_more_than(column: Array, rows: Array, width: float) -> bool:
    return any(np.fmax.reduce(column[some]) > float(np.fmin.reduce(column[some])) + width for some in (rows[:50], rows))


@cache
def _xlogx() -> Array:
    counts = np.arange(1 << 15, dtype=np.float64)
    return counts * np.log2(np.maximum(counts, 1))
