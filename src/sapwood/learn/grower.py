"""Drives the growing kernel."""

from dataclasses import dataclass

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.kernels import codes, records
from sapwood.kernels.grow.growth import grow
from sapwood.learn import workspace
from sapwood.learn.plan import Plan
from sapwood.learn.workspace import extended
from sapwood.limits import MAX_TREE_ENTRIES
from sapwood.options.table import Settings
from sapwood.threads import stop_if_abandoned

UNLIMITED = 2**62


@dataclass(frozen=True)
class Grown:
    """What the kernel made. Its tree is the root and, from there on, the children of nodes whose reason is `SPLIT`."""

    nodes: Array
    totals: Array
    level_values: Array
    level_branches: Array
    split_order: Array
    working_nodes: Array
    working: Array


class Grower:
    """Grows from `roots`, which are `NODE` records of spans of `entries`; by default one root of all the plan's rows.

    It may be asked again with other limits, and then repeats no work.
    """

    def __init__(
        self, plan: Plan, working_budget: float = 0, roots: Array | None = None, entries: Array | None = None
    ) -> None:
        if roots is None or entries is None:
            entries, roots = plan.weighting.rows.copy(), np.zeros(1, records.NODE)
            roots["end"], roots["working_budget"] = len(entries), working_budget
        sizes = roots["end"] - roots["start"]
        largest = int(sizes.max())
        expected_splits = min(int(sizes.sum()) // 8 + 64, plan.settings.max_splits or UNLIMITED, 50_000)
        n_nodes = len(roots) + 2 * expected_splits + workspace.most_branches(plan) + 1
        self.plan = plan
        self.growth = workspace.make_growth(plan, roots, n_nodes, int(roots["working_budget"].sum()) + 1)
        self.rows = workspace.make_rows(plan, entries, largest)
        self.scratch = workspace.make_scratch(plan, largest)

    def grow(self, limits: Settings, ordered: bool, defer_below: int = 0) -> Grown:
        """Grow to the size, depth and parent size in `limits`.

        Unless the splits must be `ordered` as the algorithm would make them, they are made depth-first, which keeps
        the rows in the processor's cache. Nodes of fewer rows than `defer_below` are left for another grower.
        """
        rules, progress = self.growth.rules[0], self.growth.progress[0]
        rules["order"] = self.plan.recipe.order if ordered else codes.DEPTH_FIRST
        rules["max_splits"] = UNLIMITED if limits.max_splits is None else limits.max_splits
        rules["max_depth"] = UNLIMITED if limits.max_depth is None else limits.max_depth
        rules["min_split"] = max(limits.min_samples_split or 0, 2 * limits.min_samples_leaf)
        rules["defer_below"] = defer_below
        progress["n_planted"] = progress["n_queued"] = progress["n_splits"] = 0
        while (status := grow(self.plan.table, self.growth, self.rows, *self.scratch)) != codes.DONE:
            stop_if_abandoned()
            if status == codes.NEEDS_ROOM:
                self._make_room()
        growth, n_nodes, n_working = self.growth, progress["n_nodes"], progress["n_working"]
        return Grown(
            growth.nodes[:n_nodes],
            growth.totals[:n_nodes],
            growth.level_values[: progress["n_levels"]],
            growth.level_branches[: progress["n_levels"]],
            growth.split_order[: progress["n_splits"]],
            growth.working_nodes[:n_working],
            growth.working[:n_working],
        )

    def _make_room(self) -> None:
        growth, rows, progress = self.growth, self.rows, self.growth.progress[0]
        wanted: dict[str, int] = {}
        if progress["n_nodes"] + workspace.most_branches(self.plan) + 1 > len(growth.nodes):
            if max(growth.totals[:, 0].size, 8 * len(growth.nodes)) > MAX_TREE_ENTRIES:
                raise SapwoodError("settings.tree_too_large", count=int(progress["n_nodes"]))
            wanted |= dict.fromkeys(("nodes", "totals", "queue", "split_order"), 2 * len(growth.nodes))
        if progress["n_levels"] + growth.rules[0]["most_levels"] > len(growth.level_values):
            wanted |= dict.fromkeys(("level_values", "level_branches"), 4 * len(growth.level_values))
        self.growth = growth._replace(**{name: extended(getattr(growth, name), size) for name, size in wanted.items()})
        if progress["rows_needed"] > len(rows.entries):
            size = 2 * progress["rows_needed"]
            self.rows = rows._replace(entries=extended(rows.entries, size), shares=extended(rows.shares, size))
