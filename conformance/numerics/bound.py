"""The derived error bound: half an ulp of the output, and what the arithmetic before it may have lost.

For a polynomial that is c·u·Σ|t| + k smallest subnormals of the accumulator. For anything else it is twice the radius.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Shape
from .arithmetic import LONG_SUM, Allowance, Arithmetic, Origin, accumulator_of, format_of, likely_error
from .balls import Ball, stretched
from .drift import drift_of, reach_of
from .terms import Block, Terms, block_shape, blocks

# TF32 keeps 10 fraction bits, and tensor cores may truncate to them.
_TF32_ERROR = 2.0**-10
_TF32_SMALLEST = 2.0**-136
# A long sum is looked into where the worst case is more than this share of it, up to the length that memory allows.
_BLUNT, _LONGEST = 2.0**-8, 1 << 27
_LANES = 64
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
            return Window(centre.astype(self.dtype), bound=radius)
        output, value = format_of(self.dtype), centre.astype(np.float64)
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
        c = roundings if self.origin is Origin.ANY else np.minimum(roundings, 4 * np.sqrt(roundings))
        if self.origin is Origin.EXACT:
            # Every partial sum is a multiple of the quantum, so it cannot round while it fits the accumulator.
            c = c * (magnitude > self._quantum / accumulator.roundoff)
        # An underflow in the first of two multiplications is scaled by the second.
        gain = self._gain if depth > 1 else 1.0
        drift = c * accumulator.roundoff * magnitude
        if self.rules.tight and self.origin is not Origin.EXACT and np.max(count, initial=0) > LONG_SUM:
            blunt = (count > LONG_SUM) & (count <= _LONGEST) & (drift > _BLUNT * np.abs(value))
            if not self.terms.rough:
                drift = self._tightened(block, drift, blunt)
            elif blunt.any() and all(each.rough for each in self.terms.products):
                norm = np.sqrt(sum(each.squares(block) for each in self.terms.products))
                likely = accumulator.roundoff * likely_error(count, np.abs(value), magnitude, norm)
                drift = np.where(blunt, np.fmin(drift, likely), drift)
        if output.bits > 24 and self.terms.rough:
            drift = 2 * drift
        slack = drift + roundings * accumulator.smallest * gain
        if self.rules.allow and self.origin is not Origin.EXACT:
            slack = slack + self._allowed(magnitude, count * (depth + 1))
        bound = slack + output.ulp(np.abs(value) + slack) * (0.5 * (roundings > 0))
        if self.origin is Origin.EXACT and output.bits < accumulator.bits:
            # The sum is known to the last bit, so only the nearest value will do, and of two the even one.
            value = np.where(c == 0, value.astype(self.dtype).astype(np.float64), value)
            bound = np.where(c == 0, 0.0, bound)
        return Window(value, total.low, np.where(np.isfinite(value), bound, 0.0), magnitude)

    def _tightened(self, block: Block, worst: np.ndarray, blunt: np.ndarray) -> np.ndarray:
        """The likely error of these long sums, from the partial sums that they pass through in a row or in lanes."""
        drift = np.array(np.broadcast_to(worst, blunt.shape))
        for at in map(tuple, np.argwhere(blunt)):
            terms = self._terms_at(block, at)
            lanes = terms[: len(terms) // _LANES * _LANES].reshape(-1, _LANES).sum(axis=0)
            reach = max(np.abs(np.cumsum(terms)).max(), np.abs(lanes).sum() / 4)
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

    def _allowed(self, magnitude: Any, operations: Any) -> Any:
        output, accumulator = format_of(self.dtype), accumulator_of(self.dtype)
        depth = self.terms.depth
        extra = 0.0
        if Allowance.TF32 in self.rules.allow and depth and output.bits == 24:
            extra += ((1 + _TF32_ERROR) ** (depth + 1) - 1) * magnitude
            extra += operations * _TF32_SMALLEST * self._gain**depth
        if self.rules.flushes:
            # Any input, product or partial sum below the smallest normal number may become zero, and so may the result.
            flushed = output if self.has_subnormals else accumulator
            extra += 2 * operations * flushed.smallest_normal * self._gain**depth
            extra += output.smallest_normal * (operations > 0)
        return extra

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
