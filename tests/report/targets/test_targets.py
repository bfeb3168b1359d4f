import re
from dataclasses import replace

from jinja2 import Template

from sapwood import TreeSearchCV, plot, report
from sapwood.describe.working import nodes
from sapwood.describe.working.class_arithmetic import ClassArithmetic
from sapwood.plot.colours import category_colour
from sapwood.report import Provenance, build_report
from sapwood.report.targets.parts import HeldOutPanel, TargetParts
from tests.plot.samples import OtherStyle, OtherTarget, example


class OtherParts(TargetParts):
    template = Template("""
        {% macro header_facts() %}other facts{% endmacro %}
        {% macro held_out_panel(chosen) %}{{ chosen }}{% endmacro %}
        {% macro rule_fit_heading() %}other heading{% endmacro %}
        {% macro rule_fit(rule) %}other rule{% endmacro %}
        {% macro measures() %}other measures{% endmacro %}
    """)
    charts = ()

    def card_data(self, summary):
        return {"other": "card"}

    def script_data(self):
        return {"other": "script"}

    def held_out_panel(self, cells, most_bytes):
        return HeldOutPanel("other panel", is_narrow=True, by_cell={cell: {"other": "cell"} for cell in cells})


def test_another_kind_of_target_fills_the_page_by_its_parts_alone(monkeypatch):
    search = TreeSearchCV(criterion="gini", max_splits=[1, 3]).fit(*example("iris")).search_
    monkeypatch.setitem(report.targets._PARTS, OtherTarget.task, OtherParts)
    monkeypatch.setitem(plot.targets._STYLES, OtherTarget.task, OtherStyle)
    monkeypatch.setitem(nodes._ARITHMETIC, OtherTarget.task, ClassArithmetic)
    other = OtherTarget(search.dataset.target.column)
    vars(search)["model"] = replace(search.model, target=other)
    html = build_report(search, Provenance(), "en")

    page = re.sub(r"<(style|script)>.*?</\1>", "", html, flags=re.DOTALL)
    for part in ("facts", "panel", "heading", "rule", "measures", "key"):
        assert f"other {part}" in page
    assert 'data-other="card"' in page and '"other":"script"' in page and '"other":"cell"' in page
    for about_classes in ("onfusion", "ROC curves", "data-counts", "classes", category_colour(1)):
        assert about_classes not in page
