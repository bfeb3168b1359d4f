"""Scores the split that gives each value of a column its own branch, and adds C4.5's corrections to a split.

All of it is in entropy, which is the only criterion of the algorithms that use it.
"""

import math

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import BY_DECLARED_VALUE, LEVELS
from sapwood.kernels.records import NO_GAIN_FOUND
from sapwood.kernels.runtime import step
from sapwood.kernels.split.criteria import information, xlog2x
from sapwood.kernels.split.scratch import LEFT, MISSING, POOL, TOTAL, Scratch
from sapwood.kernels.statistics import INFORMATION, SIZE, WEIGHT

_AVERAGE_SLACK = 1e-3
"""By how much a column may fall short of the average gain, as in J48."""


@step
def score_branches(n_levels: int, column: Record, candidate: Record, xlogx: Array, scratch: Scratch) -> None:
    """Fill `candidate`. ID3 wants every branch large enough; C4.5, which declares its branches, any two."""
    context = scratch.context[0]
    k = context["k"]
    branch = scratch.sums[LEFT]

    gain = scratch.sums[POOL, k + INFORMATION]
    spread = 0.0
    n_large = 0
    for level in range(n_levels):
        for j in range(k + SIZE + 1):
            branch[j] = scratch.running[level + 1, j] - scratch.running[level, j]
        gain -= information(branch, k, xlogx)
        spread += xlog2x(branch[k + WEIGHT], xlogx)
        if branch[k + SIZE] >= context["min_size"]:
            n_large += 1

    declared = column["method"] == BY_DECLARED_VALUE
    if n_large < 2 or (n_large < n_levels and not declared):
        return
    n_branches = column["n_declared"] if declared else n_levels
    candidate["gain"] = gain
    candidate["test"] = LEVELS
    candidate["branches"] = n_branches
    candidate["level_count"] = n_branches
    candidate["split_information"] = _split_information(spread, scratch.sums, k, xlogx)


@step
def _split_information(spread: float, sums: Array, k: int, xlogx: Array) -> float:
    """Return the entropy of the branch weights, whose `x log x` sum to `spread`, with the missing as one more."""
    whole = sums[TOTAL, k + WEIGHT]
    return (xlog2x(whole, xlogx) - spread - xlog2x(sums[MISSING, k + WEIGHT], xlogx)) / whole


@step
def charge_for_cuts(candidate: Record, context: Record, sums: Array, xlogx: Array) -> None:
    """Take from a cut's gain the bits needed to name it among its rivals, and withdraw it if none are left."""
    k = context["k"]
    right_weight = sums[POOL, k + WEIGHT] - candidate["left_weight"]
    spread = xlog2x(candidate["left_weight"], xlogx) + xlog2x(right_weight, xlogx)
    candidate["split_information"] = _split_information(spread, sums, k, xlogx)
    candidate["penalty"] = math.log(candidate["n_cuts"]) / math.log(2)
    candidate["gain"] -= candidate["penalty"]
    if candidate["gain"] <= context["tolerance"]:
        candidate["gain"] = NO_GAIN_FOUND


@step
def best_gain_ratio(node: Record, candidates: Array, columns: Array, whole: float, tie: float) -> int:
    """Return the column of highest gain ratio among those of at least average gain, or -1."""
    total = 0.0
    n_averaged = 0
    for j in range(candidates.size):
        if candidates[j]["gain"] > NO_GAIN_FOUND and columns[j]["averaged"]:
            total += candidates[j]["gain"] / whole
            n_averaged += 1
    if n_averaged == 0:
        return -1
    node["average_gain"] = total / n_averaged

    winner = -1
    best = 0.0
    for j in range(candidates.size):
        candidate = candidates[j]
        if candidate["gain"] <= NO_GAIN_FOUND:
            continue
        gain = candidate["gain"] / whole
        spread = candidate["split_information"]
        candidate["passed_over"] = gain < node["average_gain"] - _AVERAGE_SLACK
        if not candidate["passed_over"] and spread > 0 and gain / spread > best + tie:
            winner = j
            best = gain / spread
    return winner
