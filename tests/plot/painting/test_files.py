import io
import subprocess
import sys
import warnings

import matplotlib
import pytest
from matplotlib import font_manager

from sapwood import TreeClassifier
from sapwood.errors import SapwoodError
from sapwood.plot.painting import fonts
from sapwood.plot.painting.files import render, save_picture
from sapwood.plot.tree.picture import plot_tree
from tests.plot.samples import lenses_model, texts


def chinese_model():
    return TreeClassifier.from_dict({"花瓣长度": {"短": "山鸢尾", "长": "变色鸢尾"}}).model_


@pytest.fixture
def stale_font_list(monkeypatch):
    """As if matplotlib had listed the fonts before any but its own were installed."""
    own = [entry for entry in font_manager.fontManager.ttflist if entry.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    fonts._add_new_fonts.cache_clear()
    yield
    fonts._add_new_fonts.cache_clear()


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_a_file_is_the_same_bytes_on_a_rerun_and_no_setting_changes(tmp_path, suffix, start):
    before = matplotlib.rcParams.copy()
    save_picture(plot_tree(lenses_model()), tmp_path / f"tree.{suffix}")
    saved = (tmp_path / f"tree.{suffix}").read_bytes()
    assert saved.startswith(start) and saved == render(plot_tree(lenses_model()), suffix.lower())
    assert b"CreationDate" not in saved and b"dc:date" not in saved
    assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(SapwoodError, match=r"tree\.jpg.*\.png, \.svg or \.pdf"):
        save_picture(plot_tree(lenses_model()), tmp_path / "tree.jpg")
    assert not list(tmp_path.iterdir())


def test_a_notebook_can_show_the_axes_and_the_figure():
    ax = plot_tree(lenses_model())
    assert ax._repr_png_()[0] == ax.figure._repr_png_()[0] == render(ax, "png")


def test_dollars_are_not_mathematics():
    ax = plot_tree(TreeClassifier.from_dict({r"$\frac$": {"a": "_other", "b": "x"}}).model_)
    assert render(ax, "png") and {r"$\frac$", "_other"} <= set(texts(ax))


@pytest.mark.parametrize("on_system", [True, False])
def test_chinese_is_drawn_from_a_font_installed_later_or_from_the_extra(stale_font_list, monkeypatch, on_system):
    pytest.importorskip("noto_cjk_sans_otc")
    if not on_system:
        monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of each box that it draws.
        ax = plot_tree(chinese_model(), lang="zh")
        ax.figure.savefig(io.BytesIO(), format="png")
    assert "花瓣长度" in texts(ax)


def test_missing_glyphs_are_announced_once_with_the_remedy(stale_font_list, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    monkeypatch.setitem(sys.modules, "noto_cjk_sans_otc", None)
    with pytest.warns(fonts.MissingGlyphs) as caught:
        render(plot_tree(chinese_model()), "png")
    assert len(caught) == 1 and "sapwood[fonts]" in caught[0].message.args[0].text("zh")


def test_only_painting_loads_matplotlib_and_nothing_loads_pyplot():
    code = """
import sys, sapwood.report, sapwood.plot.catalogue
from sapwood.plot.painting.draw import draw
from sapwood.plot.painting.files import render
from sapwood.plot.scene import Scene
assert not {"matplotlib", "numba", "polars"} & set(sys.modules)
render(draw(Scene(9, 9, []), None), "png")
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
