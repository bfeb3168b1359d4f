"""What growing, searching and predicting ask of a target, whatever its kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from sapwood.arrays import Array
from sapwood.columns import Column, Level
from sapwood.kernels.split.criteria import CRITERIA, Criterion
from sapwood.language import Message
from sapwood.options.table import Settings
from sapwood.targets.statistics import NodeStatistics
from sapwood.targets.summary import NodeSummary

if TYPE_CHECKING:
    import polars as pl


class Reweighting(NamedTuple):
    """What the options make of each row's weight."""

    factors: Array
    """By row of the table."""
    changes_outputs: bool
    """False if the factors only steer the search for splits."""


@dataclass(frozen=True)
class Target(ABC):
    """The column to predict.

    `y` is that column encoded, one entry a row. An *answer* is a prediction in the same encoding, and *outputs* are
    the numbers that an answer is decided from.
    """

    column: Column

    task: ClassVar[str]
    """The criteria and scores that serve this kind of target carry the same word."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def criteria(self) -> list[Criterion]:
        return [criterion for criterion in CRITERIA.values() if criterion.task == self.task]

    @property
    @abstractmethod
    def n_statistics(self) -> int:
        """The length of the vector that a node sums over its rows."""

    @abstractmethod
    def totals(self, y: Array, weights: Array | None) -> Array:
        """Return that vector for some rows."""

    @abstractmethod
    def reweigh(self, settings: Settings, y: Array, weights: Array | None, rows: Array) -> Reweighting | None:
        """Return how the options weigh a tree's training `rows`, or None if they leave all as they are."""

    @abstractmethod
    def node_statistics(self, counts: Array, sums: Array | None, parents: Array, settings: Settings) -> NodeStatistics:
        """Decide each node's answer from what the grower summed.

        `counts` has every row at weight 1, and `sums` has the weights that splits were chosen by. It is None where
        the outputs go by the counts.
        """

    @abstractmethod
    def summary(self, statistics: NodeStatistics, outputs: Array, node: int, settings: Settings) -> NodeSummary:
        """Return what readers are told of one node."""

    @abstractmethod
    def decode(self, answer: float) -> Level:
        """Return an answer as the user's value."""

    @abstractmethod
    def answer_series(self, answers: Array) -> "pl.Series":
        """Return answers as a column of the user's values."""

    @abstractmethod
    def output_columns(self, outputs: Array) -> dict[str, Array]:
        """Return outputs, rows by outputs, as named columns to write beside the answers."""

    @abstractmethod
    def remarks(self, statistics: NodeStatistics, is_leaf: Array) -> list[Message]:
        """Return what the user should know of the answers that a tree can give."""
