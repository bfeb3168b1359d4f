"""The one grower's loop: take the next waiting node, search it or split it.

A node first waits under a limit on its gain, and is searched only if that brings it to the front. Splits are never
forgotten, so growing again under other limits replays them and works only on nodes that it has not met before.
"""

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import (
    BY_LAYER,
    BY_SUBSET,
    C45_TIE,
    DEFERRED,
    DEPTH_FIRST,
    DONE,
    EMPTY,
    LEAF,
    MAX_DEPTH,
    MAX_SPLITS,
    NEEDS_ROOM,
    NO_GAIN,
    NO_SPLIT,
    PAUSED,
    PURE,
    SPLIT,
    TOO_FEW_ROWS,
)
from sapwood.kernels.grow import histograms
from sapwood.kernels.grow.partition import deal, tally
from sapwood.kernels.grow.queue import drop_first, push
from sapwood.kernels.records import MASK_BITS, NO_GAIN_FOUND, Growth, Orderings, Rows, Scratch, Sorter, Table
from sapwood.kernels.runtime import inlined, kernel, step
from sapwood.kernels.split.criteria import gain_limit
from sapwood.kernels.split.node_search import search_node

_CELLS_PER_CALL = 40_000_000
_SPARE_SLOT = 0
"""The histogram for a node that finds no free slot. It is never kept."""


@kernel
def grow(table: Table, growth: Growth, rows: Rows, scratch: Scratch, sorter: Sorter, orderings: Orderings) -> int:
    """Grow until `DONE`, or until it is time to look for Ctrl-C (`PAUSED`), or an array is full (`NEEDS_ROOM`)."""
    rules, progress, nodes = growth.rules[0], growth.progress[0], growth.nodes
    while progress["n_planted"] < progress["n_roots"]:
        root = progress["n_planted"]
        tally(growth.totals[root], nodes[root]["start"], nodes[root]["end"], table, rows)
        _admit(root, growth, table.xlogx)
        progress["n_planted"] += 1
    cells = 0
    while progress["n_queued"] and progress["n_splits"] < rules["max_splits"]:
        if cells > _CELLS_PER_CALL:
            return PAUSED
        index = growth.queue[0]
        node = nodes[index]
        if not node["searched"]:
            if progress["n_levels"] + rules["most_levels"] > growth.level_values.size:
                return NEEDS_ROOM
            drop_first(growth.queue, progress, nodes)
            n_lines = _prepare_search(index, table, growth, rows, scratch.weights)
            own, class_weights = rows.entries[node["start"] : node["end"]], growth.totals[index, 0]
            histogram = growth.histograms[node["slot"]][:n_lines]
            winner = search_node(node, own, class_weights, histogram, rules, table, scratch, sorter, orderings)
            _keep_split(index, winner, table.columns, growth, scratch)
            if node["working_budget"] >= 1:
                _keep_working(index, table.columns, growth, scratch)
            _admit(index, growth, table.xlogx)
            cells += (node["end"] - node["start"]) * table.columns.size
            continue
        if not node["first_child"] and not _split(index, table, growth, rows, scratch.weights):
            return NEEDS_ROOM
        drop_first(growth.queue, progress, nodes)
        node["reason"] = SPLIT
        growth.split_order[progress["n_splits"]] = index
        progress["n_splits"] += 1
        for child in range(node["first_child"], node["first_child"] + node["branches"]):
            _admit(child, growth, table.xlogx)
    return DONE


@step
def _obstacle(node: Record, class_weights: Array, rules: Record) -> int:
    """Return why the node must be a leaf, or `SPLIT` if nothing is known to stop it."""
    whole, largest, n_rows = 0.0, 0.0, node["end"] - node["start"]
    for weight in class_weights:
        whole, largest = whole + weight, max(largest, weight)
    slack = C45_TIE if rules["gain_ratio"] else 0.0
    if n_rows == 0:
        return EMPTY
    if whole - largest <= slack:
        return PURE
    if (whole if rules["gain_ratio"] else float(n_rows)) < rules["min_split"] - slack:
        return TOO_FEW_ROWS
    if node["depth"] >= rules["max_depth"]:
        return MAX_DEPTH
    if node["searched"] and node["test"] == LEAF:
        return NO_SPLIT if node["gain"] == NO_GAIN_FOUND else NO_GAIN
    return SPLIT


