"""The scikit-learn estimators. They only adapt arguments."""

from sapwood.estimators.classifier import TreeClassifier, load
from sapwood.estimators.search_cv import TreeSearchCV

__all__ = ["TreeClassifier", "TreeSearchCV", "load"]
