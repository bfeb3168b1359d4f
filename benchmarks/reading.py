"""`read_table` beside `pandas.read_csv`, on clean files of 1,000,000 x 20."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.timing import print_table, seconds, spell
from sapwood import read_table

ROWS = 1_000_000
# A child's ru_maxrss starts from its parent's, so the figure comes from /proc.
_PEAK = """
import sys, {module}
{module}.{function}(sys.argv[1])
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def files() -> Iterator[tuple[str, Path]]:
    random = np.random.default_rng(0)
    words = pl.Series(["red", "green", "dark blue", "not recorded"])
    makers = {
        "decimals": lambda: random.normal(size=ROWS).round(4),
        "integers": lambda: random.integers(0, 1000, ROWS),
        "words": lambda: words.gather(random.integers(0, len(words), ROWS)),
    }
    tables = {
        "decimals": ["decimals"] * 20,
        "whole numbers": ["integers"] * 20,
        "numbers and text": ["decimals"] * 10 + ["integers"] * 5 + ["words"] * 5,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, kinds in tables.items():
            pl.DataFrame({f"column{at}": makers[kind]() for at, kind in enumerate(kinds)}).write_csv(path)
            yield f"Read a CSV of {ROWS:,} x 20 {name}", path


def times(path) -> tuple[float, float]:
    return seconds(lambda: pd.read_csv(path)), seconds(lambda: read_table(path))


def rows() -> Iterator[tuple[str, float, float]]:
    """Yield each job with pandas's seconds and ours."""
    for job, path in files():
        yield job, *times(path)


def peak_memory(path, module, function) -> str:
    """Return the peak of a whole process that reads `path`. Only Linux is asked."""
    if sys.platform != "linux":
        return "-"
    code = _PEAK.format(module=module, function=function)
    return f"{int(subprocess.check_output([sys.executable, '-c', code, path])) * 1024 / 1e6:.0f} MB"


def _printed_row(job, path):
    peaks = peak_memory(path, "pandas", "read_csv"), peak_memory(path, "sapwood", "read_table")
    return [job, f"{path.stat().st_size / 1e6:.0f} MB", *map(spell, times(path)), *peaks]


if __name__ == "__main__":
    header = ["Job", "File", "pandas", "sapwood", "pandas's peak", "sapwood's peak"]
    print_table(header, (_printed_row(job, path) for job, path in files()))
