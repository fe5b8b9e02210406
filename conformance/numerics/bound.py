"""The derived error bound: half an ulp of the output, and what the arithmetic before it may have lost.

For a polynomial that is c·u·Σ|t| + k smallest subnormals of the accumulator. For anything else it is twice the radius.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import format_of, is_floating
from ...backends.tensors import Shape
from .arithmetic import LONG_SUM, Arithmetic, Origin, Summands, accumulator_of, likely_error
from .balls import Ball, stretched
from .drift import drift_of, reach_in_lanes, reach_of
from .terms import Block, Terms, block_shape, blocks

# A long sum is looked into where the worst case is more than this share of it, up to the length that memory allows.
_BLUNT, _LONGEST = 2.0**-8, 1 << 27
#: Some sums cancel to nothing, as the gradient of a bias before a batch_norm does. A bound decides those if it is below
#: this share of the sum's usual size: twice the widest worst case, that of LONG_SUM terms with a radius.
CANCELLED = 2.0**-4


@dataclass(frozen=True)
class Window:
    """The reference for one block of an output, `value + rest`, and how far from it a right kernel may be."""

    value: np.ndarray
    rest: Any = 0.0
    bound: Any = 0.0
    magnitude: Any = 0.0
    #: Where an infinity or a NaN is right too.
    spill: Any = False


@dataclass(frozen=True, eq=False)
class BallBound:
    """The bound of one real output, or of one part of a complex one."""

    ball: Ball
    dtype: np.dtype
    rules: Arithmetic
    terms = None

    @property
    def shape(self) -> Shape:
        return self.ball.centre.shape or (1,)

    def channels(self, block: Block) -> list[Any]:
        """The centre, the radius and the spill. The last two may be plain numbers."""
        ball = self.ball
        rest = (
            each if np.ndim(each) == 0 else stretched(each, self.shape)[block] for each in (ball.radius, ball.spill)
        )
        return [ball.centre.reshape(self.shape)[block], *rest]

    def window(self, block: Block) -> Window:
        centre, radius, spill = self.channels(block)
        if not is_floating(self.dtype):
            return Window(format_of(self.dtype).rounded(centre), bound=radius)
        output, value = format_of(self.dtype), centre.astype(np.float64)
        if output.saturates:
            value, spill = value.clip(output.lowest, output.largest), spill | np.isinf(value)
        size, bound = np.abs(value), 2 * radius
        bound = bound + 0.5 * output.ulp(size + bound)
        if np.any(exact := radius == 0):
            bound = np.where(exact & (np.real(value.astype(self.dtype)) == value), 0.0, bound)
        if self.rules.flushes:
            bound = bound + output.smallest_normal * (size < output.smallest_normal)
        finite = np.isfinite(value)
        return Window(value, 0.0, bound if finite.all() else np.where(finite, bound, radius), spill=spill)


@dataclass(frozen=True, eq=False)
class SumBound:
    """The same for a polynomial."""

    terms: Terms
    dtype: np.dtype
    rules: Arithmetic

    @property
    def shape(self) -> Shape:
        return self.terms.shape

    @cached_property
    def origin(self) -> Origin:
        """A reference may bring factors of its own to exact inputs."""
        arrays = (array for array in self.terms.arrays if self.rules.origin is Origin.EXACT)
        whole = all((np.rint(part) == part).all() for array in arrays for part in _pieces(array))
        return self.rules.origin if whole else Origin.INDEPENDENT

    def window(self, block: Block) -> Window:
        if not is_floating(self.dtype):
            return Window(self.terms.evaluate(block, False).high.astype(self.dtype))
        output, accumulator = format_of(self.dtype), accumulator_of(self.dtype)
        count, depth = self.terms.count(block), self.terms.depth
        if not np.any(count):
            return Window(np.broadcast_to(0.0, block_shape(block)))
        total = self.terms.evaluate(block, paired=output.bits > 24)
        value = total.high.astype(np.float64, copy=False)
        magnitude = np.minimum(total.magnitude, np.finfo(np.float64).max)
        roundings = (count + depth - 1) * (count > 0)
        rules, exact = self._rules, self.origin is Origin.EXACT
        sums = Summands(count, np.abs(value), magnitude, lambda: self.terms.squares(block), depth + 1)
        # Every partial sum of exact terms is a multiple of the quantum, so it cannot round while it fits.
        rounds = magnitude > self._quantum / accumulator.roundoff if exact else True
        drift = rules.roundings(roundings) * rounds * accumulator.roundoff * magnitude
        if rules.tight and not exact and np.max(count, initial=0) > LONG_SUM:
            blunt = (count > LONG_SUM) & (count <= _LONGEST) & (drift > _BLUNT * sums.total)
            if not self.terms.rough:
                drift = self._tightened(block, drift, blunt)
            elif blunt.any() and all(each.rough for each in self.terms.products):
                likely = accumulator.roundoff * likely_error(count, sums.total, magnitude, sums.norm)
                drift = np.where(blunt, np.fmin(drift, likely), drift)
        if output.bits > 24 and self.terms.rough:
            drift = 2 * drift
        drift = drift + rounds * rules.in_tensor_cores(
            sums, exact or format_of(rules.dtype).bits < 24, lambda: self._gain
        )
        allowed, spill = self._allowed(sums) if rules.allow else (0.0, False)
        if output.saturates and self.terms.copied is None:
            value, spill = value.clip(output.lowest, output.largest), spill | np.isinf(value)
        # An underflow in the first of two multiplications is scaled by the second.
        slack = drift + allowed + roundings * accumulator.smallest * (self._gain if depth > 1 else 1.0)
        bound = slack + output.ulp(np.abs(value) + slack) * (0.5 * (roundings > 0))
        if exact and output.bits < accumulator.bits:
            # The sum is known to the last bit, so only the nearest value will do, and of two the even one.
            known = drift + allowed == 0
            value = np.where(known, value.astype(self.dtype).astype(np.float64), value)
            bound = np.where(known, 0.0, bound)
        return Window(value, total.low, np.where(np.isfinite(value), bound, 0.0), magnitude, spill)

    def _tightened(self, block: Block, worst: np.ndarray, blunt: np.ndarray) -> np.ndarray:
        """The likely error of these long sums, from the partial sums that they pass through in a row or in lanes."""
        drift = np.array(np.broadcast_to(worst, blunt.shape))
        for at in map(tuple, np.argwhere(blunt)):
            terms = self._terms_at(block, at)
            reach = max(np.abs(np.cumsum(terms)).max(), reach_in_lanes(terms))
            likely = likely_error(len(terms), reach, np.abs(terms).sum(), np.linalg.norm(terms))
            drift[at] = np.fmin(drift[at], accumulator_of(self.dtype).roundoff * likely)
        return drift

    def reconsider(self, block: Block, window: Window, error: np.ndarray, right: np.ndarray) -> None:
        """Widens the bound of each long sum that is off, in place, to the drift of its own terms.

        That costs a sort of them, so it starts at the worst element, and ends at the first that is still off.
        """
        if not self._is_long(block):
            return
        count, roundoff = np.broadcast_to(self.terms.count(block), right.shape), accumulator_of(self.dtype).roundoff
        off = np.argwhere(~right)
        for at in map(tuple, off[np.argsort(-(error / window.bound)[~right])]):
            if count[at] <= LONG_SUM:
                return
            worst = count[at] * np.broadcast_to(window.magnitude, right.shape)[at]
            drift = roundoff * min(drift_of(self._terms_at(block, at), roundoff), worst)
            window.bound[at] = max(window.bound[at], drift + format_of(self.dtype).ulp(abs(window.value[at])) / 2)
            if not error[at] <= window.bound[at]:
                return
            right[at] = True

    def cancels(self, block: Block, window: Window) -> bool:
        """Whether each bound is small beside the partial sums of a long sum, and beside a sum of terms of size 1."""
        if not self._is_long(block):
            return False
        for at in np.ndindex(window.bound.shape):
            terms = self._terms_at(block, at)
            if not window.bound[at] <= CANCELLED * min(reach_of(terms), np.sqrt(len(terms))):
                return False
        return True

    def _is_long(self, block: Block) -> bool:
        own = self.rules.tight and self.origin is Origin.ANY
        return own and LONG_SUM < np.max(self.terms.count(block), initial=0) <= _LONGEST

    def _terms_at(self, block: Block, at: Shape) -> np.ndarray:
        return self.terms.terms_at(tuple(int(inner) + part.start for inner, part in zip(at, block, strict=True)))

    @cached_property
    def _rules(self) -> Arithmetic:
        """The output's accumulator decides, where it is not the kernel's."""
        alike = is_floating(self.rules.dtype) and accumulator_of(self.dtype) is self.rules.accumulator
        return replace(self.rules, origin=self.origin, dtype=self.rules.dtype if alike else self.dtype)

    @cached_property
    def _transformed(self) -> tuple[float, bool]:
        each = [product.transformed(self._rules) for product in self.terms.products]
        return sum(lost for lost, _ in each), any(wild for _, wild in each)

    def _allowed(self, sums: Summands) -> tuple[Any, Any]:
        """What the other models add to the bound, and where they may give an infinity or a NaN."""
        rules, exact, (extra, spill) = self._rules, self.origin is Origin.EXACT, self._transformed
        operations = sums.count * sums.factors
        if rules.half:
            reach = sums.magnitude if self.origin is Origin.ANY else sums.reach
            rounds = (reach > self._quantum / rules.half.roundoff if exact else True) & (operations > 1)
            extra = extra + rounds * rules.in_half(sums, lambda: self._gain)
            unscaled = reach / min([1.0, *filter(None, map(abs, self.terms.scalars))])
            spill = spill | (rounds & (unscaled + extra > rules.half.largest))
        if rules.factor_error and sums.factors > 1:
            # The small part of an infinite factor is ∞ − ∞.
            spill = spill | np.isinf(sums.total)
        if rules.flushes and not exact:
            # Any input, product or partial sum below the smallest normal number may become zero, and so may the result.
            output = format_of(self.dtype)
            flushed = output if self.has_subnormals else rules.accumulator
            extra = extra + 2 * operations * flushed.smallest_normal * self._gain**self.terms.depth
            extra = extra + output.smallest_normal * (operations > 0)
        return extra, spill

    @cached_property
    def _quantum(self) -> float:
        """A power of two that divides every term, given that exact tensors hold whole numbers."""
        return 1 / prod(
            scalar.as_integer_ratio()[1] if np.isfinite(scalar) else np.inf for scalar in self.terms.scalars
        )

    @cached_property
    def _gain(self) -> Any:
        sizes = [np.abs(np.asarray(factor, np.float64)) for factor in (*self.terms.arrays, self.terms.scalars)]
        return max(np.max(size, where=np.isfinite(size), initial=1.0) for size in sizes)

    @cached_property
    def has_subnormals(self) -> bool:
        limit = format_of(self.dtype).smallest_normal
        return any(((np.abs(array) < limit) & (array != 0)).any() for array in self.terms.arrays)


Bound = BallBound | SumBound


def _pieces(array: np.ndarray) -> Iterator[np.ndarray]:
    return (array[block].astype(np.float64) for block in blocks(array.shape, 1 << 20))


def within(got: np.ndarray, window: Window, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Which elements of a floating-point block are right, and the error of each."""
    got = got.astype(np.float64, copy=False)
    error = np.abs((got - window.value) - window.rest)
    right = error <= window.bound
    if right.all():
        return right, error
    if np.isfinite(error + window.bound).all():
        # Of the cases below, only this one needs nothing that is not finite.
        special = ~right & (got == window.value)
    else:
        same = (got == window.value) | (np.isnan(got) & np.isnan(window.value))
        # The bound includes the half ulp of the last rounding, which gives infinity from half an ulp past the largest.
        output = format_of(dtype)
        beyond = np.sign(got) * window.value - output.largest + window.bound
        overflowed = np.isinf(got) & (beyond >= output.ulp(np.array(output.largest)))
        vast = window.magnitude >= accumulator_of(dtype).largest
        partial_overflow = vast & ~np.isfinite(got) & ((window.bound > 0) | ~np.isfinite(window.value))
        # In float64 it may be the reference's order that overflows, and not the kernel's.
        partial_overflow |= (window.magnitude >= np.finfo(np.float64).max) & ~np.isfinite(window.value)
        special = ~right & (
            same | overflowed | partial_overflow | np.isinf(window.bound) | (window.spill & ~np.isfinite(got))
        )
    return (right | special, np.where(special, 0.0, error)) if special.any() else (right, error)
