from dataclasses import replace

import numpy as np
import pytest

from sapwood import TreeSearchCV
from sapwood.language import LANGUAGES, say
from sapwood.options.table import AXES
from sapwood.plot.catalogue import PICTURES
from sapwood.plot.charts.heatmap import colour_heights, heatmap_scene
from sapwood.plot.colours import ACCENT, GOLD
from sapwood.plot.scene import Box, Label, Line
from sapwood.report.sentences import cell_text
from tests.plot.samples import assert_text_is_clear, iris_search, mixed_table, texts

GRIDS = {
    "one cell": {"criterion": "gini", "max_splits": 3},
    "uneven": {"max_splits": [*range(1, 50), *range(50, 2000, 150), None], "criterion": "gini"},
    "loss": {"scoring": "neg_log_loss", "max_splits": [1, 2, 4]},
    "c45": {"algorithm": "c45", "cv": 2},
    "three axes": {"max_depth": [1, 3, None], "min_samples_leaf": [1, 10], "criterion": ["gini", "entropy"]},
    "thousands": {"max_splits": range(1, 1200), "cv": 2},
}


def inside(box, x, y):
    return box.x <= x <= box.x + box.width and box.y <= y <= box.y + box.height


@pytest.mark.parametrize("name", GRIDS)
def test_each_cell_shows_its_own_score_and_the_marks_are_in_place(name):
    search = TreeSearchCV(**GRIDS[name]).fit(*mixed_table(120)).search_
    scene = heatmap_scene(search, "en")
    labels = [shape for shape in scene.shapes if isinstance(shape, Label)]
    if name == "thousands":
        assert len(scene.click_areas) < 1500 and "of 3,597 cells are shown" in labels[-1].text
    else:
        for cell, score in enumerate(search.scores):
            assert [label.text for label in labels if inside(scene.click_areas[cell], *label[:2])] == [
                f"{abs(score):.3f}"
            ]
    frame = next(shape for shape in scene.shapes if isinstance(shape, Box) and shape.stroke == ACCENT)
    star = next(shape for shape in scene.shapes if isinstance(shape, Line) and shape.fill == GOLD)
    assert frame[:4] == scene.click_areas[search.chosen][:4]
    assert inside(scene.click_areas[search.best], *np.mean(star.points[:-1], axis=0))
    assert_text_is_clear(PICTURES["heatmap"].plot(search))
    assert_text_is_clear(PICTURES["sizes"].plot(search))


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("option", [option for option in AXES if option != "criterion"])
def test_any_searchable_option_and_any_criterion_are_drawn_and_named(option, lang):
    search = TreeSearchCV(criterion=["gini", "entropy"], max_splits=[1, 2, 3]).fit(*mixed_table(120)).search_
    axes = {"criterion": ("new one", "newer one"), option: (7, 11, 13)}
    search = replace(search, grid=replace(search.grid, axes=axes))

    heatmap = texts(PICTURES["heatmap"].plot(search, lang=lang))
    assert {"new one", "newer one", "7", "11", "13", say(f"scores.{option}", lang)} <= set(heatmap)
    assert {"new one", "newer one"} <= set(texts(PICTURES["sizes"].plot(search, lang=lang)))
    settings = cell_text(search, 5, lang)
    assert settings.startswith("newer one") and "13" in settings


def test_one_poor_column_does_not_wash_out_the_rest():
    heights = colour_heights(np.array([0.1, 0.95, 0.96, 0.97, np.nan]))
    assert heights[:4] == pytest.approx([0, 1 / 3, 2 / 3, 1]) and np.isnan(heights[4])


def test_a_search_without_any_score_is_still_drawn():
    search = TreeSearchCV(scoring="roc_auc", max_splits=[1, 2]).fit([[i] for i in range(10)], ["a"] * 10).search_
    assert texts(PICTURES["heatmap"].plot(search)).count("–") == 6
    assert "No cell has a score." in texts(PICTURES["sizes"].plot(search))
    assert "A curve needs rows of at least two classes." in texts(PICTURES["roc"].plot(search.evaluation()))


def test_importance_is_ranked():
    model = iris_search().model
    top = int(model.importance.argmax())
    assert texts(PICTURES["importance"].plot(model))[1:3] == [
        model.columns[top].name,
        f"{model.importance_shares[top]:.1%}",
    ]
