"""What score to expect on new rows, once a winner has been picked.

The pick is repeated on bootstrap samples of the held-out answers, and each winner is scored on the rows that its
sample left out (Tsamardinos, Greasidou and Borboudakis, 2018). No tree is grown again.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.search.grid_scores import GridScores
from sapwood.validate.folds import Folds
from sapwood.validate.scoring import Score
from sapwood.validate.terms import Buckets

N_SAMPLES = 500
_MOST_BLOCKS = 400
_FEWEST_BLOCKS = 40
_MOST_SUMS = 10_000_000


class ExpectedScore(NamedTuple):
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True, kw_only=True)
class Bootstrap:
    """Rows are resampled in random blocks, which costs the same at any size.

    Rows that are not independent (one row's repeats, a group, copies) are one unit, and always in one block.
    """

    scoring: Score
    sums: Array
    """Blocks by cells by the score's sums."""
    totals: Array
    """Blocks by 1 by the score's totals."""
    draws: Array
    """Samples by blocks: how often each was drawn."""
    scores: Array
    """Samples by cells."""
    n_units: int

    def standard_error(self, cell: int) -> float:
        scores = self.scores[:, cell]
        if np.isnan(scores).all():
            return 0.0
        return float(np.nanstd(scores))

    def expected_score(self, winners: Array) -> ExpectedScore:
        """`winners` is the cell that was picked on each sample."""
        scores = self._score_left_out(winners)
        scores = scores[~np.isnan(scores)]
        if not len(scores):
            return ExpectedScore(np.nan, np.nan, np.nan)

        value = float(scores.mean())
        low, high = np.percentile(scores, [2.5, 97.5])
        # Where no held-out row was wrong the bootstrap sees no doubt at all, and the rule of three supplies it.
        scale = 1 if self.scoring.is_loss else abs(value)
        least_doubt = 3 / (self.n_units + 3) * scale
        return ExpectedScore(value=value, low=float(min(low, value - least_doubt)), high=float(max(high, value)))

    def _score_left_out(self, winners: Array) -> Array:
        """Score each sample's winning cell on the blocks that the sample left out."""
        left_out = (self.draws == 0).astype(np.float64)
        sums = np.empty((len(winners), self.sums.shape[2]))
        for winner in np.unique(winners):
            won = winners == winner
            sums[won] = np.einsum("sb,bt->st", left_out[won], self.sums[:, winner])
        totals = np.einsum("sb,bk->sk", left_out, self.totals[:, 0])
        return self.scoring.from_sums(sums, totals)


def bootstrap(grid_scores: GridScores, dataset: Dataset, folds: Folds, seed: int) -> Bootstrap:
    rows = folds.held_out_rows()
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    is_unit = np.zeros(dataset.n_rows, np.bool_)
    if folds.units is None:
        units = rows
        is_unit[units] = weights > 0
    else:
        units = folds.units[rows]
        is_unit[units] = True
    n_units = max(1, int(np.count_nonzero(is_unit)))

    scoring = grid_scores.scoring
    n_outputs = grid_scores.pools[0].answers.n_outputs
    sums_per_block = len(grid_scores.places) * scoring.terms.count_sums(n_outputs)
    n_affordable = max(_FEWEST_BLOCKS, _MOST_SUMS // sums_per_block)
    n_blocks = min(n_units, _MOST_BLOCKS, n_affordable)

    generator = np.random.default_rng(seed)
    blocks = _deal_blocks(is_unit, n_blocks, generator)[units]
    sums, totals = _sum_by_block(grid_scores, blocks, weights, n_blocks)
    draws = generator.multinomial(n_blocks, np.full(n_blocks, 1 / n_blocks), N_SAMPLES).astype(np.float64)
    scores = _score_samples(scoring, draws, sums, totals)
    return Bootstrap(scoring=scoring, sums=sums, totals=totals, draws=draws, scores=scores, n_units=n_units)


def _deal_blocks(is_unit: Array, n_blocks: int, generator: "np.random.Generator") -> Array:
    """Return a random block for each flagged number, and block 0 for the rest."""
    order = np.arange(np.count_nonzero(is_unit), dtype=np.int32)
    generator.shuffle(order)
    blocks = np.zeros(len(is_unit), np.int32)
    blocks[is_unit] = order % n_blocks
    return blocks


def _sum_by_block(grid_scores: GridScores, blocks: Array, weights: Array, n_blocks: int) -> tuple[Array, Array]:
    """`blocks` and `weights` are by held-out row."""
    buckets = [
        Buckets(
            n_buckets=n_blocks,
            bucket_of_entry=blocks,
            group_of_entry=each.answers.group_of_row,
            weight_of_entry=weights,
        )
        for each in grid_scores.pools
    ]
    return grid_scores.sums(buckets)


def _score_samples(scoring: Score, draws: Array, sums: Array, totals: Array) -> Array:
    from threadpoolctl import threadpool_limits

    n_batches = min(N_SAMPLES, 1 + N_SAMPLES * sums[0].size // _MOST_SUMS)
    scores = []
    with threadpool_limits(1, "blas"):
        for batch in np.array_split(draws, n_batches):
            batch_sums = np.tensordot(batch, sums, 1)
            batch_totals = np.tensordot(batch, totals, 1)
            scores.append(scoring.from_sums(batch_sums, batch_totals))
    return np.concatenate(scores)
