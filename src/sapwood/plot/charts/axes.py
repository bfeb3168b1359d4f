"""The frame of a chart with two numeric axes."""

import math
from dataclasses import dataclass

from sapwood.plot.colours import EDGE, FAINT, MUTED
from sapwood.plot.scene import Label, Line, Point, Shape


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    logarithmic: bool = False

    def share(self, value: float) -> float:
        if self.logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def ticks(self, smallest_step: float = 0) -> list[tuple[float, str]]:
        """Return some round values, each with its text."""
        if self.logarithmic:
            leads = (1, 2, 5) if self.high / self.low < 2000 else (1,)
            values = [lead * 10**power for power in range(math.ceil(math.log10(self.high)) + 1) for lead in leads]
            return [(value, f"{value:,}") for value in values if self.low <= value <= self.high]
        rough = max((self.high - self.low) / 7, smallest_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(lead * unit for lead in (1, 2, 5, 10) if lead * unit >= rough)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        multiples = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        style = f"z,.{decimals}f" if step < 1e5 else ".3g"
        return [(multiple * step, format(multiple * step, style)) for multiple in multiples]


@dataclass(frozen=True)
class Frame:
    left: float
    top: float
    width: float
    height: float
    x: Scale
    y: Scale

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def at(self, x: float, y: float) -> Point:
        return self.left + self.x.share(x) * self.width, self.bottom - self.y.share(y) * self.height

    def level(self, y: float) -> list[Point]:
        return [self.at(self.x.low, y), self.at(self.x.high, y)]

    def shapes(self, x_title: str, y_title: str, x_step: float = 0) -> list[Shape]:
        """Return the grid lines, ticks and titles. They reach 40 below the frame, and left to the scene's margin."""
        shapes: list[Shape] = []
        for value, text in self.y.ticks():
            ends = self.level(value)
            shapes += [Line(ends, FAINT), Label(self.left - 8, ends[0][1] + 4, text, 11, "end", MUTED)]
        for value, text in self.x.ticks(x_step):
            x, _ = self.at(value, self.y.low)
            shapes.append(Line([(x, self.bottom), (x, self.bottom + 4)], EDGE))
            shapes.append(Label(x, self.bottom + 18, text, 11, colour=MUTED))
        return [
            *shapes,
            Line(self.level(self.y.low), EDGE),
            Label(self.left + self.width / 2, self.bottom + 37, x_title),
            Label(26, self.top + self.height / 2, y_title, upright=True),
        ]
