"""Cuts a grown tree back. Nodes are breadth-first, so a backward pass meets children before their parent."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.codes import MAX_SPLITS, MERGED, PRUNED, SPLIT
from sapwood.kernels.memory import wide
from sapwood.kernels.runtime import kernel


@kernel
def cut_back(
    routes: Array,
    ranks: Array,
    mergeable: Array,
    risks: Array,
    held_risks: Array,
    sizes: Array,
    alphas: Array,
    tolerance: float,
    stand_ins: Array,
    fates: Array,
    costs: Array,
) -> None:
    """For each pair of a size and an alpha, find the node that answers for every node of the grown tree.

    The splits of `ranks` below the size are made. If alpha is not negative, a subtree then becomes a leaf when that
    adds at most alpha a leaf to the risk; `held_risks` is that of the rows that stop at a node. Last, a `mergeable`
    node whose children are all leaves becomes one. `fates` is left with the last pair's reason for each node.
    """
    for pair in range(sizes.size):
        alpha = alphas[pair]
        for node in range(routes.size - 1, -1, -1):
            first, n_branches = routes[node]["first_child"], routes[node]["branches"]
            fates[node], costs[node] = MAX_SPLITS, risks[node] + alpha
            if n_branches == 0 or ranks[node] >= sizes[pair]:
                continue
            subtree, has_split_child = held_risks[node], False
            for child in range(first, first + n_branches):
                subtree += costs[child]
                has_split_child |= fates[child] == SPLIT
            if alpha >= 0 and costs[node] <= subtree + tolerance:
                fates[node] = PRUNED
            else:
                fates[node], costs[node] = MERGED if mergeable[node] and not has_split_child else SPLIT, subtree
        own = stand_ins[pair]
        own[0] = 0
        for node in range(routes.size):
            is_split = own[node] == node and fates[node] == SPLIT
            for child in range(routes[node]["first_child"], routes[node]["first_child"] + routes[node]["branches"]):
                own[child] = child if is_split else own[node]


@kernel
def weakest_links(
    routes: Array,
    parents: Array,
    risks: Array,
    held_risks: Array,
    tolerance: float,
    alphas: Array,
    savings: Array,
    leaves: Array,
    weakest: Array,
) -> None:
    """Write into `alphas` the alpha at which each split node is itself cut, or infinity if an ancestor goes first.

    Each node keeps the least link strength in its subtree, so the weakest link is found and mended along one path.
    """
    for node in range(routes.size):
        alphas[node] = np.inf
    node, to_root = routes.size - 1, False
    while True:
        first, n_branches = routes[node]["first_child"], routes[node]["branches"]
        savings[node], leaves[node], weakest[node] = 0.0, 1, np.inf
        if n_branches and alphas[node] == np.inf:
            savings[node], leaves[node] = risks[node] - held_risks[node], 0
            for child in range(first, first + n_branches):
                savings[node] += savings[child] - risks[child]
                leaves[node] += leaves[child]
                weakest[node] = min(weakest[node], weakest[child])
            weakest[node] = min(weakest[node], savings[node] / (leaves[node] - 1))
        if node:
            node = parents[node] if to_root else node - 1
            continue
        if weakest[0] == np.inf:
            return
        to_root = True
        while savings[node] / (leaves[node] - 1) > weakest[node] + tolerance:
            child = wide(routes[node]["first_child"])
            while weakest[child] > weakest[node]:
                child += 1
            node = child
        alphas[node] = weakest[0]
