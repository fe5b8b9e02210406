"""Sums, products and log-sums over groups of elements, each with a radius that holds in any order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import log2, prod
from typing import Any

import numpy as np

from ...backends.tensors import Shape
from .arithmetic import Origin, Summands, arithmetic
from .balls import Ball
from .library import exp, log
from .values import Value

# A complex product errs by at most √5 roundoffs.
_COMPLEX_PRODUCT = 5**0.5


@dataclass(frozen=True)
class Groups:
    """Groups of elements along some axes. Called with a ufunc and an array, it combines each group."""

    axes: Shape

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def any(self, holds: np.ndarray) -> np.ndarray:
        return self(np.logical_or, holds)

    def counts(self, shape: Shape) -> np.ndarray:
        """The size of each group, in an array that broadcasts."""
        return self(np.add, np.ones([extent if at in self.axes else 1 for at, extent in enumerate(shape)], np.int64))

    def by_rows(self, array: np.ndarray, change: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`change` takes and returns a matrix, each row of which holds the elements along the axes."""
        kept = array.ndim - len(self.axes)
        moved = np.moveaxis(array, self.axes, range(kept, array.ndim))
        rows = change(moved.reshape(prod(moved.shape[:kept]), prod(moved.shape[kept:])))
        return np.moveaxis(rows.reshape(moved.shape), range(kept, array.ndim), self.axes)


class Over(Groups):
    """The groups of a reduction."""

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        return combine.reduce(array, self.axes, keepdims=True)


@dataclass(frozen=True)
class Prefixes(Groups):
    """For each element, those up to it along the one axis of `axes`."""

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


class Others(Groups):
    """For each element, all the others that are reduced with it."""

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        before = Prefixes((1,), exclusive=True)
        return self.by_rows(array, lambda rows: combine(before(combine, rows), before.adjoint(combine, rows)))


def summed(x: Value, groups: Groups, scaled: bool = False) -> Value:
    """Whole numbers add up exactly for as long as the kernel holds every partial sum.

    Terms that it may have `scaled` first are exact in no draw, so a long sum of them is held to its likely error.
    """
    if scaled:
        with replace(arithmetic(), tight=True).in_force():
            return Value.of_ball(x.sum(groups.axes, keepdims=True).ball)
    if x.integral:
        return Value.of_ball(Ball(groups(np.add, x.ball.centre), groups(np.add, x.ball.channels[1])))
    given, rules, over = x.ball, arithmetic(), partial(Over(groups.axes), np.add)
    whole = x.exact is not None and all(
        np.array_equal(np.rint(each), each) for each in (given.centre.flat[:8], given.centre)
    )
    if whole:
        sums = Summands(0, np.abs(over(given.centre)), over(given.size), lambda: over(given.size**2))
        reach = sums.reach if rules.half and rules.origin is Origin.EXACT else sums.magnitude
        if np.max(reach, initial=0) <= 2.0**rules.working.bits:
            return Value.of_ball(Ball(groups(np.add, given.centre)))
    total = x.operand.summed(partial(groups, np.add), groups.counts(x.shape), groups.axes * isinstance(groups, Over))
    if total.centre.dtype.kind == "c":
        total = Ball(total.centre, np.where(np.isfinite(total.centre), total.radius, np.inf), total.spill)
    return Value.of_ball(total)


def multiplied(x: Value, groups: Groups) -> Value:
    """The products of exact numbers. Some order takes all the large factors first, and some all the small ones."""
    factors, size, rules = x.ball.centre, x.ball.size, arithmetic()
    centre, limits = groups(np.multiply, factors), rules.running
    if x.integral:
        return Value.of_ball(Ball(centre))
    is_complex, finite = centre.dtype.kind == "c", np.isfinite(size)
    logs = np.log2(np.where(finite & (size > 0), size, 1))
    up, down = (groups(np.add, side(logs, 0)) for side in (np.maximum, np.minimum))
    high, low = up > log2(limits.largest) - 1, down < log2(limits.smallest_normal) + 1
    share = (
        arithmetic().roundings(np.maximum(groups.counts(x.shape) - 1, 0))
        * max(rules.roundoff, limits.roundoff)
        * (_COMPLEX_PRODUCT if is_complex else 1)
    )
    radius = np.abs(centre) * np.expm1(share)
    if finite.all() and not high.any() and not low.any():
        return Value.of_ball(Ball(centre, radius))
    special, zero = groups.any(~finite), groups.any(size == 0)
    centre = np.where(zero & ~special, 0, centre)
    radius = np.where(zero | special, 0.0, radius + np.where(low, limits.smallest_normal * np.exp2(up), 0.0))
    # Where the reference itself overflowed, only a product that must overflow too is known.
    lost, beyond = ~special & ~np.isfinite(centre), ~low & (up + down > log2(limits.largest) + 1)
    opened = special | high if is_complex else lost & ~beyond
    radius = np.where(opened, np.inf, np.where(lost, 0.0, radius))
    return Value.of_ball(Ball(centre, radius, np.where(special, low, high)))


def log_summed(x: Value, groups: Groups) -> Value:
    """log Σ exp(x), by subtracting the peak once or as it rises, or by log(exp(a) + exp(b)) for one pair at a time.

    The last is the least accurate, since each of its steps rounds at the size of the result.
    """
    ball, roundoff, count = x.ball, arithmetic().roundoff, groups.counts(x.shape)
    centre = groups(np.logaddexp, ball.centre)
    step = max(roundoff, arithmetic().running.roundoff) * (np.abs(centre) + 1)
    # An increment below the result's last place is lost, and such errors do not cancel.
    steps = np.minimum(count, arithmetic().roundings(np.maximum(count - 1, 0)) + step * count**2.0)
    radius = (steps + 2) * step + 2 * (exp.ulps + log.ulps) * roundoff * np.log2(2 * count)
    if half := arithmetic().half:
        # Each distance from the peak, its exponential, their sum, and its logarithm.
        radius = radius + half.roundoff * (4 + 2 * np.log(np.maximum(count, 1)))
    if x.exact is None:
        radius = radius + np.abs(groups(np.logaddexp, ball.centre + ball.radius) - centre)
    radius = np.where(np.isfinite(centre), radius, 0.0)
    if x.exact is None:
        radius = np.where(groups.any(np.isinf(ball.channels[1]) | ball.spill), np.inf, radius)
    return Value.of_ball(Ball(centre, radius))
