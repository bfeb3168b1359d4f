import numpy as np

from sapwood.plot.numbers import count_text, score_text, share_text


def test_figures_do_not_round_into_falsehoods():
    assert [share_text(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [count_text(count) for count in (0, 0.04, 2.5, 10, 12345.6)] == ["0", "0.04", "2.5", "10", "12,346"]
    assert [score_text(score) for score in (-0.0001, 0.95333, 123.456, np.nan)] == ["0.000", "0.953", "123.5", "–"]
