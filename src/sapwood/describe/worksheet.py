"""The working of each node as plain data, already in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from sapwood.arrays import Array
from sapwood.describe.arithmetic import gain_steps, impurity_name, impurity_sum, ratio_step
from sapwood.describe.conditions import Path, branch_label, condition_text, join_conditions, path_to, value_text
from sapwood.kernels.split.criteria import CRITERIA
from sapwood.language import Language, say
from sapwood.language.spelling import count_rows, either, one_line
from sapwood.learn.plan import MOST_ROWS_WORKED_IN_FULL
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.nodes import REASONS
from sapwood.model.working import Candidate, Working
from sapwood.targets.classes.statistics import class_statistics, cost_factors
from sapwood.targets.classes.summary import class_amounts

_MOST_NAMED = 8


@dataclass(frozen=True)
class CandidateLine:
    column: str
    split: str
    gain: float
    split_information: float | None
    gain_ratio: float | None
    winner: bool
    tied: bool
    remark: str


@dataclass(frozen=True)
class BranchLine:
    node: int
    label: str
    counts: str
    impurity: float


@dataclass(frozen=True)
class NodeWorking:
    """To show it in order: `opening`, `candidates`, `verdict`, `branches`, `steps`."""

    node: int
    path: str
    rows: float
    counts: str
    impurity: float
    digits: int
    """The decimal places that tell the winner from the next best."""
    opening: tuple[str, ...]
    """Lines on the class counts and the impurity."""
    candidates: tuple[CandidateLine, ...]
    verdict: tuple[str, ...]
    """Sentences on the winner and any tie, or on why this is a leaf. The last is the outcome."""
    branches: tuple[BranchLine, ...]
    steps: tuple[str, ...]
    """The winner's arithmetic."""


def node_workings(model: Model, lang: Language, nodes: Iterable[int] | None = None) -> list[NodeWorking]:
    """Return the working of some nodes, or of all. A tree that was typed in has none."""
    if not model.tree.has_counts:
        return []
    sheet = _Sheet(model, lang)
    return [sheet.work(node) for node in (range(len(model.tree)) if nodes is None else nodes)]


def working_notes(model: Model, lang: Language) -> list[str]:
    """Return how to read the working, and where it falls short for this tree."""
    if not model.tree.has_counts:
        return [say("working.typed_in", lang)]
    kind = "c45" if model.settings.algorithm == "c45" else model.settings.criterion
    notes = [say(f"working.about_{kind}", lang)]
    inner = model.tree.splits
    kept = sum(node in inner for node in model.working)
    if kept < len(inner):
        notes.append(say("working.limit_nodes", lang, kept=kept, splits=len(inner)))
    if any(candidate.near_best for each in model.working.values() for candidate in each.candidates):
        notes.append(say("working.limit_rows", lang, rows=MOST_ROWS_WORKED_IN_FULL))
    return notes


