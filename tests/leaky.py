"""Tables of noise on which shuffled folds would flatter a tree."""

from datetime import date, timedelta

import numpy as np
import polars as pl


def visits():
    rng = np.random.default_rng(0)
    patients = np.arange(400) // 4
    build = rng.normal(size=100)[patients] + rng.normal(0, 0.001, 400)
    return pl.DataFrame({"patient_id": patients, "build": build, "ill": rng.choice(["yes", "no"], 100)[patients]})


def runs():
    rng = np.random.default_rng(0)
    days = [None, *(date(2020, 1, 1) + timedelta(day) for day in range(399))]
    return pl.DataFrame({"day": days, "noise": rng.normal(size=400), "move": rng.choice(["up", "down"], 40).repeat(10)})


def giveaway():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=200)
    return pl.DataFrame({"girth": rng.normal(size=200), "size code": codes, "size": np.array(["short", "tall"])[codes]})
