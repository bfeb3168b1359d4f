import pytest

from sapwood.data.files import NewFile, ReadOptions, Roles, read_training
from tests.data.files.helpers import as_csv, as_workbook, refusal, said, train

ROWS = [[number, "ab"[number % 2], number % 7 + 0.5, "uvw"[number % 3]] for number in range(1, 31)]
KEEL = """@relation r
@attribute kind {{a, b}}
@attribute size real [0, 9]
@attribute mark {{u, v}}
{}
@data
a, 1, u
b, 2, v
"""


def with_new_file(save, new, **roles):
    path = save(as_csv([["id", "left", "size", "port"], *ROWS]))
    new_path = path.with_name("new")
    new_path.write_bytes(new if isinstance(new, bytes) else new.encode())
    table = read_training(path, ReadOptions(), Roles(**roles), NewFile(str(new_path), ReadOptions()))
    return table.target.name, table.reading.target_grounds


@pytest.mark.parametrize(
    "new",
    [
        "id,size,port\n1,2.5,u\n",
        "size,port\n2.5,u\n",
        "id,Size,PORT,extra\n1,2.5,u,x\n",
        "id,left,size,port\n1,,2.5,u\n2, ,3.5,v\n",
        "id,left,size,port\n1,?,2.5,u\n",
        "id,size,port\n1,,u\n",
        as_workbook(new=[["id", "left", "size", "port"], [1, None, 2.5, "u"]]),
    ],
    ids=range(7),
)
def test_the_target_is_what_the_new_file_lacks(save, new):
    assert with_new_file(save, new) == ("left", "absent_from_new")
    assert with_new_file(save, new, target="port") == ("port", "named")


@pytest.mark.parametrize(
    "new",
    [
        "id,left,size,port\n1,a,2.5,u\n",
        "left,size,port\na,2.5,u\n",
        "id,size\n1,2.5\n",
        "id,size,port\n1,2.5,\n",
        "1,a,2.5\n",
    ],
)
def test_a_new_file_that_singles_out_no_column_leaves_the_last(save, new):
    assert with_new_file(save, new) == ("port", "last")


@pytest.mark.parametrize(
    "name", ["class", "Label", "TARGET", "churn_label", "Class (0/1)", "类别", "标签", "分类结果", "y"]
)
def test_a_column_named_like_a_target_that_is_not_last_stops_the_run(save, name):
    path = save(as_csv([["id", name, "size", "port"], *ROWS]))
    message = refusal(train, path)
    assert f"'{name}'" in message
    assert "'port'" in message
    assert train(path, target="port").target.name == "port"
    assert train(path, ignore=[name]).target.name == "port"


@pytest.mark.parametrize(
    "header",
    [
        ["id", "ticket_class", "size", "port"],
        ["id", "class", "size", "label"],
        ["id", "类别", "size", "风险标签"],
        ["id", "y", "x", "port"],
    ],
)
def test_other_names_leave_the_last_column_the_target(save, header):
    summary = train(save(as_csv([header, *ROWS]))).reading.summary().text()
    assert f"'{header[-1]}', the last column (--target" in summary


@pytest.mark.parametrize("name", ["Remarks", "doctor_note", "Comments (optional)", "备注", "医生备注"])
def test_remarks_are_never_the_target(save, name):
    table = train(save(as_csv([["id", "size", "kind", name], *[[row[0], row[2], row[1], row[3]] for row in ROWS]])))
    assert (table.target.name, table.reading.target_grounds) == ("kind", "last_free")


def test_a_keel_file_is_obeyed_unless_the_user_says_otherwise(save):
    path = save(KEEL.format("@inputs size\n@outputs kind"))
    table = train(path)
    assert (table.target.name, table.features.columns) == ("kind", ["size"])
    assert "@inputs" in said(table.notes)
    assert train(path, target="mark").features.columns == ["kind", "size"]

    for line in ("@outputs kind, mark", "@output absent"):
        assert "@outputs" in refusal(train, save(KEEL.format(line)))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["0", "1", "NA"], ["0", "1"]),
        (["1.5", "-2", "n/a", "None"], ["-2", "1.5"]),
        (["EU", "AS", "NA"], ["AS", "EU", "NA"]),
        (["1", "2", "无"], ["1", "2", "无"]),
        (["1", "NA"], ["1", "NA"]),
        (["TRUE", "FALSE", "NA"], ["FALSE", "TRUE"]),
    ],
)
def test_a_word_for_missing_is_no_class_among_numbers(save, labels, classes):
    path = save(as_csv([["size", "kind"], *[[row[2], labels[row[0] % len(labels)]] for row in ROWS]]))
    assert sorted(train(path).target.unique()) == classes
    assert sorted(train(path, categorical=["kind"]).target.unique()) == sorted(labels)


@pytest.mark.parametrize(
    ("cells", "target"), [(["sound", "worn"], "description"), (["call again on Monday", ""], "kind")]
)
def test_a_description_is_remarks_only_if_it_reads_like_them(save, cells, target):
    rows = [[row[2], row[1], cells[row[0] % 2]] for row in ROWS]
    assert train(save(as_csv([["size", "kind", "description"], *rows]))).target.name == target
