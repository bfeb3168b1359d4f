import json
import shutil
import subprocess

import polars as pl
import pytest

from sapwood.export import export
from tests.export import cases

pytestmark = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def draw(model):
    done = subprocess.run(["dot", "-Tjson"], input=export(model, "dot").encode(), capture_output=True, check=True)
    return json.loads(done.stdout)


def texts(element):
    return [step["text"] for step in element["_ldraw_"] if step["op"] == "T"]


@pytest.mark.parametrize("name", ["cart-blanks", "c45", "one-leaf", "typed"])
def test_graphviz_draws_the_trees_shape(name):
    model = cases.case(name).model
    graph = draw(model)
    names = [int(each["name"]) for each in graph["objects"]]
    edges = sorted((names[edge["head"]], names[edge["tail"]]) for edge in graph.get("edges", []))
    assert len(names) == len(model.tree)
    assert edges == list(enumerate(model.tree.parent.tolist()))[1:]


def test_values_are_drawn_as_they_are():
    levels = sorted(['a"]; x -> y [label="', "back\\", "\\N \\l", "&lt;b&gt;", "<b>", "红色", "长" * 6000])
    graph = draw(cases.fit(pl.DataFrame({'"\\': levels}), levels, algorithm="id3"))
    assert texts(graph["objects"][0])[0] == '[0] "\\'
    assert [texts(edge)[0].strip('"') for edge in graph["edges"]] == [level.strip('"') for level in levels]
