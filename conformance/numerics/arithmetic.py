"""The arithmetic that a bound is for: the kernel's dtype, its models, and what is known of the input values."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from ...backends.dtypes import HALF, Format, format_of, is_floating
from .allowances import Allowance, Allowed, implied

#: Past this many terms, the worst-case error of a float32 sum of random values is a 64th of the sum itself.
LONG_SUM = 4096
# TF32 keeps 10 fraction bits, and tensor cores may truncate to them. Three products of a factor's two TF32 parts lose
# up to 2^-20 of each factor, and as much again by leaving out the product of the two small parts.
_FACTOR_ERRORS = {Allowance.TF32: 2.0**-10, Allowance.SPLIT_TF32: 2.0**-19}
_TF32_SMALLEST = 2.0**-136
# Split-K adds up to this many partial sums in half precision. Their errors reach 8 roundings of the total at 8σ.
_SPLITS, _LIKELY_SPLITS = 16, 8
# Winograd's F(4×4, 3×3) magnifies a rounding of the largest product by up to 48 along each axis, and does 9 taps.
_TRANSFORM_GAIN = 48**2 / 9


class Origin(Enum):
    """What is known of the input values, which decides how roundings add up."""

    ANY = "any"
    INDEPENDENT = "independent"
    EXACT = "exact"


def accumulator_of(dtype: np.dtype) -> Format:
    return format_of("float64" if is_floating(dtype) and format_of(dtype).bits > 24 else "float32")


def likely_error(count: Any, total: Any, magnitude: Any, norm: Any) -> Any:
    """In roundoffs, what a long sum errs by in an order that does not depend on its values.

    Each addition errs by a roundoff of the partial sum, which stays within `total` plus a random walk of the terms,
    whose 2-norm is `norm`. These errors cancel, except as far as the terms agree in sign: a constant drifts.
    """
    agreement = total / np.maximum(magnitude, np.finfo(np.float64).tiny)
    return 4 * np.sqrt(count) * (total + 4 * norm) + count * total * np.minimum(agreement, 1)


@dataclass(frozen=True)
class Summands:
    """What the error of some sums depends on: the count of terms t, |Σt|, Σ|t|, and the factors in each term."""

    count: Any
    total: Any
    magnitude: Any
    #: Gives Σt², which few models need.
    squares: Callable[[], Any]
    factors: int = 1

    @cached_property
    def norm(self) -> Any:
        return np.sqrt(self.squares())

    @property
    def reach(self) -> Any:
        """What no partial sum of independent terms passes, but once in 10^8."""
        return np.fmin(self.magnitude, self.total + 6 * self.norm)


@dataclass(frozen=True)
class Arithmetic:
    """The kernel whose errors a reference is bounding."""

    dtype: np.dtype
    origin: Origin = Origin.ANY
    allow: Allowed = frozenset()
    #: Long sums are held to their likely error, since the worst case would leave them undecided.
    tight: bool = False
    #: The known mistake that the reference is to make, for a diagnosis.
    mistake: str | None = None
    #: Filled with those that it offers.
    mistakes: dict[str, None] = field(default_factory=dict)
    #: Only the centres are wanted, at a fraction of the cost. The radii then mean nothing.
    bare: bool = False
    #: Only the first of several formulas is bounded, and by a Floor. What is within that is within the whole bound.
    narrow: bool = False

    @property
    def widens(self) -> bool:
        return not (self.bare or self.narrow)

    @cached_property
    def accumulator(self) -> Format:
        return accumulator_of(self.dtype)

    @cached_property
    def roundoff(self) -> float:
        """Doubled for float64, where the reference errs as much as the kernel does."""
        return self.accumulator.roundoff * (2 if self.accumulator.bits > 24 else 1)

    @cached_property
    def fast(self) -> bool:
        return Allowance.FAST_MATH in self.allow and self.accumulator.bits == 24

    @cached_property
    def flushes(self) -> bool:
        return self.fast or Allowance.FLUSH_SUBNORMALS in self.allow

    @cached_property
    def half(self) -> Format | None:
        """The format to which the kernel may round between steps."""
        allowed = Allowance.HALF_INTERMEDIATES in implied(self.allow) and format_of(self.dtype).name in HALF
        return format_of(self.dtype) if allowed else None

    @cached_property
    def working(self) -> Format:
        """The format whose range a step may leave."""
        return self.half or self.accumulator

    @cached_property
    def running(self) -> Format:
        """That of a running sum or product."""
        return self.working if Allowance.HALF_ACCUMULATION in self.allow else self.accumulator

    @cached_property
    def factor_error(self) -> float:
        """The share of a float32 factor that is lost on its way into tensor cores."""
        return max(
            error * (each in self.allow and self.accumulator.bits == 24) for each, error in _FACTOR_ERRORS.items()
        )

    def roundings(self, count: Any) -> Any:
        """How many of these roundings of a sum may add up."""
        return count if self.origin is Origin.ANY else np.minimum(count, 4 * np.sqrt(count))

    def in_tensor_cores(self, sums: Summands, exact_factors: bool, gain: Callable[[], Any] = lambda: 1) -> Any:
        """What sums of products lose there, beyond the roundings of any sum. `gain` gives the largest factor.

        Tensor cores truncate each term to the running sum's last place, or a bit or two below it. That loses half an
        ulp of half the total on average, 0.38 roundoffs of it, and always toward zero.
        """
        if sums.factors < 2 or not (self.factor_error or self.accumulator.bits > format_of(self.dtype).bits):
            return 0.0
        lost = np.maximum(sums.count - 1, 0) * (self.accumulator.roundoff / 2) * np.fmin(sums.total, sums.magnitude)
        if exact_factors or not self.factor_error:
            return lost
        lost = lost + ((1 + self.factor_error) ** sums.factors - 1) * sums.magnitude
        return lost + sums.count * sums.factors * _TF32_SMALLEST * gain() ** (sums.factors - 1)

    def in_half(self, sums: Summands, gain: Callable[[], Any] = lambda: 1) -> Any:
        """What sums lose where their terms, their partial sums or their running totals are kept in half precision."""
        if not self.half:
            return 0.0
        additions, products = np.maximum(sums.count - 1, 0), sums.factors - 1
        if self.running is not self.half:
            additions = np.minimum(additions, _SPLITS if products else 2)
        error = (additions + products) * sums.magnitude
        if self.origin is not Origin.ANY or self.tight:
            likely = (_LIKELY_SPLITS if products else 2) * (sums.total + 3 * sums.norm)
            if self.running is self.half:
                likely = np.fmax(likely, likely_error(sums.count, sums.total, sums.magnitude, sums.norm))
            error = np.fmin(error, likely)
        return self.half.roundoff * error + sums.count * products * self.half.smallest * gain()

    def in_transforms(self, count: int, peak: float) -> float:
        """What Winograd's method or an FFT loses of sums of `count` products, of which none is larger than `peak`."""
        if Allowance.TRANSFORMS not in self.allow:
            return 0.0
        return _TRANSFORM_GAIN * self.roundings(count) * (self.roundoff * peak + self.accumulator.smallest_normal)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        token = _ARITHMETIC.set(self)
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            _ARITHMETIC.reset(token)


_ARITHMETIC: ContextVar[Arithmetic] = ContextVar("arithmetic")
#: That of the reference which is running.
arithmetic = _ARITHMETIC.get


def mistake(words: str) -> bool:
    """False, except while a failure is diagnosed: if the reference then agrees with the kernel, `words` say why."""
    arithmetic().mistakes[words] = None
    return arithmetic().mistake == words
