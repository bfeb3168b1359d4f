"""Gives each value a one-byte bin code. Any ascending edges lead to the same tree; good ones only lead there faster."""

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.memory import at, locate, prefetch, read, wide
from sapwood.kernels.records import FLOAT, INT
from sapwood.kernels.runtime import kernel, step
from sapwood.kernels.split.sorting import bucket_scale

MOST_EDGES = 255
EDGE_ROOM = 512
"""A row of edges is padded with NaN, so that a binary search may overrun its end."""
CELLS = 1024
"""A column's *guide* divides the range of its edges into this many equal cells, and gives each cell's lowest bin."""
BLOCK = 128
"""Rows that are encoded together."""

BINNING = np.dtype(
    [
        ("first_bin", INT),  # Where its bins begin among those of all columns.
        ("n_bins", INT),  # The last is for missing values. A column with only that one is not binned.
        ("exact", INT),  # Flag: each other bin holds one value.
        ("low", FLOAT),  # The value at which the guide's first cell begins.
        ("scale", FLOAT),  # Cells per unit of value; 0 if the guide cannot help.
        ("steps", INT),  # The steps of binary search that are left after the guide.
    ]
)
"""One column's bins."""

ENCODING = np.dtype(
    [
        ("value", FLOAT),  # One row's value in the column in hand.
        ("code", INT),  # Its bin, as far as the search has got.
    ]
)


@kernel
def sample_columns(layout: Array, rows: Array, samples: Array) -> None:
    for i in range(rows.size):
        for j in range(layout.size):
            samples[j, i] = read(locate(layout[j]), rows[i])


@kernel
def choose_edges(samples: Array, n_levels: Array, n_bins: int, binning: Array, edges: Array, guides: Array) -> None:
    """Fill each column's `BINNING` record, lower bin edges and guide, from its sorted sample.

    `n_levels` is -1 for a column of numbers. `edges` arrives full of NaN.
    """
    first_bin = 0
    for j in range(binning.size):
        record = binning[j]
        own_edges = edges[j]
        record["exact"] = 1
        if n_levels[j] > MOST_EDGES:
            n_edges = 0
        elif n_levels[j] >= 0:
            n_edges = max(n_levels[j], 1)
            for level in range(n_edges):
                own_edges[level] = level
        else:
            n_edges = _distinct_values(samples[j], own_edges)
            if n_edges == 0:
                record["exact"] = 0
                n_edges = _quantiles(samples[j], n_bins, own_edges)

        record["first_bin"] = first_bin
        record["n_bins"] = n_edges + 1
        first_bin += n_edges + 1
        if n_edges:
            _fill_guide(own_edges[:n_edges], record, guides[j])


@step
def _distinct_values(sample: Array, edges: Array) -> int:
    """Write the sample's distinct values and return how many, or 0 if there are none or too many."""
    count = 0
    for value in sample:
        if value == value and (count == 0 or value > edges[count - 1]):
            if count == MOST_EDGES:
                return 0
            edges[count] = value
            count += 1
    return count


@step
def _quantiles(sample: Array, n_bins: int, edges: Array) -> int:
    n_known = sample.size
    while n_known and sample[n_known - 1] != sample[n_known - 1]:
        n_known -= 1

    edges[0] = -np.inf
    count = 1
    place = 0
    while True:
        # Spreading what is left over the bins that are left keeps one common value from using them all up.
        place += max(1, (n_known - place) // (n_bins - count + 1))
        while place < n_known and sample[place] == sample[place - 1]:
            place += 1
        if place >= n_known or count == n_bins:
            break
        edges[count] = sample[place]
        count += 1

    for unused in range(count, MOST_EDGES):
        edges[unused] = np.nan
    return count


@step
def _fill_guide(edges: Array, record: Record, guide: Array) -> None:
    low = edges[min(1, edges.size - 1)]
    scale = bucket_scale(low, edges[-1], CELLS)

    lowest = 0
    widest = 0
    for cell in range(CELLS):
        guide[cell] = lowest
        highest = lowest
        while highest + 1 < edges.size and (scale == 0 or int((edges[highest + 1] - low) * scale) <= cell):
            highest += 1
        widest = max(widest, highest - lowest)
        lowest = highest

    steps = 0
    while widest >> steps:
        steps += 1
    record["low"] = low if scale else 0.0
    record["scale"] = scale
    record["steps"] = steps


@kernel
def encode(
    layout: Array,
    binning: Array,
    edges: Array,
    guides: Array,
    first_row: int,
    codes: Array,
    strays: Array,
    block: Array,
) -> None:
    """Fill `codes` for the rows from `first_row` on.

    A value of an `exact` column that is on no edge joins that column's line of `strays`, whose first entry counts
    them. `block` is scratch, of `BLOCK` records of `ENCODING`.
    """
    for start in range(0, len(codes), BLOCK):
        own_codes = codes[start : start + BLOCK]
        n_rows = len(own_codes)
        for j in range(layout.size):
            location = locate(layout[j])
            address, stride, _ = location
            low = binning[j]["low"]
            scale = binning[j]["scale"]
            missing_bin = binning[j]["n_bins"] - 1
            own_edges = edges[j]
            guide = guides[j]

            # Each stage is a loop of its own, so that the processor can overlap the rows' long chains of steps.
            for i in range(n_rows):
                row = first_row + start + i
                prefetch(address + (row + BLOCK) * stride)
                value = read(location, row)
                cell = (value - low) * scale
                cell = cell if cell > 0 else 0.0  # NaN fails the test too.
                block[i]["value"] = value
                block[i]["code"] = guide[at(int(min(cell, CELLS - 1.0)))]

            for bit in range(binning[j]["steps"] - 1, -1, -1):
                for i in range(n_rows):
                    # Arithmetic in place of `if`, which would be mispredicted half the time.
                    code = block[i]["code"]
                    reaches = own_edges[at(code + (1 << bit))] <= block[i]["value"]
                    block[i]["code"] = code + (wide(reaches) << bit)

            for i in range(n_rows):
                is_known = block[i]["value"] == block[i]["value"]
                own_codes[i, j] = block[i]["code"] if is_known else missing_bin

            if binning[j]["exact"]:
                for i in range(n_rows):
                    value = block[i]["value"]
                    edge = own_edges[at(block[i]["code"])]
                    if edge < value or edge > value:
                        strays[j, 0] += 1
                        strays[j, min(int(strays[j, 0]), strays.shape[1] - 1)] = value
