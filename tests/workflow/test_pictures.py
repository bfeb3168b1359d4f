import warnings

from sapwood.language import Message
from sapwood.plot.painting.draw import draw
from sapwood.plot.painting.fonts import MissingGlyphs
from sapwood.plot.scene import Scene
from sapwood.workflow.events import GlyphsMissing
from sapwood.workflow.pictures import save_pictures


def test_missing_glyphs_are_one_event_however_many_pictures_lack_them(tmp_path):
    message = Message("plot.missing_glyphs", characters="花")

    def draw_without_a_font():
        warnings.warn(MissingGlyphs(message), stacklevel=1)
        return draw(Scene(20, 20, []), None)

    heard = []
    save_pictures({tmp_path / name: draw_without_a_font for name in ("a.svg", "b.svg")}, heard.append)
    assert heard == [GlyphsMissing(message)]
