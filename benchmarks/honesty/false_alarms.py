"""How often a guard fires on tables that have no leak."""

import os
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.honesty.tables import answers, coin, dates, guards_fired, measurements, search_file, search_frame

N_TABLES = 200
HEADINGS = ["Tables", "Count", "A guard fired on"]


def labelled(rng, table, signal, share=0.5):
    """The chance of the second class rises with `signal`."""
    standard = (signal - signal.mean()) / signal.std()
    odds = np.exp(2 * standard) * share / (1 - share)
    return table.with_columns(y=coin(rng, table.height, odds / (1 + odds)))


def survey(rng, share):
    table = answers(rng, rng.integers(100, 2000), n_columns=rng.integers(3, 9), n_levels=rng.integers(2, 6))
    return labelled(rng, table, table[:, :2].to_numpy().sum(axis=1), share)


def correlated_survey(rng):
    """One trait lies behind all the answers and the label, so that the rare class crowds into a corner."""
    n_rows = rng.integers(200, 2000)
    trait = rng.normal(size=n_rows)
    noisy = trait[:, None] + rng.normal(0, 0.7, (n_rows, rng.integers(4, 12)))
    return labelled(rng, pl.DataFrame(np.digitize(noisy, [-0.8, 0.8])), trait, share=0.15)


def rule_on_indicators(rng):
    codes = rng.integers(rng.integers(3, 7), size=(rng.integers(200, 1500), 3))
    indicators = np.hstack([np.eye(codes.max() + 1, dtype=int)[column] for column in codes.T])
    return pl.DataFrame(indicators).with_columns(y=((codes[:, 0] > 0) & (codes[:, 1] != codes[:, 2])).astype(int))


def dated(rng, trend):
    n_rows = rng.integers(100, 2000)
    days = rng.integers(rng.integers(20, 1000), size=n_rows)
    table = measurements(rng, n_rows)
    signal = table[:, 0].to_numpy() + trend * days / days.std()
    return labelled(rng, table.with_columns(date=dates(days)), signal).sort("y")


def coded(rng):
    n_rows = rng.integers(300, 2000)
    places = rng.integers(rng.integers(8, 100), size=n_rows)
    table = measurements(rng, n_rows).with_columns(
        id=rng.permutation(n_rows),
        shop=pl.Series([f"s{place:02}" for place in places]),
        region_id=places // 2,
        campaign_id=places % 12,
        exam=rng.integers(100, size=n_rows),
    )
    return labelled(rng, table, rng.normal(size=100)[places])


KINDS = {
    "Surveys of 3 to 8 answers": partial(survey, share=0.5),
    "The same, with a rare class": partial(survey, share=0.1),
    "Surveys whose answers go together": correlated_survey,
    "An exact rule on one-hot columns": rule_on_indicators,
    "A date that tells nothing, sorted by class": partial(dated, trend=0),
    "A date with a steady trend": partial(dated, trend=1),
    "A row number, and codes of shops, regions and campaigns": coded,
}


def public_tables():
    folder = Path(os.environ.get("SAPWOOD_TEST_DATA", "absent"))
    quality = sorted(folder.glob("quality/classes/*.csv"))
    others = sorted([*folder.glob("arff/*.arff"), *folder.glob("[acl]*.csv")])
    return {"`quality/classes`": quality, "The other public tables": others}


def measured():
    for name, source in KINDS.items():
        fired = Counter()
        for seed in range(N_TABLES):
            fired.update(guards_fired(*search_frame(source(np.random.default_rng(seed)))))
        yield name, str(N_TABLES), ", ".join(f"{count} ({guard})" for guard, count in fired.items()) or "none"

    for name, paths in public_tables().items():
        fired = [f"{path.stem} ({guard})" for path in paths for guard in guards_fired(*search_file(path))]
        yield name, str(len(paths)), ", ".join(fired) or "none"
