"""Keeps the grower's notes on each node's candidates, and words them as `Working` when someone asks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.columns import Column
from sapwood.kernels import codes, records
from sapwood.kernels.codes import CUT, IS_MISSING, LEAF
from sapwood.kernels.split.criteria import CRITERIA
from sapwood.learn.build_tree import place_cuts
from sapwood.learn.cuts import FAR, place_cut
from sapwood.learn.grower import Grown
from sapwood.learn.plan import Plan
from sapwood.model.working import Candidate, Working
from sapwood.options.algorithms import ALGORITHMS
from sapwood.options.table import Settings

_MOST_NODES, _MOST_CANDIDATES = 300, 5000


def working_budget(n_columns: int) -> int:
    """Return how many nodes may keep their working. Each node hands what is left to its children, by their rows."""
    return max(1, min(_MOST_NODES, _MOST_CANDIDATES // n_columns))


@dataclass(frozen=True)
class Notes:
    """One line for each node of the final tree that has working. It holds none of the table."""

    nodes: Array
    records: Array
    weights: Array
    found: Array
    columns: tuple[Column, ...]
    settings: Settings

    def __call__(self) -> list[Working]:
        return [self._working(line) for line in range(len(self.nodes))]

    def _working(self, line: int) -> Working:
        record, found, weights = self.records[line], self.found[line], self.weights[line]
        whole, by_ratio = float(weights.sum()), ALGORITHMS[self.settings.algorithm].ranks_by_gain_ratio
        winner = int(record["column"]) if record["test"] != LEAF else None
        valid = np.flatnonzero(found["gain"] > records.NO_GAIN_FOUND)
        merit = found["gain"] / whole
        if by_ratio:
            merit[valid] /= np.maximum(found["split_information"][valid], 1e-300)
        tolerance = codes.C45_TIE if by_ratio else codes.TIE
        tied = (np.abs(merit - merit[winner or 0]) <= tolerance) & (found["passed_over"] == 0)
        beaten = found["gain"] < found["gain"].max() - 4 * tolerance * whole
        candidates = tuple(
            self._candidate(j, found[j], whole, winner not in (None, j) and bool(tied[j]), bool(beaten[j]))
            for j in valid.tolist()
        )
        average = float(record["average_gain"]) if by_ratio else None
        node_impurity = float(CRITERIA[self.settings.criterion].impurity.of(weights))
        return Working(int(self.nodes[line]), tuple(weights.tolist()), node_impurity, candidates, winner, average)

    def _candidate(self, j: int, found: Record, whole: float, tied: bool, beaten: bool) -> Candidate:
        column, recipe = self.columns[j], ALGORITHMS[self.settings.algorithm]
        details: dict[str, Any] = {"tied": tied, "near_best": beaten and bool(found["bounded"])}
        if found["test"] == CUT:
            low, high = float(found["low"]), float(found["high"])
            cut = high if found["rough"] else low if recipe.ranks_by_gain_ratio else place_cut(low, high, column.kind)
            details |= {"test": "cut", "cut": min(max(cut, -FAR), FAR)}
        elif found["test"] == IS_MISSING:
            details["test"] = "is_missing"
        elif recipe.categories == codes.BY_SUBSET:
            details["test"] = "subset"
            if len(column.levels) <= records.MASK_BITS:
                details["left"] = tuple(level for level in range(len(column.levels)) if found["left_mask"] >> level & 1)
        else:
            details["test"] = "each_value"
        if found["saw_missing"] and found["missing"] >= 0:
            own_branch = recipe.missing == codes.OWN_BRANCH
            details["missing"] = "own_branch" if own_branch else "right" if found["missing"] else "left"
        if recipe.ranks_by_gain_ratio:
            details["penalty"], details["below_average"] = float(found["penalty"] / whole), bool(found["passed_over"])
            details["split_information"] = float(found["split_information"])
        return Candidate(column=j, gain=max(0.0, float(found["gain"] / whole)), **details)


def take_notes(grown: Grown, origins: Array, plan: Plan) -> Notes:
    """`origins` gives each node of the final tree its place in `grown`."""
    line_of = np.full(len(grown.nodes), -1)
    line_of[grown.working_nodes] = np.arange(len(grown.working_nodes))
    nodes = np.flatnonzero(line_of[origins] >= 0)
    places = origins[nodes]
    found = grown.working.take(line_of[places], axis=0)
    if plan.recipe.ranks_by_gain_ratio:
        is_cut = (found["test"] == CUT) & (found["gain"] > records.NO_GAIN_FOUND)
        found["low"][is_cut] = place_cuts(np.nonzero(is_cut)[1], found["low"][is_cut], found["high"][is_cut], plan)
    return Notes(nodes, grown.nodes.take(places), grown.totals[places, 0], found, plan.dataset.columns, plan.settings)
