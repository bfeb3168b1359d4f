import copy

import numpy as np
import pytest

from benchmarks.textbook_id3 import grow as textbook_tree
from sapwood import TreeClassifier, read_table

FISH = [[1, 1, "yes"], [1, 1, "yes"], [1, 0, "no"], [0, 1, "no"], [0, 1, "no"]]
LENSES = {
    "tearRate": {
        "reduced": "no lenses",
        "normal": {
            "astigmatic": {
                "yes": {
                    "prescript": {
                        "hyper": {"age": {"pre": "no lenses", "presbyopic": "no lenses", "young": "hard"}},
                        "myope": "hard",
                    }
                },
                "no": {
                    "age": {
                        "pre": "soft",
                        "presbyopic": {"prescript": {"hyper": "soft", "myope": "no lenses"}},
                        "young": "soft",
                    }
                },
            }
        },
    }
}


def id3(rows, names=None):
    return TreeClassifier(algorithm="id3").fit(
        [row[:-1] for row in rows], [row[-1] for row in rows], feature_names=names
    )


def root_gains(tree):
    return [candidate.gain for candidate in tree.model_.working[0].candidates]


def test_the_books_fish():
    rows = copy.deepcopy(FISH)
    names = ["no surfacing", "flippers"]
    tree = id3(rows, names)
    assert tree.to_dict() == {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}
    assert tree.model_.working[0].impurity == pytest.approx(0.9709505944546686)
    assert (rows, names) == (FISH, ["no surfacing", "flippers"])


def test_the_books_lenses():
    table = read_table("example:lenses")
    tree = id3(table.rows(), table.columns[:-1])
    assert tree.to_dict() == LENSES
    assert (round(tree.model_.working[0].impurity, 3), round(root_gains(tree)[3], 3)) == (1.326, 0.549)


def test_a_typed_in_tree_classifies_named_and_plain_rows():
    table = read_table("example:lenses")
    assert TreeClassifier.from_dict(LENSES).predict(table).tolist() == table["lenses"].to_list()
    plain = TreeClassifier.from_dict(LENSES, table.columns[:-1])
    assert plain.predict([["young", "hyper", "yes", "normal"]]) == ["hard"]
    assert plain.to_dict() == LENSES


def test_quinlans_weather(public_data):
    tree = id3(read_table(public_data / "arff" / "weather.nominal.arff").rows())
    assert root_gains(tree) == pytest.approx([0.2467, 0.0292, 0.1518, 0.0481], abs=6e-5)


def test_li_hangs_loans():
    rows = "0000n 0001n 0101y 0110y 0000n 1000n 1001n 1111y 1012y 1012y 2012y 2011y 2101y 2102y 2000n"
    tree = id3([list(row) for row in rows.split()], ["age", "job", "house", "credit"])
    assert root_gains(tree) == pytest.approx([0.083, 0.324, 0.420, 0.363], abs=6e-4)
    assert tree.to_dict() == {"house": {"0": {"job": {"0": "n", "1": "y"}}, "1": "y"}}


def test_zhou_zhihuas_watermelons():
    good = "000000 101000 100000 001000 200000 010011 110111 110010"
    bad = "111110 022021 222220 200221 010100 211100 110011 200220 001110"
    rows = [[*row, label] for label, text in (("good", good), ("bad", bad)) for row in text.split()]
    tree = id3(rows, ["colour", "root", "sound", "texture", "navel", "touch"])
    assert root_gains(tree) == pytest.approx([0.109, 0.143, 0.141, 0.381, 0.289, 0.006], abs=1e-3)
    below_clear = tree.model_.working[1]
    assert (below_clear.winner, [each.column for each in below_clear.candidates if each.tied]) == (1, [4, 5])


@pytest.mark.parametrize("n_rows", [30, 3000])
@pytest.mark.parametrize("seed", range(4))
def test_random_tables_give_the_textbook_programs_tree(seed, n_rows):
    rng = np.random.default_rng(seed)
    cells = rng.integers([2, 3, 4, 5, 3], size=(n_rows, 5))
    labels = np.where(rng.random(n_rows) < 0.2, rng.integers(3, size=n_rows), (cells[:, 1] + cells[:, 2] // 2) % 3)
    rows = [
        [None if cell == 4 else f"v{cell}" for cell in row] + [f"c{label}"]
        for row, label in zip(cells, labels, strict=True)
    ]
    assert id3(rows, list("abcde")).to_dict() == textbook_tree(rows, list("abcde"))


def test_an_unseen_value_gets_the_nodes_majority():
    tree = id3([["red", "a"], ["blue", "b"], ["pink", "b"], [None, "a"], ["blue", "b"]])
    assert tree.predict([["green"], [None]]).tolist() == ["b", "a"]


def test_a_numeric_column_of_more_than_ten_values_is_cut_in_two():
    assert id3([[x, x > 4] for x in range(10)]).get_n_leaves() == 10
    assert id3([[x, x > 4] for x in range(11)]).get_n_leaves() == 2
    with_blanks = id3([[x, "high" if x > 4 else "low"] for x in range(11)] + [[None, "blank"]])
    assert with_blanks.predict([[0], [9], [None]]).tolist() == ["low", "high", "blank"]
