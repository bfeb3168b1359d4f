"""Finds the exact best split of one node.

Columns are searched from the node's histogram where it has one, and otherwise from its sorted rows. Bin edges give a
floor under the best gain; a second pass then opens only the bins whose ceiling reaches that floor.
"""

import numpy as np

from sapwood.kernels import cuts
from sapwood.kernels.criteria import gain_limit, gain_of, information, leaves_enough
from sapwood.kernels.groups import (
    copy_sums,
    gather,
    groups_from_histogram,
    groups_from_rows,
    missing_from_histogram,
    zero_sums,
)
from sapwood.kernels.memory import Array, Record, wide
from sapwood.kernels.multiway import best_gain_ratio, charge_for_cuts, score_branches
from sapwood.kernels.records import (
    BY_CUT,
    BY_DECLARED_VALUE,
    BY_SUBSET,
    C45_TIE,
    ENTROPY,
    GINI,
    INFORMATION,
    LEARN_SIDE,
    LEFT,
    MASK_BITS,
    MISSING,
    NO_GAIN_FOUND,
    OWN_BRANCH,
    POOL,
    SHARE_OUT,
    SIZE,
    TIE,
    TOTAL,
    TWOING,
    WEIGHT,
    Orderings,
    Scratch,
    Sorter,
    Table,
)
from sapwood.kernels.routing import IS_MISSING, LEAF, SHARE, STOP
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.sorting import sort_span
from sapwood.kernels.subsets import search_subsets

_C45_LARGEST_SIDE_LIMIT = 25.0


@step
def search_node(
    node: Record,
    rows: Array,
    class_weights: Array,
    histogram: Array,
    rules: Record,
    table: Table,
    scratch: Scratch,
    sorter: Sorter,
    orderings: Orderings | None,
) -> int:
    """Fill `scratch.found` and return the winning column, or -1. `histogram` is empty if the node has none.

    `orderings` is None for a table with no column to split by subsets, which then never compiles that search.
    """
    _enter(rows.size, class_weights, rules, table.xlogx, scratch)
    k, tolerance = scratch.scope[0]["k"], scratch.scope[0]["tolerance"]
    perfect = gain_limit(rules["criterion"], class_weights, table.xlogx) - tolerance
    wants_every_column = rules["gain_ratio"] or node["working_budget"] >= 1
    floor, n_columns = NO_GAIN_FOUND, table.columns.size
    # One loop makes both passes, so that its body is compiled once.
    for turn in range(2 * n_columns if histogram.size else n_columns):
        opening = turn >= n_columns
        j = turn - n_columns if opening else turn
        column, found = table.columns[j], scratch.found[j]
        binned = histogram.size > 0 and column["n_bins"] > 0
        if not opening:
            _reset(found)
        if (opening and not found["may_win"]) or (j < MASK_BITS and (node["constant"] >> j) & 1):
            continue

        n_known = wide(0)
        if binned:
            missing_from_histogram(histogram, column, scratch)
        else:
            n_known = gather(rows, table.layout[j], table.labels, scratch, sorter)
            sort_span(sorter, wide(0), n_known)
        values, items = sorter.values[:n_known], sorter.items[:n_known]
        has_missing = scratch.sums[MISSING, k + WEIGHT] > 0
        if not _set_pool(column, has_missing, rules, table.xlogx, scratch):
            continue

        both_sides = has_missing and rules["missing_policy"] == LEARN_SIDE and column["method"] == BY_CUT
        n_groups = wide(0)
        for side in range(1, -1 if both_sides else 0, -1):
            if side:
                zero_sums(scratch.sums[LEFT], k)
            else:
                copy_sums(scratch.sums[LEFT], scratch.sums[MISSING], k)
            if binned:
                n_groups = groups_from_histogram(histogram, column, table.edges, scratch)
            if column["method"] != BY_CUT:
                break
            if not binned:
                cuts.scan_rows(values, items, sorter.keys, side, found, table.labels, table.xlogx, scratch)
                continue
            if not opening:
                cuts.scan_edges(n_groups, side, 1 - column["exact"], found, table.xlogx, scratch)
            if column["exact"]:
                continue
            to_beat = (found["gain"] if rules["thorough"] else max(floor, found["gain"])) - 4 * tolerance
            n_open = cuts.mark_open_bins(n_groups, to_beat, not opening, table.xlogx, scratch)
            found["bounded"], found["may_win"] = 1 - rules["thorough"], found["may_win"] | (n_open > 0)
            if opening and n_open:
                cuts.scan_open_bins(rows, j, n_groups, n_open, side, table, scratch, sorter)

        is_constant = (n_groups == 1 and column["exact"]) if binned else n_known > 0 and values[0] == values[-1]
        if is_constant and not has_missing and j < MASK_BITS:
            node["constant"] |= 1 << j
        if column["method"] != BY_CUT:
            if not binned:
                n_groups = groups_from_rows(values, items, table.labels, scratch)
            _list_levels(n_groups, column, scratch)
            if column["method"] != BY_SUBSET:
                score_branches(n_groups, column, found, table.xlogx, scratch)
            elif orderings is not None:
                learns_side, sides = (
                    rules["missing_policy"] == LEARN_SIDE,
                    scratch.found_branches[column["level_start"] :],
                )
                search_subsets(n_groups, learns_side, found, sides, table.xlogx, scratch, sorter, orderings)
        elif rules["gain_ratio"] and found["gain"] > NO_GAIN_FOUND:
            charge_for_cuts(found, table.xlogx, scratch)
        if has_missing:
            found["saw_missing"] = 1
            if rules["missing_policy"] == LEARN_SIDE or rules["missing_policy"] == OWN_BRANCH:
                _try_is_missing(found, table.xlogx, scratch)
        floor = max(floor, found["gain"])
        if found["gain"] >= perfect and not (wants_every_column or histogram.size):
            n_columns = j + 1
            break

    for j in range(n_columns):
        _route_missing(scratch.found[j], rules["missing_policy"], scratch.sums[TOTAL, k + WEIGHT])
    if rules["gain_ratio"]:
        return best_gain_ratio(node, scratch.found, table.columns, scratch.sums[TOTAL, k + WEIGHT])
    for j in range(n_columns):
        if scratch.found[j]["gain"] > NO_GAIN_FOUND and scratch.found[j]["gain"] >= floor - tolerance:
            return j
    return -1


