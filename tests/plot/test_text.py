import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from sapwood.plot.text import shorten, text_width, wrap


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
