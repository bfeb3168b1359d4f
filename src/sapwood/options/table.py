"""The settings that a tree was grown with."""

from typing import Literal

import msgspec

Algorithm = Literal["cart", "fitctree", "id3", "c45"]
Criterion = Literal["gini", "twoing", "entropy"]


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Every setting in force, the algorithm's defaults filled in. None means no limit, or does not apply.

    Sequences follow the order of the model's classes.
    """

    algorithm: Algorithm
    criterion: Criterion
    max_splits: int | None = None
    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float | None = None
    ccp_alpha: float | None = None
    merge_leaves: bool | None = None
    confidence: float | None = None
    prune: bool | None = None
    subtree_raising: bool | None = None
    class_weight: Literal["balanced"] | tuple[float, ...] | None = None
    prior: Literal["uniform"] | tuple[float, ...] | None = None
    cost: tuple[tuple[float, ...], ...] | None = None
    """`cost[true][predicted]`."""

    @property
    def weighs_errors(self) -> bool:
        """Whether merging and pruning go by errors and their costs, as in MATLAB, and not by impurity."""
        return self.algorithm == "fitctree"
