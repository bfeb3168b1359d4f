import polars as pl
import pytest

from sapwood.app.forms.fields import field_key
from sapwood.app.forms.reading import use_field
from tests import leaky
from tests.app.serving import marked, problem


def upload(app, table):
    return app.upload("table.csv", table.write_csv().encode())


def result(app, page, **form):
    return app.get(f"{app.train(page.url.path, **form)}/files/result.json").json()


@pytest.mark.parametrize(
    ("table", "role", "column"), [(leaky.visits(), "group", "patient_id"), (leaky.runs(), "time", "day")]
)
def test_a_guessed_role_is_shown_and_can_be_overruled(app, table, role, column):
    page = upload(app, table)
    assert f"--no-guess-{role}" in page.text
    assert result(app, page)[role] == column

    as_feature = result(app, page, **{use_field(column): "feature"})
    assert as_feature[role] is None
    assert column in as_feature["features"]

    left_out = result(app, page, **{use_field(column): "ignored"})
    assert left_out[role] is None
    assert column not in left_out["features"]


def test_the_checks_for_copies_and_giveaways_can_be_turned_off(app):
    page = upload(app, pl.concat([leaky.giveaway()] * 2))
    usual = result(app, page)
    assert usual["giveaway"]["columns"] == ["size code"]
    assert "copies" in usual["notes"][0]
    assert result(app, page, copies="apart", giveaways="unchecked")["notes"] == []


def test_a_guessed_target_says_so_and_a_doubtful_one_must_be_chosen(app):
    assert "last column" in marked(upload(app, leaky.giveaway()), "target-grounds")

    page = upload(app, leaky.giveaway().rename({"size code": "class"}))
    assert "'class'" in problem(page)
    assert app.post(page.url.path, data={use_field("girth"): "ignored"}).status_code == 400
    for name in ("class", "size"):
        assert result(app, page, target=field_key(name))["target"] == name


def test_an_identifier_that_was_left_out_can_be_brought_back(app):
    page = upload(app, leaky.giveaway().with_row_index("id"))
    assert "id" in result(app, page, **{use_field("id"): "feature"})["features"]
