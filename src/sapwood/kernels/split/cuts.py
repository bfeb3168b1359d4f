"""Finds a numeric column's best cut. The sums in `LEFT` start on the left of every cut."""

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import CUT
from sapwood.kernels.memory import address_of, at, prefetch, read, row_ahead, wide
from sapwood.kernels.records import LEFT, POOL, SIZE, WEIGHT, Scratch, Sorter, Table
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.split.criteria import ceiling, gain, leaves_enough
from sapwood.kernels.split.groups import copy_sums
from sapwood.kernels.split.sorting import sort_span

_BINS_BOUNDED_TOGETHER = 8


@inlined
def _offer(
    found: Record, scope: Record, best: float, low: float, high: float, left_weight: float, side: int, rough: int
) -> None:
    """Keep a cut if it beats the column's best. The lower cut wins a tie, and a real cut replaces a bin edge."""
    lead = best - found["gain"]
    if lead > scope["tolerance"] or (lead >= -scope["tolerance"] and (found["rough"] > rough or low < found["low"])):
        found["gain"], found["low"], found["high"], found["left_weight"] = best, low, high, left_weight
        found["test"], found["missing"], found["rough"] = CUT, side, rough


@step
def scan_rows(
    values: Array, rows: Array, classes: Array, side: int, found: Record, labels: Array, xlogx: Array, scratch: Scratch
) -> None:
    """Offer the best cut between sorted rows. `side` is where the cut sends missing values. `LEFT` is overwritten.

    `classes` is scratch, as long as the rows.
    """
    scope, weights, local = scratch.scope[0], scratch.weights, scratch.local
    k, criterion, by_weight, tolerance = scope["k"], scope["criterion"], scope["by_weight"], scope["tolerance"]
    left, pool = scratch.sums[LEFT], scratch.sums[POOL]
    left_weight, size = left[k + WEIGHT], left[k + SIZE]
    least, most = scope["min_size"], pool[k + SIZE] - scope["min_size"]
    lightest, heaviest = scope["min_weight"], pool[k + WEIGHT] - scope["min_weight"]
    best, best_place, best_weight, n_cuts = -np.inf, -1, 0.0, 0
    gap, follows_cut = scope["gap"], False
    for i in range(rows.size):
        classes[i] = local[labels[rows[i]]]
    for i in range(values.size - 1):
        weight = weights[rows[i]] if weights.size else 1.0
        left[classes[i]] += weight
        left_weight += weight
        size += weight if by_weight else 1.0
        if not (values[i] + gap < values[i + 1] and least <= size <= most and lightest <= left_weight <= heaviest):
            follows_cut = False
            continue
        n_cuts += 1
        # Gain is convex along a run of one class, so a cut inside it loses to one of the run's two ends.
        in_run = follows_cut and classes[i + 1] == classes[i]
        if in_run and i + 2 < values.size and values[i + 1] + gap < values[i + 2]:
            next_weight = weights[rows[i + 1]] if weights.size else 1.0
            if size + (next_weight if by_weight else 1.0) <= most and left_weight + next_weight <= heaviest:
                continue
        follows_cut = True
        candidate = gain(criterion, left, left_weight, pool, k, xlogx)
        if candidate > best + tolerance:
            best, best_place, best_weight = candidate, i, left_weight
    found["n_cuts"] = n_cuts
    if best_place >= 0:
        _offer(found, scope, best, values[best_place], values[best_place + 1], best_weight, side, wide(0))


@step
def scan_edges(n_groups: int, side: int, rough: int, found: Record, xlogx: Array, scratch: Scratch) -> None:
    """Offer the best cut between groups. It is `rough` unless each group holds one value."""
    scope, pool = scratch.scope[0], scratch.sums[POOL]
    k, criterion, tolerance = scope["k"], scope["criterion"], scope["tolerance"]
    best, best_edge, n_cuts = -np.inf, 0, 0
    for edge in range(1, n_groups):
        left = scratch.running[at(edge)]
        apart = scratch.group_values[at(edge - 1)] + scope["gap"] < scratch.group_values[at(edge)]
        if apart and leaves_enough(scope, left[at(k + SIZE)], left[at(k + WEIGHT)], pool):
            n_cuts += 1
            candidate = gain(criterion, left, left[at(k + WEIGHT)], pool, k, xlogx)
            if candidate > best + tolerance:
                best, best_edge = candidate, edge
    found["n_cuts"] = n_cuts
    if best_edge:
        low, high = scratch.group_values[best_edge - 1], scratch.group_values[best_edge]
        _offer(found, scope, best, low, high, scratch.running[best_edge, k + WEIGHT], side, rough)


@step
def mark_open_bins(n_groups: int, floor: float, any_will_do: bool, xlogx: Array, scratch: Scratch) -> int:
    """Give each bin that could hold a cut of `floor` or more a place in the sorter, and return their rows in all.

    `cursors` gets each bin's place by code, or -1. A winning edge is within the ceiling of both its neighbours, so
    both open and the cut is found again between real values. If `any_will_do`, it only tells whether one would.
    """
    scope, pool, running = scratch.scope[0], scratch.sums[POOL], scratch.running
    k, criterion = scope["k"], scope["criterion"]
    least, most = scope["min_size"], pool[k + SIZE] - scope["min_size"]
    n_open, group, one_by_one_until = 0, 0, 0
    while group < n_groups:
        singly = group < one_by_one_until
        end = group + 1 if singly else min(group + _BINS_BOUNDED_TOGETHER, n_groups)
        before, after = running[at(group)], running[at(end)]
        feasible = after[at(k + SIZE)] >= least and before[at(k + SIZE)] <= most
        if not (feasible and ceiling(criterion, before, after, pool, k, xlogx) >= floor):
            group = end
        elif singly and any_will_do:
            return 1
        elif singly:
            if n_open == 0:
                for code in range(scratch.cursors.size):
                    scratch.cursors[code] = -1
            scratch.cursors[scratch.group_bins[group]] = n_open
            n_open += int(after[k + SIZE] - before[k + SIZE])
            group = end
        else:
            one_by_one_until = end
    return n_open


@step
def scan_open_bins(
    rows: Array, j: int, n_groups: int, n_open: int, side: int, table: Table, scratch: Scratch, sorter: Sorter
) -> None:
    """Sort the rows of the marked bins of column `j`, and scan each run of neighbouring bins."""
    cursors, codes = scratch.cursors, table.codes
    for i in range(rows.size):
        prefetch(address_of(codes, row_ahead(rows, i)) + j)
        code = codes[rows[i], at(j)]
        if cursors[code] >= 0:
            sorter.loose_items[at(cursors[code])] = rows[i]
            cursors[code] += 1
    address, stride, width = table.layout[j]["address"], table.layout[j]["stride"], table.layout[j]["width"]
    for i in range(n_open):
        sorter.loose_values[i] = read(address, stride, width, wide(sorter.loose_items[i]))

    run_start, run_end = wide(0), wide(0)
    for group in range(n_groups):
        bin_end = cursors[scratch.group_bins[group]]
        if bin_end < 0:
            continue
        if run_start == run_end:
            copy_sums(scratch.sums[LEFT], scratch.running[group], scratch.scope[0]["k"])
        sort_span(sorter, run_end, bin_end)
        run_end = bin_end
        if group + 1 == n_groups or cursors[scratch.group_bins[group + 1]] < 0:
            values, items = sorter.values[run_start:run_end], sorter.items[run_start:run_end]
            scan_rows(values, items, sorter.keys, side, scratch.found[j], table.labels, table.xlogx, scratch)
            run_start = run_end
