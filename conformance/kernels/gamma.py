"""The higher derivatives of log Γ, the incomplete gamma function, and their gradients."""

from math import factorial, inf

import numpy as np

from ..language import *
from . import special

gammaln = alias(special.lgamma_, "gammaln")
gammaln_grad = alias(special.lgamma_grad, "gammaln_grad", forward=gammaln)
_HIGHEST_ORDER = 30


def _order(n: int) -> None:
    if not 1 <= n <= _HIGHEST_ORDER:
        raise InvalidArgument(f"n is {n}, outside 1 to {_HIGHEST_ORDER}; digamma is the kernel for 0")


@kernel(Pointwise(_order), REAL, kinks=[9], n=tries(2, 3, 6))
def polygamma(x: Value, n: int = 1) -> Value:
    """The n-th derivative of digamma, (−1)^(n+1)·n!·ζ(n + 1, x), for n from 1 to 30. At a pole it is unspecified."""
    return (-1) ** (n + 1) * either(float(factorial(n)), exp(lgamma(n + 1))) * zeta(n + 1, x)


@gradient(polygamma, "x_grad")
def polygamma_grad(x: Value, out_grad: Value, n: int) -> Value:
    """out_grad·polygamma(x, n + 1)."""
    return out_grad * polygamma.reference(x, n + 1)


def _outside(x: Value, y: Value) -> np.ndarray:
    return (x.numbers <= 0) | (x.numbers == inf) | (y.numbers < 0)


_NOT_NEGATIVE = Within(0, porous=False)


@kernel(Pointwise(), REAL, x=_NOT_NEGATIVE, y=_NOT_NEGATIVE)
def gammaincc_(x: Value, y: Value) -> Value:
    """The regularised upper incomplete gamma function Q(x, y). It is unspecified unless 0 < x < ∞ and y ≥ 0."""
    return where(_outside(x, y), unspecified(), gammaincc(x, y))


@gradient(gammaincc_, "d_y=y")
def gammaincc_grad(x: Value, y: Value, d_out: Value) -> Value:
    """−d_out·y^(x−1)·e^(−y) / Γ(x). At y = ∞ it is unspecified too."""
    logged = exp((x - 1) * log(y) - y - lgamma(x))
    density = where(y.numbers == 0, np.select([x.numbers < 1, x.numbers == 1], [inf, 1.0], x.numbers * 0), logged)
    return where(_outside(x, y) | (y.numbers == inf), unspecified(), -d_out * density)
