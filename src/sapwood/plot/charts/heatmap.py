"""The score of every cell of a search."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sapwood.arrays import Array
from sapwood.language import Language, say
from sapwood.plot.colours import ACCENT, FAINT, GOLD, INK, MUTED, ink_on_ramp, ramp
from sapwood.plot.numbers import score_text
from sapwood.plot.scene import MARGIN, Box, Label, Scene, Shape, dot, legend, star
from sapwood.plot.text import text_width

if TYPE_CHECKING:
    from sapwood.search.result import Search

_WIDTH, _VALUE_SIZE, _TICK_SIZE = 1000, 9.5, 11
_MOST_WRITTEN, _MOST_CELLS, _MOST_ROWS, _MOST_COLUMNS = 600, 1500, 60, 250
_KEY_STEPS, _KEY_STEP = 24, 5


def heatmap_title(search: "Search", lang: Language) -> str:
    title = say("plot.heatmap_title", lang, score=search.scoring.title, folds=search.folds.description)
    return title[0].upper() + title[1:]


def setting_text(value: Any, lang: Language) -> str:
    if value is None:
        return say("scores.unlimited", lang)
    return f"{value:g}" if isinstance(value, float) else str(value)


def row_names(search: "Search", lang: Language) -> tuple[str, list[str]]:
    """Return what the grid's rows vary, and each row's name. An axis with one value is named only if it is alone."""
    axes = dict(list(search.grid.axes.items())[:-1])
    varied = {name: values for name, values in axes.items() if len(values) > 1} or axes
    names = [" · ".join(setting_text(value, lang) for value in row) for row in itertools.product(*varied.values())]
    return " · ".join(say(f"scores.{name}", lang) for name in varied), names


def colour_heights(scores: Array) -> Array:
    """Place each score by its rank among the distinct ones, so that no poor score can wash out the rest."""
    rounded = scores.round(10)
    distinct = np.unique(rounded[~np.isnan(scores)])
    heights = np.searchsorted(distinct, rounded) / (len(distinct) - 1) if len(distinct) > 1 else 0.6
    return np.where(np.isnan(scores), np.nan, heights)


@dataclass(frozen=True)
class _Plan:
    """Many columns continue in further bands, like lines of text. Very many cells shrink, and lose their figures."""

    rows: list[int]
    bands: list[list[int]]
    cell_width: float
    cell_height: float
    written: bool


def heatmap_scene(search: "Search", lang: Language) -> Scene:
    axis, values = list(search.grid.axes.items())[-1]
    ticks, (row_title, names) = [setting_text(value, lang) for value in values], row_names(search, lang)
    figures = [score_text(search.scoring.shown(score)) for score in search.scores.tolist()]
    plan = _plan(len(names), ticks, figures, (search.best, search.chosen))
    left = MARGIN + 8 + max(text_width(name, _TICK_SIZE) for name in names)
    width = len(plan.bands[0]) * plan.cell_width
    shapes: list[Shape] = [Label(MARGIN, MARGIN + 8, row_title, 11, "start", MUTED)] if row_title else []
    spots, top = {}, MARGIN + 18.0
    for band in plan.bands:
        for row in plan.rows:
            shapes.append(Label(left - 8, top + plan.cell_height / 2 + 4, names[row], _TICK_SIZE, "end"))
            for place, column in enumerate(band):
                spots[row * len(ticks) + column] = Box(
                    left + place * plan.cell_width, top, plan.cell_width, plan.cell_height
                )
            top += plan.cell_height
        shapes += _ticks([ticks[column] for column in band], left, top + 13, plan.cell_width)
        top += 32
    shapes.append(Label(left + width / 2, top + 1, say(f"scores.{axis}", lang), 11, colour=MUTED))

    heights, tied = colour_heights(search.scores), search.tied_with_best
    for cell, box in spots.items():
        shapes += _cell(box, float(heights[cell]), figures[cell] if plan.written else "", bool(tied[cell]))
    shapes.append(spots[search.chosen]._replace(stroke=ACCENT, thickness=2.5, radius=4))
    best = spots[search.best]
    if not math.isnan(heights[search.best]):
        shapes.append(star(best.x + best.width - min(4, best.width / 2), best.y + 3, 7, GOLD))

    whole = max(left + width, MARGIN + text_width(row_title, 11), 480) + MARGIN
    key, bottom = _key(search, len(spots), top + 16, whole - 2 * MARGIN, lang)
    return Scene(whole, bottom + MARGIN - 4, shapes + key, spots)


def _plan(n_rows: int, ticks: list[str], figures: list[str], marked: tuple[int, int]) -> _Plan:
    n_columns = len(ticks)
    rows = _thinned(n_rows, _MOST_ROWS, [cell // n_columns for cell in marked])
    columns = _thinned(n_columns, min(_MOST_COLUMNS, _MOST_CELLS // len(rows)), [cell % n_columns for cell in marked])
    if len(rows) * len(columns) > _MOST_WRITTEN:
        return _Plan(rows, [columns], min(33, _WIDTH / len(columns)), 18, written=False)
    needed = 6 + max(text_width(text, _VALUE_SIZE) for text in {*figures, *ticks})
    n_bands = math.ceil(len(columns) / (_WIDTH * 1.04 // needed))
    per_band = math.ceil(len(columns) / n_bands)
    bands = [columns[start : start + per_band] for start in range(0, len(columns), per_band)]
    return _Plan(rows, bands, max(needed, min(72, _WIDTH // per_band)), 34 if n_bands == 1 else 30, written=True)


def _thinned(count: int, most: int, kept: Sequence[int]) -> list[int]:
    if count <= most:
        return list(range(count))
    return sorted({*np.linspace(0, count - 1, most - len(kept)).round().astype(int).tolist(), *kept})


def _ticks(ticks: list[str], left: float, baseline: float, cell_width: float) -> list[Shape]:
    every = math.ceil((3 + max(text_width(tick, _VALUE_SIZE) for tick in ticks)) / cell_width)
    every *= 1 if every == 1 else 2
    return [
        Label(left + (place + 0.5) * cell_width, baseline, ticks[place], _VALUE_SIZE)
        for place in range(0, len(ticks), every)
    ]


def _cell(box: Box, height: float, figure: str, tied: bool) -> list[Shape]:
    fill, ink = (FAINT, MUTED) if math.isnan(height) else (ramp(height), ink_on_ramp(height))
    gap, middle = 0.75 if box.width > 10 else 0, box.x + box.width / 2
    shapes: list[Shape] = [
        Box(box.x + gap, box.y + 0.75, box.width - 2 * gap, box.height - 1.5, fill, radius=4 * gap),
    ]
    if figure:
        shapes.append(Label(middle, box.y + box.height / 2 + 3, figure, _VALUE_SIZE, colour=ink))
    if tied:
        shapes.append(dot(middle, box.y + box.height - (6.5 if figure else 9), min(1.8, box.width / 4), ink))
    return shapes


def _key(search: "Search", n_shown: int, top: float, width: float, lang: Language) -> tuple[list[Shape], float]:
    entries: list[tuple[Sequence[Shape], str]] = [
        ([Box(-6, -6, 14, 12, stroke=ACCENT, thickness=2, radius=3)], say("plot.chosen", lang)),
        ([star(2, 0, 7, GOLD)], say("plot.best", lang)),
        ([dot(4, 0, 2, INK)], say("plot.tied", lang)),
    ]
    scale: list[Shape] = []
    left, known = float(MARGIN), search.scores[~np.isnan(search.scores)]
    if len(known) and known.min() < known.max():
        worst, best = (score_text(search.scoring.shown(float(score))) for score in (known.min(), known.max()))
        scale.append(Label(left, top + 14, worst, 11, "start", MUTED))
        left += text_width(worst, 11) + 6
        for step in range(_KEY_STEPS):
            scale.append(Box(left + step * _KEY_STEP, top + 5, _KEY_STEP + 0.5, 10, ramp(step / (_KEY_STEPS - 1))))
        left += _KEY_STEPS * _KEY_STEP + 6
        meaning = say("plot.scale_loss" if search.scoring.is_loss else "plot.scale", lang, best=best)
        scale.append(Label(left, top + 14, meaning, 11, "start", MUTED))
        left += text_width(meaning, 11) + 20
    if width < 900 and scale:
        left, top = MARGIN, top + 22
    shapes, bottom = legend(entries, left, top, width + MARGIN - left)
    if n_shown < len(search.scores):
        note = say("plot.thinned", lang, shown=n_shown, total=len(search.scores))
        shapes.append(Label(MARGIN, bottom + 14, note, 11, "start", MUTED))
        bottom += 20
    return scale + shapes, bottom
