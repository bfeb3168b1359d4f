"""Bootstrap samples of the held-out rows. Rows are drawn in blocks, which costs the same at any size."""

from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.validate.folds import Folds
from sapwood.validate.scoring import Score

N_SAMPLES = 500
_MOST_BLOCKS = 400
_STRETCHES_OF_TIME = 30
_FEWEST_FOLDS_DRAWN = 4


class Samples(NamedTuple):
    blocks: Array
    """By held-out row."""
    draws: Array
    """Samples by blocks: how often each was drawn."""
    left_out: Array
    """Samples by blocks: 1 for those that it could have drawn and did not."""
    n_units: int
    """How many rows, groups or originals are independent of each other."""
    n_folds_drawn_from: int | None = None
    """None unless the blocks are whole folds."""


def draw_samples(dataset: Dataset, folds: Folds, scoring: Score, n_affordable: int, seed: int) -> Samples:
    """Rows that are not independent (one row's repeats, a group, copies, neighbours in time) are drawn together."""
    rows = folds.held_out_rows()
    is_unit = np.zeros(dataset.n_rows, np.bool_)
    if folds.units is None:
        units = rows
        is_unit[units] = True if dataset.weights is None else dataset.weights[rows] > 0
    else:
        units = folds.units[rows]
        is_unit[units] = True
    n_units = max(1, int(np.count_nonzero(is_unit)))

    generator = np.random.default_rng(seed)
    most_blocks = min(_MOST_BLOCKS, n_affordable)
    if scoring.follows_mix_of_answers and len(folds) <= most_blocks and _can_be_drawn_whole(folds, rows):
        return _samples_of_folds(folds, n_units, generator)

    if folds.times is not None and folds.units is None:
        n_blocks = min(n_units, _STRETCHES_OF_TIME)
        blocks = _stretches(folds.times[rows], n_blocks, generator)
    else:
        n_blocks = min(n_units, most_blocks)
        blocks = _deal_blocks(is_unit, n_blocks, generator)[units]
    draws = _draw(n_blocks, generator)
    return Samples(blocks, draws, (draws == 0).astype(np.float64), n_units)


def _draw(n_blocks: int, generator: "np.random.Generator") -> Array:
    return generator.multinomial(n_blocks, np.full(n_blocks, 1 / n_blocks), N_SAMPLES).astype(np.float64)


def _can_be_drawn_whole(folds: Folds, rows: Array) -> bool:
    """Return whether there are enough folds, and those of one repeat share no row."""
    if folds.per_repeat < _FEWEST_FOLDS_DRAWN or len(folds) % folds.per_repeat:
        return False
    times_held_out = np.bincount(rows)
    return bool(times_held_out.max() == folds.repeats)


def _samples_of_folds(folds: Folds, n_units: int, generator: "np.random.Generator") -> Samples:
    """Each sample draws from one repeat, so that the folds it leaves out are both other rows and other trees."""
    blocks = np.arange(len(folds), dtype=np.int32).repeat([len(test) for test in folds.tests])
    repeat_of_sample = np.arange(N_SAMPLES) % folds.repeats
    repeat_of_fold = np.arange(len(folds)) // folds.per_repeat
    is_own = (repeat_of_sample[:, None] == repeat_of_fold).astype(np.float64)

    draws = np.tile(_draw(folds.per_repeat, generator), folds.repeats)
    return Samples(blocks, draws * is_own, (draws == 0) * is_own, n_units, folds.per_repeat)


def _stretches(times: Array, n_blocks: int, generator: "np.random.Generator") -> Array:
    """Cut the rows into equal blocks in time order. Those of one moment are shuffled, as a file may be sorted."""
    shuffled = generator.permutation(len(times))
    order = shuffled[times[shuffled].argsort(kind="stable")]
    blocks = np.empty(len(times), np.int32)
    blocks[order] = np.arange(len(times)) * n_blocks // len(times)
    return blocks


def _deal_blocks(is_unit: Array, n_blocks: int, generator: "np.random.Generator") -> Array:
    """Return a random block for each flagged number, and block 0 for the rest."""
    order = np.arange(np.count_nonzero(is_unit), dtype=np.int32)
    generator.shuffle(order)
    blocks = np.zeros(len(is_unit), np.int32)
    blocks[is_unit] = order % n_blocks
    return blocks
