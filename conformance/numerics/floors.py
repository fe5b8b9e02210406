"""Balls whose radii are no larger than the real ones, at a third of the cost. What is within one is right.

Each operation keeps the first-order terms of its radius in balls.py, and drops the rest, all of which is positive.
So are the special cases dropped, which open a value or let it spill. A radius that is not finite counts as 0.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .arithmetic import arithmetic
from .balls import DIVIDE_ULPS, Ball, rounding_of

#: The real radius of an input below this is cut short by underflow, which a share of it would not be.
UNDERFLOWING = 2.0**-960


class Floor(Ball):
    """Its radius is `share`·|centre| + `rest` + `least`. Products and quotients only add up their shares."""

    share: float
    #: None stands for 0, and spares passes over memory.
    rest: Any
    least: float

    def __init__(self, centre: Any, share: float, rest: Any = None, least: float = 0.0) -> None:
        vars(self).update(centre=np.asarray(centre), share=share, rest=rest, least=least)

    @classmethod
    def of(cls, ball: Ball) -> "Floor":
        if isinstance(ball, Floor):
            return ball
        return cls(ball.centre, 0.0, ball.radius if isinstance(ball.radius, np.ndarray) or ball.radius else None)

    @cached_property
    def radius(self) -> Any:  # type: ignore
        radius = self._spread()
        if radius is None:
            return 0.0
        radius = radius + self.least if self.least else radius
        return radius if np.maximum.reduce(radius, None, initial=0) < np.inf else np.where(radius < np.inf, radius, 0.0)

    def _spread(self) -> Any:
        if not self.share:
            return self.rest
        spread = np.abs(self.centre, dtype=np.float64 if self.centre.dtype.kind == "i" else None)
        spread *= self.share
        if self.rest is not None:
            spread += self.rest
        return spread

    def given(self, roundoff: float) -> "Floor":
        if arithmetic().accumulator.bits > 24 and not np.abs(np.real(self.centre)).min(initial=1) > UNDERFLOWING:
            return Floor(self.centre, 0.0, roundoff * self.size)
        return Floor(self.centre, roundoff)

    def __neg__(self) -> "Floor":
        return Floor(-self.centre, self.share, self.rest, self.least)

    def __add__(self, other: Ball) -> "Floor":
        return _rounded(self.centre + other.centre, 0.0, _plus(self._spread(), Floor.of(other)._spread()))

    def __sub__(self, other: Ball) -> "Floor":
        return _rounded(self.centre - other.centre, 0.0, _plus(self._spread(), Floor.of(other)._spread()))

    def __mul__(self, other: Ball) -> "Floor":
        that = Floor.of(other)
        rest = _plus(_scaled(self.rest, that.centre), _scaled(that.rest, self.centre))
        return _rounded(self.centre * that.centre, self.share + that.share, rest)

    def __truediv__(self, other: Ball) -> "Floor":
        that = Floor.of(other)
        centre = self.centre / that.centre
        rest = _plus(self.rest, _scaled(that.rest, centre))
        return _rounded(centre, self.share + that.share, None if rest is None else rest / that.size, DIVIDE_ULPS)

    def __radd__(self, other: Ball) -> "Floor":
        return Floor.of(other) + self

    def __rsub__(self, other: Ball) -> "Floor":
        return Floor.of(other) - self

    def __rmul__(self, other: Ball) -> "Floor":
        return Floor.of(other) * self

    def __rtruediv__(self, other: Ball) -> "Floor":
        return Floor.of(other) / self

    def summed(
        self, total: Callable[[np.ndarray], np.ndarray], count: Any, axes: Sequence[int] = (), factors: int = 1
    ) -> Ball:
        rules = arithmetic()
        if rules.tight:
            return super().summed(total, count, axes, factors)
        spread = total(np.abs(self.centre)) * (self.share + rules.roundoff * rules.roundings(np.maximum(count - 1, 0)))
        if self.rest is not None:
            spread += total(np.broadcast_to(self.rest, self.centre.shape))
        return Floor(total(self.centre), 0.0, spread)

    def through(self, function: Callable[[Any], Any], ulps: float, low: float, high: float, calm: bool) -> "Floor":
        """By one end of the radius. By neither, for a `calm` function of an operand with a small relative error."""
        centre, real = function(self.centre), self.centre.dtype.kind != "c"
        if calm and real and self.rest is None:
            return _rounded(centre, 0.0, None, ulps)
        end = self.centre + self.radius
        end = np.clip(end, low, high) if real and (low, high) != (-np.inf, np.inf) else end
        return _rounded(centre, 0.0, np.abs(function(end) - centre), ulps)


def _plus(first: Any, second: Any) -> Any:
    return second if first is None else first if second is None else first + second


def _scaled(rest: Any, factor: np.ndarray) -> Any:
    return None if rest is None else rest * np.abs(factor)


def _rounded(centre: Any, share: float, rest: Any, ulps: float = 0.5) -> Floor:
    return Floor(centre, share + rounding_of(centre, ulps), rest, arithmetic().accumulator.smallest_normal)
