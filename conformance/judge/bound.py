"""The derived error bound: half an ulp of the output + c·u·Σ|t| + k smallest subnormals of the accumulator."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ..spec.precision import Allowance, Origin, accumulator_of, format_of
from ..spec.terms import Block, Terms

# TF32 keeps 10 fraction bits, and tensor cores may truncate to them.
_TF32_ERROR = 2.0**-10
_TF32_SMALLEST = 2.0**-136


@dataclass(frozen=True)
class Window:
    """The reference for one block of an output, `value + rest`, and how far from it a right kernel may be."""

    value: np.ndarray
    rest: Any = 0.0
    bound: Any = 0.0
    magnitude: Any = 0.0


@dataclass(frozen=True, eq=False)
class Bound:
    """The bound of one real output, or of one part of a complex one."""

    terms: Terms
    dtype: np.dtype
    origin: Origin
    allow: frozenset[Allowance]

    def window(self, block: Block) -> Window:
        output, accumulator = format_of(self.dtype), accumulator_of(self.dtype)
        total = self.terms.evaluate(block, paired=output.bits > 24)
        value = total.high.astype(np.float64, copy=False)
        magnitude = np.minimum(total.magnitude, np.finfo(np.float64).max)
        count, depth = self.terms.count(block), self.terms.depth
        roundings = (count + depth - 1) * (count > 0)
        c = roundings if self.origin is Origin.ANY else np.minimum(roundings, 4 * np.sqrt(roundings))
        if self.origin is Origin.EXACT:
            # Every partial sum is a multiple of the quantum, so it cannot round while it fits the accumulator.
            c = c * (magnitude > self._quantum / accumulator.roundoff)
        # An underflow in the first of two multiplications is scaled by the second.
        gain = self._gain if depth > 1 else 1.0
        slack = c * accumulator.roundoff * magnitude + roundings * accumulator.smallest * gain
        if self.allow and self.origin is not Origin.EXACT:
            slack = slack + self._allowed(magnitude, count * (depth + 1))
        bound = slack + 0.5 * output.ulp(np.abs(value) + slack) * (roundings > 0)
        return Window(value, total.low, np.where(np.isfinite(value), bound, 0.0), magnitude)

    def _allowed(self, magnitude: Any, operations: Any) -> Any:
        output, accumulator = format_of(self.dtype), accumulator_of(self.dtype)
        depth = self.terms.depth
        extra = 0.0
        if Allowance.TF32 in self.allow and depth and output.bits == 24:
            extra += ((1 + _TF32_ERROR) ** (depth + 1) - 1) * magnitude
            extra += operations * _TF32_SMALLEST * self._gain**depth
        if Allowance.FLUSH_SUBNORMALS in self.allow:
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


def within(got: np.ndarray, window: Window, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Which elements of a floating-point block are right, and the error of each."""
    got = got.astype(np.float64, copy=False)
    error = np.abs((got - window.value) - window.rest)
    right = error <= window.bound
    if not right.all():
        same = (got == window.value) | (np.isnan(got) & np.isnan(window.value))
        # The bound includes the half ulp of the last rounding, which gives infinity from half an ulp past the largest.
        output = format_of(dtype)
        beyond = np.sign(got) * window.value - output.largest + window.bound
        overflowed = np.isinf(got) & (beyond >= output.ulp(np.array(output.largest)))
        partial_overflow = ~np.isfinite(got) & (window.magnitude >= accumulator_of(dtype).largest) & (window.bound > 0)
        special = ~right & (same | overflowed | partial_overflow)
        right |= special
        error = np.where(special, 0.0, error)
    return right, error
