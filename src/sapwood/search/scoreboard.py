"""Every cell's held-out answers and scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sapwood.arrays import Array
from sapwood.search.tasks import Outcome
from sapwood.validate.held_out import Entries, Grouped, pool, sum_terms, whole
from sapwood.validate.scores import Score


@dataclass(frozen=True)
class Strand:
    """The cells that are cut from one tree in each fold."""

    pooled: Grouped
    """Its rows are the folds' held-out rows, one fold after another."""
    fold_of_group: Array
    leaves: Array
    """By cell, the mean over the folds."""


def make_strand(outcomes: Sequence[Outcome]) -> Strand:
    """`outcomes` has one entry a fold."""
    parts = [outcome.answers for outcome in outcomes]
    fold_of_group = np.arange(len(parts), dtype=np.int32).repeat([len(part.classes) for part in parts])
    leaves = np.mean([outcome.leaves for outcome in outcomes], axis=0)
    return Strand(pool(parts), fold_of_group, leaves)


@dataclass(frozen=True)
class Scoreboard:
    strands: Sequence[Strand]
    measure: Score
    cost: Array | None
    places: Array
    """Each cell's place among those of all strands, one after another. Cells with the same trees share one."""

    @cached_property
    def scores(self) -> Array:
        """By cell, the score of all folds' answers together."""
        return self.measure.score(*self.sums([whole(strand.pooled) for strand in self.strands]))[0]

    @cached_property
    def leaves(self) -> Array:
        return np.concatenate([strand.leaves for strand in self.strands])[self.places]

    @cached_property
    def fold_scores(self) -> Array:
        """Folds by cells."""
        if self.measure.terms != "placements":
            return self.measure.score(*self.sums([whole(each.pooled, each.fold_of_group) for each in self.strands]))
        # A row's placement depends on which rows it is ranked against.
        n_folds = int(self.strands[0].fold_of_group[-1]) + 1
        boards = (replace(self, strands=[_one_fold(each, fold) for each in self.strands]) for fold in range(n_folds))
        return np.array([board.scores for board in boards])

    def sums(self, entries: Sequence[Entries]) -> tuple[Array, Array]:
        """Return `sum_terms` for all cells, given each strand's entries."""
        by_strand = [
            sum_terms(strand.pooled, self.measure.terms, self.cost, own)
            for strand, own in zip(self.strands, entries, strict=True)
        ]
        return np.concatenate([sums for sums, _ in by_strand], axis=1)[:, self.places], by_strand[0][1]

    def answers(self, cell: int) -> Grouped:
        starts = np.cumsum([0] + [len(strand.leaves) for strand in self.strands])
        strand = int(np.searchsorted(starts, self.places[cell], side="right")) - 1
        place = self.places[cell] - starts[strand]
        return self.strands[strand].pooled.only(slice(place, place + 1))


def _one_fold(strand: Strand, fold: int) -> Strand:
    own, pooled = strand.fold_of_group == fold, strand.pooled
    first, last = pooled.index[own].min(), pooled.index[own].max()
    labels, probabilities = pooled.labels[first : last + 1], pooled.probabilities[first : last + 1]
    part = Grouped(
        np.empty(0), pooled.classes[own], pooled.weights[own], pooled.index[own] - first, labels, probabilities
    )
    return replace(strand, pooled=part)
