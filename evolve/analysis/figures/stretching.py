"""An axis that gives most of its room to the best scores, and still shows the worst."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

_MARGIN = 0.04  # of the axis, at each end
_TICKS = 8
_EVEN_ENOUGH = 6  # widths: over no more than this, an even scale reads better


@dataclass(frozen=True)
class Stretch:
    """A scale from `low` to `high`: even within about `width` of `best`, then logarithmic."""

    low: float
    high: float
    best: float
    width: float

    @property
    def is_needed(self) -> bool:
        """Whether an even scale would squeeze the best scores."""
        if math.isclose(self.best + self.width, self.best):  # a tie leaves nothing to part
            return False
        return _EVEN_ENOUGH * self.width < self.high - self.best

    def apply(self, axes: Axes, which: Literal["x", "y"]) -> None:
        """Give an axis this scale, and round numbers as its ticks."""
        start = self._place_of(self.low)
        end = self._place_of(self.high)
        margin = _MARGIN * (end - start)
        limits = (self._value_at(start - margin), self._value_at(end + margin))
        set_scale = axes.set_xscale if which == "x" else axes.set_yscale
        set_scale("function", functions=(self._place_of, self._value_at))
        axis = axes.xaxis if which == "x" else axes.yaxis
        ticks = self.ticks()
        axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.set(**{f"{which}lim": limits})

    def ticks(self) -> list[float]:
        """Return a round number near each of some evenly spaced places."""
        start = self._place_of(self.low)
        end = self._place_of(self.high)
        places, gap = np.linspace(start, end, _TICKS, retstep=True)
        slack = 0.2 * gap  # any more, and neighbours could touch
        return [
            _roundest(self._value_at(place - slack), self._value_at(place + slack))
            for place in places
        ]

    def _place_of(self, value: Any) -> Any:
        return np.arcsinh((value - self.best) / self.width)

    def _value_at(self, place: Any) -> Any:
        return self.best + self.width * np.sinh(place)


def _roundest(low: float, high: float) -> float:
    """Return the number between two others that takes the fewest digits to write."""
    unit = 10.0 ** math.ceil(math.log10(high - low))
    middle = (low + high) / 2
    nearest = [step * round(middle / step) for step in (unit, unit / 2, unit / 10)]
    return next(number for number in nearest if low <= number <= high)
