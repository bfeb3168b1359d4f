"""The arithmetic of each split, as text and as a frame.

For any other layout, `node_workings(model, lang, nodes=None)` gives each node as plain data (`NodeWorking`), and
`working_notes(model, lang)` the sentences that go with them.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from sapwood.describe.arithmetic import impurity_name
from sapwood.describe.worksheet import NodeWorking, node_workings, working_notes
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.model import Model

if TYPE_CHECKING:
    import polars as pl

__all__ = ["NodeWorking", "node_workings", "working_frame", "working_notes", "working_text"]


def working_text(model: Model, lang: Language) -> str:
    blocks = ["\n".join(working_notes(model, lang))]
    for work in node_workings(model, lang):
        heading = say("working.heading", lang, node=work.node, path=work.path)
        blocks.append("\n  ".join([heading, *_node_lines(work, model, lang)]))
    return "\n\n".join(blocks) + "\n"


def working_frame(model: Model, lang: Language) -> "pl.DataFrame":
    """Return one line for each node and candidate column, and one for a node that has no candidates."""
    import polars as pl

    of_node: dict[str, Any] = {"node": int, "path": str, "rows": float, "counts": str, "impurity": float}
    of_candidate: dict[str, Any] = {"column": str, "split": str, "gain": float}
    if model.settings.algorithm == "c45":
        of_candidate |= {"split_information": float, "gain_ratio": float}
    of_candidate |= {"winner": bool, "tied": bool, "remark": str}
    lines = [
        [
            *(getattr(work, name) for name in of_node),
            *(getattr(candidate, name, None) for name in of_candidate),
            work.verdict[-1],
        ]
        for work in node_workings(model, lang)
        for candidate in work.candidates or [None]
    ]
    return pl.DataFrame(lines, schema=of_node | of_candidate | {"outcome": str}, orient="row")


def _node_lines(work: NodeWorking, model: Model, lang: Language) -> Iterator[str]:
    def figure(value: float | None) -> str:
        return "" if value is None else f"{value:.{work.digits}f}"

    yield from work.opening
    if work.candidates:
        figures = ["gain", "split_information", "gain_ratio"] if model.settings.algorithm == "c45" else ["gain"]
        heading = [say(f"working.{name}", lang) for name in ("column", "split", *figures)]
        lines = [
            [one_line(each.column), each.split, *(figure(getattr(each, name)) for name in figures), each.remark]
            for each in work.candidates
        ]
        yield from _aligned([[*heading, ""], *lines], range(2, 2 + len(figures)))
    yield from work.verdict
    if work.branches:
        heading = [say(f"working.{name}", lang) for name in ("node", "branch", "classes")]
        lines = [[str(each.node), each.label, each.counts, figure(each.impurity)] for each in work.branches]
        yield from _aligned([[*heading, impurity_name(model.settings.criterion, lang)], *lines], (0, 3))
    yield from work.steps


def _aligned(lines: list[list[str]], numeric: Sequence[int]) -> Iterator[str]:
    """Pad by width on a terminal, where a Chinese character takes two places."""
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [gaps[j] + cell if j in numeric else cell + gaps[j] for j, cell in enumerate(line)]
        yield f"  {'  '.join(cells)}".rstrip()
