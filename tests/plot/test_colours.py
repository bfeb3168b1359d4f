from sapwood.plot.colours import category_colour


def test_the_first_39_classes_have_colours_of_their_own():
    assert len({category_colour(label) for label in range(39)}) == 39
