import json
from functools import cache
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapwood import SapwoodError, TreeClassifier, load
from sapwood.describe.working.text import working_text
from sapwood.model.file import reading
from sapwood.model.file.format import FORMAT_VERSION, json_schema
from sapwood.model.file.reading import decode_model
from sapwood.model.file.writing import encode_model

SAVED = Path(__file__).parents[1] / "saved"
SCHEMA = Path(__file__).parents[3] / "docs" / "model.schema.json"
ALGORITHMS = ["cart", "fitctree", "id3", "c45"]


@cache
def saved(algorithm):
    return (SAVED / f"format-{FORMAT_VERSION}" / f"{algorithm}.json").read_bytes()


@cache
def new_rows():
    return json.loads((SAVED / "rows.json").read_text("utf-8"))


@pytest.mark.parametrize("folder", sorted(SAVED.glob("format-*")), ids=lambda folder: folder.name)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_model_saved_in_any_released_format_opens_and_answers_as_it_did(folder, algorithm):
    """These files are never regenerated. A new format gets a new folder."""
    expected = json.loads((folder / "expected.json").read_text("utf-8"))[algorithm]
    tree = load(folder / f"{algorithm}.json")
    assert tree.predict(new_rows()).tolist() == expected["predictions"]
    assert tree.predict_proba(new_rows()) == pytest.approx(np.array(expected["probabilities"]), abs=1e-9)
    assert (tree.algorithm, len(tree.model_.working)) == (algorithm, expected["nodes_with_working"])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_opening_and_saving_loses_nothing_and_follows_the_schema(algorithm):
    before = json.loads(saved(algorithm))
    after = json.loads(encode_model(decode_model(saved(algorithm), "")))
    assert after | {"sapwood_version": ""} == before | {"sapwood_version": ""}
    jsonschema.validate(after, json.loads(SCHEMA.read_text("utf-8")))


def test_the_published_schema_is_current():
    assert json.loads(SCHEMA.read_text("utf-8")) == json.loads(json.dumps(json_schema()))


def edited(change, algorithm="cart"):
    document = json.loads(saved(algorithm))
    change(document)
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file["nodes"][0]["split"].update(children=[0, 1]), "do not form a tree"),
        (lambda file: file["nodes"].pop(), "do not form a tree"),
        (lambda file: file["nodes"][0]["split"].update(column=99), "does not fit its column"),
        (lambda file: file["nodes"][0]["split"].update(column=-1), r"nodes\[0\].split.column"),
        (lambda file: file["nodes"][0]["split"].update(missing=7), "does not fit"),
        (lambda file: file["nodes"][0]["split"].update(test="is_missing", cut=None, levels=[[0]]), "lists values"),
        (lambda file: file["nodes"][3].update(label=3), "class that the model does not have"),
        (lambda file: file["nodes"][3]["rows"].pop(), "row counts"),
        (lambda file: file.update(format_version=FORMAT_VERSION + 1, anything=1), "Upgrade sapwood"),
        (lambda file: file.pop("format"), "not a whole sapwood model"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(change, message):
    with pytest.raises(SapwoodError, match=message):
        decode_model(edited(change), "model.json")


def test_other_files_are_refused(tmp_path, monkeypatch):
    for content in (b"", b"\x80\x04cos\nsystem\n.", b"[" * 100_000, b'{"a":' * 100_000, "a,b\n".encode("utf-16")):
        with pytest.raises(SapwoodError, match="not a whole sapwood model"):
            decode_model(content, "model.json")
    with pytest.raises(SapwoodError, match="cannot be opened"):
        load(tmp_path)
    monkeypatch.setattr(reading, "MAX_MODEL_BYTES", 100)
    with pytest.raises(SapwoodError, match="larger than a model file may be"):
        load(SAVED / "format-1" / "cart.json")


@given(st.sampled_from(ALGORITHMS), st.floats(0, 0.999))
def test_a_file_cut_short_is_refused(algorithm, share):
    with pytest.raises(SapwoodError):
        decode_model(saved(algorithm)[: int(share * len(saved(algorithm)))], "model.json")


ANYTHING = st.one_of(
    st.integers(-2, 6),
    st.sampled_from(
        [
            None,
            True,
            "",
            "cut",
            "levels",
            "is_missing",
            "share",
            "stop",
            "inf",
            "number",
            "date",
            "category",
            "c45",
            [],
            {},
            [[]],
            [0],
        ]
    ),
    st.sampled_from([2**31 - 1, 2**63, 10**400, 1e308, -1e308, 1e-320, 0.5]),
)


@settings(max_examples=600)
@given(st.sampled_from(ALGORITHMS), st.data())
def test_any_edit_is_refused_or_leaves_a_model_that_works(algorithm, data):
    document = json.loads(saved(algorithm))
    holder = document
    key = data.draw(st.sampled_from(["nodes"] * 12 + ["working", "columns"] * 3 + list(document)))
    while isinstance(holder[key], list | dict) and holder[key] and data.draw(st.integers(0, 9)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    if data.draw(st.integers(0, 5)):
        holder[key] = data.draw(ANYTHING)
    else:
        del holder[key]
    try:
        tree = TreeClassifier.from_model(decode_model(json.dumps(document).encode(), "model.json"))
        assert tree.export("text") + tree.export("rules") + working_text(tree.model_, "en")
        assert set(tree.predict(new_rows())) <= set(tree.classes_)
    except SapwoodError as error:
        assert str(error)
