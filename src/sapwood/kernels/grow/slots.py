"""Which nodes hold a histogram. Slots are few, so a waiting node that finds none counts its rows again in its turn."""

from sapwood.arrays import Array, Record
from sapwood.kernels.grow import histograms
from sapwood.kernels.grow.state import Growth, Rows
from sapwood.kernels.records import BinnedTable
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.statistics import is_present

SPARE_SLOT = 0
"""The histogram for a node that finds no free slot. It is never kept."""


@inlined
def release(node: Record, free_slots: Array, progress: Record) -> None:
    if node["slot"] > SPARE_SLOT:
        free_slots[progress["n_free_slots"]] = node["slot"]
        progress["n_free_slots"] += 1
    node["slot"] = SPARE_SLOT


@step
def wants_histogram(node: Record, statistics: Array, rules: Record) -> bool:
    """Whether sorting the node's rows would cost more than passing over the bins of its statistics."""
    k = 0
    for j in range(statistics.size):
        if is_present(statistics, j):
            k += 1
    return node["end"] - node["start"] > rules["rows_per_statistic"] * (k + 2)


@step
def count_node(index: int, table: BinnedTable, growth: Growth, entries: Array, weights: Array) -> None:
    """Give a node a slot, the spare one if none is free, and count its histogram there."""
    node = growth.nodes[index]
    progress = growth.progress[0]
    if progress["n_free_slots"]:
        progress["n_free_slots"] -= 1
        node["slot"] = growth.free_slots[progress["n_free_slots"]]

    histogram = growth.histograms[node["slot"]]
    own = entries[node["start"] : node["end"]]
    histograms.clear(histogram, growth.totals[index, 0])
    histograms.count(histogram, own, 1.0, table.codes, table.first_bins, table.y, weights)


@step
def pass_down(index: int, heir: int, table: BinnedTable, growth: Growth, rows: Rows, weights: Array) -> None:
    """Leave a node's histogram to one of its children, less all the other rows."""
    nodes = growth.nodes
    node = nodes[index]
    histogram = growth.histograms[node["slot"]]

    # After the last branch come the rows that stop here.
    for branch in range(node["branches"] + 1):
        child = node["first_child"] + branch
        if child == heir:
            continue
        statistics = growth.totals[child, 0]
        if branch < node["branches"] and wants_histogram(nodes[child], statistics, growth.rules[0]):
            count_node(child, table, growth, rows.entries, weights)
            histograms.subtract(histogram, growth.histograms[nodes[child]["slot"]], statistics)
        else:
            own = rows.entries[rows.bounds[branch] : rows.bounds[branch + 1]]
            histograms.count(histogram, own, -1.0, table.codes, table.first_bins, table.y, weights)

    nodes[heir]["slot"] = node["slot"]
    node["slot"] = SPARE_SLOT