@step
def _admit(index: int, growth: Growth, xlogx: Array) -> None:
    """Put a node in the queue, or record why it stays a leaf."""
    rules, node, class_weights = growth.rules[0], growth.nodes[index], growth.totals[index, 0]
    node["reason"] = _obstacle(node, class_weights, rules)
    if node["reason"] == SPLIT and node["end"] - node["start"] < rules["defer_below"]:
        node["reason"] = DEFERRED
    if node["reason"] != SPLIT:
        _release(node, growth.free_slots, growth.progress[0])
        return
    node["reason"], node["layer"] = MAX_SPLITS, node["depth"] if rules["order"] == BY_LAYER else 0
    # Whole units, so that gains which differ only by rounding tie.
    if rules["order"] == DEPTH_FIRST:
        node["key"] = node["start"]
    elif node["searched"]:
        node["key"] = int(node["gain"] / rules["key_unit"] + 0.5)
    else:
        node["key"] = int(gain_limit(rules["criterion"], class_weights, xlogx) / rules["key_unit"]) + 2
    push(growth.queue, growth.progress[0], growth.nodes, index)


@inlined
def _release(node: Record, free_slots: Array, progress: Record) -> None:
    if node["slot"] > _SPARE_SLOT:
        free_slots[progress["n_free_slots"]] = node["slot"]
        progress["n_free_slots"] += 1
    node["slot"] = _SPARE_SLOT


@step
def _wants_histogram(node: Record, class_weights: Array, rules: Record) -> bool:
    """Whether sorting the node's rows would cost more than passing over the bins of its classes."""
    k = 0
    for weight in class_weights:
        k += weight > 0
    return node["end"] - node["start"] > rules["rows_per_class"] * (k + 2)


@step
def _count(index: int, table: Table, growth: Growth, entries: Array, weights: Array) -> None:
    """Give a node a slot, the spare one if none is free, and count its histogram there."""
    node, progress = growth.nodes[index], growth.progress[0]
    if progress["n_free_slots"]:
        progress["n_free_slots"] -= 1
        node["slot"] = growth.free_slots[progress["n_free_slots"]]
    histogram, own = growth.histograms[node["slot"]], entries[node["start"] : node["end"]]
    histograms.clear(histogram, growth.totals[index, 0])
    histograms.count(histogram, own, 1.0, table.codes, table.first_bins, table.labels, weights)


@step
def _prepare_search(index: int, table: Table, growth: Growth, rows: Rows, weights: Array) -> int:
    """Set the weights of shared rows, and see to the node's histogram. Return its lines, or 0 if sorting is quicker."""
    node = growth.nodes[index]
    for place in range(node["start"], node["end"] if rows.shares.size else 0):
        weights[rows.entries[place]] = rows.shares[place]
    if node["slot"] == _SPARE_SLOT:
        if not _wants_histogram(node, growth.totals[index, 0], growth.rules[0]):
            return 0
        _count(index, table, growth, rows.entries, weights)
    return growth.histograms.shape[1]


@step
def _keep_split(index: int, winner: int, columns: Array, growth: Growth, scratch: Scratch) -> None:
    node, progress = growth.nodes[index], growth.progress[0]
    node["searched"], node["gain"] = 1, NO_GAIN_FOUND
    if winner < 0:
        return
    found = scratch.found[winner]
    node["gain"] = max(found["gain"], 0.0)
    if node["gain"] <= scratch.scope[0]["tolerance"] and not growth.rules[0]["zero_gain"]:
        return
    node["column"], node["test"], node["branches"] = winner, found["test"], found["branches"]
    node["low"], node["cut"] = found["low"], found["high"]
    node["missing"], node["saw_missing"] = found["missing"], found["saw_missing"]
    node["level_start"], node["level_count"] = progress["n_levels"], found["level_count"]
    for place in range(columns[winner]["level_start"], columns[winner]["level_start"] + found["level_count"]):
        growth.level_values[progress["n_levels"]] = scratch.found_values[place]
        growth.level_branches[progress["n_levels"]] = scratch.found_branches[place]
        progress["n_levels"] += 1


