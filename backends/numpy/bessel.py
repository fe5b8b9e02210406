"""The modified Bessel functions of the first kind and of orders 0 and 1, and their gradients."""

import numpy as np
import scipy

from ..plain import Formulas
from .orders import Array


def _half_at_zero(x: Array, slope: Array) -> Array:
    return np.where(np.abs(x) < 1e-20, 0.5, slope)


FORMULAS: Formulas = {
    "i0": lambda x: scipy.special.i0(x),
    "i0_grad": lambda x, out_grad: out_grad * scipy.special.i1(x),
    "i0e": lambda x: scipy.special.i0e(x),
    "i0e_grad": lambda x, out, out_grad: out_grad * (scipy.special.i1e(x) - np.sign(x) * out),
    "i1": lambda x: scipy.special.i1(x),
    "i1_grad": lambda x, out, out_grad: out_grad * _half_at_zero(x, scipy.special.i0(x) - out / x),
    "i1e": lambda x: scipy.special.i1e(x),
    "i1e_grad": lambda x, out, out_grad: out_grad * _half_at_zero(x, scipy.special.i0e(x) - out * (np.sign(x) + 1 / x)),
}
