"""Class weights by bin. A histogram has a line for each class, and a last line of row counts if rows are weighted.

Only the lines of the classes that a node holds are cleared, subtracted or read.
"""

from sapwood.arrays import Array
from sapwood.kernels.memory import address_of, at, prefetch, row_ahead
from sapwood.kernels.runtime import inlined, step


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
    if weights.size:
        row_counts = histogram[len(histogram) - 1]
        for i in range(rows.size):
            _fetch(row_ahead(rows, i), codes, labels)
            prefetch(address_of(weights, row_ahead(rows, i)))
            line, row_codes, weight = histogram[labels[rows[i]]], codes[rows[i]], sign * weights[rows[i]]
            for j in range(first_bins.size):
                position = at(first_bins[j] + row_codes[j])
                line[position] += weight
                row_counts[position] += sign
        return
    # Reading two rows' codes before either is counted is a fifth faster than a row at a time.
    for pair in range((rows.size + 1) // 2):
        _fetch(row_ahead(rows, 2 * pair), codes, labels)
        _fetch(row_ahead(rows, 2 * pair + 1), codes, labels)
        first, second = rows[2 * pair], rows[at(min(2 * pair + 1, rows.size - 1))]
        second_sign = sign if 2 * pair + 1 < rows.size else 0.0
        first_line, second_line = histogram[labels[first]], histogram[labels[second]]
        for j in range(first_bins.size):
            first_position, second_position = first_bins[j] + codes[first, j], first_bins[j] + codes[second, j]
            first_line[at(first_position)] += sign
            second_line[at(second_position)] += second_sign


@inlined
def _fetch(row: int, codes: Array, labels: Array) -> None:
    prefetch(address_of(codes, row))
    prefetch(address_of(codes, row + 1) - 1)
    prefetch(address_of(labels, row))
