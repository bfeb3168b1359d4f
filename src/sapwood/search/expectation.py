"""What score to expect on new rows, once a winner has been picked.

The pick is repeated on bootstrap samples of the held-out answers, and each winner is scored on the rows that its
sample left out (Tsamardinos, Greasidou and Borboudakis, 2018). No tree is grown again.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.search.scoreboard import Scoreboard
from sapwood.validate.folds import Folds
from sapwood.validate.held_out import Entries, count_sums

_SAMPLES = 500
_MOST_BLOCKS, _FEWEST_BLOCKS = 400, 40
_MOST_SUMS = 10_000_000


class ExpectedScore(NamedTuple):
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True)
class Resampled:
    """Rows are resampled in random blocks, which costs the same at any size. Rows that are not independent (one
    row's repeats, a group, copies) are always in one block."""

    board: Scoreboard
    sums: Array
    truth: Array
    draws: Array
    """Samples by blocks: how often each was drawn."""
    scores: Array
    """Samples by cells."""
    n_units: int

    def standard_error(self, cell: int) -> float:
        scores = self.scores[:, cell]
        return float(np.nanstd(scores)) if not np.isnan(scores).all() else 0.0

    def expected_score(self, winners: Array) -> ExpectedScore:
        """Score each sample's winning cell on the blocks that the sample left out."""
        left_out = (self.draws == 0).astype(np.float64)
        sums = np.empty((len(winners), self.sums.shape[2]))
        for winner in np.unique(winners):
            sums[winners == winner] = np.einsum("sb,bt->st", left_out[winners == winner], self.sums[:, winner])
        scores = self.board.measure.score(sums, np.einsum("sb,bk->sk", left_out, self.truth[:, 0]))
        scores = scores[~np.isnan(scores)]
        if not len(scores):
            return ExpectedScore(np.nan, np.nan, np.nan)
        value, (low, high) = float(scores.mean()), np.percentile(scores, [2.5, 97.5])
        # Where no held-out row was wrong the bootstrap sees no doubt at all, and the rule of three supplies it.
        low = min(low, value - 3 / (self.n_units + 3) * (1 if self.board.measure.is_loss else abs(value)))
        return ExpectedScore(value, float(low), float(max(high, value)))


def resample(board: Scoreboard, dataset: Dataset, folds: Folds, seed: int) -> Resampled:
    from threadpoolctl import threadpool_limits

    generator, rows = np.random.default_rng(seed), np.concatenate(folds.tests)
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    units = rows if folds.units is None else folds.units[rows]
    present = np.zeros(dataset.n_rows, np.bool_)
    present[units] = weights > 0 if folds.units is None else True
    n_units = max(1, int(np.count_nonzero(present)))
    n_sums = len(board.scores) * count_sums(board.measure.terms, dataset.target.n_statistics)
    n_blocks = min(n_units, _MOST_BLOCKS, max(_FEWEST_BLOCKS, _MOST_SUMS // n_sums))
    dealt = np.arange(np.count_nonzero(present), dtype=np.int32)
    generator.shuffle(dealt)
    blocks = np.zeros(dataset.n_rows, np.int32)
    blocks[present] = dealt % n_blocks
    blocks = blocks[units]
    sums, truth = board.sums([Entries(blocks, each.pooled.group_of_row, weights, n_blocks) for each in board.strands])

    draws = generator.multinomial(n_blocks, np.full(n_blocks, 1 / n_blocks), _SAMPLES).astype(np.float64)
    scores = []
    with threadpool_limits(1, "blas"):
        for some in np.array_split(draws, min(_SAMPLES, 1 + _SAMPLES * n_sums // _MOST_SUMS)):
            scores.append(board.measure.score(np.tensordot(some, sums, 1), np.tensordot(some, truth, 1)))
    return Resampled(board, sums, truth, draws, np.concatenate(scores), n_units)
