"""A function file for MATLAB and GNU Octave: the nodes as a matrix, and a loop that sends all rows down it."""

from collections.abc import Iterator

from sapwood.columns import Column, Level
from sapwood.describe.conditions import branch_label
from sapwood.errors import SapwoodError
from sapwood.export.class_shares import class_shares, tie_order
from sapwood.export.declaration import Export
from sapwood.export.source_code import fill_template, header_comment
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, MissingSplit, Route, Split
from sapwood.targets.classes.statistics import TIE

_LONGEST_COMMENT = 80

# As the template reads them.
_LEAF_FIELDS = "0 0 0 0 0 -1 -1"
_TEST_NUMBERS: dict[type[Split], int] = {CutSplit: 1, LevelSplit: 2, MissingSplit: 3}
_FALLBACK_NUMBERS: dict[Route, int] = {Fallback.STOP: -1, Fallback.SHARE: -2}


def matlab_text(model: Model, lang: Language) -> str:
    header = header_comment(model, "export.matlab_about", lang)
    _, above = comparison_signs(model.tree.inclusive)
    return fill_template(
        "matlab",
        about="\n".join(map(_comment, header.splitlines())),
        **_class_parts(model),
        columns="\n".join(_column_lines(model)),
        n_columns=len(model.columns),
        nodes="\n".join(_node_lines(model, lang)),
        listed="\n".join(_listed_lines(model)),
        above=above,
        wrong_count=_literal(say("export.matlab_wrong_count", lang, count=len(model.columns))),
        unreadable=_literal(say("export.matlab_unreadable", lang)),
    )


def _class_parts(model: Model) -> dict[str, str]:
    tree = model.tree
    shares = []
    for node in range(len(tree)):
        if node not in tree.splits or tree.splits[node].stops:
            shares += [f"{node} {label + 1} {share!r}" for label, share in class_shares(tree, node)]
    return {
        "classes": "\n".join(_level_lines(model.target.column)),
        "tie_order": " ".join(str(label + 1) for label in tie_order(model)),
        "tie": repr(TIE),
        "shares": "\n".join(shares),
    }


def _column_lines(model: Model) -> Iterator[str]:
    for place in model.tested_columns:
        column = model.columns[place]
        kind = "date" if column.is_moment else column.kind
        levels = "\n".join(["{", *_level_lines(column), "}"]) if column.levels else "{}"
        if not _is_plain(column.name):
            yield _comment(column.name)
        yield f"columns(end + 1, :) = {{{_literal(column.name)}, {place + 1}, '{kind}', {levels}}};"


def _level_lines(column: Column) -> Iterator[str]:
    for level in column.levels:
        if isinstance(level, int) and abs(level) >= 2**53:
            raise SapwoodError("export.matlab_large_integer", value=level, column=one_line(column.name))
        line = f"    {_literal(level)}"
        yield line if _is_plain(str(level)) else f"{line}  {_comment(str(level))}"


def _node_lines(model: Model, lang: Language) -> Iterator[str]:
    tree = model.tree
    column_numbers = {place: number for number, place in enumerate(model.tested_columns, 1)}
    weights = tree.shares.tolist() if tree.shares_rows else [1] * len(tree)
    for node, label in enumerate(tree.statistics.answers.tolist()):
        split = tree.splits.get(node)
        fields = _LEAF_FIELDS if split is None else _split_fields(model, split, column_numbers[split.column])
        yield f"{fields} {label + 1} {weights[node]!r}  {_edge_comment(model, node, lang)}"


def _split_fields(model: Model, split: Split, column_number: int) -> str:
    test = _TEST_NUMBERS[type(split)]
    cut = _value(model.columns[split.column], split.cut) if isinstance(split, CutSplit) else "0"
    missing = _FALLBACK_NUMBERS.get(split.missing, split.missing)
    unseen = _FALLBACK_NUMBERS[Fallback.STOP] if model.tree.unseen_stops else missing
    return f"{test} {column_number} {cut} {split.children.start} {len(split.children)} {missing} {unseen}"


def _edge_comment(model: Model, node: int, lang: Language) -> str:
    text = f"[{node}]"
    if node:
        text += f" {branch_label(model, node, lang)}"
    if len(text) > _LONGEST_COMMENT:
        text = f"{text[:_LONGEST_COMMENT]}..."
    return _comment(text)


def _listed_lines(model: Model) -> Iterator[str]:
    for node, split in model.tree.splits.items():
        if not isinstance(split, LevelSplit):
            continue
        column = model.columns[split.column]
        for branch, group in enumerate(split.groups):
            for value in group:
                yield f"{node} {_value(column, value)} {branch}"


def _value(column: Column, value: float) -> str:
    """A level is its place counted from 1, and a date is written as one."""
    if column.is_coded:
        return str(int(value) + 1)
    if column.is_moment:
        return f"moment('{column.spell(value)}')"
    return column.spell(value)


def _literal(value: Level) -> str:
    if not isinstance(value, str):
        return repr(value).lower()
    if _is_plain(value):
        return "'" + value.replace("'", "''") + "'"
    # Before R2020a MATLAB read files in the system's encoding, and Chinese text would quietly match nothing.
    return f"utf8({list(value.encode())})"


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _comment(text: str) -> str:
    """The space stops "%{" from opening a block. The end stays ASCII, so no decoder can swallow the line break."""
    text = one_line(text)
    return f"% {text}" if text[-1:].isascii() else f"% {text} ."


EXPORT = Export(suffix=".m", write=matlab_text, implied_options=("proba",), position=7)
