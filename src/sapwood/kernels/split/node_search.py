"""Finds the exact best split of one node.

Columns are searched from the node's histogram where it has one, and otherwise from its sorted rows. Bin edges give a
floor under the best gain; a second pass then opens only the bins whose ceiling reaches that floor.
"""

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import BY_CUT, C45_TIE, IS_MISSING, LEAF, LEARN_SIDE, OWN_BRANCH, SHARE, SHARE_OUT, STOP, TIE
from sapwood.kernels.memory import wide
from sapwood.kernels.records import (
    INFORMATION,
    MASK_BITS,
    MISSING,
    NO_GAIN_FOUND,
    SIZE,
    TOTAL,
    WEIGHT,
    Orderings,
    Scratch,
    Sorter,
    Table,
)
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.split.column_search import load_column, search_cuts, search_levels, set_pool, try_is_missing
from sapwood.kernels.split.criteria import ENTROPY, GINI, TWOING, gain_limit, information
from sapwood.kernels.split.multiway import best_gain_ratio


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
    orderings: Orderings,
) -> int:
    """Fill `scratch.found` and return the winning column, or -1. `histogram` is empty if the node has none."""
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
        if not opening:
            _reset(found)
        if (opening and not found["may_win"]) or (j < MASK_BITS and (node["constant"] >> j) & 1):
            continue
        n_sorted = load_column(j, rows, histogram, table, scratch, sorter)
        found["saw_missing"] = scratch.sums[MISSING, k + WEIGHT] > 0
        if not set_pool(column, found["saw_missing"], rules, table.xlogx, scratch):
            continue
        if column["method"] == BY_CUT:
            varies = search_cuts(j, opening, floor, rows, n_sorted, histogram, rules, table, scratch, sorter)
        else:
            varies = search_levels(j, n_sorted, histogram, rules, table, scratch, sorter, orderings)
        if found["saw_missing"]:
            if rules["missing_policy"] == LEARN_SIDE or rules["missing_policy"] == OWN_BRANCH:
                try_is_missing(found, table.xlogx, scratch)
        elif not varies and j < MASK_BITS:
            node["constant"] |= 1 << j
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
