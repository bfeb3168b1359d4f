import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapwood.plot.tree.layout import Extent, place_tree
from tests.plot.samples import overlaps

NODES = st.tuples(st.sampled_from([0, 0, 2, 2, 3, 7]), st.integers(10, 300), st.integers(0, 90), st.integers(10, 90))


@given(st.lists(NODES, min_size=1, max_size=120))
def test_boxes_of_any_size_neither_overlap_nor_leave_the_picture(nodes):
    parents = [-1, *(node for node, (branches, *_) in enumerate(nodes) for _ in range(branches))][: len(nodes)]
    parents = parents[: next((node for node, parent in enumerate(parents) if parent >= node), len(parents))]
    extents = [Extent(*sizes) for _, *sizes in nodes[: len(parents)]]
    places, width, height = place_tree(parents, extents)
    boxes = np.array(
        [
            (at.x - size.width / 2, at.y - size.above, at.x + size.width / 2, at.y + size.below)
            for at, size in zip(places, extents, strict=True)
        ]
    )
    assert overlaps(boxes) == []
    assert [*boxes.min(axis=0)[:2], *boxes.max(axis=0)[2:]] == pytest.approx([0, 0, width, height], abs=1e-6)
    for node in range(1, len(parents)):
        assert places[parents[node]].band_bottom < places[node].band_top <= boxes[node, 1]
        # Left to right as numbered, so no two edges cross.
        assert places[node].y != places[node - 1].y or places[node].x > places[node - 1].x
