"""The one description of what a branch, or a whole path, asks of a row.

To draw a tree: `branch_label` words an edge, `branch_values` gives its values unjoined for wrapping,
`branch_condition` tells whether missing values take it, and `route_notes` gives the sentences that belong under
the tree. Labels and notes together account for every row. To state a rule: `paths`, `path_to` and `describe`.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sapwood.columns import Column
from sapwood.describe.wording import spell
from sapwood.kernels.codes import CUT, LEVELS, SHARE, STOP
from sapwood.language import Language, say
from sapwood.language.spelling import either, one_line
from sapwood.model.model import Model
from sapwood.model.splits import Split

_SHORT_LIST = 6
"""Up to this many values are listed even if fewer are left out."""


class Condition(NamedTuple):
    """The values of one column that pass one branch, or several in a row."""

    column: int
    missing: bool
    """Whether a missing value passes."""
    saw_missing: bool
    """Whether training met missing values at the test."""
    low: float | None = None
    high: float | None = None
    inclusive: bool = False
    """Whether the range is `low < x <= high`, as in C4.5, and not `low <= x < high`."""
    levels: frozenset[float] = frozenset()
    excluding: bool = True
    """Whether `levels` are the values that fail, so that an unseen one passes. Otherwise only they pass."""

    @property
    def has_range(self) -> bool:
        return self.low is not None or self.high is not None

    def in_range(self, value: float) -> bool:
        if self.inclusive:
            return (self.low is None or value > self.low) and (self.high is None or value <= self.high)
        return (self.low is None or value >= self.low) and (self.high is None or value < self.high)

    def narrowed(self, other: "Condition") -> "Condition":
        """Return the condition of passing both."""
        if self.excluding:
            levels = self.levels | other.levels if other.excluding else other.levels - self.levels
        else:
            levels = self.levels - other.levels if other.excluding else self.levels & other.levels
        return Condition(
            self.column,
            self.missing and other.missing,
            self.saw_missing or other.saw_missing,
            max((low for low in (self.low, other.low) if low is not None), default=None),
            min((high for high in (self.high, other.high) if high is not None), default=None),
            self.inclusive,
            levels,
            self.excluding and other.excluding,
        )


Path = dict[int, Condition]
"""By column, in the order first tested. A row reaches a node exactly if it meets all of that node's path."""


def branch_condition(model: Model, child: int) -> Condition:
    """Return exactly what passes the edge into the node `child`."""
    split, branch = _edge(model, child)
    base = Condition(split.column, split.missing == branch, split.saw_missing, inclusive=model.tree.inclusive)
    if split.test == LEVELS and split.unseen == branch:
        others = (group for place, group in enumerate(split.groups) if place != branch)
        return base._replace(levels=frozenset().union(*others))
    if split.test == LEVELS:
        return base._replace(levels=frozenset(split.groups[branch]), excluding=False)
    if split.test == CUT and branch < 2:
        return base._replace(low=split.cut) if branch else base._replace(high=split.cut)
    return base._replace(excluding=branch == 0)


def branch_label(model: Model, child: int, lang: Language, with_column: bool = False) -> str:
    """Return the edge into `child` in words: "< 2.45" or "red, blue or missing"; with the column, "length < 2.45"."""
    split, branch = _edge(model, child)
    column, says_missing = model.columns[split.column], _says_missing(split, branch)
    if not with_column:
        return either(branch_values(model, child, lang), lang)
    if split.test == LEVELS:
        return _is_one_of(column, [spell(column, each) for each in split.groups[branch]], says_missing, False, lang)
    return describe(model, branch_condition(model, child)._replace(missing=says_missing), lang, in_full=True)


def branch_values(model: Model, child: int, lang: Language) -> list[str]:
    """Return the alternatives that `branch_label` joins, such as ["red", "blue", "missing"] or ["< 2.45"]."""
    split, branch = _edge(model, child)
    column, words = model.columns[split.column], []
    if split.test == LEVELS:
        words = [spell(column, value) for value in split.groups[branch]]
    elif split.test == CUT and branch < 2:
        words = [f"{comparisons(model.tree.inclusive)[branch]} {column.spell(split.cut)}"]
    elif branch == 0:
        return [say("conditions.not_missing", lang)]
    return [*words, say("conditions.missing", lang)] if _says_missing(split, branch) or not words else words


def route_notes(model: Model, lang: Language) -> list[str]:
    """Return what becomes of the missing and unseen values that no label mentions."""
    splits = model.tree.splits.values()
    routes = {split.missing for split in splits} | {split.unseen for split in splits if split.test == LEVELS}
    said = [_says_missing(split, split.missing) for split in splits if split.missing >= 0]
    applies = {
        "follows_fullest": not all(said) and not any(said),
        "else_follows_fullest": not all(said) and any(said),
        "stops": STOP in routes,
        "is_shared": SHARE in routes,
        "unlisted_is_missing": any(split.test == LEVELS and split.unseen != STOP for split in splits),
    }
    return [say(f"conditions.{key}", lang) for key, holds in applies.items() if holds]


