"""One tree, as a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import msgspec

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.estimators.base import TreeEstimator
from sapwood.learn.fit import fit_model, prune_model
from sapwood.learn.pruning import PruningPath, pruning_path
from sapwood.learn.textbook import model_from_dict
from sapwood.model.file.reading import load_model
from sapwood.model.model import Model
from sapwood.options.resolve import changed_options, check_option, resolve
from sapwood.targets.classes.statistics import class_statistics
from sapwood.threads import count_threads


class TreeClassifier(TreeEstimator):
    """An exact decision tree. An option left as None takes the algorithm's default; one that it lacks is refused.

    Parameters
    ----------
    algorithm : "cart", "fitctree", "id3" or "c45"
    criterion : "gini", "twoing" or "entropy"
        MATLAB's "gdi" and "deviance" also serve.
    max_splits, max_depth, min_samples_split, min_samples_leaf : int
        Limits on the tree. The last two count rows, and may be fractions of all rows.
    min_weight_fraction_leaf : float
        The least share of all weight that a leaf may hold.
    ccp_alpha : float
        Cost-complexity pruning: scikit-learn's under cart, MATLAB's under fitctree.
    merge_leaves : bool
        Whether sibling leaves that give one answer are merged.
    confidence, prune, subtree_raising
        C4.5's pruning.
    class_weight : "balanced" or dict
    prior : "uniform" or dict
    cost : dict, frame or matrix
        `{"bad": 5}` prices a missed "bad"; `{"bad": {"good": 5}}` prices one kind of error.
    categorical_features : names, places or flags
        Numeric columns to treat as categories. Text, boolean and categorical columns always are.
    class_order : list
        The order in which classes win ties. `classes_` stays sorted.
    random_state
        Accepted so that scikit-learn code runs unchanged. Growing a tree draws no random numbers.
    n_jobs : int
        Threads. None and -1 use every core.
    """

    def __init__(
        self,
        *,
        algorithm: str = "cart",
        criterion: str | None = None,
        max_splits: int | None = None,
        max_depth: int | None = None,
        min_samples_split: float | None = None,
        min_samples_leaf: float | None = None,
        min_weight_fraction_leaf: float | None = None,
        ccp_alpha: float | None = None,
        merge_leaves: bool | None = None,
        confidence: float | None = None,
        prune: bool | None = None,
        subtree_raising: bool | None = None,
        class_weight: Any = None,
        prior: Any = None,
        cost: Any = None,
        categorical_features: Any = None,
        class_order: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None, feature_names: Sequence[str] | None = None) -> Self:
        """`X` is a pandas, Polars or Arrow table, an array or a list of rows. `feature_names` names its columns."""
        dataset = self._dataset(X, y, sample_weight, feature_names)
        settings = resolve(self.algorithm, self._options(), dataset.target, dataset.n_rows)
        self._adopt(fit_model(dataset, settings, count_threads(self.n_jobs)), y)
        return self

    @classmethod
    def from_model(cls, model: Model, like: Any = None, n_jobs: int | None = None) -> Self:
        """Wrap a fitted model, with the parameters that would fit it again."""
        settings, classes = model.settings, model.classes
        params = changed_options(settings, model.target)
        params |= {"algorithm": settings.algorithm, "criterion": settings.criterion}
        coded = [
            column.name if model.named_columns else j
            for j, column in enumerate(model.columns)
            if column.levels and not isinstance(column.levels[0], str | bool)
        ]
        params["class_order"] = [classes[k] for k in class_statistics(model.tree.statistics).tie_order] or None
        estimator = cls(**params, categorical_features=coded or None, n_jobs=n_jobs)
        estimator._adopt(model, like)
        return estimator

    @classmethod
    def from_dict(cls, tree: Any, feature_names: Sequence[str] | None = None) -> Self:
        """Take in the textbook's nested dictionary. `feature_names` gives the order of the values in a plain row."""
        return cls.from_model(model_from_dict(tree, feature_names))

    def to_dict(self) -> Any:
        """Return an ID3 tree as the textbook's nested dictionary."""
        from sapwood.export.nested import to_dict

        return to_dict(self._model)

    def predictor_importance(self) -> Array:
        """Return MATLAB's `predictorImportance`, which `feature_importances_` scales to sum to 1."""
        return self._model.importance.copy()

    def pruning_path(self) -> PruningPath:
        """Return the fitted tree's cost-complexity path: MATLAB's `PruneAlpha` and `PruneList`."""
        settings = self._model.settings
        if settings.algorithm not in ("cart", "fitctree"):
            raise SapwoodError("settings.only_binary", feature="ccp_alpha", algorithm=settings.algorithm)
        return pruning_path(self._model.tree, settings)

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Fit an unpruned copy and return its path, as scikit-learn does. Each alpha appears once."""
        return type(self)(**self.get_params() | {"ccp_alpha": None}).fit(X, y, sample_weight).pruning_path()

    def pruned(self, ccp_alpha: float | None = None, level: int | None = None) -> Self:
        """Return a copy pruned to an alpha, or to a level of `pruning_path`. It needs no data."""
        alphas, model = self.pruning_path().ccp_alphas, self._model
        if (ccp_alpha is None) == (level is None) or (level is not None and level not in range(len(alphas))):
            raise SapwoodError("settings.alpha_or_level", last=len(alphas) - 1)
        alpha = check_option(
            model.settings.algorithm, "ccp_alpha", ccp_alpha if level is None else alphas[int(level)], model.target, 0
        )
        settings = msgspec.structs.replace(model.settings, ccp_alpha=max(alpha, model.settings.ccp_alpha or 0))
        return self.from_model(prune_model(replace(model, settings=settings)), self.classes_, self.n_jobs)


def load(path: str | PathLike[str]) -> TreeClassifier:
    """Open a model file. It is plain JSON: loading runs no code from it."""
    return TreeClassifier.from_model(load_model(path))
