from dataclasses import replace

from sapwood.plot import targets
from sapwood.plot.colours import category_colour
from sapwood.plot.scene import Box, Label
from sapwood.plot.tree.picture import tree_scene
from tests.plot.samples import OtherStyle, OtherTarget, lenses_model


def test_another_kind_of_target_draws_the_tree_by_its_style_alone(monkeypatch):
    monkeypatch.setitem(targets._STYLES, OtherTarget.task, OtherStyle)
    model = replace(lenses_model(), target=OtherTarget(lenses_model().target.column))
    shapes = tree_scene(model, "en").shapes

    words = " ".join(shape.text for shape in shapes if isinstance(shape, Label))
    assert "12 rows · other fit other caveat" in words and "other key" in words and "Other note." in words
    assert "%" not in words and "classes" not in words

    boxes = [shape for shape in shapes if isinstance(shape, Box)]
    assert sum(box.fill == "#654321" for box in boxes) == len(model.tree)
    assert sum(box.stroke == "#123456" for box in boxes) == model.tree.n_leaves
    assert not any(category_colour(0) in (box.fill, box.stroke) for box in boxes)
