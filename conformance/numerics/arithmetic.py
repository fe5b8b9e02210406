"""Floating-point formats, and what is known of the arithmetic and the values that a bound is for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cache, cached_property
from typing import Any

import ml_dtypes
import numpy as np

from ...backends.dtypes import is_floating

#: Past this many terms, the worst-case error of a float32 sum of random values is a 64th of the sum itself.
LONG_SUM = 4096
_EXPONENT_BITS = np.int64(0x7FF << 52)


class Allowance(StrEnum):
    """Deliberate arithmetic of a device."""

    TF32 = "tf32"
    FLUSH_SUBNORMALS = "flush-subnormals"
    FAST_MATH = "fast-math"


class Origin(Enum):
    """What is known of the input values, which decides c."""

    ANY = "any"
    INDEPENDENT = "independent"
    EXACT = "exact"


@dataclass(frozen=True)
class Format:
    """A floating-point dtype, or the parts of a complex one."""

    bits: int
    smallest: float
    smallest_normal: float
    largest: float

    @property
    def roundoff(self) -> float:
        return 2.0**-self.bits

    def ulp(self, size: np.ndarray) -> np.ndarray:
        held = np.asarray(np.fmin(np.maximum(size, self.smallest_normal, dtype=np.float64), self.largest))
        return (held.view(np.int64) & _EXPONENT_BITS).view(np.float64) * 2.0 ** (1 - self.bits)


@cache
def format_of(dtype: np.dtype) -> Format:
    info = ml_dtypes.finfo(dtype)
    return Format(info.nmant + 1, float(info.smallest_subnormal), float(info.smallest_normal), float(info.max))


def accumulator_of(dtype: np.dtype) -> Format:
    return format_of(np.dtype(np.float64 if format_of(dtype).bits > 24 else np.float32))


def likely_error(count: Any, total: Any, magnitude: Any, norm: Any) -> Any:
    """In roundoffs, what a long sum errs by in an order that does not depend on its values.

    Each addition errs by a roundoff of the partial sum, which stays within `total` plus a random walk of the terms,
    whose 2-norm is `norm`. These errors cancel, except as far as the terms agree in sign: a constant drifts.
    """
    agreement = total / np.maximum(magnitude, np.finfo(np.float64).tiny)
    return 4 * np.sqrt(count) * (total + 4 * norm) + count * total * np.minimum(agreement, 1)


@dataclass(frozen=True)
class Arithmetic:
    """The kernel whose errors a reference is bounding."""

    dtype: np.dtype
    origin: Origin = Origin.ANY
    allow: frozenset[Allowance] = frozenset()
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
        return accumulator_of(self.dtype if is_floating(self.dtype) else np.dtype(np.float32))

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


def roundings_of(count: Any) -> Any:
    """How many of these roundings of a sum may add up."""
    return count if arithmetic().origin is Origin.ANY else np.minimum(count, 4 * np.sqrt(count))


def mistake(words: str) -> bool:
    """False, except while a failure is diagnosed: if the reference then agrees with the kernel, `words` say why."""
    arithmetic().mistakes[words] = None
    return arithmetic().mistake == words
