"""The score against the size of the tree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sapwood.arrays import Array
from sapwood.language import Language, say
from sapwood.plot.charts.axes import Frame, Scale
from sapwood.plot.charts.heatmap import row_names
from sapwood.plot.colours import ACCENT, EDGE, GOLD, GREEN, MUTED, PAPER, category_colour, mix
from sapwood.plot.numbers import score_text
from sapwood.plot.scene import MARGIN, Box, Label, Line, Scene, Shape, dot, legend, star, swatch
from sapwood.plot.text import text_width

if TYPE_CHECKING:
    from sapwood.search.result import Search

_WIDTH, _HEIGHT, _MOST_NAMED, _MOST_LINES, _MOST_POINTS = 540, 270, 7, 40, 300
_DASHES = ((), (6, 3), (2, 2))
_BAND = mix(GREEN, PAPER, 0.88)


def sizes_scene(search: "Search", lang: Language) -> Scene:
    known, chosen = ~np.isnan(search.scores), search.chosen
    if not known.any():
        return Scene(_WIDTH, 60, [Label(_WIDTH / 2, 34, say("plot.no_scores", lang), colour=MUTED)])
    sizes, x_title = _sizes(search, lang)
    scores = np.array([search.scoring.shown(score) for score in search.scores.tolist()])
    baseline, best = search.scoring.shown(search.baseline), float(scores[search.best])
    tie_limit = search.scoring.shown(float(search.scores[search.best]) - search.standard_error)
    frame = _frame(sizes, [*scores[known], tie_limit], baseline)

    upper, lower = sorted(frame.level(score)[0][1] for score in (best, tie_limit))
    shapes = frame.shapes(x_title, search.scoring.title.text(lang), x_step=1)
    shapes.append(Box(frame.left, upper, frame.width, lower - upper, _BAND))
    lines, entries = _lines(search, frame, sizes, scores, lang)
    shapes += lines
    if known[chosen]:
        shapes.append(dot(*frame.at(sizes[chosen], scores[chosen]), 8, "none", ACCENT, 2.5))
    shapes.append(star(*frame.at(sizes[search.best], best), 6.5, GOLD))
    entries += [
        ([dot(2, 0, 5.5, "none", ACCENT, 2)], say("plot.chosen", lang)),
        ([star(2, 0, 7, GOLD)], say("plot.best", lang)),
        (swatch(_BAND), say("plot.tied", lang)),
    ]
    if frame.y.low <= baseline <= frame.y.high:
        shapes.append(Line(frame.level(baseline), MUTED, 1, (4, 4)))
        entries.append(
            ([Line([(-9, 0), (10, 0)], MUTED, 1, (4, 4))], say("plot.baseline", lang, score=score_text(baseline)))
        )
    key, bottom = legend(entries, MARGIN, frame.bottom + 48, _WIDTH - 2 * MARGIN)
    return Scene(_WIDTH, bottom + MARGIN - 4, shapes + key)


def _sizes(search: "Search", lang: Language) -> tuple[Array, str]:
    limits = search.grid.axes.get("max_splits", ())
    if len(limits) > 1 and None not in limits:
        return np.array([cell["max_splits"] for cell in search.grid.params], float), say("scores.max_splits", lang)
    return search.mean_leaves, say("plot.mean_leaves", lang)


def _frame(sizes: Array, scores: list[float], baseline: float) -> Frame:
    low, high = min(scores), max(scores)
    # A far baseline would flatten the curves.
    if low - (high - low) / 2 <= baseline <= high + (high - low) / 2:
        low, high = min(low, baseline), max(high, baseline)
    air = (high - low) * 0.06 if high - low > 1e-6 else max(0.01, abs(high) / 100)
    y = Scale(low - air, high + air)
    smallest, largest = float(sizes.min()), float(sizes.max())
    if smallest > 0 and largest / smallest > 40:
        x = Scale(smallest / 1.15, largest * 1.15, logarithmic=True)
    else:
        air = max(0.6, (largest - smallest) * 0.03)
        x = Scale(smallest - air, largest + air)
    left = 46 + max(text_width(text, 11) for _, text in y.ticks())
    return Frame(left, MARGIN, _WIDTH - left - MARGIN - 8, _HEIGHT, x, y)


def _lines(
    search: "Search", frame: Frame, sizes: Array, scores: Array, lang: Language
) -> tuple[list[Shape], list[tuple[Sequence[Shape], str]]]:
    """Draw a line for each row of the grid. Of many rows, the best few are named and some more are grey."""
    title, names = row_names(search, lang)
    cells = np.arange(len(scores)).reshape(len(names), -1)
    ranked = np.argsort(-np.nan_to_num(search.scores, nan=-np.inf)[cells].max(axis=1), kind="stable").tolist()
    named = sorted(ranked[: _MOST_NAMED if len(names) <= _MOST_NAMED else 3])
    shapes: list[Shape] = []
    entries: list[tuple[Sequence[Shape], str]] = [([], title)] if len(search.grid.axes) > 2 else []
    for row in [*ranked[len(named) : _MOST_LINES], *named]:
        own = cells[row][~np.isnan(scores[cells[row]])]
        own = own[np.argsort(sizes[own], kind="stable")]
        own = own[np.linspace(0, len(own) - 1, min(len(own), _MOST_POINTS)).astype(int)]
        line = Line([frame.at(sizes[cell], scores[cell]) for cell in own], EDGE)
        if row in named:
            place = named.index(row)
            line = Line(line.points, category_colour(place), 2, _DASHES[place % len(_DASHES)])
            if names[row]:
                entries.append(([line._replace(points=[(-9, 0), (10, 0)])], names[row]))
        shapes += [line] * (len(own) > 1)
        shapes += [dot(*point, 2.5, line.stroke) for point in line.points if len(own) <= 12]
    return shapes, entries
