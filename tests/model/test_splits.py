import numpy as np
import pytest

from sapwood.model.splits import CutSplit, Fallback, LevelSplit, MissingSplit, encode_splits
from tests.export import cases


@pytest.mark.parametrize("name", cases.NAMES)
def test_encoding_is_the_inverse_of_decoding(name):
    tree = cases.case(name).model.tree
    reasons = [tree.stop_reason(leaf) for leaf in np.flatnonzero(tree.is_leaf)]
    nodes, level_values, level_branches = encode_splits(tree.splits, reasons)
    for field in ("test", "column", "branches", "missing", "saw_missing", "level_count", "reason"):
        assert nodes[field].tolist() == tree.nodes[field].tolist(), field
    cuts = [node for node, split in tree.splits.items() if isinstance(split, CutSplit)]
    assert nodes["cut"][cuts].tolist() == tree.nodes["cut"][cuts].tolist()
    assert level_values.tolist() == tree.level_values.tolist()
    assert level_branches.tolist() == tree.level_branches.tolist()


def test_each_kind_of_test_has_its_type():
    cut, levels, known = cases.case("typed").model.tree.splits.values()
    assert isinstance(cut, CutSplit)
    assert (cut.cut, cut.missing, cut.children) == (2.5, Fallback.STOP, range(1, 3))
    assert isinstance(levels, LevelSplit)
    assert (levels.groups, levels.missing, levels.unseen) == (((0,), (1,), ()), 2, Fallback.STOP)
    assert isinstance(known, MissingSplit)
    assert (known.missing, known.stops) == (1, False)


def test_unseen_values_pass_the_condition_of_their_branch_but_are_not_on_its_label():
    split = LevelSplit(column=0, children=range(1, 3), missing=1, saw_missing=False, groups=((0, 2), (1,)))
    assert (split.condition(1).levels, split.condition(1).excluding) == ({0, 2}, True)
    assert (split.label_condition(1).levels, split.label_condition(1).excluding) == ({1}, False)
