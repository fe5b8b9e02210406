"""The modified Bessel functions of the first kind and of orders 0 and 1, and their gradients."""

import numpy as np
from scipy import special

from ..plain import Formulas
from .orders import Array


def _half_at_zero(x: Array, slope: Array) -> Array:
    return np.where(np.abs(x) < 1e-20, 0.5, slope)


FORMULAS: Formulas = {
    "i0": special.i0,
    "i0_grad": lambda x, out_grad: out_grad * special.i1(x),
    "i0e": special.i0e,
    "i0e_grad": lambda x, out, out_grad: out_grad * (special.i1e(x) - np.sign(x) * out),
    "i1": special.i1,
    "i1_grad": lambda x, out, out_grad: out_grad * _half_at_zero(x, special.i0(x) - out / x),
    "i1e": special.i1e,
    "i1e_grad": lambda x, out, out_grad: out_grad * _half_at_zero(x, special.i0e(x) - out * (np.sign(x) + 1 / x)),
}
