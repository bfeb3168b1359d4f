"""The indented tree, and MATLAB's `view` text."""

from collections import deque
from collections.abc import Iterator

from sapwood.describe.conditions import branch_label, route_notes
from sapwood.errors import SapwoodError
from sapwood.language import Language, say
from sapwood.language.spelling import amount, count_rows, one_line
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, Split
from sapwood.targets.classes.statistics import class_statistics

_DEEPEST_INDENT = 24
"""Below this a subtree starts a block of its own, so that the text of a chain grows linearly and stays on screen."""


def tree_text(model: Model, lang: Language) -> str:
    blocks, tops = [], deque([0])
    while tops:
        blocks.append("\n".join(_block(model, tops.popleft(), tops, lang)))
    blocks.append("\n".join(route_notes(model, lang)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def node_figures(model: Model, node: int, lang: Language) -> list[str]:
    """Return a leaf's "5 of 6 rows", or an inner node's rows and, if rows can stop there, its answer."""
    counts, label = class_statistics(model.tree.statistics).counts[node].tolist(), model.tree.statistics.answers[node]
    split, rows = model.tree.splits.get(node), sum(counts)
    figures = [count_rows(rows, lang)] if rows or model.tree.has_counts else []
    if split is None and counts[label] < rows:
        return [say("export.right_of", lang, right=amount(counts[label]), rows=amount(rows))]
    if split is not None and split.stops:
        figures.append(say("export.otherwise", lang, answer=one_line(model.classes[label])))
    return figures


def _block(model: Model, top: int, later: deque[int], lang: Language) -> Iterator[str]:
    splits = model.tree.splits
    waiting = [(top, "", "", 0)]
    while waiting:
        node, lead, indent, depth = waiting.pop()
        if node == top and node:
            yield say("export.continued", lang, node=node)
        elif node in splits and depth == _DEEPEST_INDENT:
            later.append(node)
            yield f"{lead}{_line(model, node, lang)} {say('export.continues', lang)}"
            continue
        else:
            yield lead + _line(model, node, lang)
        if node in splits:
            *elder, last = splits[node].children
            waiting.append((last, f"{indent}└─ ", f"{indent}   ", depth + 1))
            waiting += [(child, f"{indent}├─ ", f"{indent}│  ", depth + 1) for child in reversed(elder)]
        elif why := model.summary(node).caveat(lang):
            yield f"{indent}    {why}"


def _line(model: Model, node: int, lang: Language) -> str:
    line = f"[{node}] {branch_label(model, node, lang, True) if node else one_line(model.target.name)}"
    if model.tree.is_leaf[node]:
        line += f" → {one_line(model.classes[model.tree.statistics.answers[node]])}"
    figures = node_figures(model, node, lang)
    return say("export.with_figures", lang, line=line, figures=figures) if figures else line


def view_text(model: Model, lang: Language) -> str:
    """The text is MATLAB's in every language, and counts nodes from 1."""
    splits, width = model.tree.splits, len(str(len(model.tree)))
    widest = max((len(split.children) for split in splits.values()), default=0)
    if widest > 2:
        raise SapwoodError("export.view_needs_binary", count=widest)
    lines = ["Decision tree for classification"]
    for node, label in enumerate(model.tree.statistics.answers.tolist()):
        answer = one_line(model.classes[label])
        text = _view_test(model, splits[node], answer) if node in splits else f"class = {answer}"
        lines.append(f"{node + 1:>{width}}  {text}")
    return "\n".join(lines) + "\n"


def _view_test(model: Model, split: Split, answer: str) -> str:
    column = model.columns[split.column]
    name, rest = one_line(column.name), split.unseen
    if isinstance(split, CutSplit):
        tests = list(
            enumerate(f"{name}{sign}{column.spell(split.cut)}" for sign in comparison_signs(model.tree.inclusive))
        )
    elif isinstance(split, LevelSplit):
        groups = [[_view_level(column.spell(value)) for value in group] for group in split.groups]
        tests = [
            (branch, f"{name}={group[0]}" if len(group) == 1 else f"{name} in {{{' '.join(group)}}}")
            for branch, group in enumerate(groups)
            if group
        ]
    else:
        tests = [(0, f"{name} is not missing")]
    if isinstance(split.missing, int) and split.missing != rest:
        tests.append((split.missing, f"{name} is missing"))
    first = split.children.start + 1
    clauses = " elseif ".join(f"{test} then node {first + branch}" for branch, test in tests)
    fallbacks = {Fallback.STOP: answer, Fallback.SHARE: f"nodes {first} and {first + 1}"}
    otherwise = fallbacks[rest] if isinstance(rest, Fallback) else f"node {first + rest}"
    return f"if {clauses} else {otherwise}"


def _view_level(text: str) -> str:
    """Spaces part the levels of a set."""
    return f"'{one_line(text)}'" if text.split() != [text] else one_line(text)
