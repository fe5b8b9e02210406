"""The error function, the gamma function's kin, and their gradients."""

from math import inf, pi

import numpy as np

from ..language import *


@kernel(Pointwise(), (*REAL, "float16"))
def erf_(x: Value) -> Value:
    """The error function."""
    return erf(x)


@gradient(erf_, "x_grad")
def erf_grad(x: Value, out_grad: Value) -> Value:
    """out_grad·(2/√π)·e^(−x²)."""
    return out_grad * (2 / pi**0.5 * exp(-x * x))


@kernel(Pointwise(), REAL, x=Within(-1, 1))
def erfinv_(x: Value) -> Value:
    """The inverse of the error function, which is NaN beyond ±1."""
    return erfinv(x)


@gradient(erfinv_, "x_grad")
def erfinv_grad(out: Value, out_grad: Value) -> Value:
    """out_grad·(√π/2)·e^(out²)."""
    return out_grad * (pi**0.5 / 2 * exp(out * out))


@kernel(Pointwise(), REAL, kinks=[2])
def lgamma_(x: Value) -> Value:
    """log |Γ(x)|, which is +∞ at 0, −1, −2 and so on."""
    return where((x <= 0) & (x == exactly(np.rint, x)), inf, lgamma(x))


@gradient(lgamma_, "d_x")
def lgamma_grad(x: Value, d_out: Value) -> Value:
    """d_out·ψ(x), where ψ is the digamma function."""
    return d_out * digamma(x)


@kernel(Pointwise(), REAL, kinks=[10])
def digamma_(x: Value) -> Value:
    """ψ(x) = Γ'(x)/Γ(x). At its poles, 0, −1, −2 and so on, it is unspecified."""
    return digamma(x)


@gradient(digamma_, "x_grad")
def digamma_grad(x: Value, out_grad: Value) -> Value:
    """out_grad·ψ'(x)."""
    return out_grad * trigamma(x)
