"""Grows one large tree on several threads: its top first, then its subtrees side by side."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.codes import DEFERRED
from sapwood.learn.grower import Grower, Grown
from sapwood.learn.plan import Plan
from sapwood.threads import run_all, run_one

_CELLS_WORTH_SHARING = 100_000


def grow_whole(plan: Plan, working_budget: float, threads: int) -> Grown:
    """Grow to the plan's own limits. A node's split depends on its rows alone, so threads cannot change the tree."""
    settings, n_rows = plan.settings, len(plan.weighting.rows)
    top, n_cells = Grower(plan, working_budget), n_rows * len(plan.level_room)
    ordered = settings.max_splits is not None
    # Sharing rows rewrites their weights in place, which two subtrees cannot do at once.
    divisible = threads > 1 and not ordered and not plan.shares_rows and n_cells >= _CELLS_WORTH_SHARING
    defer_below = n_rows // (2 * threads) if divisible else 0
    grown = run_one(lambda: top.grow(settings, ordered, defer_below), threads, n_cells)
    deferred = np.flatnonzero(grown.nodes["reason"] == DEFERRED)
    if not len(deferred):
        return grown

    def grow_batch(roots: Array) -> Grown:
        return Grower(plan, roots=grown.nodes[roots], entries=top.rows.entries).grow(settings, ordered=False)

    by_size = deferred[np.argsort(grown.nodes["start"][deferred] - grown.nodes["end"][deferred], kind="stable")]
    n_alone = 4 * threads
    batches = [by_size[i : i + 1] for i in range(min(n_alone, len(by_size)))]
    batches += [by_size[i::threads] for i in range(n_alone, min(n_alone + threads, len(by_size)))]
    return _graft(grown, batches, run_all(grow_batch, batches, threads, n_cells))


def _graft(top: Grown, batches: list[Array], parts: list[Grown]) -> Grown:
    n_nodes, n_levels, working_nodes = len(top.nodes), len(top.level_values), [top.working_nodes]
    for roots, part in zip(batches, parts, strict=True):
        part.nodes["first_child"] += n_nodes
        part.nodes["level_start"] += n_levels
        top.nodes[roots] = part.nodes[: len(roots)]
        places = np.concatenate((roots, np.arange(n_nodes + len(roots), n_nodes + len(part.nodes))))
        working_nodes.append(places[part.working_nodes])
        n_nodes, n_levels = n_nodes + len(part.nodes), n_levels + len(part.level_values)

    def joined(name: str) -> Array:
        return np.concatenate([getattr(each, name) for each in (top, *parts)])

    nodes, totals, values, branches = map(joined, ("nodes", "totals", "level_values", "level_branches"))
    return Grown(nodes, totals, values, branches, top.split_order, np.concatenate(working_nodes), joined("working"))
