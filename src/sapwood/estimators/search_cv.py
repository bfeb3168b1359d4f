"""The search, as a scikit-learn classifier."""

import copy
from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sapwood import disk
from sapwood.data.dataset import Dataset
from sapwood.data.frames.targets import encode_groups, encode_times
from sapwood.errors import SapwoodError
from sapwood.estimators.base import TreeEstimator
from sapwood.estimators.classifier import TreeClassifier
from sapwood.language import choose_language
from sapwood.search.expectation import ExpectedScore
from sapwood.search.result import Search
from sapwood.search.run import SearchRequest, run_search
from sapwood.search.selection import TIE
from sapwood.threads import count_threads
from sapwood.validate.classes.evaluation import ClassEvaluation, class_evaluation
from sapwood.validate.folds import Folds, Validation, given_folds, make_folds

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


class TreeSearchCV(TreeEstimator):
    """Scores a grid of trees by cross-validation in one pass, chooses a cell and fits it to all rows.

    It takes the parameters of `TreeClassifier`. `criterion`, the size limits, `ccp_alpha` and `confidence` may each
    be a list. By default it tries every criterion with 1 to 30 splits, and more while the score still rises.

    Parameters
    ----------
    cv : int, splitter or list of (train, test) row numbers
        A number means shuffled stratified folds. Anything else is taken as given.
    repeats : int
        How many times the folds are drawn.
    holdout : float
        Hold this share of the rows out once, in place of folds.
    keep_copies_together : bool
        Whether rows that are plainly copies stay in one fold.
    scoring : str
        By scikit-learn's name. The default is "f1_micro" or, with `cost`, "neg_mean_cost".
    select : "simplest", "best" or dict
        The smallest tree within one standard error of the top cell; the top cell; or the cell with these parameters.
    random_state : int
        Seeds the folds and the bootstrap.
    client : distributed.Client
        Grow the trees on a Dask cluster.

    Attributes
    ----------
    best_estimator_, best_params_, best_score_, best_index_
        The chosen cell, as in scikit-learn when `refit` is a rule. `top_params_` and `top_score_` are the top cell's.
    expected_score_, baseline_
        The score to expect on new rows, corrected for having picked a winner; and that of always one answer.
    """

    def __init__(
        self,
        *,
        algorithm: str = "cart",
        criterion: Any = None,
        max_splits: Any = None,
        max_depth: Any = None,
        min_samples_split: Any = None,
        min_samples_leaf: Any = None,
        min_weight_fraction_leaf: float | None = None,
        ccp_alpha: Any = None,
        merge_leaves: bool | None = None,
        confidence: Any = None,
        prune: bool | None = None,
        subtree_raising: bool | None = None,
        class_weight: Any = None,
        prior: Any = None,
        cost: Any = None,
        categorical_features: Any = None,
        class_order: Any = None,
        cv: Any = 5,
        repeats: int = 1,
        holdout: float | None = None,
        keep_copies_together: bool = True,
        scoring: str | None = None,
        select: Any = "simplest",
        random_state: Any = 0,
        n_jobs: int | None = None,
        client: Any = None,
    ) -> None:
        self._keep(locals())

    def __sklearn_clone__(self) -> Self:
        """A connection to a cluster cannot be copied, so a clone shares it."""
        unconnected = copy.copy(self)
        return super(TreeSearchCV, unconnected).__sklearn_clone__().set_params(client=self.client)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"client": None}

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        time: Any = None,
        feature_names: Sequence[str] | None = None,
    ) -> Self:
        """Rows of one of the `groups` stay in one fold. With each row's `time`, every fold trains on the past alone."""
        dataset = self._dataset(X, y, sample_weight, feature_names)
        seed = self.random_state
        seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        folds = self._folds(dataset, X, groups, time, int(seed))
        request = SearchRequest(self.algorithm, self._options(), self.scoring, self.select, int(seed))
        self.search_ = search = run_search(dataset, request, folds, count_threads(self.n_jobs), self.client)
        self._adopt(search.model, y)
        self.best_estimator_ = TreeClassifier.from_model(search.model, y, self.n_jobs)
        self.best_index_, self.n_splits_ = search.chosen, len(folds)
        self.best_params_, self.best_score_ = search.grid.params[search.chosen], float(search.scores[search.chosen])
        self.top_params_, self.top_score_ = search.grid.params[search.best], float(search.scores[search.best])
        self.__dict__.pop("cv_results_", None)
        return self

    def _folds(self, dataset: Dataset, X: Any, groups: Any, time: Any, seed: int) -> Folds:
        n_rows = dataset.n_rows
        units = None if groups is None else encode_groups(groups, n_rows)
        if not (hasattr(self.cv, "split") or hasattr(self.cv, "__iter__")) or isinstance(self.cv, str):
            n_folds = 5 if self.cv is None else self.cv
            validation = Validation(n_folds, self.repeats, self.holdout, seed, self.keep_copies_together)
            return make_folds(dataset, validation, units, None if time is None else encode_times(time, n_rows))
        for option, is_given in (("repeats", self.repeats != 1), ("holdout", self.holdout), ("time", time is not None)):
            if is_given:
                raise SapwoodError("search.given_folds_alone", option=option)
        pairs = self.cv.split(X, dataset.y, groups) if hasattr(self.cv, "split") else self.cv
        return given_folds(pairs, n_rows, units)

    @property
    def _search(self) -> Search:
        check_is_fitted(self)
        return self.search_

    @cached_property
    def cv_results_(self) -> dict[str, Any]:
        """scikit-learn's table, plus `pooled_test_score`, on which cells are ranked, and `mean_leaves`."""
        search = self._search
        by_fold, ranked = np.ma.masked_invalid(search.fold_scores), np.nan_to_num(search.scores, nan=-np.inf)
        params = search.grid.params
        return {
            "params": params,
            **{f"param_{name}": np.array([cell[name] for cell in params], object) for name in search.grid.axes},
            **{f"split{fold}_test_score": scores for fold, scores in enumerate(search.fold_scores)},
            "mean_test_score": by_fold.mean(axis=0).filled(np.nan),
            "std_test_score": by_fold.std(axis=0).filled(np.nan),
            "pooled_test_score": search.scores,
            "rank_test_score": 1 + np.searchsorted(np.sort(-ranked), -ranked - TIE),
            "mean_leaves": search.mean_leaves,
        }

    @property
    def expected_score_(self) -> ExpectedScore:
        return self._search.expected_score

    @property
    def baseline_(self) -> float:
        return self._search.baseline

    @property
    def notes_(self) -> list[str]:
        return [note.text(choose_language()) for note in self._search.notes]

    @property
    def evaluation_(self) -> ClassEvaluation:
        """The confusion matrix, measures and ROC curves of the chosen cell's out-of-fold answers."""
        return class_evaluation(self._search.evaluation())

    def out_of_fold(self) -> "pl.DataFrame":
        """Return each row's answer from the chosen cell's tree that did not see it: MATLAB's `kfoldPredict`."""
        return self._search.out_of_fold()

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the search's own score on labelled rows."""
        return self.evaluate(X, y, sample_weight).score(self._search.scoring)

    def plot_heatmap(self, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        from sapwood.plot.catalogue import PICTURES

        return PICTURES["heatmap"].plot(self._search, ax=ax, lang=choose_language(lang))

    def plot_sizes(self, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        """Draw the score against the tree's size."""
        from sapwood.plot.catalogue import PICTURES

        return PICTURES["sizes"].plot(self._search, ax=ax, lang=choose_language(lang))

    def plot_confusion(self, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        from sapwood.plot.catalogue import PICTURES

        return PICTURES["confusion"].plot(self.evaluation_, ax=ax, lang=choose_language(lang))

    def plot_roc(self, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        from sapwood.plot.catalogue import PICTURES

        return PICTURES["roc"].plot(self.evaluation_, ax=ax, lang=choose_language(lang))

    def report(self, path: str | PathLike[str], lang: str | None = None) -> None:
        """Write the one-file HTML report."""
        from sapwood.report import Provenance, build_report

        changed = {name: value for name, value in self.get_params().items() if name != "client"}
        provenance = Provenance(command=repr(type(self)(**changed)))
        disk.write_text(Path(path), build_report(self._search, provenance, choose_language(lang)))
