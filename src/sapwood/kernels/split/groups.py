"""Sums one column's rows at a node into ascending groups, from a histogram or from the rows themselves."""

from sapwood.arrays import Array, Record
from sapwood.kernels.memory import at, read, wide
from sapwood.kernels.records import LEFT, MISSING, SIZE, WEIGHT, Scratch, Sorter
from sapwood.kernels.runtime import inlined, step


@inlined
def copy_sums(target: Array, source: Array, k: int) -> None:
    for j in range(k + SIZE + 1):
        target[j] = source[j]


@inlined
def zero_sums(target: Array, k: int) -> None:
    for j in range(k + SIZE + 1):
        target[j] = 0.0


@inlined
def _add_row(target: Array, row: int, k: int, by_weight: int, labels: Array, scratch: Scratch) -> None:
    weight = scratch.weights[row] if scratch.weights.size else 1.0
    target[scratch.local[labels[row]]] += weight
    target[at(k + WEIGHT)] += weight
    target[at(k + SIZE)] += weight if by_weight else 1.0


@inlined
def _add_bin(target: Array, base: Array, histogram: Array, position: int, present: Array, count_line: int) -> bool:
    """Set `target` to `base` plus one bin, and return whether the bin holds any row."""
    k, weight = present.size, 0.0
    for j in range(k):
        amount = histogram[present[j], at(position)]
        target[j] = base[j] + amount
        weight += amount
    target[at(k + WEIGHT)] = base[at(k + WEIGHT)] + weight
    target[at(k + SIZE)] = base[at(k + SIZE)] + (histogram[at(count_line), at(position)] if count_line else weight)
    return weight > 0


@inlined
def _count_line(histogram: Array, scratch: Scratch) -> int:
    """Return the histogram's line of row counts, or 0 if sizes are weights."""
    return len(histogram) - 1 if scratch.weights.size and not scratch.scope[0]["by_weight"] else 0


@inlined
def missing_from_histogram(histogram: Array, column: Record, scratch: Scratch) -> None:
    k, missing = scratch.scope[0]["k"], scratch.sums[MISSING]
    zero_sums(missing, k)
    last_bin = column["first_bin"] + column["n_bins"] - 1
    _add_bin(missing, missing, histogram, last_bin, scratch.present[:k], _count_line(histogram, scratch))


@step
def groups_from_histogram(histogram: Array, column: Record, edges: Array, scratch: Scratch) -> int:
    """Make a group of each bin that holds rows, with running sums that start from `LEFT`. Return how many."""
    k, running = scratch.scope[0]["k"], scratch.running
    present, count_line = scratch.present[:k], _count_line(histogram, scratch)
    copy_sums(running[0], scratch.sums[LEFT], k)
    first_bin, n_groups = column["first_bin"], 0
    for code in range(column["n_bins"] - 1):
        target, base = running[at(n_groups + 1)], running[at(n_groups)]
        if _add_bin(target, base, histogram, first_bin + code, present, count_line):
            scratch.group_bins[at(n_groups)] = code
            scratch.group_values[at(n_groups)] = edges[at(first_bin + code)]
            n_groups += 1
    return n_groups


@inlined
def gather(rows: Array, place: Record, labels: Array, scratch: Scratch, sorter: Sorter) -> int:
    """Put the rows whose value is known in the sorter and return how many. Sum the others in `MISSING`."""
    address, stride, width = place["address"], place["stride"], place["width"]
    k, missing = scratch.scope[0]["k"], scratch.sums[MISSING]
    zero_sums(missing, k)
    n_known = 0
    for row in rows:
        value = read(address, stride, width, wide(row))
        if value == value:
            sorter.loose_values[at(n_known)], sorter.loose_items[at(n_known)] = value, row
            n_known += 1
        else:
            _add_row(missing, row, k, scratch.scope[0]["by_weight"], labels, scratch)
    return n_known


@step
def groups_from_rows(values: Array, rows: Array, labels: Array, scratch: Scratch) -> int:
    """Make a group of each distinct value among sorted rows, with running sums from zero. Return how many."""
    k, running = scratch.scope[0]["k"], scratch.running
    zero_sums(running[0], k)
    n_groups = 0
    for i in range(values.size):
        if i == 0 or values[i] > values[at(i - 1)]:
            scratch.group_values[n_groups] = values[i]
            copy_sums(running[n_groups + 1], running[n_groups], k)
            n_groups += 1
        _add_row(running[at(n_groups)], rows[i], k, scratch.scope[0]["by_weight"], labels, scratch)
    return n_groups
