"""The table's bin codes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Column
from sapwood.kernels.grow import binning
from sapwood.kernels.grow.binning import BINNING
from sapwood.model.values import Values
from sapwood.threads import run_all, spans

FEWEST_ROWS_BINNED = 256
_ROWS_SAMPLED = 2048
_STRAYS_KEPT = 128
_MOST_PIECES = 32
_MOST_HISTOGRAM_BYTES = 64 * 1024**2


@dataclass(frozen=True)
class Bins:
    columns: Array
    """A `BINNING` record for each."""
    edges: Array
    """The lower edge of every bin of every column; NaN for the bins of missing values."""
    codes: Array
    """Rows by columns. Empty if the table is too small, or its histograms too large, to gain from bins."""


def bin_table(values: Values, columns: Sequence[Column], n_statistics: int, threads: int) -> Bins:
    n_rows = values.n_rows
    n_columns = len(columns)
    if n_rows < FEWEST_ROWS_BINNED:
        return _unbinned(n_columns)

    n_sampled = min(n_rows, _ROWS_SAMPLED)
    samples = np.empty((n_columns, n_sampled))
    binning.sample_columns(values.layout, np.arange(n_sampled) * n_rows // n_sampled, samples)
    n_levels = np.array([len(column.levels) if column.is_coded else -1 for column in columns])
    bin_bytes = 8 * (n_statistics + 1)
    n_bins = _count_bins(n_rows, n_statistics, affordable=_MOST_HISTOGRAM_BYTES // (bin_bytes * n_columns))
    codes = np.empty((n_rows, n_columns), np.uint8)

    # A sample misses rare values. A bin for every value is so much faster that it pays to go again with them.
    for _ in range(2):
        samples.sort(axis=1)
        records = np.zeros(n_columns, BINNING)
        edges = np.full((n_columns, binning.EDGE_ROOM), np.nan)
        guides = np.zeros((n_columns, binning.CELLS), np.uint8)
        binning.choose_edges(samples, n_levels, n_bins, records, edges, guides)
        if records["n_bins"].sum() * bin_bytes > 4 * _MOST_HISTOGRAM_BYTES:
            return _unbinned(n_columns)

        strays = _encode(values, records, edges, guides, codes, threads)
        has_strays = ~np.isnan(strays).all(axis=1)
        records["exact"][has_strays] = 0
        has_room = records["n_bins"] < binning.MOST_EDGES // 2
        if not (has_strays & has_room).any():
            break
        samples = np.hstack((samples, strays))

    in_use = np.arange(binning.EDGE_ROOM) < records["n_bins"][:, None]
    return Bins(records, edges[in_use], codes)


def _unbinned(n_columns: int) -> Bins:
    return Bins(np.zeros(n_columns, BINNING), np.empty(0), np.empty((0, n_columns), np.uint8))


def _encode(values: Values, records: Array, edges: Array, guides: Array, codes: Array, threads: int) -> Array:
    """Fill `codes`, and return by column some of the values that an exact column had no bin for, padded with NaN."""

    def encode(span: slice) -> Array:
        strays = np.full((len(records), _STRAYS_KEPT), np.nan)
        strays[:, 0] = 0
        block = np.empty(binning.BLOCK, binning.ENCODING)
        binning.encode(values.layout, records, edges, guides, span.start, codes[span], strays, block)
        return strays[:, 1:]

    # The pieces do not depend on the threads, so neither do the bins.
    n_pieces = min(2 * (1 + codes.size // 2_000_000), _MOST_PIECES)
    return np.hstack(run_all(encode, spans(len(codes), n_pieces), threads, work=codes.size // 4))


def _count_bins(n_rows: int, n_statistics: int, affordable: int) -> int:
    """More bins cost more at every node, and fewer leave more rows to sort in those that are opened."""
    balanced = int(0.6 * math.sqrt(n_rows / n_statistics))
    return max(16, min(balanced, affordable, binning.MOST_EDGES))