def comparisons(inclusive: bool) -> tuple[str, str]:
    """Return the signs of a cut's two branches."""
    return ("<=", ">") if inclusive else ("<", ">=")


def paths(model: Model) -> Iterator[tuple[int, Path]]:
    """Yield every node in reading order, with the conditions that lead to it merged by column."""
    depths = model.tree.depth.tolist()
    above: list[Path] = []
    for node in model.tree.depth_first():
        del above[depths[node] :]
        above.append(_extend(above[-1], branch_condition(model, node)) if node else {})
        yield node, above[-1]


def path_to(model: Model, node: int, known: dict[int, Path] | None = None) -> Path:
    """Return one node's path. `known` keeps paths from call to call, so that each edge is merged only once."""
    known = {} if known is None else known
    known[0], lineage = {}, [node]
    while lineage[-1] not in known:
        lineage.append(int(model.tree.parent[lineage[-1]]))
    for parent, child in pairwise(reversed(lineage)):
        known[child] = _extend(known[parent], branch_condition(model, child))
    return known[node]


def describe(model: Model, condition: Condition, lang: Language, in_full: bool = False) -> str:
    """Return a condition in words, such as "2.45 <= length < 4.95".

    Unless `in_full`, it mentions no kind of value that training never met there. `left_unsaid` tells which those are.
    """
    column = model.columns[condition.column]
    unsaid_missing, unsaid_unseen = (False, False) if in_full else left_unsaid(model, condition)
    missing, listed = condition.missing and not unsaid_missing, _listed(column, condition)
    if listed is not None:
        words = [spell(column, value) for value in listed]
        return _is_one_of(column, words, missing, condition.excluding and not unsaid_unseen, lang)
    name, parts = one_line(column.name), []
    if condition.has_range:
        parts.append(_range(name, column, condition))
    if condition.levels:
        words = [spell(column, value) for value in sorted(condition.levels)]
        key = "conditions.is_not" if len(words) == 1 else "conditions.is_none_of"
        parts.append(say(key, lang, column=name, values=words))
    if not parts:
        return say("conditions.is_anything" if condition.missing else "conditions.is_known", lang, column=name)
    text = say("conditions.and", lang).join(parts)
    key = "conditions.or_is_missing" if condition.levels else "conditions.or_missing"
    return say(key, lang, condition=text) if missing else text


def left_unsaid(model: Model, condition: Condition) -> tuple[bool, bool]:
    """Return whether a missing value, and whether an unseen one, passes although `describe` does not say so."""
    listed = _listed(model.columns[condition.column], condition)
    if listed == []:
        return False, False
    return condition.missing and not condition.saw_missing, condition.excluding and listed is not None


def _edge(model: Model, child: int) -> tuple[Split, int]:
    split = model.tree.splits[int(model.tree.parent[child])]
    return split, child - split.children.start


def _says_missing(split: Split, branch: int) -> bool:
    """Where training had no blanks they follow the crowd, and one note under the tree says that for every node."""
    return split.missing == branch and (split.saw_missing or branch != split.fullest)


def _extend(path: Path, condition: Condition) -> Path:
    earlier = path.get(condition.column)
    return path | {condition.column: condition if earlier is None else earlier.narrowed(condition)}


def _listed(column: Column, condition: Condition) -> list[float] | None:
    """Return the training values that pass, or None if the condition is better put another way."""
    if not condition.excluding:
        return sorted(filter(condition.in_range, condition.levels) if condition.has_range else condition.levels)
    n_passing = len(column.levels) - len(condition.levels)
    if column.kind != "category" or not condition.levels or n_passing > max(len(condition.levels), _SHORT_LIST):
        return None
    return [place for place in range(len(column.levels)) if place not in condition.levels]


def _is_one_of(column: Column, words: list[str], missing: bool, unseen: bool, lang: Language) -> str:
    name = one_line(column.name)
    if len(words) == 1 and not missing and not unseen:
        return f"{name} = {words[0]}"
    extras = [say(f"conditions.{key}", lang) for key, holds in (("missing", missing), ("unseen", unseen)) if holds]
    if not words and not unseen:
        return say("conditions.is_missing" if missing else "conditions.is_nothing", lang, column=name)
    return say("conditions.is", lang, column=name, values=either(words + extras, lang))


def _range(name: str, column: Column, condition: Condition) -> str:
    below, above = comparisons(condition.inclusive)
    if condition.low is None:
        return f"{name} {below} {column.spell(condition.high or 0.0)}"
    if condition.high is None:
        return f"{name} {above} {column.spell(condition.low)}"
    return f"{column.spell(condition.low)} {above.replace('>', '<')} {name} {below} {column.spell(condition.high)}"
