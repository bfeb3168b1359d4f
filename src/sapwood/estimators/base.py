"""What both estimators do with their arguments, and with their tree once they have one."""

import warnings
from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset, make_dataset
from sapwood.data.frames.features import as_matrix, encode_new
from sapwood.data.frames.table import open_frame
from sapwood.data.frames.targets import encode_weights
from sapwood.errors import SapwoodError
from sapwood.language import choose_language
from sapwood.model.file.writing import save_model
from sapwood.model.model import Model
from sapwood.model.prediction import Predictions, descend, predict
from sapwood.model.tree import Tree
from sapwood.model.values import Values
from sapwood.options.table import OPTIONS
from sapwood.validate.classes.evaluation import ClassEvaluation, evaluate_classes

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


class TreeEstimator(ClassifierMixin, BaseEstimator):
    def _keep(self, parameters: dict[str, Any]) -> None:
        """Store a constructor's parameters untouched, as `clone` requires."""
        self.__dict__.update({name: value for name, value in parameters.items() if value is not self})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def _dataset(self, X: Any, y: Any, sample_weight: Any, feature_names: Sequence[str] | None) -> Dataset:
        if y is None:
            raise SapwoodError("frames.no_target", estimator=type(self).__name__)
        if not isinstance(y, list | tuple) and not hasattr(y, "shape"):
            y = np.asarray(y)
        if np.shape(y[:1] if isinstance(y, list | tuple) else y)[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected. Its one column is taken as y."
            warnings.warn(message, DataConversionWarning, stacklevel=3)
            y = open_frame(y).column(0)
        return make_dataset(X, y, sample_weight, self.categorical_features, feature_names, self.class_order)

    def _adopt(self, model: Model, like: Any = None) -> None:
        """Take `model` as the fitted tree. Predictions get the type of `like`, the training labels, if it has one."""
        dtype = getattr(like, "dtype", None)
        if not isinstance(dtype, np.dtype) or dtype.kind not in "iufbU":
            kinds = set(map(type, model.classes))
            dtype = None if kinds <= {int, float} or kinds == {bool} else object
        self.model_, self.classes_ = model, np.array(model.classes, dtype)
        self.n_features_in_ = len(model.columns)
        self.__dict__.pop("feature_names_in_", None)
        if model.named_columns:
            self.feature_names_in_ = np.array(model.names, object)
        self._node_classes = self.classes_.take(model.tree.statistics.answers)

    @property
    def _model(self) -> Model:
        try:
            return self.model_
        except AttributeError:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.") from None

    @property
    def feature_importances_(self) -> Array:
        return self._model.importance_shares

    def _tree_and_values(self, X: Any) -> tuple[Tree, Values]:
        model = self._model
        if model.tree_on_numbers is not None and (matrix := as_matrix(X, model)) is not None:
            return model.tree_on_numbers, Values(matrix)
        return model.tree, encode_new(X, model, type(self).__name__)

    def _answers(self, X: Any) -> Predictions:
        return predict(*self._tree_and_values(X), n_jobs=self.n_jobs)

    def predict(self, X: Any) -> Array:
        """Return each row's class. With `cost`, that is the class of least expected cost."""
        if self._model.tree.shares_rows:
            return self.classes_.take(self._answers(X).answers)
        return self._node_classes.take(self.apply(X))

    def predict_proba(self, X: Any) -> Array:
        """Return each row's class shares, in the order of `classes_`."""
        return self._answers(X).outputs

    def predict_log_proba(self, X: Any) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def decision_path(self, X: Any) -> Any:
        """Return a sparse matrix of rows by nodes that marks each row's way to the node at which it ends."""
        from scipy.sparse import csr_array

        tree, nodes = self._model.tree, self.apply(X)
        starts = np.append(0, (tree.depth[nodes] + 1).cumsum())
        path, places = np.empty(starts[-1], np.intp), starts[1:] - 1
        while len(nodes):
            path[places] = nodes
            nodes, places = tree.parent[nodes[nodes > 0]], places[nodes > 0] - 1
        return csr_array((np.ones(len(path), np.int64), path, starts), (len(starts) - 1, len(tree)))

    def apply(self, X: Any) -> Array:
        """Return the node at which each row ends. Nodes are numbered breadth-first from 0."""
        return descend(*self._tree_and_values(X), n_jobs=self.n_jobs)

    def evaluate(self, X: Any, y: Any, sample_weight: Any = None) -> ClassEvaluation:
        """Return the confusion matrix, the measures by class and the ROC curves on labelled rows."""
        answers = self._answers(X)
        return evaluate_classes(self._model, answers, y, encode_weights(sample_weight, len(answers.index)))

    def get_n_leaves(self) -> int:
        return self._model.tree.n_leaves

    def get_depth(self) -> int:
        return int(self._model.tree.depth[-1])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree as JSON, which `sapwood.load` and the commands open."""
        save_model(self._model, path)

    def explain(self, X: Any, lang: str | None = None) -> "pl.DataFrame":
        """Return each row's prediction, its reason in words, its leaf and the training rows behind it."""
        from sapwood.describe.explanations import explain

        return explain(self._model, X, choose_language(lang))

    def export(self, to: str = "text", lang: str | None = None, **options: Any) -> str:
        """Return the tree as text, rules, dict, dot, python, sql or matlab."""
        from sapwood.export import export

        return export(self._model, to, choose_language(lang), **options)

    def rules(self, lang: str | None = None) -> "pl.DataFrame":
        """Return one rule a leaf, with its coverage and accuracy."""
        from sapwood.describe.rules import rules_frame

        return rules_frame(self._model, choose_language(lang))

    def working(self, lang: str | None = None) -> "pl.DataFrame":
        """Return the arithmetic of each split: one line for each node and candidate column."""
        from sapwood.describe.working import working_frame

        return working_frame(self._model, choose_language(lang))

    def plot(
        self, ax: "Axes | None" = None, max_depth: int | None = None, highlight: Any = None, lang: str | None = None
    ) -> "Axes":
        """Draw the tree. `highlight` is a table of one row, whose path is marked."""
        from sapwood.plot.tree.picture import plot_tree

        node = None if highlight is None else int(self.apply(highlight)[0])
        return plot_tree(self._model, ax=ax, max_depth=max_depth, highlight=node, lang=choose_language(lang))

    def plot_importance(self, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        from sapwood.plot.catalogue import PICTURES

        return PICTURES["importance"].plot(self._model, ax=ax, lang=choose_language(lang))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if not hasattr(self, "model_"):
            return super()._repr_mimebundle_(**options)
        from sapwood.plot.painting.files import render

        return {"text/plain": repr(self), "image/png": render(self.plot(), "png")}
