import subprocess
import sys

import pytest

from sapwood.describe.explanations import explain
from sapwood.describe.working import working_text
from sapwood.errors import SapwoodError
from sapwood.export import FORMATS, export
from sapwood.model.file.writing import save_model
from tests.export import cases


@pytest.mark.parametrize(
    ("to", "options", "complaint"),
    [
        ("pyton", {}, "Did you mean 'python'"),
        ("sql", {"dialect": "oracle"}, "oracle"),
        ("sql", {"table": ""}, "no way to write the name"),
        ("text", {"dialect": "mysql"}, "'dialect' does not apply"),
        ("python", {"table": "t"}, "'table' does not apply"),
        ("rules", {"proba": True}, "'proba' does not apply"),
    ],
)
def test_a_wrong_option_is_refused_by_name(to, options, complaint):
    with pytest.raises(SapwoodError, match=complaint):
        export(cases.case("one-leaf").model, to, **options)


@pytest.mark.parametrize("to", sorted(set(FORMATS) - {"dict"}))
def test_the_size_of_a_chains_export_is_linear(to):
    short, long = (len(export(cases.chain(depth, "id3"), to)) for depth in (300, 1200))
    assert long < 4.6 * short


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", cases.NAMES)
def test_no_name_or_value_breaks_a_line_of_text(name, lang):
    case = cases.case(name)
    texts = [export(case.model, "text", lang), export(case.model, "rules", lang), working_text(case.model, lang)]
    for text in (*texts, *explain(case.model, case.rows, lang)["reason"].unique()):
        assert text
        assert "a\nb" not in text
        assert "it's\n" not in text.replace("= it's\n", "")


def test_exporting_loads_no_heavy_library(tmp_path):
    save_model(cases.chain(3, "id3"), tmp_path / "model.json")
    script = """
import sys
from sapwood.export import FORMATS, export
from sapwood.describe.working import working_text
from sapwood.model.file.reading import load_model
model = load_model("model.json")
texts = [export(model, to) for to in FORMATS], working_text(model, "en")
print(sorted({"polars", "numba", "matplotlib", "sklearn", "pandas"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "[]\n"
