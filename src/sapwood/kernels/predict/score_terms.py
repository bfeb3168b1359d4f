"""Sums the terms of a score."""

from sapwood.arrays import Array
from sapwood.kernels.memory import at
from sapwood.kernels.runtime import kernel


@kernel
def add_terms(buckets: Array, groups: Array, weights: Array, slots: Array, terms: Array, sums: Array) -> None:
    """For each entry and cell, add weight times `terms[group, cell]` to `sums[bucket, cell, slots[group, cell]]`."""
    for i in range(groups.size):
        own_slots = slots[at(groups[i])]
        own_terms = terms[at(groups[i])]
        own_sums = sums[at(buckets[i])]
        weight = weights[i]
        for cell in range(own_terms.size):
            own_sums[cell, at(own_slots[cell])] += weight * own_terms[cell]
