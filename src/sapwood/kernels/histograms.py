"""Class weights by bin. A histogram has a line for each class, and a last line of row counts if rows are weighted.

Only the lines of the classes that a node holds are cleared, subtracted or read.
"""

from sapwood.kernels.memory import Array, at
from sapwood.kernels.runtime import step


@step
def clear(histogram: Array, class_weights: Array) -> None:
    for line in range(len(histogram)):
        if line == class_weights.size or class_weights[line] > 0:
            for position in range(histogram.shape[1]):
                histogram[line, position] = 0.0


@step
def subtract(histogram: Array, part: Array, part_class_weights: Array) -> None:
    for line in range(len(histogram)):
        if line == part_class_weights.size or part_class_weights[line] > 0:
            for position in range(histogram.shape[1]):
                histogram[line, position] -= part[line, position]


@step
def count(
    histogram: Array, rows: Array, sign: float, codes: Array, first_bins: Array, labels: Array, weights: Array
) -> None:
    """Add `rows` to the histogram, or take them out if `sign` is -1."""
    row_counts = histogram[len(histogram) - 1]
    for row in rows:
        line, row_codes = histogram[labels[row]], codes[row]
        if weights.size:
            weight = sign * weights[row]
            for j in range(first_bins.size):
                line[at(first_bins[j] + row_codes[j])] += weight
                row_counts[at(first_bins[j] + row_codes[j])] += sign
        else:
            for j in range(first_bins.size):
                line[at(first_bins[j] + row_codes[j])] += sign