class _Sheet:
    def __init__(self, model: Model, lang: Language) -> None:
        self.model, self.lang, self.criterion = model, lang, model.settings.criterion
        self.weights = class_statistics(model.tree.statistics).weights * cost_factors(
            model.settings, len(model.classes)
        )
        self.impurities = CRITERIA[self.criterion].impurity.of(self.weights).tolist()
        self.weighted = not np.allclose(self.weights, class_statistics(model.tree.statistics).counts, rtol=1e-9, atol=0)
        self.paths: dict[int, Path] = {}
        self.word = cache(lambda condition: condition_text(model, condition, lang))

    def work(self, node: int) -> NodeWorking:
        model, lang, recorded = self.model, self.lang, self.model.working.get(node)
        conditions = tuple(map(self.word, path_to(model, node, self.paths).values()))
        candidates = () if recorded is None else tuple(self._candidate(each, recorded) for each in recorded.candidates)
        digits, counts = _digits(candidates), class_statistics(model.tree.statistics).counts[node].tolist()
        moved = recorded is not None and not np.allclose(recorded.weights, self.weights[node], rtol=1e-6)
        children = model.tree.children(node) if recorded is not None and not moved else range(0)
        return NodeWorking(
            node=node,
            path=join_conditions(conditions, "conditions.and", lang) or say("working.root", lang),
            rows=sum(counts),
            counts=class_amounts(model.classes, counts, lang),
            impurity=self.impurities[node],
            digits=digits,
            opening=self._opening(node, recorded if moved else None, digits),
            candidates=candidates,
            verdict=(*self._comparison(recorded, digits), self._outcome(node)),
            branches=tuple(
                BranchLine(child, branch_label(model, child, lang, True), self._spread(child), self.impurities[child])
                for child in children
            ),
            steps=self._steps(node, children, recorded, digits) if recorded is not None and children else (),
        )

    def _spread(self, node: int) -> str:
        return self._by_class(self.weights[node])

    def _by_class(self, amounts: Array) -> str:
        return class_amounts(self.model.classes, amounts.tolist(), self.lang)

    def _opening(self, node: int, moved: Working | None, digits: int) -> tuple[str, ...]:
        lang, counts, weights = self.lang, class_statistics(self.model.tree.statistics).counts[node], self.weights[node]
        rows = count_rows(float(counts.sum()), lang)
        if not weights.any():
            return (rows,)
        lines = [say("working.counts", lang, rows=rows, counts=self._by_class(counts))]
        if self.weighted:
            lines.append(say("working.weighted", lang, weights=self._spread(node)))
        measure = impurity_name(self.criterion, lang)
        if np.count_nonzero(weights) == 1:
            lines.append(f"{measure} = 0")
        else:
            sums = impurity_sum(weights.tolist(), self.criterion)
            lines.append(f"{measure} = {sums} = {self.impurities[node]:.{digits}f}")
        if moved is not None:
            then = {"weights": self._by_class(np.array(moved.weights)), "impurity": f"{moved.impurity:.{digits}f}"}
            lines.append(say("working.moved", lang, measure=measure, **then))
        return tuple(lines)

    def _candidate(self, found: Candidate, recorded: Working) -> CandidateLine:
        lang, winner = self.lang, found.column == recorded.winner
        flags = {"best": winner, "tied": found.tied, "below_average": found.below_average, "near_best": found.near_best}
        remarks = [say(f"working.{name}", lang) for name, holds in flags.items() if holds]
        ratio = found.gain / found.split_information if found.split_information else None
        name, remark = self.model.columns[found.column].name, say("conditions.list", lang, items=remarks)
        return CandidateLine(
            name, self._split(found), found.gain, found.split_information, ratio, winner, found.tied, remark
        )

    def _split(self, found: Candidate) -> str:
        lang, column = self.lang, self.model.columns[found.column]
        if found.cut is not None:
            text = f"{comparison_signs(self.model.tree.inclusive)[0]} {column.spell(found.cut)}"
        elif found.left:
            text = say(
                "working.against_rest", lang, values=self._some([value_text(column, each) for each in found.left])
            )
        else:
            text = say(f"working.test_{found.test}", lang)
        if found.missing is None or found.test == "is_missing":
            return text
        return say(f"working.missing_{found.missing}", lang, split=text)

    def _some(self, words: list[str]) -> list[str]:
        rest = len(words) - _MOST_NAMED
        return [*words[:_MOST_NAMED], say("working.more", self.lang, count=rest)] if rest > 1 else words

    def _comparison(self, recorded: Working | None, digits: int) -> list[str]:
        if recorded is None or not recorded.candidates:
            return []
        lang, lines, columns = self.lang, [], self.model.columns
        offered = {each.column for each in recorded.candidates}
        if len(offered) < len(columns):
            others = [one_line(column.name) for j, column in enumerate(columns) if j not in offered]
            lines.append(say("working.no_candidate", lang, columns=self._some(others)))
        if recorded.average_gain is not None:
            lines.append(say("working.average", lang, gain=f"{recorded.average_gain:.{digits}f}"))
        tied = [one_line(columns[each.column].name) for each in recorded.candidates if each.tied]
        if tied and recorded.winner is not None:
            winner = one_line(columns[recorded.winner].name)
            lines.append(say("working.tie", lang, winner=winner, columns=self._some(tied)))
        return lines

    def _outcome(self, node: int) -> str:
        model, lang, record = self.model, self.lang, self.model.tree.nodes[node]
        if not model.tree.is_leaf[node]:
            return say("working.splits_on", lang, column=one_line(model.columns[record["column"]].name))
        reason, settings = REASONS[record["reason"]], model.settings
        if settings.algorithm == "c45" and reason in ("merged", "pruned"):
            reason += "_c45"
        limits = {name: getattr(settings, name) for name in ("max_depth", "max_splits", "ccp_alpha")}
        fewest = max(settings.min_samples_split or 0, 2 * settings.min_samples_leaf)
        why = say(f"working.stop_{reason}", lang, fewest=fewest, **limits)
        sentences = [say("working.leaf", lang, answer=one_line(model.summary(node).answer), why=why)]
        sentences += filter(None, [model.summary(node).caveat(lang) or self._class_tie(node)])
        return say("conditions.space", lang).join(sentences)

    def _class_tie(self, node: int) -> str | None:
        weights = class_statistics(self.model.tree.statistics).weights[node]
        level = np.flatnonzero(weights == weights.max()).tolist()
        if len(level) < 2 or not weights.any() or self.model.settings.cost is not None:
            return None
        names = self._some([one_line(self.model.classes[each]) for each in level])
        return say("working.class_tie", self.lang, classes=either(names, self.lang))

    def _steps(self, node: int, children: range, recorded: Working, digits: int) -> tuple[str, ...]:
        won = next((each for each in recorded.candidates if each.column == recorded.winner), None)
        if won is None:
            return ()
        steps = gain_steps(self.weights[node], self.weights[children], won, self.criterion, digits, self.lang)
        if steps is None:
            steps = [say("working.shared_rows", self.lang, column=one_line(self.model.columns[won.column].name))]
        return (*steps, *ratio_step(won, digits, self.lang))


def _digits(candidates: tuple[CandidateLine, ...]) -> int:
    best = next((each.gain_ratio or each.gain for each in candidates if each.winner), 0.0)
    rivals = [each.gain_ratio or each.gain for each in candidates if not each.winner and not each.tied]
    rivals += [0.0] * (best > 1e-12)
    return next((n for n in range(3, 9) if all(round(best, n) != round(rival, n) for rival in rivals)), 3)
