"""The tree in Graphviz's language."""

from sapwood.describe.conditions import branch_values, route_notes
from sapwood.describe.text import node_figures
from sapwood.language import Language, say
from sapwood.language.spelling import either, one_line
from sapwood.model.model import Model

_FILLS = ("#cfe5f5", "#fde3c3", "#cdebdc", "#f3d9e7", "#faf3bf", "#dfdaf2", "#f7d3c8", "#e2e2e2")
_VALUES_A_LINE = 4
_LONGEST_PIECE = 1000
"""Graphviz reads at most 16 KB between two quotes."""


def dot_text(model: Model, lang: Language) -> str:
    lines = [
        "digraph tree {",
        f'  graph [ordering=out, fontname="Helvetica", fontsize=10, label={_quoted(route_notes(model, lang))}];',
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica"];',
        '  edge [fontname="Helvetica", fontsize=12];',
    ]
    splits, parents = model.tree.splits, model.tree.parent.tolist()
    for node, label in enumerate(model.tree.statistics.answers.tolist()):
        name = model.columns[splits[node].column].name if node in splits else model.classes[label]
        words = [f"[{node}] {one_line(name)}", *node_figures(model, node, lang)]
        if node in splits:
            lines.append(f"  {node} [label={_quoted(words)}];")
        else:
            words += filter(None, [model.summary(node).caveat(lang)])
            lines.append(f'  {node} [label={_quoted(words)}, fillcolor="{_FILLS[label % len(_FILLS)]}"];')
        if node:
            lines.append(f"  {parents[node]} -> {node} [label={_quoted(_edge_lines(model, node, lang))}];")
    return "\n".join([*lines, "}\n"])


def _edge_lines(model: Model, child: int, lang: Language) -> list[str]:
    values = branch_values(model, child, lang)
    *full, last = (values[start : start + _VALUES_A_LINE] for start in range(0, len(values), _VALUES_A_LINE))
    return [*(say("conditions.list", lang, items=[*line, ""]).rstrip() for line in full), either(last, lang)]


def _quoted(lines: list[str]) -> str:
    """Graphviz gives a meaning to backslashes and to HTML entities, even in a plain label."""
    text = "\n".join(lines)
    pieces = (text[start : start + _LONGEST_PIECE] for start in range(0, len(text) or 1, _LONGEST_PIECE))
    escapes = {ord("\\"): "\\\\", ord('"'): '\\"', ord("&"): "&amp;", ord("\n"): "\\n"}
    return " + ".join(f'"{piece.translate(escapes)}"' for piece in pieces)
