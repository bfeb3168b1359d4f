"""The table's bin codes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sapwood.columns import Column
from sapwood.kernels import binning
from sapwood.kernels.memory import Array
from sapwood.kernels.records import BINNING
from sapwood.model.values import Values
from sapwood.threads import run_all, spans

FEWEST_ROWS_BINNED = 256
_SAMPLE = 2048
_MOST_HISTOGRAM_BYTES = 64 * 1024**2


@dataclass(frozen=True)
class Bins:
    columns: Array
    """A `BINNING` record for each."""
    edges: Array
    """The lower edge of every bin of every column; NaN for the bins of missing values."""
    codes: Array
    """Rows by columns. Empty if the table is too small, or its histograms too large, to gain from bins."""


def bin_table(values: Values, columns: Sequence[Column], n_classes: int, threads: int) -> Bins:
    n_rows, n_columns = values.n_rows, len(columns)
    records = np.zeros(n_columns, BINNING)
    unbinned = Bins(records, np.empty(0), np.empty((0, n_columns), np.uint8))
    if n_rows < FEWEST_ROWS_BINNED:
        return unbinned

    n_sampled = min(n_rows, _SAMPLE)
    samples = np.empty((n_columns, n_sampled))
    binning.sample_columns(values.layout, np.arange(n_sampled) * n_rows // n_sampled, samples)
    samples.sort(axis=1)
    n_levels = np.array([len(column.levels) if column.kind == "category" else -1 for column in columns])
    edges = np.full((n_columns, binning.EDGE_ROOM), np.nan)
    guides = np.zeros((n_columns, binning.CELLS), np.uint8)
    line_bytes = 8 * (n_classes + 1)
    affordable = _MOST_HISTOGRAM_BYTES // (line_bytes * n_columns)
    binning.choose_edges(samples, n_levels, _count_bins(n_rows, n_classes, affordable), records, edges, guides)
    if records["n_bins"].sum() * line_bytes > 4 * _MOST_HISTOGRAM_BYTES:
        records["n_bins"] = 0
        return unbinned

    codes = np.empty((n_rows, n_columns), np.uint8)
    inexact = np.zeros(n_columns, np.bool_)

    def encode(span: slice) -> None:
        binning.encode(values.layout, records, edges, guides, span.start, codes[span], inexact)

    run_all(encode, spans(n_rows, max(threads, codes.size // 4_000_000)), threads, work=codes.size // 4)
    records["exact"][inexact] = 0
    return Bins(records, edges[np.arange(binning.EDGE_ROOM) < records["n_bins"][:, None]], codes)


def _count_bins(n_rows: int, n_classes: int, affordable: int) -> int:
    """More bins cost more at every node, and fewer leave more rows to sort in those that are opened."""
    balanced = int(0.6 * math.sqrt(n_rows / n_classes))
    return max(16, min(balanced, affordable, binning.MOST_EDGES))
