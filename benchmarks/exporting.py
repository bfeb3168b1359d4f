"""Times each export of a tree of about 500 and 5,000 leaves, and explanations for a million rows."""

import copy
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sapwood import TreeClassifier
from sapwood.describe.explanations import explain
from sapwood.describe.working.text import working_text
from sapwood.export import FORMATS, export

N_COLUMNS = 10


def noise(n_rows):
    """Random classes make a large, deep and uneven tree."""
    rng = np.random.default_rng(0)
    return rng.random((n_rows, N_COLUMNS)).round(4), rng.integers(0, 3, n_rows)


def seconds(job, model, *arguments):
    """A copy of the tree has nothing cached from the job before."""
    model = replace(model, tree=copy.copy(model.tree))
    start = time.process_time()
    job(model, *arguments)
    return time.process_time() - start


def blending_model(n_leaves):
    X, y = noise(5 * n_leaves)
    return TreeClassifier(algorithm="c45", prune=False).fit((X * 3).astype(int).astype(str), y).model_


def rows() -> Iterator[tuple[str, float]]:
    for n_leaves in (500, 5000):
        X, y = noise(4 * n_leaves)
        model = TreeClassifier(max_splits=n_leaves - 1).fit(X, y).model_
        textbook = TreeClassifier(algorithm="id3", max_splits=n_leaves - 1, max_depth=90).fit(X, y).model_
        blending = blending_model(n_leaves)
        export(model, "sql")  # Loading sqlglot is not part of any one export.
        for to in FORMATS:
            chosen = textbook if to == "dict" else model
            yield f"{to}, {chosen.tree.n_leaves:,} leaves", seconds(export, chosen, to)
        yield f"sql of C4.5, {blending.tree.n_leaves:,} leaves", seconds(export, blending, "sql")
        yield f"working, {model.tree.n_leaves:,} leaves", seconds(working_text, model, "en")
    X, _ = noise(1_000_000)
    explain(model, X[:100_000], "en")
    yield f"explain 1,000,000 rows, {model.tree.n_leaves:,} leaves", seconds(explain, model, X, "en")


if __name__ == "__main__":
    for job, taken in rows():
        print(f"{job:<42}{taken:7.3f} s")
