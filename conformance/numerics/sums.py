"""Products and sums that are more precise than the dtype being judged, on any platform.

float64 is enough for the narrower dtypes. For float64 itself each value is a pair, high + low, kept by error-free
transformations: Dekker's product, Knuth's sum, and Rump, Ogita and Oishi's extraction for long sums.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

_UPPER_26_BITS = np.int64(-(1 << 27))
# Below this, the products of halves underflow, so they are taken at a larger scale.
_TINY, _SCALE = 2.0**-968, 2.0**256


@dataclass(frozen=True)
class Sum:
    """`high + low` is the sum. `magnitude` is Σ|t| over the finite terms. Integers use `high` alone, and wrap."""

    high: np.ndarray
    low: Any = 0.0
    magnitude: Any = 0.0

    def plus(self, other: "Sum", paired: bool) -> "Sum":
        high = self.high + other.high
        if high.dtype.kind == "i":
            return Sum(high)
        if not paired:
            return Sum(high, 0.0, self.magnitude + other.magnitude)
        virtual = high - self.high
        lost = (self.high - (high - virtual)) + (other.high - virtual)
        return Sum(high, _finite(lost) + self.low + other.low, self.magnitude + other.magnitude)


def _finite(values: np.ndarray) -> np.ndarray:
    finite = np.isfinite(values)
    return values if finite.all() else np.where(finite, values, 0.0)


def _halves(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split by masking, which cannot overflow as Veltkamp's multiplication does."""
    upper = (values.view(np.int64) & _UPPER_26_BITS).view(np.float64)
    return upper, values - upper


def _lost(left: np.ndarray, right: np.ndarray, product: np.ndarray) -> np.ndarray:
    (a, a_rest), (b, b_rest) = _halves(left), _halves(right)
    lost = a * b
    lost -= product
    lost += a * b_rest
    lost += a_rest * b
    lost += a_rest * b_rest
    return lost


def multiply(factors: Sequence[np.ndarray], paired: bool) -> tuple[np.ndarray, np.ndarray | None]:
    """The broadcast product of float64 or int64 arrays and, if `paired`, what its rounding lost."""
    if not paired or len(factors) == 1:
        return reduce(np.multiply, factors), None
    high, low = factors[0], None
    for factor in factors[1:]:
        left, high = high, high * factor
        tiny = np.abs(high) < _TINY
        if tiny.any() and (tiny := tiny & (high != 0)).any():
            scale = np.where(tiny, _SCALE, 1.0)
            lost = _lost(left * scale, factor, high * scale) / scale
        else:
            lost = _lost(left, factor, high)
        low = lost if low is None else lost + low * factor
    return high, None if low is None else _finite(low)


def sum_of(parts: Iterable[Sum], paired: bool) -> Sum:
    return reduce(lambda total, part: total.plus(part, paired), parts)


def unsummed(terms: np.ndarray, lost: np.ndarray | None) -> Sum:
    if terms.dtype.kind == "i":
        return Sum(terms)
    return Sum(terms, 0.0 if lost is None else lost, _finite(np.abs(terms)))


def add_up(
    terms: np.ndarray,
    lost: np.ndarray | None,
    total: Callable[[np.ndarray], np.ndarray],
    spread: Callable[[np.ndarray], np.ndarray],
    paired: bool,
) -> Sum:
    """Sum groups of terms. `total` adds up each group, and `spread` hands one value per group back to its terms."""
    if terms.dtype.kind == "i":
        return Sum(total(terms))
    magnitude = total(np.abs(terms))
    special: Any = 0.0
    if not np.isfinite(magnitude).all():
        finite = np.isfinite(terms)
        special = total(np.where(finite, 0.0, terms))
        terms = np.where(finite, terms, 0.0)
        magnitude = total(np.abs(terms))
    if not paired:
        return Sum(total(terms) + special, 0.0, magnitude)
    # Rounded to the grid of a power of two above Σ|t|, the terms add up exactly in any order.
    grid = spread(_finite(np.ldexp(2.0, np.frexp(magnitude)[1])))
    coarse = (terms + grid) - grid
    rest = terms - coarse
    return Sum(total(coarse) + special, 0.0, magnitude).plus(Sum(total(rest if lost is None else rest + lost)), True)
