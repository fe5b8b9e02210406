"""The error function, the gamma function's kin, and their gradients."""

from math import pi, sqrt

import numpy as np
import scipy

from ..plain import Formulas
from .orders import Array


def lgamma(x: Array) -> Array:
    # SciPy's is −∞ at −∞, and overflows for a subnormal x.
    return np.select([np.isinf(x), np.abs(x) < 1e-30], [np.abs(x), -np.log(np.abs(x))], scipy.special.gammaln(x))


def digamma_grad(x: Array, out_grad: Array) -> Array:
    # SciPy takes a step for each unit below 0, so those are reflected.
    direct = scipy.special.zeta(2, np.where(x < 0, 1 - x, x))
    return out_grad * np.where(x < 0, (pi / np.sin(pi * (x - np.rint(x)))) ** 2 - direct, direct)


FORMULAS: Formulas = {
    "erf": lambda x: scipy.special.erf(x),
    "erf_grad": lambda x, out_grad: out_grad * (2 / sqrt(pi) * np.exp(-x * x)),
    "erfinv": lambda x: scipy.special.erfinv(x),
    "erfinv_grad": lambda out, out_grad: out_grad * (sqrt(pi) / 2 * np.exp(out * out)),
    "lgamma_grad": lambda x, d_out: d_out * scipy.special.psi(x),
    "digamma": lambda x: scipy.special.psi(x),
}
