"""Sizes and signs, and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, unbroadcast


def _flipped(values: Array, x: Array, y: Array) -> Array:
    """Negated where the signs of x and y differ, which they never do in bool."""
    return np.where(np.signbit(x) != np.signbit(y), values if x.dtype == bool else -values, values)


def copysign_grad(x: Array, y: Array, out_grad: Array) -> tuple[Array, Array]:
    return unbroadcast(np.where(x == 0, x, _flipped(out_grad, x, y)), x), np.zeros_like(y)


FORMULAS: Formulas = {
    "abs": np.abs,
    "abs_grad": lambda x, dout: dout * np.sign(x),
    "abs_double_grad": lambda x, ddx: (ddx * conj(np.sign(x))).real,
    "sign": np.sign,
    "copysign": lambda x, y: _flipped(x, x, y),
    "heaviside": lambda x, y: np.where(x == 0, y, x > 0),
    "heaviside_grad": lambda x, y, dout: (np.zeros_like(x), unbroadcast(np.where(x == 0, dout, 0), y)),
}
