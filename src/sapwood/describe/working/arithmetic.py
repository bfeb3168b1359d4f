"""What the working asks of a kind of target."""

from abc import ABC, abstractmethod
from typing import ClassVar

from sapwood.kernels.split.criteria import CRITERIA
from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.model.working import Candidate, Working
from sapwood.targets.summary import NodeSummary


class Arithmetic(ABC):
    """Writes out one model's sums. A node's *totals* are its statistics as the search for splits saw them."""

    totals_heading: ClassVar[str]
    """The catalogue's key for the heading of a column of totals."""

    def __init__(self, model: Model, lang: Language) -> None:
        self.model = model
        self.lang = lang
        self.criterion = CRITERIA[model.settings.criterion]
        self.impurity_name = say(f"working.{self.criterion.impurity.name}", lang)

    @abstractmethod
    def impurity(self, node: int) -> float: ...

    @abstractmethod
    def totals_text(self, node: int) -> str: ...

    @abstractmethod
    def has_changed(self, recorded: Working) -> bool:
        """Return whether pruning sent other rows to the node after its columns were compared."""

    @abstractmethod
    def opening(self, summary: NodeSummary, digits: int) -> list[str]:
        """Return the lines that lead from a node's rows to its impurity."""

    @abstractmethod
    def change_text(self, recorded: Working, digits: int) -> str:
        """Return a sentence on the totals that a node had before it changed."""

    @abstractmethod
    def gain_steps(self, node: int, winner: Candidate, digits: int) -> list[str]:
        """Return the lines that lead from the totals of a node and of its children to the recorded gain."""

    @abstractmethod
    def tie_text(self, node: int) -> str | None:
        """Return a sentence if another answer would have been as good."""
