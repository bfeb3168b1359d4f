"""Each kind of leak, in a table of noise that is given to the command with no options but the score. Chance is 0.5."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from benchmarks.honesty.tables import answers, coin, dates, guards_fired, measurements, search_frame

N_TABLES = 200
CHANCE = 0.5
HEADINGS = ["Table", "Guard fired", "Expected", "Covers chance"]


def oversampled(rng, source):
    """The rare class is drawn again and again until the classes are even."""
    y = coin(rng, 600, share=0.12)
    drawn = rng.choice(np.flatnonzero(y), len(y) - 2 * y.sum())
    return source(rng, len(y)).with_columns(y=y)[np.r_[: len(y), drawn]]


def doubled(rng):
    table = answers(rng, 300, n_columns=5, n_levels=3).with_columns(y=coin(rng, 300))
    return pl.concat([table, table])


def resampled(rng):
    return answers(rng, 600).with_columns(y=coin(rng, 600))[rng.integers(600, size=600)]


def many_copies(rng, source):
    people = source(rng, 60).with_columns(y=coin(rng, 60))
    return people[np.arange(60).repeat(rng.integers(20, 31, 60))]


def visits(rng, name, spell):
    patients = rng.permutation(np.arange(120).repeat(rng.integers(2, 7, 120)))
    values = measurements(rng, 120)[patients] + measurements(rng, len(patients)) / 10
    return values.with_columns(pl.Series(name, list(map(spell, patients.tolist()))), y=coin(rng, 120)[patients])


def runs(rng, length, rows_a_day=1):
    days = np.arange(800) // rows_a_day
    return measurements(rng, 800).with_columns(date=dates(days), y=coin(rng, 800)[days // length])


def drifting(rng):
    months = np.arange(1200) // 50
    return measurements(rng, 1200).with_columns(month=months, y=coin(rng, 1200, share=0.1 + 0.8 * months / 23))


def districts(rng):
    names = [f"d{number}" for number in rng.integers(300, size=900)]
    return measurements(rng, 900).with_columns(district=pl.Series(names), y=coin(rng, 900))


def copy_of_target(rng):
    y = coin(rng, 300)
    return measurements(rng, 300).with_columns(code=10 * y + 3, y=y)


@dataclass(frozen=True)
class Leak:
    name: str
    source: Callable
    options: dict = field(default_factory=dict)

    def trial(self, seed):
        """Return whether a guard fired, and the expected score: for a giveaway, the one without it."""
        table, search = search_frame(self.source(np.random.default_rng(seed)), seed=seed, **self.options)
        expected = search.giveaway.expected_score if search.giveaway else search.expected_score
        return bool(guards_fired(table, search)), *expected


LEAKS = (
    Leak("A class oversampled, measurements", partial(oversampled, source=measurements)),
    Leak("A class oversampled, six five-point answers", partial(oversampled, source=answers)),
    Leak("A class oversampled, six three-point answers", partial(oversampled, source=partial(answers, n_levels=3))),
    Leak("Five three-point answers, pasted in twice", doubled),
    Leak("Six five-point answers, drawn with replacement", resampled),
    Leak("60 people 20 to 30 times each, measurements", partial(many_copies, source=measurements)),
    Leak("60 people 20 to 30 times each, answers", partial(many_copies, source=answers)),
    Leak("Visits, with `patient_id` as text", partial(visits, name="patient_id", spell="P{:03}".format)),
    Leak("Visits, with `患者编号` as a number", partial(visits, name="患者编号", spell=int)),
    Leak("Visits, with `mouse` as a number", partial(visits, name="mouse", spell=int)),
    Leak("Runs of 20 days", partial(runs, length=20)),
    Leak("Runs of 5 days, 4 rows a day", partial(runs, length=5, rows_a_day=4)),
    Leak("A drifting base rate, `--time`, AUC", drifting, {"time": "month", "scoring": "roc_auc"}),
    Leak("The same, balanced accuracy", drifting, {"time": "month", "scoring": "balanced_accuracy"}),
    Leak("300 districts", districts),
    Leak("A copy of the target: the score without it", copy_of_target),
)


def measured():
    for leak in LEAKS:
        fired, expected, low, high = np.array([leak.trial(seed) for seed in range(N_TABLES)]).T
        covers = (low - 1e-9 <= CHANCE) & (high + 1e-9 >= CHANCE)
        yield leak.name, f"{fired.mean():.0%}", f"{expected.mean():.3f}", f"{covers.mean():.0%}"
