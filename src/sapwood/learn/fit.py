"""Fits one tree."""

from dataclasses import replace
from functools import partial

import msgspec

from sapwood.data.dataset import Dataset
from sapwood.learn import c45
from sapwood.learn.build_tree import build_tree
from sapwood.learn.plan import make_plan
from sapwood.learn.pruning import prune
from sapwood.learn.subtrees import grow_whole
from sapwood.learn.working import take_notes, working_budget
from sapwood.model.model import Model
from sapwood.options.table import Settings
from sapwood.threads import run_one


def fit_model(dataset: Dataset, settings: Settings, threads: int = 1) -> Model:
    dataset.bins(threads)
    plan, n_columns = make_plan(dataset, settings, thorough=True), len(dataset.columns)
    grown = grow_whole(plan, working_budget(n_columns), threads)
    if plan.recipe.ranks_by_gain_ratio:
        tree, origins = run_one(lambda: c45.prune(c45.collapse(grown, plan), plan, settings), threads, dataset.n_cells)
    else:
        tree, origins = build_tree(grown, plan)
        tree, kept = prune(tree, settings)
        origins = origins[kept]
    return Model(
        tree=tree,
        columns=dataset.columns,
        target=dataset.target,
        settings=settings,
        named_columns=dataset.named_columns,
        source=dataset.source,
        recorded_working=take_notes(grown, origins, plan),
    )


def prune_model(model: Model) -> Model:
    """Prune a fitted model by its own settings, which have been tightened since."""
    tree, kept = prune(model.tree, model.settings)
    working = [
        msgspec.structs.replace(model.working[old], node=new)
        for new, old in enumerate(kept.tolist())
        if old in model.working
    ]
    return replace(model, tree=tree, recorded_working=partial(tuple, working))
