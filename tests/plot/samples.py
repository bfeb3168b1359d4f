"""Models and searches to draw, and a check on what matplotlib really drew."""

from functools import cache

import numpy as np
import polars as pl
from matplotlib.backends.backend_agg import FigureCanvasAgg

from sapwood import TreeClassifier, TreeSearchCV, read_table
from sapwood.plot.scene import Box
from sapwood.plot.targets.style import KeyEntry, NodeStyle
from sapwood.targets.classes.target import Classes


class OtherTarget(Classes):
    """Stands in for a second kind of target."""

    task = "other"


class OtherStyle(NodeStyle):
    def colour(self, summary):
        return "#123456"

    def bar(self, summary, area):
        return [Box(area.x, area.y, area.width, area.height, fill="#654321")]

    def fit_text(self, summary):
        return "other fit"

    def caveat_lines(self, summary):
        return ["other caveat"]

    def key(self):
        return [KeyEntry("#123456", "other key")]

    def reading_note(self):
        return "Other note."


def example(name):
    table = read_table(f"example:{name}")
    return table[:, :-1], table[:, -1]


@cache
def iris_search():
    return TreeSearchCV().fit(*example("iris")).search_


@cache
def lenses_model():
    return TreeClassifier(algorithm="id3").fit(*example("lenses")).model_


def mixed_table(n_rows=240, n_classes=3, seed=0):
    """Numbers, categories and blanks, with classes that they partly explain."""
    generator = np.random.default_rng(seed)
    size = generator.normal(size=n_rows)
    age = generator.integers(0, 90, n_rows)
    kind = generator.integers(0, 9, n_rows)
    signal = size + age / 40 + kind % 3 + generator.normal(size=n_rows) * 0.7
    labels = signal.argsort().argsort() * n_classes // n_rows
    size[generator.random(n_rows) < 0.1] = np.nan
    table = pl.DataFrame({"size": size.round(2), "age": age, "kind": [f"kind number {each}" for each in kind]})
    return table, pl.Series("grade", [f"grade {label}" for label in labels])


def texts(ax):
    return [text.get_text() for text in ax.texts]


def assert_text_is_clear(ax):
    """By matplotlib's own measure, no two texts overlap and none leaves the figure."""
    renderer = FigureCanvasAgg(ax.figure).get_renderer()
    ax.figure.draw(renderer)
    shown = [text for text in ax.texts if text.get_text().strip() and text.get_visible()]
    boxes = np.array([text.get_window_extent(renderer).extents for text in shown])
    assert (boxes[:, :2] >= 0).all() and (boxes[:, 2:] <= ax.figure.bbox.size).all()
    assert [(shown[i].get_text(), shown[j].get_text()) for i, j in overlaps(boxes, slack=0.5)] == []


def overlaps(boxes, slack=1e-6):
    """Return the pairs of (left, top, right, bottom) boxes that overlap."""
    reaches = boxes[:, None, 2:] - boxes[None, :, :2] > slack
    meets = reaches.all(axis=2)
    return np.argwhere(np.triu(meets & meets.T, 1)).tolist()
