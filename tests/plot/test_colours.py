import numpy as np
import pytest
from sklearn import metrics

from sapwood import TreeSearchCV
from sapwood.plot.catalogue import PICTURES
from sapwood.plot.charts.heatmap import colour_heights, heatmap_scene
from sapwood.plot.colours import ACCENT, GOLD, category_colour
from sapwood.plot.scene import Box, Label, Line
from tests.plot.samples import assert_text_is_clear, iris_search, mixed_table, texts


def test_the_first_39_classes_have_colours_of_their_own():
    assert len({category_colour(label) for label in range(39)}) == 39
