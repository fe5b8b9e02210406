"""The modified Bessel functions of the first kind and of orders 0 and 1, and their gradients."""

from math import inf

import numpy as np

from ..language import *

# Libraries change their series at 8.
_KINKS = [8, -8]
# Below it, the slope of either function of order 1 is ½ in every dtype.
_FLAT = 2.0**-60


def _grown(scaled: Value, x: Value) -> Value:
    """e^|x| may overflow a little before the product does. At ±∞ libraries give NaN, which is right too."""
    half = exp(abs(x) / 2)
    limit = about(np.copysign(inf, scaled.numbers), wild=True)
    return where(np.isinf(x.numbers), limit, either(half * scaled * half, exp(abs(x)) * scaled))


@kernel(Pointwise(), REAL, kinks=_KINKS)
def i0(x: Value) -> Value:
    """I₀(x). It may overflow where e^|x| does, and be NaN at ±∞."""
    return _grown(i0e(x), x)


@gradient(i0, "x_grad")
def i0_grad(x: Value, out_grad: Value) -> Value:
    """out_grad·I₁(x)."""
    return out_grad * _grown(i1e(x), x)


@kernel(Pointwise(), REAL, kinks=_KINKS)
def i0e_(x: Value) -> Value:
    """e^(−|x|)·I₀(x)."""
    return i0e(x)


@gradient(i0e_, "x_grad")
def i0e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """out_grad·(i1e(x) − sign(x)·out). At the kink, x = 0, the sign may be anything from −1 to 1."""
    return out_grad * (i1e(x) - about(np.sign(x.numbers), (x.numbers == 0) * 1.0) * either(out, i0e(x)))


@kernel(Pointwise(), REAL, kinks=_KINKS)
def i1(x: Value) -> Value:
    """I₁(x). It may overflow where e^|x| does, and be NaN at ±∞."""
    return _grown(i1e(x), x)


@gradient(i1, "x_grad")
def i1_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """out_grad·(I₀(x) − out/x), which is out_grad/2 at 0. It is unspecified where out is infinite."""
    slope = where(abs(x) < _FLAT, 0.5, _grown(i0e(x), x) - either(out, _grown(i1e(x), x)) / x)
    return where(np.isinf(out.numbers), unspecified(), out_grad * slope)


@kernel(Pointwise(), REAL, kinks=_KINKS)
def i1e_(x: Value) -> Value:
    """e^(−|x|)·I₁(x)."""
    return i1e(x)


@gradient(i1e_, "x_grad")
def i1e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    """out_grad·(i0e(x) − out·(sign(x) + 1/x)), which is out_grad/2 at 0."""
    return out_grad * where(abs(x) < _FLAT, 0.5, i0e(x) - either(out, i1e(x)) * (1 / x + np.sign(x.numbers)))
