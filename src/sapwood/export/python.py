"""A Python module: the nodes as a table, and a loop that walks it. A table has no limit of depth, as `if`s do."""

import math
from datetime import datetime

from sapwood.columns import Level
from sapwood.export.programs import about, class_shares, fill_template
from sapwood.language import Language
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, Route, Split
from sapwood.targets.classes.statistics import class_statistics


def python_text(model: Model, lang: Language) -> str:
    splits, columns = model.tree.splits, [model.columns[j] for j in model.tested_columns]
    nodes = (
        _test(model, node, splits[node]) if node in splits else f"Leaf({_answer(model, node)})"
        for node in range(len(model.tree))
    )
    return fill_template(
        "python",
        about=about(model, "export.python_about", lang),
        classes=f"[{', '.join(map(_literal, model.classes))}]",
        tie_order=f"[CLASSES[k] for k in {list(order)}]"
        if (order := class_statistics(model.tree.statistics).tie_order)
        else "CLASSES",
        columns="\n".join(f"    {column.name!r}: {column.kind!r}," for column in columns),
        nodes="\n".join(f"    {node}: {text}," for node, text in enumerate(nodes)),
        below=comparison_signs(model.tree.inclusive)[0],
    )


def _test(model: Model, node: int, split: Split) -> str:
    column, children = model.columns[split.column], split.children
    missing = f"missing={_route(model, node, split, split.missing)}"
    if isinstance(split, CutSplit):
        cut = _literal(column.decode(split.cut))
        return f"Cut({column.name!r}, {cut}, below={children[0]}, above={children[1]}, {missing})"
    if not isinstance(split, LevelSplit):
        return f"Known({column.name!r}, known={children[0]}, {missing})"
    pairs = zip(split.groups, children, strict=True)
    branches = ", ".join(f"{_literal(column.decode(value))}: {child}" for group, child in pairs for value in group)
    blanks = "" if split.missing == split.unseen else f", {missing}"
    return f"Match({column.name!r}, {{{branches}}}, otherwise={_route(model, node, split, split.unseen)}{blanks})"


def _route(model: Model, node: int, split: Split, route: Route) -> str:
    if route is Fallback.STOP:
        return f"STOP({_answer(model, node)})"
    if route is Fallback.SHARE:
        shares = zip(split.children, model.tree.shares[split.children].tolist(), strict=True)
        return f"SHARE({ {child: share for child, share in shares if share} })"
    return str(split.children[route])


def _answer(model: Model, node: int) -> str:
    shares = ", ".join(f"{_literal(model.classes[k])}: {share!r}" for k, share in class_shares(model.tree, node))
    return f"{_literal(model.classes[model.tree.statistics.answers[node]])}, {{{shares}}}"


def _literal(value: Level | datetime) -> str:
    if isinstance(value, datetime):
        return repr(value).removeprefix("datetime.")
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)