@step
def _keep_working(index: int, columns: Array, growth: Growth, scratch: Scratch) -> None:
    line = growth.progress[0]["n_working"]
    growth.progress[0]["n_working"] += 1
    growth.working_nodes[line] = index
    for j in range(columns.size):
        found, start = scratch.found[j], columns[j]["level_start"]
        found["left_mask"] = 0
        for place in range(start, start + found["level_count"] if columns[j]["method"] == BY_SUBSET else start):
            if scratch.found_branches[place] == 0 and scratch.found_values[place] < MASK_BITS:
                found["left_mask"] |= 1 << int(scratch.found_values[place])
        growth.working[line, j] = found


@step
def _split(index: int, table: Table, growth: Growth, rows: Rows, weights: Array) -> bool:
    """Make a searched node's children, or return False if there is no room for them."""
    rules, progress, nodes, totals = growth.rules[0], growth.progress[0], growth.nodes, growth.totals
    node, bounds = nodes[index], rows.bounds
    first, n_branches, start, end = progress["n_nodes"], node["branches"], node["start"], node["end"]
    if first + n_branches + 1 > nodes.size:
        return False
    # Shared rows make the children longer than their parent. Depth-first, nothing that waits lies beyond it.
    filled = deal(node, start, end, start, growth.level_values, growth.level_branches, rules["quantum"], table, rows)
    if filled > rows.entries.size:
        progress["rows_needed"] = filled
        return False
    node["first_child"], progress["n_nodes"] = first, first + n_branches

    largest = first
    for branch in range(n_branches):
        child = nodes[first + branch]
        child["start"], child["end"], child["depth"] = bounds[branch], bounds[branch + 1], node["depth"] + 1
        size, child["constant"] = child["end"] - child["start"], node["constant"]
        child["working_budget"] = max(0.0, node["working_budget"] - 1) * size / (filled - start)
        if size > nodes[largest]["end"] - nodes[largest]["start"]:
            largest = first + branch
    by_subtraction = rows.shares.size == 0
    # The line after the last child serves for the rows that stop here.
    for part in range(first, first + n_branches + 1):
        if part != largest or not by_subtraction:
            tally(totals[part], bounds[part - first], bounds[part - first + 1], table, rows)
    if by_subtraction:
        _subtract_totals(totals, index, largest, first, first + n_branches + 1)
        if node["slot"] != _SPARE_SLOT and progress["n_splits"] + 1 < rules["max_splits"]:
            _pass_histogram_down(index, largest, table, growth, rows, weights)
    _release(node, growth.free_slots, progress)
    return True


@step
def _subtract_totals(totals: Array, parent: int, largest: int, first: int, end: int) -> None:
    for line in range(totals.shape[1]):
        for label in range(totals.shape[2]):
            rest = totals[parent, line, label]
            for part in range(first, end):
                if part != largest:
                    rest -= totals[part, line, label]
            totals[largest, line, label] = rest


@step
def _pass_histogram_down(index: int, largest: int, table: Table, growth: Growth, rows: Rows, weights: Array) -> None:
    """Leave the parent's histogram to its largest child, less all the other rows."""
    rules, nodes, totals = growth.rules[0], growth.nodes, growth.totals
    node, first = nodes[index], nodes[index]["first_child"]
    heir, heir_weights = nodes[largest], totals[largest, 0]
    if _obstacle(heir, heir_weights, rules) != SPLIT or not _wants_histogram(heir, heir_weights, rules):
        return
    histogram = growth.histograms[node["slot"]]
    for branch in range(node["branches"] + 1):
        part = first + branch
        if part == largest:
            continue
        if branch < node["branches"] and _wants_histogram(nodes[part], totals[part, 0], rules):
            _count(part, table, growth, rows.entries, weights)
            histograms.subtract(histogram, growth.histograms[nodes[part]["slot"]], totals[part, 0])
        else:
            own = rows.entries[rows.bounds[branch] : rows.bounds[branch + 1]]
            histograms.count(histogram, own, -1.0, table.codes, table.first_bins, table.labels, weights)
    heir["slot"], node["slot"] = node["slot"], _SPARE_SLOT


@kernel
def list_breadth_first(nodes: Array, listed: Array) -> int:
    """List the root and the children of every node whose reason is `SPLIT`, and return how many they are."""
    listed[0], n_listed, place = 0, 1, 0
    while place < n_listed:
        node = nodes[listed[place]]
        if node["reason"] == SPLIT:
            for child in range(node["first_child"], node["first_child"] + node["branches"]):
                listed[n_listed] = child
                n_listed += 1
        place += 1
    return n_listed
