"""What the exports that are programs have in common."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.model.tree import Tree
from sapwood.targets.classes.statistics import TIE, class_statistics


def about(model: Model, key: str, lang: Language, **values: Any) -> str:
    """Return the opening comment. It holds none of the user's text, which could end a comment early."""
    return say(key, lang, algorithm=model.settings.algorithm, leaves=model.tree.n_leaves, **values)


def fill_template(name: str, **parts: object) -> str:
    template = Path(__file__).parent / "templates" / f"{name}.txt"
    return Template(template.read_text("utf-8")).substitute(parts, tie=repr(TIE))


def tie_order(model: Model) -> Sequence[int]:
    return class_statistics(model.tree.statistics).tie_order or range(len(model.classes))


def class_shares(tree: Tree, node: int) -> Iterator[tuple[int, float]]:
    """Yield the place and share of each class that a node holds. Most of a many-class tree's are 0."""
    shares = tree.outputs[node]
    present = np.flatnonzero(shares)
    return zip(present.tolist(), shares[present].tolist(), strict=True)
