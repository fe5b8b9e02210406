"""Sums, products and log-sums over groups of elements, each with a radius that holds in any order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import log2, prod
from typing import Any, TypeAlias

import numpy as np

from ...backends.tensors import Shape
from .arithmetic import arithmetic, roundings_of
from .balls import Ball
from .functions import where, zeros
from .library import exp, log
from .values import Value

# A complex product errs by at most √5 roundoffs.
_COMPLEX_PRODUCT = 5**0.5


def by_rows(array: np.ndarray, axes: Shape, change: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`change` takes and returns a matrix, each row of which holds the elements along `axes`."""
    kept = array.ndim - len(axes)
    moved = np.moveaxis(array, axes, range(kept, array.ndim))
    rows = change(moved.reshape(prod(moved.shape[:kept]), prod(moved.shape[kept:])))
    return np.moveaxis(rows.reshape(moved.shape), range(kept, array.ndim), axes)


@dataclass(frozen=True)
class Over:
    """The groups of a reduction. Like the other groups, it combines each by the ufunc that it is called with."""

    axes: Shape

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        return combine.reduce(array, self.axes, keepdims=True)


@dataclass(frozen=True)
class Prefixes:
    """For each element, those up to it along the one axis of `axes`."""

    axes: Shape
    exclusive: bool = False
    reverse: bool = False

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        [axis] = self.axes
        flipped = self.axes * self.reverse
        result = combine.accumulate(np.flip(array, flipped), axis)
        if self.exclusive:
            result = np.roll(result, 1, axis)
            np.moveaxis(result, axis, 0)[:1] = combine.identity
        return np.flip(result, flipped)

    @property
    def adjoint(self) -> "Prefixes":
        """For each element, those whose prefixes hold it."""
        return replace(self, reverse=not self.reverse)


@dataclass(frozen=True)
class Others:
    """For each element, all the others that are reduced with it."""

    axes: Shape

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        before = Prefixes((1,), exclusive=True)
        return by_rows(array, self.axes, lambda rows: combine(before(combine, rows), before.adjoint(combine, rows)))


Groups: TypeAlias = Over | Prefixes | Others


def counted(shape: Shape, groups: Groups) -> np.ndarray:
    """The size of each group, in an array that broadcasts."""
    return groups(np.add, np.ones([extent if at in groups.axes else 1 for at, extent in enumerate(shape)], np.int64))


def anywhere(holds: np.ndarray, groups: Groups) -> np.ndarray:
    return groups(np.logical_or, holds)


def passed(holds: np.ndarray, share: Value, upstream: Value) -> Value:
    """`share` where it `holds`. Elsewhere 0, or the NaN that 0 times an `upstream` which is not finite gives."""
    if arithmetic().bare:
        return where(holds, share, 0)
    return where(
        holds, share, Value.of_ball(Ball(zeros(upstream.shape).ball.centre, 0.0, ~np.isfinite(upstream.ball.centre)))
    )


def summed(x: Value, groups: Groups) -> Value:
    """Whole numbers add up exactly for as long as the accumulator holds every partial sum."""
    if x.integral:
        return Value.of_ball(Ball(groups(np.add, x.ball.centre), groups(np.add, x.ball.channels[1])))
    given, bits = x.ball, arithmetic().accumulator.bits
    whole = x.exact is not None and all(
        np.array_equal(np.rint(each), each) for each in (given.centre.flat[:8], given.centre)
    )
    if whole and np.max(Over(groups.axes)(np.add, given.size), initial=0) <= 2.0**bits:
        return Value.of_ball(Ball(groups(np.add, given.centre)))
    total = x.operand.summed(partial(groups, np.add), counted(x.shape, groups), groups.axes * isinstance(groups, Over))
    if total.centre.dtype.kind == "c":
        total = Ball(total.centre, np.where(np.isfinite(total.centre), total.radius, np.inf), total.spill)
    return Value.of_ball(total)


