import pytest

from sapwood.options import parsing


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (parsing.whole_numbers, "7", 7),
        (parsing.whole_numbers, "1:3", range(1, 4)),
        (parsing.whole_numbers, "1：3，20, none", [1, 2, 3, 20, None]),
        (parsing.whole_numbers, "10:30:10", range(10, 31, 10)),
        (parsing.whole_numbers, "10:10:30", range(10, 31, 10)),
        (parsing.decimals, "0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        (parsing.names, 'a b, "c, d"', ["a b", "c, d"]),
        (parsing.names, "长度，宽度", ["长度", "宽度"]),
        (parsing.amounts, "<=50K=1,>50K=2.5", {"<=50K": 1, ">50K": 2.5}),
        (parsing.amounts, "a, b=2，坏＝5", {"a, b": 2, "坏": 5}),
    ],
)
def test_option_values(read, text, expected):
    assert read(text) == expected
