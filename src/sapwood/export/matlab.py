"""A function file for MATLAB and GNU Octave: the nodes as a matrix, and a loop that sends all rows down it."""

from collections.abc import Iterator

from sapwood.columns import Column, Level
from sapwood.describe.conditions import branch_label
from sapwood.errors import SapwoodError
from sapwood.export.programs import about, class_shares, fill_template, tie_order
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, route_code

_LONGEST_COMMENT = 80


def matlab_text(model: Model, lang: Language) -> str:
    tree, splits = model.tree, model.tree.splits
    answering = (node for node in range(len(tree)) if node not in splits or splits[node].stops)
    return fill_template(
        "matlab",
        about="\n".join(map(_comment, about(model, "export.matlab_about", lang).splitlines())),
        classes="\n".join(_entries(model.target.column)),
        tie_order=" ".join(str(k + 1) for k in tie_order(model)),
        columns="\n".join(_columns(model)),
        n_columns=len(model.columns),
        nodes="\n".join(_nodes(model, lang)),
        listed="\n".join(
            f"{node} {_value(model.columns[split.column], value)} {branch}"
            for node, split in splits.items()
            if isinstance(split, LevelSplit)
            for branch, group in enumerate(split.groups)
            for value in group
        ),
        shares="\n".join(f"{node} {k + 1} {share!r}" for node in answering for k, share in class_shares(tree, node)),
        above=comparison_signs(tree.inclusive)[1],
        wrong_count=_literal(say("export.matlab_wrong_count", lang, count=len(model.columns))),
        unreadable=_literal(say("export.matlab_unreadable", lang)),
    )


def _columns(model: Model) -> Iterator[str]:
    for j in model.tested_columns:
        column = model.columns[j]
        kind = "date" if column.kind == "datetime" else column.kind
        levels = "\n".join(["{", *_entries(column), "}"]) if column.levels else "{}"
        if not _is_plain(column.name):
            yield _comment(column.name)
        yield f"columns(end + 1, :) = {{{_literal(column.name)}, {j + 1}, '{kind}', {levels}}};"


def _entries(column: Column) -> Iterator[str]:
    for level in column.levels:
        if isinstance(level, int) and abs(level) >= 2**53:
            raise SapwoodError("export.matlab_large_integer", value=level, column=one_line(column.name))
        yield f"    {_literal(level)}" + ("" if _is_plain(str(level)) else f"  {_comment(str(level))}")


def _nodes(model: Model, lang: Language) -> Iterator[str]:
    tree, splits = model.tree, model.tree.splits
    places = {j: place for place, j in enumerate(model.tested_columns, 1)}
    weights = tree.shares.tolist() if tree.shares_rows else [1] * len(tree)
    for node, label in enumerate(tree.statistics.answers.tolist()):
        test = "0 0 0 0 0 -1 -1"
        if split := splits.get(node):
            cut = _value(model.columns[split.column], split.cut) if isinstance(split, CutSplit) else 0
            unseen = Fallback.STOP if tree.unseen_stops else split.missing
            branches = f"{split.children.start} {len(split.children)} {route_code(split.missing)} {route_code(unseen)}"
            test = f"{split.code} {places[split.column]} {cut} {branches}"
        edge = f"[{node}] {branch_label(model, node, lang, True)}" if node else "[0]"
        edge = edge if len(edge) <= _LONGEST_COMMENT else f"{edge[:_LONGEST_COMMENT]}..."
        yield f"{test} {label + 1} {weights[node]!r}  {_comment(edge)}"


def _value(column: Column, value: float) -> str:
    """A level is its place counted from 1, and a date is written as one."""
    if column.kind == "category":
        return str(int(value) + 1)
    return column.spell(value) if column.kind == "number" else f"moment('{column.spell(value)}')"


def _literal(value: Level) -> str:
    if not isinstance(value, str):
        return repr(value).lower()
    # Before R2020a MATLAB read files in the system's encoding, and Chinese text would quietly match nothing.
    return "'" + value.replace("'", "''") + "'" if _is_plain(value) else f"utf8({list(value.encode())})"


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _comment(text: str) -> str:
    """The space stops "%{" from opening a block. The end stays ASCII, so no decoder can swallow the line break."""
    text = one_line(text)
    return f"% {text}" if text[-1:].isascii() else f"% {text} ."
