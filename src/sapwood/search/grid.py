"""The cells of a search: every combination of the values on its axes."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.learn.fit import fit_model
from sapwood.learn.pruning import pruning_path
from sapwood.limits import MAX_GRID_CELLS
from sapwood.options.algorithms import recipe_of
from sapwood.options.resolve import check_option, default_criteria, resolve
from sapwood.options.table import AXES, OPTIONS, Settings
from sapwood.targets.target import Target

DENSE_SIZES = 30
_GROWTH = 1.25
_MOST_PATH_ALPHAS = 40


@dataclass(frozen=True)
class Grid:
    base: Settings
    axes: Mapping[str, tuple[Any, ...]]
    """`criterion`, and each option that is searched, in the order of `AXES`."""
    extends: bool
    """Whether `max_splits` is ours to continue."""

    @cached_property
    def params(self) -> list[dict[str, Any]]:
        """Each cell's place on the axes. The last axis varies fastest."""
        return [dict(zip(self.axes, values, strict=True)) for values in itertools.product(*self.axes.values())]

    @cached_property
    def cells(self) -> list[Settings]:
        return [msgspec.structs.replace(self.base, **params) for params in self.params]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    def find(self, wanted: Mapping[str, Any], target: Target) -> int:
        """Return the one cell that has the `wanted` values."""
        if "criterion" in wanted:
            wanted = {
                **wanted,
                "criterion": check_option(self.base.algorithm, "criterion", wanted["criterion"], target, 0),
            }
        matches = [
            place
            for place, cell in enumerate(self.cells)
            if all(hasattr(cell, name) and getattr(cell, name) == value for name, value in wanted.items())
        ]
        if len(matches) != 1:
            raise SapwoodError("search.no_such_cell", count=len(matches), axes=list(self.axes))
        return matches[0]

    def with_sizes(self, sizes: Sequence[int]) -> "Grid":
        return replace(self, axes={**self.axes, "max_splits": tuple(sizes)})


def size_ladder(largest: float) -> list[int]:
    """Return 1 to 30, then steps of about a quarter until `largest` is reached."""
    sizes = list(range(1, DENSE_SIZES + 1))
    while sizes[-1] < largest:
        sizes.append(round(sizes[-1] * _GROWTH))
    return sizes


def make_grid(
    dataset: Dataset, algorithm: Any, options: Mapping[str, Any], merge_by_default: bool, threads: int = 1
) -> Grid:
    """An option is one value, several, or None for the default. `ccp_alpha` may also be "path"."""
    recipe, target = recipe_of(algorithm), dataset.target
    given = {option: value for option, value in options.items() if value is not None}
    follows_path = isinstance(given.get("ccp_alpha"), str) and given["ccp_alpha"] == "path"
    if follows_path:
        given["ccp_alpha"] = [0.0]
    axes: dict[str, Any] = {option: _listed(option, given.pop(option)) for option in AXES if option in given}
    axes.setdefault("criterion", default_criteria(algorithm, target))
    if recipe.ranks_by_gain_ratio:
        axes = {
            **{
                name: values
                for name, values in recipe.default_axes.items()
                if name != "confidence" or given.get("prune", True)
            },
            **axes,
        }
    sized_otherwise = follows_path or any(len(axes.get(option, ())) > 1 for option in ("max_depth", "ccp_alpha"))
    extends = algorithm in OPTIONS["max_splits"].defaults and "max_splits" not in axes and not sized_otherwise
    if extends:
        axes["max_splits"] = size_ladder(0)
    if math.prod(map(len, axes.values())) > MAX_GRID_CELLS:
        raise SapwoodError("search.many_cells", limit=MAX_GRID_CELLS)
    if OPTIONS["merge_leaves"].defaults.get(algorithm) is False:
        given.setdefault("merge_leaves", merge_by_default)

    def checked(option: str, value: Any) -> Any:
        if value is None:
            return getattr(resolve(algorithm, {}, target, dataset.n_rows), option)
        if option.startswith("min_samples") and isinstance(value, float):
            raise SapwoodError("search.fraction_in_search", option=option)
        return check_option(algorithm, option, value, target, dataset.n_rows)

    axes = {option: tuple(dict.fromkeys(checked(option, value) for value in values)) for option, values in axes.items()}
    base = resolve(algorithm, given | {option: values[0] for option, values in axes.items()}, target, dataset.n_rows)
    if follows_path:
        axes["ccp_alpha"] = _path_alphas(dataset, base, threads)
    searched = [name for name in AXES if name in axes and (len(axes[name]) > 1 or name in ("criterion", "max_splits"))]
    return Grid(base, {name: axes[name] for name in searched}, extends)


def _listed(option: str, value: Any) -> Sequence[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    if isinstance(value, Sized) and len(value) > MAX_GRID_CELLS:
        raise SapwoodError("search.many_cells", limit=MAX_GRID_CELLS)
    values = list(itertools.islice(value, MAX_GRID_CELLS + 1))
    if not values:
        raise SapwoodError("search.empty_axis", option=option)
    return values


def _path_alphas(dataset: Dataset, base: Settings, threads: int) -> tuple[float, ...]:
    """Return the geometric middle of each step of the whole table's pruning path, as CART does."""
    alphas = pruning_path(fit_model(dataset, base, threads).tree, base).ccp_alphas
    inside = np.sqrt(alphas * np.append(alphas[1:], 4 * alphas[-1]))
    if len(inside) > _MOST_PATH_ALPHAS:
        from_end = np.geomspace(1, len(inside), _MOST_PATH_ALPHAS).round().astype(int)
        inside = inside[np.unique(len(inside) - from_end)]
    return tuple(dict.fromkeys(float(f"{alpha:.3g}") for alpha in inside))
