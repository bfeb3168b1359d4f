"""How good one tree's answers on labelled rows are, whatever the target."""

from dataclasses import dataclass
from functools import cached_property

from sapwood.arrays import Array
from sapwood.targets.target import Target
from sapwood.validate.held_out import HeldOutAnswers
from sapwood.validate.scores import listed_scores
from sapwood.validate.scoring import Score


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    target: Target
    answers: HeldOutAnswers
    """Of one cell."""
    cost: Array | None = None
    repeats: int = 1
    """Each row was answered this many times, and counts once in all."""

    @property
    def n_rows(self) -> int:
        return self.answers.n_rows

    @cached_property
    def scores(self) -> dict[str, float]:
        """By name, the scores that an evaluation lists."""
        listed = listed_scores(self.target, has_cost=self.cost is not None)
        return {score.name: self.score(score) for score in listed}

    def score(self, score: Score) -> float:
        return score.from_answers(self.answers, self.cost)
