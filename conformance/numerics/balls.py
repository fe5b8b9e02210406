"""A running error analysis: each operation carries its operands' radii along, and adds its own rounding."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from .arithmetic import LONG_SUM, Origin, Summands, arithmetic, likely_error
from .drift import drifts_of

# A sum's count of terms times the roundoff. Below this, what a running sum of squares loses is within its roundings.
_CROWDED = 2.0**-6
# A product this near the largest number may overflow when its factors are taken in another order.
_HEADROOM = 16
# OpenCL's full profile.
DIVIDE_ULPS = 2.5
# A complex product rounds several times, and a quotient or a function is built from several real ones.
_COMPLEX_COST = 3
# np.max spends longer in Python than a small array takes.
_largest = np.maximum.reduce
_LARGEST = float(np.finfo(np.float64).max)


@dataclass(frozen=True, eq=False)
class Ball:
    """A right kernel is within `radius` of `centre`. An infinite radius leaves the value open, NaN included.

    `centre` is float64, complex128 or int64. Integers wrap, and have no radius unless they are open.
    """

    centre: np.ndarray
    radius: Any = 0.0
    #: Where a step may have overflowed, so that an infinity or a NaN is right too.
    spill: Any = False

    @cached_property
    def size(self) -> np.ndarray:
        return np.abs(self.centre)

    @cached_property
    def tame(self) -> bool:
        """Whether no element is near overflow, which spares most operations their special cases."""
        if arithmetic().bare:
            return True
        reach = _largest(self.size, None, initial=0) + _largest(self.radius, None, initial=0)
        return bool(reach < arithmetic().working.largest / _HEADROOM) and (
            self.spill is False or not np.any(self.spill)
        )

    @property
    def overflows(self) -> Any:
        return self.spill | (np.isfinite(self.centre) & (self.size + self.radius > arithmetic().working.largest))

    @property
    def channels(self) -> Sequence[np.ndarray]:
        return [stretched(each, self.centre.shape) for each in (self.centre, self.radius, self.spill)]

    def moved(self, move: Callable[[np.ndarray], np.ndarray]) -> "Ball":
        centre, radius, spill = self.centre, self.radius, self.spill
        return Ball(
            move(centre),
            0.0 if is_nil(radius) else move(stretched(radius, centre.shape)),
            False if is_nil(spill) else move(stretched(spill, centre.shape)),
        )

    def given(self, roundoff: float) -> "Ball":
        """An input carries one rounding, which gives the problem's own condition."""
        if self.centre.dtype.kind == "i" or arithmetic().bare:
            return self
        radius = roundoff * self.size
        if arithmetic().flushes:
            radius = radius + np.where(self.size < arithmetic().accumulator.smallest_normal, self.size, 0.0)
        finite = _largest(self.size, None, initial=0) < np.inf
        result = Ball(self.centre, radius if finite else np.where(np.isfinite(self.centre), radius, 0.0))
        vars(result)["size"] = self.size
        return result

    def __neg__(self) -> "Ball":
        return Ball(-self.centre, self.radius, self.spill)

    def __add__(self, other: "Ball") -> "Ball":
        return self._added(other, self.centre + other.centre)

    def __sub__(self, other: "Ball") -> "Ball":
        return self._added(other, self.centre - other.centre)

    def _added(self, other: "Ball", centre: np.ndarray) -> "Ball":
        spill = False if self.tame and other.tame else self.overflows | other.overflows
        return rounded(centre, self.radius + other.radius, (self, other), spill=spill)

    def __mul__(self, other: "Ball") -> "Ball":
        if arithmetic().bare:
            return Ball(np.asarray(self.centre * other.centre))
        radius = self.size * other.radius + (other.size + other.radius) * self.radius
        spill = False if self.tame and other.tame else self.vast | other.vast
        return rounded(self.centre * other.centre, radius, (self, other), spill=spill)

    @property
    def vast(self) -> Any:
        return self.spill | (self.size + self.radius > arithmetic().working.largest / _HEADROOM)

    def __truediv__(self, other: "Ball") -> "Ball":
        if arithmetic().bare:
            return Ball(np.asarray(self.centre / other.centre))
        centre, least = self.centre / other.centre, other.size - other.radius
        radius = np.where(least > 0, (self.radius + np.abs(centre) * other.radius) / least, np.inf)
        if centre.dtype.kind == "c":
            # A library may take the reciprocal of the divisor first. Its products with the dividend may underflow.
            limits = arithmetic().accumulator
            radius = np.where(least > _HEADROOM * limits.smallest_normal, radius + limits.smallest / least, np.inf)
        if self.tame and other.tame and np.isfinite(radius).all():
            return rounded(centre, radius, (self, other), DIVIDE_ULPS)
        # A divisor that overflowed gives zero. One that may be zero, but is not exactly, gives anything.
        radius = radius + np.where(other.overflows, np.fmax(np.abs(centre), self.size / _LARGEST), 0.0)
        divisor = Ball(other.centre, np.where((least <= 0) & (other.radius > 0), np.inf, other.radius))
        # 0/0 and ∞/∞, where the reference has an infinity.
        undefined = (other.centre == 0) & (self.size <= self.radius) & (self.radius > 0)
        undefined = undefined | (np.isinf(self.centre) & other.overflows)
        # The reference's own overflow.
        undefined = undefined | (np.isinf(centre) & np.isfinite(self.centre) & (other.centre != 0))
        return rounded(centre, radius, (self, divisor), DIVIDE_ULPS, self.overflows | undefined)

    def summed(
        self, total: Callable[[np.ndarray], np.ndarray], count: Any, axes: Sequence[int] = (), factors: int = 1
    ) -> "Ball":
        """`total` adds up each group of elements, of which there are `count`. Those of a reduction lie along `axes`."""
        if arithmetic().bare:
            return Ball(total(self.centre))
        centre, radius, spill = self.channels
        if centre.dtype.kind == "i":
            return Ball(total(centre), total(radius))
        rules, roundings = arithmetic(), np.maximum(count - 1, 0)
        result, magnitude = (
            total(centre),
            total(self.size if self.tame else np.where(np.isfinite(centre), self.size, 0.0)),
        )
        sums = Summands(count, np.abs(result), magnitude, lambda: total(self.size**2), factors)
        error = rules.roundings(roundings) * magnitude
        if rules.tight and np.max(count, initial=0) > LONG_SUM:
            likely = likely_error(count, sums.total, magnitude, sums.norm)
            if axes and rules.origin is Origin.ANY:
                likely = drifts_of(centre, tuple(axes), rules.accumulator.roundoff, np.asarray(likely))
            error = np.where(count > LONG_SUM, np.fmin(error, likely), error)
        spread = total(radius) + rules.roundoff * error + departure(sums)
        if axes and rules.origin is not Origin.ANY and np.max(count, initial=0) * rules.roundoff > _CROWDED:
            # Terms below a rounding of the total are all lost, which chance does not cancel. A radius is half a bound.
            lost = self.size < rules.roundoff * np.abs(centre.sum(tuple(axes), keepdims=True))
            spread = spread + total(np.where(lost, self.size, 0.0)) / 2
        if self.tame and np.max(magnitude, initial=0) < rules.working.largest:
            return Ball(result, spread)
        spilled = (total(self.overflows * 1.0) > 0) | (magnitude > rules.working.largest)
        opened = ~np.isfinite(spread) | (total(1.0 * (np.isinf(centre) & spill)) > 0)
        certain = total(1.0 * (np.isnan(centre) & (radius == 0))) > 0
        opened = (opened | np.isnan(result)) & ~certain
        return Ball(result, np.where(opened, np.inf, np.where(np.isfinite(result), spread, 0.0)), spilled)


