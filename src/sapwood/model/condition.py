"""The set of values that a branch lets through, in one form for every kind of split."""

import msgspec


class Condition(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """The values of one column that pass one branch, or several in a row. By default every known value does."""

    column: int
    missing: bool
    """Whether a missing value passes."""
    saw_missing: bool
    """Whether training met missing values at the test."""
    low: float | None = None
    high: float | None = None
    inclusive: bool = False
    """Whether the range is `low < x <= high`, as in C4.5, and not `low <= x < high`."""
    levels: frozenset[float] = frozenset()
    excluding: bool = True
    """Whether `levels` are the values that fail, so that an unseen one passes. Otherwise only they pass."""

    @property
    def has_range(self) -> bool:
        return self.low is not None or self.high is not None

    def in_range(self, value: float) -> bool:
        if self.inclusive:
            return (self.low is None or value > self.low) and (self.high is None or value <= self.high)
        return (self.low is None or value >= self.low) and (self.high is None or value < self.high)

    def narrowed(self, other: "Condition") -> "Condition":
        """Return the condition of passing both."""
        lows = [low for low in (self.low, other.low) if low is not None]
        highs = [high for high in (self.high, other.high) if high is not None]
        return Condition(
            column=self.column,
            missing=self.missing and other.missing,
            saw_missing=self.saw_missing or other.saw_missing,
            low=max(lows, default=None),
            high=min(highs, default=None),
            inclusive=self.inclusive or other.inclusive,
            levels=self._narrowed_levels(other),
            excluding=self.excluding and other.excluding,
        )

    def _narrowed_levels(self, other: "Condition") -> frozenset[float]:
        if self.excluding and other.excluding:
            return self.levels | other.levels
        if self.excluding:
            return other.levels - self.levels
        if other.excluding:
            return self.levels - other.levels
        return self.levels & other.levels


def comparison_signs(inclusive: bool) -> tuple[str, str]:
    """Return the signs of a cut's two branches."""
    return ("<=", ">") if inclusive else ("<", ">=")
