"""Writes out the sums behind an impurity and a gain, as a learner would on paper."""

from collections.abc import Sequence

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.split.criteria import CRITERIA
from sapwood.language import Language, say
from sapwood.language.spelling import amount
from sapwood.model.working import Candidate


def impurity_name(criterion: str, lang: Language) -> str:
    return say("working.entropy" if criterion == "entropy" else "working.gini", lang)


def impurity_sum(weights: Sequence[float], criterion: str) -> str:
    """Return the likes of "1 - (5/6)^2 - (1/6)^2"."""
    whole = _weight(sum(weights))
    shares = [f"{_weight(weight)}/{whole}" for weight in weights if weight]
    if criterion == "entropy":
        return "-" + " - ".join(f"{share} log2({share})" for share in shares)
    return " - ".join(["1", *(f"({share})^2" for share in shares)])


def gain_steps(
    node: Array, branches: Array, won: Candidate, criterion: str, digits: int, lang: Language
) -> list[str] | None:
    """Return the lines that lead from the class weights of a node and of its branches to the recorded gain.

    None if they do not: where C4.5 shared rows, the branches no longer show which of theirs had a value.
    """
    whole, sizes, known = float(node.sum()), branches.sum(axis=1), branches.sum(axis=0)
    steps, before = [], float(CRITERIA[criterion].impurity.of(known))
    known_share = float(known.sum()) / whole
    scale = f"{_weight(known.sum())}/{_weight(whole)} × " if known_share < 1 - 1e-9 else ""
    if criterion == "twoing":
        gain, formula = _twoing(branches, digits)
    else:
        after = CRITERIA[criterion].impurity.of(branches)
        gain = before - float(sizes @ after / sizes.sum())
        terms = [
            f"{_weight(size)}/{_weight(sizes.sum())} × {each:.{digits}f}"
            for size, each in zip(sizes.tolist(), after.tolist(), strict=True)
            if size
        ]
        formula = f"{before:.{digits}f} - ({' + '.join(terms)})"
        formula = f"({formula})" if scale else formula
    if abs(gain * known_share - won.penalty - won.gain) > 1e-7:
        return None
    if scale and criterion != "twoing":
        sums = f"{impurity_sum(known.tolist(), criterion)} = {before:.{digits}f}"
        steps.append(say("working.known_rows", lang, measure=impurity_name(criterion, lang), sum=sums))
    if won.penalty:
        steps.append(say("working.penalty", lang, sum=_penalty_sum(won.penalty, whole, digits)))
        formula += f" - {won.penalty:.{digits}f}"
    steps.append(f"{say('working.gain', lang)} = {scale}{formula} = {won.gain:.{digits}f}")
    if won.split_information:
        sums = f"{impurity_sum(sizes.tolist(), 'entropy')} = {won.split_information:.{digits}f}"
        steps.append(f"{say('working.split_information', lang)} = {sums}")
    return steps


def ratio_step(won: Candidate, digits: int, lang: Language) -> list[str]:
    if not won.split_information:
        return []
    gain, spread, ratio = (
        f"{each:.{digits}f}" for each in (won.gain, won.split_information, won.gain / won.split_information)
    )
    return [f"{say('working.gain_ratio', lang)} = {gain} / {spread} = {ratio}"]


def _twoing(branches: Array, digits: int) -> tuple[float, str]:
    present = branches[:, branches.any(axis=0)]
    sizes = present.sum(axis=1)
    shares, whole = present / sizes[:, None], sizes.sum()
    gaps = " + ".join(f"|{left:.{digits}f} - {right:.{digits}f}|" for left, right in shares.T.tolist())
    sides = " × ".join(f"{_weight(size)}/{_weight(whole)}" for size in sizes)
    return float((sizes / whole).prod() * np.abs(shares[0] - shares[1]).sum() ** 2 / 2), f"{sides} × ({gaps})^2 / 2"


def _penalty_sum(penalty: float, whole: float, digits: int) -> str:
    return f"log2({round(2 ** (penalty * whole))})/{_weight(whole)} = {penalty:.{digits}f}"


def _weight(weight: float) -> str:
    """Weights, unlike counts, may all be far below 1."""
    return amount(weight) if weight >= 100 else f"{weight:.5g}"
