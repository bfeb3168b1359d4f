"""Scores the split that gives each value of a column its own branch, and adds C4.5's corrections to a split."""

import math

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import BY_DECLARED_VALUE, C45_TIE, LEVELS
from sapwood.kernels.records import INFORMATION, LEFT, MISSING, NO_GAIN_FOUND, POOL, SIZE, TOTAL, WEIGHT, Scratch
from sapwood.kernels.runtime import step
from sapwood.kernels.split.criteria import information, xlog2x

_AVERAGE_SLACK = 1e-3


@step
def score_branches(n_levels: int, column: Record, found: Record, xlogx: Array, scratch: Scratch) -> None:
    """Fill `found`. ID3 wants every branch large enough; C4.5, which declares its branches, any two."""
    k, running, branch = scratch.scope[0]["k"], scratch.running, scratch.sums[LEFT]
    gain, spread, n_large = scratch.sums[POOL, k + INFORMATION], 0.0, 0
    for level in range(n_levels):
        for j in range(k + SIZE + 1):
            branch[j] = running[level + 1, j] - running[level, j]
        gain -= information(branch, k, xlogx)
        spread += xlog2x(branch[k + WEIGHT], xlogx)
        n_large += branch[k + SIZE] >= scratch.scope[0]["min_size"]
    declared = column["method"] == BY_DECLARED_VALUE
    if n_large < 2 or (n_large < n_levels and not declared):
        return
    found["gain"], found["test"] = gain, LEVELS
    found["branches"] = found["level_count"] = column["n_declared"] if declared else n_levels
    found["split_information"] = _split_information(spread, xlogx, scratch)


@step
def _split_information(spread: float, xlogx: Array, scratch: Scratch) -> float:
    """Return the entropy of the branch weights, whose `x log x` sum to `spread`, with the missing as one more."""
    k = scratch.scope[0]["k"]
    whole = scratch.sums[TOTAL, k + WEIGHT]
    return (xlog2x(whole, xlogx) - spread - xlog2x(scratch.sums[MISSING, k + WEIGHT], xlogx)) / whole


@step
def charge_for_cuts(found: Record, xlogx: Array, scratch: Scratch) -> None:
    """Take from a cut's gain the bits needed to name it among its rivals, and withdraw it if none are left."""
    right_weight = scratch.sums[POOL, scratch.scope[0]["k"] + WEIGHT] - found["left_weight"]
    spread = xlog2x(found["left_weight"], xlogx) + xlog2x(right_weight, xlogx)
    found["split_information"] = _split_information(spread, xlogx, scratch)
    found["penalty"] = math.log(found["n_cuts"]) / math.log(2)
    found["gain"] -= found["penalty"]
    if found["gain"] <= scratch.scope[0]["tolerance"]:
        found["gain"] = NO_GAIN_FOUND


@step
def best_gain_ratio(node: Record, found: Array, columns: Array, whole: float) -> int:
    """Return the column of highest gain ratio among those of at least average gain, or -1."""
    total, n_averaged = 0.0, 0
    for j in range(found.size):
        if found[j]["gain"] > NO_GAIN_FOUND and columns[j]["averaged"]:
            total, n_averaged = total + found[j]["gain"] / whole, n_averaged + 1
    if n_averaged == 0:
        return -1
    node["average_gain"] = total / n_averaged
    winner, best = -1, 0.0
    for j in range(found.size):
        if found[j]["gain"] > NO_GAIN_FOUND:
            gain, spread = found[j]["gain"] / whole, found[j]["split_information"]
            found[j]["passed_over"] = gain < node["average_gain"] - _AVERAGE_SLACK
            if not found[j]["passed_over"] and spread > 0 and gain / spread > best + C45_TIE:
                winner, best = j, gain / spread
    return winner