@inlined
def _enter(n_rows: int, class_weights: Array, rules: Record, xlogx: Array, scratch: Scratch) -> None:
    """List the node's classes, so that all later work is in proportion to them and not to the table's."""
    scope, total = scratch.scope[0], scratch.sums[TOTAL]
    k, whole = wide(0), 0.0
    for label in range(class_weights.size):
        if class_weights[label] > 0:
            scratch.present[k], scratch.local[label], total[k] = label, k, class_weights[label]
            k, whole = k + 1, whole + class_weights[label]
    total[k + WEIGHT], total[k + SIZE] = whole, whole if rules["gain_ratio"] else float(n_rows)
    total[k + INFORMATION] = information(total, k, xlogx) if rules["criterion"] == ENTROPY else 0.0
    scope["k"], scope["by_weight"] = k, rules["gain_ratio"]
    scope["criterion"] = GINI if rules["criterion"] == TWOING and k == 2 else rules["criterion"]
    scope["tolerance"] = whole * (C45_TIE if rules["gain_ratio"] else TIE)


@inlined
def _reset(found: Record) -> None:
    found["gain"], found["penalty"], found["test"], found["branches"] = NO_GAIN_FOUND, 0.0, LEAF, 2
    found["level_count"] = found["rough"] = found["bounded"] = found["may_win"] = found["saw_missing"] = found[
        "passed_over"
    ] = 0


@inlined
def _set_pool(column: Record, has_missing: bool, rules: Record, xlogx: Array, scratch: Scratch) -> bool:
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
def _list_levels(n_levels: int, column: Record, scratch: Scratch) -> None:
    """Give each level a branch in the column's span of the `found_` arrays. Declared levels are there already."""
    start = column["level_start"]
    for level in range(0 if column["method"] == BY_DECLARED_VALUE else n_levels):
        scratch.found_values[start + level], scratch.found_branches[start + level] = scratch.group_values[level], level


@step
def _try_is_missing(found: Record, xlogx: Array, scratch: Scratch) -> None:
    """Offer the split of known from missing. It comes last, so it must be strictly better."""
    scope, total, missing = scratch.scope[0], scratch.sums[TOTAL], scratch.sums[MISSING]
    k = scope["k"]
    if leaves_enough(scope, missing[k + SIZE], missing[k + WEIGHT], total):
        candidate = gain_of(scope["criterion"], missing, total, k, xlogx)
        if candidate > found["gain"] + scope["tolerance"]:
            found["gain"], found["test"], found["missing"], found["rough"] = candidate, IS_MISSING, 1, 0
            found["branches"], found["level_count"], found["low"] = 2, 0, np.inf


@inlined
def _route_missing(found: Record, policy: int, whole: float) -> None:
    if found["test"] == IS_MISSING:
        return
    if policy == LEARN_SIDE:
        if not found["saw_missing"]:
            found["missing"] = 0 if 2 * found["left_weight"] > whole else 1
    elif policy == OWN_BRANCH and found["saw_missing"]:
        found["missing"] = found["branches"]
        found["branches"] += 1
    else:
        found["missing"] = SHARE if policy == SHARE_OUT else STOP