def likely_sum(x: Value, axes: Shape) -> Value:
    """For terms that a kernel may scale first, so that no draw makes them exact. A long sum has its likely error."""
    with replace(arithmetic(), tight=True).in_force():
        return Value.of_ball(x.sum(axes, keepdims=True).ball)


def multiplied(x: Value, groups: Groups) -> Value:
    """The products of exact numbers. Some order takes all the large factors first, and some all the small ones."""
    factors, size, rules = x.ball.centre, x.ball.size, arithmetic()
    centre, limits = groups(np.multiply, factors), rules.accumulator
    if x.integral:
        return Value.of_ball(Ball(centre))
    is_complex, finite = centre.dtype.kind == "c", np.isfinite(size)
    logs = np.log2(np.where(finite & (size > 0), size, 1))
    up, down = (groups(np.add, side(logs, 0)) for side in (np.maximum, np.minimum))
    high, low = up > log2(limits.largest) - 1, down < log2(limits.smallest_normal) + 1
    share = (
        roundings_of(np.maximum(counted(x.shape, groups) - 1, 0))
        * rules.roundoff
        * (_COMPLEX_PRODUCT if is_complex else 1)
    )
    radius = np.abs(centre) * np.expm1(share)
    if finite.all() and not high.any() and not low.any():
        return Value.of_ball(Ball(centre, radius))
    special, zero = anywhere(~finite, groups), anywhere(size == 0, groups)
    centre = np.where(zero & ~special, 0, centre)
    radius = np.where(zero | special, 0.0, radius + np.where(low, limits.smallest_normal * np.exp2(up), 0.0))
    # Where the reference itself overflowed, only a product that must overflow too is known.
    lost, beyond = ~special & ~np.isfinite(centre), ~low & (up + down > log2(limits.largest) + 1)
    opened = special | high if is_complex else lost & ~beyond
    radius = np.where(opened, np.inf, np.where(lost, 0.0, radius))
    return Value.of_ball(Ball(centre, radius, np.where(special, low, high)))


def chained(gradient: Value, x: Value, upstream: Value, axes: Shape) -> Value:
    """A product's gradient, with room for a kernel that starts from `upstream` and takes one factor at a time."""
    ball, limits = gradient.ball, arithmetic().accumulator
    gain = Over(axes)(np.multiply, np.where(np.isfinite(x.ball.size), np.maximum(x.ball.size, 1), 1))
    reach = gain * np.maximum(Over(axes)(np.add, upstream.ball.size), 1)
    radius = ball.radius + np.where(np.isfinite(ball.centre), limits.smallest_normal * gain, 0.0)
    return Value.of_ball(Ball(ball.centre, radius, ball.spill | (reach > limits.largest / 2)))


def log_summed(x: Value, groups: Groups) -> Value:
    """log Σ exp(x), by subtracting the peak once or as it rises, or by log(exp(a) + exp(b)) for one pair at a time.

    The last is the least accurate, since each of its steps rounds at the size of the result.
    """
    ball, roundoff, count = x.ball, arithmetic().roundoff, counted(x.shape, groups)
    centre = groups(np.logaddexp, ball.centre)
    step = roundoff * (np.abs(centre) + 1)
    # An increment below the result's last place is lost, and such errors do not cancel.
    steps = np.minimum(count, roundings_of(np.maximum(count - 1, 0)) + step * count**2.0)
    radius = (steps + 2) * step + 2 * (exp.ulps + log.ulps) * roundoff * np.log2(2 * count)
    if x.exact is None:
        radius = radius + np.abs(groups(np.logaddexp, ball.centre + ball.radius) - centre)
    radius = np.where(np.isfinite(centre), radius, 0.0)
    if x.exact is None:
        radius = np.where(anywhere(np.isinf(ball.channels[1]) | ball.spill, groups), np.inf, radius)
    return Value.of_ball(Ball(centre, radius))
