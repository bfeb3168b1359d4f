import re
from pathlib import Path
from string import Formatter

import pytest

import sapwood
from sapwood.language import CATALOGUE, Message, choose_language, entries

AREAS = sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_entry_has_both_languages_with_the_same_fields(area):
    for key, entry in entries(area).items():
        assert {"en", "zh"} <= set(entry) <= {"en", "zh", "en_one", "zh_one"}, key
        assert fields(entry["zh"]) == fields(entry["en"]) >= fields(entry.get("en_one", "")), key


def test_every_key_in_the_source_is_in_the_catalogue():
    key = re.compile(rf"""(?:Message|SapwoodError|say)\(\s*["']({"|".join(AREAS)})\.(\w+)["']""")
    sources = [path for suffix in ("py", "html") for path in Path(sapwood.__file__).parent.rglob(f"*.{suffix}")]
    used = {match for path in sources for match in key.findall(path.read_text("utf-8"))}
    assert len(used) > 100
    assert not {(area, name) for area, name in used if name not in entries(area)}


def test_a_users_braces_stay_text():
    assert Message("common.choices", names=["{0}", Message("scores.macro")]).text("zh") == "可选：{0}、宏平均。"


@pytest.mark.parametrize(("locale", "expected"), [("zh_CN.GBK", "zh"), ("de_DE.UTF-8", "en")])
def test_the_default_language_is_the_locales(monkeypatch, locale, expected):
    monkeypatch.setenv("LC_ALL", locale)
    assert choose_language() == expected
