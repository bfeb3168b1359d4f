"""Time and memory on 10,000,000 x 20: `python -m benchmarks.large [fit] [tune] [predict]`. It needs Linux and 8 GB."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.timing import continuous, print_table, spell
from sapwood import TreeClassifier

N_ROWS = 10_000_000
TABLE_BYTES = N_ROWS * 20 * 8
_PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def resident(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def fits():
    X, y = continuous(N_ROWS)
    TreeClassifier().fit(X[:5000], y[:5000])
    for name, max_splits in (("30 splits", 30), ("a full tree", None)):
        Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
        before = resident("VmRSS")
        start = time.perf_counter()
        TreeClassifier(max_splits=max_splits).fit(X, y)
        yield (
            f"Fit {name}",
            spell(time.perf_counter() - start),
            f"{(resident('VmHWM') - before) / TABLE_BYTES:.2f} above the table",
        )


def command(name, *words):
    """A small go-between starts it, since a child's peak begins at its parent's size."""
    start = time.perf_counter()
    line = [sys.executable, "-c", _PEAK_OF_CHILD, sys.executable, "-m", "sapwood", *words]
    peak = int(subprocess.run(line, check=True, capture_output=True).stdout.split()[-1]) * 1024
    return name, spell(time.perf_counter() - start), f"{peak / TABLE_BYTES:.2f} in all"


def measured(wanted, folder):
    if "fit" in wanted:
        yield from fits()
    X, y = continuous(N_ROWS)
    table = pl.DataFrame(X).with_columns(y=y) if wanted != ["fit"] else None
    if "tune" in wanted:
        table.write_parquet(folder / "all.parquet")
        yield command("Default `tune` on Parquet", "tune", folder / "all.parquet", "--out", folder)
    if "predict" in wanted:
        TreeClassifier().fit(table[:100_000, :-1], y[:100_000]).save(folder / "model.json")
        for suffix, write in (("parquet", pl.DataFrame.write_parquet), ("csv", pl.DataFrame.write_csv)):
            for n_rows in (N_ROWS // 10, N_ROWS):
                write(table.head(n_rows), path := folder / f"new.{suffix}")
                name = f"`predict`, {n_rows:,} rows of {suffix}"
                yield command(name, "predict", folder / "model.json", path, "--out", folder / f"out.{suffix}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        jobs = measured(sys.argv[1:] or ["fit", "tune", "predict"], Path(scratch))
        print_table(["Job", "Time", "Peak memory, in float64 tables of 1.6 GB"], jobs)
