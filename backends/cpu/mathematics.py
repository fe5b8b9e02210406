"""exp, log, tanh and the normal distribution in float32 vectors, without branches or tables. Each keeps NaN."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from .lanes import Lanes, where

#: Adding it to a small float rounds that to a whole number, whose low bits are then the sum's.
_ROUNDER = 1.5 * 2**23
#: ln 2 in two parts, of which the first has so few bits that its product with an exponent is exact.
_LN2_HIGH = 710 / 1024
_LN2_LOW = math.log(2) - _LN2_HIGH
#: Past this, Φ is within 3e-8 of 0 or 1.
_CERTAIN = 5.5
_SIGN, _ONE = -(2**31), 127 << 23


@cache
def _fitted(function: Callable[[float], float], degree: int, low: float, high: float) -> list[float]:
    """The polynomial through the Chebyshev points, which is within a bit of the best. The highest power comes first."""
    series = np.polynomial.Chebyshev.interpolate(np.vectorize(function), degree, (low, high))
    return series.convert(kind=np.polynomial.Polynomial).coef[::-1].tolist()


def _horner(x: Lanes, coefficients: list[float]) -> Lanes:
    result = x.like(coefficients[0])
    for each in coefficients[1:]:
        result = result * x + each
    return result


def larger(a: Lanes, b: Lanes) -> Lanes:
    """NaN if either is. Three instructions on x86, where LLVM's own takes six."""
    return (where(b > a, b, a).bits() | (b != b).bits()).floats()


def _curvature(r: float) -> float:
    return sum(r**power / math.factorial(power + 2) for power in range(16))


def _split_exp(x: Lanes) -> tuple[Lanes, Lanes]:
    """2^n and q, where e^x = 2^n·(1 + q) and |q| < 0.42. n must be from −127, which gives 0, to 128, which gives ∞."""
    rounded = x * math.log2(math.e) + _ROUNDER
    n = rounded - _ROUNDER
    r = (x - n * _LN2_HIGH) - n * _LN2_LOW
    return ((rounded.bits() << 23) + _ONE).floats(), r + r * r * _horner(r, _fitted(_curvature, 4, -0.3466, 0.3466))


def decay(x: Lanes) -> Lanes:
    """e^x for x ≤ 0, within 1 ulp. Below 2^-126 it may be 0."""
    scale, q = _split_exp(where(x < -88, -88, x))
    return scale + scale * q


def _chord(f: float) -> float:
    return math.expm1(f * math.log(2)) / f


def exp2(x: Lanes) -> Lanes:
    """For x ≤ 0, in three steps fewer than `decay`. Below 2^-126 it may be 0."""
    x = where(x < -127, -127, x)
    rounded = x + (_ROUNDER + 127)
    fraction = x - (rounded - (_ROUNDER + 127))
    return (rounded.bits() << 23).floats() * _horner(fraction, [*_fitted(_chord, 5, -0.5, 0.5), 1])


def sigmoid(x: Lanes) -> Lanes:
    small = decay(-abs(x))
    return where(x < 0, small, 1) / (1 + small)


def tanh(x: Lanes) -> Lanes:
    """By expm1, so that it is within 3 ulps near 0 too."""
    scale, q = _split_exp(2 * where(abs(x) > 10, 10, abs(x)))
    rise = scale * q + (scale - 1)
    return ((rise / (rise + 2)).bits() | (x.bits() & _SIGN)).floats()


def log(x: Lanes) -> Lanes:
    """For x from 2^-126 up: n·ln 2 + 2·atanh((m − 1)/(m + 1)), where x = 2^n·m and m is within √2 of 1."""
    shifted = x.bits() + (_ONE - int(np.float32(0.5**0.5).view(np.int32)))
    n, m = ((shifted >> 23) - 127).converted(), (x.bits() + _ONE - (shifted & 0x7F800000)).floats()
    s = (m - 1) / (m + 1)
    tail = s * s * s * _horner(s * s, [2 / odd for odd in (9, 7, 5, 3)]) + n * _LN2_LOW
    return where(x < math.inf, (2 * s + tail) + n * _LN2_HIGH, x)


@cache
def _erf_ratio() -> tuple[list[float], list[float]]:
    """Polynomials in x² whose ratio is (Φ(x) − ½)/x. Each round of least squares is weighted by the last divisor."""
    x = _CERTAIN * np.cos(np.linspace(0, np.pi / 2, 400, endpoint=False))
    wanted, powers = np.vectorize(math.erf)(x / 2**0.5) / (2 * x), np.vander((x / _CERTAIN) ** 2, 6)
    terms, below = np.hstack([powers / wanted[:, None], -powers[:, :-1]]), np.ones(6)
    above = below
    for _ in range(8):
        weights = 1 / (powers @ below)
        found = np.linalg.lstsq(terms * weights[:, None], weights)[0]
        above, below = found[:6], np.r_[found[6:], 1]
    scales = np.vander([_CERTAIN**-2], 6)[0]
    return (above * scales).tolist(), (below * scales).tolist()


def gelu(x: Lanes) -> Lanes:
    """x·Φ(x), with Φ within 3e-7. With no exponential it takes half the steps of `normal`."""
    square, (above, below) = x * x, _erf_ratio()
    share = where(square > _CERTAIN**2, x, 0.5 + x * (_horner(square, above) / _horner(square, below)))
    share = where(share > 0, share, 0)
    return x * where(share < 1, share, 1)


def _mills(t: float) -> float:
    size = (1 / t - 1) / 0.3
    return math.erfc(size / 2**0.5) * math.exp(size * size / 2) / (2 * t)


def normal(x: Lanes) -> tuple[Lanes, Lanes]:
    """Φ(x) = (1 + erf(x/√2))/2, and e^(−x²/2). The lower tail over the second is nearly a polynomial in t."""
    bell, t = decay(-0.5 * x * x), 1 / (1 + 0.3 * abs(x))
    tail = bell * t * _horner(t, _fitted(_mills, 7, 0.25, 1))
    return where(x < 0, tail, 1 - tail), bell
