"""How near `expected_score` comes to the chosen tree's true accuracy: `python -m benchmarks.honesty`.

Each kind of table is drawn 200 times. The truth is measured on 20,000 further rows from the same source.
"""

import numpy as np
from sklearn.datasets import make_classification

from benchmarks.timing import print_table
from sapwood import TreeSearchCV

N_TABLES, N_NEW = 200, 20_000


def noise(n_rows, seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_rows, 20)), rng.integers(2, size=n_rows)


def signal(n_rows, seed, n_classes=2):
    return make_classification(n_rows, 20, n_informative=5, n_classes=n_classes, flip_y=0.1, random_state=seed)


def trial(source, n_rows, copies, select, seed):
    X, y = source(n_rows + N_NEW, seed)
    search = TreeSearchCV(select=select, random_state=seed).fit(
        X[:n_rows].repeat(copies, axis=0), y[:n_rows].repeat(copies)
    )
    return search.score(X[n_rows:], y[n_rows:]), search.top_score_, *search.expected_score_


def measured():
    for name, source, n_rows, copies, select in (
        ("Noise, 60 rows", noise, 60, 1, "simplest"),
        ("Noise, 200 rows", noise, 200, 1, "simplest"),
        ("Noise, 200 rows, `--select best`", noise, 200, 1, "best"),
        ("Noise, 200 rows, each three times", noise, 200, 3, "simplest"),
        ("Signal, 100 rows", signal, 100, 1, "simplest"),
        ("Signal, 500 rows", signal, 500, 1, "simplest"),
        ("Signal, 500 rows, `--select best`", signal, 500, 1, "best"),
        ("Signal, 3,000 rows, 4 classes", lambda n, seed: signal(n, seed, 4), 3000, 1, "simplest"),
    ):
        truth, top, value, low, high = np.array(
            [trial(source, n_rows, copies, select, seed) for seed in range(N_TABLES)]
        ).T
        means = (f"{each.mean():.3f}" for each in (truth, top, value, np.abs(value - truth), high - low))
        yield name, *means, f"{np.mean((low <= truth) & (truth <= high)):.0%}"


if __name__ == "__main__":
    print_table(
        ["Table", "True", "Best cell", "Expected", "Mean miss", "Interval's width", "Covers the truth"], measured()
    )
