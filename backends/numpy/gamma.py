"""The higher derivatives of log Γ, the incomplete gamma function, and their gradients."""

from math import factorial

import numpy as np
import scipy

from ..plain import Formulas
from .orders import Array
from .special import lgamma


def polygamma(x: Array, n: int) -> Array:
    # SciPy takes a step for each unit below 0. The terms from x on are those of all whole steps, less those before x.
    s, x = n + 1, x.astype(np.float64)
    near, sign = x - np.rint(x), (-1) ** s
    periodic = np.copysign(1, near) ** s * (
        scipy.special.zeta(s, np.abs(near)) + sign * scipy.special.zeta(s, 1 - np.abs(near))
    )
    direct = np.where(np.isposinf(x), 0, scipy.special.zeta(s, np.where(x < 0, 1 - x, x)))
    return sign * float(factorial(n)) * np.where(x < 0, periodic - sign * direct, direct)


FORMULAS: Formulas = {
    "gammaln": lgamma,
    "gammaln_grad": lambda x, d_out: d_out * scipy.special.psi(x),
    "polygamma_grad": lambda x, out_grad, n: out_grad * polygamma(x, n + 1),
    "gammaincc": lambda x, y: scipy.special.gammaincc(x, y),
    "gammaincc_grad": lambda x, y, d_out: -d_out * np.exp(scipy.special.xlogy(x - 1, y) - y - lgamma(x)),
}
