"""Deals a node's rows out to its branches."""

import math

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import SHARE
from sapwood.kernels.memory import at, read, wide
from sapwood.kernels.predict.routing import UNPLACED, branch_of
from sapwood.kernels.records import Rows, Table
from sapwood.kernels.runtime import inlined, step

_ROWS_WORTH_CODES = 1024
_STRADDLES = -1


@step
def deal(
    node: Record,
    start: int,
    end: int,
    to: int,
    level_values: Array,
    level_branches: Array,
    quantum: float,
    table: Table,
    rows: Rows,
) -> int:
    """Deal the entries from `start` to `end` out by the node's test, keeping their order, into the place from `to`.

    Branch `b` then lies between `bounds[b]` and `bounds[b + 1]`, and rows that stop at the node come after the last.
    Return where they all end. If that is past the end of `entries`, nothing has been moved.
    """
    entries, n_branches, bounds = rows.entries[start:end], node["branches"], rows.bounds
    branches = rows.branches[: entries.size]
    _choose_branches(node, entries, branches, level_values, level_branches, table, rows.bin_branches)
    if n_branches == 2 and not rows.shares.size and to + entries.size <= rows.entries.size:
        any_stop = 0
        for i in range(branches.size):
            any_stop |= branches[i] & 2
        if not any_stop:
            bounds[0], bounds[1] = to, to + _deal_in_two(entries, branches, rows.entries[to:], rows.spare_entries)
            bounds[2] = bounds[3] = to + entries.size
            return to + entries.size

    # Counted one place up, each bound serves as its branch's cursor, and so ends as the next branch's start.
    cursors = bounds[1:]
    for branch in range(n_branches + 1):
        cursors[branch] = 0
    for branch in branches:
        cursors[branch] += 1
    n_shared = cursors[n_branches] if node["missing"] == SHARE else 0
    if n_shared:
        _weigh_branches(branches, rows.shares[start:end], rows.branch_weights[: n_branches + 1])
        cursors[n_branches] = 0
    bounds[0] = filled = to
    for branch in range(n_branches + 1):
        size = cursors[branch] + (n_shared if n_shared and rows.branch_weights[branch] > 0 else 0)
        cursors[branch], filled = filled, filled + size
    if filled > rows.entries.size:
        return filled

    spare = rows.spare_entries
    for i in range(entries.size):
        spare[i] = entries[i]
    if rows.shares.size:
        _move_with_shares(start, branches, n_branches if n_shared else -1, quantum, rows)
        return filled
    for i in range(entries.size):
        rows.entries[at(cursors[branches[i]])] = spare[i]
        cursors[branches[i]] += 1
    return filled


@inlined
def _deal_in_two(entries: Array, branches: Array, target: Array, spare: Array) -> int:
    """The usual case, in half the time. `target` may begin where `entries` does. Return how many go left."""
    n_left = 0
    for i in range(entries.size):
        row, branch = entries[i], wide(branches[i])
        target[at(n_left)] = spare[at(i - n_left)] = row
        n_left += 1 - branch
    for i in range(entries.size - n_left):
        target[at(n_left + i)] = spare[i]
    return n_left


@inlined
def _choose_branches(
    node: Record,
    entries: Array,
    branches: Array,
    level_values: Array,
    level_branches: Array,
    table: Table,
    bin_branches: Array,
) -> None:
    """Write each row's branch. A large node reads the compact bin codes, and a value only where its bin is cut."""
    j, codes = node["column"], table.codes
    column, place = table.columns[j], table.layout[j]
    address, stride, width = place["address"], place["stride"], place["width"]
    by_code = column["n_bins"] > 0 and entries.size >= _ROWS_WORTH_CODES
    if by_code:
        edges = table.edges[column["first_bin"] : column["first_bin"] + column["n_bins"]]
        for code in range(edges.size):
            bin_branches[code] = _destination(node, level_values, level_branches, edges[code])
            if not column["exact"] and edges[code] == edges[code]:
                # The first bin of a column that its sample passed as exact also holds whatever lies below its edge.
                is_end = code == 0 or code == edges.size - 2
                if is_end or edges[code] < node["cut"] < edges[code + 1]:
                    bin_branches[code] = _STRADDLES
    for i in range(entries.size):
        branch = bin_branches[codes[entries[i], at(j)]] if by_code else _STRADDLES
        if branch == _STRADDLES:
            value = read(address, stride, width, wide(entries[i]))
            branch = _destination(node, level_values, level_branches, value)
        branches[i] = branch


@inlined
def _destination(node: Record, level_values: Array, level_branches: Array, value: float) -> int:
    branch = branch_of(node, level_values, level_branches, value)
    if branch != UNPLACED:
        return branch
    return node["missing"] if node["missing"] >= 0 else node["branches"]


@step
def _weigh_branches(branches: Array, shares: Array, parts: Array) -> None:
    """Set `parts` to each branch's part of the known weight, or to equal parts if none is known. The last is 0."""
    for branch in range(parts.size):
        parts[branch] = 0.0
    for i in range(branches.size):
        parts[branches[i]] += shares[i]
    parts[-1], known = 0.0, 0.0
    for part in parts:
        known += part
    for branch in range(parts.size - 1):
        parts[branch] = parts[branch] / known if known > 0 else 1 / (parts.size - 1)


@step
def _move_with_shares(start: int, branches: Array, shared_branch: int, quantum: float, rows: Rows) -> None:
    cursors = rows.bounds[1:]
    for i in range(branches.size):
        rows.spare_shares[i] = rows.shares[start + i]
    for i in range(branches.size):
        is_shared = branches[i] == shared_branch
        first = 0 if is_shared else wide(branches[i])
        for branch in range(first, shared_branch if is_shared else first + 1):
            share = rows.spare_shares[i]
            if is_shared:
                if rows.branch_weights[branch] == 0:
                    continue
                share = max(1, math.floor(share * rows.branch_weights[branch] / quantum + 0.5)) * quantum
            rows.entries[cursors[branch]], rows.shares[cursors[branch]] = rows.spare_entries[i], share
            cursors[branch] += 1


@step
def tally(totals: Array, start: int, end: int, table: Table, rows: Rows) -> None:
    """Set `totals` to the class weights of some entries and, on a second line if it has one, their class counts."""
    for line in range(totals.shape[0]):
        for label in range(totals.shape[1]):
            totals[line, label] = 0.0
    entries, labels = rows.entries[start:end], table.labels
    for i in range(entries.size):
        row = entries[i]
        whole = table.weights[row] if table.weights.size else 1.0
        weight = rows.shares[at(start + i)] if rows.shares.size else whole
        totals[0, labels[row]] += weight
        if table.weights.size:
            totals[1, labels[row]] += weight / whole
