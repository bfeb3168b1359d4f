"""How good one tree's answers on labelled rows are, whatever the target."""

from abc import ABC, abstractmethod

from sapwood.validate.held_out import Grouped
from sapwood.validate.scores import Score


class Evaluation(ABC):
    answers: Grouped

    @property
    def n_rows(self) -> int:
        return len(self.answers.group_of_row)

    @property
    @abstractmethod
    def scores(self) -> dict[str, float]:
        """By name, the scores that an evaluation lists."""

    @abstractmethod
    def score(self, measure: Score) -> float: ...