def departure(sums: Summands) -> Any:
    """The radius that the models of deliberate arithmetic add to a sum. A radius is half a bound."""
    return (arithmetic().in_tensor_cores(sums, exact_factors=False) + arithmetic().in_half(sums)) / 2


def is_nil(channel: Any) -> bool:
    """Whether a radius or a spill is a plain 0 or False, which stands for any shape."""
    return not isinstance(channel, np.ndarray) and not channel


def stretched(channel: Any, shape: tuple[int, ...]) -> np.ndarray:
    return channel if isinstance(channel, np.ndarray) and channel.shape == shape else np.broadcast_to(channel, shape)


def rounding_of(centre: Any, ulps: Any) -> Any:
    """The share of its result by which an operation may err."""
    return 2 * ulps * arithmetic().roundoff * (_COMPLEX_COST if centre.dtype.kind == "c" else 1)


def rounded(centre: Any, radius: Any, operands: Sequence[Ball], ulps: Any = 0.5, spill: Any = False) -> Ball:
    """The result of one operation, given the radius that its operands alone account for."""
    centre = np.asarray(centre)
    if arithmetic().bare:
        return Ball(centre)
    if centre.dtype.kind == "i":
        return Ball(centre, reduce(operator.add, (each.radius for each in operands)))
    rules, is_complex = arithmetic(), centre.dtype.kind == "c"
    size = np.abs(centre)
    grown = size + radius
    grown *= rounding_of(centre, ulps)
    grown += radius
    grown += rules.accumulator.smallest_normal
    if rules.half:
        grown += rules.half.ulp(size + radius) * (0.5 * (ulps > 0))
    result, radius = Ball(centre, grown, spill), grown
    vars(result)["size"] = size
    if (result.tame or (not is_complex and np.isfinite(radius).all())) and all(each.tame for each in operands):
        return result

    if is_complex or not centre.ndim:
        return Ball(centre, *_special(result, operands, ulps))
    # Few elements are special, as a rule, and the others keep the radius that they have.
    wild = ~np.isfinite(radius)
    for each in (each for each in operands if not each.tame):
        wild |= ~np.isfinite(each.size + each.radius)
    at, spill = np.nonzero(wild), np.array(np.broadcast_to(spill, centre.shape))
    result, *operands = (each.moved(lambda array: stretched(array, centre.shape)[at]) for each in (result, *operands))
    radius[at], spill[at] = _special(result, operands, stretched(ulps, centre.shape)[at])
    return Ball(centre, radius, spill if spill.any() else False)


