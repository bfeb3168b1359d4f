import pytest

from sapwood.cli.arguments import tree_options
from sapwood.cli.parser import parse
from sapwood.options.table import OPTIONS
from tests.cli.running import sapwood, succeed


@pytest.mark.parametrize("command", ["tune", "fit"])
def test_the_help_lists_the_table_of_options_in_its_order(command):
    text = succeed(command, "--help").out
    places = [text.index("\n  --" + name.replace("_", "-")) for name in OPTIONS]
    assert places == sorted(places)


def test_each_kind_of_option_reaches_the_job():
    line = "tune --max-depth 1:3 --min-weight-fraction-leaf 0.1 --no-prune --prior a=1 --prior b=2 --cost a->b=5"
    assert tree_options(parse(line.split(), "en")) == {
        "max_depth": range(1, 4),
        "min_weight_fraction_leaf": 0.1,
        "prune": False,
        "prior": {"a": 1, "b": 2},
        "cost": {"a": {"b": 5}},
    }


def test_argparse_still_words_a_missing_argument_as_we_expect():
    """Otherwise its English would show through."""
    complaint = sapwood("fit", "--lang", "zh").err
    assert "DATA, --out" in complaint
    assert "required" not in complaint


def test_argparse_still_lets_our_own_complaint_about_a_value_through():
    assert "a whole number" in sapwood("tune", "--folds", "x").err
