"""Cuts a tree back by size and by cost-complexity.

Nodes are breadth-first, so a backward pass meets children before their parent. `risks` is each node's risk as a leaf,
and `held_risks` the part of it that belongs to rows which stop at the node even when it is split.
"""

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
    answering: Array,
    reasons: Array,
    costs: Array,
) -> None:
    """For each pair of a size and an alpha, write into `answering` the node that answers for every node of the tree.

    The splits of `ranks` below the size are made. If alpha is not negative, a subtree then becomes a leaf when that
    adds at most alpha a leaf to the risk. Last, a `mergeable` node whose children are all leaves becomes one.
    `reasons` is left with the last pair's reason for each node, and `costs` is scratch.
    """
    for pair in range(sizes.size):
        alpha = alphas[pair]
        for node in range(routes.size - 1, -1, -1):
            first = routes[node]["first_child"]
            n_branches = routes[node]["branches"]
            reasons[node] = MAX_SPLITS
            costs[node] = risks[node] + alpha
            if n_branches == 0 or ranks[node] >= sizes[pair]:
                continue

            subtree = held_risks[node]
            has_split_child = False
            for child in range(first, first + n_branches):
                subtree += costs[child]
                has_split_child |= reasons[child] == SPLIT
            if alpha >= 0 and costs[node] <= subtree + tolerance:
                reasons[node] = PRUNED
                continue
            reasons[node] = MERGED if mergeable[node] and not has_split_child else SPLIT
            costs[node] = subtree

        own = answering[pair]
        own[0] = 0
        for node in range(routes.size):
            first = routes[node]["first_child"]
            is_split = own[node] == node and reasons[node] == SPLIT
            for child in range(first, first + routes[node]["branches"]):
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

    The last three are scratch. For each node they hold the risk that its subtree saves, its leaves, and the least
    saving a leaf within it. So the weakest link is found, and the three are mended, along one path.
    """
    for node in range(routes.size):
        alphas[node] = np.inf

    # The first pass works out every node. Each later one only climbs from the node just cut to the root.
    node = routes.size - 1
    climbing = False
    while True:
        first = routes[node]["first_child"]
        n_branches = routes[node]["branches"]
        savings[node] = 0.0
        leaves[node] = 1
        weakest[node] = np.inf
        if n_branches and alphas[node] == np.inf:
            savings[node] = risks[node] - held_risks[node]
            leaves[node] = 0
            for child in range(first, first + n_branches):
                savings[node] += savings[child] - risks[child]
                leaves[node] += leaves[child]
                weakest[node] = min(weakest[node], weakest[child])
            weakest[node] = min(weakest[node], savings[node] / (leaves[node] - 1))
        if node:
            node = parents[node] if climbing else node - 1
            continue

        if weakest[0] == np.inf:
            return
        while savings[node] / (leaves[node] - 1) > weakest[node] + tolerance:
            child = wide(routes[node]["first_child"])
            while weakest[child] > weakest[node]:
                child += 1
            node = child
        alphas[node] = weakest[0]
        climbing = True
