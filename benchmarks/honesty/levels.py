"""How often a column of random levels wins the first split from a column of random numbers, under `cart`.

An even contest would be 50%.
"""

from functools import partial

import numpy as np

from sapwood import TreeClassifier
from sapwood.kernels.codes import FREE_LEVELS

N_TABLES = 400
N_ROWS = 1000
LEVELS = (4, 7, 10, 15, 30, 100, 300, 1000, 10_000)
HEADINGS = ["Levels to draw from", *(f"{count:,}" for count in LEVELS)]

CONTESTS = {
    "Gini, 2 classes": {},
    "Gini, a class of 5%": {"shares": (0.95, 0.05)},
    "Gini, 5 classes": {"shares": (0.2,) * 5},
    "Gini, uneven weights": {"is_weighted": True},
    "Entropy, 2 classes": {"criterion": "entropy"},
    "Entropy, 5 classes": {"criterion": "entropy", "shares": (0.2,) * 5},
    "Twoing, 5 classes": {"criterion": "twoing", "shares": (0.2,) * 5},
    "Gini, 2 classes, `fitctree` (no charge)": {"algorithm": "fitctree"},
}


def levels_win(seed, n_levels, shares=(0.5, 0.5), is_weighted=False, **options):
    rng = np.random.default_rng(seed)
    X = np.column_stack((rng.normal(size=N_ROWS), rng.integers(n_levels, size=N_ROWS)))
    y = rng.choice(len(shares), N_ROWS, p=shares)
    weights = rng.lognormal(0, 0.7, N_ROWS) if is_weighted else None
    tree = TreeClassifier(max_splits=1, merge_leaves=False, categorical_features=[1], **options).fit(X, y, weights)
    return tree.model_.tested_columns == (1,)


def best_fall_in_squares(sums, counts):
    """Return the gain of the best cut along groups whose targets are centred."""
    left_sums = sums.cumsum()[:-1]
    left_counts = counts.cumsum()[:-1]
    return (left_sums**2 * counts.sum() / (left_counts * (counts.sum() - left_counts))).max()


def levels_win_on_numbers(seed, n_levels):
    """The same contest for a numeric target, by plain arithmetic. Each level is charged the variance."""
    rng = np.random.default_rng(seed)
    y = rng.normal(size=N_ROWS)
    y -= y.mean()
    _, levels, counts = np.unique(rng.integers(n_levels, size=N_ROWS), return_inverse=True, return_counts=True)
    sums = np.bincount(levels, y)
    order = np.argsort(sums / counts)

    gain = best_fall_in_squares(sums[order], counts[order])
    if len(counts) > FREE_LEVELS:
        gain -= (len(counts) - FREE_LEVELS + len(counts) ** 3 / N_ROWS**2) * y.var()
    return gain > best_fall_in_squares(y, np.ones(N_ROWS))


def win_rates(contest):
    rates = [np.mean([contest(seed, count) for seed in range(N_TABLES)]) for count in LEVELS]
    return [f"{rate:.0%}" for rate in rates]


def measured():
    for name, options in CONTESTS.items():
        yield name, *win_rates(partial(levels_win, **options))
    yield "A numeric target, by plain arithmetic", *win_rates(levels_win_on_numbers)