def _special(result: Ball, operands: Sequence[Ball], ulps: Any) -> tuple[np.ndarray, Any]:
    """The radius and the spill of a result that is not finite, or of one whose operands are not."""

    def anywhere(test: Callable[[Ball], Any]) -> Any:
        return reduce(operator.or_, map(test, operands))

    centre, radius = result.centre, result.radius
    finite, infinite = np.isfinite(centre), anywhere(lambda each: np.isinf(each.centre))
    # Right formulas differ on 0·∞ and ∞ − ∞, which a careful one avoids. Libraries differ on complex overflow.
    opened = anywhere(lambda each: np.isinf(each.radius) | (np.isinf(each.centre) & each.spill))
    opened = opened | (np.isnan(centre) & infinite) | (finite & np.isinf(radius))
    opened = opened & ~anywhere(lambda each: np.isnan(each.centre) & (each.radius == 0))
    if centre.dtype.kind == "c":
        opened = opened | ~finite | result.vast | anywhere(lambda each: each.vast)
    overflowed = np.isinf(centre) & ~infinite & (ulps == 0.5)
    radius = np.where(np.isnan(radius), arithmetic().accumulator.smallest_normal, np.minimum(radius, _LARGEST))
    return np.where(opened, np.inf, np.where(finite, radius, 0.0)), result.spill | overflowed


def through(function: Callable[[Any], Any], ball: Ball, ulps: Any, low: float, high: float) -> Ball:
    """A library function that is monotonic across each radius, and real from `low` to `high`."""
    at = ball.centre.astype(np.result_type(ball.centre, np.float64), copy=False)
    centre = function(at)
    if arithmetic().bare:
        return Ball(np.asarray(centre))
    if at.dtype.kind == "c":
        ends = [at + step * ball.radius for step in (1, -1, 1j, -1j)]
    else:
        ends = [at + ball.radius, at - ball.radius]
        ends = ends if (low, high) == (-np.inf, np.inf) else [np.clip(end, low, high) for end in ends]
    radius, spill = reduce(np.fmax, (np.abs(function(end) - centre) for end in ends)), False
    if at.dtype.kind != "c" and (low, high) != (-np.inf, np.inf):
        astride = np.isnan(centre) & (at + ball.radius > low) & (at - ball.radius < high)
        ball = Ball(at, np.where(astride, np.inf, ball.radius), ball.spill)
    if not ball.tame:
        # An operand that overflowed gives the function's limit, as it does harmlessly in tanh.
        limit = function(np.copysign(np.inf, np.real(at)))
        settles = ball.overflows & np.isfinite(limit)
        radius, spill = radius + np.where(settles, np.abs(limit - centre), 0.0), ball.overflows & ~settles
        ball = Ball(at, ball.radius, ball.spill & ~settles)
    return rounded(centre, radius, (ball,), ulps, spill)


def hull(first: Ball, *others: Ball) -> Ball:
    """The first centre, with a radius that admits what any of them does."""
    radius, spill = first.radius, first.spill
    for other in others:
        gap = np.abs(other.centre - first.centre)
        if first.centre.dtype.kind == "i" and other.centre.dtype.kind == "i":
            gap = gap * 1.0
        elif not np.isfinite(gap).all():
            mine, theirs = np.isfinite(first.centre), np.isfinite(other.centre)
            same = (first.centre == other.centre) | (np.isnan(first.centre) & np.isnan(other.centre))
            spill = spill | (~theirs & ~same)
            gap = np.where(mine & theirs, gap, np.where(theirs, np.inf, 0.0))
        radius, spill = np.maximum(radius, other.radius + gap), spill | other.spill
    centre, radius = np.broadcast_arrays(first.centre, radius)
    return Ball(centre, radius, spill)
