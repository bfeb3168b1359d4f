"""Finds one column's best split of a node, and leaves it in the column's record of `Scratch.found`."""

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import BY_CUT, BY_DECLARED_VALUE, BY_SUBSET, C45_TIE, IS_MISSING, LEARN_SIDE, OWN_BRANCH
from sapwood.kernels.memory import wide
from sapwood.kernels.records import (
    INFORMATION,
    LEFT,
    MISSING,
    NO_GAIN_FOUND,
    POOL,
    SIZE,
    TOTAL,
    WEIGHT,
    Orderings,
    Scratch,
    Sorter,
    Table,
)
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.split import cuts
from sapwood.kernels.split.criteria import ENTROPY, gain_of, information, leaves_enough
from sapwood.kernels.split.groups import (
    copy_sums,
    gather,
    groups_from_histogram,
    groups_from_rows,
    missing_from_histogram,
    zero_sums,
)
from sapwood.kernels.split.multiway import charge_for_cuts, score_branches
from sapwood.kernels.split.sorting import sort_span
from sapwood.kernels.split.subsets import search_subsets

_C45_LARGEST_SIDE_LIMIT = 25.0
_BINNED = -1


@inlined
def load_column(j: int, rows: Array, histogram: Array, table: Table, scratch: Scratch, sorter: Sorter) -> int:
    """Sum the rows that lack the column in `MISSING`. Sort the others and return how many, unless bins serve."""
    if histogram.size and table.columns[j]["n_bins"]:
        missing_from_histogram(histogram, table.columns[j], scratch)
        return _BINNED
    n_known = gather(rows, table.layout[j], table.labels, scratch, sorter)
    sort_span(sorter, wide(0), n_known)
    return n_known


@inlined
def set_pool(column: Record, has_missing: int, rules: Record, xlogx: Array, scratch: Scratch) -> bool:
    """Work out what a split of this column shares out and how small a side may be. Return whether it may split."""
    scope, total, missing, pool = scratch.scope[0], scratch.sums[TOTAL], scratch.sums[MISSING], scratch.sums[POOL]
    k, policy = scope["k"], rules["missing_policy"]
    for j in range(k + INFORMATION + 1):
        pool[j] = total[j]
    if has_missing and policy != LEARN_SIDE:
        for j in range(k + SIZE + 1):
            pool[j] -= missing[j]
        if policy == OWN_BRANCH:
            pool[k + INFORMATION] -= information(missing, k, xlogx)
        elif rules["criterion"] == ENTROPY:
            pool[k + INFORMATION] = information(pool, k, xlogx)
    scope["min_size"], scope["min_weight"], scope["gap"] = rules["min_leaf"], rules["min_weight"], column["gap"]
    if rules["gain_ratio"]:
        by_share = 0.1 * pool[k + WEIGHT] / rules["declared_classes"]
        if column["method"] == BY_CUT and by_share > rules["min_leaf"] + C45_TIE:
            scope["min_size"] = max(rules["min_leaf"], min(by_share, _C45_LARGEST_SIDE_LIMIT))
        scope["min_size"] -= C45_TIE
    return not (has_missing and policy == OWN_BRANCH and missing[k + SIZE] < rules["min_leaf"])


@inlined
def search_cuts(
    j: int,
    opening: bool,
    floor: float,
    rows: Array,
    n_sorted: int,
    histogram: Array,
    rules: Record,
    table: Table,
    scratch: Scratch,
    sorter: Sorter,
) -> bool:
    """Scan sorted rows or bin edges or, when `opening`, the bins that could reach `floor`.

    Return whether the column may hold more than one value here.
    """
    column, found, k = table.columns[j], scratch.found[j], scratch.scope[0]["k"]
    varies, both_sides = True, found["saw_missing"] > 0 and rules["missing_policy"] == LEARN_SIDE
    for side in range(1, -1 if both_sides else 0, -1):
        if side:
            zero_sums(scratch.sums[LEFT], k)
        else:
            copy_sums(scratch.sums[LEFT], scratch.sums[MISSING], k)
        if n_sorted != _BINNED:
            values, items = sorter.values[:n_sorted], sorter.items[:n_sorted]
            cuts.scan_rows(values, items, sorter.keys, side, found, table.labels, table.xlogx, scratch)
            varies = n_sorted > 0 and values[0] < values[-1]
            continue
        n_groups = groups_from_histogram(histogram, column, table.edges, scratch)
        if not opening:
            cuts.scan_edges(n_groups, side, 1 - column["exact"], found, table.xlogx, scratch)
        if column["exact"]:
            varies = n_groups > 1
            continue
        to_beat = (found["gain"] if rules["thorough"] else max(floor, found["gain"])) - 4 * scratch.scope[0][
            "tolerance"
        ]
        n_open = cuts.mark_open_bins(n_groups, to_beat, not opening, table.xlogx, scratch)
        found["bounded"], found["may_win"] = 1 - rules["thorough"], found["may_win"] | (n_open > 0)
        if opening and n_open:
            cuts.scan_open_bins(rows, j, n_groups, n_open, side, table, scratch, sorter)
    if rules["gain_ratio"] and found["gain"] > NO_GAIN_FOUND:
        charge_for_cuts(found, table.xlogx, scratch)
    return varies


@step
def search_levels(
    j: int,
    n_sorted: int,
    histogram: Array,
    rules: Record,
    table: Table,
    scratch: Scratch,
    sorter: Sorter,
    orderings: Orderings,
) -> bool:
    """Put the levels and their branches in the column's span of the `found_` arrays. Return whether it has two."""
    column, found = table.columns[j], scratch.found[j]
    if n_sorted == _BINNED:
        zero_sums(scratch.sums[LEFT], scratch.scope[0]["k"])
        n_levels = groups_from_histogram(histogram, column, table.edges, scratch)
    else:
        n_levels = groups_from_rows(sorter.values[:n_sorted], sorter.items[:n_sorted], table.labels, scratch)
    values, branches = scratch.found_values[column["level_start"] :], scratch.found_branches[column["level_start"] :]
    if column["method"] != BY_DECLARED_VALUE:  # Declared levels are there already.
        for level in range(n_levels):
            values[level], branches[level] = scratch.group_values[level], level
    if column["method"] != BY_SUBSET:
        score_branches(n_levels, column, found, table.xlogx, scratch)
    else:
        learns_side = rules["missing_policy"] == LEARN_SIDE
        search_subsets(n_levels, learns_side, found, branches, table.xlogx, scratch, sorter, orderings)
    return n_levels > 1


@step
def try_is_missing(found: Record, xlogx: Array, scratch: Scratch) -> None:
    """Offer the split of known from missing. It comes last, so it must be strictly better."""
    scope, total, missing = scratch.scope[0], scratch.sums[TOTAL], scratch.sums[MISSING]
    k = scope["k"]
    if leaves_enough(scope, missing[k + SIZE], missing[k + WEIGHT], total):
        candidate = gain_of(scope["criterion"], missing, total, k, xlogx)
        if candidate > found["gain"] + scope["tolerance"]:
            found["gain"], found["test"], found["missing"], found["rough"] = candidate, IS_MISSING, 1, 0
            found["branches"], found["level_count"], found["low"] = 2, 0, np.inf
