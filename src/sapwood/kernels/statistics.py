"""All that the growing kernels know of what a target is.

A set of rows is summed in a vector of statistics, and a histogram has one line for each statistic. Elsewhere such
vectors are only added, subtracted, and scored by a criterion. For classes, statistic `j` is the weight of class `j`.

While one node is searched, only the `k` statistics that it holds are kept, in a vector of *sums* with three more
entries after them.
"""

from sapwood.arrays import Array
from sapwood.kernels.memory import at
from sapwood.kernels.runtime import inlined

WEIGHT = 0
"""`sums[k + WEIGHT]` is the weight of the rows."""
SIZE = 1
"""`sums[k + SIZE]` is what the limits on leaves count: rows, or weight where weights are rows."""
INFORMATION = 2
"""`sums[k + INFORMATION]` is weight times entropy, in bits. Only a node's and a pool's sums have it."""


@inlined
def observe(y: Array, row: int) -> int:
    """Return what `add_row` needs to know of a row's target."""
    return y[row]


@inlined
def add_row(statistics: Array, observation: int, weight: float) -> None:
    """Add one row to a vector of statistics. A negative weight takes it out again."""
    statistics[observation] += weight


@inlined
def add_bin(sums: Array, base: Array, histogram: Array, position: int, present: Array) -> float:
    """Set the statistics in `sums` to those of `base` plus one bin, and return the bin's weight."""
    weight = 0.0
    for j in range(present.size):
        amount = histogram[present[j], at(position)]
        sums[j] = base[j] + amount
        weight += amount
    return weight


@inlined
def is_present(statistics: Array, j: int) -> bool:
    """Whether any of the rows adds to statistic `j`. Work at a node is in proportion to those that are."""
    return statistics[j] > 0


@inlined
def total_weight(statistics: Array) -> float:
    total = 0.0
    for weight in statistics:
        total += weight
    return total


@inlined
def misfit(statistics: Array) -> float:
    """Return what the best single answer gets wrong: the weight outside the heaviest class. It is 0 in a pure node."""
    total = 0.0
    heaviest = 0.0
    for weight in statistics:
        total += weight
        heaviest = max(heaviest, weight)
    return total - heaviest
