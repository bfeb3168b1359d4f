"""The four algorithms, as rows of one table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sapwood.kernels import records
from sapwood.options.table import Criterion

CRITERIA: dict[Criterion, int] = {"gini": records.GINI, "twoing": records.TWOING, "entropy": records.ENTROPY}
CRITERION_ALIASES = {"gdi": "gini", "deviance": "entropy", "log_loss": "entropy"}


@dataclass(frozen=True)
class Recipe:
    criteria: tuple[Criterion, ...]
    """The first is the default."""
    options: Mapping[str, Any]
    """The settings that it honours beyond those of all algorithms, with their defaults."""
    categories: int
    missing: int
    order: int = records.BEST_FIRST
    zero_gain: bool = False
    gain_ratio: bool = False
    most_values_branched: int = 0
    """A numeric column with no more values than this is treated as categories."""

    @property
    def unseen_stops(self) -> bool:
        return self.missing == records.OWN_BRANCH


_SIZED = {"max_splits": None, "min_samples_split": 2, "min_samples_leaf": 1, "merge_leaves": False}
_BINARY = {**_SIZED, "min_weight_fraction_leaf": None, "ccp_alpha": None, "cost": None}

ALGORITHMS = {
    "cart": Recipe(
        criteria=("gini", "twoing", "entropy"),
        options=_BINARY,
        categories=records.BY_SUBSET,
        missing=records.LEARN_SIDE,
        zero_gain=True,
    ),
    "fitctree": Recipe(
        criteria=("gini", "twoing", "entropy"),
        options={**_BINARY, "min_samples_split": 10, "merge_leaves": True},
        categories=records.BY_SUBSET,
        missing=records.STOP_AT_NODE,
        order=records.BY_LAYER,
    ),
    "id3": Recipe(
        criteria=("entropy",),
        options=_SIZED,
        categories=records.BY_VALUE,
        missing=records.OWN_BRANCH,
        most_values_branched=10,
    ),
    "c45": Recipe(
        criteria=("entropy",),
        options={"min_samples_leaf": 2, "confidence": 0.25, "prune": True, "subtree_raising": True},
        categories=records.BY_DECLARED_VALUE,
        missing=records.SHARE_OUT,
        gain_ratio=True,
    ),
}
COMMON_OPTIONS = {"max_depth": None, "class_weight": None, "prior": None}
