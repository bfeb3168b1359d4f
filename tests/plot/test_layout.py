import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from sapwood.plot.numbers import count_text, score_text, share_text
from sapwood.plot.text import shorten, text_width, wrap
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


@pytest.mark.parametrize("bold", [False, True])
def test_estimated_widths_cover_the_fonts_own(bold):
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal", size=100)
    words = [string.ascii_lowercase, string.ascii_uppercase, string.digits, string.punctuation, "Größe", "Ширина щита"]
    for word in [*words, "illiterate", "first_try", "WWW", "αβγ ω"]:
        real = TextToPath().get_text_width_height_descent(word, font, False)[0]
        assert 0.97 * real <= text_width(word, 100, bold) <= 1.3 * real, word


@given(st.text("aW i_-，花瓣", max_size=150), st.integers(40, 200))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrap(text, 12, width)
    assert all(text_width(line, 12) <= width + 1e-6 for line in [*lines, *wrap(text, 12, width, 2)])
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_long_names_keep_the_ends_that_tell_them_apart():
    first, second = (shorten("answer to the long question number " * 50 + end, 12, 150) for end in ("17", "18"))
    assert first.startswith("answer") and first.endswith("17") and second.endswith("18")


def test_figures_do_not_round_into_falsehoods():
    assert [share_text(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [count_text(count) for count in (0, 0.04, 2.5, 10, 12345.6)] == ["0", "0.04", "2.5", "10", "12,346"]
    assert [score_text(score) for score in (-0.0001, 0.95333, 123.456, np.nan)] == ["0.000", "0.953", "123.5", "–"]
