"""Comparisons, tests, logic on truth values and on bits, and selection."""

import numpy as np

from ..plain import Formulas
from .orders import Array


def bitwise_right_shift(x: Array, y: Array, is_arithmetic: bool) -> Array:
    unsigned = np.dtype(f"u{x.itemsize}")
    return x >> y if is_arithmetic else x.astype(unsigned) >> y.astype(unsigned)


def where_grad(condition: Array, x: Array, y: Array, out_grad: Array) -> tuple[Array, Array]:
    return np.where(condition, out_grad, 0), np.where(condition, 0, out_grad)


_SAME_NAMES = "equal not_equal less_equal greater_equal isnan isinf isfinite where bitwise_not"
FORMULAS: Formulas = {
    **{name: getattr(np, name) for name in _SAME_NAMES.split()},
    **{name: getattr(np, name) for kind in ("and", "or", "xor") for name in (f"logical_{kind}", f"bitwise_{kind}")},
    "logical_not": np.logical_not,
    "less_than": np.less,
    "greater_than": np.greater,
    "bitwise_left_shift": lambda x, y, is_arithmetic: x << y,
}
