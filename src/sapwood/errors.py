"""The one error that stands for a user's mistake."""

import difflib
from collections.abc import Iterable
from typing import Any

from sapwood.language import Message, abridged


class SapwoodError(ValueError):
    """Bad input. The message says where, what was found and what to do; commands print it and exit with 2."""

    def __init__(self, key: str | Message, /, **values: Any) -> None:
        self.message = key if isinstance(key, Message) else Message(key, **values)
        super().__init__(self.message)


def suggestion(name: object, known: Iterable[object]) -> Message:
    """Return a sentence that offers the nearest of the `known` names, or else lists them."""
    names = [str(each) for each in known]
    folded = {each.casefold(): each for each in names}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    if nearest:
        return Message("common.did_you_mean", name=folded[nearest[0]])
    return Message("common.choices", names=abridged(names, 20))
