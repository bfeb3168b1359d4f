"""A finished search."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Level
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.learn.fit import fit_model
from sapwood.model.model import Model
from sapwood.model.values import Values
from sapwood.search.expectation import ExpectedScore, Resampled, resample
from sapwood.search.grid import Grid
from sapwood.search.scoreboard import Scoreboard
from sapwood.search.selection import TIE, pick
from sapwood.search.shared_growth import SharedTree, families, record
from sapwood.threads import run_all
from sapwood.validate.classes.evaluation import ClassEvaluation
from sapwood.validate.evaluation import Evaluation
from sapwood.validate.folds import Folds
from sapwood.validate.held_out import Grouped
from sapwood.validate.scores import Score

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Search:
    """Cells are numbered as in `grid.params`. Whatever costs time is worked out on first use."""

    dataset: Dataset
    grid: Grid
    folds: Folds
    board: Scoreboard
    select: str
    seed: int
    threads: int
    named_cell: int | None = None
    """The cell that the user chose by its place on the axes; `select` is then "named"."""
    fingerprint: int | None = None
    """Of the table when it was searched. It is read in place, and its owner may change it later."""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle travels as a model does, so the table stays behind. What needs it is worked out first."""
        with suppress(SapwoodError):
            self.shared_trees()
        blank = Values.blank(self.dataset.n_rows, len(self.dataset.columns))
        state = {"model": self.model, "dataset": replace(self.dataset, values=blank, _bins=None), "fingerprint": None}
        return vars(self) | state

    @property
    def scoring(self) -> Score:
        return self.board.measure

    @property
    def scores(self) -> Array:
        """By cell, the score of the pooled out-of-fold answers; NaN where it is undefined."""
        return self.board.scores

    @property
    def fold_scores(self) -> Array:
        return self.board.fold_scores

    @property
    def mean_leaves(self) -> Array:
        return self.board.leaves

    @property
    def baseline_answer(self) -> Level:
        return self.dataset.target.decode(self.baseline_class)

    @cached_property
    def sizes(self) -> Array:
        """What makes a cell simpler: its `max_splits` if only that and the criterion vary, else its mean leaves."""
        if set(self.grid.axes) != {"criterion", "max_splits"}:
            return self.board.leaves
        return np.array([1e300 if cell.max_splits is None else cell.max_splits for cell in self.grid.cells], np.float64)

    @cached_property
    def best(self) -> int:
        return int(pick(self.scores, self.sizes, 0.0))

    @cached_property
    def standard_error(self) -> float:
        """Of the best cell's score: from the spread of its folds or, with a single hold-out, from the bootstrap."""
        scores = self.board.fold_scores[:, self.best]
        scores = scores[~np.isnan(scores)]
        if len(scores) < 2:
            return self._resampled.standard_error(self.best)
        return float(scores.std(ddof=1)) / math.sqrt(self.folds.per_repeat)

    @property
    def _margin(self) -> float:
        return self.standard_error if self.select == "simplest" else 0.0

    @cached_property
    def chosen(self) -> int:
        return int(pick(self.scores, self.sizes, self._margin)) if self.named_cell is None else self.named_cell

    @property
    def tied_with_best(self) -> Array:
        """Flags the cells within one standard error of the best, which the data cannot tell from it."""
        return self.scores >= self.scores[self.best] - self.standard_error - TIE

    @cached_property
    def model(self) -> Model:
        """The chosen cell, fitted to all rows."""
        return fit_model(self.dataset, self.grid.cells[self.chosen], self.threads)

    def refit(self, cell: int) -> Model:
        return fit_model(self._table_as_searched(), self.grid.cells[cell], self.threads)

    def shared_trees(self) -> list[SharedTree]:
        """Grow on all rows the few trees from which every cell's `refit` can be cut."""
        return self._recorded

    def _table_as_searched(self) -> Dataset:
        if self.fingerprint != self.dataset.values.fingerprint():
            raise SapwoodError("search.table_changed")
        return self.dataset

    @cached_property
    def _recorded(self) -> list[SharedTree]:
        cells, dataset = self.grid.cells, self._table_as_searched()
        tasks = families(cells, dataset.target)
        by_family = run_all(
            lambda each: list(record(dataset, cells, each)), tasks, self.threads, dataset.n_cells * len(tasks)
        )
        return [recorded for family in by_family for recorded in family]

    @cached_property
    def _resampled(self) -> Resampled:
        return resample(self.board, self.dataset, self.folds, self.seed)

    @cached_property
    def expected_score(self) -> ExpectedScore:
        samples = self._resampled
        by_rule = samples.expected_score(pick(samples.scores, self.sizes, self._margin))
        if self.named_cell is None:
            return by_rule
        # Whoever names a cell has seen the scores, so it is trusted no further than the top cell would be.
        return min(by_rule, samples.expected_score(np.full(len(samples.scores), self.named_cell)))

    def evaluation(self, cell: int | None = None) -> Evaluation:
        """Judge a cell's out-of-fold answers; by default the chosen cell's."""
        answers = self.board.answers(self.chosen if cell is None else cell)
        return ClassEvaluation(
            self.dataset.target.column.levels, answers, self.board.cost, len(self.folds) // self.folds.per_repeat
        )

    @cached_property
    def baseline_class(self) -> int:
        """The best answer that looks at no column: the commonest class or, with costs, the cheapest."""
        totals = self.dataset.totals()
        return int(np.argmax(totals if self.board.cost is None else -(totals @ self.board.cost)))

    @cached_property
    def baseline(self) -> float:
        """The score of always answering `baseline_class`, with the classes' shares as probabilities."""
        truth, totals = self.board.strands[0].pooled.truth(), self.dataset.totals()
        classes, index = np.arange(len(truth)), np.zeros((len(truth), 1), np.intp)
        always = Grouped(classes, classes, truth, index, np.array([self.baseline_class]), totals[None] / totals.sum())
        return ClassEvaluation(self.dataset.target.column.levels, always, self.board.cost).score(self.scoring)

    def out_of_fold(self, cell: int | None = None) -> "pl.DataFrame":
        """Return a line for each time that a row was held out: its number from 0, fold, class and answer."""
        import polars as pl

        answers, classes = self.board.answers(self.chosen if cell is None else cell), self.dataset.target.column.levels
        rows, index = np.concatenate(self.folds.tests), answers.index[answers.group_of_row, 0]
        names = pl.Series(classes, strict=False)
        columns = {
            "row": rows,
            "fold": np.arange(len(self.folds)).repeat([len(test) for test in self.folds.tests]),
            "true": names.gather(self.dataset.y[rows]),
            "prediction": names.gather(answers.labels[index]),
        }
        shares = {f"probability_{name}": answers.probabilities[index, k] for k, name in enumerate(classes)}
        return pl.DataFrame(columns | shares).sort("row", "fold")

    @cached_property
    def notes(self) -> list[Message]:
        return [*self.folds.notes, *self._verdict(), *self.model.remarks()]

    def _verdict(self) -> list[Message]:
        if self.dataset.target.n_statistics == 1:
            return []
        if np.isnan(self.scores).all():
            return [Message("search.all_undefined", score=self.scoring.title)]
        expected, name = self.expected_score, self.dataset.target.column.levels[self.baseline_class]
        blind = max(self.baseline, self.scoring.best_blind_score(self.board.strands[0].pooled.truth()))
        if expected.low > blind + TIE:
            return []
        if expected.low <= self.baseline + TIE:
            rival, against = Message("search.always", name=name), self.baseline
        else:
            rival, against = Message("search.guessing"), blind
        key = "search.no_better" if expected.value <= against + TIE else "search.not_clearly_better"
        return [Message(key, rival=rival)]
