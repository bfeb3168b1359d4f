"""What a program needs in order to blend class shares, and to choose among them as the model does."""

from collections.abc import Iterator, Sequence

from sapwood.model.model import Model
from sapwood.model.tree import Tree
from sapwood.targets.classes.statistics import class_statistics


def own_tie_order(model: Model) -> Sequence[int]:
    """Return the classes' places in the order in which they win ties, or nothing if no order was given."""
    return class_statistics(model.tree.statistics).tie_order


def tie_order(model: Model) -> Sequence[int]:
    return own_tie_order(model) or range(len(model.classes))


def class_shares(tree: Tree, node: int) -> Iterator[tuple[int, float]]:
    """Yield the place and share of each class that a node holds. Most of a many-class tree's are 0."""
    shares = tree.outputs[node]
    (present,) = shares.nonzero()
    return zip(present.tolist(), shares[present].tolist(), strict=True)
